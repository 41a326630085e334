//go:build unix

// Package giteatest runs a real Gitea on loopback, which tests seed and judge through its API. `scripts/apps.sh` installs it.
package giteatest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The one account, which is an administrator's.
const (
	User     = "tester"
	Password = "correct-horse-7"
)

const settings = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`

// A Gitea is a running server.
type Gitea struct {
	URL string
	t   testing.TB
}

// Start runs an empty Gitea until the test ends.
func Start(t testing.TB) *Gitea {
	dir, err := os.MkdirTemp("", "gitea-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	port := freePort(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "app.ini"), fmt.Appendf(nil, settings, dir, port), 0o600))
	gitea := programIn(t, dir)

	for _, args := range [][]string{{"migrate"}, {"admin", "user", "create", "--admin", "--username", User, "--password", Password, "--email", "tester@example.org", "--must-change-password=false"}} {
		output, err := gitea(args...).CombinedOutput()
		require.NoError(t, err, string(output))
	}
	server := gitea("web")
	require.NoError(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})

	g := &Gitea{URL: fmt.Sprint("http://127.0.0.1:", port), t: t}
	require.Eventually(t, func() bool {
		response, err := http.Get(g.URL + "/api/healthz")
		return err == nil && response.Body.Close() == nil
	}, time.Minute, 100*time.Millisecond)
	return g
}

// programIn returns what makes Gitea's commands. Gitea refuses to run as root, so root runs a copy as nobody.
func programIn(t testing.TB, dir string) func(args ...string) *exec.Cmd {
	_, here, _, _ := runtime.Caller(0)
	program, err := os.ReadFile(filepath.Join(filepath.Dir(here), "../../../.cache/gitea/bin/gitea"))
	require.NoError(t, err, "run scripts/apps.sh")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "gitea"), program, 0o755))
	var as *syscall.Credential
	if os.Getuid() == 0 {
		const nobody = 65534
		as = &syscall.Credential{Uid: nobody, Gid: nobody}
		require.NoError(t, os.Chown(dir, nobody, nobody))
		require.NoError(t, os.Chown(filepath.Join(dir, "app.ini"), nobody, nobody))
	}
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(dir, "gitea"), append([]string{"--config", filepath.Join(dir, "app.ini")}, args...)...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: as}
		cmd.Env = []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "USER=gitea"}
		return cmd
	}
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// API makes a request to a path below /api/v1, and decodes its answer into result unless that is nil.
func (g *Gitea) API(method, path string, body, result any) {
	g.t.Helper()
	data, _ := json.Marshal(body)
	request, err := http.NewRequest(method, g.URL+"/api/v1"+path, bytes.NewReader(data))
	require.NoError(g.t, err)
	request.SetBasicAuth(User, Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	require.NoError(g.t, err)
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	require.Less(g.t, response.StatusCode, http.StatusBadRequest, string(answer))
	if result != nil {
		require.NoError(g.t, json.Unmarshal(answer, result))
	}
}

// An Issue is what the API says of one.
type Issue struct {
	Number int
	Title  string
	State  string
	Labels []struct{ Name string }
}

// Repository makes a repository with the labels bug, stale and docs, and an issue for each title. It returns its address.
// A title's labels are what labelsOf gives for its index.
func (g *Gitea) Repository(name string, titles []string, labelsOf func(i int) []string) string {
	g.API(http.MethodPost, "/user/repos", map[string]any{"name": name, "auto_init": true}, nil)
	path, ids := "/repos/"+User+"/"+name, map[string]int{}
	for _, label := range []string{"bug", "stale", "docs"} {
		var made struct{ ID int }
		g.API(http.MethodPost, path+"/labels", map[string]any{"name": label, "color": "#cc3333"}, &made)
		ids[label] = made.ID
	}
	for i, title := range titles {
		labels := []int{}
		for _, label := range labelsOf(i) {
			labels = append(labels, ids[label])
		}
		g.API(http.MethodPost, path+"/issues", map[string]any{"title": title, "labels": labels}, nil)
	}
	return g.URL + "/" + User + "/" + name
}

// Issues returns a repository's issues in a state: open, closed or all.
func (g *Gitea) Issues(repository, state string) (all []Issue) {
	for page := 1; ; page++ {
		var issues []Issue
		g.API(http.MethodGet, fmt.Sprintf("/repos/%s/%s/issues?state=%s&limit=50&page=%d", User, repository, state, page), nil, &issues)
		if len(issues) == 0 {
			return all
		}
		all = append(all, issues...)
	}
}
