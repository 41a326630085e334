// Package server is the server without its HTTP: the tables of its runs, and their events, schedules, webhooks and sign-ins.
//
// All that it has accepted is in those tables. A run's life is left to a [runs.Queue], for which they are the store.
package server

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph/sqlstore"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/planner"
)

// Config is what a server was started with.
type Config struct {
	// Agent is every run's config. It needs a StateDir. Settings are the flags that it was made from.
	Agent    agent.Config
	Settings map[string][]string
	// Postgres is the address of the database that Agent.Store is in. Without one, all is in StateDir.
	Postgres string
	// Worker carries out the runs. IsFleet says that it does so on other machines, whose browsers cannot be watched.
	Worker  runs.Worker
	IsFleet bool
	Recipes library.Library
	// Workers is how many runs work at a time, and MaxQueue how many may wait for their turn.
	Workers, MaxQueue int
	// Hold is how long a run that is paused, or waits for a person, keeps its browser.
	Hold          time.Duration
	WebhookSecret string
	Log           *slog.Logger
	// Notify gets the notices of every run. Their links begin with ConsoleURL, which ends in a slash.
	Notify     []notice.Address
	ConsoleURL string
}

// A Server is safe for concurrent use.
type Server struct {
	config   Config
	db       *sql.DB
	lock     *advisoryLock // nil with SQLite
	queue    *runs.Queue
	signer   *standardwebhooks.Webhook
	closers  []func() error
	compiled compiled
	counted  counted

	outboxChanged, schedulesChanged runs.Signal

	// The queue has a lock of its own. These three are taken in the order scheduling, the queue's, mu.
	scheduling sync.Mutex // keeps a schedule from being changed or removed while it starts a run
	mu         sync.Mutex // held from the reading of a row until it is written again
}

// Open opens the tables, and takes up what an earlier server has left. Nothing is carried out before [Server.Work].
func Open(ctx context.Context, config Config) (*Server, error) {
	s := &Server{config: config, outboxChanged: runs.NewSignal(), schedulesChanged: runs.NewSignal()}
	s.queue = runs.NewQueue(runs.Config{Store: queueStore{s}, Worker: advisingWorker{config.Worker}, Workers: config.Workers, Hold: config.Hold, Log: config.Log})
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) open(ctx context.Context) (err error) {
	s.signer, err = newSigner(s.config.WebhookSecret)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.config.Agent.StateDir, 0o700); err != nil {
		return err
	}
	if err := s.openTables(ctx); err != nil {
		return err
	}
	if s.config.Agent.Store == nil {
		store, err := sqlstore.Open(ctx, filepath.Join(s.config.Agent.StateDir, "runs.db"))
		if err != nil {
			return err
		}
		s.config.Agent.Store = store
		s.closers = append(s.closers, store.Close)
	}
	return errors.Join(s.noteRestart(ctx), s.pinSchedules(ctx), s.makeWebhooksDue(ctx))
}

// noteRestart tells the runs that the last server had in hand that it is gone.
func (s *Server) noteRestart(ctx context.Context) error {
	ids, err := database.Column(ctx, s.db, `SELECT id FROM server_runs WHERE NOT ended`)
	for _, id := range ids {
		_, failed := s.queue.Apply(ctx, id, runs.Event{Kind: runs.Restarted})
		err = errors.Join(err, failed)
	}
	return err
}

// Work carries out runs, schedules and webhooks until the context ends. A run that it cuts off goes on at the next start.
// It ends early, with an error, if another server has taken the store.
func (s *Server) Work(ctx context.Context) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var working sync.WaitGroup
	working.Go(func() { s.queue.Work(ctx) })
	working.Go(func() {
		s.outboxChanged.Repeat(ctx, s.config.Log, func() (time.Time, error) { return s.sendDueWebhooks(ctx, &working) })
	})
	working.Go(func() {
		s.schedulesChanged.Repeat(ctx, s.config.Log, func() (time.Time, error) { return s.startDueSchedules(ctx) })
	})
	if s.lock != nil {
		err = s.lock.keep(ctx)
		stop()
	}
	working.Wait()
	return err
}

// Close closes the tables, once [Server.Work] has returned.
func (s *Server) Close() (err error) {
	for _, closeOne := range slices.Backward(s.closers) {
		err = errors.Join(err, closeOne())
	}
	return err
}

// Abilities say what this server can do.
type Abilities struct {
	Model    bool     `json:"model" doc:"Whether it can take goals, or only recipes."`
	LiveView bool     `json:"live_view" doc:"Whether its runs' browsers can be watched. A fleet's cannot."`
	Secrets  []string `json:"secrets" doc:"The names that a goal may use as {{NAME}}."`
	Waiting  int      `json:"waiting" doc:"How many runs need a person."`
}

// Abilities returns them, with the size of the inbox.
func (s *Server) Abilities(ctx context.Context) (Abilities, error) {
	abilities := Abilities{Model: s.hasModel(), LiveView: !s.config.IsFleet, Secrets: []string{}}
	for _, secret := range s.config.Agent.Browser.Secrets {
		abilities.Secrets = append(abilities.Secrets, secret.Name)
	}
	var err error
	abilities.Waiting, err = s.count(ctx, planner.NeedsHumanReview)
	return abilities, err
}

// hasModel takes it on trust that a fleet's workers have one.
func (s *Server) hasModel() bool {
	return s.config.Agent.Planner.Model != nil || s.config.IsFleet
}

func ignoring(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}
