package executor_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestAViewSaysWhatKindOfFieldEachIs(t *testing.T) {
	s := open(t, `<input aria-label=Due type=date><input aria-label=Code readonly value=A1><textarea aria-label=Notes>one
  two</textarea><input aria-label=Key type=password value="a  b"><select aria-label=Tags multiple><option>x</select>
<label><input type=checkbox>Gift wrap</label><span class="chip selected" onclick="1">Red</span><span class="chip unselected" onclick="1">Blue</span>
<div contenteditable aria-label=Body><p>Dear all,<p>See you <b>soon</b></div><iframe srcdoc="<input aria-label=At type=time>"></iframe>`)
	for _, line := range []string{
		`"Due" \[ref=\w+\] type=date`, `"Code" .* value="A1" readonly`, `"Notes" .* value="one\\n  two" multiline`, `"Key" .* value="••••" type=password`,
		`"Tags" \S+ multiple`, `"Red" \S+ selected`, `"Body" .* value="Dear all,\\n\\nSee you soon"`, `"At" \S+ type=time`,
	} {
		assert.Regexp(t, line, s.view)
	}
	assert.NotRegexp(t, `"Blue" \S+ selected`, s.view)
	assert.Equal(t, 1, strings.Count(s.view, "Gift wrap"))
}

func TestOnePartOfALongTextIsReplacedAndTheRestIsKept(t *testing.T) {
	text := sitetest.Repeat(80, func(i int) string { return fmt.Sprintf("  * größe %d: old\n", i) })
	s := open(t, `<textarea id=a aria-label=Text>`+text+`</textarea><div id=b contenteditable aria-label=Body>Call <b>Ann</b> today</div>
<input aria-label=Key type=password value=abc><button onclick="did(JSON.stringify(a.value)); did(b.innerText)">Save</button>`)
	assert.Contains(t, s.view, `größe 79: old\n`)
	replace := func(field, old, text string) error {
		_, _, err := s.batch(call("browser_type", args{"target": field, "oldText": old, "text": text}))
		return err
	}
	require.ErrorContains(t, replace(`textbox "Text"`, "old", "new"), "80 places")
	require.ErrorContains(t, replace(`textbox "Text"`, "99: old", "new"), "is not in it")
	require.ErrorContains(t, replace(`textbox "Key"`, "a", "x"), "in whole")
	require.NoError(t, replace(`textbox "Text"`, " 70: old", " 70: new\n  * more"))
	require.NoError(t, replace(`textbox "Body"`, "Ann today", "Bo"))
	s.must(click(`button "Save"`))
	assert.ElementsMatch(t, []string{fmt.Sprintf("%q", strings.Replace(text, " 70: old", " 70: new\n  * more", 1)), "Call Bo"}, s.Did())
}

func TestWordsAreSelectedAcrossElements(t *testing.T) {
	s := open(t, `<p hidden>red fox</p><p>The quick <i>red</i>
fox jumps.</p><button onclick="did(getSelection().toString())">Quote</button>`)
	s.must(call("select_text", args{"text": "quick red fox"}), click(`button "Quote"`))
	assert.Equal(t, []string{"quick red fox"}, s.Did())
}

func TestAKeyIsRepeatedUnlessItSetsSomethingOff(t *testing.T) {
	s := open(t, `<input id=n aria-label=Count type=number value=0><button onclick="did(n.value)">Send</button>`)
	s.must(call("browser_press_key", args{"target": `spinbutton "Count"`, "key": "ArrowUp", "times": 17}), click(`button "Send"`))
	_, _, err := s.batch(call("browser_press_key", args{"key": "Enter", "times": 2}))
	require.ErrorContains(t, err, "pressed once")
	assert.Equal(t, []string{"17"}, s.Did())
}

func TestAHandleIsDraggedByPixels(t *testing.T) {
	s := open(t, `<div class=grip style="cursor: se-resize; width: 20px; height: 20px"></div>
<script>let from; onmousedown = (e) => from = e; onmouseup = (e) => did([e.x - from.x, e.y - from.y].join())</script>`)
	s.must(call("browser_drag", args{"startTarget": s.ref(`button "icon: grip"`), "byX": 40, "byY": 25}))
	assert.Equal(t, []string{"40,25"}, s.Did())
}

func TestEachClickablePartOfAClickableBarHasARef(t *testing.T) {
	s := open(t, `<div style="cursor: pointer"><span onclick="did('reply')"><div>↩</div><div>Reply</div></span><span onclick="did('forward')"><div>↪</div><div>Forward</div></span></div>`)
	s.must(click(s.ref(`generic "↪ Forward"`)))
	assert.Equal(t, []string{"forward"}, s.Did())
}

func TestAClickThatThePageTakesOnMouseupIsNotReportedAsMissed(t *testing.T) {
	s := open(t, `<p><button onmouseup="did('taken'); take(this)">Take</button> the parcel</p><p>Help</p>
<script>const take = (button) => { const row = button.parentNode; button.remove(); setInterval(() => row.remove(), 20); setTimeout(() => {}, 300) }</script>`)
	s.must(click(s.ref(`button "Take"`)))
	assert.Equal(t, []string{"taken"}, s.Did())
}

func TestAPartIsNeverTypedIntoAnotherField(t *testing.T) {
	s := open(t, `<input id=a aria-label=Open><input aria-label=Locked disabled value=old><p>old words</p><button onclick="did(a.value)">Save</button>`)
	s.must(typeIn(`textbox "Open"`, "kept"))
	_, _, err := s.batch(call("browser_type", args{"target": `textbox "Locked"`, "oldText": "old", "text": "new"}))
	require.Error(t, err)
	s.must(click(`button "Save"`))
	assert.Equal(t, []string{"kept"}, s.Did())
}

func TestAKeyOnAnElementPassesTheGateOnceAndEnterIsSentOnce(t *testing.T) {
	s := open(t, `<form onsubmit="did('paid'); return false"><input aria-label=Sum><button>Pay</button></form>`)
	for _, c := range []executor.Call{
		call("browser_press_key", args{"target": `textbox "Sum"`, "key": "Enter"}),
		call("browser_press_key", args{"target": `button "Pay"`, "key": "Space"}),
	} {
		var hits []string
		_, err := s.Do(t.Context(), c, gated(func(_ context.Context, r executor.Resolved) error {
			hits = append(hits, r.Hit.Name)
			return nil
		}))
		require.NoError(t, err)
		assert.Equal(t, []string{"Pay"}, hits)
	}
	s.must(call("browser_type", args{"target": `textbox "Sum"`, "text": "5", "submit": true, "times": 50}))
	assert.Len(t, s.Did(), 3)
}

func TestASecretOfSeveralLinesIsHiddenHoweverAFieldSpacesIt(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<textarea aria-label=Key></textarea><div contenteditable aria-label=Body>x</div>`})
	s := start(t, site, executor.Config{Secrets: executor.Secrets{{Name: "KEY", Value: "BEGIN\r\nq8zr7w\r\nEND\r\n", Host: "127.0.0.1"}}}).visit("/")
	s.must(typeIn(`textbox "Key"`, "{{KEY}}"), typeIn(`textbox "Body"`, "{{KEY}}"))
	assert.NotContains(t, s.look(), "q8zr7w")
	assert.Equal(t, 2, strings.Count(s.view, "{{KEY}}"))
}

func TestAPopupThatIsParkedOffThePageIsNotShown(t *testing.T) {
	s := open(t, `<button onclick="p.style.left = 0; p.ariaHidden = false">Signs</button>
<div id=p aria-hidden=true style="position: absolute; left: -9999px; top: 50px"><button>Euro</button></div>`)
	assert.NotContains(t, s.view, "Euro")
	s.must(click(`button "Signs"`), click(`button "Euro"`))
}

func TestAButtonIsStillItselfWhenTextUnfoldsBesideIt(t *testing.T) {
	s := open(t, `<div><p>Read the terms and agree.</p><div><button onclick="terms.hidden = false">Terms</button>
<p id=terms hidden>No refunds.</p><button onclick="did('agreed')">Agree</button></div></div>`)
	s.must(click(s.ref(`button "Terms"`)), click(s.ref(`button "Agree"`)))
	assert.Equal(t, []string{"agreed"}, s.Did())
}

func TestARowCanBeQuotedWithItsBarsAndWithoutItsRoles(t *testing.T) {
	s := open(t, `<table><tr><th>Who<th>Order<th>State<tr><td>Ann<td><a href=/1>A-1</a><td>Paid<tr><td>Bob<td><a href=/2>A-2</a><td>Open</table>`)
	require.NoError(t, s.Await(t.Context(), executor.Condition{Text: "Ann | A-1 | Paid"}, 0))
	require.Error(t, s.Await(t.Context(), executor.Condition{Text: "Bob | A-2 | Paid"}, 0))
}
