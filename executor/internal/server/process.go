package server

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"

	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/internal/words"
)

//go:embed preload.cjs
var preload []byte

type process struct {
	cmd           *exec.Cmd
	dir           string // its working and temporary folder
	stdin, stdout *os.File
	exited        chan struct{}
	sweep         func() // ends whatever is left of it
	attached      bool   // its browser is someone else's
	throwaway     bool   // its browser has no profile to write out
}

// Start runs a server of our own, installing it first if need be. The server
// exits when its input closes, so it does not outlive this process.
func Start(ctx context.Context, options Options) (*Server, error) {
	node, err := installed.Node()
	if err != nil {
		return nil, err
	}
	script, err := install(ctx, options.CacheDir, options.Logger)
	if err != nil {
		return nil, err
	}
	settings, err := options.settings(ctx, filepath.Dir(script))
	if err != nil {
		return nil, err
	}
	p, err := spawn(node, script, settings, options.Certificates.Trusted)
	if err != nil {
		return nil, fmt.Errorf("start Playwright MCP: %w", err)
	}
	//nolint:staticcheck // the pinned server speaks the older protocol, and probing for the newer costs seconds
	s := &Server{process: p, client: client.NewClient(transport.NewIO(p.stdout, p.stdin, nil), client.WithLegacyProtocolOnly())}
	if err := s.greet(ctx); err != nil {
		defer p.stop() //nolint:errcheck // the first error is the one to report
		if _, old := installed.NodeVersion(ctx); old != nil {
			return nil, old
		}
		return nil, fmt.Errorf("start Playwright MCP: %w%s", err, p.lastWords())
	}
	_ = os.Remove(filepath.Join(p.dir, "config.json")) // it may hold a proxy's password
	p.throwaway = options.ProfileDir == ""
	if p.attached = options.CDPURL != ""; p.attached {
		// The server would otherwise take one of the user's tabs for its current one.
		if _, err := s.call(ctx, "browser_tabs", map[string]any{"action": "new"}); err != nil {
			_ = s.Close() // another try would ask a person who has just refused
			why, _, _ := strings.Cut(LaunchCause(err.Error()), "\n")
			return nil, fmt.Errorf("%w to %s: %s", ErrNotAttached, options.CDPURL, words.Cut(why, 300))
		}
	}
	return s, nil
}

func spawn(node, script string, settings func(dir string) object, trusted []byte) (_ *process, err error) {
	p := &process{exited: make(chan struct{})}
	if p.dir, err = makeFolder(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(p.dir)
		}
	}()
	config, err := json.Marshal(settings(p.dir))
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "config.json"), config, 0o600); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(p.dir, "preload.cjs"), preload, 0o600); err != nil {
		return nil, err
	}
	env := inherit(browserVariables)
	if trusted != nil {
		file := filepath.Join(p.dir, "trusted.pem")
		if err := os.WriteFile(file, trusted, 0o600); err != nil {
			return nil, err
		}
		env = append(env, "NODE_EXTRA_CA_CERTS="+file)
	}
	log, err := os.Create(filepath.Join(p.dir, "stderr"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	childIn, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childIn.Close()
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()

	p.stdin, p.stdout = stdin, stdout
	p.cmd = exec.Command(node, "--require", "./preload.cjs", script, "--config", "config.json")
	p.cmd.Dir, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = p.dir, childIn, childOut, log
	p.cmd.Env = slices.Concat(env, []string{"TMPDIR=" + p.dir, "TEMP=" + p.dir, "TMP=" + p.dir, "NODE_COMPILE_CACHE=" + filepath.Join(filepath.Dir(script), ".compiled")})
	detach(p.cmd)
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	p.sweep = watch(p.cmd.Process, p.dir)
	go func() {
		_ = p.cmd.Wait()
		_ = stdout.Close() // a grandchild may hold the other end
		close(p.exited)
	}()
	return p, nil
}

// browserVariables are all that the server gets of the environment, so it sees no key.
var browserVariables = regexp.MustCompile(`(?i)^(PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|` +
	`DBUS_SESSION_BUS_ADDRESS|LD_LIBRARY_PATH|FONTCONFIG_\w+|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|` +
	`SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|(LOCAL)?APPDATA|PROGRAMDATA|PROGRAMFILES.*)=`)

func inherit(allowed *regexp.Regexp) []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool { return !allowed.MatchString(v) })
}

// stop lets the server close its browser, and kills what is left after a while.
func (p *process) stop() error {
	// An orderly exit would close the user's tabs, and in a browser that keeps nothing it only takes time.
	if p.attached || p.throwaway && sweepsBrowser {
		_ = p.cmd.Process.Kill()
	}
	_ = p.stdin.Close()
	select {
	case <-p.exited:
	case <-time.After(3 * time.Second):
	}
	p.sweep()
	<-p.exited
	return os.RemoveAll(p.dir)
}

// lastWords returns the end of what the server wrote to standard error.
func (p *process) lastWords() string {
	if p == nil {
		return ""
	}
	log, _ := os.ReadFile(filepath.Join(p.dir, "stderr"))
	if said := strings.TrimSpace(strings.ToValidUTF8(string(log[max(0, len(log)-600):]), "")); said != "" {
		return "; the server said: " + said
	}
	return ""
}
