package resolve_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
	"github.com/graphrun/graphrun/executor/internal/view"
)

// rows outlines a table whose Delete buttons have the refs e0, e1 and so on. A row that starts with # is a heading.
func rows(texts ...string) *tree.Snapshot {
	var b strings.Builder
	for i, text := range texts {
		if title, ok := strings.CutPrefix(text, "# "); ok {
			fmt.Fprintf(&b, "heading \"%s\"\n", title)
			continue
		}
		b.WriteString("row\n")
		for cell := range strings.SplitSeq(text, "|") {
			fmt.Fprintf(&b, "  cell \"%s\"\n", cell)
		}
		fmt.Fprintf(&b, "  button \"Delete\" ref=e%d\n", i)
	}
	return treetest.Outline(b.String())
}

func TestARowIsFoundAgainOnlyWhereNothingCastsDoubt(t *testing.T) {
	for name, c := range map[string]struct {
		before, after *tree.Snapshot
		want          any // the ref that e1 becomes, or the error
	}{
		"its place in a numbered list changed": {rows("1|Ann", "2|Bob", "3|Cy"), rows("1|Bob", "2|Cy"), "e0"},
		"its age grew":                         {rows("Ann|1 min ago", "Bob|5 min ago"), rows("Bob|6 min ago"), "e0"},
		"the number in every row changed":      {rows("Ann|3", "Bob|3", "Cy|3"), rows("Bob|2", "Cy|2"), resolve.ErrNumbers},
		"the count in its heading changed":     {rows("# Users (2)", "Bob"), rows("# Users (1)", "Bob"), "e1"},
		"the next page has the same names":     {rows("Order 1|Ann", "Order 2|Bob"), rows("Order 3|Ann", "Order 4|Bob"), resolve.ErrNumbers},
		"only its key differs":                 {rows("#7|Ann", "#8|Bob"), rows("#7|Ann", "#9|Bob"), resolve.ErrNumbers},
		"its status changed":                   {rows("Ann|Open", "Bob|Open"), rows("Ann|Open", "Bob|Paid"), resolve.ErrGone},
		"it moved to another section":          {rows("# Active", "Bob", "# Archived"), rows("# Active", "# Archived", "Bob"), resolve.ErrGone},
		"its heading names another record":     {rows("# Order 17 items", "Tea"), rows("# Order 18 items", "Tea"), resolve.ErrGone},
		"it has a twin, and nothing changed":   {rows("Ann", "Ann"), rows("Ann", "Ann"), "e1"},
		"it had a twin, and one is left":       {rows("Ann", "Ann"), rows("Ann"), resolve.ErrAmbiguous},
		"a twin's counter reached its own":     {rows("Ann|5", "Ann|6", "Bob|1", "Cy|2"), rows("Ann|6", "Ann|7", "Bob|2", "Cy|3"), resolve.ErrAmbiguous},
	} {
		t.Run(name, func(t *testing.T) {
			match, err := resolve.Again(c.before.ByRef("e1"), c.after, resolve.Watch{})
			if want, ok := c.want.(error); ok {
				require.ErrorIs(t, err, want)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.want, match.Node.Ref)
		})
	}
}

func TestAHeadingIsTheSameWhileItShowsTheSameWordsWhateverItsLinksTooltipSays(t *testing.T) {
	page := func(author, tooltip string, rows ...string) *tree.Snapshot {
		outline := fmt.Sprintf("heading \"%s wrote %s\" ref=e9\n  text \"%[1]s wrote\"\n  link %[2]q\n    text \"today\"\n", author, tooltip)
		for i, row := range rows {
			outline += fmt.Sprintf("generic\n  text %q\n  button \"Close\" ref=e%d\n", row, i)
		}
		return treetest.Outline(outline)
	}
	for _, rows := range [][]string{{"Tea"}, {"Tea", "Jam"}} {
		meant := page("Ann", "2027-03-05", rows...).ByRef("e0")
		_, err := resolve.Again(meant, page("Ann", "March 5", rows...), resolve.Watch{})
		require.NoError(t, err)
		_, err = resolve.Again(meant, page("Bob", "March 5", rows...), resolve.Watch{})
		require.Error(t, err)
	}
}

func TestARowIsKnownByItsTitleAlsoWhereThatIsAButton(t *testing.T) {
	page := func(titles ...string) *tree.Snapshot {
		outline := ""
		for i, title := range titles {
			outline += fmt.Sprintf("listitem\n  button %q\n  text \"unused\"\n  button \"Edit\"\n  button \"Delete\" ref=e%d\n", title, i)
		}
		return treetest.Outline(outline)
	}
	for _, recordedOn := range []*tree.Snapshot{page("stale"), page("stale", "bug")} {
		id := resolve.Identify(recordedOn.ByRef("e0"))
		match, err := resolve.Lookup(id, page("docs", "stale"))
		require.NoError(t, err)
		assert.Equal(t, "e1", match.Node.Ref)
		_, err = resolve.Lookup(id, page("docs"))
		require.ErrorIs(t, err, resolve.ErrGone)
	}
}

func TestATargetIsARefOrARoleAndName(t *testing.T) {
	for text, want := range map[string]resolve.Target{
		"f2e9":                 {Ref: "f2e9"},
		`button "Go" [ref=e3]`: {Ref: "e3"},
		`option "Say \"hi\""`:  {Role: "option", Name: `Say "hi"`},
		`option 'Lisbon, 里斯本'`: {Role: "option", Name: "Lisbon, 里斯本"},
		"dialog":               {Role: "dialog"},
	} {
		got, err := resolve.ParseTarget(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

// BenchmarkScale shows that the work on a snapshot grows in step with the page.
func BenchmarkScale(b *testing.B) {
	for _, size := range []int{500, 5000} {
		texts := make([]string, size)
		for i := range texts {
			texts[i] = fmt.Sprintf("P-%d|Part of kind %d|%d.50", i, i%7, i)
		}
		before, after := rows(texts...), rows(texts[1:]...)
		data, err := json.Marshal(before.Nodes[1:])
		require.NoError(b, err)
		b.Run(fmt.Sprintf("parse/rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				_, err := tree.Parse("", "", data)
				require.NoError(b, err)
			}
		})
		b.Run(fmt.Sprintf("resolve/rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				_, err := resolve.Again(before.ByRef("e400"), after, resolve.Watch{})
				require.NoError(b, err)
			}
		})
		b.Run(fmt.Sprintf("written/rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				_, err := resolve.Named(resolve.Target{Role: "button", Name: "Delete", In: "P-400", Exact: true}, after)
				require.NoError(b, err)
			}
		})
		b.Run(fmt.Sprintf("identity/rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				_, err := resolve.Lookup(resolve.Identity{Role: "button", Name: "Delete", Context: []string{"P-400"}}, after)
				require.NoError(b, err)
			}
		})
		b.Run(fmt.Sprintf("render/rows=%d", size), func(b *testing.B) {
			for b.Loop() {
				view.Fit(view.Lines(after.Root(), view.Style{}), 16_000, view.Focus{Goal: "the price of part P-400"})
			}
		})
	}
}
