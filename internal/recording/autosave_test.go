package recording

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withAutosaves makes a stand-in in which each change but those to /send is an autosave.
func withAutosaves(lines ...string) *StandIn {
	standIn := standInFor([]string{"Plans", "Tea", "Soon", "2"}, lines...)
	standIn.autosaves = map[string]bool{}
	for _, change := range standIn.recording.Changes {
		standIn.autosaves[change.ID] = !strings.Contains(change.Operation, "/send")
	}
	return standIn
}

func TestALaterSaveSupersedesAnAutosaveOnlyIfItLosesNothingOfIt(t *testing.T) {
	for _, c := range []struct {
		name string
		// run has the changes. The replay sends only the last one.
		run        []string
		superseded int
	}{
		{"a field that was empty", []string{"POST /n/7 title=Plans&text=", "POST /n/7 title=Plans&text=Tea"}, 1},
		{"a field that had an old value", []string{"POST /n/7 title=Plans&text=old", "POST /n/7 title=Plans&text=Tea"}, 1},
		{"one more field", []string{`PATCH /n/7 {"title":"Plans"}`, `PATCH /n/7 {"title":"Plans","text":"Tea"}`}, 1},
		{"a box that was ticked", []string{`PUT /n/7 {"title":"Plans","done":false}`, `PUT /n/7 {"title":"Plans","done":true}`}, 1},
		{"a field that was typed again", []string{"PUT /n/7 title=Plans", "PUT /n/7 title=Tea"}, 1},
		{"another time", []string{"PUT /n/7 a=Plans&b=&at=1772359203123", "PUT /n/7 a=Plans&b=Tea&at=1772359209456"}, 1},
		{"several in a row", []string{"POST /n/7 a=Plans&b=&c=", "POST /n/7 a=Plans&b=Tea&c=", "POST /n/7 a=Plans&b=Tea&c=Soon"}, 2},

		{"each field by itself", []string{"PATCH /n/7 title=Plans", "PATCH /n/7 text=Tea"}, 0},
		{"a field that is named by a value", []string{"PATCH /n/7 field=title&value=Plans", "PATCH /n/7 field=text&value=Tea"}, 0},
		{"values that are added", []string{"POST /scan code=Plans", "POST /scan code=Tea"}, 0},
		{"a value that was lost", []string{"PUT /n/7 title=Plans&text=", "PUT /n/7 title=&text=Tea"}, 0},
		{"another record", []string{"PUT /n/7 title=Plans", "PUT /n/8 title=Plans"}, 0},
		{"another record whose number was typed", []string{"PUT /n id=1&title=Plans", "PUT /n id=2&title=Plans"}, 0},
		{"another new record", []string{"PUT /n/" + random + " a=Plans&b=", "PUT /n/" + another + " a=Plans&b=Tea"}, 0},
		{"a change that a press made", []string{"POST /send title=Plans&text=", "POST /send title=Plans&text=Tea"}, 0},
		{"another change in between", []string{"PUT /n/7 title=Plans", "POST /send", "PUT /n/7 title=Tea"}, 0},
	} {
		var lines []string
		for _, change := range c.run {
			lines = append(lines, "+"+change)
		}
		standIn := withAutosaves(lines...)
		_, isKnown := standIn.Answer(asking(c.run[len(c.run)-1]))
		require.True(t, isKnown, c.name)
		outcome := standIn.Outcome()
		assert.Len(t, outcome.Superseded, c.superseded, c.name)
		assert.Len(t, outcome.NotMade, len(c.run)-1-c.superseded, c.name)
	}
}

func TestAfterTheLastSaveTheSiteIsAsItWasAfterAllOfThem(t *testing.T) {
	standIn := withAutosaves("GET /n/7 -> empty", "+PUT /n/7 a=Plans&b=", "GET /n/7 -> draft", "+PUT /n/7 a=Plans&b=Tea", "GET /n/7 -> complete")
	standIn.Answer(asking("PUT /n/7 a=Plans&b=Tea"))
	answer, _ := standIn.Answer(asking("GET /n/7"))
	assert.Equal(t, "complete", string(answer.Answer))
	_, isKnown := standIn.Answer(asking("PUT /n/7 a=Plans&b="))
	assert.False(t, isKnown, "the earlier save would now overwrite the later one")
}
