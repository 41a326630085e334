package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/executor"
	_ "github.com/graphrun/graphrun/executor/excel" // lets read_file read workbooks
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
)

type browserFlags struct {
	config   executor.Config
	headless bool
	storage  string
	secrets  []string
}

func (b *browserFlags) register(f *pflag.FlagSet) {
	c := &b.config
	f.BoolVar(&b.headless, "headless", false, "show no window; the default where there is no display")
	f.StringVar(&c.BrowserPath, "browser-path", "", "the `PROGRAM` of Chrome, Chromium or Edge")
	f.StringVar(&c.MCPURL, "mcp-url", "", "use the Playwright MCP server at this `URL`")
	f.StringVar(&c.CDPURL, "cdp", "", "attach to the running Chrome at this `URL`, in a tab of our own")
	f.StringVar(&c.ProfileDir, "profile", "", "keep the browser's profile in this `DIR`")
	f.StringVar(&b.storage, "storage-state", "", "the sign-in `FILE` that login saved; it is kept fresh")
	f.StringVar(&c.Proxy, "proxy", "", "the browser's proxy, as a `URL`")
	f.BoolVar(&c.IgnoreHTTPSErrors, "ignore-https-errors", false, "accept any certificate")
	f.StringArrayVar(&c.Args, "browser-arg", nil, "an `ARGUMENT` for the browser's program (repeatable)")
	f.StringArrayVar(&c.AllowDomains, "allow-domain", nil, "navigate only to this `HOST`, *.example.com or host:port (repeatable)")
	f.BoolVar(&c.ReadOnly, "read-only", false, "let no request but GET, HEAD and OPTIONS leave the browser, except to addresses that match --safe")
	f.StringArrayVar(&b.secrets, "secret", nil, "`NAME[@HOST]`: the variable NAME holds a value that the model writes as {{NAME}}, on the start site or on HOST (repeatable)")
	f.BoolVar(&c.AllowEval, "allow-eval", false, "let the model run JavaScript in the page")
	f.StringVar(&c.Locale, "locale", "", "the browser's `LOCALE`, such as de-DE")
	f.StringVar(&c.Timezone, "timezone", "", "the browser's time `ZONE`, such as Europe/Berlin")
	f.BoolVar(&c.BlockMedia, "block-media", false, "load no images, fonts or video")
	f.BoolVar(&c.Vision, "vision", false, "send the model screenshots, and let it use coordinates")
	f.StringArrayVar(&c.Files, "file", nil, "a `FILE` that may be uploaded or read (repeatable)")
	f.StringVar(&c.SaveDir, "downloads", "", "keep the downloads in this `DIR`, where nothing is replaced")
	f.StringArrayVar(&c.SearchURLs, "search-url", nil, "a search engine's `TEMPLATE`, with %s for the query (repeatable: tried in order)")
	f.StringVar(&c.SearchAPIURL, "search-api-url", "", "another `URL` for the Brave Search API, whose key is BRAVE_API_KEY")
}

func (b *browserFlags) resolve(a *app) (executor.Config, error) {
	c := b.config
	if len(template.All(c.SaveDir)) > 0 {
		return c, errors.New("--downloads is one folder for every day: put {{today}} into the step's save_as")
	}
	hasDisplay := runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	c.Headed = hasDisplay && !b.headless
	c.SearchAPIKey = a.env.get("BRAVE_API_KEY")
	c.Logger = slog.New(a.console)
	for _, given := range b.secrets {
		name, host, _ := strings.Cut(given, "@")
		if strings.Contains(name, "=") {
			return c, errors.New("--secret takes a variable's name, never a value: export NAME=value, then pass --secret NAME")
		}
		if a.env.get(name) == "" {
			return c, fmt.Errorf("--secret %s: that variable is not set", name)
		}
		c.Secrets = append(c.Secrets, executor.Secret{Name: name, Host: host, Value: a.env.get(name)})
	}
	return c, nil
}

// withStorage is resolve for a command that runs no goal, and so reads the saved sign-in itself.
func (b *browserFlags) withStorage(a *app) (executor.Config, error) {
	config, err := b.resolve(a)
	if err == nil && b.storage != "" {
		config.Storage, err = textfile.Read(b.storage)
	}
	return config, err
}

func (b *browserFlags) open(ctx context.Context, a *app) (*executor.Browser, error) {
	config, err := b.withStorage(a)
	if err != nil {
		return nil, err
	}
	return executor.Open(ctx, config)
}
