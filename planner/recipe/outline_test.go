package recipe_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestTheOutlineHasEachStepInPlainWordsAtItsLine(t *testing.T) {
	text := strings.NewReplacer(
		"https://", "https://ann:sesame@",
		"  - tool: browser_click\n    target: {role: button, name: Export}",
		"    else: [{tool: browser_click, target: link \"Skip\", optional: true}]\n  - {description: Print it, tool: browser_click, target: button \"Export\"}",
	).Replace(sound)
	assert.Equal(t, []recipe.PlainStep{
		{Line: 3, Text: "Open https://example.org/tickets"},
		{Number: 1, Line: 8, Text: `Read the table "Tickets" as tickets`},
		{Number: 2, Line: 11, Text: `For each of tickets, if item.State == "stale"`},
		{Number: 3, Line: 14, Depth: 1, Text: `Type "Closed by {{who}}" into the textbox "Note"`},
		{Number: 4, Line: 21, Depth: 1, Text: `Click the button "Close" in "{{item.Title}}"`, Changes: true},
		{Number: 5, Line: 24, Depth: 1, Text: `Check that the page shows "Closed"`},
		{Line: 25, Text: "Otherwise"},
		{Number: 6, Line: 25, Depth: 1, Text: `Click the link "Skip"`, Notes: []string{"Skipped if it is not there"}},
		{Number: 7, Line: 26, Text: `Click the button "Export"`, Notes: []string{"Print it"}, MayChange: true},
		{Line: 28, Text: `Check that the page shows "Thanks, {{who}}"`},
		{Line: 29, Text: `Check that the page shows "Done"`},
	}, parse(t, text).Outline([]byte(strings.ReplaceAll(text, "\n", "\r\n"))))
}

func TestTheOutlineLeavesOutWhatIsTypedAsAPassword(t *testing.T) {
	text := strings.Replace(sound, "name: Note", "name: Password", 1)
	assert.Equal(t, `Type into the textbox "Password"`, parse(t, text).Outline([]byte(text))[3].Text)
}
