package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
)

// The tests run this binary again as graphrun itself.
func TestMain(m *testing.M) {
	if os.Getenv("AS_GRAPHRUN") != "" {
		main()
	}
	os.Exit(m.Run())
}

// A user has an empty working folder and no keys.
type user struct {
	t          *testing.T
	dir, state string
	env        []string
	input      string
}

// newUser returns a user whose commands may start a browser.
func newUser(t *testing.T) *user {
	program := browsertest.Need(t)
	u := newUserWithNoBrowser(t)
	if program != "" {
		u.env = append(u.env, "GRAPHRUN_BROWSER_PATH="+program)
	}
	return u
}

// newUserWithNoBrowser is for a test whose commands start none, and which `make quick` therefore runs.
func newUserWithNoBrowser(t *testing.T) *user {
	t.Parallel()
	u := &user{t: t, dir: t.TempDir(), state: t.TempDir()}
	for _, v := range os.Environ() {
		if name, _, _ := strings.Cut(v, "="); !strings.Contains(name, "API_") && !strings.HasPrefix(name, "GRAPHRUN_") && !strings.HasSuffix(name, "DISPLAY") {
			u.env = append(u.env, v)
		}
	}
	u.env = append(u.env, "AS_GRAPHRUN=1", "GORACE=atexit_sleep_ms=0", "GRAPHRUN_STATE_DIR="+u.state, "GRAPHRUN_SEARCH_URL=http://127.0.0.1:1/?q=%s")
	return u
}

func (u *user) model(script modeltest.Script) *modeltest.Model {
	model := modeltest.New(u.t, script)
	u.env = append(u.env, "GRAPHRUN_MODEL=compat:scripted", "GRAPHRUN_BASE_URL="+model.URL)
	return model
}

func (u *user) write(name, content string) {
	require.NoError(u.t, os.WriteFile(filepath.Join(u.dir, name), []byte(content), 0o600))
}

type process struct {
	*exec.Cmd
	t    *testing.T
	out  bytes.Buffer
	log  sharedLog
	code int
}

func (u *user) start(args ...string) *process {
	self, err := os.Executable()
	require.NoError(u.t, err)
	p := &process{Cmd: exec.CommandContext(u.t.Context(), self, args...), t: u.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = u.dir, u.env, &p.out, &p.log
	p.Stdin = strings.NewReader(u.input)
	require.NoError(u.t, p.Start())
	return p
}

func (p *process) wait() *process {
	if exit, ok := errors.AsType[*exec.ExitError](p.Wait()); ok {
		p.code = exit.ExitCode()
	}
	return p
}

// run runs graphrun and requires its exit code.
func (u *user) run(code int, args ...string) *process {
	u.t.Helper()
	p := u.start(args...).wait()
	require.Equal(u.t, code, p.code, "%s\n%s", &p.log, &p.out)
	return p
}

func (p *process) result() agent.Result {
	var result agent.Result
	require.NoError(p.t, json.Unmarshal(p.out.Bytes(), &result), p.out.String())
	return result
}

// A sharedLog can be read while its process writes.
type sharedLog struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *sharedLog) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(data)
}

func (l *sharedLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// await waits until the process has said something, and returns the pattern's groups.
func (p *process) await(pattern string) (found []string) {
	p.t.Helper()
	require.EventuallyWithT(p.t, func(t *assert.CollectT) {
		found = regexp.MustCompile(pattern).FindStringSubmatch(p.log.String())
		assert.NotNil(t, found, p.log.String())
	}, 2*time.Minute, 20*time.Millisecond)
	return found
}
