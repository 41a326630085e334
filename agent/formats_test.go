package agent_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// The files in format1 are what users of format 1 have stored. They are never made anew.
const format1 = "testdata/format1/"

// inOldShop is a trial on a copy of the stored runs, with their address, shop.test, leading to a new shop.
func inOldShop(t *testing.T) (*trial, *shoptest.Shop) {
	r, shop := newTrial(t, "", shoptest.Buyer("tea")), shoptest.New(t)
	r.config.Browser.Proxy, r.config.Browser.Within = shop.URL, nil
	require.NoError(t, os.CopyFS(r.config.StateDir, os.DirFS(format1+"state")))
	return r, shop
}

// assertKeeps requires all of was in is, which may have more fields.
func assertKeeps(t *testing.T, was, is any, path string) {
	switch was := was.(type) {
	case map[string]any:
		object, _ := is.(map[string]any)
		for key, value := range was {
			assertKeeps(t, value, object[key], path+"."+key)
		}
	case []any:
		require.Len(t, is, len(was), path)
		for i, value := range was {
			assertKeeps(t, value, is.([]any)[i], path+"[]")
		}
	default:
		assert.Equal(t, was, is, path)
	}
}

func TestRunsOfFormatOneOpenWholeAndGoOn(t *testing.T) {
	r, shop := inOldShop(t)
	runs, err := agent.List(t.Context(), r.config)
	require.NoError(t, err)
	var was, is any
	stored, err := os.ReadFile(format1 + "runs.json")
	require.NoError(t, err)
	opened, _ := json.Marshal(runs)
	require.NoError(t, json.Unmarshal(stored, &was))
	require.NoError(t, json.Unmarshal(opened, &is))
	assertKeeps(t, was, is, "runs")

	// The checkout needs the stored cookie, and the order the stored question's key.
	result, err := agent.Resume(t.Context(), r.config, "parked", agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	require.NoError(t, err)
	assert.EqualValues(t, "passed", result.Status, result.Reason)
	assert.Equal(t, []string{"tea"}, shop.Did())
}

func TestARecipeOfFormatOneReplays(t *testing.T) {
	r, shop := inOldShop(t)
	text, err := os.ReadFile(format1 + "recipe.yaml")
	require.NoError(t, err)
	r.goal = agent.Goal{Vars: map[string]string{"item": "rice"}}
	r.goal.Recipe, err = recipe.Parse(text)
	require.NoError(t, err)
	r.config.Planner.Model, r.config.Approval.Mode = nil, nodes.Auto
	r.pass()
	assert.Equal(t, []string{"rice"}, shop.Did())
}

// The run in format2 was parked at the third of six tickets, after it had closed the first. It is never made anew.
func TestARunOfFormatTwoThatWasParkedInALoopGoesOnAtItsItem(t *testing.T) {
	r := newTrial(t, "", func(modeltest.Prompt) any { return modeltest.Pass("Done.", "Closed") })
	r.desk("stale", "new", "junk", "stale", "new", "stale")
	r.config.Browser.Proxy, r.config.Browser.Within, r.goal.RunID = r.site.URL, nil, "in-loop"
	require.NoError(t, os.CopyFS(r.config.StateDir, os.DirFS("testdata/format2/state")))
	stored, err := agent.Load(t.Context(), r.config, "in-loop")
	require.NoError(t, err)
	assert.Equal(t, []string{"passed", "skipped"}, statuses(stored.Result))
	assert.Contains(t, fmt.Sprint(stored.History), "Close")

	result := r.resume(agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	assert.EqualValues(t, "passed", result.Status, result.Reason)
	assert.Equal(t, []string{"delete 3", "close 4", "close 6"}, r.site.Did())
}
