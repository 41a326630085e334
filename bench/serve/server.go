package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/bench/internal/must"
)

// A server is a running `graphrun serve`, and a client of it.
type server struct {
	*exec.Cmd
	dir, url, token string
}

func start(program, dir string) *server {
	s := &server{dir: dir, Cmd: exec.Command(program, "serve", "--http", "127.0.0.1:0", "--headless", "--state-dir", dir, "--max-queue", "100000")}
	output := must.Get(s.StderrPipe())
	must.Do(s.Start())
	address := regexp.MustCompile(`(http://\S+)/#token=(\S+)`)
	for lines := bufio.NewScanner(output); s.url == "" && lines.Scan(); {
		if found := address.FindStringSubmatch(lines.Text()); found != nil {
			s.url, s.token = found[1]+"/v1", found[2]
		}
	}
	go io.Copy(io.Discard, output) //nolint:errcheck // its log is not needed
	return s
}

func (s *server) stop() {
	must.Do(s.Process.Signal(os.Interrupt))
	_ = s.Wait() // an interrupt has its own exit code
}

// call decodes the reply into reply, unless that is nil.
func (s *server) call(route, body string, reply any) {
	method, path, _ := strings.Cut(route, " ")
	request := must.Get(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	must.Do(err)
	defer response.Body.Close()
	text := must.Get(io.ReadAll(response.Body))
	if response.StatusCode >= http.StatusBadRequest {
		log.Panicf("%s: %s", route, text)
	}
	if reply != nil {
		must.Do(json.Unmarshal(text, reply))
	}
}

type run struct {
	ID     string `json:"run_id"`
	Status string
}

func (s *server) submit(format string, args ...any) (r run) {
	s.call("POST /runs", fmt.Sprintf(format, args...), &r)
	return r
}

func (s *server) await(r run) run {
	s.call("GET /runs/"+r.ID+"?wait=10m", "", &r)
	return r
}
