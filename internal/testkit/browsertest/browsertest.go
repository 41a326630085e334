// Package browsertest gives tests their browser. A test that asks for one is skipped under go test -short.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/installed"
)

// Need says that a test starts a browser, and so skips it under -short. It returns the browser's program, for Config.BrowserPath.
//
// That is Chromium's headless shell if it is installed. The shell has the same engine and no user interface, so a test takes half the
// processor time. With no shell, or with TEST_BROWSER=full, the program is "", and graphrun finds the browser as it does for a user.
func Need(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("it needs a browser")
	}
	if os.Getenv("TEST_BROWSER") == "full" {
		return ""
	}
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell"} {
		if program, err := exec.LookPath(name); err == nil {
			return program
		}
	}
	return ""
}

// Whole is [Need] for a test that the headless shell will not do for. It returns the browser that a user has.
func Whole(t testing.TB) string {
	t.Helper()
	Need(t)
	program, err := installed.Browser("")
	require.NoError(t, err)
	return program
}

var shared struct {
	start   sync.Once
	browser *executor.Browser
	err     error
}

// Warm returns the one browser process of a package's tests, for Config.Within. It is started when the first test asks for it.
func Warm(t testing.TB) *executor.Browser {
	t.Helper()
	program := Need(t)
	shared.start.Do(func() {
		shared.browser, shared.err = executor.Open(context.Background(), executor.Config{BrowserPath: program})
	})
	require.NoError(t, shared.err)
	return shared.browser
}

// Main is the TestMain of a package that calls [Warm]. It closes that browser at the end.
func Main(m *testing.M) {
	m.Run()
	if shared.browser != nil {
		_ = shared.browser.Close()
	}
}
