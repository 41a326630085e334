package approval

import (
	"reflect"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
)

// Memory is what approval keeps between calls. It is part of a run's stored state.
// Its lists are replaced and never changed in place, since earlier states share them.
type Memory struct {
	// Grants has the keys of the questions that got a yes which is not yet spent, and Refusals those that got a no.
	Grants   []string `json:"grants,omitempty"`
	Refusals []string `json:"refusals,omitempty"`
	// Uncertain are the calls that may have taken effect. Only a person lets one be made again.
	Uncertain []Attempt `json:"doubts,omitempty"`
	// Done are the risky calls that have ended in this browser, and Sent the last few other calls that sent something.
	Done []Attempt `json:"done,omitempty"`
	Sent []Attempt `json:"sent,omitempty"`
	// Opener is the last call, if it had a yes and sent nothing, as a Delete that only opens a dialog does.
	// OpenerAsks says that the page has answered it with a question and nothing else.
	Opener     *Attempt `json:"opener,omitempty"`
	OpenerAsks bool     `json:"opener_asks,omitempty"`
	// Pages are those that the run has parked on.
	Pages []Page `json:"pages,omitempty"`
	// OtherRow is why the next change needs a yes, if the last row was found by a cell that is not its name.
	OtherRow string `json:"other_row,omitempty"`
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
		m.Grants = immutable.Append(m.Grants, key)
	} else {
		m.Refusals = immutable.Append(m.Refusals, key)
	}
}

// ForItem returns the memory that an item of a loop starts with. An earlier try at that item may have made the given calls.
func (m Memory) ForItem(earlier []Attempt) Memory {
	m.Done, m.Sent, m.Uncertain = nil, nil, immutable.Append(m.Uncertain, earlier...)
	return m
}

// AfterItem takes over what an item has used up: every yes, and the uncertain calls that a person has decided on.
func (m *Memory) AfterItem(item Memory) {
	m.Grants, m.Uncertain = nil, without(m.Uncertain, func(a Attempt) bool { return !a.isAmong(item.Uncertain) })
}

// AddSent adds the calls by which another memory has sent something.
func (m *Memory) AddSent(other Memory) {
	m.Done, m.Sent = immutable.Append(m.Done, other.Done...), immutable.Append(m.Sent, other.Sent...)
}

// MayHaveTakenEffect returns an item's own calls that may have, and not those that it knows of from the frame around it.
func (m Memory) MayHaveTakenEffect(around Memory) []Attempt {
	return slices.Concat(m.Done, m.Sent, without(m.Uncertain, func(a Attempt) bool { return a.isAmong(around.Uncertain) }))
}

func (a Attempt) isAmong(attempts []Attempt) bool {
	return slices.ContainsFunc(attempts, func(b Attempt) bool { return reflect.DeepEqual(a, b) })
}

// DropUnconfirmed forgets a risky call whose question was never answered. It has done nothing, and can be made again.
func (m *Memory) DropUnconfirmed() {
	if m.Opener != nil && m.OpenerAsks {
		m.Done = without(m.Done, func(a Attempt) bool { return a.Grant == m.Opener.Grant })
		m.Opener = nil
	}
}

// CutOff puts a call whose end was never seen among the uncertain ones.
func (m *Memory) CutOff(a Attempt) {
	m.Grants = without(m.Grants, func(key string) bool { return key == a.Grant })
	m.Uncertain = immutable.Append(m.Uncertain, a)
}

func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
