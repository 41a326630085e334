package ledger

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
)

func TestARestartSendsAFormAgainOnlyIfItLedOnOrSearched(t *testing.T) {
	read, press := CallRecord{Read: true}, CallRecord{Interaction: executor.Pressed, Error: "it waits for a yes"}
	for name, c := range map[string]struct {
		isSearch bool
		later    CallRecord
		isUndone bool
	}{
		"a new record, whose number was read": {false, read, false},
		"a search, whose hits were read":      {true, read, true},
		"the first page of a longer form":     {false, press, true},
	} {
		form := CallRecord{Interaction: executor.Pressed, Posted: true, Activity: executor.Activity{Changes: []executor.Change{{Lookup: c.isSearch}}}}
		entries := MarkUndone([]Entry{{Calls: []CallRecord{form}}, {Calls: []CallRecord{c.later}}}, Restart{})
		assert.Equal(t, c.isUndone, entries[0].Undone, name)
	}
}
