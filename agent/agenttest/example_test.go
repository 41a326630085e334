package agenttest_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// A custom node runs in the real graph, and the site says what it was sent.
func Example() {
	site := agenttest.NewSite(agenttest.Pages{
		"/":          `<form method="post" action="/join"><label>Name <input name="name"></label><button>Join</button></form>`,
		"POST /join": `<p>Welcome aboard</p>`,
	})
	model := agenttest.NewModel(agenttest.Pass("Ann has joined.", "Welcome aboard",
		agenttest.Act(agenttest.Type(`textbox "Name"`, "Ann"), agenttest.Click(`button "Join"`))))

	audit := func(_ context.Context, s nodes.State) (nodes.State, error) {
		fmt.Println("audit:", len(s.Ledger[len(s.Ledger)-1].Calls), "calls")
		return s, nil
	}
	config := agent.Config{Extend: func(b *graph.Builder[nodes.State]) { b.InsertAfter(nodes.Report, "audit", audit) }}
	config.Planner.Model = model
	config.Browser.InMemory = site

	result, err := agent.Run(context.Background(), config, agent.Goal{Text: "Join as Ann", URL: "https://club.test/"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, site.Opened(), site.Sent())
	// Output:
	// audit: 2 calls
	// passed [https://club.test/] [{https://club.test/join map[name:[Ann]]}]
}

// A risky press parks the run, and nothing is sent until it is resumed with a yes.
func Example_resume() {
	site := agenttest.NewSite(agenttest.Pages{
		"/":            `<form method="post" action="/delete"><button>Delete account</button></form>`,
		"POST /delete": `<p>Your account is gone</p>`,
	})
	plan := agenttest.Pass("It is deleted.", "Your account is gone", agenttest.Act(agenttest.Click(`button "Delete account"`)))

	config := agent.Config{Store: new(graph.MemoryStore)}
	config.Planner.Model = agenttest.NewModel(plan, plan) // a resumed run plans again
	config.Browser.InMemory = site

	ctx := context.Background()
	result, err := agent.Run(ctx, config, agent.Goal{Text: "Delete my account", URL: "https://club.test/"})
	fmt.Println(result.Status, len(site.Sent()), err)

	result, err = agent.Resume(ctx, config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	fmt.Println(result.Status, len(site.Sent()), err)
	// Output:
	// needs_human_review 0 <nil>
	// passed 1 <nil>
}

// Each page that is read gets the extraction that quotes it.
func ExampleExtraction() {
	var config agent.Config
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{
		"https://news.test/":     `<a href="/owls">Owls</a> <a href="/bees">Bees</a>`,
		"https://news.test/owls": `<h1>Owls</h1><p>Owls hunt at night.</p>`,
		"https://news.test/bees": `<h1>Bees</h1><p>Bees work by day.</p>`,
	})
	config.Planner.Model = agenttest.NewModel(
		agenttest.Plan(agenttest.Read(`link "Owls"`, `link "Bees"`)),
		agenttest.Extraction("night", "Owls hunt at night."),
		agenttest.Extraction("day", "Bees work by day."),
		agenttest.Pass("Owls by night, and bees by day.", "Owls hunt at night."),
	)
	result, err := agent.Run(context.Background(), config, agent.Goal{Text: "When is each awake?", URL: "https://news.test/"})
	fmt.Println(result.Status, string(result.Data), err)
	// Output: passed ["night","day"] <nil>
}

// A script calls a tool of your own, and the next prompt shows what the model has learnt from it.
func ExampleModel_Prompts() {
	type order struct {
		ID string `json:"id"`
	}
	owner := agent.NewTool("owner", "says whose order that is", func(_ context.Context, o order) (string, error) {
		return "Order " + o.ID + " is Ann's", nil
	})
	model := agenttest.NewModel(
		agenttest.Plan(agenttest.Retrieve(agenttest.Call("owner", "id", "17"))),
		agenttest.Pass("It is Ann's.", "Order 17 is Ann's"),
	)
	var config agent.Config
	config.Planner.Model = model
	config.Browser.InMemory = agenttest.NewSite(agenttest.Pages{"/": `<h1>Order 17</h1>`})
	config.Browser.Tools = []executor.Tool{owner}

	result, err := agent.Run(context.Background(), config, agent.Goal{Text: "Whose order is this?", URL: "https://shop.test/"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, strings.Contains(model.Prompts()[1], "Order 17 is Ann's"))
	// Output: passed true
}
