package traffic

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// An Ending is what became of a request.
type Ending string

// The endings that a site can give.
const (
	Accepted Ending = "accepted"
	Refused  Ending = "refused"
	Unknown  Ending = "unknown"
)

// Judge returns how a request has ended so far. Unless it was accepted, the reason completes a sentence that begins with the request.
func Judge(r Request) (_ Ending, reason string) {
	complaint := errorIn(r)
	switch {
	case complaint != "" && r.Status < http.StatusBadRequest:
		return Refused, "was answered with an error: " + words.Cut(complaint, 200)
	case r.Open:
		return Unknown, "has not been answered"
	case r.Failure != "":
		return Unknown, "got no answer: " + r.Failure
	case r.Status == http.StatusBadGateway || r.Status == http.StatusGatewayTimeout:
		return Unknown, fmt.Sprintf("got HTTP %d from a gateway, so the site may have taken it", r.Status)
	case r.Status >= http.StatusBadRequest:
		return Refused, fmt.Sprintf("got HTTP %d", r.Status)
	case leadsToSignIn(r) && mayHaveWorkedFirst(r):
		return Unknown, sessionEndedMeanwhile
	case leadsToSignIn(r):
		return Refused, sessionEnded
	}
	return Accepted, ""
}

// errorIn returns the error that an answer reports by the rules of its protocol, or "".
func errorIn(r Request) string {
	isGraphQL := graphQLIn(decode(r.Body)).found
	isRPC := r.Via == Socket || strings.Contains(r.Body, `"method"`)
	body := decode(r.Answer)
	if _, isList := body.([]any); isList && !isGraphQL && !isRPC {
		return "" // it is a list of records, and no batch of answers
	}
	for _, answer := range messagesOf(body) {
		payload, _ := answer.Get("payload").(shape.Object) // a socket wraps its answers
		complaint := cmp.Or(errorOf(answer, isRPC), errorOf(payload, false))
		if isGraphQL && !isErrorFrame(answer) {
			complaint = cmp.Or(graphQLError(answer), graphQLError(payload))
		}
		if complaint != "" {
			return complaint
		}
	}
	return ""
}

// graphQLError finds an error of the whole request, or one that a mutation returns as its result. An error
// further down, in a result that is there, is about the data that was asked for, and the mutation has run.
func graphQLError(answer shape.Object) string {
	results, _ := answer.Get("data").(shape.Object)
	lacksResult := len(results) == 0
	for _, result := range results {
		object, _ := result.Value.(shape.Object)
		if complaint := cmp.Or(errorOf(object, false), messageOf(object.Get("userErrors"))); complaint != "" {
			return complaint
		}
		lacksResult = lacksResult || result.Value == nil || result.Value == false
	}
	if lacksResult {
		return messageOf(answer.Get("errors"))
	}
	return ""
}

var failureStatus = regexp.MustCompile(`(?i)^(error|fail|failed|failure|ko|nok)$`)

// errorOf reads the envelopes that JSON APIs have in common. An object with an id is a record, whose
// "error" or "status" is its own data, unless that id is the one of a remote call.
func errorOf(answer shape.Object, isRPC bool) string {
	explanation := cmp.Or(messageOf(answer.Get("error")), messageOf(answer.Get("errors")))
	status, _ := answer.Get("status").(string)
	isEnvelope := isRPC || answer.Get("id") == nil
	switch {
	case answer.Get("ok") == true || answer.Get("success") == true:
		return ""
	case answer.Get("ok") == false || answer.Get("success") == false || isErrorFrame(answer) || isEnvelope && (failureStatus.MatchString(status) || hasErrorCode(answer)):
		return cmp.Or(explanation, messageOf(answer))
	case isEnvelope:
		return explanation
	}
	return ""
}

var httpError = regexp.MustCompile(`^[45]\d\d$`)

// hasErrorCode reports whether an envelope gives an HTTP error as its own code, or has a number for its error.
func hasErrorCode(answer shape.Object) bool {
	return slices.ContainsFunc(answer, func(member shape.Member) bool {
		switch strings.ReplaceAll(strings.ToLower(member.Key), "_", "") {
		case "code", "status", "statuscode":
			return httpError.MatchString(fmt.Sprint(member.Value))
		case "errcode", "errorcode", "errno":
			return messageOf(member.Value) != ""
		}
		return false
	})
}

func isErrorFrame(answer shape.Object) bool {
	return slices.ContainsFunc([]string{"type", "event"}, func(key string) bool {
		kind, _ := answer.Get(key).(string)
		return strings.EqualFold(kind, "error")
	})
}

// messageOf returns the words of an error, or "" for a value that says that there is none.
func messageOf(value any) string {
	switch v := value.(type) {
	case []any:
		if len(v) > 0 {
			return cmp.Or(messageOf(v[0]), string(shape.Encode(v)))
		}
	case shape.Object:
		if message, isText := v.Get("message").(string); isText && message != "" {
			return message
		}
		if len(v) > 0 {
			return string(shape.Encode(v))
		}
	default:
		if text := fmt.Sprint(v); v != nil && text != "false" && text != "0" {
			return text
		}
	}
	return ""
}
