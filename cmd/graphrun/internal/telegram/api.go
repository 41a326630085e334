package telegram

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const maxTries = 5

// call uses a method of the Bot API. It tries again after a rate limit, and waits as long as the API says.
func (b *Bot) call(ctx context.Context, method string, args object, result any) error {
	var last error
	try := func() (struct{}, error) {
		var status int
		var wait time.Duration
		status, wait, last = b.post(ctx, method, args, result)
		switch {
		case last == nil:
			return struct{}{}, nil
		case wait > 0:
			return struct{}{}, &backoff.RetryAfterError{Duration: wait}
		case status == http.StatusConflict:
			last = fmt.Errorf("%w; another program reads this bot's updates, so give each process a bot of its own", last)
		case status/100 == 4 && status != http.StatusTooManyRequests:
			return struct{}{}, backoff.Permanent(last)
		}
		return struct{}{}, last
	}
	announce := func(_ error, wait time.Duration) {
		b.logger.Warn(fmt.Sprintf("waiting %v, since %v", wait.Round(100*time.Millisecond), last))
	}
	if _, err := backoff.Retry(ctx, try, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(announce)); err != nil {
		return last
	}
	return nil
}

func (b *Bot) post(ctx context.Context, method string, args object, result any) (status int, wait time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*pollSeconds*time.Second)
	defer cancel()
	failed := func(cause error) error { // the token is part of the address, which errors quote
		return fmt.Errorf("the Telegram API's %s failed: %s", method, strings.ReplaceAll(cause.Error(), b.token, "…"))
	}
	body, _ := json.Marshal(args) // plain data
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.url+"/bot"+b.token+"/"+method, bytes.NewReader(body))
	if err != nil {
		return 0, 0, failed(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, 0, failed(err)
	}
	defer response.Body.Close()
	reply := struct {
		OK          bool
		Description string
		Result      any
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		}
	}{Result: result}
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return response.StatusCode, 0, failed(err)
	}
	if !reply.OK {
		return response.StatusCode, time.Duration(reply.Parameters.RetryAfter) * time.Second, failed(errors.New(reply.Description))
	}
	return response.StatusCode, 0, nil
}
