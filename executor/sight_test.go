package executor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const divSwitch = `<style>.t { width: 40px; height: 20px; border-radius: 10px; background: #ccc; position: relative; display: inline-block }
.t i { position: absolute; left: 2px; top: 2px; width: 16px; height: 16px; border-radius: 50%; background: #fff; transition: left .1s } .t.x i { left: 22px }</style>
<div><span>Dark mode</span> <div class=t id=dark><i></i></div></div><div><span>Sounds</span> <div class="t x" id=sounds><i></i></div></div>
<script>document.addEventListener('click', (e) => { const t = e.target.closest('.t'); if (t) did(t.id + '=' + t.classList.toggle('x')) })</script>`

func TestTheViewShowsWhatAPersonSeesAtAGlance(t *testing.T) {
	for name, test := range map[string]struct {
		html         string
		shows, lacks []string
	}{
		"a switch of two divs": {html: divSwitch, shows: []string{`switch "Dark mode" off`, `switch "Sounds" checked`}},
		"an unread mail in bold": {
			html:  `<style>.m { cursor: pointer } .a { font-weight: bold }</style><div class="m a">Invoice due</div><div class=m>Lunch</div><div class=m>Minutes</div>`,
			shows: []string{`"Invoice due" bold`}, lacks: []string{`"Lunch" bold`},
		},
		"swatches": {
			html:  `<style>b { display: inline-block; width: 20px; height: 20px; cursor: pointer }</style><b style="background: red"></b><b style="background: #00f"></b>`,
			shows: []string{`color="red #ff0000"`, `color="blue #0000ff"`},
		},
		"a slider": {
			html:  `<p>Volume</p><div role=slider tabindex=0 aria-valuenow=30 aria-valuemax=50 style="height: 10px"></div>`,
			shows: []string{`slider "Volume" value="30" range=0..50`},
		},
		"what is struck out": {html: `<ul><li style="text-decoration: line-through">Milk<li>Tea</ul>`, shows: []string{"(struck-out: Milk)"}, lacks: []string{"struck-out: Tea"}},
		"tabs that a listener on the document serves": {
			html: `<style>.tab { display: inline-block } .up { border-bottom: 2px solid blue }</style><div><div class="tab up">Open</div><div class=tab>Closed</div></div>
<script>document.onclick = (e) => e.target.matches('.tab') && did('tab')</script>`,
			shows: []string{`button "Open" highlighted`, `button "Closed"`},
		},
		"a row that starts with a star": {html: `<ul><li onclick=did()><b>☆</b> <p>JD</p><p>Quarterly report</p><button>Open</button></ul>`, shows: []string{`listitem "Quarterly report"`}},
		"a modal with no role": {
			html: `<h1>Orders</h1><button>New</button><div style="position: fixed; inset: 0; background: #0008"></div>
<div style="position: fixed; top: 40%; left: 40%; background: #fff"><h2>Rename order</h2><button>Apply</button></div>`,
			shows: []string{`dialog "Rename order"`, `button "Apply"`, `[behind it: button "New"]`}, lacks: []string{"\nbutton \"New\""},
		},
		"text that cannot be seen": {
			html:  `<p>Plain</p><p style="opacity: 0">Clear</p><p style="position: absolute; left: -9999px">Away</p><p style="font-size: 0">Tiny</p><p style="color: #fff; background: #fff">White</p><p style="transform: scale(0)">Flat</p>`,
			shows: []string{"Plain"}, lacks: []string{"Clear", "Away", "Tiny", "White", "Flat"},
		},
		"text in the colour of what is behind it": {
			html:  `<p>Plain</p><p style="color: #fff">Blank</p><p style="color: #fdfdfd">Faint</p><div style="background: #000"><p style="position: absolute">Black</p><br><br><br></div>`,
			shows: []string{"Plain"}, lacks: []string{"Blank", "Faint", "Black"},
		},
		"white text over a picture or a shade": {
			html: `<style>body { background: #fff; color: #fff } section { position: relative; margin-bottom: 2000px } p { position: relative }
canvas, .shade::before, i { position: absolute; inset: 0; width: 100%; height: 100% } .shade::before { content: ""; background: #000 } i { background: navy }</style>
<section><canvas></canvas><p>Pictured</p></section><section class=shade><p>Shaded</p></section><section><i></i><p>Backed</p></section>
<section style="text-shadow: 0 0 2px #000">Shadowed</section><section style="background: linear-gradient(red, blue)">Graded</section><section>Blank</section>`,
			shows: []string{"Pictured", "Shaded", "Backed", "Shadowed", "Graded"}, lacks: []string{"Blank"},
		},
		"text that is turned away, cut away or on the next slide": {
			html: `<div style="width: 200px; overflow: hidden"><div style="display: flex; width: 400px"><p style="width: 200px">First</p><p style="width: 200px">Second</p></div></div>
<style>.side { backface-visibility: hidden } .turned { transform: rotateY(180deg); transform-style: preserve-3d }</style>
<p class=side>Front</p><p class="side turned">Back</p><div class=turned><p class=side>Face</p><p class="side turned">Reverse</p></div>
<p style="clip-path: inset(0 100% 0 0)">Cut</p><p style="clip-path: inset(0 10% 0 0)">Trimmed</p>`,
			shows: []string{"First", "Front", "Reverse", "Trimmed"}, lacks: []string{"Second", "Back", "Face", "Cut"},
		},
		"white text on a dark page": {
			html:  `<meta name=color-scheme content=dark><p>Lit</p><p style="background: #ffffff10">Glazed</p>`,
			shows: []string{"Lit", "Glazed"},
		},
		"a hover and a right click": {
			html:  `<style>.m ul { display: none } .m:hover ul { display: block }</style><div class=m>Account<ul><li>Sign out</ul></div><p oncontextmenu=did()>report.pdf</p>`,
			shows: []string{`"Account" more-on-hover`, `"report.pdf" right-click-menu`}, lacks: []string{"Sign out"},
		},
		"what a listener passes over": {
			html: `<a href=/home>Home</a><p class=file>report.pdf</p><script>document.addEventListener('contextmenu', (e) => {
				if (e.target.matches('a')) { return }
				if (!e.target.closest('.file')) return;
				did() })</script>`,
			shows: []string{`"report.pdf" right-click-menu`}, lacks: []string{`"Home" right-click-menu`},
		},
		"a class that marks one link of a menu": {
			html: `<ul><li><a href=/a class=news>News</a><li><a href=/b class="wiki selected">Wiki</a></ul>
				<div><a href=/1 class=page>One</a> | <a href=/2 class="page current">Two</a></div><p>Show <a href=# class=active>Mine</a>`,
			shows: []string{`"Wiki" selected`, `"Two" selected`, `"Mine" selected`},
		},
		"a class that describes a record or an icon": {
			html: `<p>Added by <a href=/u/1 class="user active">Ann</a> <a href=/today>today</a></p>
				<ul><li><a href=/u/2 class="user active">Bob</a> <a href=/u/2/delete class=delete>Delete</a></ul>
				<ul><li><a href=/u/3 class="user active">Cy</a><li><a href=/u/4 class="user active">Di</a></ul>
				<p><a href=# class="icon icon-checked">Apply</a> <a href=# class="icon icon-reload">Clear</a>`,
			lacks: []string{"selected"},
		},
		"a tooltip":   {html: `<button data-tooltip="Archive it"><svg width=9 height=9></svg></button>`, shows: []string{`button "Archive it"`}},
		"a red frame": {html: `<label>Mail <input style="border: 1px solid red"></label>`, shows: []string{`textbox "Mail" invalid`}},
	} {
		t.Run(name, func(t *testing.T) {
			view := withoutRefs(open(t, test.html).view)
			for _, text := range test.shows {
				assert.Contains(t, view, text)
			}
			for _, text := range test.lacks {
				assert.NotContains(t, view, text)
			}
		})
	}
}

func TestAnOutcomeSaysWhatChanged(t *testing.T) {
	s := open(t, `<style>.m ul { display: none } .m:hover ul { display: block }</style><div class=m>Account<ul><li>Sign out</ul></div>
<p id=list>Milk</p><button onclick="list.innerHTML = 'Milk'">Add</button><button onclick="box.checked = true; list.title = ''">All</button><input type=checkbox id=box aria-label=Milk>
<form><input aria-label=Mail required><button>Join</button></form>`)
	assert.Equal(t, "nothing changed", s.must(click(`button "Add"`)).String())
	assert.Regexp(t, `now shown: .*checkbox "Milk" checked`, s.must(click(`button "All"`)).String())
	assert.Contains(t, s.must(click(`button "Join"`)).String(), `the browser did not send the form: "Mail: Please fill`)
	assert.Contains(t, s.must(call("browser_hover", args{"target": `text "Account"`})).String(), `appeared: "Sign out"`)
}

func TestATargetIsFoundByItsRowItsTextOrItsLabel(t *testing.T) {
	rows := sitetest.Repeat(3, func(i int) string {
		return fmt.Sprintf(`<tr><td>%s<td onclick="did('cell %d')">Floor %[2]d<td><button onclick="did('edit %[2]d')">Edit</button>`, []string{"", "Ann", "Ann Lee", "Bob"}[i], i)
	})
	s := open(t, `<table>`+rows+`</table><div><div>City</div><input onchange="did(this.value)"></div>`)
	outcome := s.must(typeIn(`label "City"`, "Oslo"), click(`text "Floor 3"`), click(`button "Edit" in "Ann"`))
	s.must(click(outcome.Targets[0].String()))
	// The click on the cell also leaves the field, so those two requests may arrive in either order.
	assert.Contains(t, [][]string{
		{"Oslo", "cell 3", "edit 1", "edit 1"},
		{"cell 3", "Oslo", "edit 1", "edit 1"},
	}, s.Did())

	s.look()
	_, _, err := s.batch(click(`button "Edit"`))
	require.ErrorContains(t, err, `button "Edit" in "Bob | Floor 3" (`+s.ref(`button "Edit"`, "Bob")+`)`)
	_, _, err = s.batch(click(`button "Edti"`))
	require.ErrorContains(t, err, `the nearest: button "Edit"`)
}

func TestARowsOtherRefsHoldWhenACallGivesItALabel(t *testing.T) {
	s := open(t, `<ul>`+sitetest.Repeat(2, func(i int) string {
		return fmt.Sprintf(`<li><a href=/%d>Issue %[1]d</a> <button onclick="this.before(Object.assign(document.createElement('em'), {textContent: 'urgent'}))">Flag</button><button onclick="did(%[1]d)">Pin</button>`, i)
	})+`</ul>`)
	s.must(click(s.ref(`button "Flag"`, "Issue 2")), click(s.ref(`button "Pin"`, "Issue 2")))
	assert.Equal(t, []string{"2"}, s.Did())
}
