package main

import (
	"testing"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/nodes"
)

func TestTheLetterIsWrittenAfterAYesAndOneCancellation(t *testing.T) {
	site := agenttest.NewSite(agenttest.Pages{
		"/":                      `<form method="post" action="/orders/17/cancel"><button>Cancel order</button></form>`,
		"POST /orders/17/cancel": `<p>Order 17 is cancelled</p>`,
	})
	plan := agenttest.Pass("It is cancelled.", "Order 17 is cancelled", agenttest.Act(agenttest.Click(`button "Cancel order"`)))
	var config agent.Config
	config.Planner.Model, config.Browser.InMemory = agenttest.NewModel(plan, plan), site
	g, err := newGraph(config)
	if err != nil {
		t.Fatal(err)
	}

	questions := 0
	done, err := handle(t.Context(), g, ticket{Shop: "https://shop.test/", Order: "17"}, func(nodes.Question) nodes.Reply {
		questions++
		return nodes.Reply{Yes: len(site.Sent()) == 0}
	})
	if err != nil || done.Letter != "Dear customer: It is cancelled." || questions != 1 || len(site.Sent()) != 1 {
		t.Fatal(done, questions, site.Sent(), err)
	}
}
