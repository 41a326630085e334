package proof_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes/internal/proof"
)

// A story is a run on one page, told call by call. It compares the pages as the browser does.
type story struct {
	proof.Facts
	messages sight.Messages
}

func on(lines ...string) *story {
	return &story{Facts: proof.Facts{Page: sight.Of(lines...), Retrieved: func(string) (bool, bool) { return false, false }}}
}

var saved = executor.Change{Method: "POST", URL: "https://app.test/notes", Ending: executor.Accepted, Key: executor.ChangeKey{ID: "1", Form: "notes", Values: "a"}}

func (s *story) activity(step sight.Step, changes ...executor.Change) executor.Activity {
	step.Before, step.Accepted = s.Page, slices.ContainsFunc(changes, func(c executor.Change) bool { return assert.ObjectsAreEqual(c, saved) })
	diff := s.messages.Compare(step)
	s.Page = step.After
	return executor.Activity{Changes: changes, Appeared: diff.Appeared, Gone: diff.Gone, News: diff.News}
}

func (s *story) call(o executor.Outcome, step sight.Step, changes ...executor.Change) *story {
	step.Acted = true
	o.Before = s.Page
	o.Activity = s.activity(step, changes...)
	s.Record.Call(&s.Window, o, false)
	return s
}

func (s *story) press(name string, after sight.Sight, changes ...executor.Change) *story {
	return s.call(pressOn(name), sight.Step{After: after}, changes...)
}

func pressOn(name string) executor.Outcome {
	return executor.Outcome{Interaction: executor.Pressed, Targets: []executor.Identity{{Role: "button", Name: name}}}
}

func (s *story) fill(value string, after sight.Sight) *story {
	after.Values = []string{value}
	return s.call(executor.Outcome{Interaction: executor.Filled, Typed: []string{value}, Targets: []executor.Identity{{Role: "textbox", Name: "Name"}}}, sight.Step{After: after})
}

func (s *story) later(step sight.Step) *story {
	s.Record.Hear(&s.Window, s.activity(step))
	return s
}

func (s *story) weigh(quotes ...string) error {
	_, err := proof.Weigh(proof.Quotes(quotes), s.Facts)
	return err
}

func (s *story) confirm(checks ...executor.Condition) error {
	for _, check := range checks {
		s.Record.Checked(check, s.Facts)
	}
	return proof.Confirm(s.Facts)
}

func text(words string) executor.Condition { return executor.Condition{Text: words} }

func objecting(message string, lines ...string) sight.Sight {
	return sight.Sight{Lines: append(lines, message), Objections: []string{message}}
}

func TestAfterADeedOneQuoteMustBeNews(t *testing.T) {
	s := on("Your profile", "Bob | admin", "Cy", "Items: 2")
	s.fill("Ann Smith", s.Page).call(pressOn("Save"), sight.Step{
		After:     sight.Sight{Lines: []string{"Your profile", "Items: 3", "Unsaved changes", "Deleted Cy"}, Values: []string{"Ann Smith"}},
		Mutations: []sight.Mutation{{Lines: []string{"Profile kept"}, Written: true}},
	})
	for _, test := range []struct {
		quotes []string
		why    string
	}{
		{[]string{"Items: 3"}, ""},
		{[]string{"Profile kept"}, ""},
		{[]string{`gone: "Bob"`}, ""},
		{[]string{`gone: "Cy"`}, ""},
		{[]string{`gone: "Bob | admin", "Cy"`}, ""},
		{[]string{`gone: "Bob | adm…"`}, ""},
		{[]string{"Your profile", "Items: 3"}, ""},
		{nil, "no evidence"},
		{[]string{"Your profile"}, "is news"},
		{[]string{"Items"}, "is news"},
		{[]string{"Ann Smith"}, "is news"},
		{[]string{"saved changes"}, "does not show"},
		{[]string{"Items: 3", "Thank you"}, "does not show"},
		{[]string{`gone: "Your profile"`}, "does not show"},
		{[]string{"Items: {{#}}"}, "almost any page"},
		{[]string{"e"}, "almost any page"},
	} {
		if err := s.weigh(test.quotes...); test.why == "" {
			assert.NoError(t, err, test.quotes)
		} else {
			assert.ErrorContains(t, err, test.why, test.quotes)
		}
	}
}

func TestAToastIsStillNewsOnceItHasGoneButNotOnceOtherWordsHaveReplacedIt(t *testing.T) {
	s := on("Contacts").press("Save", sight.Of("Contacts", "Contact saved"), saved).later(sight.Step{After: sight.Of("Contacts")})
	assert.NoError(t, s.weigh("Contact saved"))

	s = on("Contacts").press("Save", sight.Of("Contacts", "Contact saved"), saved)
	require.NoError(t, s.confirm(text("Contact saved")))
	s.later(sight.Step{After: sight.Of("Contacts", "Offline"), Mutations: []sight.Mutation{{Lines: []string{"Offline"}, Written: true, Replaced: "Contact saved"}}})
	assert.Error(t, s.weigh("Contact saved"))
	assert.Error(t, s.confirm())
}

func TestTidyingUpLeavesNewsAsItIsAndATryAtAnotherChangeDoesNot(t *testing.T) {
	done := func() *story {
		return on("Mail", "Ann | Hello").press("Archive", sight.Of("Mail", "Archived"), saved)
	}
	assert.NoError(t, done().fill("", sight.Of("Mail", "Bob | Hi", "Ann | Again")).weigh("Archived", `gone: "Ann"`))
	assert.NoError(t, done().press("Clear filter", sight.Of("Mail", "Bob | Hi")).weigh("Archived"))
	assert.NoError(t, done().fill("Bob", sight.Of("Mail", "Archived")).press("Find", sight.Of("Bob | Hi")).weigh("Archived"))

	assert.ErrorContains(t, done().press("Archive", sight.Of("Mail", "Archived", "Pick one")).weigh("Archived"), "is news")
	assert.ErrorContains(t, done().press("Label", sight.Of("Mail", "Archived")).weigh("Archived"), "is news")
	assert.ErrorContains(t, done().fill("Bob", sight.Of("Mail", "Archived")).weigh("Archived"), "nothing has sent that")
	assert.ErrorContains(t, done().fill("Bob", sight.Of("Mail", "Archived")).press("Add", sight.Of("Mail", "Archived", "Too short")).weigh("Archived"), "is news")
	assert.Error(t, on("Mail", "Ann").press("Archive", sight.Of("Mail", "Ann"), saved).fill("Bob", sight.Of("Mail")).weigh(`gone: "Ann"`), "a filter hid it")
}

func TestForeseenWordsPassOnlyAsTheWholeOfANewMessageLineOrCell(t *testing.T) {
	for _, test := range []struct {
		line, quote string
		passes      bool
	}{
		{"Saved", "Saved", true},
		{"✓ Saved!", "saved", true},
		{"7 | Ann Smith | admin | today", "Ann Smith", true},
		{"Your profile Saved", "Saved", true},
		{"Archived. Undo", "Archived", true},
		{"Saved at 10:45 by you", "Saved", false},
		{"Not published", "published", false},
		{"Import finished: 0 of 50 rows", "Import finished", false},
		{"Ann Smith is taken", "Ann Smith", false},
	} {
		after := sight.Of("Your profile", test.line)
		if test.quote == "Archived" {
			after.Captions = []string{"Archived."}
		}
		s := on("Your profile").press("Save", after, saved)
		assert.NoError(t, s.weigh(test.quote), test.line)
		s.Foreseen = true
		assert.Equal(t, test.passes, s.weigh(test.quote) == nil, test.line)
	}
}

func TestACheckMustBeMetByNewsOfItsOwnDeed(t *testing.T) {
	assert.ErrorContains(t, on("Closed").press("Close", sight.Of("Closed"), saved).confirm(text("Closed")), "held already")
	assert.NoError(t, on("Closed").press("Close", sight.Of("Closed", "Closed"), saved).confirm(text("Closed")))
	assert.NoError(t, on("Menu", "Ann").press("Close", sight.Of("Menu"), saved).confirm(text("Menu"), executor.Condition{TextGone: "Ann"}))
	assert.Error(t, on("Menu").press("Close", sight.Of("Menu"), saved).confirm(executor.Condition{TextGone: "Ann"}))

	second := func(step sight.Step) error {
		s := on("List").press("Close", sight.Of("List", "Done with Ann"), saved)
		s.Record = s.Record.ForItem()
		return s.call(pressOn("Close"), step, saved).confirm(text("Done"))
	}
	same := sight.Of("List", "Done with Ann")
	assert.Error(t, second(sight.Step{After: same}), "the first item's toast is still there")
	assert.NoError(t, second(sight.Step{After: same, Mutations: []sight.Mutation{{Lines: []string{"Done with Ann"}, Written: true, Alone: true}}}))
	assert.NoError(t, second(sight.Step{After: sight.Of("List", "Done with Bob")}))
	same.Document = "another"
	assert.NoError(t, second(sight.Step{After: same}))
}

func TestAnObjectionStopsAReplayUnlessACheckIsMetByNewsFromOutsideIt(t *testing.T) {
	add := func(after sight.Sight) *story { return on("People").press("Add", after, saved) }
	assert.ErrorContains(t, add(objecting("Could not add Bob", "People")).confirm(text("Bob")), "objected")
	assert.ErrorContains(t, add(objecting("No", "People")).confirm(), "objected")
	assert.NoError(t, add(objecting("2 seats left", "People", "Bob")).confirm(text("Bob")))
	assert.NoError(t, add(objecting("Closed", "People")).confirm(text("Closed")), "the check is all of a red badge")

	alert := sight.Sight{Lines: []string{"People", "Bob was added"}, Alerts: []string{"Bob was added"}}
	assert.NoError(t, add(alert).confirm(text("was added")))
	assert.ErrorContains(t, add(alert).confirm(text("People")), "alert")

	second := add(objecting("Ann is taken", "People")).press("Add", sight.Of("People", "Bob"), saved)
	assert.ErrorContains(t, second.confirm(text("Bob")), "Ann is taken")
}

func TestAModelMustBeShownAnObjectionBeforeItMayFinish(t *testing.T) {
	s := on("People").press("Add", objecting("2 seats left", "People", "Bob"), saved)
	assert.ErrorContains(t, s.weigh("Bob"), "2 seats left")
	s.Record.Tell()
	assert.NoError(t, s.weigh("Bob"))
}

func TestAfterARestartNewsIsStillToldFromWhatWasThereBefore(t *testing.T) {
	s := on("Menu", "Closed").press("Close", sight.Of("Menu", "Closed"), saved)
	stored, err := json.Marshal(s.Record)
	require.NoError(t, err)
	s = on("Menu", "Closed", "Ticket 3 is closed")
	require.NoError(t, json.Unmarshal(stored, &s.Record))
	assert.NoError(t, s.weigh("Ticket 3 is closed"))
	assert.Error(t, s.weigh("Menu"))
}

func TestAChangeThatWasNotAcceptedBlocksUntilItIsMadeGood(t *testing.T) {
	like := func(id, form, values string, ending executor.Ending) executor.Change {
		return executor.Change{Method: "POST", URL: "https://shop.test/pay", Ending: ending, Key: executor.ChangeKey{ID: id, Form: form, Values: values}}
	}
	safe, err := patterns.Compile("safe", []string{"^/pay$"})
	require.NoError(t, err)
	for name, test := range map[string]struct {
		first  executor.Ending
		status int
		then   []executor.Change
		told   bool
		safe   patterns.List
		blocks bool
	}{
		"it was refused":                     {first: executor.Refused, blocks: true},
		"it was never answered":              {first: executor.Unknown, blocks: true},
		"it was held":                        {first: executor.Held, blocks: true},
		"another record was changed":         {first: executor.Refused, then: []executor.Change{like("2", "g", "a", executor.Accepted)}, told: true, blocks: true},
		"other values were sent":             {first: executor.Refused, then: []executor.Change{like("2", "f", "b", executor.Accepted)}, blocks: true},
		"a model saw it, and mended it":      {first: executor.Refused, then: []executor.Change{like("2", "f", "b", executor.Accepted)}, told: true},
		"a second try had the same values":   {first: executor.Refused, then: []executor.Change{like("2", "f", "a", executor.Accepted)}},
		"the page got past a gateway":        {first: executor.Unknown, status: 504, then: []executor.Change{like("2", "f", "a", executor.Accepted)}, blocks: true},
		"its answer came late":               {first: executor.Unknown, then: []executor.Change{like("1", "f", "a", executor.Accepted)}},
		"the user has called its place safe": {first: executor.Refused, safe: safe},
	} {
		var record proof.Record
		first := like("1", "f", "a", test.first)
		first.Status = test.status
		record.Hear(&proof.Window{}, executor.Activity{Changes: []executor.Change{first}})
		if test.told {
			record.Tell()
		}
		record.Hear(&proof.Window{}, executor.Activity{Changes: test.then})
		assert.Equal(t, test.blocks, len(record.Blocking(test.safe)) > 0, name)
	}
}

func TestARequestThatRunFormatTwoStoredStillBlocksAndCanBeMadeGood(t *testing.T) {
	var record proof.Record
	require.NoError(t, json.Unmarshal([]byte(`{"failed":[{"method":"POST","url":"https://app.test/notes?x=1","failure":"it was not sent","stopped":true}]}`), &record))
	require.Len(t, record.Blocking(nil), 1)
	assert.Equal(t, executor.Held, record.Failed[0].Ending)
	assert.Equal(t, "POST /notes", record.Failed[0].Operation)

	record.Hear(&proof.Window{}, executor.Activity{Changes: []executor.Change{saved}})
	assert.Empty(t, record.Blocking(nil))
}

func TestADialogThatClosesIsNotShownAgain(t *testing.T) {
	s := on("Ann").press("Delete", sight.Of("Ann", "Delete Bob?"))
	s.call(pressOn("Yes"), sight.Step{After: sight.Of("Ann"), Mutations: []sight.Mutation{{Lines: []string{"Delete Bob?"}}}}, saved)
	assert.Error(t, s.confirm(text("Bob")))
}

func TestWordsThatWereTakenOutOfAnEditorHaveGoneOnceThatIsSaved(t *testing.T) {
	edited := func() *story {
		s := on("Edit")
		s.Page.Values = []string{"Menu. Summer terrace"}
		return s.fill("Menu.", sight.Of("Edit"))
	}
	assert.NoError(t, edited().press("Save", sight.Of("Menu."), saved).weigh(`gone: "Summer terrace"`))
	assert.Error(t, edited().press("Cancel", sight.Of("Home")).weigh(`gone: "Summer terrace"`))
}

func TestAPageThatSavesEachFieldLateHasSentTheLastOneOnlyWithANewChange(t *testing.T) {
	second, open := saved, saved
	second.Key.ID, open.Ending = "2", executor.Unknown
	hear := func(s *story, change executor.Change, line string) *story {
		s.Record.Hear(&s.Window, s.activity(sight.Step{After: sight.Of("Note", line)}, change))
		return s
	}
	twoFields := func(first executor.Change) *story {
		return hear(on("Note").fill("Ann", sight.Of("Note")), first, "Note").fill("Bob", sight.Of("Note", "Note"))
	}
	assert.NoError(t, hear(twoFields(saved), second, "All is saved").weigh("All is saved"))
	assert.ErrorContains(t, hear(twoFields(open), saved, "All is saved").weigh("All is saved"), "nothing has sent that", "only an answer has come")

	afterPress := on("Mail").press("Archive", sight.Of("Mail", "Archived"), saved).fill("Bob", sight.Of("Mail", "Archived"))
	assert.ErrorContains(t, hear(afterPress, second, "Archived").weigh("Archived"), "nothing has sent that", "the press has sent it")
}

func TestARowIsNewsAlthoughItNamesTheUserWhoSignedIn(t *testing.T) {
	const row, field = `by link "ann" link "Spring"`, `combobox "Owner" value="ann"`
	viewed := func(lines ...string) sight.Sight {
		return sight.Sight{Lines: []string{"Issues"}, View: func() []string { return lines }}
	}
	move := func(after sight.Sight) *story {
		return on("Sign in").fill("ann", sight.Of("Sign in")).press("Sign in", viewed(row)).press("Move", after, saved)
	}
	assert.NoError(t, move(viewed(row, row)).weigh(row))
	assert.ErrorContains(t, move(viewed(row)).weigh(row), "is news")
	for _, own := range []string{field, `option "ann"`} {
		s := move(viewed(row, own))
		s.Foreseen = true
		assert.ErrorContains(t, s.weigh(own), "is news")
	}
}

func TestAForeseenValueThatWasReadBesideItsLabelOnALaterPageCounts(t *testing.T) {
	weigh := func(answer, later string, wasRead bool) error {
		s := on("Start").press("Go", sight.Of(answer), saved)
		opened := s.activity(sight.Step{After: sight.Sight{URL: "/next", Lines: []string{later}}})
		s.Record.Call(&s.Window, executor.Outcome{Effects: []executor.Effect{{Kind: executor.Navigated}}, Activity: opened}, false)
		s.Foreseen, s.IsReadValue = true, func(string) bool { return wasRead }
		return s.weigh("Acme")
	}
	assert.NoError(t, weigh("Welcome", "Supplier: Acme", true))
	assert.ErrorContains(t, weigh("Welcome", "Supplier: Acme", false), "you foresaw")
	assert.ErrorContains(t, weigh("Welcome", "Supplier: no longer Acme", true), "you foresaw")
	assert.ErrorContains(t, weigh("Not saved: Acme", "Supplier: Acme", true), "you foresaw")
}
