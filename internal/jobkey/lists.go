package jobkey

import (
	"slices"
)

// ListsSpace has the [Lists] of each job, under that job's name.
const ListsSpace = "graphrun lists"

// Lists keeps the keys of a job's lists apart, so that invoice 7 is not skipped because order 7 is done.
// The keys of its first list stand as they are, and those of a further one begin with its name: "invoices/7".
type Lists []List

// A List is one whose items a job remembers.
type List struct {
	Source
	// Prefix begins each of its keys.
	Prefix string `json:"prefix,omitempty"`
	// Onces are those of the loops that go through it.
	Onces []Once `json:"onces,omitempty"`
}

// A Source says which list a loop goes through.
type Source struct {
	// Name is what the list was last called, in the file that reads it.
	Name string `json:"name"`
	// File names the used recipe that reads it, and Values has a digest of each of that recipe's variables. Both are empty for a run's own list.
	File   string            `json:"file,omitempty"`
	Values map[string]string `json:"values,omitempty"`
}

// A Once is the expression that gives a loop its keys.
type Once struct {
	Text string `json:"text"`
	// Earlier has what it was before it was edited, until a run has given all items their new keys.
	Earlier []string `json:"earlier,omitempty"`
}

// A Loop goes through a list, and has a once.
type Loop struct {
	Source
	Once string `json:"once,omitempty"`
}

// Keys says how a loop's keys are made.
type Keys struct {
	Prefix string
	// Earlier has the expressions under whose keys the job may still know some of the loop's items.
	Earlier []string
	// IsFresh says that the loop knows no item, since a variable of its used recipe has been given another value.
	IsFresh bool
}

func (s Source) isCalled(other Source) bool { return s.Name == other.Name && s.File == other.File }

func (s Source) is(other Source) bool { return s.isCalled(other) && Agree(s.Values, other.Values) }

// Agree reports whether each variable that both have has the same value in both.
func Agree(some, others map[string]string) bool {
	for name, value := range some {
		if other, has := others[name]; has && other != value {
			return false
		}
	}
	return true
}

// With returns the lists with that of a loop among them, and how that loop's keys are made. If the job knows a list or a once that is
// no longer in use, the new one is taken for an edit of it, and so keeps its keys. The label begins the keys of a further list.
func (l Lists) With(loop Loop, label string, inUse []Loop) (_ Lists, keys Keys) {
	isGone := func(list List) bool {
		return !slices.ContainsFunc(inUse, func(other Loop) bool { return other.is(list.Source) })
	}
	i := slices.IndexFunc(l, func(list List) bool { return loop.is(list.Source) })
	if i < 0 {
		i = slices.IndexFunc(l, func(list List) bool { return isGone(list) && Agree(list.Values, loop.Values) })
	}
	if l = slices.Clone(l); i < 0 {
		keys.IsFresh = slices.ContainsFunc(l, func(list List) bool { return isGone(list) && loop.isCalled(list.Source) })
		for slices.ContainsFunc(l, func(list List) bool { return list.Prefix == keys.Prefix }) {
			keys.Prefix += label + "/"
		}
		i, l = len(l), append(l, List{Prefix: keys.Prefix})
	}
	l[i].Source, keys.Prefix = loop.Source, l[i].Prefix
	l[i].Onces, keys.Earlier = withOnce(l[i].Onces, loop, inUse)
	return l, keys
}

func withOnce(onces []Once, loop Loop, inUse []Loop) (_ []Once, earlier []string) {
	if i := slices.IndexFunc(onces, func(once Once) bool { return once.Text == loop.Once }); i >= 0 {
		return onces, onces[i].Earlier
	}
	onces = slices.Clone(onces)
	for i, once := range onces {
		if !slices.ContainsFunc(inUse, func(other Loop) bool { return other.is(loop.Source) && other.Once == once.Text }) {
			earlier = slices.DeleteFunc(append([]string{once.Text}, once.Earlier...), func(text string) bool { return text == loop.Once })
			onces[i] = Once{Text: loop.Once, Earlier: earlier}
			return onces, earlier
		}
	}
	return append(onces, Once{Text: loop.Once}), nil
}

// Settled returns the lists without the expressions that have been edited, and reports whether there were any.
// They must go, since one that was too coarse would take new items for done.
func (l Lists) Settled() (_ Lists, hadEdits bool) {
	l = slices.Clone(l)
	for i := range l {
		l[i].Onces = slices.Clone(l[i].Onces)
		for j, once := range l[i].Onces {
			hadEdits, l[i].Onces[j].Earlier = hadEdits || once.Earlier != nil, nil
		}
	}
	return l, hadEdits
}
