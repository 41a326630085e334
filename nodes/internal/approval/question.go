package approval

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/words"
)

// A Question asks for a yes to one call.
type Question struct {
	Repeats bool // the call may have taken effect before
	Why     string
	URL     string
	Hit     executor.Identity
	Dialog  string
	Request string // the method and address of a request that is held
	Form    []executor.Field
	Around  []string
}

// perVisit is a part of an address or a value that is most likely made anew on each visit: a random text, or a time to the second.
var perVisit = regexp.MustCompile(`[\w-]{20,}|\b\d{10,}(?:\.\d+)?\b|\b(?:[a-z]+\d|\d+[a-z])[a-z\d]{10,}|\d\d:\d\d:(?:\d\d\.\d*[1-9]\d*|0[1-9]|[1-5]\d)`)

// shownFields leaves out the hidden fields that tell a person nothing, and must not reach a chat.
func shownFields(form []executor.Field) []executor.Field {
	var shown []executor.Field
	for _, field := range form {
		if field.Hidden && conceal.IsCredential(field.Name, field.Value) {
			continue
		}
		if field.Hidden {
			field.Value = words.Cut(field.Value, 200)
		}
		shown = append(shown, field)
	}
	return shown
}

// Key says what a yes is for: this element on this page, with these words and values.
func (q Question) Key() string {
	lasting := func(text string) string { return perVisit.ReplaceAllString(text, "") }
	form := slices.Clone(q.Form)
	for i, field := range form {
		if field.Hidden {
			form[i].Value = lasting(field.Value)
		}
	}
	return digest(q.Repeats, lasting(q.URL), q.Hit, q.Dialog, lasting(q.Request), form)
}

func digest(parts ...any) string {
	data, _ := json.Marshal(parts) // they are plain data
	return fmt.Sprintf("%x", sha256.Sum256(data))[:24]
}
