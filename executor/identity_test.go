package executor_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// Each layout is a container and a row, whose name goes in the element of class n.
var layouts = map[string][2]string{
	"table": {`<table><thead><tr><th>Name<th>Action</thead><tbody id=list></tbody></table>`, `<tr><td class=n></td><td><button>Delete</button></td></tr>`},
	"list":  {`<ul id=list></ul>`, `<li><span class=n></span> <button>Delete</button></li>`},
	"cards": {`<div id=list></div>`, `<div><div><h3 class=n></h3><p>Member</p></div><div><button>Edit</button><button>Delete</button></div></div>`},
}

// listPage draws names, and after each deletion runs change and draws again.
func listPage(layout [2]string, change string) string {
	return fmt.Sprintf(`<h1>People</h1>%s<template>%s</template><script>
let names = ['Ann', 'Bob', 'Cy', 'Di'];
const draw = () => {
  while (list.children.length > names.length) list.lastElementChild.remove();
  while (list.children.length < names.length) list.append($('template').content.cloneNode(true));
  names.forEach((name, i) => {
    list.children[i].querySelector('.n').textContent = name;
    [...list.children[i].querySelectorAll('button')].at(-1).onclick = async () => { await did(name); names = names.filter((n) => n !== name); %s; draw(); };
  });
};
draw();</script>`, layout[0], layout[1], change)
}

// deleteRef finds the Delete button that follows a name, on its line or below it.
func (s *session) deleteRef(name string) string {
	_, rest, found := strings.Cut(s.view, name)
	require.True(s.t, found, s.view)
	return sitetest.Ref(rest, `button "Delete"`)
}

func TestABatchDeletesTheNamedRowsHoweverTheListIsRedrawn(t *testing.T) {
	t.Parallel()
	changes := map[string]string{
		"reusing its nodes": ``,
		"rebuilt":           `list.innerHTML = ''`,
		"sorted anew":       `names.reverse()`,
		"after a delay":     `await new Promise((r) => setTimeout(r, 300))`,
	}
	s := start(t, sitetest.New(t, nil), executor.Config{})
	for layoutName, layout := range layouts {
		for changeName, change := range changes {
			t.Run(layoutName+" "+changeName, func(t *testing.T) {
				s.t, s.Site = t, sitetest.New(t, map[string]string{"/": listPage(layout, change)})
				s.visit("/")
				s.must(click(s.deleteRef("Ann")), click(s.deleteRef("Bob")), click(s.deleteRef("Di")), click(s.deleteRef("Cy")))
				assert.Equal(t, []string{"Ann", "Bob", "Di", "Cy"}, s.Did())
			})
		}
	}
}

func TestARowThatIsGoneIsNotMistakenForTheOneInItsPlace(t *testing.T) {
	s := open(t, listPage(layouts["cards"], `names = names.filter((n) => n !== 'Bob')`))
	_, done, err := s.batch(click(s.deleteRef("Ann")), click(s.deleteRef("Bob")))
	assert.Equal(t, 1, done)
	require.ErrorContains(t, err, `button "Delete" in "Bob | Member" is no longer on the page`)
	assert.Equal(t, []string{"Ann"}, s.Did())
}

func TestARowThatChangesWhileTheModelThinksIsFoundAgain(t *testing.T) {
	s := open(t, listPage(layouts["table"], ``)+`<script>window.onkeydown = () => { names.shift(); draw() }</script>`)
	bob := s.deleteRef("Bob")
	outcome := s.must(call("browser_press_key", args{"key": "r"}), click(bob))
	assert.Equal(t, []string{"Bob"}, s.Did())
	assert.True(t, outcome.Reresolved)
}

func TestARowRewrittenWhileTheClickWaitsGetsNoClick(t *testing.T) {
	// The cover holds the click up; as it lifts, the rows move up by one.
	s := open(t, listPage(layouts["list"], ``)+`<div id=cover style="position:fixed;inset:0" hidden></div>
<button onclick="cover.hidden = false; const id = setInterval(() => { clearInterval(id); names.shift(); draw(); cover.hidden = true }, 700)">Refresh</button>`)
	s.must(click(s.ref(`button "Refresh"`)), click(s.deleteRef("Bob")))
	assert.Equal(t, []string{"Bob"}, s.Did())
}

func TestABatchStopsAtAButtonThatAnEarlierOneRemoved(t *testing.T) {
	s := open(t, `<button onclick="b.remove()">A</button><button id=b onclick="did('B')">B</button><button onclick="did('submit')">Submit</button>`)
	_, done, err := s.batch(click(s.ref(`button "A"`)), click(s.ref(`button "B"`)), click(s.ref(`button "Submit"`)))
	assert.Equal(t, 1, done)
	require.ErrorContains(t, err, `button "B" is no longer on the page`)
	assert.Empty(t, s.Did())
}

func TestAButtonThatNowReadsPayIsNotClickedAsNext(t *testing.T) {
	s := open(t, `<button onclick="did(this.textContent); this.textContent = 'Pay'">Next</button>`)
	next := s.ref(`button "Next"`)
	_, done, err := s.batch(click(next), click(next))
	assert.Equal(t, 1, done)
	require.Error(t, err)
	assert.Equal(t, []string{"Next"}, s.Did())
}

func TestADisabledButtonIsShownAndClickedOnceEnabled(t *testing.T) {
	s := open(t, `<style>:disabled { pointer-events: none }</style><label>Code <input oninput="v.disabled = false"></label>
<button onclick="did('back')">Back</button><button id=v disabled onclick="did('verify')">Verify</button>`)
	s.must(typeIn(s.ref(`textbox "Code"`), "123"), click(s.ref(`button "Verify"`, "disabled")))
	assert.Equal(t, []string{"verify"}, s.Did())
}

func TestALoneButtonIsNotClickedForAnotherRecord(t *testing.T) {
	for name, html := range map[string]string{
		"under a heading": `<div><h2 id=who>Ann</h2><a href=#>Help</a></div><div>%s</div>`,
		"in a card":       `<h1>Review</h1><div><p>Customer</p><p id=who>Ann</p>%s</div>`,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, fmt.Sprintf(html, `<button onclick="who.textContent = 'Bob'">Skip</button><button onclick="did(who.textContent)">Delete</button>`))
			_, done, err := s.batch(click(s.ref(`button "Skip"`)), click(s.ref(`button "Delete"`)))
			assert.Equal(t, 1, done)
			require.ErrorContains(t, err, "belongs to something else")
			assert.Empty(t, s.Did())
		})
	}
}

func TestOurOwnChangesDoNotStopABatch(t *testing.T) {
	s := open(t, `<h1>Cart</h1><div><p>Count 0</p><button onclick="this.previousSibling.textContent = 'Count ' + ++n">More</button></div>
<div><button onclick="out.textContent = 'started'">Start</button><button onclick="did('stop ' + n)">Stop</button><p id=out>idle</p></div>
<table>`+sitetest.Repeat(3, func(i int) string {
		return fmt.Sprintf(`<tr><td><input aria-label=Item oninput="this.className = this.value"><td><button onclick="did('%d ' + this.closest('tr').querySelector('input').value)">Save</button>`, i)
	})+`</table><script>let n = 0</script>`)
	more, items, saves := s.ref(`button "More"`), sitetest.Refs(s.view, `textbox "Item"`), sitetest.Refs(s.view, `button "Save"`)
	s.must(click(more), click(more), click(more), click(s.ref(`button "Start"`)), click(s.ref(`button "Stop"`)),
		typeIn(items[2], "tea"), typeIn(items[0], "jam"), click(saves[2]), click(saves[0]), click(saves[1]))
	assert.Equal(t, []string{"stop 3", "3 tea", "1 jam", "2 "}, s.Did())
}

func TestARowIsFollowedWhileItsCounterTicks(t *testing.T) {
	s := open(t, listPage([2]string{`<ul id=list></ul>`, `<li><span class=n></span> up <i></i> <button>Delete</button></li>`}, ``)+
		`<script>let t = 0; const tick = () => { t++; names.forEach((name, i) => list.children[i].querySelector('i').textContent = t + 100 * name.charCodeAt(0)) }; tick(); setInterval(tick, 40)</script>`)
	s.must(click(s.deleteRef("Ann")), click(s.deleteRef("Cy")))
	assert.Equal(t, []string{"Ann", "Cy"}, s.Did())
}

func TestTwinsInAChangedListStopTheBatch(t *testing.T) {
	s := open(t, `<ul><li>Ann <button onclick="did('first'); this.parentNode.remove()">Delete</button><li>Ann <button onclick="did('second')">Delete</button></ul>`)
	first := s.ref(`button "Delete"`)
	_, _, err := s.batch(click(first), click(first))
	require.ErrorContains(t, err, "cannot be told apart")
	assert.Equal(t, []string{"first"}, s.Did())
}

func TestADialogsButtonIsToldFromThePages(t *testing.T) {
	s := open(t, `<ul><li>Ann <button onclick="d.show()">Delete</button><li>Bob <button onclick="did('row')">Delete</button></ul>
<dialog id=d><p>Are you sure?</p><button onclick="did('confirmed'); d.close()">Delete</button></dialog>`)
	s.must(click(s.deleteRef("Ann")))
	assert.Regexp(t, `(?s)^<page[^\n]*\ndialog\nAre you sure\?\nbutton "Delete"`, s.look())
	s.must(click(`button "Delete"`))
	assert.Equal(t, []string{"confirmed"}, s.Did())
}

func TestAnIdentityFindsItsElementInAnotherLayout(t *testing.T) {
	s := open(t, listPage(layouts["table"], ``), "/cards", listPage(layouts["cards"], ``))
	var seen executor.Resolved
	refusal := errors.New("not now")
	_, err := s.Do(t.Context(), click(s.deleteRef("Cy")), gated(func(_ context.Context, r executor.Resolved) error {
		seen = r
		return refusal
	}))
	require.ErrorIs(t, err, refusal)
	require.Empty(t, s.Did(), "the gate keeps the call from running")

	s.visit("/cards").must(call("browser_click", args{"target": seen.Targets[0]}))
	assert.Equal(t, []string{"Cy"}, s.Did())
}

func TestATargetIsNeverASelector(t *testing.T) {
	s := open(t, `<button id=b onclick="did('clicked')">Go</button>`)
	for _, target := range []string{"#b", "text=Go", "css=button", "e999", `button >> nth=0`} {
		_, _, err := s.batch(click(target))
		require.Error(t, err, target)
	}
	assert.Empty(t, s.Did())
}

func TestAClickThatAnotherElementMovesUnderReachesOnlyItsOwn(t *testing.T) {
	s := open(t, `<div id=list><button style="display: block" onmouseover="list.contains(other) || list.prepend(other)" onclick="did('kept')">Keep</button></div>
<button id=other style="display: block; width: 200px" onpointerdown="did('pressed')" onclick="did('other')">Other</button>`)
	s.must(click(`button "Keep"`))
	assert.Equal(t, []string{"kept"}, s.Did())
}

func TestAnExactTargetTakesNoRowThatOnlyBeginsWithItsWords(t *testing.T) {
	s := open(t, `<table><tr><td>Anna<td><button onclick="did('Anna')">Edit</button><tr><td>Bob<td><button>Edit</button></table>`)
	edit := click(`button "Edit" in "Ann…"`)
	edit.Exact = true
	_, _, err := s.batch(edit)
	assert.ErrorContains(t, err, "is not on the page")
	assert.Empty(t, s.Did())
}

func TestAGridsRowIsTheSameWhenAColumnIsScrolledAwayAndAnotherWhenACellIsReplaced(t *testing.T) {
	for change, want := range map[string][]string{
		`stock.remove()`: {"deleted"},
		`who.outerHTML = '<td aria-colindex=1>Bob</td>'`: nil,
	} {
		t.Run(change, func(t *testing.T) {
			s := open(t, `<table role=grid><tr><th>Name<th>Action<th>Stock
				<tr><td aria-colindex=1 id=who>Ann</td><td aria-colindex=2><button id=remover onclick="did('deleted')">Delete</button></td><td aria-colindex=3 id=stock>Plenty</td>
				</table><script>remover.addEventListener('pointerover', () => { `+change+` }, { once: true })</script>`)
			_, _, err := s.batch(click(s.ref(`button "Delete"`)))
			assert.Equal(t, want == nil, err != nil, err)
			assert.ElementsMatch(t, want, s.Did())
		})
	}
}

func TestAnEntryOfAMenuIsNotPressedForItsNeighboursName(t *testing.T) {
	s := open(t, `<style>.entry { display: flex; gap: 9px } .entry i { width: 16px; height: 16px; background: gray }</style>
<div><div class=entry onclick="did('Mail')"><span>Mail</span><span>12</span></div><div class=entry onclick="did('Notes')">Notes</div></div>
<div><div class="entry current">Issues</div><div class=entry onclick="did('Boards')">Boards</div></div>
<ul><li>Wiki</li><li><span onclick="did('Files')">Files</span></li></ul>
<div><div onclick="did('Tasks')"><p>Tasks</div><div onclick="did('icon')" style="width: 16px; height: 16px; background: gray"></div></div>
<div><div>Plan</div><div onclick="did('plan')">Pro</div></div>`)
	for _, target := range []string{`button "Issues"`, `label "Issues"`, `button "Wiki"`, `label "Wiki"`, `label "Mail"`, `button "Tasks"`, `label "Tasks"`} {
		ifThere := click(target)
		ifThere.Optional = true // so that it is not waited for
		s.must(ifThere)
	}
	s.must(click(`button "Mail"`), click(`button "Notes"`), click(`label "Plan"`))
	assert.Equal(t, []string{"Mail", "Notes", "plan"}, s.Did())
}

func TestARowIsNotTakenForTheOneOfAnotherAgeThatMovedIntoItsPlace(t *testing.T) {
	s := open(t, `<table>`+sitetest.Repeat(3, func(int) string {
		return `<tr><td>Backup<td class=age><td><button onclick="did(this.closest('tr').cells[1].textContent)">Restore</button>
			<button onclick="days++; draw()">Drop</button>`
	})+`</table><script>let days = 2;
const draw = () => document.querySelectorAll('.age').forEach((cell, i) => cell.textContent = days + i + ' days ago'); draw()</script>`)
	s.must(click(s.ref(`button "Restore"`, "3 days ago")))
	for _, age := range []string{"2 days ago", "4 days ago"} { // the row that is dropped, and then another
		s.look()
		_, done, err := s.batch(click(s.ref(`button "Drop"`)), click(s.ref(`button "Restore"`, age)))
		assert.Equal(t, 1, done)
		require.ErrorContains(t, err, "cannot be told apart")
	}
	assert.Equal(t, []string{"3 days ago"}, s.Did())
}

func TestTheGateIsToldWhenATargetsWordsAreNotItsRowsName(t *testing.T) {
	const suspend = `<button onclick="did(this.closest('[id]').id)">Suspend</button>`
	s := open(t, `<table><tr><th><th>No.<th>Name<th>Manager<th>
<tr id=Bob><td><input type=checkbox aria-label="Select row"><td>U-7<td>Bob<td>Ann<td>`+suspend+`
<tr id=Cy><td><input type=checkbox aria-label="Select row"><td>U-8<td><a href=/cy>Cy</a><td>Bob<td>`+suspend+`</table>
<div><div id=Di><span>New</span><h3>Di</h3><p>di@example.org<p>Manager: Flo</p>`+suspend+`</div><div id=Ed><h3>Ed</h3>`+suspend+`</div></div>
<div><div><div>Name</div><div>Manager</div></div><div id=Gus><div>Gus</div><div>Hal</div>`+suspend+`</div><div id=Ida><div>Ida</div><div>Gus</div>`+suspend+`</div></div>`)
	refuseOtherCells := func(_ context.Context, call executor.Resolved) error {
		if call.ByOtherCell {
			return errors.New("no")
		}
		return nil
	}
	for _, words := range []string{"Ann", "Bob", "U-8", "Cy", "Flo", "Di", "di@example.org", "Hal", "Gus"} {
		_, err := s.Do(t.Context(), click(`button "Suspend" in "`+words+`"`), gated(refuseOtherCells))
		if err != nil {
			require.EqualError(t, err, "no")
		}
	}
	assert.Equal(t, []string{"Bob", "Cy", "Cy", "Di", "Di", "Gus"}, s.Did())
}
