package provider

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/planner/internal/overflow"
)

// An Error is a service's refusal, or a failure to reach it.
type Error struct {
	Status int // the HTTP status, or 0 if there was no reply

	text       string
	cause      cause.Kind
	passing    bool // another try may succeed
	retryAfter time.Duration
	complaint  complaint
	affordable int // the tokens of a reply that the account can pay for, if the service said
}

func (e *Error) Error() string { return e.text }

// Unwrap gives a front end the cause, if it is one that a setting can mend.
func (e *Error) Unwrap() error {
	if e.cause == "" {
		return nil
	}
	return e.cause.Wrap(errors.New(e.text))
}

// A complaint is what a service objects to, where a request can be changed to suit it.
type complaint int

const (
	unexplained complaint = iota
	badKey
	badFormat
	needsResponsesAPI
	thoughtTooLong
	badThinking
	badCacheMark
)

// The services have no codes for these complaints, so their words are read, here and nowhere else.
var (
	namesFormat    = regexp.MustCompile(`(?i)response_format|json_schema|json_object|output_config|text\.format|schema|grammar|structured output`)
	namesResponses = regexp.MustCompile(`(?i)v1/responses|responses api|chatCompletion operation does not work`)
	namesThinking  = regexp.MustCompile(`does not support thinking|think value`)
	namesCacheMark = regexp.MustCompile(`prompt_cache_|cache_control`)
	namesKey       = regexp.MustCompile(`API key`)
	namesQuota     = regexp.MustCompile(`insufficient_quota`)
	namesBalance   = regexp.MustCompile(`can only afford (\d+)`)
	namesWait      = regexp.MustCompile(`(?i)(?:retry|try again) (?:in|after) ((?:[\d.]+ ?(?:ms|h|m|s))+)`)
)

func complaintOf(status int, message string) complaint {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusBadRequest && namesKey.MatchString(message) && !namesFormat.MatchString(message):
		return badKey
	case namesResponses.MatchString(message):
		return needsResponsesAPI
	case namesThinking.MatchString(message):
		return badThinking
	case namesCacheMark.MatchString(message):
		return badCacheMark
	case namesFormat.MatchString(message):
		return badFormat
	}
	return unexplained
}

// A report is what the body of a failed request says.
type report struct {
	message string
	status  int // where the body has its own
	wait    time.Duration
}

// readReport finds an error in the shapes that the services use. Gemini's is in an
// array, and OpenRouter's holds the body of the service behind it.
func readReport(body []byte) report {
	var outer struct {
		Error      json.RawMessage
		RetryAfter any `json:"retry_after"`
		Choices    []struct{ Error json.RawMessage }
	}
	if json.Unmarshal(bytes.Trim(body, "[] \r\n"), &outer) != nil {
		return report{}
	}
	if outer.Error == nil && len(outer.Choices) > 0 { // a router's upstream failed while it was answering
		outer.Error = outer.Choices[0].Error
	}
	var r report
	if count, isNumber := outer.RetryAfter.(float64); isNumber {
		r.wait = seconds(count)
	}
	if json.Unmarshal(outer.Error, &r.message) == nil {
		return r
	}
	var inner struct {
		Message  string
		Code     any
		Details  []struct{ RetryDelay string }
		Metadata upstream
	}
	_ = json.Unmarshal(outer.Error, &inner) // a field of another shape leaves the rest readable
	r.message = inner.Message
	switch code := inner.Code.(type) {
	case float64:
		r.status = int(code)
	case string:
		r.message += " [" + code + "]"
	}
	for _, detail := range inner.Details {
		delay, _ := time.ParseDuration(detail.RetryDelay)
		r.wait = max(r.wait, delay)
	}
	return inner.Metadata.addTo(r)
}

// upstream is what a router says of the service behind it.
type upstream struct {
	Name    string `json:"provider_name"`
	Raw     json.RawMessage
	Wait    float64 `json:"retry_after_seconds"`
	Headers map[string]string
}

func (u upstream) addTo(r report) report {
	header := http.Header{}
	for name, value := range u.Headers {
		header.Set(name, value)
	}
	r.wait = max(r.wait, seconds(u.Wait), waitInHeader(header), waitForReset(header))
	if u.Raw == nil {
		return r
	}
	raw := string(u.Raw)
	_ = json.Unmarshal(u.Raw, &raw) // it is a body in a string, or the body itself
	behind := readReport([]byte(raw))
	r.wait = max(r.wait, behind.wait)
	r.message += fmt.Sprintf(" (%s: %s)", cmp.Or(u.Name, "upstream"), cmp.Or(behind.message, raw))
	return r
}

func (m *Model) refusal(status int, r report, header http.Header) *Error {
	message := r.message
	if m.key != "" {
		message = strings.ReplaceAll(message, m.key, "…")
	}
	e := &Error{Status: status, complaint: complaintOf(status, message)}
	e.retryAfter = cmp.Or(waitInHeader(header), r.wait, waitInWords(message))
	if e.retryAfter == 0 && status == http.StatusTooManyRequests {
		e.retryAfter = waitForReset(header)
	}
	if found := namesBalance.FindStringSubmatch(message); found != nil {
		e.affordable, _ = strconv.Atoi(found[1])
	}
	advice := ""
	switch {
	case e.complaint == badKey, status == http.StatusForbidden:
		advice = "; check " + m.keyName
	case status == http.StatusNotFound:
		advice, e.cause = "; check the model's name and address", cause.ModelAddress
	case status/100 == 3:
		advice, e.cause = "; a redirect to another host is not followed, so give the final address", cause.ModelAddress
	case status == http.StatusPaymentRequired, namesQuota.MatchString(message):
		advice = "; check the account's credit"
	case e.retryAfter > longestWait:
		advice = fmt.Sprintf("; it asks for a wait of %v, so resume the run after that", e.retryAfter.Round(time.Second))
	default:
		e.passing = status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= 500 && !overflow.In(message)
	}
	shown := cmp.Or(strings.Join(strings.Fields(message), " "), http.StatusText(status))
	e.text = fmt.Sprintf("%s answered HTTP %d: %.600s%s", m, status, shown, advice)
	return e
}

func seconds(count float64) time.Duration { return time.Duration(count * float64(time.Second)) }

func waitInHeader(header http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return seconds(ms / 1000)
	}
	if count, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		return seconds(count)
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}

// waitForReset reads when a rate limit starts anew. Some services send that with every reply, so it counts only in a 429.
func waitForReset(header http.Header) time.Duration {
	const firstMillisecond = 1e11 // a smaller figure is in seconds
	moment, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil {
		return 0
	}
	if moment < firstMillisecond {
		moment *= 1000
	}
	return max(0, time.Until(time.UnixMilli(moment)))
}

// waitInWords reads "try again in 1m2.5s" and "retry after 6 seconds".
func waitInWords(message string) time.Duration {
	found := namesWait.FindStringSubmatch(message)
	if found == nil {
		return 0
	}
	wait, _ := time.ParseDuration(strings.ToLower(strings.ReplaceAll(found[1], " ", "")))
	return wait
}
