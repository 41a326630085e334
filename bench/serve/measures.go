package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/coder/websocket"
	_ "modernc.org/sqlite"

	"github.com/graphrun/graphrun/bench/internal/family"
	"github.com/graphrun/graphrun/bench/internal/must"
)

// longQueue queues all its replays at once, and asks the site what came of each.
func longQueue(s *server, site *site, count int) {
	started := time.Now()
	runs := make([]run, count)
	for i := range runs {
		runs[i] = s.submit(`{"recipe": "save", "url": %q, "vars": {"name": "N%d"}}`, site.URL, i)
	}
	passed := 0
	for i, r := range runs {
		if s.await(r).Status == "passed" {
			passed++
		}
		if (i+1)%max(1, count/5) == 0 {
			use := family.Of(s.Process.Pid)
			fmt.Printf("after %d runs: %d MB in Go, %d MB with the servers and browsers\n", i+1, use.OwnMB, use.AllMB)
		}
	}
	times := map[int]int{}
	for i := range runs {
		times[min(2, site.timesSaved(fmt.Sprint("N", i)))]++
	}
	fmt.Printf("%d queued: %d passed, %d lost, %d doubled, %.0f a minute\n", count, passed, times[0], times[2], float64(count)/time.Since(started).Minutes())
}

// longList fills the store with copies of its first run, and times pages of the list.
func longList(s *server) {
	const fill = `WITH RECURSIVE n(i) AS (SELECT COUNT(*) + 1 FROM server_runs UNION ALL SELECT i + 1 FROM n WHERE i < $1)
		INSERT INTO server_runs SELECT i, 'copy' || i, NULL, status, ended, recipe, schedule, words, record, result
		FROM n, (SELECT * FROM server_runs WHERE status = 'passed' LIMIT 1)`
	db := must.Get(sql.Open("sqlite", filepath.Join(s.dir, "server.db")))
	defer db.Close()
	for _, size := range []int{1000, 100_000} {
		must.Get(db.Exec(fill, size))
		fmt.Printf("a page of %d runs:", size)
		for _, query := range []string{"limit=50", "before=100", "status=failed", "q=nowhere"} {
			times := make([]time.Duration, 51)
			for i := range times {
				started := time.Now()
				s.call("GET /runs?"+query, "", nil)
				times[i] = time.Since(started)
			}
			slices.Sort(times)
			fmt.Printf("  %s %v", query, times[len(times)/2].Round(10*time.Microsecond))
		}
		fmt.Println()
	}
}

const (
	movingPage = `<!doctype html><h1>Clock</h1><p id=clock></p><script>setInterval(() => clock.textContent = Date.now(), 100)</script>`
	waitLong   = `{version: 1, goal: Wait, steps: [{tool: browser_wait_for, args: {time: 25}}], checks: [Clock]}`
)

// liveView compares the processor time of one run on a page that keeps changing: before, while and after it is watched.
func liveView(s *server, site *site) {
	const span, pause = 4 * time.Second, 3 * time.Second
	r := s.submit(`{"recipe": "wait", "url": %q}`, site.URL+"/moving")
	measure := func() time.Duration {
		time.Sleep(pause)
		before := family.Of(s.Process.Pid).CPU
		time.Sleep(span)
		return family.Of(s.Process.Pid).CPU - before
	}
	time.Sleep(pause) // in which the browser starts
	never := measure()

	header := http.Header{"Authorization": {"Bearer " + s.token}}
	socket, _, err := websocket.Dial(context.Background(), s.url+"/runs/"+r.ID+"/live", &websocket.DialOptions{HTTPHeader: header}) //nolint:bodyclose // the socket has it
	must.Do(err)
	socket.SetReadLimit(-1)
	go func() {
		var err error
		for err == nil {
			_, _, err = socket.Read(context.Background())
		}
	}()
	watched := measure()
	must.Do(socket.CloseNow())
	left := measure()

	if s.call("GET /runs/"+r.ID, "", &r); r.Status != "running" {
		log.Panicf("the run was %s before it had been measured", r.Status)
	}
	s.await(r)
	fmt.Printf("processor time in %v of a run: never watched %v, watched %v, watched no longer %v\n", span, never, watched, left)
}
