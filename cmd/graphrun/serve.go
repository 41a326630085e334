package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server/api"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/weburl"
)

// fleetWorkers is how many runs the front of a fleet hands over at a time, unless --workers says otherwise.
const fleetWorkers = 64

var publicURL = regexp.MustCompile(`^https?://[^\s@?#]+$`)

type serveFlags struct {
	address, recipes string
	config           server.Config
	api              api.Config
}

func (a *app) serveCommand() *cobra.Command {
	var serve serveFlags
	var flags agentFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve an HTTP API, schedules, and a console to watch, steer and take over",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return serve.run(cmd.Context(), a, &flags, nil) },
	}
	serve.register(cmd.Flags())
	registerNotify(cmd.Flags())
	cmd.Flags().StringVar(&serve.config.ConsoleURL, "public-url", "", "the `URL` at which people reach the console, for the link in a notice (default: that of --http)")
	flags.register(cmd.Flags())
	return cmd
}

func (s *serveFlags) register(f *pflag.FlagSet) {
	f.StringVar(&s.address, "http", "127.0.0.1:8931", "the `ADDRESS` to listen at")
	f.StringVar(&s.api.Token, "token", "", "the bearer `TOKEN` that clients must send; better set as GRAPHRUN_TOKEN (default: one is made)")
	f.StringArrayVar(&s.api.Hosts, "allow-host", nil, "a host `NAME` that clients reach the server by, besides loopback and IP addresses (repeatable)")
	f.StringVar(&s.recipes, "recipes", "", "the `DIR` of recipes (default: recipes in the state folder)")
	f.IntVar(&s.config.Workers, "workers", 2, "runs at a time")
	f.IntVar(&s.config.MaxQueue, "max-queue", 1000, "the most runs that wait for their turn")
	f.DurationVar(&s.config.Hold, "hold", 5*time.Minute, "how long a run keeps its browser while it waits for a person")
}

// run serves until the context ends. If opened is set, it works beside the server, and is told the console's address.
func (s *serveFlags) run(ctx context.Context, a *app, flags *agentFlags, opened func(ctx context.Context, served *server.Server, address string) error) error {
	if err := s.resolve(ctx, a, flags); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return fmt.Errorf("cannot listen at %s (%w): pass another --http, such as 127.0.0.1:8932", s.address, err)
	}
	defer listener.Close()
	address, err := s.resolveToken(listener.Addr().String())
	if err != nil {
		return err
	}
	withoutToken, _, _ := strings.Cut(address, "#")
	s.config.ConsoleURL = strings.TrimSuffix(cmp.Or(s.config.ConsoleURL, withoutToken), "/") + "/"
	if s.config.WebhookSecret, err = webhookSecret(a, s.config.Agent.StateDir); err != nil {
		return err
	}
	worker, closeWorker := a.worker(s.config.Agent, s.config.Workers)
	defer closeWorker()
	s.config.Worker = worker
	served, err := server.Open(ctx, s.config)
	if err != nil {
		return err
	}

	a.console.say("the console is at %s", address)
	group, ctx := errgroup.WithContext(ctx)
	if opened != nil {
		group.Go(func() error { return opened(ctx, served, address) })
	}
	group.Go(func() error { return served.Work(ctx) })
	group.Go(func() error { return serveHTTP(ctx, listener, api.New(served, s.api)) })
	return errors.Join(group.Wait(), served.Close())
}

func (s *serveFlags) resolve(ctx context.Context, a *app, flags *agentFlags) (err error) {
	switch browser := flags.browser.config; {
	case s.config.Workers < 1 || s.config.MaxQueue < 1 || s.config.Hold <= 0:
		return errors.New("--workers and --max-queue must be at least 1, and --hold a time such as 5m")
	case browser.ProfileDir+browser.CDPURL+browser.MCPURL != "":
		return errors.New("runs never share cookies, as they would with --profile, --cdp or --mcp-url: keep a sign-in in the console, or give one with --storage-state")
	}
	a.terminal = nil // questions go to the inbox
	config := &s.config
	if config.ConsoleURL != "" && !publicURL.MatchString(config.ConsoleURL) {
		return errors.New("--public-url must be an address such as https://graphrun.example.org, with no password, ? or #")
	}
	if config.Notify, err = notifyAddresses(flags.flags); err != nil {
		return err
	}
	config.Agent, err = flags.resolve(ctx, a, false)
	if err != nil {
		return err
	}
	config.Settings, config.Postgres, config.IsFleet, config.Log = settingsOf(flags.flags), flags.store.address, a.fleet != nil, slog.New(a.console)
	delete(config.Settings, "recipes") // it names the server's folder, and is no run's memory
	config.Recipes = library.Library(cmp.Or(s.recipes, filepath.Join(config.Agent.StateDir, "recipes")))
	if a.fleet != nil && !flags.flags.Changed("workers") {
		config.Workers = fleetWorkers
	}
	s.api.Version, s.api.OnNetwork = version(), !weburl.IsLoopback(s.address)
	return nil
}

// resolveToken returns the console's address. That holds the token, unless the user has given it and so knows it.
func (s *serveFlags) resolveToken(listening string) (address string, err error) {
	host, port, _ := net.SplitHostPort(listening)
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	address = "http://" + net.JoinHostPort(host, port) + "/"
	s.api.Token = strings.TrimSpace(s.api.Token)
	if s.api.Token != "" {
		return address, nil
	}
	s.api.Token, err = keptSecret(filepath.Join(s.config.Agent.StateDir, "server.token"), rand.Text)
	return address + "#token=" + url.QueryEscape(s.api.Token), err
}

// webhookSecret returns the secret that signs webhooks. The default is not the token, since a receiver must not be able to start runs.
func webhookSecret(a *app, stateDir string) (string, error) {
	if given := a.env.get("GRAPHRUN_WEBHOOK_SECRET"); given != "" {
		return given, nil
	}
	path := filepath.Join(stateDir, "webhook.secret")
	return keptSecret(path, func() string {
		a.console.say("webhooks are signed with a new secret, which is in %s", path)
		key := make([]byte, 32)
		_, _ = rand.Read(key) // it never fails
		return "whsec_" + base64.StdEncoding.EncodeToString(key)
	})
}

// keptSecret returns the secret in a file. It makes one if there is none, so that clients and receivers outlast a restart.
func keptSecret(path string, makeOne func() string) (string, error) {
	kept, err := os.ReadFile(path)
	secret := strings.TrimSpace(string(kept))
	if secret != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return secret, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	secret = makeOne()
	return secret, textfile.WritePrivate(path, []byte(secret+"\n"))
}

// serveHTTP serves until the context ends, which also ends the requests in hand.
func serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	web := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, IdleTimeout: 5 * time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	context.AfterFunc(ctx, func() { _ = web.Close() })
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
