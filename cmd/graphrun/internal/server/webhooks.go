package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner"
)

const (
	webhookTimeout = 20 * time.Second
	// The wait between tries doubles from a second to an hour, so these span about a day.
	mostWebhookTries = 36
	// webhooksAtOnce are begun in one round. Each is sent on its own, so a slow receiver holds up no other.
	webhooksAtOnce = 16
)

// A webhook is a message in the outbox. It may also be a notice.
type webhook struct {
	id, run, url, body string
	tries              int
}

// newSigner takes a secret in the form of Standard Webhooks, or else any text as the key itself.
func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	if !strings.HasPrefix(secret, "whsec_") {
		return standardwebhooks.NewWebhookRaw([]byte(secret))
	}
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, errors.New("GRAPHRUN_WEBHOOK_SECRET begins with whsec_, so the rest of it must be base64")
	}
	return signer, nil
}

// messagesFor returns the webhook and the notices that tell of a run's end or question. Result is nil if the run has brought no new one.
func (s *Server) messagesFor(ctx context.Context, r record, result *agent.Result) ([]*webhook, error) {
	if r.Webhook == "" && len(s.config.Notify)+len(r.Notify) == 0 {
		return nil, nil
	}
	if result == nil {
		latest, err := s.latestResult(ctx, r)
		if err != nil {
			return nil, err
		}
		result = &latest
	}
	shown := r.withStatus(*result)
	messages := s.noticesFor(r, shown)
	if r.wantsWebhook() {
		messages = append(messages, &webhook{id: "msg_" + rand.Text(), run: r.RunID, url: r.Webhook, body: encode(shown)})
	}
	return messages, nil
}

// wantsWebhook reports whether the run's webhook is told of the status that the run has now.
func (r record) wantsWebhook() bool {
	if r.WebhookOn != "end" {
		return r.Webhook != ""
	}
	// A run whose sign-in has expired has its result yet to come. A second message could resume n8n for another item.
	return r.Run.Status.Public() != planner.NeedsHumanReview && !r.WebhookUsed
}

func addAll(ctx context.Context, tx *sql.Tx, messages []*webhook) error {
	for _, w := range messages {
		_, err := tx.ExecContext(ctx, `INSERT INTO server_webhooks (id, run, url, due, tries, body) VALUES ($1, $2, $3, $4, 0, $5)`,
			w.id, w.run, w.url, time.Now().UnixMilli(), w.body)
		if err != nil {
			return err
		}
	}
	return nil
}

// makeWebhooksDue lets a new server send at once what the last one was sending.
func (s *Server) makeWebhooksDue(ctx context.Context) error {
	_, err := s.db.ExecContext(ctx, `UPDATE server_webhooks SET due = $1 WHERE due > $1`, time.Now().UnixMilli())
	return err
}

// sendDueWebhooks returns when the next one is due.
func (s *Server) sendDueWebhooks(ctx context.Context, working *sync.WaitGroup) (time.Time, error) {
	for range webhooksAtOnce {
		var w webhook
		var due int64
		row := s.db.QueryRowContext(ctx, `SELECT id, run, url, body, tries, due FROM server_webhooks ORDER BY due LIMIT 1`)
		if err := row.Scan(&w.id, &w.run, &w.url, &w.body, &w.tries, &due); err != nil {
			return time.Time{}, ignoring(sql.ErrNoRows, err)
		}
		if due > time.Now().UnixMilli() {
			return time.UnixMilli(due), nil
		}
		w.tries++
		if err := s.postpone(ctx, w, 2*webhookTimeout); err != nil { // so that it is not taken again while it is sent
			return time.Time{}, err
		}
		working.Go(func() { s.deliver(ctx, w) })
	}
	return time.Now().Add(100 * time.Millisecond), nil
}

func (s *Server) postpone(ctx context.Context, w webhook, wait time.Duration) error {
	_, err := s.db.ExecContext(ctx, `UPDATE server_webhooks SET due = $2, tries = $3 WHERE id = $1`, w.id, time.Now().Add(wait).UnixMilli(), w.tries)
	return err
}

// deliver tries a webhook once. If the store fails here, it is sent again under the same ID.
func (s *Server) deliver(ctx context.Context, w webhook) {
	defer s.outboxChanged.Send()
	send, what := s.post, "the webhook of run "+w.run
	if w.isNotice() {
		send, what = s.sendNotice, "the notice of "+cmp.Or(w.run, "a schedule")
	}
	err := send(ctx, w)
	if err != nil && ctx.Err() != nil {
		return
	}
	isTriedAgain := err != nil && !errors.Is(err, errGone) && !errors.Is(err, errNoAddress) && w.tries < mostWebhookTries
	if !w.isNotice() && (!isTriedAgain || w.tries >= triesBeforeWarning) {
		if failed := s.noteWebhookProblem(context.WithoutCancel(ctx), w.run, webhookProblem(err, isTriedAgain)); failed != nil {
			s.config.Log.Warn(fmt.Sprintf("the state of %s is not stored: %v", what, failed))
		}
	}
	if isTriedAgain {
		wait := min(time.Second<<min(w.tries-1, 12), time.Hour)
		s.config.Log.Warn(fmt.Sprintf("%s is tried again in %v: %v", what, wait, err))
		_ = s.postpone(ctx, w, wait)
		return
	}
	if err != nil {
		s.config.Log.Warn(fmt.Sprintf("%s is given up: %v", what, err))
	}
	_, _ = s.db.ExecContext(context.WithoutCancel(ctx), `DELETE FROM server_webhooks WHERE id = $1`, w.id)
}

var errGone = errors.New("its receiver answered 410 Gone")

func (s *Server) post(ctx context.Context, w webhook) error {
	now := time.Now()
	signature, err := s.signer.Sign(w.id, now, []byte(w.body))
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.url, strings.NewReader(w.body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(standardwebhooks.HeaderWebhookID, w.id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)

	client := http.Client{Timeout: webhookTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		return withAddress.Err // the address may hold a key
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusGone:
		return errGone
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("its receiver answered %s", response.Status)
	}
	return nil
}
