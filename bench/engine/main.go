// Engine times a step of a four-node cycle in graphrun's engine and its peers.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"

	"github.com/cloudwego/eino/compose"
	"github.com/looplab/fsm"

	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

const steps = 400 // in one run

var names = []string{"a", "b", "c", "d"}

func count(_ context.Context, n int) (int, error) { return n + 1, nil }

//go:embed langgraph_peer.py
var langgraph string

func main() {
	python := flag.String("python", "python3", "a Python that has LangGraph")
	testing.Init()
	flag.Parse()
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	ctx := context.Background()
	sqlite := must.Get(sqlstore.Open(ctx, filepath.Join(dir, "graph.db")))
	defer sqlite.Close()

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "a step\tµs\tallocations\tratio to graph")
	row := func(name string, micros float64, allocations string, ours float64) {
		fmt.Fprintf(table, "%s\t%.2f\t%s\t%.1fx\n", name, micros, allocations, micros/ours)
	}
	peer := func(mode string) float64 {
		cmd := exec.Command(*python, "-c", langgraph, mode, strconv.Itoa(steps), dir)
		cmd.Stderr, cmd.Env = os.Stderr, append(os.Environ(), "LANGSMITH_TRACING=false")
		return must.Get(strconv.ParseFloat(strings.TrimSpace(string(must.Get(cmd.Output()))), 64))
	}
	for _, mode := range []struct {
		name  string
		store graph.Store
	}{{"no store", nil}, {"memory", new(graph.MemoryStore)}, {"SQLite", sqlite}} {
		ours, allocations := measure(engine(ctx, mode.store))
		row("graph, "+mode.name, ours, allocations, ours)
		if mode.store == nil {
			micros, allocations := measure(bare(ctx))
			row("bare fsm loop", micros, allocations, ours)
			micros, allocations = measure(eino(ctx))
			row("Eino", micros, allocations, ours)
		}
		row("LangGraph, "+mode.name, peer(mode.name), "", ours)
	}
}

func measure(run func() int) (micros float64, allocations string) {
	result := testing.Benchmark(func(b *testing.B) {
		for b.Loop() {
			if n := run(); n != steps {
				log.Fatalf("a run took %d steps, not %d", n, steps)
			}
		}
	})
	return float64(result.NsPerOp()) / steps / 1000, fmt.Sprintf("%.1f", float64(result.AllocsPerOp())/steps)
}

func engine(ctx context.Context, store graph.Store) func() int {
	b, last := graph.New[int](), graph.Start
	for _, name := range names {
		b.AddNode(name, count)
		b.AddEdge(last, name)
		last = name
	}
	b.AddConditionalEdges(last, func(n int) string { return strconv.FormatBool(n < steps) }, map[string]string{"true": "a", "false": graph.End})
	g, runs := must.Get(b.Compile()), 0
	return func() int {
		runs++
		return must.Get(g.Run(ctx, 0, graph.WithStore(store, strconv.Itoa(runs))))
	}
}

func bare(ctx context.Context) func() int {
	var events fsm.Events
	for i, name := range names {
		events = append(events, fsm.EventDesc{Name: "next", Src: []string{name}, Dst: names[(i+1)%len(names)]})
	}
	return func() (n int) {
		for machine := fsm.NewFSM("a", events, nil); n < steps && machine.Event(ctx, "next") == nil; {
			n++
		}
		return n
	}
}

func eino(ctx context.Context) func() int {
	g, last := compose.NewGraph[int, int](), compose.START
	for _, name := range names {
		must.Do(g.AddLambdaNode(name, compose.InvokableLambda(count)))
		must.Do(g.AddEdge(last, name))
		last = name
	}
	must.Do(g.AddBranch(last, compose.NewGraphBranch(func(_ context.Context, n int) (string, error) {
		if n < steps {
			return "a", nil
		}
		return compose.END, nil
	}, map[string]bool{"a": true, compose.END: true})))
	runnable := must.Get(g.Compile(ctx, compose.WithMaxRunSteps(2*steps)))
	return func() int { return must.Get(runnable.Invoke(ctx, 0)) }
}
