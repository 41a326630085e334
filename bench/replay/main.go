// Replay measures a batch of replays: tasks a minute by workers, and memory over many tasks.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/internal/batch"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const saveName = `version: 1
goal: Save a name
vars: {name: Ann}
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}}
  - {tool: browser_click, target: {role: button, name: Save}}
checks: ['Saved {{name}}']`

func main() {
	soak := flag.Int("soak", 0, "in place of the rates, run this many tasks and print the memory as they go")
	flag.Parse()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post><input aria-label=Name name=name><button>Save</button></form><p>Saved %s`, r.FormValue("name"))
	}))
	defer site.Close()
	if *soak > 0 {
		run(site.URL, 2, *soak, func(done int) {
			if done%max(1, *soak/10) == 0 {
				own, all := memory()
				fmt.Printf("after %d tasks: %d MB in Go, %d MB with the servers and browsers\n", done, own, all)
			}
		})
		return
	}
	const tasks = 24
	for _, workers := range []int{1, 2, 4} {
		started := time.Now()
		run(site.URL, workers, tasks, func(int) {})
		fmt.Printf("%d workers: %.0f tasks a minute, start-up included\n", workers, tasks/time.Since(started).Minutes())
	}
}

func run(url string, workers, count int, after func(done int)) {
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	saved, tasks, done := must.Get(recipe.Parse([]byte(saveName))), make(chan batch.Task, count), 0
	for i := range count {
		tasks <- batch.Task{ID: strconv.Itoa(i), Goal: agent.Goal{URL: url, Recipe: saved, Vars: map[string]string{"name": fmt.Sprint("N", i)}}}
	}
	close(tasks)
	b := batch.Batch{Config: agent.Config{StateDir: dir}, Workers: workers, Results: must.Get(batch.OpenResults(filepath.Join(dir, "out"), dir, false, false))}
	b.OnResult = func(_ batch.Task, result agent.Result, _ bool) {
		if result.Status != planner.Passed {
			log.Fatal(result.Reason)
		}
		done++
		after(done)
	}
	must.Do(b.Run(context.Background(), tasks))
}

// memory returns the resident megabytes of this process, and of it with all its descendants.
func memory() (own, all int) {
	family := map[string]bool{strconv.Itoa(os.Getpid()): true}
	for line := range strings.Lines(string(must.Get(exec.Command("ps", "-eo", "pid=,ppid=,rss=", "--forest").Output()))) {
		if f := strings.Fields(line); family[f[0]] || family[f[1]] {
			family[f[0]] = true
			if all += must.Get(strconv.Atoi(f[2])) / 1024; own == 0 {
				own = all
			}
		}
	}
	return own, all
}
