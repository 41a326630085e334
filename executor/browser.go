package executor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// ErrLost means that the browser or its server died or hung. The [Browser] is of no further use.
var ErrLost = server.ErrLost

// Config says how to open a browser. Its zero value starts an installed Chrome,
// Chromium or Edge, headless and with no profile.
type Config struct {
	// BrowserPath is the browser's program. By default it is searched for.
	BrowserPath string
	// MCPURL is a Playwright MCP server that is already running. Its own options
	// then decide on the browser, its window, its locale and its time zone.
	MCPURL string
	// CacheDir is where Playwright MCP is installed on first use. The default is
	// graphrun's folder in the user's cache.
	CacheDir string
	// Headed shows the browser's window, which needs a display.
	Headed bool
	// Locale, such as "de-DE", and Timezone, such as "Europe/Berlin", default to the system's.
	Locale, Timezone string
	// BlockMedia keeps images, fonts and video from loading.
	BlockMedia bool
	// Vision adds a screenshot to each view, and the tools that take coordinates.
	Vision bool
	// DownloadDir gets the downloads, and is made when needed. The default is a
	// new folder among the system's temporary ones.
	DownloadDir string
	// Files are the only files that can be uploaded.
	Files []string
	// SearchURLs are the engines that the search tool tries in turn; %s stands
	// for the query, and "api" for the search API. The default is the search API if it has a key, then
	// DuckDuckGo, Bing and Mojeek.
	SearchURLs []string
	// SearchAPIKey is a key of the Brave Search API, and SearchAPIURL another endpoint for it.
	SearchAPIKey, SearchAPIURL string
	// Logger hears of the installation. By default nothing is logged.
	Logger *slog.Logger
}

// A Browser is one isolated browser session. It is not safe for concurrent use.
type Browser struct {
	config Config
	id     string // names our driver in a server that others may use too
	server *server.Server
	status status // as of the driver's last reply

	now      *tree.Snapshot // the newest snapshot
	versions []string       // the documents' versions in it
	outdated bool           // a document has changed since
	calm     []string       // their versions when last heard of
	acted    bool           // a call has run since, which may have changed only values or styles
	touches  []resolve.Touch
	watch    resolve.Watch

	seen    *tree.Snapshot        // the snapshot whose refs calls use
	meant   map[string]*tree.Node // its elements, as followed through our own changes
	current Call
	batch   []Call // the calls still to come, if they were announced

	window    window
	results   *results // of the last search, while its page is open
	downloads []string
}

// Open starts a browser with one blank tab. The context bounds only the start.
func Open(ctx context.Context, config Config) (*Browser, error) {
	config, err := config.completed()
	if err != nil {
		return nil, err
	}
	b := &Browser{config: config, id: rand.Text()}
	if config.MCPURL != "" {
		b.server, err = server.Connect(ctx, config.MCPURL)
	} else {
		b.server, err = server.Start(ctx, server.Options{
			BrowserPath: config.BrowserPath, CacheDir: config.CacheDir, Headed: config.Headed,
			Locale: config.Locale, Timezone: config.Timezone, Logger: config.Logger,
		})
	}
	if err != nil {
		return nil, err
	}
	if err := b.installDriver(ctx); err != nil {
		_ = b.server.Close()
		return nil, err
	}
	return b, nil
}

func (c Config) completed() (_ Config, err error) {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	fallback := filepath.Join(os.TempDir(), "graphrun-downloads-"+rand.Text())
	if c.DownloadDir, err = filepath.Abs(cmp.Or(c.DownloadDir, fallback)); err != nil {
		return c, err
	}
	files := make([]string, len(c.Files))
	for i, file := range c.Files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return c, fmt.Errorf("cannot upload %s: there is no such file", file)
		}
		if files[i], err = filepath.Abs(file); err != nil {
			return c, err
		}
	}
	c.Files = files
	for _, engine := range c.SearchURLs {
		if engine == searchAPI && c.SearchAPIKey != "" {
			continue
		}
		if u, err := url.Parse(strings.ReplaceAll(engine, "%s", "q")); err != nil || !isWeb(u) || !strings.Contains(engine, "%s") {
			return c, fmt.Errorf("the search URL %q must start with http and hold %%s for the query, as in https://example.org/search?q=%%s", engine)
		}
	}
	return c, nil
}

// Close ends the session. Of a server given by MCPURL it closes only our own tabs.
func (b *Browser) Close() error {
	if b.config.MCPURL != "" {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_, _ = b.op(ctx, "close", nil)
	}
	return b.server.Close()
}

// Downloads returns the paths of the files downloaded so far.
func (b *Browser) Downloads() []string { return b.downloads }

// Requirements returns the version of Node.js and the path of the browser that
// [Open] would use. Each error says how to mend what is missing.
func Requirements(ctx context.Context, config Config) (node, browser string, nodeErr, browserErr error) {
	node, nodeErr = server.NodeVersion(ctx)
	browser, browserErr = server.FindBrowser(config.BrowserPath)
	return node, browser, nodeErr, browserErr
}
