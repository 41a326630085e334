package executor

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/search"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/weburl"
)

// Config says how to open a browser. Its zero value starts an installed Chrome,
// Chromium or Edge, headless and with no profile.
type Config struct {
	// BrowserPath is the browser's program. By default it is searched for.
	BrowserPath string
	// MCPURL is a Playwright MCP server that is already running. Its own options
	// then decide on the browser, its window, its locale and its time zone.
	MCPURL string
	// CDPURL is a running Chrome to attach to: the address of its debugging port, or a channel such as "chrome" or "msedge" for the
	// user's everyday browser, once that allows it at chrome://inspect. Only tabs of our own are used, and the fence covers only those.
	CDPURL string
	// ProfileDir keeps the browser's profile, for one browser at a time. By default there is none.
	ProfileDir string
	// Within is an open browser whose process this one shares, with cookies of its
	// own. That spares the start. It must have no profile, and stay open meanwhile.
	Within *Browser
	// InMemory, if set, answers every request, and no browser is started. It is for tests on plain HTML
	// pages: see the package agenttest. Within is then ignored.
	InMemory http.Handler
	// Storage is the cookies, local storage and IndexedDB to start with: a Playwright storage state, or what [Browser.Storage] gave.
	Storage json.RawMessage
	// Proxy is a proxy's address, with a user and password if it needs them.
	Proxy string
	// IgnoreHTTPSErrors accepts any certificate.
	IgnoreHTTPSErrors bool
	// CACertificates is a PEM file of certificates to trust, such as a company's authority or a site's self-signed one.
	// With it, or with a ClientCertificate, the system's own store no longer counts, and the well-known authorities still do.
	// A browser Within another must have the same file.
	CACertificates    string
	ClientCertificate ClientCertificate
	// LocalNetwork are the sites whose pages may reach private addresses, as in https://login.example.com.
	LocalNetwork []string
	// Args are passed to the browser's program.
	Args []string
	// AllowDomains, unless empty, are the only hosts that a tab or a frame may
	// navigate to: example.com, *.example.com or host:port.
	AllowDomains []string
	// ReadOnly lets no request but GET, HEAD and OPTIONS leave the browser, except to the addresses
	// that match a regular expression of Writable. A call that would have sent one fails.
	ReadOnly bool
	Writable []string
	// DryRun is ReadOnly for trying a job out. Each change that is held is reported with its values, and of the Tools only those
	// that are ReadOnly are called. The agent package sets it for a goal that is a dry run.
	DryRun bool
	// Secrets are what calls can use without anyone seeing it.
	Secrets Secrets
	// AllowEval adds browser_evaluate, which runs JavaScript in the page. No gate can tell what that does.
	AllowEval bool
	// Tools are added to the built-in ones. Each needs a Run.
	Tools []Tool
	// CacheDir is where Playwright MCP is installed on first use. The default is
	// graphrun's folder in the user's cache.
	CacheDir string
	// Headed shows the browser's window, which needs a display.
	Headed bool
	// Locale, such as "de-DE", and Timezone, such as "Europe/Berlin", default to the system's.
	// A program reads numbers and dates in the Locale unless a page states its language, and its today is that of the Timezone.
	Locale, Timezone string
	// BlockMedia keeps images, fonts and video from loading.
	BlockMedia bool
	// Vision adds a screenshot to each view, and the tools that take coordinates.
	Vision bool
	// DownloadDir gets the downloads, and is made when needed. The default is a
	// new folder among the system's temporary ones.
	DownloadDir string
	// SaveDir, if set, gets a copy of each download, under its call's SaveAs or else the site's name for it. Runs may share
	// it: nothing in it is read or replaced, and a name that is taken gets a number. It is made when needed.
	SaveDir string
	// Files are the only files, apart from downloads, that can be uploaded and read.
	Files []string
	// SearchURLs are the engines that the search tool tries in turn; %s stands
	// for the query, and "api" for the search API. The default is the search API if it has a key, then
	// DuckDuckGo, Bing and Mojeek.
	SearchURLs []string
	// SearchAPIKey is a key of the Brave Search API, and SearchAPIURL another endpoint for it.
	SearchAPIKey, SearchAPIURL string
	// Recorder keeps what the sites answer, and StandIn answers in their place, so that no request leaves the browser.
	// The agent package sets them, to prove recipes. Their form is not public.
	Recorder *recording.Recorder
	StandIn  *recording.StandIn
	// Logger hears of the installation. By default nothing is logged.
	Logger *slog.Logger
}

func (c Config) completed() (_ Config, err error) {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	c.ReadOnly = c.ReadOnly || c.DryRun
	fallback := filepath.Join(os.TempDir(), "graphrun-downloads-"+rand.Text())
	if c.DownloadDir, err = filepath.Abs(cmp.Or(c.DownloadDir, fallback)); err != nil {
		return c, err
	}
	if c.SaveDir != "" {
		if info, err := os.Stat(c.SaveDir); err == nil && !info.IsDir() {
			return c, fmt.Errorf("cannot keep downloads in %s: it is no folder", c.SaveDir)
		}
		if c.SaveDir, err = filepath.Abs(c.SaveDir); err != nil {
			return c, err
		}
	}
	files := make([]string, len(c.Files))
	for i, file := range c.Files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return c, fmt.Errorf("cannot upload or read %s: there is no such file", file)
		}
		if files[i], err = filepath.Abs(file); err != nil {
			return c, err
		}
	}
	c.Files = files
	for _, engine := range c.SearchURLs {
		if engine == search.API && c.SearchAPIKey != "" {
			continue
		}
		if u, err := url.Parse(strings.ReplaceAll(engine, "%s", "q")); err != nil || !weburl.IsWeb(u) || !strings.Contains(engine, "%s") {
			return c, fmt.Errorf("the search URL %q must start with http and hold %%s for the query, as in https://example.org/search?q=%%s", engine)
		}
	}
	return c, errors.Join(c.Secrets.validate(), c.validateTools(), c.validateBrowser())
}

func (c Config) validateBrowser() error {
	var storage struct{ Cookies, Origins []json.RawMessage }
	switch {
	case c.MCPURL != "" && len(c.AllowDomains) > 0:
		return cause.BrowserConflict.Wrap(errors.New("a fence of allowed hosts cannot be put up in a server that is already running: leave one of them out"))
	case c.DryRun && c.MCPURL+c.CDPURL+c.ProfileDir != "":
		// A page may keep a change that was held in the profile, and send it on the next visit.
		return cause.BrowserConflict.Wrap(errors.New("a dry run needs a browser of its own that keeps nothing, and not a running one or a profile: give the sign-in as a storage state"))
	case c.ReadOnly && c.MCPURL+c.CDPURL != "":
		return cause.BrowserConflict.Wrap(errors.New("a browser that is already running cannot be made read-only, since its popups and workers would not be guarded"))
	case len(slices.DeleteFunc([]string{c.MCPURL, c.CDPURL, c.ProfileDir}, func(s string) bool { return s == "" })) > 1:
		return cause.BrowserConflict.Wrap(errors.New("give only one of a running server, a running browser and a profile"))
	case c.MCPURL+c.CDPURL != "" && (c.Proxy != "" || c.Args != nil || c.IgnoreHTTPSErrors || c.Locale+c.Timezone+c.CACertificates+c.ClientCertificate.File != "" || c.LocalNetwork != nil):
		return errors.New("a browser that is already running has its own proxy, arguments, certificates, permissions, locale and time zone: set them where it is started")
	case c.Storage != nil && (json.Unmarshal(c.Storage, &storage) != nil || storage.Cookies == nil && storage.Origins == nil):
		return cause.BadStorage.Wrap(errors.New("the storage state is not Playwright's JSON of cookies and origins"))
	}
	return nil
}
