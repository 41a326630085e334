package program

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner"
)

// noting has each item that is worked on gain the field "note", as a read in the loop's body would give it.
func noting(b *bench, work func(string) error) func(string) error {
	return func(text string) error {
		frame := &b.Loop().Frame
		if record, isRecord := shape.Decode(frame.Item).(shape.Object); isRecord {
			frame.Item = shape.Encode(record.With("note", "of "+text))
		}
		return work(text)
	}
}

func TestALoopOverAPartOfAListGivesThatListWhatItHasRead(t *testing.T) {
	for list, want := range map[string][]string{
		`people`:                                    {"of Ann", "of Bob", "of Cy"},
		`filter(people, .age > 18)`:                 {"of Ann", "", "of Cy"},
		`take(sortBy(people, .age, "desc"), 2)`:     {"of Ann", "", "of Cy"},
		`map(people, ({name: .name, adult: true}))`: {"", "", ""},
	} {
		b := newBench(t, people, forEach(list, typing("{{item.name}}", "")))
		b.work = noting(b, failing(""))
		b.run(toEnd)
		var read []struct{ Name, Note string }
		assert.NoError(t, json.Unmarshal(b.Extracted[0].Data, &read))
		assert.Equal(t, []struct{ Name, Note string }{{"Ann", want[0]}, {"Bob", want[1]}, {"Cy", want[2]}}, read, list)
	}
}

func TestAnItemThatGainedAFieldInAFilteredLoopIsNotWorkedOnAgain(t *testing.T) {
	loop := forEach("filter(people, .age > 18)", typing("{{item.name}}", ""))
	b := newBench(t, people, loop)
	b.work = noting(b, failing("Cy"))
	b.run(toEnd)
	b.work, b.Tasks = noting(b, failing("")), []planner.Task{loop}
	b.run(toEnd)
	assert.Equal(t, []string{"Ann", "Cy", "Cy"}, b.typed)
}
