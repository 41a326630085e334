// Package redminetest runs a real Redmine on loopback, which tests seed and judge through its API. `scripts/redmine.sh` installs it.
package redminetest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The administrator's account.
const (
	User     = "admin"
	Password = "correct-horse-8"
)

// A Redmine is a running server. It shows a guest nothing but its sign-in, and has ten issues on a page.
type Redmine struct {
	URL string
	t   testing.TB
}

// Start runs a Redmine with no projects until the test ends.
func Start(t testing.TB) *Redmine {
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(here), "../../..")
	program, database := filepath.Join(root, ".cache/redmine"), filepath.Join(t.TempDir(), "redmine.sqlite3")
	empty, err := os.ReadFile(filepath.Join(program, "empty.sqlite3"))
	require.NoError(t, err, "run scripts/redmine.sh")
	require.NoError(t, os.WriteFile(database, empty, 0o600))

	server := exec.Command("ruby", filepath.Join(filepath.Dir(here), "redmine.rb"), Password)
	server.Dir, server.Stderr = program, os.Stderr
	server.Env = append(os.Environ(), "RAILS_ENV=production", "REDMINE_INSTANCE=default", "DATABASE_URL=sqlite3:"+database)
	_, err = server.StdinPipe() // the server ends when this is closed
	require.NoError(t, err)
	output, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	address, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err, "Redmine did not start")
	return &Redmine{URL: strings.TrimSpace(address), t: t}
}

// API makes a request as the administrator, and decodes its answer into result unless that is nil.
func (r *Redmine) API(method, path string, body, result any) {
	r.t.Helper()
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, r.URL+path, bytes.NewReader(data))
	require.NoError(r.t, err)
	request.SetBasicAuth(User, Password)
	request.Header.Set("Content-Type", "application/json")
	request.Close = true // WEBrick is slow to answer on a connection that is kept open
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	require.Less(r.t, response.StatusCode, http.StatusBadRequest, string(answer))
	if result != nil {
		require.NoError(r.t, json.Unmarshal(answer, result))
	}
}

// Create posts an object of a kind, such as "issue", to a path such as /issues, and returns its ID.
func (r *Redmine) Create(path, kind string, fields map[string]any) int {
	r.t.Helper()
	var made map[string]struct{ ID int }
	r.API(http.MethodPost, path+".json", map[string]any{kind: fields}, &made)
	return made[kind].ID
}

// An Issue is what the API says of one.
type Issue struct {
	ID         int
	Subject    string
	AssignedTo struct{ Name string } `json:"assigned_to"`
}

// Issues returns the first 100 issues of all projects, the oldest first.
func (r *Redmine) Issues() []Issue {
	r.t.Helper()
	var all struct{ Issues []Issue }
	r.API(http.MethodGet, "/issues.json?status_id=*&sort=id&limit=100", nil, &all)
	return all.Issues
}

// EndSessions ends the administrator's sessions on the server, as Redmine does whenever a password is set.
func (r *Redmine) EndSessions() {
	r.API(http.MethodPut, "/users/1.json", map[string]any{"user": map[string]any{"password": Password}}, nil)
}
