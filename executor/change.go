package executor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/traffic"
)

// A Change is one thing that a call asked the site to do. It may have travelled by a form, fetch, XHR,
// a beacon or a WebSocket. Approval, the journal and the proof of a pass all go by this record.
type Change struct {
	// Operation is the same for the same thing done to any record: "POST /t/{id}/close", or "POST /graphql deleteUser".
	Operation string `json:"operation"`
	// Target is the record that it touched, as the request names it: "3", or "user_id=7".
	// Where the request names none, it is the first typed value that the request carries.
	Target string `json:"target"`
	Ending Ending `json:"ending"`
	// Failure says why it was not accepted, in words that follow the request: "got HTTP 500".
	Failure string `json:"failure,omitempty"`

	// Method is the one that is meant, as with _method=delete. It is "WS" for a WebSocket's frame.
	Method string `json:"method"`
	// URL is the request's address, without its query.
	URL string `json:"url"`
	// Name is what the request calls itself, if anything: a mutation's field, a message's method, or a form's action.
	Name string `json:"name,omitempty"`
	// Status is the answer's, in HTTP, if there was one.
	Status int `json:"status,omitempty"`
	// Verb is the word by which the operation says that it pays, deletes, sends or the like, if it does.
	Verb string `json:"verb,omitempty"`
	// Lookup says that it seems only to ask for data, as a search by POST does.
	Lookup bool `json:"lookup,omitempty"`
	// Values are what a change that a dry run has held would have sent. They have no tokens, and passwords are masked.
	Values []Field `json:"values,omitempty"`

	Key ChangeKey `json:"key,omitzero"`
}

// A ChangeKey has what changes are compared by. The form of its texts is not public.
type ChangeKey struct {
	// ID is the same each time that one change is reported, as it is again when its answer comes late.
	ID string `json:"id,omitempty"`
	// Form is the same for the same operation on the same record, and Values only if the values are the same too.
	Form   string `json:"form,omitempty"`
	Values string `json:"values,omitempty"`
	// Entry and Call say which call of a run's ledger set the change off. Entry counts from 1, and is 0 outside a run.
	Entry int `json:"entry,omitempty"`
	Call  int `json:"call,omitempty"`
}

// An Ending is what became of a [Change].
type Ending string

// The endings of a [Change].
const (
	// Accepted means that the site answered, and did not refuse.
	Accepted Ending = "accepted"
	// Refused means HTTP 400 or more, an error by the protocol's own rules inside a 200, or a redirect to a sign-in page.
	Refused Ending = "refused"
	// Unknown means that there is no answer, yet or ever, or only a gateway's. The site may have done it.
	Unknown Ending = "unknown"
	// Held means that a guard kept it in the browser.
	Held Ending = "held"
)

// Request says what was sent, for a person: "POST https://example.org/graphql (deleteUser id=7)".
func (c Change) Request() string {
	if c.Method == toolMethod {
		return c.Operation
	}
	details := c.Name
	if !strings.Contains(c.Operation, "{id}") || strings.Contains(c.Target, "=") { // or the address shows it
		details = strings.TrimSpace(details + " " + c.Target)
	}
	text := strings.TrimSpace(cmp.Or(c.Method, c.Operation) + " " + c.URL)
	if details == "" {
		return text
	}
	return fmt.Sprintf("%s (%s)", text, details)
}

// String says what was sent, and unless that was accepted, why not.
func (c Change) String() string { return strings.TrimSpace(c.Request() + " " + c.Failure) }

// IsSameForm reports whether two changes are the same operation on the same record.
// Of a change that run format 2 stored, only the address is known.
func (c Change) IsSameForm(other Change) bool {
	if c.Key.Form == "" {
		return c.Method == other.Method && strings.Split(c.URL, "?")[0] == other.URL
	}
	return c.Key.Form == other.Key.Form
}

// UnmarshalJSON also reads a request as run format 2 stored it, with no operation and no ending.
func (c *Change) UnmarshalJSON(data []byte) error {
	type plain Change
	var stored struct {
		plain
		Stopped bool `json:"stopped"`
	}
	err := json.Unmarshal(data, &stored)
	if *c = Change(stored.plain); c.Ending != "" {
		return err
	}
	request := traffic.Request{Method: c.Method, URL: c.URL, Status: c.Status, Failure: c.Failure}
	operation := traffic.Describe(request, traffic.Words{})
	ending, failure := traffic.Judge(request)
	c.Operation, c.Target, c.Ending, c.Failure = operation.Pattern, operation.Target, Ending(ending), cmp.Or(c.Failure, failure)
	if stored.Stopped {
		c.Ending = Held
	}
	return err
}

// changeOf makes the record of a request, as far as it has got.
func changeOf(id string, o traffic.Operation, r traffic.Request) Change {
	ending, failure := traffic.Judge(r)
	return Change{
		Operation: o.Pattern, Target: o.Target, Ending: Ending(ending), Failure: failure,
		Method: o.Method, URL: o.URL, Name: o.Name, Status: r.Status, Verb: o.Verb, Lookup: o.Kind != traffic.Write,
		Key: ChangeKey{ID: id, Form: o.Form, Values: o.Values},
	}
}

// IsDone reports whether the site has accepted the change, and it is more than a lookup.
func (c Change) IsDone() bool { return c.Ending == Accepted && !c.Lookup }

// IsLink reports whether the change travelled by a GET, as a link to /users/7/delete does.
func (c Change) IsLink() bool { return c.Method == http.MethodGet }

// IsDownload reports whether the change is a download that broke off.
func (c Change) IsDownload() bool { return c.Operation == download }

// toolMethod is the method of a call to one of the user's tools, which a dry run has held.
const toolMethod = "tool"

// download is the operation of a download that broke off.
const download = "download"
