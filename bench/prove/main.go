// Prove measures what a recording adds to a run, and how long a proof takes beside a replay on the site.
//
// The run is a replay, since that spends no time waiting for plans.
// A run in which a model plans takes longer, so the recording's share of it is smaller still.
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
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const closeOpenTickets = `version: 3
goal: Close the open tickets
steps:
  - {tool: read_table, args: {target: table}, as: tickets}
  - for_each: tickets
    when: item.State == "open"
    steps:
      - {tool: browser_click, target: {role: link, name: '{{item.Ticket}}'}}
      - {tool: browser_type, target: {role: textbox, name: Note}, args: {text: Done}}
      - {tool: browser_click, target: {role: button, name: Close}}
      - check: {text: '{{item.Ticket}} is closed'}`

func main() {
	rounds := flag.Int("rounds", 9, "how often to measure each")
	latency := flag.Duration("latency", 20*time.Millisecond, "how long the site takes to answer")
	flag.Parse()
	ctx := context.Background()
	site := httptest.NewServer(&desk{latency: *latency})
	defer site.Close()
	warm := must.Get(executor.Open(ctx, executor.Config{}))
	defer warm.Close()

	config := agent.Config{StateDir: must.Get(os.MkdirTemp("", "bench")), Approval: nodes.Approval{Mode: nodes.Auto}}
	defer os.RemoveAll(config.StateDir)
	config.Browser = executor.Config{Within: warm, Secrets: executor.Secrets{{Name: "PASSWORD", Value: "correct-horse-42"}}}
	saved := must.Get(recipe.Parse([]byte(closeOpenTickets)))
	saved.URL = site.URL + "/start"

	var recordedRun string
	run := func(records bool) {
		result := must.Get(agent.Run(ctx, config, agent.Goal{Recipe: saved, Recording: records}))
		if result.Status != planner.Passed {
			log.Panic(result.Reason)
		}
		if records {
			recordedRun = result.RunID
		}
	}
	prove := func() {
		if proof := must.Get(agent.Prove(ctx, config, recordedRun, saved)); proof.Verdict != agent.Proven {
			log.Panic(proof.Reason)
		}
	}

	run(true) // the first one also warms the browser
	times := medians(*rounds, func() { run(false) }, func() { run(true) }, prove)
	plain, recorded, proof := times[0], times[1], times[2]
	fmt.Printf("a replay of %d tickets: %v\n", openTickets, plain.Round(time.Millisecond))
	fmt.Printf("with a recording: %v, which is %.2f times as long\n", recorded.Round(time.Millisecond), recorded.Seconds()/plain.Seconds())
	fmt.Printf("its proof: %v, which is %.2f times as long\n", proof.Round(time.Millisecond), proof.Seconds()/plain.Seconds())
}

// medians takes the jobs in turn, and each round begins with another, so that a change in the machine's load meets all alike.
func medians(rounds int, jobs ...func()) []time.Duration {
	times := make([][]time.Duration, len(jobs))
	for round := range rounds {
		for turn := range jobs {
			job, started := (round+turn)%len(jobs), time.Now()
			jobs[job]()
			times[job] = append(times[job], time.Since(started))
		}
	}
	var medians []time.Duration
	for _, all := range times {
		slices.Sort(all)
		medians = append(medians, all[len(all)/2])
	}
	return medians
}

const tickets, openTickets = 40, 5

// A desk is a help desk whose pages share a script of 500 kB. Its address /start opens the first tickets again.
type desk struct {
	latency time.Duration
	closed  sync.Map
}

var script = func() string {
	var text strings.Builder
	for i := 0; text.Len() < 500_000; i++ {
		fmt.Fprintf(&text, "function widget%d(parent) { return parent.querySelector('.part-%[1]d') }\n", i)
	}
	return text.String()
}()

func (d *desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const head = `<!doctype html><link rel=icon href="data:,"><script src=/app.js></script>`
	time.Sleep(d.latency)
	name := r.FormValue("name")
	switch {
	case r.URL.Path == "/app.js":
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "max-age=3600")
		fmt.Fprint(w, script)
	case r.URL.Path == "/start":
		d.closed.Clear()
		http.Redirect(w, r, "/", http.StatusSeeOther)
	case r.Method == http.MethodPost:
		d.closed.Store(name, true)
		http.Redirect(w, r, "/?name="+name, http.StatusSeeOther)
	case r.URL.Path == "/ticket":
		fmt.Fprintf(w, head+`<h1>%s</h1><form method=post><label>Note <input name=note></label><button>Close</button></form>`, name)
	default:
		if fmt.Fprint(w, head); name != "" {
			fmt.Fprintf(w, `<p role=status>%s is closed</p>`, name)
		}
		fmt.Fprint(w, `<table><tr><th>Ticket<th>State`)
		for i := range tickets {
			name, state := fmt.Sprint("T-", 100+i), "closed"
			if _, isClosed := d.closed.Load(name); i < openTickets && !isClosed {
				state = "open"
			}
			fmt.Fprintf(w, `<tr><td><a href="/ticket?name=%s">%[1]s</a><td>%s`, name, state)
		}
	}
}
