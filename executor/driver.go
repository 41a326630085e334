package executor

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// The driver_ scripts run in the server and the page_ scripts in every frame.
// Each set is joined into one function, so its files share their names.
//
//go:embed scripts/*.js
var scripts embed.FS

func script(prefix string, names ...string) string {
	var b strings.Builder
	for _, name := range names {
		source, _ := scripts.ReadFile("scripts/" + prefix + "_" + name + ".js")
		b.Write(source)
	}
	return b.String()
}

// opTimeout is longer than any op's own bounds together, so past it the browser hangs.
const opTimeout = 2 * time.Minute

type object = map[string]any

// status is what the driver says after every op.
type status struct {
	URL    string
	Status int
	Tabs   []struct {
		URL     string
		Current bool
	}
	Dialog             *struct{ Type, Message string }
	Chooser            bool
	Posted, Redirected bool // how the current document came
	Events             []struct{ Kind, Text string }
}

// result has the fields of every op's result; each op sets its own.
type result struct {
	Versions     []string
	Unanswered   bool
	Stale, Moved bool
	Was, State   *elementState
	Chosen, Text string
	Hit          *hit
	Storage      json.RawMessage
	Snapshot     *rawSnapshot
	Image        []byte
	Table        *grid
	Pages        []rawPage
}

type elementState struct {
	Checked *bool
	Value   any // as it is, so never to be shown unredacted
	Secret  bool
}

type rawSnapshot struct {
	URL, Title string
	Nodes      []tree.Node
	Versions   []string
	Password   bool // a password field is showing
}

func (r *rawSnapshot) build() (*tree.Snapshot, error) { return tree.Build(r.URL, r.Title, r.Nodes) }

func (b *Browser) installDriver(ctx context.Context) error {
	taken := []string{}
	entries, _ := os.ReadDir(b.config.DownloadDir)
	for _, entry := range entries {
		taken = append(taken, entry.Name())
	}
	c, fence := b.config, ""
	if b.fence != nil {
		fence = b.fence.String()
	}
	pageOptions, err := c.serverOptions().Context()
	if err != nil {
		return err
	}
	config, err := json.Marshal(object{
		"id": b.id, "guest": c.MCPURL+c.CDPURL != "", "attached": c.CDPURL != "", "nested": c.Within != nil, "options": pageOptions, "fence": fence,
		"downloadDir": c.DownloadDir, "taken": taken, "blockMedia": c.BlockMedia, "storage": rewriteValues(c.Storage, b.redactor.unstow),
		"pageScript": "(() => { const key = Symbol.for('graphrun'); if (window[key]) return; const api = {}; Object.defineProperty(window, key, { value: api });\n" +
			script("page", "watch", "guard", "annotate", "traits", "read", "select", "consent", "inspect") + "})()",
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, errors.New("it did not start in time"))
	defer cancel()
	_, err = b.server.Run(ctx, fmt.Sprintf("async (blank) => { let context = blank.context(); const config = %s;\n%s\nreturn start(); }",
		config, script("driver", "tabs", "look", "act", "visit", "fence", "session")))
	if err != nil && ctx.Err() == nil {
		cause := b.redactor.redact(server.LaunchCause(err.Error()))
		if c.ProfileDir != "" && strings.Contains(err.Error(), "already in use") {
			return fmt.Errorf("the profile %s is in use by another browser: close that one, or give this run another --profile", c.ProfileDir)
		}
		if c.CDPURL != "" {
			return fmt.Errorf("cannot attach to %s: %s; start Chrome with --remote-debugging-port (see docs/service.md)", c.CDPURL, words.Cut(cause, 300))
		}
		return fmt.Errorf("the browser did not start: %s; `graphrun doctor` checks the set-up", words.Cut(cause, 1000))
	}
	return err
}

// op runs one of the driver's ops. Its arguments travel as data, never as code.
func (b *Browser) op(ctx context.Context, name string, args object) (result, error) {
	var reply struct {
		status
		Result result
		Error  string
	}
	data, err := json.Marshal(args)
	if err != nil {
		return result{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, fmt.Errorf("%w: it has not answered for %v", ErrLost, opTimeout))
	defer cancel()
	raw, err := b.server.Run(ctx, fmt.Sprintf("(page) => page.context().graphrun[%q](%q, %s || {})", b.id, name, data))
	if err != nil {
		if clean := b.redactor.redact(err.Error()); clean != err.Error() {
			err = fmt.Errorf("%w: %s", ErrLost, clean)
		}
		return result{}, err
	}
	if err := json.Unmarshal(raw, &reply); err != nil {
		return result{}, fmt.Errorf("read the browser's reply: %w", err)
	}
	for _, event := range reply.Events {
		if event.Kind == "download" {
			b.downloads = append(b.downloads, filepath.Join(b.config.DownloadDir, event.Text))
		}
	}
	b.redactor.reply(&reply.status, &reply.Result, &reply.Error)
	reply.Events = append(b.status.Events, reply.Events...)
	b.status = reply.status
	if versions := reply.Result.Versions; versions != nil {
		b.calm = versions
		b.outdated = b.outdated || !slices.Equal(versions, b.versions)
	}
	if reply.Error != "" {
		return reply.Result, errors.New(server.Plain(reply.Error))
	}
	return reply.Result, nil
}
