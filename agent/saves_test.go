package agent_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/savetest"
	"github.com/graphrun/graphrun/internal/testkit/sizetest"
	"github.com/graphrun/graphrun/planner"
)

var (
	generatedApps = flag.Uint64("saves", sizetest.Cases(12, 40), "how many generated apps to save a note in")
	firstApp      = flag.Uint64("first-save", 0, "the seed of the first of them")
)

const saveRecipe = `
version: 1
goal: Save a note
steps:
  - {tool: browser_type, target: label "Title", args: {text: Buy stamps}}
  - {tool: browser_click, target: button "Save"}
checks: [%s]`

// Each app is worked by a replay, or by a model that claims success in advance. If that is refused, the model
// claims it again, unless it has been told of an objection.
func TestOnGeneratedAppsARunPassesIfAndOnlyIfTheSiteHasSaved(t *testing.T) {
	browsertest.Need(t)
	t.Parallel()
	const value = "Buy stamps"
	var mu sync.Mutex
	var saved, missed uint64
	t.Cleanup(func() {
		t.Logf("%d of %d apps saved the note, and %d of those runs did not pass at the first try", saved, *generatedApps, missed)
		assert.NotZero(t, saved)
		assert.LessOrEqual(t, missed, saved/100)
	})
	for seed := *firstApp; seed < *firstApp+*generatedApps; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			app, replays := savetest.New(seed), seed%4 < 2
			r := newTrial(t, "", func(p Prompt) any {
				switch {
				case p.N == 0:
					return Pass("Saved.", app.Evidence(value), Act(Type(`label "Title"`, value), Click(`button "Save"`)))
				case p.N == 1 && !strings.Contains(p.User, "as an error"):
					return Pass("Saved.", "Saved")
				}
				return GiveUp("failed", "It was not saved.")
			})
			r.goal.URL = app.Serve(r.site)
			if replays {
				r.goal, r.config.Planner.Model = agent.Goal{URL: r.goal.URL, Recipe: parse(t, fmt.Sprintf(saveRecipe, app.Evidence(value)))}, nil
			}
			result := r.run()

			isSaved := slices.Equal(r.site.Did(), []string{value})
			assert.Equal(t, app.Failure == "", isSaved, "%+v: the site got %q: %s", app, r.site.Did(), result.Reason)
			assert.False(t, result.Status == planner.Passed && !isSaved, "a false pass on %+v", app)
			mu.Lock()
			defer mu.Unlock()
			if isSaved {
				saved++
			}
			if isSaved && (result.Status != planner.Passed || result.Usage.ModelCalls > 1) {
				missed++
				t.Logf("missed on %+v: %s\n%s", app, result.Reason, r.lastPlan())
			}
		})
	}
}
