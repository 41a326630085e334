package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/shape"
)

// An Error is a service's refusal, or a failure to reach it.
type Error struct {
	Status int // the HTTP status, or 0 if there was no reply

	text, message string // ours, and the service's own
	passing       bool   // another try may succeed
	retryAfter    time.Duration
}

func (e *Error) Error() string { return e.text }

const longestReply = 32 << 20

// post sends a JSON request, and returns the body of a reply that is no error.
func (m *Model) post(ctx context.Context, address string, body any) ([]byte, error) {
	bounded, cancel := context.WithTimeout(ctx, m.config.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(bounded, http.MethodPost, address, bytes.NewReader(shape.Encode(body)))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	switch {
	case m.provider == "anthropic":
		request.Header.Set("X-Api-Key", m.key)
		request.Header.Set("Anthropic-Version", "2023-06-01")
	case m.provider == "azure":
		request.Header.Set("Api-Key", m.key)
	case m.key != "":
		request.Header.Set("Authorization", "Bearer "+m.key)
	}
	response, err := (&http.Client{CheckRedirect: stayOnHost}).Do(request)
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(io.LimitReader(response.Body, longestReply))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		return nil, &Error{text: fmt.Sprintf("%s did not answer within %v: raise --model-timeout if it is only slow", m, m.config.Timeout), passing: true}
	case err != nil:
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		return nil, &Error{text: fmt.Sprintf("cannot reach %s at %s (%v): check --base-url and that the server runs", m, request.URL.Host, err), passing: true}
	}
	if message, code := errorIn(data); response.StatusCode != http.StatusOK || message != "" {
		status := response.StatusCode
		if status == http.StatusOK { // a gateway passing on its upstream's failure
			status = cmp.Or(code, http.StatusBadGateway)
		}
		return nil, m.refusal(status, cmp.Or(message, string(data)), response.Header)
	}
	return data, nil
}

func stayOnHost(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(via) > 3 {
		return http.ErrUseLastResponse
	}
	return nil
}

// errorIn finds an error in the shapes that the services use; Gemini's is in an array.
func errorIn(body []byte) (message string, status int) {
	var outer struct{ Error json.RawMessage }
	if json.Unmarshal(bytes.Trim(body, "[] \r\n"), &outer) != nil || json.Unmarshal(outer.Error, &message) == nil {
		return message, 0
	}
	var inner struct {
		Message string
		Code    any
	}
	if json.Unmarshal(outer.Error, &inner) != nil {
		return "", 0
	}
	switch code := inner.Code.(type) {
	case float64:
		return inner.Message, int(code)
	case string:
		return inner.Message + " [" + code + "]", 0
	}
	return inner.Message, 0
}

func (m *Model) refusal(status int, message string, header http.Header) *Error {
	if m.key != "" {
		message = strings.ReplaceAll(message, m.key, "…")
	}
	message = fmt.Sprintf("%.400s", strings.Join(strings.Fields(message), " "))
	e := &Error{Status: status, message: message, retryAfter: retryAfter(header)}
	advice := ""
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusBadRequest && strings.Contains(message, "API key"):
		advice = "; check " + m.keyName
	case status == http.StatusNotFound:
		advice = "; check the model's name and --base-url"
	case status/100 == 3:
		advice = "; a redirect to another host is not followed, so give --base-url the final address"
	case status == http.StatusPaymentRequired, strings.Contains(message, "insufficient_quota"):
		advice = "; check the account's credit"
	default:
		e.passing = status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 && !strings.Contains(message, "context")
	}
	e.text = fmt.Sprintf("%s answered HTTP %d: %s%s", m, status, cmp.Or(message, http.StatusText(status)), advice)
	return e
}

func retryAfter(header http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return time.Duration(ms * float64(time.Millisecond))
	}
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(seconds * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	return 0
}

// A relay is the HTTP client that langchaingo is given. It completes the request
// that langchaingo wrote, and keeps the reply and the error, which langchaingo would blur.
type relay struct {
	model    *Model
	address  string
	complete func(body map[string]any)
	reply    []byte
	err      error
}

func (r *relay) Do(request *http.Request) (*http.Response, error) {
	var body map[string]any
	if r.err = json.NewDecoder(request.Body).Decode(&body); r.err != nil {
		return nil, r.err
	}
	delete(body, "temperature") // written as 0 when it is unset
	if t := r.model.config.Temperature; t != nil {
		body["temperature"] = *t
	}
	r.complete(body)
	if r.reply, r.err = r.model.post(request.Context(), r.address, body); r.err != nil {
		return nil, r.err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(r.reply))}, nil
}
