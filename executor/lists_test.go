package executor_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// readList reads by example, near the element that shows the first field's example.
func (s *session) readList(more map[string]any, namesAndExamples ...string) (executor.Outcome, error) {
	args := map[string]any{"target": fmt.Sprintf("text %q", namesAndExamples[1])}
	var fields []any
	for pair := range slices.Chunk(namesAndExamples, 2) {
		fields = append(fields, map[string]any{"name": pair[0], "example": pair[1]})
	}
	args["fields"] = fields
	maps.Copy(args, more)
	return s.Do(s.t.Context(), executor.Call{Tool: "read_list", Args: args}, nil)
}

// rows writes each record's values on a line, with addresses cut to their paths.
func (s *session) rows(outcome executor.Outcome) (rows []string) {
	for _, record := range shape.Decode(outcome.Data).([]any) {
		var values []string
		for _, member := range record.(shape.Object) {
			values = append(values, strings.TrimPrefix(fmt.Sprint(member.Value), s.URL))
		}
		rows = append(rows, strings.Join(values, "|"))
	}
	return rows
}

const nestedList = `<ul><li>Fruit<ul><li>Apple<li>Pear</ul><li>Greens<ul><li>Leek</ul><li>Nuts</ul>`

const thread = `<div class=thread><div class=post><b>Ann</b><p>Broken</p><div class=replies><div class=post><b>Bob</b><p>Since when</p>
<div class=replies><div class=post><b>Ann</b><p>Monday</p></div></div></div></div></div><div class=post><b>Cy</b><p>Mended</p></div></div>`

var wholeThread = []string{"Ann|Broken|", "Bob|Since when|", "Ann|Monday|", "Cy|Mended|"}

func TestAListIsReadByExampleWhateverItIsMadeOf(t *testing.T) {
	for name, c := range map[string]struct {
		html         string
		fields, want []string
	}{
		"an optional badge shifts nothing": {
			`<div class=list><div class="card odd"><span class=new>New</span><a class=title href=/1>Printer</a><span class="state state-open">open</span></div>
			<div class=card><a class=title href=/2>Desk</a><span class="state state-stale">stale</span></div><div class=card><a class=title href=/3>Lamp</a></div></div>`,
			[]string{"title", "Desk", "state", "stale", "badge", "New"}, []string{"Printer|open|New|/1", "Desk|stale||/2", "Lamp|||/3"},
		},
		"with no classes at all": {
			`<ul><li><span>Ann</span> <span>12 kg</span></li><li><span style="color:red">NEW</span> <span>Bob</span> <span>7 kg</span></li><li><span>Cy</span> <span>9 kg</span></li></ul>`,
			[]string{"name", "Ann", "weight", "12 kg"}, []string{"Ann|12 kg|", "Bob|7 kg|", "Cy|9 kg|"},
		},
		"with no classes, a badge in one item and no price in another": {
			`<ul><li><b>A</b> <span>$1</span> <span>In stock</span><li><b>B</b> <span>Sale</span> <span>$2</span> <span>In stock</span><li><b>C</b> <span>Sold out</span></ul>`,
			[]string{"name", "A", "price", "$1", "stock", "In stock"}, []string{"A|$1|In stock|", "B|$2|In stock|", "C||Sold out|"},
		},
		"labels are a list": {
			`<div><div class=row><a href=/u/ann>ann</a><h3><a href=/1>One</a></h3><p class=labels><a href=/l/a><i class="tag red">bug</i></a></p></div>
			<div class=row><a href=/u/ann>ann</a><h3><a href=/2>Two</a></h3><p class=labels><a href=/l/a><i class="tag red">bug</i></a><a href=/l/b><i class="tag blue">ui</i></a></p></div>
			<div class=row><a href=/u/bob>bob</a><h3><a href=/3>Three</a></h3><p class=labels></p></div></div>`,
			[]string{"title", "One", "labels", "bug"}, []string{"One|[bug]|/1", "Two|[bug ui]|/2", "Three|[]|/3"},
		},
		"a badge within the title, and a part of a text": {
			`<article><h2>Tea</h2><p>Price: 3.50 €</p></article><article><h2>Jam <small>sale</small></h2><p>Price: 12 €<span hidden>99</span></p></article>`,
			[]string{"name", "Tea", "price", "3.50"}, []string{"Tea|3.50|", "Jam|12|"},
		},
		"a table's rows": {
			`<table><tr><th>Who<th>Due<tr><td><b>Ann</b><td class=late>3<tr><td><a href=/bob>Bob</a><td>4</table>`,
			[]string{"who", "Ann", "due", "3"}, []string{"Ann|3|", "Bob|4|"},
		},
		"a grid of plain boxes, by one field": {
			`<div><div><div>Ann</div><div>Oslo</div></div><div><div>Bob</div><div>Rome</div></div></div>`,
			[]string{"city", "Rome"}, []string{"Oslo|", "Rome|"},
		},
		"cards in rows of two": {
			`<div class=r><a class=c href=/a><h4>A</h4><p>1</p></a><a class=c href=/b><h4>B</h4><p>2</p></a></div><div class=r><a class=c href=/c><h4>C</h4><p>3</p></a></div>`,
			[]string{"name", "B", "n", "2"}, []string{"A|1|/a", "B|2|/b", "C|3|/c"},
		},
		"the inner items of a nested list": {
			nestedList, []string{"name", "Pear"}, []string{"Apple|", "Pear|", "Leek|"},
		},
		"the outer items of a nested list": {
			nestedList, []string{"name", "Fruit"}, []string{"Fruit|", "Greens|", "Nuts|"},
		},
		"outer items with their inner ones as a field": {
			nestedList, []string{"kind", "Fruit", "names", "Apple"}, []string{"Fruit|[Apple Pear]|", "Greens|[Leek]|", "Nuts|[]|"},
		},
		"replies to replies":              {thread, []string{"who", "Cy", "says", "Mended"}, wholeThread},
		"a thread, by one of its replies": {thread, []string{"who", "Bob", "says", "Since when"}, wholeThread},
		"boxes that share a class for their layout": {
			`<div><div class=flex><b>Ann</b><i>Oslo</i><div class=flex><b>new</b></div></div><div class=flex><b>Bob</b><i>Rome</i><div class=flex><b>old</b></div></div></div>`,
			[]string{"name", "Ann", "city", "Oslo"}, []string{"Ann|Oslo|", "Bob|Rome|"},
		},
		"lines that are known by their labels": {
			`<ul><li><h3>One</h3><div><b>Paid:</b> <span>$5</span></div><div><b>Due:</b> <span>$7</span></div><li><h3>Two</h3><div><b>Due:</b> <span>$9</span></div>
			<li><h3>Three</h3><div><b>Refund:</b> <span>$1</span></div><div><b>Paid:</b> <span>$2</span></div><div><b>Due:</b> <span>$3</span></div></ul>`,
			[]string{"name", "One", "paid", "$5", "due", "$7"}, []string{"One|$5|$7|", "Two||$9|", "Three|$2|$3|"},
		},
		"lines that begin with their labels": {
			`<ul><li><h3>One</h3><p>Paid: $5</p><p>Due: $7</p><li><h3>Two</h3><p>Due: $9</p><li><h3>Three</h3><p>Due: $3</p><p>Paid: $2</p></ul>`,
			[]string{"name", "One", "paid", "$5", "due", "$7"}, []string{"One|$5|$7|", "Two||$9|", "Three|$2|$3|"},
		},
		"a speaker's name is no label": {
			`<ul><li><b>Ann:</b> <span>Hello</span><li><b>Bob:</b> <span>Hi</span><li><b>Ann:</b> <span>Bye</span></ul>`,
			[]string{"says", "Hello"}, []string{"Hello|", "Hi|", "Bye|"},
		},
		"a price that has replaced another": {
			`<ul><li><h3>Lamp</h3><span>$10</span><li><h3>Desk</h3><span style="text-decoration: line-through">$90</span> <span>$70</span><li><h3>Rug</h3><span><s>$8</s> $6</span></ul>`,
			[]string{"name", "Lamp", "price", "$10"}, []string{"Lamp|$10|", "Desk|$70|", "Rug|$6|"},
		},
		"a text of several paragraphs": {
			`<article><b>Ann</b><div class=body><p>Yes</p></div></article><article><b>Bob</b><div class=body><p>No.</p><p>Well, yes</p></div></article>
			<article><b>Cy</b><div class=body><ul><li>Maybe</ul></div></article>`,
			[]string{"who", "Ann", "says", "Yes"}, []string{"Ann|Yes|", "Bob|No. Well, yes|", "Cy|Maybe|"},
		},
		"a card that is a link as a whole": {
			`<div><div class=card><h3><a href=/1>Lamp</a></h3><p>1</p></div><div class=card><h3><a href=/2>Desk</a></h3><p>2</p></div><a class="card featured" href=/3><h3>Bed</h3><p>3</p></a></div>`,
			[]string{"name", "Lamp", "n", "1"}, []string{"Lamp|1|/1", "Desk|2|/2", "Bed|3|/3"},
		},
		"only the list under the example's heading": {
			`<section><h2>Active (2)</h2><ul><li>Ann<li>Bob</ul></section><section><h2>Archived (1)</h2><ul><li>Cy</ul></section>`,
			[]string{"name", "Bob"}, []string{"Ann|", "Bob|"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, c.html)
			outcome, err := s.readList(nil, c.fields...)
			require.NoError(t, err)
			assert.Equal(t, c.want, s.rows(outcome), outcome.Lasting)
			assert.False(t, outcome.Partial)
		})
	}
}

func TestOneGroupOfSeveralIsPartialUnlessATargetChoseIt(t *testing.T) {
	s := open(t, `<section><h2>Today</h2><ul><li>Ann<li>Bob</ul></section><section><h2>Yesterday</h2><ul><li>Cy</ul></section>`)
	fields := []any{map[string]any{"name": "name", "example": "Bob"}}
	outcome, err := s.Do(t.Context(), executor.Call{Tool: "read_list", Args: map[string]any{"fields": fields}}, nil)
	require.NoError(t, err)
	assert.True(t, outcome.Partial)
}

const drawRows = `const draw = (from, to) => Array.from({length: Math.min(to, 45) - from}, (_, i) => '<tr style="height:40px"><td>Item ' + (from + i + 1) + '<td>same').join('');`

func TestEveryKindOfPagerGivesEachItemOnce(t *testing.T) {
	const table = `<table><thead><tr><th>Name<th>Kind<tbody id=rows></table>`
	const byQuery = `const page = +new URLSearchParams(location.search).get('page') || 1;`
	for name, c := range map[string]struct{ html, script, next string }{
		"a link, on pages that overlap": {table + `<nav id=nav></nav>`, byQuery + `rows.innerHTML = draw((page-1)*18, page*18+2); if (page < 3) nav.innerHTML = '<a href="?page=' + (page+1) + '">Onward</a>'`, `link "Onward"`},
		"a wrong name":                  {table + `<nav id=nav></nav>`, byQuery + `rows.innerHTML = draw((page-1)*20, page*20); if (page < 3) nav.innerHTML = '<a href="?page=' + (page+1) + '">Onward</a>'`, `link "Next"`},
		"numbers alone":                 {table + `<p><button>1</button><button>2</button><button>3</button>`, `rows.innerHTML = draw(0, 20); onclick = (e) => rows.innerHTML = draw(e.target.innerText*20-20, e.target.innerText*20)`, `button "2"`},
		"a button that wraps around":    {table + `<button id=b>Next</button>`, `let at = 0; rows.innerHTML = draw(0, 15); b.onclick = () => { at = (at + 15) % 45; setTimeout(() => rows.innerHTML = draw(at, at + 15), 80) }`, `button "Next"`},
		"load more":                     {table + `<button id=b>Show 25 more</button>`, `let at = 20; rows.innerHTML = draw(0, 20); b.onclick = () => { rows.insertAdjacentHTML('beforeend', draw(at, at += 20)); b.innerText = 'Show 5 more'; b.hidden = at > 45 }`, `button "Show 25 more"`},
		"a button that adds a count":    {table + `<button id=b>More (25 left)</button>`, `rows.innerHTML = draw(0, 20); b.onclick = () => { rows.innerHTML = draw(0, 45); b.remove() }`, `button "More"`},
		"endless scroll":                {table + `<p id=end>…</p>`, `let at = 20; rows.innerHTML = draw(0, 20); new IntersectionObserver(([e]) => e.isIntersecting && at < 45 && setTimeout(() => rows.insertAdjacentHTML('beforeend', draw(at, at += 10)), 100)).observe(end)`, "scroll"},
		"a virtual list in the window":  {`<div style="height:1850px"><div id=pad></div>` + table + `</div>`, `(onscroll = () => { const at = Math.max(0, Math.floor(scrollY / 42) - 2); pad.style.height = at * 42 + 'px'; rows.innerHTML = draw(at, at + 22) })()`, "scroll"},
	} {
		for _, tool := range []string{"read_list", "read_table"} {
			t.Run(name+" by "+tool, func(t *testing.T) {
				s := open(t, c.html+"<script>"+drawRows+c.script+"</script>")
				args := map[string]any{"target": "table", "next": c.next}
				if tool == "read_list" {
					args["fields"] = []any{map[string]any{"name": "Name", "example": "Item 2"}}
				}
				outcome, err := s.Do(t.Context(), executor.Call{Tool: tool, Args: args}, nil)
				require.NoError(t, err)
				var names []string
				for _, row := range s.rows(outcome) {
					names = append(names, strings.Split(row, "|")[0]+",")
				}
				assert.Equal(t, sitetest.Repeat(45, func(i int) string { return fmt.Sprintf("Item %d,", i) }), strings.Join(names, ""))
				assert.False(t, outcome.Partial, outcome.String())
			})
		}
	}
}

func TestAListThatIsNotReadToItsEndSaysSo(t *testing.T) {
	const list = `<ul><li>Ann<li>Bob</ul>`
	for name, c := range map[string]struct {
		html    string
		args    map[string]any
		stopped string
	}{
		"no next was given":    {list + `<a href="/missing">Next</a>`, nil, ""},
		"max":                  {list, map[string]any{"max": 1}, ""},
		"a page is missing":    {list + `<a href="/missing">Next</a>`, map[string]any{"next": `link "Next"`}, "HTTP 404"},
		"more does not load":   {list + `<button onclick="fetch('/missing')">More</button>`, map[string]any{"next": `button "More"`}, "failed"},
		"the pager is unclear": {list + `<button onclick="did('next')">Next</button>`, map[string]any{"next": "auto"}, "may lead to more"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, c.html)
			outcome, err := s.readList(c.args, "name", "Ann")
			require.NoError(t, err)
			assert.True(t, outcome.Partial)
			assert.Contains(t, outcome.Stopped, c.stopped)
			assert.Equal(t, c.stopped == "", outcome.Stopped == "")
			assert.Empty(t, s.Did())
		})
	}
}

func TestALearntListIsEmptyOnlyWhereThePageSaysSo(t *testing.T) {
	s := open(t, `<main><div class=list><div class=card><b>Ann</b> <i>1</i></div><div class=card><b>Bob</b> <i>2</i></div></div></main>`)
	learnt, err := s.readList(nil, "name", "Ann")
	require.NoError(t, err)
	for i, c := range []struct{ html, want string }{
		{`<main><div class=list><div class=card><b>Cy</b> <i>3</i></div></div></main>`, `[{"name":"Cy","url":""}]`},
		{`<main><div class=list></div></main>`, `[]`},
		{`<main><p>No people yet</p></main>`, `[]`},
		{`<main><div class=list><section><b>Cy</b> <i>3</i></section></div></main>`, ``},
		{`<main>No access: sign in <input type=password></main>`, ``},
	} {
		s.Page(fmt.Sprint("/day", i), c.html)
		s.visit(fmt.Sprint("/day", i))
		outcome, err := s.Do(t.Context(), executor.Call{Tool: "read_list", Args: learnt.Lasting}, nil)
		assert.Equal(t, c.want, string(outcome.Data), c.html)
		assert.Equal(t, c.want == "", err != nil, c.html)
	}
}

func TestAGridThatStatesItsSizeIsWholeAfterItsLastPageAndSaysIfItBeganLate(t *testing.T) {
	s := open(t, `<table aria-rowcount=5><tr><th>Part<th>Shelf<tbody id=rows></table><button id=back>Previous page</button><button id=on onclick="show(2)">Next page</button><script>
const show = (from) => { rows.innerHTML = [from, from + 1].map((i) => '<tr><td>P' + i + '<td>A').join(''); back.disabled = !from; on.disabled = !!from }; show(0)</script>`)
	read := func(more args) executor.Outcome { return s.must(call("read_table", more)) }
	assert.True(t, read(args{"target": "table"}).Partial)
	whole := read(args{"target": "table", "next": `button "Next page"`})
	assert.Len(t, s.rows(whole), 4)
	assert.False(t, whole.Partial)
	late := read(args{"target": "table", "next": `button "Next page"`})
	assert.True(t, late.Partial)
	assert.Contains(t, late.String(), "began on a later page")
}

func TestAPagersRefHoldsAfterAFilterHasChangedItsNumbers(t *testing.T) {
	s := open(t, `<button onclick="rows.deleteRow(0); total.textContent = '1 of 1'">Filter</button><table><tr><th>Part<th>Shelf<tbody id=rows><tr><td>Nut<td>A<tr><td>Bolt<td>B</table>
<div><p id=total>2 of 2</p><button disabled>Next page</button></div>`)
	outcome := s.must(click(`button "Filter"`), call("read_table", args{"target": "table", "next": s.ref(`button "Next page"`)}))
	assert.Equal(t, []string{"Bolt|B"}, s.rows(outcome))
}

func TestATablesOwnButtonsAreNoRecord(t *testing.T) {
	s := open(t, `<table><tr><th>Part<th>Shelf<tr><td>Nut<td>A<tbody><tr><td colspan=2><button>Delete</button><button>Export</button></table>`)
	assert.Equal(t, []string{"Nut|A"}, s.rows(s.must(call("read_table", args{"target": "table"}))))
}

func TestACellIsReadAlsoWhereItShowsOnlyAnIconASwitchOrAShadowRoot(t *testing.T) {
	s := open(t, `<table><tr><th>Name<th>Active<th>Mail<th>Since<th>Edit<tr><td>Ann<td><svg class=icon-check width=9 height=9></svg>
	<td><button role=switch aria-checked=false></button><td><span id=day></span><td><a href=/edit><svg class=icon-pen width=9 height=9></svg></a></table>
	<script>day.attachShadow({mode: 'open'}).innerHTML = 'March 5'</script>`)
	assert.Equal(t, []string{"Ann|icon: check|false|March 5|"}, s.rows(s.must(call("read_table", nil))))
	assert.Contains(t, s.view, "icon: check")
}

func TestAPageThatComesLateIsWaitedFor(t *testing.T) {
	for name, meanwhile := range map[string]string{"behind a spinner": "none", "with no sign": "auto"} {
		t.Run(name, func(t *testing.T) {
			s := open(t, `<table id=list><tr><th>Name<tr><td id=cell>Ann</table><button id=next>Next page</button><script>
			const show = () => { cell.textContent = 'Bob'; list.style.pointerEvents = 'auto'; next.remove() };
			next.onclick = () => { list.style.pointerEvents = '`+meanwhile+`'; new Worker('data:,setTimeout(() => postMessage(1), 2500)').onmessage = show }</script>`)
			assert.Equal(t, []string{"Ann", "Bob"}, s.rows(s.must(call("read_table", args{"next": `button "Next page"`}))))
		})
	}
}
