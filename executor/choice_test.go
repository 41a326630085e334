package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

func actionSelect(onChange string) string {
	return `<form method=post action=/submit><select aria-label=Action onchange="const picked = this.value; ` + onChange + `">
<option value="">Choose…<option>Archive<option>Export</select><p id=note></p><button>Save</button></form>`
}

func TestASelectThatActsAndResetsItselfCountsAsAPress(t *testing.T) {
	for name, test := range map[string]struct{ onChange, did, says string }{
		"it sends a request":    {onChange: `did(picked); this.selectedIndex = 0`, did: "Archive"},
		"it resets once done":   {onChange: `Promise.resolve(did(picked)).then(() => this.selectedIndex = 0)`, did: "Archive"},
		"it changes the page":   {onChange: `note.textContent = 'Filter: ' + picked; this.selectedIndex = 0`, says: "Filter: Archive"},
		"it moves in the page":  {onChange: `location.hash = picked; this.selectedIndex = 0`, says: "#Archive"},
		"it opens another page": {onChange: `location = '/?' + picked; this.selectedIndex = 0`, says: "?Archive"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, actionSelect(test.onChange))
			outcome := s.must(choose(`label "Action"`, "Archive"))
			assert.Contains(t, outcome.String(), test.says)
			if assert.Equal(t, test.did, s.lastDid()); test.did != "" {
				assert.Equal(t, executor.Pressed, outcome.Interaction)
			}
			s.must(click(`button "Save"`)) // the select is not taken for a field that the page has overwritten
		})
	}
}

func TestASelectThatOnlyThrowsTheChoiceAwayFails(t *testing.T) {
	for name, onChange := range map[string]string{
		"it does nothing else":      `this.selectedIndex = 0`,
		"it objects":                `note.innerHTML = '<b role=alert class=error style=color:red>Not allowed</b>'; this.selectedIndex = 0`,
		"it moves to another value": `did(picked); this.selectedIndex = 2`,
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := open(t, actionSelect(onChange)).batch(choose(`label "Action"`, "Archive"))
			require.ErrorContains(t, err, "value")
		})
	}
}
