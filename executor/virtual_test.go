package executor_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

// virtualGrid draws 20 of its 300 rows at a time. Two rows are called "Spare".
const virtualGrid = `<div><table><tr><th>Part<th>Stock<th></table><div id=port style="height: 400px; overflow: auto"><div style="height: 9000px; position: relative">
<table id=rows style="position: absolute; border-spacing: 0"></table></div></div></div><script>
const row = (n) => '<tr style="height: 30px"><td>' + (n === 100 || n === 200 ? 'Spare' : 'P-' + n) + '<td>' + 2 * n + '<td><button onclick=did(' + n + ')>Order</button>';
(port.onscroll = () => { const top = Math.min(280, Math.floor(port.scrollTop / 30)); rows.style.top = top * 30 + 'px';
rows.innerHTML = Array.from({length: 20}, (_, i) => row(top + i + 1)).join('') })()</script>`

func stockOf(part string) executor.Call {
	return call("read_text", args{"target": `row "` + part + `"`, "column": "Stock"})
}

func TestARowThatAVirtualGridHasNotDrawnIsScrolledTo(t *testing.T) {
	s := open(t, virtualGrid)
	assert.JSONEq(t, `"500"`, string(s.must(stockOf("P-250")).Data))
	assert.JSONEq(t, `"50"`, string(s.must(stockOf("P-25")).Data), "it lies above, and its name begins that of a row which is drawn")
	s.must(click(`button "Order" in "P-300"`))
	s.must(call("browser_click", args{"target": executor.Identity{Role: "button", Name: "Order", Context: []string{"P-150"}}}))
	assert.Equal(t, []string{"300", "150"}, s.Did())
}

func TestNoRowOfAVirtualGridIsTakenIfTwoHaveItsWords(t *testing.T) {
	s := open(t, virtualGrid)
	_, _, err := s.batch(click(`button "Order" in "Spare"`))
	require.ErrorContains(t, err, "2 rows")
	assert.Empty(t, s.Did())
}

func TestAVirtualGridStaysWhereItWasIfItLacksTheRow(t *testing.T) {
	s := open(t, virtualGrid)
	_, _, err := s.batch(stockOf("P-999"))
	require.ErrorContains(t, err, "is not on the page")
	assert.Contains(t, s.look(), "P-1 |")
}

func TestAVirtualGridIsFollowedIfItDrawsLateOrScrollsBack(t *testing.T) {
	for name, habit := range map[string]string{
		"it draws only now and then": `port.onscroll = null; setInterval(draw, 400)`,
		"its own scroll bar undoes every other move": `let shown = 0, moves = 0;
			port.onscroll = () => { if (port.scrollTop !== shown && moves++ % 2) port.scrollTop = shown; shown = port.scrollTop; draw() }`,
	} {
		t.Run(name, func(t *testing.T) {
			shortGrid := strings.NewReplacer("9000px", "1800px", "Math.min(280", "Math.min(40").Replace(virtualGrid)
			s := open(t, shortGrid+`<script>const draw = port.onscroll; `+habit+`</script>`)
			assert.JSONEq(t, `"120"`, string(s.must(stockOf("P-60")).Data))
			assert.JSONEq(t, `"2"`, string(s.must(stockOf("P-1")).Data))
		})
	}
}
