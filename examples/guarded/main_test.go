package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

var shop = agenttest.Pages{
	"/":          `<a href="/admin">Settings</a> <form method="post" action="/lamp"><button>Order</button></form>`,
	"/admin":     `<h1>Settings</h1>`,
	"POST /lamp": `<p>Your lamp is on its way</p>`,
}

var goal = agent.Goal{Text: "Order the lamp", URL: "https://shop.test/"}

func TestAnOrderIsSentOnlyAfterAYes(t *testing.T) {
	site, config := agenttest.NewSite(shop), newConfig()
	plan := agenttest.Pass("It is ordered.", "Your lamp is on its way", agenttest.Act(agenttest.Click(`button "Order"`)))
	config.Planner.Model = agenttest.NewModel(plan, plan) // a resumed run plans again
	config.Browser.InMemory = site
	config.Approval.Mode = nodes.Auto // so that only the node asks

	result, err := agent.Run(t.Context(), config, goal)
	if err != nil || result.Question == nil || len(site.Sent()) > 0 {
		t.Fatal("the run did not wait:", result.Status, err)
	}
	result, err = agent.Resume(t.Context(), config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	if err != nil || result.Status != planner.Passed || len(site.Sent()) != 1 {
		t.Fatal("the lamp was not ordered once:", result.Reason, site.Sent(), err)
	}
}

func TestWhatIsRefusedNeverReachesTheSiteAndTheModelIsToldWhy(t *testing.T) {
	order := agenttest.Plan(agenttest.Act(agenttest.Click(`button "Order"`)))
	model := agenttest.NewModel(
		agenttest.Plan(agenttest.Act(agenttest.Click(`link "Settings"`))),
		agenttest.Plan(agenttest.Read("/a", "/b", "/c", "/d")),
		order, order,
		agenttest.GiveUp("failed", "Nothing was allowed."),
	)
	site, config := agenttest.NewSite(shop), newConfig()
	config.Planner.Model, config.Browser.InMemory = model, site

	var asked []string
	result, err := runAsking(t.Context(), config, goal, func(q nodes.Question) nodes.Reply {
		asked = append(asked, q.Text)
		return nodes.Reply{Yes: false}
	})
	if err != nil || result.Status != planner.Failed || !slices.Equal(asked, []string{`May I press button "Order"?`}) {
		t.Fatal(result.Status, asked, err)
	}
	if !slices.Equal(slices.Compact(site.Opened()), []string{goal.URL}) || len(site.Sent()) > 0 {
		t.Error("the site saw", site.Opened(), site.Sent())
	}
	prompts := strings.Join(model.Prompts(), "\n")
	for _, words := range []string{"standard delivery", "the admin pages are off limits", "at most 3 pages", "the buyer said no"} {
		if !strings.Contains(prompts, words) {
			t.Errorf("the model was not told %q", words)
		}
	}
}
