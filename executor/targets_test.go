package executor_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestANameIsFoundApartFromItsDecoration(t *testing.T) {
	s := open(t, `<button onclick="did('new')">+ New Template</button> <button onclick="did('out')"><i class=material-icons>arrow_upward</i> Withdraw</button>
<button onclick="did('copy')"><span style="font-family: 'Material Symbols Outlined'">add</span>Copy</button>
<p><label>Amount (USD) * <input oninput="did(this.value)"></label>
<p><label for=p>Password <a href=/lost>Lost password</a></label><input id=p type=password oninput="did('password')">
<p><label>Delete <a href=/x>all backups</a> <input type=checkbox onchange="did('backups')"></label>
<p><label><a href=/x>Manager</a> email <input oninput="did('manager')"></label>
<p><input type=checkbox id=c hidden onchange="did('news')"><label for=c style="border: 1px solid; padding: 0 8px"></label><label for=c>News</label>
<p><input type=checkbox id=d onchange="did('agreed')"><label for=d>I agree</label>
<p>Alerts <span style="position: relative; display: inline-block; width: 50px; height: 20px" onclick="if (event.target !== a) a.click()"><input id=a type=checkbox style="opacity: 0" onchange="did('alerts')"><b style="position: absolute; inset: 0">Off</b></span>
<p><label for=z>Size</label> <span style="position: relative"><select id=z style="opacity: 0; width: 60px" onchange="did(this.value)"><option>S<option>M</select><b style="position: absolute; inset: 0">S</b></span>`)
	s.must(click(`button "New Template"`), click(`button "Withdraw"`), click(`button "Copy"`), typeIn(`label "Amount"`, "7"), typeIn(`label "Password"`, "pw"),
		switchOn(`checkbox "News"`), switchOn(`text "I agree"`), switchOn(`label "Alerts"`), choose(`label "Size"`, "M"))
	for _, call := range []executor.Call{switchOn(`label "Delete"`), typeIn(`label "email"`, "x")} {
		_, _, err := s.batch(call)
		assert.ErrorContains(t, err, "is not on the page", "a link's words are a part of its label")
	}
	assert.Equal(t, []string{"new", "out", "copy", "7", "password", "news", "agreed", "alerts", "M"}, s.Did())
}

func TestARowsButtonThatOnlyAHoverShowsIsPressedInOneCall(t *testing.T) {
	const page = `<header>Files <button onclick="did('toolbar')">Delete</button></header><table>
<tr><td>Ann<td width=99><span class=a><button aria-label=Delete onclick="did('Ann')">x</button></span>
<tr><td>Bob<td><span class=a><button aria-label=Delete onclick="did('Bob')">x</button></span></table>`
	for name, style := range map[string]string{
		"display":    `.a { display: none } tr:hover .a { display: inline }`,
		"visibility": `.a { visibility: hidden } tr:hover .a { visibility: visible }`,
		"opacity":    `.a { opacity: 0; pointer-events: none } tr:hover .a { opacity: 1; pointer-events: auto }`,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "<style>"+style+"</style>"+page)
			ann, name := s.ref(`button "Delete"`, "Ann"), ""
			_, err := s.Do(t.Context(), click(`button "Delete" in "Bob"`), gated(func(_ context.Context, r executor.Resolved) error {
				name = r.Hit.Name
				return nil
			}))
			require.NoError(t, err)
			s.must(click(`button "Delete"`), click(ann))
			assert.Equal(t, "Delete", name)
			assert.Equal(t, []string{"Bob", "toolbar", "Ann"}, s.Did())
		})
	}
	t.Run("script", func(t *testing.T) {
		s := open(t, `<ul><li>Ann<li>Bob</ul><script>for (const li of document.querySelectorAll('li')) {
  const button = Object.assign(document.createElement('button'), { textContent: 'Delete', onclick: () => did(li.firstChild.data.trim()) });
  li.onmouseenter = () => li.append(button);
  li.onmouseleave = () => button.remove();
}</script>`)
		s.must(click(`button "Delete" in "Bob"`), click(`button "Delete" in "Ann"`))
		assert.Equal(t, []string{"Bob", "Ann"}, s.Did())
	})
}

func TestRefsLastOnAPageThatRedrawsItselfWhole(t *testing.T) {
	s := open(t, `<div id=app></div><script>
const lines = [{ item: '', hours: 0 }, { item: '', hours: 0 }];
let copies = 1;
const line = (l, i) => '<li><input aria-label=Item value="' + l.item + '" onchange="lines[' + i + '].item = this.value; setTimeout(draw)"> ' + l.hours + ' h <button onclick="lines[' + i + '].hours++; draw()">More</button>';
const draw = () => app.innerHTML = '<h1>Invoice</h1><ul>' + lines.map(line).join('') + '</ul><p><span>' + copies + ' copies</span> <button onclick="copies++; draw()">Add</button></p>'
  + '<p>All done? <button onclick="did(JSON.stringify([lines, copies]))">Save</button></p>';
draw()</script>`)
	items, more, add := sitetest.Refs(s.view, `textbox "Item"`), sitetest.Refs(s.view, `button "More"`), s.ref(`button "Add"`)
	s.must(click(add), click(add), typeIn(items[1], "Jam"), typeIn(items[0], "Tea"), click(more[1]), click(more[1]), click(more[0]), click(s.ref(`button "Save"`)))
	assert.Equal(t, []string{`[[{"item":"Tea","hours":1},{"item":"Jam","hours":2}],3]`}, s.Did())
}
