package verdict

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func sent(s *nodes.State, changes ...executor.Change) {
	s.Items = []nodes.Item{{Changes: changes}}
}

func TestTheFirstFindingDecidesTheVerdict(t *testing.T) {
	closing := recording.Change{ID: "1", Operation: "POST /t/{id}/close", Target: "7", IsAccepted: true}
	star, unstar := recording.Change{ID: "2", Operation: "POST /star"}, recording.Change{ID: "3", Operation: "POST /unstar"}
	stray := executor.Change{Operation: "POST /t/{id}/close", Target: "8", Ending: executor.Refused, Status: recording.NotRecorded}
	fail := func(f *Facts) { f.Replay.Status, f.Replay.Reason = planner.Failed, "step 2 failed" }
	for _, c := range []struct {
		name    string
		arrange func(*Facts)
		verdict Verdict
		reason  string
	}{
		{"the same change", func(f *Facts) { f.Made = []recording.Change{closing} }, Proven, ""},
		{"a pass that did without an answer", func(f *Facts) { f.Lacks = []string{"the answer to GET /bell"} }, Proven, ""},
		{"a search that the run did not make", func(f *Facts) { sent(&f.Replay, executor.Change{Lookup: true, Status: recording.NotRecorded}) }, Proven, ""},
		{"a mistake left out", func(f *Facts) { f.NotMade = []recording.Change{star, unstar} }, Proven, ""},
		{"a mistake repeated", func(f *Facts) { f.Made = []recording.Change{star, unstar} }, Proven, ""},

		{"a failure", fail, Disproven, "Step 2 failed."},
		{"half a mistake", func(f *Facts) { f.Made, f.NotMade = []recording.Change{star}, []recording.Change{unstar} }, Disproven, "It sent POST /star, which is only one half"},
		{"a pass without the change, and without a page", func(f *Facts) {
			f.NotMade, f.Needed = []recording.Change{closing}, "the page /t/9"
		}, Disproven, "It did not send POST /t/{id}/close for 7, which the run did."},
		{"a wrong change, and a page that is lacking", func(f *Facts) {
			fail(f)
			sent(&f.Replay, stray)
			f.Needed = "the page /t/9"
			f.Replay.Ledger = []nodes.Entry{{Description: "Close it (step 3)", Origin: planner.Origin{Step: 3, Title: "browser_click"}, Calls: []nodes.CallRecord{{Activity: executor.Activity{Changes: []executor.Change{stray}}}}}}
		}, Disproven, "Step 3 (Close it) sent POST /t/{id}/close for 8, which the run did not."},
		{"a wrong frame", func(f *Facts) {
			sent(&f.Replay, executor.Change{Operation: "WS /live vote", URL: "ws://a.test/live", Ending: executor.Accepted})
			f.Unanswered = []recording.Unanswered{{Exchange: recording.Exchange{URL: "ws://a.test/live?v=1"}}}
		}, Disproven, "It sent WS /live vote, which the run did not."},
		{"a file too few", func(f *Facts) { f.Run.Downloads = []string{"/run/a.csv"} }, Disproven, "It did not get the file a.csv"},
		{"a file too many", func(f *Facts) { f.Replay.Downloads = []string{"/proof/b.csv"} }, Disproven, "It got the file b.csv"},

		{"a failure for want of an answer", func(f *Facts) {
			fail(f)
			f.NotMade, f.Lacks = []recording.Change{closing}, []string{"the answer to GET /rows"}
		}, Unproven, "It needed the answer to GET /rows, which the run's recording does not have. Step 2 failed."},
		{"a pass over a page that is lacking", func(f *Facts) { f.Needed = "the page /t/9" }, Unproven, "It needed the page /t/9"},
		{"a worker's change", func(f *Facts) { f.Unrecorded = []recording.Change{closing} }, Unproven, "does not have the request POST /t/{id}/close for 7"},
		{"a crash before a change was recorded", func(f *Facts) { sent(&f.Run, executor.Change{Ending: executor.Accepted}) }, Unproven, "cut off"},
	} {
		f := Facts{
			Replay: nodes.State{Status: planner.Passed}, UndoneInRun: map[string]bool{star.ID: true, unstar.ID: true},
			IsSameFile: func(name, path string) bool { return name == filepath.Base(path) },
		}
		c.arrange(&f)
		verdict, reason := Reach(f)
		assert.Equal(t, c.verdict, verdict, "%s: %s", c.name, reason)
		assert.Contains(t, reason, c.reason, c.name)
	}
}

func TestAReplayMustReadTheRunsDataAndNotAllThatTheRunLookedAt(t *testing.T) {
	state := func(data string, reads ...string) nodes.State {
		s := nodes.State{Status: planner.Passed, Goal: "The price of Tea", Data: json.RawMessage(data)}
		for _, read := range reads {
			s.Extracted = append(s.Extracted, nodes.Extracted{Data: json.RawMessage(read)})
		}
		return s
	}
	for _, c := range []struct {
		name        string
		run, replay nodes.State
		statesData  bool
		reason      string
	}{
		{"a number in a text", state(`{"item":"Tea","price":1200.5}`), state(`"$1,200.50"`, `"$1,200.50"`), false, ""},
		{"with a decimal comma", state(`{"price":1200.5}`), state(`"1.200,50 €"`), false, ""},
		{"words of a longer text", state(`{"state":"in stock"}`), state(`"12 in stock"`), false, ""},
		{"less of what was only looked at", state(`["Help","$3.10"]`, `"Help"`, `"$3.10"`), state(`"$3.10"`, `"$3.10"`), false, ""},
		{"not the last read", state(`["Help","$3.10"]`, `"Help"`, `"$3.10"`), state(`"Help"`, `"Help"`), false, `It did not read "$3.10"`},
		{"another number", state(`{"price":3.1}`), state(`"$13.10"`), false, `It did not read "3.1"`},
		{"what was read, and not given", state(`{"price":3.1}`), state(`{"price":4}`, `["$3.10","$4"]`), true, `It did not read "3.1"`},
		{"two values in each other's place", state(`{"open":2,"closed":5}`), state(`{"open":5,"closed":2}`), true, `It gave "5" for open, where the run had "2".`},
		{"more rows", state(`{"late":["a"]}`), state(`{"late":["a","b"]}`), true, "It gave 2 items for late, where the run had 1."},
		{"another truth", state(`{"paid":true}`), state(`{"paid":false}`), true, "It gave false for paid"},
	} {
		verdict, reason := Reach(Facts{Run: c.run, Replay: c.replay, StatesData: c.statesData})
		assert.Equal(t, c.reason == "", verdict == Proven, "%s: %s", c.name, reason)
		assert.Contains(t, reason, c.reason, c.name)
	}
}

func TestAChangeThatNamesNoRecordMustComeFromTheRunsOwnPage(t *testing.T) {
	from := func(page, target string) nodes.State {
		call := nodes.CallRecord{URL: "https://crm.test" + page}
		call.Changes = []executor.Change{{Operation: "POST /statement", Target: target, Ending: executor.Accepted}}
		return nodes.State{Status: planner.Passed, Ledger: []nodes.Entry{{Step: 1, Calls: []nodes.CallRecord{call}}}}
	}
	for _, test := range []struct {
		page, target string
		want         Verdict
	}{{"/c/globex?tab=2", "", Proven}, {"/c/acme", "", Disproven}, {"/c/acme", "id=7", Proven}} {
		found, reason := Reach(Facts{Run: from("/c/globex", test.target), Replay: from(test.page, test.target)})
		assert.Equal(t, test.want, found, reason)
	}
}
