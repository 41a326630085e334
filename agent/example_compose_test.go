package agent_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/tmc/langchaingo/tools"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
)

// The state of this graph is a question, and then its answer.
func ExampleNode() {
	var config agent.Config
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{"/": `<p>Open from nine</p>`})
	config.Planner.Model = agenttest.NewModel(agenttest.Pass("At nine.", "Open from nine"))

	b := graph.New[string]()
	b.AddNode("look up", agent.Node(config,
		func(question string) agent.Goal { return agent.Goal{Text: question, URL: "https://shop.test/"} },
		func(_ string, result agent.Result) (string, error) { return result.Answer, nil }))
	b.AddEdge(graph.Start, "look up")
	b.AddEdge("look up", graph.End)
	g, _ := b.Compile()

	fmt.Println(g.Run(context.Background(), "When does the shop open?"))
	// Output: At nine. <nil>
}

func ExampleAsTool() {
	var config agent.Config
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{"/": `<p>Open from nine</p>`})
	config.Planner.Model = agenttest.NewModel(agenttest.Pass("At nine.", "Open from nine"))

	toolbox := []tools.Tool{agent.AsTool("shop", "Does a task on the shop's site.", config, agent.Goal{URL: "https://shop.test/"})}
	fmt.Println(toolbox[0].Call(context.Background(), "When does the shop open?"))
	// Output: At nine. <nil>
}

func ExampleLangChainTool() {
	calculator := agent.LangChainTool(tools.Calculator{})
	calculator.ReadOnly = true // so that a dry run may call it

	var config agent.Config
	config.Browser.Tools = []executor.Tool{calculator}
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{"/": `<p>12 boxes of 144</p>`})
	config.Planner.Model = agenttest.NewModel(
		agenttest.Plan(agenttest.Retrieve(agenttest.Call("calculator", "input", "12 * 144"))),
		agenttest.Pass("There are 1728.", "1728"),
	)
	result, err := agent.Run(context.Background(), config, agent.Goal{Text: "How many are there?", URL: "https://shop.test/"})
	fmt.Println(result.Status, string(result.Data), err)
	// Output: passed "1728" <nil>
}

// A run that a fault has cut off is unfinished.
func ExampleUnfinished() {
	config := agent.Config{Store: new(graph.MemoryStore)}
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{"/": `<a href="/">Home</a>`})
	config.Planner.Model = agenttest.NewModel(agenttest.Plan(agenttest.Act(agenttest.Click(`link "Home"`)))) // and then it has no reply

	ctx := context.Background()
	_, err := agent.Run(ctx, config, agent.Goal{RunID: "tour", Text: "Look around", URL: "https://shop.test/"})
	fmt.Println(err != nil && !errors.Is(err, agent.ErrNotStarted))
	fmt.Println(agent.Unfinished(ctx, config))
	// Output:
	// true
	// [tour] <nil>
}
