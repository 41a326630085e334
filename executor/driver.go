package executor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/words"
)

// The driver runs in the Playwright MCP server, and the page script in every frame.
// Both are bundled from the modules in scripts/, by `make scripts`.
var (
	//go:embed scripts/bundle/driver.js
	driverScript string
	//go:embed scripts/bundle/page.js
	pageScript string
)

func (b *Browser) installDriver(ctx context.Context) error {
	config, err := b.driverConfig()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, errors.New("it did not start in time"))
	defer cancel()
	_, err = b.server.Run(ctx, fmt.Sprintf("async (blank) => {\n%s\nreturn driver.start(blank, %s);\n}", driverScript, config))
	if err == nil || ctx.Err() != nil {
		return err
	}
	why := b.redactor.redact(server.LaunchCause(err.Error()))
	switch c := b.config; {
	case c.ProfileDir != "" && server.IsProfileInUse(err):
		return cause.ProfileInUse.Wrap(fmt.Errorf("the profile %s is in use by another browser: close that one", c.ProfileDir))
	case c.CDPURL != "":
		return fmt.Errorf("cannot attach to %s: %s; start Chrome with its remote debugging port open (see docs/service.md)", c.CDPURL, words.Cut(why, 300))
	}
	return cause.BrowserFailed.Wrap(fmt.Errorf("the browser did not start: %s", words.Cut(why, 1000)))
}

// driverConfig is the Config of scripts/driver/config.ts.
func (b *Browser) driverConfig() ([]byte, error) {
	c := b.config
	options, err := c.serverOptions().Context()
	if err != nil {
		return nil, err
	}
	taken := []string{}
	entries, _ := os.ReadDir(c.DownloadDir) // the folder is made when it is first needed
	for _, entry := range entries {
		taken = append(taken, entry.Name())
	}
	fence := ""
	if b.allowed != nil {
		fence = b.allowed.String()
	}
	sockets := object{"words": lexicon.PathWords(), "all": c.ReadOnly}
	if c.ReadOnly {
		sockets["words"] = slices.Concat(lexicon.PathWords(), lexicon.WritingWords(), []string{"mutation"})
	}
	return json.Marshal(object{
		"id": b.id, "guest": c.MCPURL+c.CDPURL != "", "attached": c.CDPURL != "", "nested": c.Within != nil, "options": options,
		"fence": fence, "readOnly": c.ReadOnly, "writeWords": lexicon.PathWords(), "linkWords": lexicon.LinkWords(), "sockets": sockets,
		"downloadDir": c.DownloadDir, "taken": taken, "blockMedia": c.BlockMedia,
		"storage": rewriteValues(c.Storage, b.redactor.unstow), "pageScript": pageScript,
	})
}

// op runs one of the driver's ops that needs nothing but its arguments.
func (b *Browser) op(ctx context.Context, name string, args object) (result, error) {
	return b.send(ctx, order{Op: name, Args: args})
}

// send carries an order out to its end, and decides on the requests that are held on the way.
func (b *Browser) send(ctx context.Context, o order) (result, error) {
	r, err := b.exchange(ctx, o)
	for err == nil && len(r.Held) > 0 {
		r, err = b.exchange(ctx, order{Op: opResume, Verdicts: b.decide(ctx, r.Held), secret: o.secret})
	}
	if err != nil {
		return result{}, err
	}

	b.note(o, r)
	b.heard = append(b.heard, r.Gestures...)
	r.Status.Events = append(b.status.Events, r.Status.Events...)
	b.sites.moved(b.status.URL, r.Status.URL)
	b.status = r.Status
	b.stored.hear(o.Op, r.Status.Stored)
	if snapshot := r.Result.Snapshot; snapshot != nil {
		b.language = languageTag(snapshot.Language)
	}
	if versions := r.Result.Versions; versions != nil {
		b.calm = versions
		b.outdated = b.outdated || !slices.Equal(versions, b.versions)
	}
	if r.Failure != nil {
		return r.Result, r.Failure
	}
	return r.Result, nil
}

// opTimeout is longer than any op's own bounds together, so past it the browser hangs.
const opTimeout = 2 * time.Minute

// exchange is the one way to the driver and back. An order travels as data, never as code. A reply is redacted whole.
func (b *Browser) exchange(ctx context.Context, o order) (*reply, error) {
	o.Holding = b.holding()
	data, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, fmt.Errorf("%w: it has not answered for %v", ErrLost, opTimeout))
	defer cancel()
	raw, err := b.server.Run(ctx, fmt.Sprintf("(page) => page.context().graphrun.drivers[%q](%s)", b.id, data))
	if err != nil {
		if clean := b.redactor.redact(err.Error()); clean != err.Error() {
			err = fmt.Errorf("%w: %s", ErrLost, clean)
		}
		return nil, err
	}
	var r reply
	if err := json.Unmarshal(raw, &r); err != nil {
		return nil, fmt.Errorf("read the browser's reply: %w", err)
	}
	for _, e := range r.Status.Events {
		if e.Kind == eventDownload {
			b.downloads = append(b.downloads, filepath.Join(b.config.DownloadDir, e.Text))
		}
	}
	if o.secret != "" {
		b.redactor.typed(o.secret, r.Result.State)
	}
	b.redactor.clean(&r)
	b.sites.noteTokens(data, raw, &r)
	return &r, nil
}
