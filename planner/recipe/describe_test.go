package recipe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner"
)

func TestEachStepIsDescribedInPlainWords(t *testing.T) {
	for step, want := range map[string]string{
		`{description: Close the ticket, tool: browser_click, target: button "X"}`:       `Close the ticket`,
		`{tool: browser_click, target: {role: button, name: Close, context: [Ann]}}`:     `Click the button "Close" in "Ann"`,
		`{tool: browser_click, target: button "Close" in "Ann"}`:                         `Click the button "Close" in "Ann"`,
		`{tool: browser_click, target: checkbox "News", args: {checked: false}}`:         `Switch off the checkbox "News"`,
		`{tool: browser_type, target: {role: textbox}, args: {text: pw, submit: true}}`:  `Type into the textbox, and press Enter`,
		`{tool: browser_select_option, target: label "Year", args: {values: [2026, b]}}`: `Choose "2026, b" in the field "Year"`,
		`{tool: browser_navigate, args: {url: /a}}`:                                      `Open /a`,
		`{tool: browser_press_key, args: {key: Escape}}`:                                 `Press Escape`,
		`{tool: browser_drag, target: text "A", to: {role: list, name: Done}}`:           `Drag the text "A" to the list "Done"`,
		`{tool: browser_handle_dialog, args: {accept: false}}`:                           `Dismiss the browser's dialog`,
		`{tool: browser_tabs, args: {action: close}}`:                                    `Close the tab`,
		`{tool: browser_wait_for, args: {time: 2}}`:                                      `Wait for 2 s`,
		`{tool: read_text, args: {target: row "Tea", column: Price}, as: price}`:         `Read the column "Price" of the row "Tea" as price`,
		`{tool: read_table, target: table, as: rows}`:                                    `Read the table as rows`,
		`{tool: send_mail}`:                             `Call send_mail`,
		`{check: {text: Saved}}`:                        `Check that the page shows "Saved"`,
		`{check: {text_gone: Ann, url: /done}}`:         `Check that the page no longer shows "Ann", and that the address has "/done"`,
		`{retrieve: the prices}`:                        `Have the model extract: the prices`,
		`{when: 1 < 2, steps: [{check: {text: A}}]}`:    `Decide whether 1 < 2`,
		`{for_each: 1..3, steps: [{check: {text: A}}]}`: `Go through 1..3`,
		`{for_each: 1..3, check: {text: A}}`:            `Go through 1..3`,
	} {
		r := parse(t, `{version: 3, goal: Go, checks: [Done], steps: [`+step+`]}`)
		plan, _, err := r.Planner(nil, nil).Plan(t.Context(), planner.PlanRequest{})
		require.NoError(t, err)
		require.Len(t, plan.Tasks, 2)
		assert.Equal(t, want+" (step 1)", plan.Tasks[0].Description)
		assert.Equal(t, `Check that the page shows "Done" (check 1)`, plan.Tasks[1].Description)
	}
}
