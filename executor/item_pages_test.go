package executor_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestALoopLearnsItsListOnce(t *testing.T) {
	const other = `<aside><ul class=tags><li>Ann<li>Red</ul></aside>`
	note := func(who, text string) string {
		return `<div class=note><b class=who>` + who + `</b><p>` + text + `</p></div>`
	}
	pages := map[string]string{
		"/issues/1": `<h2>Notes</h2><div class=notes>` + note("Ann", "Broken") + note("Bob", "Since when") + `</div>`,
		"/issues/2": `<h2>Notes</h2><div class=notes>` + note("Cy", "Mended") + `</div>` + other,
		"/issues/3": `<p>A lamp flickers.</p>`,
		"/issues/4": `<p>You have no permission to see this.</p>`,
		"/issues/5": `<h2>Notes</h2><div class=notes></div><p>Be the first to write.</p>`,
		"/welcome":  `<p>Hello.</p>`,
	}
	s := open(t, "<p>Start")
	for path, html := range pages {
		s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, "<main><h1>Issue</h1>"+html+"</main>") })
	}
	read := call("read_list", args{"fields": []any{args{"name": "who", "example": "Ann"}, args{"name": "text", "example": "Broken"}}})
	readAt := func(path string) (executor.Outcome, error) {
		_, err := s.Do(t.Context(), call("browser_navigate", args{"url": s.URL + path}), &executor.CallOptions{InLoop: true, Next: []executor.Call{read}})
		require.NoError(t, err)
		return s.Do(t.Context(), read, &executor.CallOptions{InLoop: true})
	}

	s.visit("/issues/1").look() // the examples are taken from here, and the loop begins elsewhere
	for _, c := range []struct {
		path string
		want []string
	}{{"/issues/3", nil}, {"/issues/2", []string{"Cy|Mended|"}}, {"/issues/1", []string{"Ann|Broken|", "Bob|Since when|"}}, {"/issues/5", nil}} {
		outcome, err := readAt(c.path)
		require.NoError(t, err, c.path)
		assert.Equal(t, c.want, s.rows(outcome), c.path)
	}
	_, err := readAt("/issues/4")
	assert.ErrorContains(t, err, "no permission")
	_, err = readAt("/welcome")
	assert.Error(t, err, "a page of another kind is no empty list")
}

func TestAListGivesItsHeadingsAndWhatIsBold(t *testing.T) {
	s := open(t, `<nav><a href=/a>Inbox</a> <a href=/b style="font-weight:700">Drafts</a> <a href=/c>Unread</a></nav>
		<ul><li><a href=/d>Work</a><li><a href=/e><b>Home</b></a></ul>
		<section><h2>Week 12 (2)</h2><ul class=mail><li><b>Ann</b> <span class=subject style="font-weight:700">Rent</span><li><b>Bob</b> <span class=subject>Lunch</span></ul></section>
		<section><h2>Earlier</h2><ul class=mail><li class=unread><b>Cy</b> <span class=subject>Keys</span><li><b>Di</b> <span class=subject>Bike</span></ul></section>`)
	view := s.look()
	assert.Regexp(t, `"Drafts"[^"\n]*bold`, view)
	assert.Regexp(t, `bold[^"\n]*"Home"|"Home"[^"\n]*bold`, view)
	assert.NotRegexp(t, `"Inbox"[^"\n]*bold`, view)

	outcome, err := s.readList(args{"target": ""}, "who", "Ann", "subject", "Rent")
	require.NoError(t, err)
	assert.Contains(t, outcome.String(), `left out 2 like them under other headings: ["Earlier"]`)
	for _, name := range []string{"heading", "when"} {
		outcome, err = s.readList(args{"target": ""}, "who", "Ann", "subject", "Rent", name, "Week 12", "fresh", "bold", "new", "unread")
		require.NoError(t, err)
		assert.Equal(t, []string{"Ann|Rent|Week 12|bold||", "Bob|Lunch|Week 12|||", "Cy|Keys|Earlier||unread|", "Di|Bike|Earlier|||"}, s.rows(outcome), name)
		assert.False(t, outcome.Partial)
	}
}

func TestAnItemsPageGivesItsValuesSectionsAndStates(t *testing.T) {
	s := open(t, `<nav><a href=/t>Spent time</a> <a href=/n>Notes</a></nav><h1>Lamp</h1>
		<div><div><div>Due date:</div><div></div></div><div><div>Spent time:</div><div><a href=/h>5.75 h</a></div></div></div>
		<ul><li><a href=/tab>Spent time</a><li><a href=/log>History</a></ul>
		<div><h2>NOTES (2)</h2><p>One</p><p>Two</p><h2>Files</h2><section><h2>Settings</h2>
		<label><input type=checkbox checked>Public</label><button role=switch aria-checked=false disabled>Alerts</button>
		<div role=tablist><button role=tab aria-selected=true>Open</button><button role=tab>Done</button></div></section></div><footer>Sold out</footer>`)
	for _, c := range [][3]string{
		{"read_text", `label "Spent time:"`, `"5.75 h"`},
		{"read_text", `label "Spent time"`, `"5.75 h"`},
		{"read_text", `label "Due date"`, `""`},
		{"read_text", `heading "Notes"`, `"One\nTwo"`},
		{"read_text", `heading "Files"`, `""`},
		{"read_state", `checkbox "Public"`, `{"there":true,"on":true,"disabled":false}`},
		{"read_state", `switch "Alerts"`, `{"there":true,"on":false,"disabled":true}`},
		{"read_state", `tab "Open"`, `{"there":true,"on":true,"disabled":false}`},
		{"read_state", `button "Delete"`, `{"there":false}`},
		{"read_state", `text "sold out"`, `{"there":true}`},
		{"read_state", `text "Sol"`, `{"there":false}`},
	} {
		outcome, err := s.Do(t.Context(), call(c[0], args{"target": c[1]}), nil)
		assert.NoError(t, err, c[1])
		assert.Equal(t, c[2], string(outcome.Data), c[1])
	}
}

func TestAnItemsPageGivesNoReadingThatIsInDoubt(t *testing.T) {
	const price, complaints, inStock = `label "Price"`, `heading "Complaints"`, `text "In stock"`
	const shipping, title, other = `<div><span>Shipping</span> <span>5</span></div>`, `<h2>Complaints</h2>`, `<h2>Other</h2><p>More</p>`
	s := open(t, "<p>Start")
	s.HandleFunc("/gone", http.NotFound)
	for i, c := range []struct{ target, html, want, problem string }{
		{price, `<div><span>Price</span> <span></span></div>` + shipping, "", "seems to be empty"},
		{price, `<div><span>Price</span></div>` + shipping, "", "seems to be empty"},
		{price, `<div><div>Price</div><div></div><div>Shipping</div><div>5</div></div>`, "", "seems to be empty"},
		{price, `<p>Price:</p><p>Shipping: 5</p>`, "", "seems to be empty"},
		{price, `<div><span>Price</span> <i class=icon></i></div><div>12</div>`, `"12"`, ""},
		{price, `<div><div>Price</div><div class=spacer></div><div>12</div></div>` + shipping, `"12"`, ""},
		{complaints, title + `<div></div><script>fetch("/gone")</script>` + other, "", "a request of its page failed"},
		{complaints, title + `<div id=w aria-busy=true></div><script>setTimeout(() => { w.textContent = "Broken" }, 3000)</script>` + other, `"Broken"`, ""},
		{complaints, title + `<div hidden>Broken</div>` + other, "", "folded away"},
		{complaints, title + `<details><summary>Show</summary>Broken</details>` + other, "", "folded away"},
		{complaints, `<h2>Complaints (2)</h2>` + other, "", "Complaints (2)"},
		{complaints, `<h2>Complaints (0)</h2><div></div>` + other + `<p hidden>Later</p>`, `""`, ""},
		{complaints, `<div><div>` + title + `<a href=/x>Add</a></div><div>Broken</div></div>`, "", "may belong to the heading"},
		{complaints, `<div><div>` + title + `<button>Add</button></div><div></div></div>` + other, "", "may belong to the heading"},
		{complaints, `<section><header>` + title + `</header><p>Broken</p></section>` + other, `"Broken"`, ""},
		{complaints, `<div>` + title + `<a href=/x>Broken</a></div><div>` + other + `</div>`, `"Broken"`, ""},
		{inStock, `<p>Not in stock</p>`, "", `"Not in stock"`},
		{inStock, `<p>In stock: no</p>`, "", `"In stock: no"`},
		{inStock, `<p>State: <b>in stock</b>.</p>`, `{"there":true}`, ""},
		{inStock, `<p>Lamp<br>In stock</p>`, `{"there":true}`, ""},
		{inStock, `<table><tr><td>Lamp<td>In stock</table>`, `{"there":true}`, ""},
	} {
		path, tool := "/items/"+strconv.Itoa(i), "read_text"
		if c.target == inStock {
			tool = "read_state"
		}
		s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, "<h1>Lamp</h1>"+c.html) })
		s.visit(path)
		outcome, err := s.Do(t.Context(), call(tool, args{"target": c.target}), nil)
		if c.problem != "" {
			assert.ErrorContains(t, err, c.problem, c.html)
			continue
		}
		assert.NoError(t, err, c.html)
		assert.Equal(t, c.want, string(outcome.Data), c.html)
	}
}
