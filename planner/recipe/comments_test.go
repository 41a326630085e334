package recipe_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestATextThatACommentCutsShortIsReportedAsThat(t *testing.T) {
	const condition = `item.State == "stale"`
	for _, c := range []struct {
		line      int
		old, edit string
	}{
		{12, condition, `item.Title == "Order #5"`},
		{12, condition, `item.Title == 'Order # 5'`},
		{12, condition, `any(tickets, #.State == "stale")`},
		{12, condition, `len(filter(tickets, # != item)) > 0`},
		{22, `"{{item.Title}}"`, `"Ticket #{{item.Number}}"`},
		{24, `{text: "Closed"}`, `{expr: item.Title != "Order #5"}`},
		{24, `{text: "Closed"}`, `{text: Closed #5}`},
		{29, "- Done", "- Done with #{{who}}"},
	} {
		found := mistakesIn(t, c.old, c.edit)
		if assert.Len(t, found, 1, c.edit) {
			assert.Contains(t, found[0], fmt.Sprintf("line %d: YAML takes the # here for the start of a comment", c.line), c.edit)
		}
	}
}

func TestACommentAfterAWholeTextIsNoMistake(t *testing.T) {
	for _, change := range [][2]string{
		{`== "stale"`, `== "stale" # not "open" (see above)`},
		{`item.State == "stale"`, `'any(tickets, #.State == "stale")' #1 rule`},
		{"name: Note", "name: Ann's note # it's new"},
		{"name: Note", "name: Note#2 #old name"},
		{"- Done", "- Done :( # sad"},
	} {
		assert.Empty(t, mistakesIn(t, change[0], change[1]), change[1])
	}
	_, err := recipe.Parse([]byte(strings.Replace(sound, "name: Note", "name: Note #{{who}}", 1)))
	assert.NoError(t, err, "a file that could be replayed still can")
}
