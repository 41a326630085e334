package resolve_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/listtest"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
)

// draw makes the snapshot that Playwright would, and says which key each ref stands for.
func draw(c listtest.Case, rows []listtest.Row, time int) (*tree.Snapshot, map[string]int) {
	var b strings.Builder
	keys := map[string]int{}
	container := map[string]string{"table": "table", "list": "list", "cards": "generic", "flat": "generic"}[c.Layout]
	b.WriteString("heading \"Records\" level=1\n")
	indent := ""
	if c.Layout != "cards" || len(rows) > 1 { // a wrapper of one child is dropped
		b.WriteString(container + "\n")
		indent = "  "
	}
	for i, row := range rows {
		ref := fmt.Sprint("e", map[string]int{"keyed": row.Key, "reused": i, "rebuilt": 100*time + i}[c.Nodes])
		keys[ref] = row.Key
		cells := row.Cells
		if c.Ticks {
			cells = append(slices.Clone(cells), listtest.Counter(row, time))
		}
		inner := indent
		if c.Layout != "flat" {
			b.WriteString(indent + map[string]string{"table": "row", "list": "listitem", "cards": "generic"}[c.Layout] + "\n")
			inner += "  "
		}
		if c.Layout == "list" || c.Layout == "flat" {
			cells = []string{strings.Join(cells, ", ")}
		}
		for _, cell := range cells {
			fmt.Fprintf(&b, "%s%s \"%s\"\n", inner, map[bool]string{true: "cell", false: "text"}[c.Layout == "table"], cell)
		}
		fmt.Fprintf(&b, "%sbutton \"Edit\" ref=x%s\n%sbutton \"Delete\" ref=%s\n", inner, ref, inner, ref)
	}
	b.WriteString("paragraph\n  text \"Help\"\n")
	return treetest.Outline(b.String()), keys
}

func TestNoChangeToAListLeadsToTheWrongRow(t *testing.T) {
	const cases = 12_000
	answerable, answered := 0, 0
	for seed := range uint64(cases) {
		c := listtest.New(seed)
		before, keys := draw(c, c.Before, 0)
		var meant *tree.Node
		for ref, key := range keys {
			if key == c.Meant {
				meant = before.ByRef(ref)
			}
		}
		now, keys := draw(c, c.After, 1)
		match, err := resolve.Again(meant, now, resolve.Watch{})
		if errors.Is(err, resolve.ErrNumbers) { // as the executor does, look again
			earlier := now
			now, keys = draw(c, c.After, 2)
			match, err = resolve.Again(meant, now, resolve.Watch{From: earlier, To: now})
		}
		if err == nil {
			require.Equal(t, c.Meant, keys[match.Node.Ref], "seed %d: %+v", seed, c)
		}
		if c.HasOneAnswer() {
			if answerable++; err == nil {
				answered++
			} else if testing.Verbose() && answerable-answered < 10 {
				t.Logf("seed %d stopped: %v: %+v", seed, err, c)
			}
		}
	}
	t.Logf("%d cases, none wrong; %d of %d with one right answer went through", cases, answered, answerable)
	assert.Greater(t, answerable, cases/2)
	assert.GreaterOrEqual(t, float64(answered)/float64(answerable), 0.95)
}
