package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const form = `<h1>Profile</h1><form method=post action=/submit><label>Name <input name=name></label><button>Save</button></form>`

func fillForm(p Prompt) any {
	return Pass("Saved.", "thank  YOU", Act(Type(p.Ref(`textbox "Name"`), "Ann"), Click(p.Ref(`button "Save"`))), Check("Thank you"))
}

func TestOnePlanFillsChecksAndFinishes(t *testing.T) {
	r := newTrial(t, form, fillForm)
	r.goal.Text, r.goal.Vars, r.goal.Expect = "Set the name to {{name}}", map[string]string{"name": "Ann"}, []string{"Thank"}
	result := r.pass()
	assert.Equal(t, []string{"name=Ann"}, r.site.Did())
	assert.Equal(t, planner.Usage{ModelCalls: 1, TokensIn: 100, TokensOut: 10}, result.Usage)
	assert.Equal(t, []string{"Thank", "thank  YOU"}, result.Verified)

	prompt := r.model.Prompts("")[0]
	assert.Less(t, len(prompt.System), 8000)
	assert.Contains(t, prompt.User, "Set the name to Ann")
	assert.Contains(t, prompt.User, time.Now().Format("2006-01"))
	assert.True(t, strings.HasSuffix(prompt.User, "</page>"))
	assert.Zero(t, prompt.Images)
}

func TestAFailedTaskDropsItsPlanAndTheModelIsToldWhatRan(t *testing.T) {
	r := newTrial(t, `<button onclick="b.remove()">A</button><button id=b>B</button><button onclick="did('submit')">Submit</button>`, func(p Prompt) any {
		if p.N > 0 {
			return GiveUp("needs_human_review", "B is gone.")
		}
		return Pass("Done.", "Submit", Act(Click(p.Ref(`button "A"`)), Click(p.Ref(`button "B"`)), Click(p.Ref(`button "Submit"`))), Check("Sent"))
	})
	result := r.run()
	assert.Equal(t, planner.NeedsHumanReview, result.Status)
	assert.Empty(t, r.site.Did())
	assert.Regexp(t, `browser_click button "A" → appeared: .*\n.*button "B" is no longer on the page\n +not run: browser_click .*; the task "Check"`, r.lastPlan())
}

func TestAClaimThatThePageDoesNotBackNeverPasses(t *testing.T) {
	for name, finish := range map[string]Object{
		"invented evidence": Pass("Saved.", "Saved successfully"),
		"no evidence":       Pass("Saved.", " "),
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<p role=alert>Could not save</p>`, func(Prompt) any { return finish })
			result := r.run()
			assert.Equal(t, planner.Failed, result.Status)
			assert.Contains(t, result.Reason, "evidence")
			assert.Equal(t, 3, result.Steps)
			assert.Contains(t, r.lastPlan(), "Your finish was rejected")
		})
	}
	t.Run("an expectation that is not met", func(t *testing.T) {
		r := newTrial(t, `<p role=alert>Could not save</p>`, func(Prompt) any { return Pass("Saved.", "save") })
		r.goal.Expect = []string{"Saved"}
		assert.Contains(t, r.run().Reason, `does not show "Saved"`)
	})
}

func TestALoopIsWarnedOfAndThenStopped(t *testing.T) {
	for name, buttons := range map[string][]string{"one action": {"A"}, "two in turn": {"A", "B"}} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<button>A</button><button>B</button>`, func(p Prompt) any {
				return Plan(Act(Click(p.Ref(`button "` + buttons[p.N%len(buttons)] + `"`))))
			})
			result := r.run()
			assert.Contains(t, result.Reason, "loop")
			assert.LessOrEqual(t, result.Steps, 8)
			assert.Contains(t, r.lastPlan(), "You are in a loop")
		})
	}
}

func TestFiftyStepsKeepThePromptBoundedAndTheDataAtHand(t *testing.T) {
	r := newTrial(t, `<p>Code: K-9</p><p id=out>Round 0</p><button onclick="out.textContent = 'Round ' + ++n">More</button><script>let n = 0</script>`, func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_text", "target", `label "Code"`)))
		}
		task := Act(Click(p.Ref(`button "More"`)))
		task["description"] = strings.Repeat("a long description ", 20)
		return Plan(task)
	})
	r.config.MaxSteps = 50
	result := r.run()
	assert.EqualValues(t, "step_limit", result.Cause.Kind)
	assert.Len(t, result.History, 50)
	assert.JSONEq(t, `"K-9"`, string(result.Extracted[0].Data))
	assert.Contains(t, r.lastPlan(), `: "K-9"`)
	assert.Contains(t, r.lastPlan(), "earlier tasks are not shown")
	assert.Less(t, len(r.lastPlan()), 6000)
}

func TestACheckWithNoExpectationIsJudged(t *testing.T) {
	r := newTrial(t, form, func(p Prompt) any {
		switch {
		case p.Kind == "judge":
			return Object{"holds": p.N > 0, "reason": "the name is empty"}
		case p.N == 0:
			return Pass("Fine.", "Profile", Object{"type": "check", "description": "The form is filled"})
		}
		return Pass("Saved.", "Thank you", Object{"type": "check", "description": "There is a form"}, Act(Click(p.Ref(`button "Save"`))))
	})
	r.pass()
	assert.Contains(t, r.lastPlan(), "it does not hold: the name is empty")
	assert.Equal(t, []string{"name="}, r.site.Did())
}

func TestDataIsHeldToTheSchema(t *testing.T) {
	r := newTrial(t, `<p>Price: 12</p>`, func(p Prompt) any {
		plan := Pass("It costs 12.", "Price: 12")
		plan["finish"].(Object)["data"] = []any{Object{"price": "twelve"}, `{"price": 12, "note": null}`}[p.N]
		return plan
	})
	r.goal.Schema = json.RawMessage(`{"type":"object","properties":{"price":{"type":"number"},"note":{"type":"string"}},"required":["price"]}`)
	assert.JSONEq(t, `{"price":12}`, string(r.pass().Data))
	assert.Contains(t, r.lastPlan(), "at '/price': got string, want number")
}

func TestAPromptThatIsTooLongIsSentSmaller(t *testing.T) {
	r := newTrial(t, strings.Repeat("<p>Some words of a long page.</p>", 2000), func(p Prompt) any {
		if len(p.User) > 6000 {
			return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, `{"error":{"message":"This model's maximum context length is 4096 tokens","code":"context_length_exceeded"}}`, http.StatusBadRequest)
			})
		}
		return Pass("Read.", "long page")
	})
	r.pass()
	assert.Len(t, r.model.Prompts(""), 5, "each of the two that are refused is also tried without its schema")
}

func TestATimeoutEndsTheRunWithWhatItHasGathered(t *testing.T) {
	r := newTrial(t, `<p>Code: K-9</p>`, func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_text", "target", `label "Code"`)))
		}
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	})
	r.config.Timeout = 15 * time.Second
	result := r.run()
	assert.EqualValues(t, "time_limit", result.Cause.Kind)
	assert.Len(t, result.Extracted, 1)
}

func TestACustomNodeSeesEachTaskAndKeepsItsOwnValues(t *testing.T) {
	r := newTrial(t, form, fillForm)
	r.config.Extend = func(b *graph.Builder[nodes.State]) {
		b.InsertAfter(nodes.Report, "audit", func(_ context.Context, s nodes.State) (nodes.State, error) {
			data, err := json.Marshal(s)
			var restored nodes.State
			if err == nil {
				err = json.Unmarshal(data, &restored)
			}
			restored.Values = map[string]any{"seen": fmt.Sprint(s.Values["seen"], " ", s.Ledger[len(s.Ledger)-1].Type)}
			return restored, err
		})
	}
	assert.Equal(t, "<nil> action check", r.pass().Values["seen"])
}

func TestWithVisionThePlanPromptHasAScreenshot(t *testing.T) {
	r := newTrial(t, form, fillForm)
	r.config.Browser.Vision = true
	r.pass()
	prompt := r.model.Prompts("")[0]
	assert.Equal(t, 1, prompt.Images)
	assert.Contains(t, prompt.System, "browser_mouse_click_xy")
	assert.Less(t, len(prompt.System), 8000)
}

func TestBadSettingsKeepARunFromStarting(t *testing.T) {
	r := newTrial(t, form, fillForm)
	for want, spoil := range map[string]func(*agent.Config, *agent.Goal){
		"no goal":           func(_ *agent.Config, g *agent.Goal) { g.Text = " " },
		"run ID":            func(_ *agent.Config, g *agent.Goal) { g.RunID = "../x" },
		"not a JSON Schema": func(_ *agent.Config, g *agent.Goal) { g.Schema = []byte(`{"type":"text"}`) },
		"no model":          func(c *agent.Config, _ *agent.Goal) { c.Planner.Model = nil },
		"no browser at":     func(c *agent.Config, _ *agent.Goal) { c.Browser.Within, c.Browser.BrowserPath = nil, "/no/such/chrome" },
		"no such file":      func(c *agent.Config, _ *agent.Goal) { c.Browser.Files = []string{"missing.txt"} },
		"hold %s":           func(c *agent.Config, _ *agent.Goal) { c.Browser.SearchURLs = []string{r.site.URL} },
	} {
		config, goal := r.config, r.goal
		spoil(&config, &goal)
		_, err := agent.Run(t.Context(), config, goal)
		require.ErrorIs(t, err, agent.ErrNotStarted)
		require.ErrorContains(t, err, want)
	}
	assert.Empty(t, r.model.Prompts(""))
}
