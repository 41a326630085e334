package recipe_test

import (
	"fmt"
	"log"

	"github.com/graphrun/graphrun/planner/recipe"
)

func ExampleParse() {
	r, err := recipe.Parse([]byte(`
version: 1
goal: Suspend {{who}}
vars: {who: Ann}
steps:
  - tool: browser_click
    target: {role: button, name: Suspend, context: ['{{who}}']}
checks: ['{{who}} is suspended']
`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Steps[0].Target, r.NeedsModel())
	// Output: button "Suspend" in "{{who}}" false
}
