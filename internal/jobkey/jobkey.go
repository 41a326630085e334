// Package jobkey says how a job's memory keeps the keys of its items. The nodes write them, and the agent lists and mends them.
package jobkey

import (
	"crypto/sha256"
	"fmt"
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
