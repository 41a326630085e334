// Jobs measures how long a replay takes to skip 1,000 items when its job remembers 100,000 keys, beside one that remembers only those 1,000.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const items, manyKeys = 1000, 100_000

const copyOrders = `version: 3
goal: Copy each new order
steps:
  - {tool: read_table, args: {target: table}, as: orders}
  - {for_each: orders, once: item.Number, tool: browser_click, target: {role: button, name: Copy}}`

func main() {
	rounds := flag.Int("rounds", 9, "how often to measure each")
	flag.Parse()
	ctx := context.Background()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><table><tr><th>Number<th>Buyer`)
		for _, key := range keys(items) {
			fmt.Fprintf(w, "<tr><td>%s<td>Ann", key)
		}
	}))
	defer site.Close()
	warm := must.Get(executor.Open(ctx, executor.Config{}))
	defer warm.Close()
	goal := agent.Goal{Recipe: must.Get(recipe.Parse([]byte(copyOrders))), URL: site.URL, Job: "orders"}

	// Each job has a database of its own, so that the small one is not slowed by the other's keys.
	var configs []agent.Config
	for _, count := range []int{items, manyKeys} {
		config := agent.Config{StateDir: must.Get(os.MkdirTemp("", "bench")), Browser: executor.Config{Within: warm}}
		defer os.RemoveAll(config.StateDir)
		if err := agent.SettleKeys(ctx, config, goal.Job, true, keys(count)...); err != nil {
			log.Panic(err)
		}
		configs = append(configs, config)
	}

	var replays, loops [2][]time.Duration
	for round := range *rounds {
		for turn := range configs {
			i := (round + turn) % len(configs)
			replay, loop := skipAll(ctx, configs[i], goal)
			replays[i], loops[i] = append(replays[i], replay), append(loops[i], loop)
		}
	}
	report("the whole replay", replays)
	report("its loop alone", loops)
}

// keys spreads so many keys evenly over the numbers up to manyKeys.
func keys(count int) (all []string) {
	for i := range count {
		all = append(all, fmt.Sprint("A-", i*(manyKeys/count)))
	}
	return all
}

// skipAll returns how long a replay took, and how much of that was its loop.
func skipAll(ctx context.Context, config agent.Config, goal agent.Goal) (replay, loop time.Duration) {
	var read time.Time
	config.OnProgress = func(p nodes.Progress) {
		if p.Kind == nodes.TaskFinished {
			read = time.Now()
		}
		if p.Kind == nodes.ItemFinished {
			loop = time.Since(read)
		}
	}
	started := time.Now()
	result := must.Get(agent.Run(ctx, config, goal))
	replay = time.Since(started)
	isNotSkipped := func(item nodes.Item) bool { return item.Status != nodes.Skipped }
	if result.Status != planner.Passed || len(result.Items) != items || slices.ContainsFunc(result.Items, isNotSkipped) {
		log.Panicf("the replay did not skip all %d items: %s", items, result.Reason)
	}
	return replay, loop
}

func report(what string, times [2][]time.Duration) {
	median := func(all []time.Duration) time.Duration { return slices.Sorted(slices.Values(all))[len(all)/2] }
	few, many := median(times[0]), median(times[1])
	fmt.Printf("%s: %v with %d keys, and %v with %d, which is %.2f times as long\n",
		what, few.Round(time.Millisecond), items, many.Round(time.Millisecond), manyKeys, many.Seconds()/few.Seconds())
}
