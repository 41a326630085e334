// Package installed finds the programs that a run needs, and says how to get those that are missing.
package installed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/cause"
)

const oldestNode = 20

// Browser returns the program at path, or with no path, an installed Chrome, Chromium or Edge.
func Browser(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", cause.NoBrowser.Wrap(fmt.Errorf("no browser at %s: name the program itself, or name none to have it searched for", path))
		}
		return filepath.Abs(found)
	}
	for _, candidate := range browsers() {
		if found, err := exec.LookPath(candidate); err == nil {
			return found, nil
		}
	}
	return "", cause.NoBrowser.Wrap(fmt.Errorf("no Chrome, Chromium or Edge was found: %s", adviceHere().browser))
}

func browsers() []string {
	var paths []string
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			path := filepath.Join("/Applications", app+".app", "Contents", "MacOS", app)
			paths = append(paths, path, filepath.Join(os.Getenv("HOME"), path))
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				paths = append(paths, filepath.Join(os.Getenv(root), program))
			}
		}
	}
	return append(paths, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "microsoft-edge", "microsoft-edge-stable")
}

var browserVersion = regexp.MustCompile(`\b(\d+)\.\d+\.\d+\.\d+`)

// BrowserVersion returns a browser's major version, or "" if it does not tell.
func BrowserVersion(ctx context.Context, program string) string {
	var said []byte
	if runtime.GOOS == "windows" { // --version opens a window there, but a folder beside the program is named after the version
		folders, _ := filepath.Glob(filepath.Join(filepath.Dir(program), "*.*.*.*"))
		said = []byte(strings.Join(folders, " "))
	} else {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		cmd := exec.CommandContext(ctx, program, "--version")
		cmd.Env, cmd.WaitDelay = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}, time.Second
		said, _ = cmd.Output()
	}
	if found := browserVersion.FindSubmatch(said); found != nil {
		return string(found[1])
	}
	return ""
}

// Node returns the program of Node.js.
func Node() (string, error) {
	node, err := exec.LookPath("node")
	if err != nil {
		return "", fmt.Errorf("no Node.js was found, and %d or later is needed: %s", oldestNode, adviceHere().node)
	}
	return node, nil
}

// NodeVersion returns the version of Node.js, or an error if it is missing or too old.
func NodeVersion(ctx context.Context) (string, error) {
	node, err := Node()
	if err != nil {
		return "", err
	}
	output, err := exec.CommandContext(ctx, node, "--version").Output()
	if err != nil {
		return "", fmt.Errorf("%s does not run: %w; reinstall Node.js", node, err)
	}
	version, major := strings.TrimSpace(string(output)), 0
	if _, err := fmt.Sscanf(version, "v%d", &major); err != nil || major < oldestNode {
		return "", fmt.Errorf("found Node.js %s, but %d or later is needed: %s", version, oldestNode, adviceHere().node)
	}
	return version, nil
}

// NPM returns the program of npm.
func NPM() (string, error) {
	npm, err := exec.LookPath("npm")
	if err != nil {
		return "", fmt.Errorf("npm was not found: %s", adviceHere().node)
	}
	return npm, nil
}
