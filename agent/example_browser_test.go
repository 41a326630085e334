// An example cannot skip itself, so this tag keeps those that need a browser out of `make quick`.

//go:build !quick

package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A recipe needs no model. To have a goal planned, set Config.Planner.Model and Goal.Text.
func ExampleRun() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><p>Seats left: 14</p>`)
	}))
	defer site.Close()

	seats, err := recipe.Parse([]byte(`
version: 1
goal: Read how many seats are left
steps:
  - {tool: read_text, args: {target: label "Seats left"}, as: Seats}
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	result, err := agent.Run(context.Background(), agent.Config{}, agent.Goal{Recipe: seats, URL: site.URL})
	fmt.Println(result.Status, result.Answer, err)
	// Output: passed - Seats: 14 <nil>
}
