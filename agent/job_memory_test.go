package agent

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A jobBench begins and ends runs with no browser.
type jobBench struct {
	t        *testing.T
	config   Config
	warnings []string
}

func newJobBench(t *testing.T) *jobBench {
	b := &jobBench{t: t}
	b.config = Config{Store: new(graph.MemoryStore), OnProgress: func(p nodes.Progress) { b.warnings = append(b.warnings, p.Text) }}
	return b
}

func (b *jobBench) begin(goal Goal) (*runner, error) {
	goal, err := goal.completed(nil)
	require.NoError(b.t, err)
	store, err := b.config.openStore(b.t.Context())
	require.NoError(b.t, err)
	r := &runner{Config: b.config, id: goal.RunID, store: store, goal: goal}
	return r, r.joinJob(b.t.Context())
}

func (b *jobBench) mustBegin(goal Goal) *runner {
	r, err := b.begin(goal)
	require.NoError(b.t, err)
	return r
}

// pass ends a run that has read these orders.
func (b *jobBench) pass(r *runner, orders string) {
	s := nodes.State{Status: planner.Passed, Extracted: []nodes.Extracted{{Name: "orders", Data: json.RawMessage(orders)}}}
	require.NoError(b.t, r.concludeJob(b.t.Context(), s))
}

// dailyRecipe writes a recipe called daily into a folder of its own.
func dailyRecipe(t *testing.T, goal, url, word string) Goal {
	path := filepath.Join(t.TempDir(), "daily.yaml")
	text := strings.NewReplacer("GOAL", goal, "URL", url, "WORD", word).Replace(`{version: 3, goal: GOAL, url: 'URL', vars: {word: WORD},
  steps: [{tool: read_table, args: {target: table}, as: orders}], answer: '{{word}} {{len(previous.orders)}}'}`)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	saved, err := recipe.Load(path)
	require.NoError(t, err)
	return Goal{Recipe: saved, RecipeFile: path}
}

const shop = "https://example.org/orders"

func TestOlderDataNeverReplacesNewerAsPrevious(t *testing.T) {
	b, goal := newJobBench(t), dailyRecipe(t, "Copy", shop, "a")
	older, newer := b.mustBegin(goal), b.mustBegin(goal)
	older.job.Began = older.job.Began.Add(-time.Hour)
	b.pass(newer, `[2]`)
	b.pass(older, `[1]`)
	assert.JSONEq(t, `{"orders": [2]}`, string(b.mustBegin(goal).job.previous))
}

func TestTwoFilesOfOneNameShareNoJobUnlessOneHasMoved(t *testing.T) {
	b := newJobBench(t)
	tickets, invoices := dailyRecipe(t, "Tickets", shop, "a"), dailyRecipe(t, "Invoices", shop, "a")
	first := b.mustBegin(tickets)
	b.pass(first, `[1]`)

	for _, goal := range []Goal{invoices, {Text: "Invoices", URL: shop, RecipeFile: invoices.RecipeFile}} {
		goal.Vars = map[string]string{"word": "a"}
		_, err := b.begin(goal)
		require.ErrorContains(t, err, tickets.RecipeFile)
		assert.Equal(t, cause.JobTaken, cause.Of(err).Kind)
	}
	named := invoices
	named.Job = "invoices"
	assert.Equal(t, "invoices", b.mustBegin(named).job.Name)
	assert.NotEqual(t, first.job.Name, b.mustBegin(dailyRecipe(t, "Refunds", shop+"/refunds", "a")).job.Name)

	copied := dailyRecipe(t, "Tickets", shop, "a")
	assert.Equal(t, first.job.Name, b.mustBegin(copied).job.Name)
	require.NoError(t, os.Remove(copied.RecipeFile))
	assert.Equal(t, first.job.Name, b.mustBegin(invoices).job.Name, "it may have been moved and edited")
	assert.Empty(t, b.warnings)
}

func TestAnEditedDefaultIsWarnedOfAndAGivenValueIsNot(t *testing.T) {
	b, goal := newJobBench(t), dailyRecipe(t, "Copy", shop, "a")
	first := b.mustBegin(goal)
	goal.Vars = map[string]string{"word": "b"}
	b.mustBegin(goal)
	assert.Empty(t, b.warnings)
	b.mustBegin(dailyRecipe(t, "Copy", shop, "c"))
	require.Len(t, b.warnings, 1)
	assert.Contains(t, b.warnings[0], first.job.Name)
}

func TestARunThatIsToReplaceARecipeTakesItsKeysIntoThatRecipesJob(t *testing.T) {
	b, saved := newJobBench(t), dailyRecipe(t, "Copy", shop, "a")
	replay := b.mustBegin(saved)
	b.pass(replay, `[1]`)
	goal := Goal{Text: "Copy in other words", URL: shop}
	own := b.mustBegin(goal).job.Name
	require.NotEqual(t, replay.job.Name, own)
	require.NoError(t, SettleKeys(t.Context(), b.config, own, true, "7"))

	replacing := goal
	replacing.RecipeFile = saved.RecipeFile
	assert.Equal(t, replay.job.Name, b.mustBegin(replacing).job.Name)
	later := b.mustBegin(goal)
	assert.Equal(t, replay.job.Name, later.job.Name)
	b.pass(later, `[2]`)

	job, err := LoadJob(t.Context(), b.config, replay.job.Name)
	require.NoError(t, err)
	assert.Equal(t, 1, job.Done)
	assert.Equal(t, replay.id, job.PreviousRun, "a goal's run that made no use of the job leaves the recipe its news")
}

func TestPreviousFollowsARenamedList(t *testing.T) {
	for _, test := range []struct{ data, names, want string }{
		{`{"orders":[1],"total":"5"}`, "rows total", `{"rows":[1],"total":"5"}`},
		{`{"orders":[1]}`, "orders refunds", `{"orders":[1]}`},
		{`{"orders":[1]}`, "rows refunds", `{"orders":[1]}`},
		{`{"price":"5"}`, "stock", `{"price":"5"}`},
		{``, "rows", ``},
	} {
		assert.Equal(t, test.want, string(withListRenamed(json.RawMessage(test.data), strings.Fields(test.names))))
	}
}
