// Lists times the reading of a paged list beside a Playwright script, and a loop over its items.
package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const perPage = 20

const export = `version: 2
goal: Export all items
steps:
  - tool: read_list
    args: {next: link "Next", fields: [{name: title, example: Item 1}, {name: state, example: open}]}
    as: items
`

const checkEach = `  - for_each: items
    check: {expr: item.state == "open"}
`

//go:embed playwright.js
var script string

func main() {
	fmt.Println("items, a Playwright script, graphrun; then a loop over them, and its largest checkpoint")
	for _, count := range []int{1000, 10_000} {
		s := newSite(count)
		peer := exec.Command("node", "-e", script, must.Get(installed.Browser("")), s.URL)
		peer.Dir, peer.Stderr = "../executor/scripts", os.Stderr
		expect(count, must.Get(strconv.Atoi(strings.TrimSpace(string(must.Get(peer.Output()))))))
		floor := <-s.took

		var items []any
		must.Do(json.Unmarshal(replay(export, s.URL, nil).Data, &items))
		expect(count, len(items))
		ours := <-s.took

		store := new(measuredStore)
		expect(count, len(replay(export+checkEach, s.URL, store).Items))
		fmt.Printf("%d\t%.1f s\t%.1f s, %.2fx\t%d bytes\n", count, floor.Seconds(), ours.Seconds(), ours.Seconds()/floor.Seconds(), store.largest)
		s.Close()
	}
}

func expect(want, got int) {
	if got != want {
		log.Fatalf("%d items were read, and not %d", got, want)
	}
}

func replay(text, url string, store graph.Store) agent.Result {
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	result := must.Get(agent.Run(context.Background(), agent.Config{StateDir: dir, Store: store}, agent.Goal{Recipe: must.Get(recipe.Parse([]byte(text))), URL: url}))
	if result.Status != planner.Passed {
		log.Panic(result.Reason)
	}
	return result
}

// A measuredStore notes the size of the largest checkpoint.
type measuredStore struct {
	graph.MemoryStore
	largest int
}

func (s *measuredStore) Save(ctx context.Context, c graph.Checkpoint) error {
	if !strings.Contains(c.Run, "/") && c.Next != graph.End {
		s.largest = max(s.largest, len(c.State)+len(c.Journal))
	}
	return s.MemoryStore.Save(ctx, c)
}

// A site times each reading, from the request for its first page to that for its last.
type site struct {
	*httptest.Server
	took chan time.Duration
}

func newSite(count int) *site {
	s := &site{took: make(chan time.Duration, 3)}
	var started atomic.Int64
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
		if page == 1 {
			started.Store(time.Now().UnixNano())
		}
		fmt.Fprint(w, `<!doctype html><link rel=icon href="data:,"><h1>Items</h1><div class=list>`)
		for i := (page-1)*perPage + 1; i <= page*perPage; i++ {
			fmt.Fprintf(w, `<div class=item><a class=title href=/items/%d>Item %[1]d</a> <span class=state>open</span></div>`, i)
		}
		if page*perPage < count {
			fmt.Fprintf(w, `</div><a href="?page=%d">Next</a>`, page+1)
		} else {
			s.took <- time.Since(time.Unix(0, started.Load()))
		}
	}))
	return s
}
