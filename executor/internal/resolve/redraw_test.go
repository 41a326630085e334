package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
)

// listOn draws rows such as "Ann:e1", each with the ref of its button.
func listOn(rows string) *tree.Snapshot {
	outline := "list\n"
	for row := range strings.FieldsSeq(rows) {
		name, ref, _ := strings.Cut(row, ":")
		outline += fmt.Sprintf("  listitem\n    text %q\n    button \"Delete\" ref=%s\n", name, ref)
	}
	return treetest.Outline(outline)
}

func TestATwinsRefLastsWhileItsRowCanBeKnown(t *testing.T) {
	for name, c := range map[string]struct{ now, pressed, want string }{
		"all is redrawn":                       {now: "Bob:e4 Ann:e5 Ann:e6", want: "e6"},
		"redrawn after a press in another row": {now: "Bob:e4 Ann:e5 Ann:e6", pressed: "e1", want: "e6"},
		"redrawn after a press in its twin":    {now: "Bob:e4 Ann:e5 Ann:e6", pressed: "e2"},
		"redrawn with one row less":            {now: "Ann:e5 Ann:e6"},
		"its node has moved up":                {now: "Ann:e2 Ann:e3", want: "e3"},
		"its twin's node has gone":             {now: "Bob:e1 Ann:e3", want: "e3"},
		"the nodes are reused":                 {now: "Cy:e1 Bob:e2 Ann:e3 Ann:e4"},
		"its node is recycled at the top":      {now: "Ann:e3 Bob:e1 Ann:e2"},
	} {
		before := listOn("Bob:e1 Ann:e2 Ann:e3")
		q := resolve.Query{Node: before.ByRef("e3")}
		if c.pressed != "" {
			q.Watch.Pressed = []*tree.Node{before.ByRef(c.pressed)}
		}
		assert.Equal(t, c.want, found(q, listOn(c.now)), name)
	}
}

func TestABlankLineOfAFormIsNamedByItsPlace(t *testing.T) {
	lines := func(values ...string) *tree.Snapshot {
		outline := "list\n"
		for i, value := range values {
			outline += fmt.Sprintf("  listitem\n    textbox \"Item\" ref=e%d value=%s\n    textbox \"Hours\" ref=x%[1]d\n", i+1, value)
		}
		return treetest.Outline(outline)
	}
	sighting := resolve.Describe(lines("", "").ByRef("e2"), resolve.Use{})
	require.False(t, sighting.Ambiguous)
	q := resolve.Query{Identity: sighting.Target}
	assert.Equal(t, "e2", found(q, lines("Tea", "")))
	assert.Empty(t, found(q, lines("Tea", "Jam")), "the line has become a record")
	assert.Empty(t, found(q, lines("", "", "")))
}

func TestATargetDoesNotKeepTheLineOverAComment(t *testing.T) {
	page := func(title string, bylines ...string) *tree.Snapshot {
		outline := fmt.Sprintf("heading %q level=1\ngeneric\n", title)
		for _, byline := range bylines {
			outline += fmt.Sprintf("  generic\n    heading level=3\n      link \"ann\"\n      text %q\n    paragraph\n      text \"It fails.\"\n", byline)
		}
		return treetest.Outline(outline + "  generic\n    textbox \"Reply\" ref=e1\n    button \"Comment\" ref=e2")
	}
	for _, byline := range []string{"commented 2026-12-31 05:10:11", "commented Dec 31, 2026", "commented yesterday", "commented 2 days ago"} {
		for _, use := range []resolve.Use{{Sends: true}, {Sends: true, Risky: true}, {Sends: true, Vars: map[string]string{"user": "ann"}}} {
			q := resolve.Query{Identity: resolve.Describe(page("Crash", byline).ByRef("e2"), use).Target}
			assert.Equal(t, "e2", found(q, page("Crash", byline, "commented now")), "%+v", q.Identity)
			if use.Risky {
				assert.Empty(t, found(q, page("Typo", byline)), "a risky step keeps its record")
			}
		}
	}
}
