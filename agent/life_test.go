package agent_test

import (
	"bytes"
	"context"
	"image/jpeg"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// closeEach closes every ticket of a desk, and checks for a message that a reloaded page does not have.
const closeEach = `
version: 2
goal: Close them
steps:
  - {tool: read_list, args: {fields: [{name: title, example: Ticket 1}], next: link "Next"}, as: tickets}
  - for_each: tickets
    steps:
      - {tool: browser_navigate, args: {url: '{{item.url}}'}}
      - {tool: browser_click, target: button "Close"}
      - check: {text: Closed}
`

// afterClick calls a function as soon as the run has made its nth click.
func (r *trial) afterClick(n int, then func()) {
	r.config.OnProgress = func(p nodes.Progress) {
		if p.Kind == nodes.CallFinished && strings.HasPrefix(p.Text, "browser_click") {
			if n--; n == 0 {
				then()
			}
		}
	}
}

func TestAPauseWaitsForTheCheckOfAClickSoThatANewBrowserNeedsNoToast(t *testing.T) {
	oneTicket := `{version: 2, goal: Close it, steps: [{tool: browser_click, target: link "Ticket 2"}, {tool: browser_click, target: button "Close"}, {check: {text: Closed}}]}`
	for name, test := range map[string]struct {
		recipe string
		want   []string
	}{
		"in a loop":      {closeEach, []string{"close 1", "close 2", "close 3"}},
		"as a last step": {oneTicket, []string{"close 2"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", nil)
			r.desk("a", "b", "c")
			r.goal.Recipe, r.goal.RunID, r.config.Planner.Model = parse(t, test.recipe), "paused", nil
			r.config.Control = &agent.Control{Hold: time.Millisecond}
			r.afterClick(2, r.config.Control.Pause)
			_, err := agent.Run(t.Context(), r.config, r.goal)
			require.ErrorIs(t, err, graph.ErrPaused)

			r.config.Control = nil
			result := r.resume(agent.Continuation{})
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, test.want, r.site.Did())
		})
	}
}

func TestALoopThatAPersonEndsCanPassWithItsOtherItemsNotRun(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(readTickets(p), onStale("Close"))
		}
		return Pass("Stopped as asked.", "Closed")
	})
	r.desk("stale", "stale", "stale", "new", "stale")
	r.config.Control = new(agent.Control)
	r.afterClick(2, func() { r.config.Control.Steer("That is enough, finish") })
	assert.Equal(t, []string{"passed", "passed", "not_run", "skipped", "not_run"}, statuses(r.pass()))
	assert.Equal(t, []string{"close 1", "close 2"}, r.site.Did())
}

func TestEachPictureOfALoopStandsBesideItsOwnItem(t *testing.T) {
	r := newTrial(t, `<ul><li><a href=/red>Red</a><li><a href=/lime>Lime</a><li><a href=/yellow>Yellow</a><li><a href=/blue>Blue</a></ul>`, nil)
	for _, colour := range []string{"red", "lime", "yellow", "blue"} {
		r.site.Page("/"+colour, "<body style='background: "+colour+"'>A page")
	}
	r.config.Screenshots, r.config.Planner.Model = true, nil
	r.goal.Recipe = parse(t, `{version: 2, goal: Look, steps: [{tool: read_list, args: {fields: [{name: n, example: Red}]}, as: all},
  {for_each: all, tool: browser_navigate, args: {url: '{{item.url}}'}}]}`)
	result := r.pass()
	trace, err := agent.LoadTrace(t.Context(), r.config, result.RunID)
	require.NoError(t, err)

	shown := map[string][3]bool{}
	for i, entry := range result.History {
		if entry.Frame != 0 {
			picture, err := jpeg.Decode(bytes.NewReader(trace.Screenshots[i]))
			require.NoError(t, err)
			red, green, blue, _ := picture.At(200, 200).RGBA()
			shown[path.Base(entry.Calls[0].URL)] = [3]bool{red > 0x8000, green > 0x8000, blue > 0x8000}
		}
	}
	assert.Equal(t, map[string][3]bool{"red": {true, false, false}, "blue": {false, false, true}}, shown)
}

func TestAReplayThatWasSignedOutAtItsStartGoesOnThereAfterANewSignIn(t *testing.T) {
	r := newTrial(t, "", nil)
	var isSignedIn atomic.Bool
	r.site.Page("/login", `<form method=post><input aria-label=User><input type=password aria-label=Password><button>Sign in</button></form>`)
	r.site.Page("/report", `<button onclick="did('ran'); this.innerText = 'Report made'">Run</button>`)
	r.site.HandleFunc("/home", func(w http.ResponseWriter, request *http.Request) {
		if !isSignedIn.Load() {
			http.Redirect(w, request, "/login", http.StatusFound)
			return
		}
		sitetest.Write(w, `<h1>Home</h1>`)
	})
	r.config.StorageFile = filepath.Join(t.TempDir(), "state.json")
	require.NoError(t, os.WriteFile(r.config.StorageFile, []byte(`{"cookies":[],"origins":[]}`), 0o600))
	r.goal, r.config.Planner.Model = agent.Goal{URL: r.site.URL + "/home", RunID: "out"}, nil
	r.goal.Recipe = parse(t, `{version: 2, goal: Report, steps: [{check: {text: Home}}, {tool: browser_navigate, args: {url: /report}},
  {tool: browser_click, target: button "Run"}, {check: {text: Report made}}]}`)
	require.True(t, r.run().SignedOut)

	isSignedIn.Store(true)
	result := r.resume(agent.Continuation{})
	assert.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, []string{"ran"}, r.site.Did())
}

func TestALoopInALoopIsCutOffAndRepeatsNoItem(t *testing.T) {
	r := newTrial(t, `<ul><li><a href=/team/1>Team 1</a><li><a href=/team/2>Team 2</a></ul>`, nil)
	r.desk("a", "b", "c", "d")
	r.site.Page("/team/1", `<ul><li><a href=/tickets/1>Ticket 1</a><li><a href=/tickets/2>Ticket 2</a></ul>`)
	r.site.Page("/team/2", `<ul><li><a href=/tickets/3>Ticket 3</a><li><a href=/tickets/4>Ticket 4</a></ul>`)
	r.goal, r.config.Planner.Model = agent.Goal{URL: r.site.URL, RunID: "nested"}, nil
	r.goal.Recipe = parse(t, `
version: 2
goal: Close each team's tickets
steps:
  - {tool: read_list, args: {item: ul > li, fields: [{name: name, at: a}]}, as: teams}
  - for_each: teams
    steps:
      - {tool: browser_navigate, args: {url: '/team/{{number(item.name)}}'}}
      - {tool: read_list, args: {item: ul > li, fields: [{name: title, at: a}]}, as: tickets}
      - for_each: item.tickets
        steps:
          - {tool: browser_navigate, args: {url: '/tickets/{{number(item.title)}}'}}
          - {tool: browser_click, target: button "Close"}
`)
	ctx, cut := context.WithCancel(t.Context())
	r.afterClick(3, cut)
	result, err := agent.Run(ctx, r.config, r.goal)
	require.ErrorIs(t, err, context.Canceled, result.Reason)

	result = r.resume(agent.Continuation{})
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, []string{"close 1", "close 2", "close 3", "close 4"}, r.site.Did())
	assert.Len(t, result.Changes, 4)
	assert.Len(t, result.Items[1].Items, 2)
}
