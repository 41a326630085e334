package executor_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/executor/internal/listtest"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/sizetest"
)

// The page draws a case. Its Change button draws the later list at once, or from
// an interval, which no call waits for, so that the redraw races the next click.
const changingList = `<button id=change>Change</button><h1>Records</h1><div id=host></div><p>Help</p><script>
const c = %s, delay = %d;
const [outer, inner, cell] = {table: ['table', 'tr', 'td'], list: ['ul', 'li', 'span'], cards: ['div', 'div', 'div'], flat: ['div', null, 'span']}[c.Layout];
const list = host.appendChild(document.createElement(outer)), make = (tag, text = '') => Object.assign(document.createElement(tag), {textContent: text});
let drawn = [], time = 0;
const build = (row) => {
  const item = {cells: [...row.Cells, ...c.Ticks ? [''] : []].map(() => make(cell))};
  const buttons = [make('button', 'Edit'), Object.assign(make('button', 'Delete'), {onclick: () => did(item.row.Key)})];
  item.nodes = [...item.cells, ...buttons];
  if (inner) { const wrapper = make(inner); wrapper.append(...item.nodes); item.nodes = [wrapper]; }
  return item;
};
const tick = () => c.Ticks && drawn.forEach(({row, cells}) => cells.at(-1).textContent = 'seen ' + ([...row.Cells.join('')].reduce((sum, ch) => sum + ch.codePointAt(0), 0) %% 50 + time));
const draw = (rows) => {
  const old = drawn;
  drawn = rows.map((row, i) => Object.assign({keyed: old.find((item) => item.row.Key === row.Key), reused: old[i]}[c.Nodes] || build(row), {row}));
  old.filter((item) => !drawn.includes(item)).forEach((item) => item.nodes.forEach((node) => node.remove()));
  drawn.flatMap((item) => item.nodes).forEach((node, i) => list.children[i] === node || list.insertBefore(node, list.children[i]));
  drawn.forEach(({row, cells}) => row.Cells.forEach((text, i) => cells[i].textContent = text + ' '));
  tick();
};
draw(c.Before);
setInterval(() => { time++; tick() }, 250);
change.onclick = () => { if (!delay) return draw(c.After); const id = setInterval(() => { clearInterval(id); draw(c.After) }, delay) };
</script>`

func TestNoChangeToAListInTheBrowserLeadsToTheWrongRow(t *testing.T) {
	browsertest.Need(t)
	t.Parallel()
	const browsers = 2
	cases := int(sizetest.Cases(40, 240))
	var answerable, answered atomic.Int32
	t.Run("browsers", func(t *testing.T) {
		for shard := range browsers {
			t.Run(strconv.Itoa(shard), func(t *testing.T) {
				t.Parallel()
				site := sitetest.New(t, nil)
				site.HandleFunc("/case/{seed}", func(w http.ResponseWriter, r *http.Request) {
					seed, _ := strconv.ParseUint(r.PathValue("seed"), 10, 64)
					c, _ := json.Marshal(listtest.New(seed))
					sitetest.Write(w, fmt.Sprintf(changingList, c, seed%3/2*(5+seed%70)))
				})
				s := start(t, site, executor.Config{})
				for seed := shard; seed < cases; seed += browsers {
					c, before := listtest.New(uint64(seed)), len(s.Did())
					s.visit(fmt.Sprint("/case/", seed))
					meant := sitetest.Refs(s.view, `button "Delete"`)[slices.IndexFunc(c.Before, func(r listtest.Row) bool { return r.Key == c.Meant })]
					_, _, err := s.batch(click(s.ref(`button "Change"`)), click(meant))
					if err == nil {
						require.Equal(t, []string{strconv.Itoa(c.Meant)}, s.Did()[before:], "seed %d: %+v", seed, c)
					} else {
						require.Empty(t, s.Did()[before:], "seed %d failed with %v, and yet clicked", seed, err)
					}
					if c.HasOneAnswer() {
						if answerable.Add(1); err == nil {
							answered.Add(1)
						} else {
							t.Logf("seed %d stopped: %v: %+v", seed, err, c)
						}
					}
				}
			})
		}
	})
	t.Logf("%d cases, none wrong; %d of %d with one right answer went through", cases, answered.Load(), answerable.Load())
	// A busy machine stops a click or two at the start, which is already more than 5% of a sample.
	leastPercent := sizetest.Cases(80, 95)
	assert.GreaterOrEqual(t, 100*float64(answered.Load())/float64(answerable.Load()), float64(leastPercent))
}
