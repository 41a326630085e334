package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"runtime"
	"time"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/executor"
	_ "github.com/graphrun/graphrun/executor/excel" // lets read_file read workbooks
	"github.com/graphrun/graphrun/internal/statefile"
	"github.com/graphrun/graphrun/internal/template"
)

type browserFlags struct {
	config   executor.Config
	headless bool
	storage  string
	secrets  secretFlags
}

func (b *browserFlags) register(f *pflag.FlagSet) {
	c := &b.config
	f.BoolVar(&b.headless, "headless", false, "show no window; the default where there is no display")
	f.StringVar(&c.BrowserPath, "browser-path", "", "the `PROGRAM` of Chrome, Chromium or Edge")
	f.StringVar(&c.MCPURL, "mcp-url", "", "use the Playwright MCP server at this `URL`")
	f.StringVar(&c.CDPURL, "cdp", "", "attach to the running browser at this `URL`, or to your everyday chrome or msedge, in a tab of our own")
	f.StringVar(&c.ProfileDir, "profile", "", "keep the browser's profile in this `DIR`")
	f.StringVar(&b.storage, "storage-state", "", "the sign-in `FILE` that login saved; it is kept fresh")
	f.StringVar(&c.Proxy, "proxy", "", "the browser's proxy, as a `URL`")
	f.BoolVar(&c.IgnoreHTTPSErrors, "ignore-https-errors", false, "accept any certificate")
	f.StringVar(&c.CACertificates, "ca-cert", "", "also trust the certificates in this PEM `FILE`: a company's authority, or a site's self-signed one")
	f.StringVar(&c.ClientCertificate.File, "client-cert", "", "your own certificate, as a PEM or PKCS #12 `FILE`, whose password is GRAPHRUN_CLIENT_CERT_PASSWORD")
	f.StringVar(&c.ClientCertificate.KeyFile, "client-key", "", "the PEM `FILE` with that certificate's key, if it is kept apart")
	f.StringArrayVar(&c.ClientCertificate.Hosts, "client-cert-host", nil, "a `HOST` or host:port that is shown that certificate (repeatable)")
	f.StringArrayVar(&c.LocalNetwork, "allow-local-network", nil, "let the pages of this `SITE`, such as https://login.example.com, reach private addresses (repeatable)")
	f.StringArrayVar(&c.Args, "browser-arg", nil, "an `ARGUMENT` for the browser's program (repeatable)")
	f.StringArrayVar(&c.AllowDomains, "allow-domain", nil, "navigate only to this `HOST`, *.example.com or host:port (repeatable)")
	f.BoolVar(&c.ReadOnly, "read-only", false, "let no request but GET, HEAD and OPTIONS leave the browser, except to addresses that match --safe")
	f.StringArrayVar(&b.secrets.given, "secret", nil, "`NAME[@HOST]`: the variable NAME holds a value that the model writes as {{NAME}}, on the start site or on HOST (repeatable)")
	f.StringArrayVar(&b.secrets.commands, secretCommandFlag, nil, "`NAME[@HOST]=COMMAND`: a secret that this program prints, such as a password manager (repeatable)")
	f.DurationVar(&b.secrets.timeout, "secret-timeout", time.Minute, "the longest wait for a --secret-command")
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

func (b *browserFlags) resolve(a *app) (c executor.Config, err error) {
	c = b.config
	if len(template.All(c.SaveDir)) > 0 {
		return c, errors.New("--downloads is one folder for every day: put {{today}} into the step's save_as")
	}
	hasDisplay := runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	c.Headed = hasDisplay && !b.headless
	c.SearchAPIKey = a.env.get("BRAVE_API_KEY")
	c.Logger = slog.New(a.console)
	c.ClientCertificate.Password = a.env.get("GRAPHRUN_CLIENT_CERT_PASSWORD")
	c.Secrets, err = b.secrets.resolve(a)
	return c, err
}

// withStorage is resolve for a command that runs no goal, and so reads the saved sign-in itself.
func (b *browserFlags) withStorage(a *app) (executor.Config, error) {
	config, err := b.resolve(a)
	if err == nil && b.storage != "" {
		config.Storage, err = statefile.Read(b.storage)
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
