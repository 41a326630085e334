// Package jobkey says how a job's memory keeps the keys of its items. The nodes write them, and the agent lists and mends them.
package jobkey

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

// SpacePrefix begins the name of each space that has a job's keys.
const SpacePrefix = "graphrun keys of "

// Space returns the space of the store's memory in which a job has its keys.
func Space(job string) string { return SpacePrefix + job }

// A Record is what a job remembers of one item.
type Record struct {
	// Run is the run that took the item up. It is empty if a person has said that the item is done.
	Run string `json:"run,omitempty"`
	// Done is false from just before the item's first change leaves the browser, until the item has passed.
	Done bool `json:"done,omitempty"`
	// Doubt says what went wrong, if the item has ended and may be half done. It is empty if the run was cut off, or is still at it.
	Doubt string `json:"doubt,omitempty"`
}

// WhyUnknown says why nobody knows whether an item is done.
func (r Record) WhyUnknown() string {
	if r.Doubt == "" {
		return fmt.Sprintf("the run %s stopped after a change may have left", r.Run)
	}
	return fmt.Sprintf("the run %s %s", r.Run, r.Doubt)
}

// longest is the length in bytes beyond which a key is shortened, since a database limits the entries of its indexes.
const longest = 300

// Clean returns a key or a job's name as it is stored: on one line, and as a text that every database takes.
func Clean(text string) string {
	text = words.OneLine(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "?"))
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%s%.12x", words.Cut(text, longest/2), sha256.Sum256([]byte(text)))
}

// ListsSpace has the [Lists] of each job, under that job's name.
const ListsSpace = "graphrun lists"

// Lists keeps the keys of a job's lists apart, so that invoice 7 is not skipped because order 7 is done.
// The keys of its first list stand as they are, and those of a further one begin with its name: "invoices/7".
type Lists []List

// A List is one whose items a job remembers.
type List struct {
	// Name is what the list was last called, and Prefix begins each of its keys.
	Name   string `json:"name"`
	Prefix string `json:"prefix,omitempty"`
}

// With returns the lists with one of this name among them, and the prefix of that one's keys.
// If the job knows a list whose name is no longer in use, the new name is taken for that list's, so renaming a list keeps its keys.
func (l Lists) With(name string, inUse []string) (_ Lists, prefix string) {
	i := slices.IndexFunc(l, func(list List) bool { return list.Name == name })
	if i < 0 {
		i = slices.IndexFunc(l, func(list List) bool { return !slices.Contains(inUse, list.Name) })
	}
	if i >= 0 {
		l = slices.Clone(l)
		l[i].Name = name
		return l, l[i].Prefix
	}
	for slices.ContainsFunc(l, func(list List) bool { return list.Prefix == prefix }) {
		prefix += name + "/"
	}
	return append(slices.Clip(l), List{Name: name, Prefix: prefix}), prefix
}
