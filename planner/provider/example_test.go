package provider_test

import (
	"fmt"

	"github.com/graphrun/graphrun/planner/provider"
)

func ExampleNew() {
	variables := map[string]string{"ANTHROPIC_API_KEY": "…"} // a program would pass os.Getenv
	model, err := provider.New(provider.Config{Name: "anthropic:claude-sonnet-5-5", Getenv: func(name string) string { return variables[name] }})
	fmt.Println(model, err)
	// Output: anthropic:claude-sonnet-5-5 <nil>
}
