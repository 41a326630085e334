// Serve measures `graphrun serve`: a long queue, a long list of runs, a run of many items, and a live view that nobody watches.
package main

import (
	"flag"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"

	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/bench/internal/program"
)

func main() {
	runs := flag.Int("runs", 1000, "how many replays to queue")
	onlyItems := flag.Bool("items", false, "measure only how fast a run of many items opens")
	flag.Parse()
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)

	site := newSite()
	defer site.Close()
	s := start(program.Build(dir), dir)
	defer s.stop()
	s.call("PUT /recipes/save", program.SaveName, nil)
	s.call("PUT /recipes/wait", waitLong, nil)

	if *onlyItems {
		openRun(s, site)
		return
	}
	liveView(s, site)
	longQueue(s, site, *runs)
	longList(s)
}

// A site counts how often each name was saved.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	saved map[string]int
}

func newSite() *site {
	s := &site{saved: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/moving", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, movingPage) })
	mux.HandleFunc("/table", serveTable)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PostFormValue("name")
		s.mu.Lock()
		defer s.mu.Unlock()
		s.saved[name]++
		fmt.Fprintf(w, `<!doctype html><form method=post><input aria-label=Name name=name><button>Save</button></form><p>Saved %s`, html.EscapeString(name))
	})
	s.Server = httptest.NewServer(mux)
	return s
}

func (s *site) timesSaved(name string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.saved[name]
}
