package agent_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	kit "github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// onTheCoast returns a config for a small site in memory, on which /old leads to /tides.
func onTheCoast(replies ...kit.Object) (agent.Config, *kit.Model) {
	site := http.NewServeMux()
	site.Handle("/old", http.RedirectHandler("/tides", http.StatusFound))
	site.Handle("/", kit.Pages{
		"/":      `<h1>Coast</h1><p>Charts are at https://charts.test/north today.</p><a href="/old">Tides</a> <a href="/unopened">Birds</a>`,
		"/tides": `<title>Tides</title><h1>Coast</h1><p>The tide turns twice a day, and the harbour office prints a table of the times for each month of the year.</p><a href="/tables">Tables</a>`,
		"/waves": `<title>Waves</title><h1>Coast</h1><p>Waves come from the wind, and the longest of them have crossed a whole ocean before they break on this beach.</p>`,
	})
	model := kit.NewModel(replies...)
	return agent.Config{Planner: planner.Config{Model: model}, Browser: executor.Config{InMemory: kit.NewSite(site)}, Store: new(graph.MemoryStore)}, model
}

var coastGoal = agent.Goal{Text: "Compare with https://goal.test/a", URL: "https://coast.test/", Vars: map[string]string{"also": "https://var.test/b"}}

func passWith(answer string, data any) kit.Object {
	return kit.Object{"finish": kit.Object{"status": "passed", "answer": answer, "evidence": []string{"Coast"}, "data": data}}
}

func goTo(address string) kit.Object {
	return kit.Plan(kit.Act(kit.Call("browser_navigate", "url", address)))
}

func TestAnAddressThatTheRunHasSeenPassesInTheAnswerAndTheData(t *testing.T) {
	turns := kit.Extraction("It turns.", "The tide turns")
	for name, c := range map[string]struct {
		addresses string
		before    []kit.Object
	}{
		"the goal and a variable":          {"https://goal.test/a and https://var.test/b.", nil},
		"a link that was not opened":       {"[Birds](https://coast.test/unopened/#gulls)", nil},
		"a page that was left":             {"https://coast.test/ has https://charts.test/north!", []kit.Object{goTo("/waves")}},
		"both ends of a redirect":          {"https://coast.test/old https://coast.test/tides", []kit.Object{goTo("https://coast.test/old"), goTo("/waves")}},
		"both ends of a link that is read": {"https://coast.test/old https://coast.test/tides", []kit.Object{kit.Plan(kit.Read(`link "Tides"`)), turns, goTo("/waves")}},
		"a link on a page that was read":   {"https://coast.test/tables", []kit.Object{kit.Plan(kit.Read("https://coast.test/tides")), turns}},
		"a link of the site that is dead":  {"https://coast.test/unopened", []kit.Object{kit.Plan(kit.Act(kit.Click(`link "Birds"`))), goTo("/waves")}},
	} {
		config, _ := onTheCoast(append(c.before, passWith(c.addresses, kit.Object{"see": []string{c.addresses}}))...)
		result, err := agent.Run(t.Context(), config, coastGoal)
		if assert.NoError(t, err, name) {
			assert.Equal(t, planner.Passed, result.Status, name)
		}
	}
}

func TestAMadeUpAddressGoesBackToTheModelAndNeverPasses(t *testing.T) {
	const madeUp = "https://coast.test/wave"
	for name, c := range map[string]struct {
		finish kit.Object
		before []kit.Object
	}{
		"in the answer":                 {passWith("See [this]("+madeUp+").", nil), nil},
		"deep in the data":              {passWith("Done.", kit.Object{"a": []any{kit.Object{"note": "More at " + madeUp + ", they say"}}}), nil},
		"the start of a real one":       {passWith(madeUp, nil), []kit.Object{goTo("/waves")}},
		"tried, and not found":          {passWith(madeUp, nil), []kit.Object{goTo(madeUp), goTo("/waves")}},
		"tried by its path":             {passWith(madeUp, nil), []kit.Object{goTo("/wave"), goTo("/waves")}},
		"a link that could not be read": {passWith(madeUp, nil), []kit.Object{kit.Plan(kit.Read(madeUp))}},
	} {
		config, model := onTheCoast(slices.Concat(c.before, []kit.Object{c.finish, c.finish, c.finish})...)
		result, err := agent.Run(t.Context(), config, coastGoal)
		require.NoError(t, err, name)
		assert.Equal(t, planner.Failed, result.Status, name)
		assert.Contains(t, model.Prompts()[len(model.Prompts())-1], madeUp+", which the run has not seen", name)
		assert.NotContains(t, result.Answer+string(result.Data), madeUp, name)
	}
}

func TestRunAsGetsOnlyAddressesThatWereSeen(t *testing.T) {
	type source struct {
		URL string `json:"url"`
	}
	config, _ := onTheCoast(passWith("Done.", source{"https://charts.test/south"}), passWith("Done.", source{"https://charts.test/north"}))
	got, _, err := agent.RunAs[source](t.Context(), config, coastGoal)
	require.NoError(t, err)
	assert.Equal(t, "https://charts.test/north", got.URL)
}

func TestAResumedRunAndAReplayKnowTheirAddresses(t *testing.T) {
	config, _ := onTheCoast(goTo("/waves"), kit.Plan(kit.Act(kit.Call("ask_user", "question", "Which map?"))),
		passWith("https://charts.test/north and https://told.test/map", nil))
	parked, err := agent.Run(t.Context(), config, coastGoal)
	require.NoError(t, err)
	require.NotNil(t, parked.Question)
	result, err := agent.Resume(t.Context(), config, parked.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "https://told.test/map"}})
	require.NoError(t, err)
	assert.Equal(t, planner.Passed, result.Status, result.Reason)

	steps, err := recipe.Parse([]byte(`
version: 3
goal: Look
url: https://coast.test/old
steps:
  - {tool: browser_navigate, args: {url: 'https://coast.test/waves'}}
  - check: {text: Coast}
answer: From https://coast.test/old to https://coast.test/waves.
data: {help: 'https://wiki.test/coast'}
`))
	require.NoError(t, err)
	result, err = agent.Run(t.Context(), agent.Config{Browser: config.Browser}, agent.Goal{Recipe: steps})
	require.NoError(t, err)
	assert.Equal(t, planner.Passed, result.Status, result.Reason)
}

func TestThePlannerIsToldWhichPagesItMayCiteAndWhatAnEmptyOneWas(t *testing.T) {
	read := kit.Read("https://coast.test/tides", "https://coast.test/waves")
	read["as"] = "articles"
	config, model := onTheCoast(kit.Plan(read), kit.Extraction("It turns.", "The tide turns", "twice a day", "harbour office"), kit.Extraction("Wind.", "Waves come"),
		kit.Plan(kit.Read("https://coast.test/waves")), kit.Extraction(nil, "Waves come"), passWith("https://coast.test/waves", nil))
	_, err := agent.Run(t.Context(), config, coastGoal)
	require.NoError(t, err)
	last := model.Prompts()[len(model.Prompts())-1]
	assert.Contains(t, last, "you may cite each: https://coast.test/tides https://coast.test/waves")
	assert.Contains(t, last, `"harbour office","Waves come"]`)
	assert.Regexp(t, `it is titled "Waves" and begins ".*Waves come from the wind`, last)
}
