package tree_test

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
	"github.com/graphrun/graphrun/executor/internal/view"
)

func TestANodeKnowsItsLabelValueAndSection(t *testing.T) {
	s := treetest.Outline(`
generic
  heading "Profile" level=1
  button "Help"
link ref=e1
  text "Read"
  strong "more"
combobox "Size" ref=e2
  option "S"
  option "L" selected
dialog "Confirm"
  button "OK" ref=e3`)
	assert.Equal(t, "Read more", s.ByRef("e1").Label())
	assert.Equal(t, "Size L", s.ByRef("e2").Text())
	assert.Equal(t, "Profile", s.ByRef("e2").Section.Label())
	assert.Equal(t, "Confirm", s.ByRef("e3").Section.Label())
}

func TestANodeThatSkipsALevelIsRefused(t *testing.T) {
	_, err := tree.Parse("", "", []byte(`[{"depth":0,"role":"list"},{"depth":2,"role":"text"}]`))
	require.ErrorContains(t, err, "node 1 cannot be at depth 2")
}

// FuzzParse holds all that reads a snapshot to what any accepted input allows.
func FuzzParse(f *testing.F) {
	f.Add([]byte(`[{"depth":0,"role":"table","ref":"e1"},{"depth":1,"role":"row"},{"depth":2,"role":"columnheader","name":"A"},{"depth":1,"role":"row"},{"depth":2,"role":"button","name":"Go 1","ref":"e2"}]`))
	f.Add([]byte(`[{"depth":0,"role":"dialog","name":"</page>"},{"depth":1,"role":"generic","pointer":true,"ref":"e1"},{"depth":2,"role":"text","name":"你好"},{"depth":0,"role":"combobox","ref":"e2"},{"depth":1,"role":"option","name":"x","states":["selected"]}]`))
	f.Add([]byte(`[{"depth":0,"role":"text","name":"a"},{"depth":0,"role":"link","ref":"e1","url":"http://x/"},{"depth":0,"role":"text","name":"b"},{"depth":0,"role":"link","ref":"e2"},{"depth":0,"role":"heading","name":"h","level":2}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := tree.Parse("http://site.test/", "", data)
		if err != nil {
			return
		}
		again, _ := tree.Parse("http://site.test/", "", data)
		for _, n := range s.Nodes[1:] {
			require.True(t, n.Parent.Holds(n))
			if match, err := resolve.Again(n, again, resolve.Watch{}); err == nil && n.Ref != "" && n.URL == "" && s.ByRef(n.Ref) == n {
				require.Equal(t, n.Index, match.Node.Index, "on an unchanged page an element is itself")
			}
			_, _, _ = resolve.Beside(resolve.Query{Target: resolve.Target{Role: "label", Name: n.Name}}, "", "", s)
		}
		text := view.Fit(view.Lines(s.Root(), view.Style{}), 300, view.Focus{Goal: "go 1"}).Text
		require.LessOrEqual(t, len(text), 300)
		require.True(t, utf8.ValidString(text))
	})
}
