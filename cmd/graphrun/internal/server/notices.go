package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
)

// Notices wait in the outbox of the webhooks, so they too outlast a kill and are tried again.

const (
	// noticePrefix begins the ID of a message in the outbox that is a notice.
	noticePrefix = "notice_"
	// mostNotified is the number of addresses that one request may give.
	mostNotified = 10
)

// checkNotify checks the addresses of a request. A client may choose them as it may choose a webhook, and likewise gets only a POST.
// A {{SECRET}} in one stays as it is written, or a client could have the server's secrets sent to itself.
func checkNotify(written []string) error {
	if len(written) > mostNotified {
		return runs.Invalid.Because("notify takes at most %d addresses", mostNotified)
	}
	addresses, err := notice.Parse(written)
	if err != nil {
		return runs.Invalid.Because("notify: %v", err)
	}
	if slices.ContainsFunc(addresses, notice.Address.SetsMethod) {
		return runs.Invalid.Because("notify: a client's address may set no method but POST")
	}
	return nil
}

// shownAddresses returns only the service of each address.
func shownAddresses(written []string) (shown []string) {
	for _, text := range written {
		shown = append(shown, notice.Address(strings.TrimSpace(text)).String())
	}
	return shown
}

// noticesFor returns the messages that tell people of a run's result, if that is worth it.
func (s *Server) noticesFor(r record, result agent.Result) []*webhook {
	if !notice.IsDue(result) {
		return nil
	}
	return s.addressed(notice.Of(cmp.Or(r.shownJob(), result.Job, r.Recipe, r.ShownGoal), result, s.linkTo(r)), r.RunID, r.Notify)
}

func (s *Server) linkTo(r record) string { return s.config.ConsoleURL + "#/runs/" + r.RunID }

// addressed returns a notice's message for each of the server's addresses, and for these others. The server's own are not stored.
func (s *Server) addressed(n notice.Notice, run string, others []notice.Address) (messages []*webhook) {
	add := func(to string) {
		messages = append(messages, &webhook{id: noticePrefix + rand.Text(), run: run, url: to, body: encode(n)})
	}
	for i, address := range s.config.Notify {
		add(ownAddress(i, address))
	}
	for _, address := range others {
		if !slices.Contains(s.config.Notify, address) {
			add(string(address))
		}
	}
	return messages
}

// ownAddress is what stands in the outbox for one of the server's own addresses. After a restart with a mended password, it means the mended address.
func ownAddress(index int, address notice.Address) string {
	return fmt.Sprintf("--notify %d (%s)", index+1, address)
}

var errNoAddress = errors.New("the server no longer has its address among --notify")

func (w webhook) isNotice() bool { return strings.HasPrefix(w.id, noticePrefix) }

// sendNotice tries a notice once. Its first failure is also an event of the run, where the client who asked for it can see it.
func (s *Server) sendNotice(ctx context.Context, w webhook) error {
	address := notice.Address(w.url)
	for i, own := range s.config.Notify {
		if w.url == ownAddress(i, own) {
			address = own
		}
	}
	if strings.HasPrefix(string(address), "--notify") {
		return errNoAddress
	}
	var n notice.Notice
	if err := json.Unmarshal([]byte(w.body), &n); err != nil {
		return err
	}
	err := address.Send(ctx, n)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("it was not sent to %s: %w", address, err)
	if w.tries == 1 && w.run != "" && ctx.Err() == nil {
		s.addProgress(ctx, w.run, nodes.Progress{Kind: nodes.Warned, Text: "The notice will be tried again, since " + err.Error()})
	}
	return err
}
