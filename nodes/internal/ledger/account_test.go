package ledger

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

func TestTheAccountCountsOnlyWhatThisRunDid(t *testing.T) {
	read := []Extracted{{Name: "tickets", Data: []byte(`[1, 2, 3]`)}, {Origin: planner.Origin{Title: "Seats left"}, Data: []byte(`"5"`)}}
	item := func(loop int, status planner.Status) Item {
		return Item{List: "tickets", Status: status, Memo: ItemMemo{Loop: loop}}
	}
	items := []Item{item(1, planner.Passed), item(1, Skipped), item(1, planner.Passed), item(4, Skipped)}
	closed := executor.Change{Operation: "POST /t/{id}/close", Ending: executor.Accepted}
	changes := []executor.Change{
		{Operation: "POST /search", Ending: executor.Accepted, Lookup: true}, closed,
		{Operation: "POST /note", Ending: executor.Accepted}, {Operation: "POST /note", Ending: executor.Refused}, closed,
	}
	assert.Equal(t, `- tickets: 3 items
- Seats left: 5
- Went through tickets: 2 done, 1 skipped
- Went through tickets: 0 done, 1 skipped
- The site accepted 2 changes: POST /t/{id}/close
- The site accepted 1 change: POST /note`, Account(read, items, changes))
	assert.Equal(t, "The recipe's steps ran, and its checks hold.", Account(nil, nil, changes[:1]))
}
