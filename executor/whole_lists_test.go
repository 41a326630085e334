package executor_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// show opens a page of its own for a case.
func (s *session) show(name, html string) {
	path := "/" + strings.ReplaceAll(name, " ", "-")
	s.Page(path, html)
	s.visit(path)
}

func tableOf(names ...string) string {
	return `<table><tr><th>Name` + sitetest.Repeat(len(names), func(i int) string { return "<tr><td>" + names[i-1] }) + `</table>`
}

func TestAFirstPageIsWholeOnlyIfNothingShowsThatItGoesOn(t *testing.T) {
	s := open(t, "")
	three := tableOf("Ann", "Bob", "Cy")
	tall := `<style>td { height: 400px }</style>` + three
	for name, c := range map[string]struct {
		html   string
		goesOn bool
	}{
		"a range":                   {three + `<p>1-3 of 250</p>`, true},
		"a range above it":          {`<div><span>1</span>–<span>3</span> sur <b>1 250</b></div>` + three, true},
		"a range in its foot":       {`<table><tr><th>Name<th>Age<tr><td>Ann<td>3<tfoot><tr><td colspan=2>1-1 of 9</table>`, true},
		"a page of several":         {three + `<p>Page 1 of 4</p>`, true},
		"a French link":             {three + `<a rel=next href="?c=x7">Plus anciens</a>`, true},
		"a link in the head":        {`<link rel=next href="?c=x7">` + three, true},
		"an offset":                 {three + `<a href="?offset=3">Volgende</a>`, true},
		"numbered links":            {three + `<p><b>1</b> <a href="/l/2">2</a> <a href="/l/3">3</a>`, true},
		"an endless list":           {tall + `<script>onscroll = () => { onscroll = null; $('table').insertRow().innerHTML = '<td>Di' }</script>`, true},
		"a box for the page":        {three + `<ul><li><button disabled aria-label=left></button><li><input value=1> / 7<li><button aria-label=right></button></ul>`, true},
		"words with an arrow":       {three + `<div><button>less recent &gt;&gt;</button></div>`, true},
		"a pager of one page":       {three + `<button disabled>←</button><button>1</button><button disabled>→</button>`, false},
		"a carousel of words":       {three + `<div><p>Try our app</p><button>←</button><button>→</button></div>`, false},
		"a carousel of pictures":    {three + `<div><canvas></canvas><button aria-label=left></button><button aria-label=right></button></div>`, false},
		"arrows for the month":      {`<button>←</button> March <button>→</button>` + three, false},
		"a link with an arrow":      {three + `<a href=/help>Help →</a> <button>← Back</button>`, false},
		"a range that is complete":  {three + `<p>1–3 of 3</p>`, false},
		"dates and seats":           {`<p>1–3 March 2026</p><p>3 of 10 seats used</p>` + three, false},
		"the next chapter":          {`<link rel=next href=/two.html><nav><a href=/two.html>next</a></nav><main>` + three + `</main>`, false},
		"the pager of another list": {three + `<h2>Log</h2><table><tr><th>When<th>What<tr><td>1<td>x</table><p>1-1 of 80</p><a href="?page=2">Next</a>`, false},
		"a row of filters":          {three + `<p>Stars: <a href="?stars=1">1</a> <a href="?stars=2">2</a>`, false},
		"footnotes":                 {three + `<p><a href="#a">1</a> <a href="#b">2</a>`, false},
		"the next record":           {`<a rel=next href=/tickets/5>Next</a><header><h1>Ticket 4</h1></header>` + three, false},
		"a bubble that pulses":      {three + `<style>@keyframes p { to { opacity: .5 } }</style><div style="position: fixed; top: 150px; width: 40px; height: 40px; animation: p 1s infinite"></div>`, false},
		"a carousel":                {three + `<aside><h2>Tips</h2><button>Next</button></aside>`, false},
		"a button in a row":         {tableOf("Ann <button>Show more</button>", "Bob", "Cy"), false},
		"a page that only listens":  {tall + `<script>addEventListener('scroll', () => {})</script>`, false},
	} {
		s.show(name, c.html)
		outcome := s.must(call("read_table", args{"target": s.ref("table")}))
		assert.Equal(t, c.goesOn, outcome.Partial, "%s: %s", name, outcome)
		assert.Equal(t, c.goesOn, outcome.Has(executor.ListGoesOn), name)
		assert.False(t, s.must(call("read_table", args{"target": s.ref("table"), "next": "none"})).Has(executor.ListGoesOn), name)
	}
}

// servePages serves names three to a page at /list, as links and as a script's fetches. Each request is shown to before first.
func servePages(s *session, withTotal bool, names func(page int) []string, before func(page int, w http.ResponseWriter) bool) {
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("n"))
		if before != nil && !before(page, w) {
			return
		}
		all := names(page)
		from, to := page*3, min(page*3+3, len(all))
		html := tableOf(all[from:to]...)
		if withTotal {
			html += fmt.Sprintf("<p>%d–%d von %d</p>", from+1, to, len(all))
		}
		if to < len(all) {
			html += fmt.Sprintf(`<a rel=next href="/list?n=%d">Weiter zu den älteren</a>`, page+1)
		}
		sitetest.Write(w, html)
	})
	s.Page("/app", `<div id=box></div><script>const load = async (url) => { const r = await fetch(url); if (r.ok) box.innerHTML = await r.text() };
		onclick = (e) => { e.preventDefault(); load(e.target.href) }; load('/list?n=0')</script>`)
}

func TestEqualRowsAtABreakAreKeptAndAListThatMovedIsReadAgain(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string // the list until its second page is first asked for, and from then on
		withTotal     bool
	}{
		"equal fares":              {"A B C C D E F", "A B C C D E F", false},
		"equal fares with a total": {"A B C C D E F", "A B C C D E F", true},
		"a row is added":           {"A B C D E F G", "N A B C D E F G", false},
		"a row is removed":         {"A B C D E F G", "B C D E F G", true},
		"a row jumps to the top":   {"A B C D E F G", "G A B C D E F", true},
	} {
		for _, start := range []string{"/list?n=0", "/app"} {
			t.Run(name+" at "+start[1:4], func(t *testing.T) {
				s := open(t, "")
				var moved atomic.Bool
				servePages(s, c.withTotal, func(page int) []string {
					if moved.CompareAndSwap(false, page > 0); moved.Load() {
						return strings.Fields(c.after)
					}
					return strings.Fields(c.before)
				}, nil)
				outcome := s.visit(start).must(call("read_table", args{"next": "auto"}))
				assert.Equal(t, strings.Fields(c.after), s.rows(outcome))
				assert.False(t, outcome.Partial, outcome.String())
			})
		}
	}
}

func TestAListThatNeverHoldsStillIsNotWhole(t *testing.T) {
	s := open(t, "")
	var requests atomic.Int32
	servePages(s, true, func(int) []string {
		first := int(requests.Add(1))
		return strings.Fields(sitetest.Repeat(5, func(i int) string { return fmt.Sprint(" N", first-i) }))
	}, nil)
	assert.Contains(t, s.visit("/list?n=0").must(call("read_table", args{"next": "auto"})).Stopped, "kept changing")
}

func TestASiteThatSaysToComeBackLaterIsWaitedFor(t *testing.T) {
	s := open(t, "")
	var refused sync.Map
	var retryAfter atomic.Value
	all := strings.Fields("A B C D E F G")
	servePages(s, false, func(int) []string { return all }, func(page int, w http.ResponseWriter) bool {
		if _, wasRefused := refused.LoadOrStore(page, true); wasRefused || page < 2 {
			return true
		}
		w.Header().Set("Retry-After", retryAfter.Load().(string))
		w.WriteHeader(http.StatusTooManyRequests)
		return false
	})
	for _, start := range []string{"/list?n=0", "/app"} {
		refused.Clear()
		retryAfter.Store("1")
		outcome := s.visit(start).must(call("read_table", args{"next": "auto"}))
		assert.Equal(t, all, s.rows(outcome), start)
		assert.False(t, outcome.Partial, outcome.String())

		refused.Clear()
		retryAfter.Store("3600")
		assert.Contains(t, s.visit(start).must(call("read_table", args{"next": "auto"})).Stopped, "HTTP 429", start)
	}

	retryAfter.Store("0")
	refused.Clear()
	assert.Contains(t, s.visit("/list?n=2").view, "G")
	refused.Clear()
	pages, err := s.ReadLinks(t.Context(), []string{s.URL + "/list?n=2"}, nil)
	require.NoError(t, err)
	assert.True(t, pages[0].Has("Name"), pages[0].Err)
}

func TestAListThatStopsGrowingHasEndedOnlyIfNothingWentWrong(t *testing.T) {
	const list = `<ul id=list><li style="height: 500px">Ann<li style="height: 500px">Bob</ul><p id=note></p>`
	const addCy = `list.insertAdjacentHTML('beforeend', '<li>Cy')`
	for name, c := range map[string]struct{ html, next, stopped string }{
		"a styled error":           {`<button onclick="this.remove(); note.outerHTML = '<p role=alert style=color:red>Hoppsan</p>'">More</button>`, `button "More"`, "Hoppsan"},
		"a plain error":            {`<button onclick="this.remove(); note.innerText = 'Could not load more'">More</button>`, `button "More"`, "Could not load"},
		"an error within a 200":    {`<button onclick="this.remove(); fetch('/errors')">More</button>`, `button "More"`, "answered with an error"},
		"some rows, then an error": {`<button onclick="this.remove(); ` + addCy + `; fetch('/missing')">More</button>`, `button "More"`, "HTTP 404"},
		"a total that is not met":  {`<p>Showing 2 of 9</p>`, "auto", "2 items were read"},
		"a slow endless list":      {`<script>onscroll = () => { onscroll = null; setTimeout(() => ` + addCy + `, 2500) }</script>`, "scroll", ""},
		"an endless list by auto":  {`<script>onscroll = () => { onscroll = null; ` + addCy + ` }</script>`, "auto", ""},
		"a loader with no timer": {`<script>onscroll = () => { onscroll = null; note.innerText = 'Laddar…';
			new Worker('data:,setTimeout(() => postMessage(1), 2000)').onmessage = () => { ` + addCy + `; note.innerText = 'Slut' } }</script>`, "scroll", ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, list+c.html)
			s.HandleFunc("/errors", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "application/json")
				fmt.Fprint(w, `{"data": null, "errors": [{"message": "Timeout"}]}`)
			})
			outcome, err := s.readList(args{"next": c.next}, "name", "Ann")
			require.NoError(t, err)
			assert.Contains(t, outcome.Stopped, c.stopped)
			if c.stopped == "" {
				assert.Equal(t, []string{"Ann|", "Bob|", "Cy|"}, s.rows(outcome))
				assert.False(t, outcome.Partial, outcome.String())
			}
		})
	}
}

func TestAutoFindsAPagerThatHasNoWords(t *testing.T) {
	s := open(t, "")
	const list = `<table><thead><tr><th>Name<th>Kind<tbody id=rows></table><p id=count></p><script>` + drawRows + `let at = 0;
		const show = (page) => { at = page; rows.innerHTML = draw(at * 20, at * 20 + 20); count.innerText = (at * 20 + 1) + '-' + Math.min(45, at * 20 + 20) + ' / 45' }; show(0)</script>`
	for name, pager := range map[string]string{
		"numbers":       `<ul><li><button onclick="show(0)">1</button><li><button onclick="show(1)">2</button><li><button onclick="show(2)">3</button></ul>`,
		"an arrow":      `<button onclick="show(at + 1); this.disabled = at == 2">→</button>`,
		"two arrows":    `<button onclick="show(Math.min(at + 1, 2))">›</button><button onclick="show(2)">»</button>`,
		"an idle arrow": `<button onclick="show(Math.min(at + 1, 2))">›</button>`,
	} {
		s.show(name, list+pager)
		outcome := s.must(call("read_table", args{"next": "auto"}))
		assert.Len(t, s.rows(outcome), 45, name)
		assert.False(t, outcome.Partial, "%s: %s", name, outcome)
	}
}

func TestAutoFollowsAnArrowJustAfterAListAndNeverAWizardsButton(t *testing.T) {
	s := open(t, "")
	s.show("arrows", `<table><thead><tr><th>Name<th>Kind<tbody id=rows></table>
		<button id=back aria-label=left></button><input id=at value=1> / 3 <button id=on aria-label=right onclick="show(++at.value)"></button><script>`+drawRows+`
		const show = (page) => { rows.innerHTML = draw(page * 20 - 20, page * 20); back.disabled = page == 1; on.disabled = page == 3 }; show(1)</script>`)
	outcome := s.must(call("read_table", args{"next": "auto"}))
	assert.Len(t, s.rows(outcome), 45)
	assert.False(t, outcome.Partial, outcome.String())

	for i, name := range []string{"Next", "Continue →"} {
		s.show(fmt.Sprint("wizard", i), tableOf("Ann", "Bob")+`<button onclick="$('td').innerText = 'Pressed'">`+name+`</button>`)
		assert.Equal(t, []string{"Ann", "Bob"}, s.rows(s.must(call("read_table", args{"next": "auto"}))), name)
	}
}

func TestAReadSaysThatItBeganOnALaterPage(t *testing.T) {
	s := open(t, "")
	for name, c := range map[string]struct {
		pager  string
		isLate bool
	}{
		"an arrow back":        {`<button aria-label=left></button><button>1</button><button>2</button>`, true},
		"a later current page": {`<button>1</button><button aria-current=page>2</button>`, true},
		"words with an arrow":  {`<button>&lt;&lt; more recent</button>`, true},
		"a disabled arrow":     {`<button disabled aria-label=left></button><button>1</button>`, false},
		"an idle arrow":        {`<button>‹</button><button aria-current=page>1</button>`, false},
		"a wizard":             {`<button>Previous</button><button>← Back</button>`, false},
	} {
		s.show(name, tableOf("Ann", "Bob")+c.pager)
		assert.Equal(t, c.isLate, s.must(call("read_table", nil)).Has(executor.ListBeganLate), name)
	}
}

func TestTwoLinksInOneLineOfACardAreNotTwoItems(t *testing.T) {
	s := open(t, sitetest.Repeat(3, func(i int) string {
		return fmt.Sprintf(`<div class=card><div class=main><div class=head><div class=title><a href=/ann>ann</a> / <a href=/ann/%d>repo%[1]d</a></div></div><p>Updated</div></div>`, i)
	}))
	outcome, err := s.readList(nil, "name", "repo2")
	require.NoError(t, err)
	rows := s.rows(outcome)
	require.Len(t, rows, 3)
	assert.Contains(t, rows[0], "repo1|")
}

func TestATableWhoseHeadStandsApartIsFoundByItsRoleAlone(t *testing.T) {
	s := open(t, `<table><thead><tr><th>Team<th>Name</table><table><tr><td>A<td>Ann<tr><td>B<td>Bob</table>`)
	assert.Equal(t, []string{"A|Ann", "B|Bob"}, s.rows(s.must(call("read_table", args{"target": args{"role": "table"}}))))
}

func TestAVirtualListIsReadFromItsTopWhereverTheWindowStands(t *testing.T) {
	s := open(t, `<div style="height:1850px"><div id=pad></div><table><thead><tr><th>Name<th>Kind<tbody id=rows></table></div><script>`+drawRows+`
		(onscroll = () => { const at = Math.max(0, Math.floor(scrollY / 42) - 2); pad.style.height = at * 42 + 'px'; rows.innerHTML = draw(at, at + 22) })()</script>`)
	assert.True(t, s.must(call("read_table", nil)).Has(executor.ListGoesOn))
	for _, next := range []string{"auto", "scroll"} {
		assert.Len(t, s.rows(s.must(call("read_table", args{"next": next}))), 45, next)
	}
}

func TestEqualRowsAreKeptBehindAFilterThatAReloadWouldLose(t *testing.T) {
	s := open(t, `<button onclick="names = 'A B B C'.split(' '); show(0)">Filter</button><table><thead><tr><th>Name<tbody id=rows></table>
		<nav><button id=back onclick="show(0)">Previous</button><button id=on onclick="show(2)">Next</button></nav><script>let names = 'W X Y Z'.split(' ');
		const show = (from) => { rows.innerHTML = names.slice(from, from + 2).map((name) => '<tr><td>' + name).join(''); back.disabled = !from; on.disabled = !!from }; show(0)</script>`)
	outcome := s.must(click(`button "Filter"`), call("read_table", args{"next": "auto"}))
	assert.Equal(t, []string{"A", "B", "B", "C"}, s.rows(outcome))
	assert.False(t, outcome.Partial, outcome.String())
}

func TestAListIsEmptyOnlyOnAPageThatIsAtRestAndHasNoComplaint(t *testing.T) {
	const top = `<main><h1>People</h1><p>Manage your team</p>`
	const row = `<tr><td>Ann<td>Oslo`
	page := func(message, rows string) string {
		return top + message + `<table id=list><thead><tr><th>Name<th>City<tbody id=rows>` + rows + `</table></main>`
	}
	fillLater := `<script>new Worker('data:,setTimeout(() => postMessage(1), 1800)').onmessage = () => { rows.innerHTML = '` + row + `'; list.ariaBusy = null; $('#wait')?.remove() }</script>`
	for name, c := range map[string]struct{ html, want, failure string }{
		"no message":             {html: page("", ""), want: ""},
		"an honest message":      {html: page("<p>You have no colleagues yet</p>", ""), want: ""},
		"a message in a row":     {html: page("", "<tr><td colspan=2>No data"), want: ""},
		"a message by its class": {html: page("<p class=empty-state>Tyhjää täynnä</p>", ""), want: ""},
		"a busy list":            {html: page("", "") + `<script>list.ariaBusy = true</script>` + fillLater, want: "Ann|Oslo"},
		"a spinner":              {html: page("<progress id=wait></progress>", "<tr><td colspan=2>No data") + fillLater, want: "Ann|Oslo"},
		"a styled error":         {html: page(`<p class=error style="color: red">Hoppsan</p>`, "<tr><td colspan=2>No data"), failure: "Hoppsan"},
		"no permission":          {html: page("<p>You have no permission</p>", ""), failure: "no permission"},
		"a refusal in a row":     {html: page("", "<tr><td colspan=2>Could not load"), failure: "Could not load"},
		"an unknown message":     {html: page("<p>Pääsy estetty</p>", ""), failure: "Pääsy estetty"},
		"a failed read":          {html: page("<p>No people</p><script>fetch('/missing')</script>", ""), failure: "HTTP 404"},
		"a total":                {html: page("<p>No people</p><p>12 results</p>", ""), failure: "12 results"},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, page("", row+`<tr><td>Bob<td>Rome`), "/later", c.html)
			list, err := s.readList(nil, "name", "Ann", "city", "Oslo")
			require.NoError(t, err)
			table := s.must(call("read_table", nil))
			for tool, lasting := range map[string]args{"read_list": list.Lasting, "read_table": table.Lasting} {
				outcome, err := s.visit("/later").Do(t.Context(), call(tool, lasting), nil)
				if c.failure != "" {
					assert.ErrorContains(t, err, c.failure, tool)
				} else if assert.NoError(t, err, tool) {
					assert.Equal(t, c.want, strings.TrimSuffix(strings.Join(s.rows(outcome), ""), "|"), tool)
				}
			}
		})
	}
}

func TestAFieldThatHasLeftItsPlaceFailsTheRead(t *testing.T) {
	card := func(name, state, badge string) string { return `<li><b>` + name + `</b> ` + state + badge }
	const open1, stale, badge = `<span class=state>open</span>`, `<span class=state>stale</span>`, ` <i class=badge>New</i>`
	s := open(t, "<ul>"+card("Ann", stale, badge)+card("Bob", open1, ""))
	learnt, err := s.readList(nil, "name", "Ann", "state", "stale", "badge", "New")
	require.NoError(t, err)
	for name, c := range map[string]struct{ html, failure string }{
		"a renamed class":       {card("Cy", `<span class=status>open</span>`, ""), `no item has the field "state"`},
		"a renamed badge":       {card("Cy", open1, ` <i class=flag>New</i>`), `"badge" has moved`},
		"a day with no badge":   {card("Cy", open1, ""), ""},
		"one item has no state": {card("Cy", open1, "") + card("Di", "", ""), ""},
	} {
		s.show(name, "<ul>"+c.html)
		_, err := s.Do(t.Context(), call("read_list", learnt.Lasting), nil)
		if c.failure == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.failure, name)
		}
	}
}

func TestTwoFieldsAreNeverFilledFromOneChip(t *testing.T) {
	s := open(t, "")
	for name, chips := range map[string][2]string{
		"plain chips":   {`<span class=chip>Work</span>`, `<span class=chip>Urgent</span>`},
		"with no class": {`<span>Work</span>`, `<span>Urgent</span>`},
		"coloured":      {`<span class=chip>Work</span>`, `<span class=chip style="color: blue">Urgent</span>`},
	} {
		s.show(name, `<ul><li><b>A</b> `+chips[0]+" "+chips[1]+`<li><b>B</b> `+chips[0]+`<li><b>C</b> `+chips[0]+" "+chips[1])
		outcome, err := s.readList(nil, "name", "A", "folder", "Work", "flag", "Urgent")
		require.NoError(t, err)
		assert.Equal(t, []string{"A|Work|Urgent|", "B|Work||", "C|Work|Urgent|"}, s.rows(outcome), name)
	}
	s.show("one chip", `<ul><li><b>A</b> <span class=chip>Work</span><li><b>B</b> <span class=chip>Home</span>`)
	outcome, err := s.readList(nil, "name", "A", "folder", "Work", "flag", "Home")
	require.NoError(t, err)
	assert.Equal(t, []string{"A|Work||", "B|Home||"}, s.rows(outcome))
}

func TestEachValueOfATableStandsUnderItsOwnHeading(t *testing.T) {
	s := open(t, "")
	const head, ann, bob = `<thead><tr><th>Team<th>Name</thead>`, `{"Team":"A","Name":"Ann"}`, `{"Team":"B","Name":"Bob"}`
	const body = `<tbody><tr><td>A<td>Ann<tr><td>B<td>Bob</tbody>`
	const grouped = `{"Team":"A","Name":"Ann","group":"North"},{"Team":"B","Name":"Bob","group":"South"}`
	for name, c := range map[string]struct{ html, want string }{
		"a rowspan of 0":            {head + `<tbody><tr><td rowspan=0>A<td>Ann<tr><td>Al<tbody><tr><td>B<td>Bob`, ann + `,{"Team":"A","Name":"Al"},` + bob},
		"a rowspan past its body":   {head + `<tbody><tr><td rowspan=5>A<td>Ann<tbody><tr><td>B<td>Bob`, ann + "," + bob},
		"a rowspan past the head":   {`<thead><tr><th rowspan=2>Team<th>Name</thead>` + body, ann + "," + bob},
		"a foot before the body":    {head + `<tfoot><tr><th>Total<th>2</tfoot>` + body, ann + "," + bob},
		"a foot of headings":        {head + body + `<tfoot><tr><th>Team<th>Name`, ann + "," + bob},
		"groups of headings":        {head + `<tbody><tr><th colspan=2>North<tr><td>A<td>Ann<tbody><tr><th colspan=2>South<tr><td>B<td>Bob`, grouped},
		"groups with no span":       {head + `<tr><th>North<tr><td>A<td>Ann<tr><th>South<tr><td>B<td>Bob`, grouped},
		"a group that comes later":  {head + `<tr><td>A<td>Ann<tr><th colspan=2>South<tr><td>B<td>Bob`, strings.Replace(grouped, "North", "", 1)},
		"headings that come again":  {head + `<tr><td>A<td>Ann<tr><th>Team<th>Name<tr><td>B<td>Bob`, ann + "," + bob},
		"a title":                   {`<tr><td colspan=2>Staff<tr><th>Team<th>Name` + body, ann + "," + bob},
		"a row with only its name":  {head + `<tr><th>A<td><tr><th>B<td>Bob`, `{"Team":"A","Name":""},` + bob},
		"two tables":                {head + `</table><table>` + body, ann + "," + bob},
		"two tables with a group":   {head + `</table><div><table><tr><th colspan=2>North<tr><td>A<td>Ann<tr><th colspan=2>South<tr><td>B<td>Bob`, grouped},
		"two tables and a spacer":   {head + `</table><table><thead><tr><th style="padding: 0"><div style="height: 0; overflow: hidden">Team</div><th style="padding: 0"></thead>` + body, ann + "," + bob},
		"two tables of plain cells": {`<tr><td width=90>Team<td>Name</table><table><tr><td width=90>A<td>Ann<tr><td>B<td>Bob`, ann + "," + bob},
		"a checkbox as a heading":   {`<tr><th><input type=checkbox><th>Name<tr><td><input type=checkbox checked><td>Ann`, `{"column 1":"true","Name":"Ann"}`},
		"a checkbox in a cell":      {`<tr><td><input type=checkbox><th>Name<tr><td><input type=checkbox><td>Ann`, `{"column 1":"false","Name":"Ann"}`},
		"a drawn checkbox":          {`<thead><tr><td><span role=checkbox aria-checked=false></span><td>Name<tbody><tr><td><td>Ann`, `{"column 1":"","Name":"Ann"}`},
	} {
		s.show(name, "<table>"+c.html+"</table>")
		outcome, err := s.Do(t.Context(), call("read_table", nil), nil)
		assert.NoError(t, err, name)
		assert.Equal(t, "["+c.want+"]", string(outcome.Data), name)
	}
}
