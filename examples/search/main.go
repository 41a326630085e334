// Search looks a topic up on the web, and summarises the top two articles:
//
//	OPENAI_API_KEY=… go run ./examples/search "state graphs"
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner/provider"
)

func main() {
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	var config agent.Config
	config.Planner.Model = model
	config.Browser.SearchURLs = strings.Fields(os.Getenv("GRAPHRUN_SEARCH_URL")) // if empty, the default engines

	result, err := agent.Run(context.Background(), config, agent.Goal{
		Text: "search {{topic}}, summarise top 2 articles",
		Vars: map[string]string{"topic": strings.Join(os.Args[1:], " ")},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Answer)
}
