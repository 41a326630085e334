// Customtool gives the model a Go function, and gets its result as a struct:
//
//	OPENAI_API_KEY=… go run ./examples/customtool https://shop.example/kettle
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner/provider"
)

type price struct {
	Net float64 `json:"net" jsonschema:"the price before tax"`
}

type offer struct {
	Product string  `json:"product"`
	Gross   float64 `json:"gross"`
}

func withTax(_ context.Context, p price) (float64, error) { return p.Net * 1.25, nil }

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: customtool URL")
	}
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	var config agent.Config
	config.Planner.Model = model
	config.Browser.Tools = []executor.Tool{agent.NewTool("with_tax", "adds our tax to a price", withTax)}

	found, result, err := agent.RunAs[offer](context.Background(), config, agent.Goal{Text: "What does this product cost with tax?", URL: os.Args[1]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %+v\n", result.Status, found)
}
