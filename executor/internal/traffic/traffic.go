// Package traffic reads what a page sends, and what the site answers.
//
// [Describe] says what a request asks the site to do, and [Judge] says how that ended.
// Both are pure functions of what the driver saw.
package traffic

import (
	"net/http"
	"slices"
)

// Via is the way by which a request travels.
type Via string

// The ways of a [Request].
const (
	Document Via = "document" // a form, a link or an address
	Script   Via = "script"   // fetch or XHR
	Beacon   Via = "beacon"   // the page cannot read the answer
	Socket   Via = "socket"   // a text frame of a WebSocket
)

// A Request is something that a page has sent, with as much of its answer as has come.
type Request struct {
	// ID is the same each time that the driver tells of this request.
	ID     int    `json:"id"`
	Via    Via    `json:"via" redact:"no"`
	Method string `json:"method" redact:"no"`
	URL    string `json:"url"`
	// Page is the address of the page that sent it.
	Page string `json:"page"`
	// Type is the media type of the Body.
	Type string `json:"type,omitempty" redact:"no"`
	Body string `json:"body,omitempty"`
	// Binary says that it is a socket's frame that is no text, so that its Body is unknown. Only a dry run hears of those.
	Binary bool `json:"binary,omitempty"`
	// Override is the method that a header says is meant.
	Override string `json:"override,omitempty" redact:"no"`
	// Credentials says that the page sent it as the signed-in user, with a token or with its cookies.
	Credentials bool `json:"credentials,omitempty"`
	// Load says that it descends from the loading of the page, and Repeats that it descends from a poll.
	Load    bool `json:"load,omitempty"`
	Repeats bool `json:"repeats,omitempty"`

	// Open says that the answer is still awaited.
	Open   bool `json:"open"`
	Status int  `json:"status,omitempty"`
	// Failure says why there will be no answer.
	Failure string `json:"failure,omitempty"`
	// Landing is the address that the site redirected it to, if any.
	Landing string `json:"landing,omitempty"`
	// FirstLanding is where its own answer led. It differs from Landing if that page led further.
	FirstLanding string `json:"firstLanding,omitempty"`
	// Answer is the start of the answer's body, if that is JSON, a frame, or a page with a password field.
	Answer string `json:"answer,omitempty"`
}

// IsBackground reports whether the page sent the request by itself, and no call set it off.
func (r Request) IsBackground() bool { return r.Load || r.Repeats }

// HasSafeMethod reports whether HTTP defines the request as one that only reads.
func (r Request) HasSafeMethod() bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, r.Method)
}

// Words are what a run has given to a page. They are data, wherever they turn up in a request.
type Words struct {
	// Typed are the values that the run has typed, apart from passwords.
	Typed []string
	// Secret are the passwords that it has typed. They show that a request is the run's, and are never repeated.
	Secret []string
	// Row are the texts of the row in which it has just acted.
	Row []string
}
