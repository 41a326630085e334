package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"
)

// checkEach goes through a table. It fails for the first five rows, and skips those after the 500th, so that the run is soon made.
const checkEach = `
version: 3
goal: Check each ticket
steps:
  - {tool: read_table, args: {target: table}, as: tickets}
  - for_each: tickets
    when: number(item.Number) <= 500
    steps:
      - check: {expr: 'number(item.Number) > 5'}
`

func serveTable(w http.ResponseWriter, r *http.Request) {
	var rows int
	_, _ = fmt.Sscan(r.FormValue("rows"), &rows) // no number gives an empty table
	fmt.Fprint(w, `<!doctype html><html lang=en><table><tr><th>Number<th>Title`)
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(w, `<tr><td>%d<td>Ticket %[1]d`, i)
	}
}

// openRun makes a run of 100 items and one of 10,000, and times what the console asks for when it opens each.
// The baseline is the whole result, which grows with the items.
func openRun(s *server, site *site) {
	s.call("PUT /recipes/check", checkEach, nil)
	var runs []openedRun
	for _, size := range []int{100, 10_000} {
		r := s.await(s.submit(`{"recipe": "check", "url": "%s/table?rows=%d"}`, site.URL, size))
		for r.Status == "running" {
			r = s.await(r)
		}
		var details struct {
			Counts      map[string]int `json:"item_counts"`
			EventsAfter int            `json:"events_after"`
		}
		if s.call("GET /runs/"+r.ID+"/details", "", &details); details.Counts["failed"] != 5 || details.Counts["passed"]+details.Counts["skipped"] != size-5 {
			log.Panicf("the run of %d items has ended with %v", size, details.Counts)
		}
		runs = append(runs, openedRun{r.ID, details.EventsAfter})
	}
	compare(s, runs, "opening a run", "/details", "/items?status=failed&limit=25", "/events/latest?after=EVENT")
	compare(s, runs, "a page of all its items", "/items?after=50&limit=25")
	compare(s, runs, "a search of its items that finds nothing", "/items?q=nowhere")
	compare(s, runs, "its whole result", "")
}

// An openedRun has the number of the event after which its page begins. EVENT stands for that in a path.
type openedRun struct {
	id          string
	eventsAfter int
}

// compare asks for some paths of a small run and of a large one in turn, and prints the median times.
func compare(s *server, runs []openedRun, name string, paths ...string) {
	const rounds = 151
	times, sizes := make([][]time.Duration, len(runs)), make([]int, len(runs))
	for range rounds {
		for i, r := range runs {
			started := time.Now()
			sizes[i] = 0
			for _, path := range paths {
				var body json.RawMessage
				s.call("GET /runs/"+r.id+strings.Replace(path, "EVENT", fmt.Sprint(r.eventsAfter), 1), "", &body)
				sizes[i] += len(body)
			}
			times[i] = append(times[i], time.Since(started))
		}
	}
	median := func(i int) time.Duration { return slices.Sorted(slices.Values(times[i]))[rounds/2] }
	fmt.Printf("%s, with 100 and 10,000 items: %v and %v, a ratio of %.2f; %d and %d bytes\n",
		name, median(0).Round(10*time.Microsecond), median(1).Round(10*time.Microsecond), float64(median(1))/float64(median(0)), sizes[0], sizes[1])
}
