package executor

import (
	"bytes"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/recording"
)

// This file joins a browser to the recorder of its run, or to a recording that stands in for the sites.

type recordingState struct {
	// proxy is the stand-in's, if there is one.
	proxy *recording.Proxy
	// codes are the one-time codes that calls may have typed.
	codes []recording.Secret
}

func (b *Browser) startRecording(ctx context.Context) (err error) {
	if b.config.Recorder != nil {
		b.config.Recorder.Attach(b.valuesToHide)
		b.observer.requests.onChange = b.recordChange
	}
	if b.config.StandIn != nil {
		b.recording.proxy, err = recording.StartProxy(ctx, b.config.StandIn)
	}
	return err
}

// withRecording completes the driver's config. A stand-in always gets a context of its own, whose only way out is its proxy.
func (b *Browser) withRecording(config protocol.Config) protocol.Config {
	config.Records = b.config.Recorder != nil
	if b.recording.proxy == nil {
		return config
	}
	proxy := b.recording.proxy.URL()
	password, _ := proxy.User.Password()
	config.Nested, config.Options.IgnoreHTTPSErrors, config.Options.ClientCertificates = true, true, nil
	config.Options.Proxy = &server.ProxyOptions{Server: (&url.URL{Scheme: proxy.Scheme, Host: proxy.Host}).String(), Username: proxy.User.Username(), Password: password}
	config.StandIn = &protocol.StandInConfig{Behind: b.config.StandIn.Behind().Milliseconds()}
	return config
}

// record hands a reply's exchanges to the recorder. It returns the reply's JSON without them, since they are no part of any page.
func (b *Browser) record(reply *protocol.Reply, raw []byte) []byte {
	if len(reply.Exchanges) == 0 {
		return raw
	}
	for i, exchange := range reply.Exchanges {
		if exchange.Change != "" { // the driver knows only its own number for it
			reply.Exchanges[i].Change = b.observer.requests.browser + "-" + exchange.Change
		}
	}
	b.config.Recorder.Hear(reply.Exchanges, b.config.DownloadDir)
	reply.Exchanges = nil
	return bytes.Clone(raw[:bytes.LastIndex(raw, []byte(`"exchanges":`))])
}

func (b *Browser) recordChange(change Change) {
	if !change.Lookup {
		b.config.Recorder.NoteChange(recording.Change{ID: change.Key.ID, Operation: change.Operation, Target: change.Target, IsAccepted: change.Ending == Accepted})
	}
}

func (b *Browser) endRecording() {
	if b.config.Recorder == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	order := protocol.EndRecording.Order(nil, nil)
	_, _ = b.exchange(ctx, order, &driverTurn{Order: order}) // a browser that is lost has told what it could
}

func (b *Browser) closeProxy() {
	if b.recording.proxy != nil {
		b.recording.proxy.Close()
	}
}

// valuesToHide returns the secrets, their one-time codes, and the passwords that calls have typed.
func (b *Browser) valuesToHide() (values []recording.Secret) {
	for _, secret := range b.config.Secrets {
		values = append(values, recording.Secret{Name: secret.Name, Value: secret.Value})
		if key, err := otp.NewKeyFromURL(secret.Value); err == nil && key.Secret() != "" {
			values = append(values, recording.Secret{Name: secret.Name, Value: key.Secret()})
		}
	}
	for place, password := range b.sites.Passwords {
		values = append(values, recording.Secret{Name: recording.TypedPassword(place), Value: password})
	}
	return append(values, b.recording.codes...)
}

// noteCodes is called before each order. A replay types another code than its run did, so both are known only by their secret's name.
func (b *Browser) noteCodes(order []byte) {
	if b.config.Recorder == nil && b.config.StandIn == nil {
		return
	}
	for _, secret := range b.config.Secrets {
		// The code in the order was made a moment ago, which may have been in the period before this one.
		for _, at := range []time.Time{time.Now(), time.Now().Add(-15 * time.Second)} {
			value, err := secret.valueAt(at)
			code := recording.Secret{Name: secret.Name, Value: value}
			if err == nil && value != secret.Value && strings.Contains(string(order), value) && !slices.Contains(b.recording.codes, code) {
				b.recording.codes = append(b.recording.codes, code)
			}
		}
	}
	if b.config.StandIn != nil {
		b.config.StandIn.AlsoHide(b.recording.codes)
	}
}

// skipAhead lets a second pass at once on the pages of a replay against a recording, and returns the time that a wait may count for it.
// A stand-in answers at once, so only the page's own timers can bring what is waited for. Pages in memory never change by themselves, so there
// any wait is over at once. In any other browser it does nothing.
func (b *Browser) skipAhead(ctx context.Context) time.Duration {
	if b.inMemory != nil {
		return longestPause
	}
	if b.config.StandIn == nil || b.status.Dialog != nil {
		return 0
	}
	if _, err := protocol.SkipAhead.Run(ctx, b.send, protocol.SkipAheadArgs{Milliseconds: time.Second.Milliseconds()}); err != nil {
		return 0 // the next look at the page meets the same fault, and reports it
	}
	return time.Second
}
