package ledger

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
)

func TestADigestKeepsTheItemsThatEndedOtherwiseThanTheRest(t *testing.T) {
	says := func(pattern string) func(string) CallRecord {
		return func(name string) CallRecord {
			return CallRecord{Activity: executor.Activity{Appeared: []string{fmt.Sprintf(pattern, name)}}}
		}
	}
	invited, member, blocked := says("Invited %s as number 7"), says("%s is a member already"), says("%s has blocked you")
	refused := func(name string) CallRecord {
		call := invited(name)
		call.Changes = []executor.Change{{Operation: "POST /invite", Ending: executor.Refused}}
		return call
	}
	silent := func(string) CallRecord { return CallRecord{} }
	type endings = []func(string) CallRecord

	for name, c := range map[string]struct {
		items endings
		want  []int
	}{
		"all alike":              {endings{invited, invited, invited, invited, invited, invited}, []int{1, 6}},
		"two with other words":   {endings{invited, member, invited, member, invited, invited}, []int{1, 2, 4, 6}},
		"one with no answer":     {endings{invited, invited, silent, invited}, []int{1, 3, 4}},
		"one that was refused":   {endings{invited, refused, invited, invited}, []int{1, 2, 4}},
		"the odd ones at a side": {endings{member, invited, invited, invited, blocked}, []int{1, 2, 5}},
		"many odd ones, and a rare one after them": {
			slices.Concat(slices.Repeat(endings{invited, invited, member}, 10), endings{refused, invited}), []int{1, 3, 6, 9, 12, 15, 31, 32},
		},
	} {
		var entries []Entry
		for i, ending := range c.items {
			entries = append(entries, Entry{Frame: i + 1, Calls: []CallRecord{ending("Person" + string(rune('α'+i)))}})
		}
		var frames []int
		for _, entry := range Digest(entries) {
			frames = append(frames, entry.Frame)
		}
		assert.Equal(t, c.want, frames, name)
	}
}
