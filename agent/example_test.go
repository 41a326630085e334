package agent_test

import (
	"context"
	"fmt"

	"github.com/graphrun/graphrun/agent"
)

func ExampleNewTool() {
	type price struct {
		Net float64 `json:"net"`
	}
	withTax := agent.NewTool("with_tax", "adds the tax to a price", func(_ context.Context, p price) (float64, error) {
		return p.Net * 1.25, nil
	})
	gross, err := withTax.Run(context.Background(), []byte(`{"net": 40}`))
	fmt.Println(string(gross), err)
	// Output: 50 <nil>
}
