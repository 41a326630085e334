package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
	"github.com/graphrun/graphrun/executor/internal/view"
)

func TestAViewDropsWrappersAndPutsARowOnALine(t *testing.T) {
	s := treetest.Outline(`
generic ref=e1
  generic ref=e2
    heading "Orders" ref=e3
  paragraph ref=e4
    text "See the"
    link "policy" ref=e5 url=http://site.test/policy
    text "."
  textbox "Filter" ref=e6 value=tea
  table ref=e7
    row
      columnheader "Item"
      columnheader "Action"
    row
      cell "Tea"
      cell
        checkbox "Paid" ref=e8 checked disabled
dialog "Leave?"
  button "Stay" ref=e9`)
	assert.Equal(t, `dialog "Leave?"
button "Stay" [ref=e9]
end of dialog
heading "Orders"
See the link "policy" [ref=e5].
textbox "Filter" [ref=e6] value="tea"
table [ref=e7], 1 rows
| Item | Action
| Tea | checkbox "Paid" [ref=e8] checked disabled`, view.Fit(view.Lines(s.Root(), view.Style{}), 1000, view.Focus{}).Text)
}

func TestAFewLinesNameWhatIsBehindAModal(t *testing.T) {
	s := treetest.Outline(`
navigation
  link "Home" ref=e1
heading "Orders"
textbox "Filter" ref=e2 value=tea
link "Tea" ref=e3
button "Edit" ref=e4
button "Edit" ref=e5
dialog "Welcome"
  button "Close" ref=e6`)
	s.Dialog().Layer = true
	assert.Equal(t, `dialog "Welcome"
button "Close" [ref=e6]
[the page behind is hidden until this is closed]
[behind it: heading "Orders"]
[behind it: textbox "Filter"]
[behind it: button "Edit"]
[behind it: link "Tea", link "Home"]`, view.Fit(view.Lines(s.Root(), view.Style{}), 1000, view.Focus{}).Text)
}

func numbered(n int) []view.Line {
	lines := make([]view.Line, n)
	for i := range lines {
		lines[i] = view.Line{Text: fmt.Sprintf("the item number %d of the list", i), Header: i}
	}
	return lines
}

func TestFitKeepsWhatMattersAndMarksTheGaps(t *testing.T) {
	lines := append(numbered(2000), view.Line{Text: "关于退货政策的说明"}, view.Line{Text: "filler"}, view.Line{Text: `button "Save" [ref=e1]`, Field: true})
	fitted := view.Fit(lines, 1000, view.Focus{Goal: "What is item 1500? 退货政策", Find: "NUMBER 777 ", From: 100})
	for _, want := range []string{"number 0 ", "number 100 ", "number 777 ", "number 1500 ", "退货政策", `button "Save"`, "[… 99 lines left out]"} {
		assert.Contains(t, fitted.Text, want)
	}
	assert.True(t, fitted.Cut)
	for budget := 100; budget < 3000; budget += 7 {
		require.LessOrEqual(t, len(view.Fit(lines, budget, view.Focus{Goal: "item 1500", Find: "77", From: budget}).Text), budget)
	}
}

func TestChunksHoldEveryLineOnceUnderItsColumnHeadings(t *testing.T) {
	chunks := view.Chunks(numbered(500), 1000)
	all := strings.Join(chunks, "\n")
	for i := 1; i < 500; i++ {
		require.Equal(t, 1, strings.Count(all, fmt.Sprintf("number %d ", i)))
	}
	for _, chunk := range chunks {
		assert.True(t, strings.HasPrefix(chunk, "the item number 0 "))
		assert.LessOrEqual(t, len(chunk), 1000)
	}
}
