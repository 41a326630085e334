package approval

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
)

// Memory is what approval keeps between calls. It is part of a run's stored state.
// Its lists are replaced and never changed in place, since earlier states share them.
type Memory struct {
	Grants   []string  `json:"grants,omitempty"`   // the keys of questions answered with a yes that is not yet spent
	Refusals []string  `json:"refusals,omitempty"` // and with a no
	Doubts   []Attempt `json:"doubts,omitempty"`   // calls that may have taken effect
	Done     []Attempt `json:"done,omitempty"`     // risky calls that ended, in this browser
	Sent     []Attempt `json:"sent,omitempty"`     // the last few other calls that sent something
	Opener   *Attempt  `json:"opener,omitempty"`   // the last call, if it had a yes and sent nothing
	Pages    []Page    `json:"pages,omitempty"`    // those that the run has parked on

	// OtherRow is why the next change needs a yes, if the last row was found by a cell that is not its name.
	OtherRow string `json:"other_row,omitempty"`

	OpenerAsks bool `json:"opener_asks,omitempty"` // the page has answered the opener with a question, and nothing else
}

// A Page is what stood around the element of a question.
type Page struct {
	Key    string   `json:"key"`
	Around []string `json:"around,omitempty"`
}

// wasReplacedBy is false where words have only come or only gone, as a message does.
func (p Page) wasReplacedBy(now []string) bool {
	lacksSomeOf := func(these, those []string) bool {
		return slices.ContainsFunc(those, func(text string) bool { return !slices.Contains(these, text) })
	}
	return lacksSomeOf(now, p.Around) && lacksSomeOf(p.Around, now)
}

// An Attempt is a call that set something off.
type Attempt struct {
	Origin string            `json:"origin"`
	Hit    executor.Identity `json:"hit"`
	Grant  string            `json:"grant,omitempty"` // the yes that it spent
	// Change and Form are the ID and the Form of the change whose ending is unknown, if that is why it is in doubt.
	Change string `json:"change,omitempty"`
	Form   string `json:"form,omitempty"`
}

// repeats is generous: where either has no row, any row counts.
func (a Attempt) repeats(b Attempt) bool {
	return a.Origin == b.Origin && a.Hit.Name == b.Hit.Name &&
		(len(a.Hit.Context) == 0 || len(b.Hit.Context) == 0 || a.Hit.Context[0] == b.Hit.Context[0])
}

// Answer keeps a person's yes or no to the question with this key.
func (m *Memory) Answer(key string, yes bool) {
	if yes {
		m.Grants = with(m.Grants, key)
	} else {
		m.Refusals = with(m.Refusals, key)
	}
}

// Restart puts the risky calls that are done in doubt. A new browser may not show that they were, so a model may well try again.
func (m *Memory) Restart() {
	m.Doubts, m.Done, m.Opener = with(m.Doubts, m.Done...), nil, nil
}

// DropUnconfirmed forgets a risky call whose question was never answered. It has done nothing, and can be made again.
func (m *Memory) DropUnconfirmed() {
	if m.Opener != nil && m.OpenerAsks {
		m.Done = without(m.Done, func(a Attempt) bool { return a.Grant == m.Opener.Grant })
		m.Opener = nil
	}
}

// Retry puts all that a failed run has sent in doubt, since the site may have taken it.
func (m *Memory) Retry() {
	m.Doubts, m.Sent = with(m.Doubts, m.Sent...), nil
}

// CutOff puts a call whose end was never seen in doubt.
func (m *Memory) CutOff(a Attempt) {
	m.Grants = without(m.Grants, func(key string) bool { return key == a.Grant })
	m.Doubts = with(m.Doubts, a)
}

func with[T any](list []T, items ...T) []T { return append(slices.Clip(list), items...) }

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
