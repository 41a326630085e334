// Replay measures a batch of replays: tasks a minute by workers, and memory over many tasks.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/bench/internal/family"
	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/bench/internal/program"
)

func main() {
	soak := flag.Int("soak", 0, "in place of the rates, run this many tasks and print the memory as they go")
	flag.Parse()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post><input aria-label=Name name=name><button>Save</button></form><p>Saved %s`, r.FormValue("name"))
	}))
	defer site.Close()
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	b := bench{program: program.Build(dir), dir: dir, url: site.URL}
	must.Do(os.WriteFile(filepath.Join(dir, "save.yaml"), []byte(program.SaveName), 0o600))

	if *soak > 0 {
		b.run(2, *soak, func(done, pid int) {
			if done%max(1, *soak/10) == 0 {
				use := family.Of(pid)
				fmt.Printf("after %d tasks: %d MB in Go, %d MB with the servers and browsers\n", done, use.OwnMB, use.AllMB)
			}
		})
		return
	}
	const tasks = 24
	for _, workers := range []int{1, 2, 4} {
		started := time.Now()
		b.run(workers, tasks, func(int, int) {})
		fmt.Printf("%d workers: %.0f tasks a minute, start-up included\n", workers, tasks/time.Since(started).Minutes())
	}
}

type bench struct{ program, dir, url string }

// run runs `graphrun batch`, and calls after when it reports a task.
func (b bench) run(workers, count int, after func(done, pid int)) {
	table := "name\n"
	for i := range count {
		table += fmt.Sprintf("N%d\n", i)
	}
	must.Do(os.WriteFile(filepath.Join(b.dir, "names.csv"), []byte(table), 0o600))
	batch := exec.Command(b.program, "batch", "names.csv", "--recipe", "save.yaml", "--url", b.url, "--headless",
		"--out", "out.jsonl", "--fresh", "--state-dir", "state", "--workers", strconv.Itoa(workers))
	batch.Dir = b.dir
	lines := bufio.NewScanner(must.Get(batch.StderrPipe()))
	must.Do(batch.Start())
	for done := 0; lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "✓") {
			done++
			after(done, batch.Process.Pid)
		}
	}
	must.Do(batch.Wait())
}
