package nodes_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A node of your own can end a run, here before it has asked a model or touched a browser.
func ExampleNew() {
	b := nodes.New(nodes.Config{})
	b.InsertBefore(nodes.Think, "policy", func(_ context.Context, s nodes.State) (nodes.State, error) {
		if strings.Contains(s.Goal, "payroll") {
			s.Status, s.Reason = planner.Failed, "payroll is off limits"
		}
		return s, nil
	})
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	final, err := g.Run(context.Background(), nodes.State{Goal: "Export the payroll"})
	fmt.Println(final.Status, final.Reason, err)
	// Output: failed payroll is off limits <nil>
}

// A node just before ToolExecution sees each task, and may refuse it.
func ExampleRefuse() {
	site := agenttest.NewSite(agenttest.Pages{"/": `<a href="/payroll">Payroll</a>`})
	config := agent.Config{Extend: func(b *graph.Builder[nodes.State]) {
		b.InsertBefore(nodes.ToolExecution, "veto", func(_ context.Context, s nodes.State) (nodes.State, error) {
			if task, ok := s.Task(); ok && strings.Contains(fmt.Sprint(task.Calls), "Payroll") {
				return s, nodes.Refuse("payroll is off limits")
			}
			return s, nil
		})
	}}
	config.Browser.InMemory = site
	config.Planner.Model = agenttest.NewModel(agenttest.Plan(agenttest.Act(agenttest.Click(`link "Payroll"`))), agenttest.GiveUp("failed", "I may not."))

	result, err := agent.Run(context.Background(), config, agent.Goal{Text: "Read the payroll", URL: "https://office.test/"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.History[0].Error, site.Opened())
	// Output: refused: payroll is off limits [https://office.test/]
}
