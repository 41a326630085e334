package main

import (
	"log"
	"strings"
	"testing"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
)

func TestARunThatWasCutOffGoesOnAtTheNextStartAndOrdersOnce(t *testing.T) {
	site := agenttest.NewSite(agenttest.Pages{
		"/":            `<form method="post" action="/lamp"><button>Reserve</button></form><form method="post" action="/delete"><button>Delete account</button></form>`,
		"/lamp":        `<p>The lamp is yours</p>`,
		"POST /lamp":   `<p>The lamp is yours</p>`,
		"POST /delete": `<p>Your account is gone</p>`,
	})
	config := agent.Config{StateDir: t.TempDir()}
	config.Browser.InMemory = site
	startUp := func(input, want string, replies ...agenttest.Object) {
		t.Helper()
		var out strings.Builder
		config.Planner.Model = agenttest.NewModel(replies...)
		serve(t.Context(), config, readGoals(strings.NewReader(input)), log.New(&out, "", 0))
		if got := out.String(); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	press := func(button string) agenttest.Object { return agenttest.Plan(agenttest.Act(agenttest.Click(button))) }
	const lamp = `{"run_id": "lamp", "text": "Reserve the lamp", "url": "https://shop.test/"}`

	startUp(`{"run_id": "quit", "text": "Quit", "url": "https://shop.test/"}`, "quit waits", press(`button "Delete account"`))
	startUp(lamp, "lamp was cut off", press(`button "Reserve"`)) // the model has no second reply
	startUp("", "lamp passed", agenttest.Pass("It is reserved.", "The lamp is yours",
		agenttest.Act(agenttest.Call("browser_navigate", "url", "https://shop.test/lamp"))))
	startUp("", "")
	startUp(lamp, "lamp could not start")
	if len(site.Sent()) != 1 {
		t.Error("the site was sent", site.Sent())
	}
}
