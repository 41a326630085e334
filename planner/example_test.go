package planner_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tmc/langchaingo/llms/fake"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

func ExampleNew() {
	model := fake.NewFakeLLM([]string{`{"summary": "Save it.", "tasks": [
		{"type": "action", "description": "Save", "calls": [{"tool": "browser_click", "args": {"target": "e2"}}]}]}`})

	plan, _, err := planner.New(planner.Config{Model: model}).Plan(context.Background(), planner.PlanRequest{
		Goal:  "Save the draft",
		Tools: executor.Config{}.BuiltInTools(),
		View:  executor.View{URL: "https://example.org/draft", Text: `button "Save" [ref=e2]`},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(plan.Thought, plan.Tasks[0].Calls[0].Tool)
	// Output: Save it. browser_click
}
