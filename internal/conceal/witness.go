package conceal

import (
	"bytes"
	"regexp"
	"slices"
)

// A Held is a value that a browser keeps for a site, and that also stands in an address.
// It is a cookie, a hidden field or an item of the site's storage.
type Held struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Cookie bool   `json:"cookie,omitempty"`
}

// A Witness follows one browser, and recognises a session's token under any name by where else its value is kept.
// Its zero value is ready.
//
// In /orders?s=9f8e7d6c5b4a, s is a token if a cookie called session, or an anti-forgery field, has that value.
// A cookie with another name may only remember the record that was viewed last, so it counts unless the value is shown to be an ID.
type Witness struct {
	verdicts map[string]bool // by value, whether it is a token
	asked    map[string]bool // the long words that the run has typed or opened
	page     []byte          // the last one that was seen
}

// Asked notes an order that the run gives the browser.
func (w *Witness) Asked(order []byte) {
	if w.asked == nil {
		w.asked, w.verdicts = map[string]bool{}, map[string]bool{}
	}
	for _, word := range unbroken.FindAll(order, -1) {
		w.asked[string(word)] = true
	}
}

// Saw takes the browser's reply to that order, and returns the tokens among the values that it holds.
func (w *Witness) Saw(reply []byte, isPage bool, held []Held) (tokens []string) {
	held = slices.DeleteFunc(slices.Clone(held), func(h Held) bool { return !isGenerated(h.Value) })
	for _, h := range held {
		_, isJudged := w.verdicts[h.Value]
		switch {
		case IsCredential(h.Name, h.Value) && (h.Cookie || h.isAntiForgery()):
			w.verdicts[h.Value] = true
		case !isJudged && (h.Cookie || IsCredential(h.Name, h.Value)):
			w.verdicts[h.Value] = !w.isID(h.Value, string(bytes.Join([][]byte{w.page, reply}, []byte(" "))), held)
		}
		if w.verdicts[h.Value] && !slices.Contains(tokens, h.Value) {
			tokens = append(tokens, h.Value)
		}
	}
	if isPage {
		w.page = reply
	}
	return tokens
}

func (h Held) isAntiForgery() bool { return parameter{name: h.Name}.isSurelyToken() }

var (
	unbroken = regexp.MustCompile(`[A-Za-z\d]{10,}`)
	// idForm is that of a UUID or of a commit's hash.
	idForm = regexp.MustCompile(`^(?i:[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{40})$`)
	idName = regexp.MustCompile(`(^|[_.-])(?i:id|uuid|guid)$|[a-z]I[dD]$`)
)

// isGenerated is false for a word, a date or a slug such as summer-sale-2026.
func isGenerated(value string) bool {
	return slices.ContainsFunc(unbroken.FindAllString(value, -1), isRandom)
}

// isID reports whether a value names a record: by its form, by its parameter's name, since
// the run asked for it before any site had given it out, or since other links have others in its place.
func (w *Witness) isID(value, text string, held []Held) bool {
	if idForm.MatchString(value) || w.asked[unbroken.FindString(value)] {
		return true
	}
	all := parametersIn(text)
	isOtherRecord := func(p parameter) bool {
		return isGenerated(p.value) && !w.verdicts[p.value] && !slices.ContainsFunc(held, func(h Held) bool { return h.Value == p.value })
	}
	var names []string
	for _, p := range all {
		if p.value == value && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return slices.ContainsFunc(names, idName.MatchString) ||
		slices.ContainsFunc(all, func(p parameter) bool { return slices.Contains(names, p.name) && isOtherRecord(p) })
}
