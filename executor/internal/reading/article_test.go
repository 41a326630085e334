package reading

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-shiori/dom"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/template"
)

const paragraph = "<p>The team took readings at several stations, morning and evening, and compared them with older records from the same places.</p>"

var (
	prose = strings.Repeat(paragraph, 8)
	menu  = "<nav>" + numbered(20, `<a href="/s/#">Menu #</a> `) + "</nav>"
)

func numbered(count int, markup string) string {
	var b strings.Builder
	for i := range count {
		b.WriteString(strings.ReplaceAll(markup, "#", fmt.Sprint(i)))
	}
	return b.String()
}

// read gives the page a snapshot that shows all of its text but that of the class "unseen".
func read(t *testing.T, markup string) *Page {
	doc, err := html.Parse(strings.NewReader("<title>Tides</title>" + markup))
	require.NoError(t, err)
	shown := dom.Clone(doc, true)
	dom.RemoveNodes(dom.QuerySelectorAll(shown, ".unseen"), nil)
	s, err := tree.Build("https://site.test/wiki/Tides", "Tides", []tree.Node{{Role: "text", Name: textOf(shown)}})
	require.NoError(t, err)
	return HTMLPage(200, doc, s)
}

func TestAnArticleKeepsItsStructureAndCanBeQuoted(t *testing.T) {
	page := read(t, menu+`<main><h1>Tides</h1><div class=mw-parser-output><p>A <b>tide</b> follows the <a href=Moon>Moon</a>, 10<sup>5</sup> miles * 2 away.</p>`+prose+`
<div class="mw-heading"><h2>Heights</h2><span class=mw-editsection>[<a href="?edit">edit</a>]</span></div>
<table><tr><th>Sea<th>Port<th>Metres<tr><td rowspan=2>North<td>Hull<td><span style="display:none">007</span>7<tr><td>Kiel<td>1</table>
<ol start=3><li>Spring<ul><li>New moon</ul><li><p>Neap</ol><pre>if high:
    <span>sail</span>()

rest()</pre>`+prose+`<h2>See also</h2><ul><li><a href=Wave>Wave</a><li><a href=Surge>Surge</a></ul></div><div class=unseen>Saved!</div></main><footer>Imprint</footer>`)
	text := joined(page.Main)
	assert.Contains(t, text, "heading \"Heights\" level=2\n| Sea | Port | Metres |\n| North | Hull | 7 |\n| North | Kiel | 1 |\n"+
		"3. Spring\n  - New moon\n4. Neap\n```\nif high:\n    sail()\n\nrest()\n```\n")
	assert.Contains(t, text, "heading \"See also\" level=2\n- Wave\n- Surge\n")
	assert.NotRegexp(t, "Menu|Imprint|Saved|url=", text)
	assert.Contains(t, page.Links, "https://site.test/wiki/Moon")
	for _, quote := range []string{
		"A tide follows the Moon, 10^5 miles * 2 away.", `the Moon (url="https://site.test/wiki/Moon"), 10^5`, "North | Kiel | 1", "if high: sail()", "4. Neap",
	} {
		assert.True(t, template.Compile(template.Literal(quote)).In(page.Text), quote)
	}
}

func TestEachKindOfPageKeepsWhatItIsFor(t *testing.T) {
	replies := numbered(4, `<div class=comment><a href=/u/#>user#</a><p>Fixed in 2.#</p></div>`)
	links := "<ul>" + numbered(150, `<li><a href=/p/#>The page with the number #</a>`) + "</ul>"
	for name, c := range map[string]struct{ markup, has, lacks string }{
		"a post of lists":                     {markup: `<article><h1>Packing</h1>` + paragraph + numbered(6, `<h2>Day #</h2><ul>`+strings.Repeat("<li>Two pairs of socks", 6)+`</ul>`) + `</article>`, has: `"Day 5"`},
		"a post with comments":                {markup: `<main><article><h1>Tides</h1>` + prose + `</article><div id=comments>` + replies + prose + `</div></main>`, has: "comments are left out", lacks: "Fixed"},
		"an issue":                            {markup: `<main><h1>Crash</h1><div>` + prose + `</div><div class=comments>` + replies + `</div></main>`, has: "Fixed in 2.3"},
		"a thread of articles":                {markup: `<main><article><h1>Crash</h1>` + prose + `</article><article>Same here</article></main>`, has: "Same here"},
		"a thread with no marks":              {markup: `<div><h1>Crash</h1><div class=post>` + prose + `</div></div><div id=history>` + replies + `</div>`, has: "Fixed in 2.3"},
		"a thread of long replies":            {markup: `<main><h1>Crash</h1><div>` + prose + `</div><div class=comments>` + numbered(20, `<div><a href=/u/#>user#</a>`+paragraph+`</div>`) + `</div></main>`, has: "user19"},
		"a declared list of links with notes": {markup: `<script type="application/ld+json">{"@type":"Article"}</script><main><h1>Best</h1>` + numbered(10, `<div><h3><a href=/r/#>Tool #</a></h3>`+paragraph+`</div>`) + `</main>`, has: "Tool 9"},
		"an offer":                            {markup: `<main><article><h1>Boat</h1>` + prose + `</article><aside>900 € <button>Sold out</button></aside></main>`, has: "900 € Sold out"},
		"an index":                            {markup: `<main><h1>Index</h1><div>` + prose + `</div>` + links + `</main>`},
		"an index with no marks":              {markup: `<div>` + prose + `</div>` + links},
		"results with summaries":              {markup: `<main><h1>Results</h1>` + numbered(10, `<div><h3><a href=/r/#>Result #</a></h3>`+paragraph+`</div>`) + `</main>`},
		"a table of records":                  {markup: `<main><h1>Orders</h1>` + paragraph + `<table>` + numbered(80, `<tr><td>Order #<td>Shipped`) + `</table></main>`},
		"an app's closed dialogs":             {markup: `<main><h1>Inbox</h1><div class=unseen>` + prose + `</div></main>`},
	} {
		page := read(t, menu+c.markup)
		if c.has == "" {
			assert.Nil(t, page.Main, "%s is read whole", name)
			continue
		}
		assert.Contains(t, joined(page.Main), c.has, name)
		assert.NotContains(t, joined(page.Main), "Menu", name)
		if c.lacks != "" {
			assert.NotContains(t, joined(page.Main), c.lacks, name)
		}
	}
}

func TestNoSectionOfALongArticleVanishesInSilence(t *testing.T) {
	page := read(t, `<main><h1>Tides</h1><div>`+prose+numbered(30, `<h2>Part #</h2><p>It opens with #.</p>`+prose)+`</div><div class=comments>The last reply.</div></main>`)
	fitted := view.FitSections(page.Main, 6000, "summarise")
	assert.True(t, fitted.Cut)
	assert.LessOrEqual(t, len(fitted.Text), 6000)
	assert.Contains(t, fitted.Text, "The last reply.")
	for i := range 30 {
		assert.Contains(t, fitted.Text, fmt.Sprintf("heading \"Part %d\" level=2\nIt opens with %[1]d.", i))
	}

	fitted = view.FitSections(page.Main, 1000, "summarise")
	assert.LessOrEqual(t, len(fitted.Text), 1000)
	assert.Regexp(t, `\[\d+ sections are left out with their headings\]$`, fitted.Text)
}

func TestASectionIsNotTakenForWhatItIsAbout(t *testing.T) {
	const body = `<p>The sought words stand here, in a sentence that is as long as most of those in a manual.</p><pre>set(name)</pre><button>Copy</button>`
	for name, section := range map[string]string{
		"cookies":               `<section id=cookies><h2>Cookies</h2>` + body + `</section>`,
		"consent":               `<section id=informed-consent><h2>2. Informed consent<a href="#informed-consent">¶</a></h2>` + body + `</section>`,
		"comments":              `<section id=comments><h2>Comments<a href="#comments">¶</a></h2>` + body + `</section>`,
		"a heading of comments": `<h2 id=comments>Comments on sought words</h2>` + paragraph,
		"a component":           `<div class=cmp-text><h2>Terms</h2>` + body + `</div>`,
		"a folded list":         `<details><summary>More</summary><ul class=unseen><li><a href=/a>The sought words</a></ul></details>`,
		"a tab":                 `<div role=tabpanel>Linux</div><div role=tabpanel hidden class=unseen>` + body + `</div>`,
	} {
		page := read(t, menu+`<main><article><h1>Guide</h1>`+prose+section+`<h2>Next</h2>`+prose+`</article></main>`)
		assert.Contains(t, joined(page.Main), "sought words", name)
	}
	for name, after := range map[string]string{
		"a notice":             `</article><div id=cookie-notice><h2>Cookies</h2>` + body + `</div>`,
		"a notice in the text": `<div class=cookie-banner>` + body + `</div>` + prose + `</article>`,
		"readers' comments":    `<section id=comments><h2>Comments</h2>` + body + `</section></article>`,
	} {
		page := read(t, menu+`<main><article><h1>Guide</h1>`+prose+after+`</main>`)
		assert.NotEmpty(t, page.Main, name)
		assert.NotContains(t, joined(page.Main), "sought words", name)
	}
}

func TestAShortPostOfListsComesWithoutItsMenu(t *testing.T) {
	page := read(t, `<nav>`+numbered(30, `<li><a href=/m/#>Menu #</a>`)+`</nav><article><h1>Packing</h1>`+
		numbered(6, `<h2>Day #</h2><ul>`+strings.Repeat("<li>Two pairs of socks", 6)+`</ul>`)+`</article>`)
	assert.Contains(t, joined(page.Main), `"Day 5"`)
	assert.NotContains(t, joined(page.Main), "Menu")
}
