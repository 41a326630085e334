package executor

import (
	"context"
	"crypto/rand"
	"regexp"
	"time"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/sight"
)

// ErrLost means that the browser or its server died or hung. The [Browser] is of no further use.
var ErrLost = server.ErrLost

// A Browser is one isolated browser session. It is not safe for concurrent use.
type Browser struct {
	config   Config
	id       string // names our driver in a server that others may use too
	server   *server.Server
	allowed  *regexp.Regexp // the hosts within the fence; nil if there is none
	writable patterns.List  // the addresses that a read-only browser may write to
	redactor *redactor
	sites    secretSites
	zone     *time.Location
	status   protocol.Status // as of the driver's last reply
	stored   storedState

	now       *tree.Snapshot // the newest snapshot
	versions  []string       // the documents' versions in it
	password  bool           // it has a password field
	language  string         // its lang attribute
	outdated  bool           // a document has changed since
	settledAt []string       // their versions when last heard of
	acted     bool           // a call has run since, which may have changed only values or styles
	touches   []resolve.Touch
	watch     resolve.Watch

	seen    *tree.Snapshot        // the snapshot whose refs calls use
	meant   map[string]*tree.Node // its elements, as followed through our own changes
	current Call
	item    *Item  // of the loop, if the targets of the calls are written with it
	batch   []Call // the calls still to come, if they were announced

	listPages []pageOfList // of the latest lists that were read
	entered   agreement.Entered

	opened     string // the address that was last navigated to
	justOpened bool   // no call has acted since

	sight     Sight // the page as it was last seen
	messages  sight.Messages
	recent    []string // the lines that have appeared since the last deed began
	activity  Activity // since the last outcome or observation
	late      Activity // what of that belongs to the calls before the one in hand
	hasTimers bool     // calls have set timers that have yet to run

	heard []heardGesture // what a person has done while being watched

	requests   requestLog
	changeGate ChangeGate
	holdsAll   bool  // the call in hand has every change put to that gate
	refusal    error // of a held request, until a call or an observation reports it

	pdfURL   string // of the last PDF that a tab showed
	pdfLines []string

	window    window
	results   *results // of the last search, while its page is open
	downloads []string
	recording recordingState
}

// Open starts a browser with one blank tab. The context bounds only the start.
func Open(ctx context.Context, config Config) (*Browser, error) {
	config, err := config.completed()
	if err != nil {
		return nil, err
	}
	b := &Browser{config: config, id: rand.Text(), redactor: config.Secrets.redactor()}
	b.GateSecrets(&SecretMemory{}, nil)
	b.requests = newRequestLog(b.id)
	if b.zone, err = zoneNamed(config.Timezone); err != nil {
		return nil, err
	}
	if b.writable, err = patterns.Compile("safe", config.Writable); err != nil {
		return nil, err
	}
	if len(config.AllowDomains) > 0 {
		if b.allowed, err = hostPattern(config.AllowDomains...); err != nil {
			return nil, err
		}
	}
	switch {
	case config.Within != nil:
		b.server = config.Within.server
	case config.MCPURL != "":
		b.server, err = server.Connect(ctx, config.MCPURL)
	default:
		b.server, err = server.Start(ctx, config.serverOptions())
	}
	if err != nil {
		return nil, err
	}
	if err = b.startRecording(ctx); err == nil {
		err = b.installDriver(ctx)
	}
	if err != nil {
		b.closeProxy()
		if config.Within == nil {
			_ = b.server.Close()
		}
		return nil, err
	}
	return b, nil
}

func (c Config) serverOptions() server.Options {
	return server.Options{
		BrowserPath: c.BrowserPath, CacheDir: c.CacheDir, CDPURL: c.CDPURL, ProfileDir: c.ProfileDir, Headed: c.Headed, Args: c.Args,
		Proxy: c.Proxy, IgnoreHTTPSErrors: c.IgnoreHTTPSErrors, Locale: c.Locale, Timezone: c.Timezone, Logger: c.Logger,
	}
}

// Close ends the session. Of a browser that it did not start, it closes only our own tabs.
func (b *Browser) Close() error {
	c := b.config
	b.endRecording()
	defer b.closeProxy()
	// The pages of a read-only browser are closed while its guard still stands, since they may send something as they go.
	if c.MCPURL != "" || c.CDPURL != "" || c.Within != nil || c.ReadOnly {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if _, err := protocol.Close.Run(ctx, b.send, protocol.None{}); c.Within != nil {
			return err
		}
	}
	return b.server.Close()
}

// Secrets returns the browser's secrets without their values.
func (b *Browser) Secrets() Secrets {
	var names Secrets
	for _, s := range b.config.Secrets {
		if _, isListed := names.named(s.Name); !isListed {
			names = append(names, Secret{Name: s.Name, Host: s.Host})
		}
	}
	return names
}

// Downloads returns the paths of the files downloaded so far.
func (b *Browser) Downloads() []string { return b.downloads }
