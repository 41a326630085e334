package recording

import (
	"net/http"
	"slices"
)

// This file lets a replay leave out an autosave that a later save has superseded.
//
// Suppose a page saves a note two seconds after the last typing. A model types the title, thinks for five seconds, and types
// the text, so the run saves twice. A replay types both at once, and sends only the second request, which has the title too.

// passOverAutosaves takes the autosaves that lead up to a change as made, if the replay has made that change without them.
// It stops at any other change, since that one may have used what was saved before it.
func (s *StandIn) passOverAutosaves(change int) {
	later := change
	for earlier := change - 1; earlier >= 0; earlier-- {
		if !s.isAccepted(earlier) {
			continue
		}
		exchange := s.recording.Exchanges[earlier]
		isAutosave := s.autosaves[exchange.Change] && exchange.Kind == Data && s.roles[earlier] == wantedChange
		if !isAutosave || s.served[earlier] || !s.matcher.supersedes(earlier, s.requests[earlier], s.requests[later]) {
			return
		}
		s.served[earlier], s.superseded[exchange.Change], later = true, true, earlier
	}
}

// supersedes reports whether a later request saves the same record as the one at a place, and loses nothing that that one saved.
func (m *matcher) supersedes(place int, earlier, later request) bool {
	withoutFields := func(r request) request {
		r.fields = nil
		return r
	}
	if _, isSame := m.compare(place, withoutFields(earlier), withoutFields(later)); !isSame || !slices.Equal(earlier.path, later.path) {
		return false
	}
	c := comparison{matcher: m, place: place, likeness: &likeness{}}
	for _, was := range earlier.fields {
		isKeptOrSet := func(is field) bool {
			if is.name != was.name || recordKey.MatchString(was.key()) {
				return is == was
			}
			return c.isSameValue(was, is.value) || m.wasSetSince(earlier.method, was.value, is.value)
		}
		if !slices.ContainsFunc(later.fields, isKeptOrSet) {
			return false
		}
	}
	return true
}

// wasSetSince reports whether a field has another value in a later save because it was filled in meanwhile.
// Any other difference may mean that the two requests are about different things, as "field=title" and "field=text" are.
func (m *matcher) wasSetSince(method, was, is string) bool {
	isFlag := func(value string) bool { return value == "true" || value == "false" }
	switch {
	case was == "" || was == "null" || isFlag(was) && isFlag(is):
		return true
	case m.wasTyped(was): // a POST may add each value that it is sent, as it does for a scanned code
		return m.wasTyped(is) && (method == http.MethodPut || method == http.MethodPatch)
	}
	return m.wasTyped(is)
}
