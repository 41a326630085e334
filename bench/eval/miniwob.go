package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/executor"
)

// needSight lists the tasks that turn on a colour, a shape or a place on the screen. It is model-labelled.
var needSight = strings.Fields(`
	bisect-angle chase-circle circle-center click-color click-shades click-shape count-shape count-sides
	drag-circle drag-cube drag-shapes drag-shapes-2 drag-single-shape draw-circle draw-line find-midpoint
	grid-coordinate hot-cold hover-shape identify-shape moving-items number-checkboxes right-angle simon-says
	tic-tac-toe use-colorwheel-2 visual-addition`)

//go:embed miniwob.js
var episodeScript string

// miniwob returns the tasks that need no sight, in an order drawn by the given seed.
// The browser reads each episode's goal before an agent opens it.
func miniwob(dir string, draw uint64, browser *executor.Browser) ([]task, error) {
	pages, _ := filepath.Glob(filepath.Join(dir, "miniwob", "*.html"))
	if len(pages) == 0 {
		return nil, fmt.Errorf("there is no MiniWoB++ in %q: `make eval` fetches it", dir)
	}
	var tasks []task
	for _, page := range pages {
		name := strings.TrimSuffix(filepath.Base(page), ".html")
		if slices.Contains(needSight, name) {
			continue
		}
		tasks = append(tasks, task{name, func(ctx context.Context, seed int) (*episode, error) {
			site, err := serveEpisode(ctx, dir, name, seed)
			if err != nil {
				return nil, err
			}
			goal, err := site.readGoal(ctx, browser)
			return &episode{goal: goal, url: site.url, over: site.over, check: site.check}, err
		}})
	}
	rand.New(rand.NewPCG(draw, 0)).Shuffle(len(tasks), func(i, j int) { tasks[i], tasks[j] = tasks[j], tasks[i] })
	return tasks, nil
}

// An episodeSite serves one task page, and keeps the first score that it reports.
type episodeSite struct {
	url   string
	goals chan string
	over  chan struct{}
	once  sync.Once
	score float64
}

func serveEpisode(ctx context.Context, dir, name string, seed int) (*episodeSite, error) {
	path := "/miniwob/" + name + ".html"
	page, err := os.ReadFile(filepath.Join(dir, path))
	if err != nil {
		return nil, err
	}
	site := &episodeSite{goals: make(chan string, 1), over: make(chan struct{})}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(dir)))
	mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "%s<script>%s</script>", page, strings.Replace(episodeScript, "SEED", strconv.Itoa(seed), 1))
	})
	mux.HandleFunc("POST /goal", func(_ http.ResponseWriter, r *http.Request) {
		goal, _ := io.ReadAll(r.Body)
		select {
		case site.goals <- string(goal):
		default:
		}
	})
	mux.HandleFunc("POST /score", func(_ http.ResponseWriter, r *http.Request) {
		site.once.Do(func() {
			_, _ = fmt.Fscan(r.Body, &site.score)
			close(site.over)
		})
	})
	site.url = serve(ctx, mux) + path
	return site, nil
}

func (s *episodeSite) readGoal(ctx context.Context, browser *executor.Browser) (string, error) {
	reader, err := executor.Open(ctx, executor.Config{Within: browser})
	if err != nil {
		return "", err
	}
	defer reader.Close()
	if _, err := reader.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": s.url}}, nil); err != nil {
		return "", err
	}
	select {
	case goal := <-s.goals:
		return goal, nil
	case <-time.After(time.Minute):
		return "", errors.New("the page gave no goal")
	}
}

// check asks for the whole reward: some tasks give a part of it for a wrong answer.
func (s *episodeSite) check(string) error {
	select {
	case <-s.over:
	case <-time.After(time.Second): // for a score that is on its way
		return errors.New("the episode did not end")
	}
	if s.score < 1 {
		return fmt.Errorf("the reward is %.2g", s.score)
	}
	return nil
}

// serve serves on loopback until the context ends, and returns the address.
func serve(ctx context.Context, handler http.Handler) string {
	server := httptest.NewServer(handler)
	context.AfterFunc(ctx, server.Close)
	return server.URL
}
