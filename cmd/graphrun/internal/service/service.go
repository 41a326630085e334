// Package service is the server without its HTTP: a queue of runs, what people want of them, schedules and webhooks.
//
// All that it has accepted is in its tables. A run's progress is in the agent's own store, so a run that
// was cut off is simply resumed. Every change to a run goes through [Service.change].
package service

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
	"github.com/graphrun/graphrun/cmd/graphrun/internal/fleet"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/pool"
	"github.com/graphrun/graphrun/graph/sqlstore"
	"github.com/graphrun/graphrun/planner"
)

// Config is what a server was started with.
type Config struct {
	// Agent is every run's config. It needs a StateDir. Settings are the flags that it was made from.
	Agent    agent.Config
	Settings map[string][]string
	// Postgres is the address of the database that Agent.Store is in. Without one, all is in StateDir.
	Postgres string
	// Fleet, if set, carries out the runs.
	Fleet   *fleet.Fleet
	Recipes library.Library
	// Workers is how many runs work at a time, and MaxQueue how many may wait for their turn.
	Workers, MaxQueue int
	// Hold is how long a run that is paused, or waits for a person, keeps its browser.
	Hold          time.Duration
	WebhookSecret string
	Log           *slog.Logger
}

// A Service is safe for concurrent use.
type Service struct {
	config   Config
	db       *sql.DB
	browsers *pool.Pool
	signer   *standardwebhooks.Webhook
	closers  []func() error

	queueChanged, outboxChanged, schedulesChanged signal

	scheduling sync.Mutex // keeps a schedule from being removed while it starts a run

	mu       sync.Mutex // held through every write to a run
	live     map[string]*liveRun
	watchers map[string][]signal
}

// Open opens the tables, and takes up what an earlier server has left. Nothing is carried out before [Service.Work].
func Open(ctx context.Context, config Config) (*Service, error) {
	s := &Service{
		config: config, browsers: pool.New(config.Agent.Browser, config.Workers),
		queueChanged: newSignal(), outboxChanged: newSignal(), schedulesChanged: newSignal(),
		live: map[string]*liveRun{}, watchers: map[string][]signal{},
	}
	if err := s.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Service) open(ctx context.Context) (err error) {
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
	return errors.Join(s.requeueCutOff(ctx), s.makeWebhooksDue(ctx))
}

// Work carries out runs, schedules and webhooks until the context ends. A run that it cuts off goes on at the next start.
func (s *Service) Work(ctx context.Context) {
	var working sync.WaitGroup
	working.Go(func() {
		s.repeat(ctx, s.queueChanged, func() (time.Time, error) { return time.Time{}, s.startQueued(ctx, &working) })
	})
	working.Go(func() {
		s.repeat(ctx, s.outboxChanged, func() (time.Time, error) { return s.sendDueWebhooks(ctx, &working) })
	})
	working.Go(func() {
		s.repeat(ctx, s.schedulesChanged, func() (time.Time, error) { return s.startDueSchedules(ctx) })
	})
	working.Wait()
}

// repeat does a job again when it is signalled, or at the time that the job returns.
// It looks each minute in any case, since a timer stands still while a machine sleeps.
func (s *Service) repeat(ctx context.Context, changed signal, job func() (next time.Time, err error)) {
	for ctx.Err() == nil {
		wait := time.Minute
		next, err := job()
		if err != nil && ctx.Err() == nil {
			s.config.Log.Warn("the server's store has failed, and is tried again: " + err.Error())
			wait = 5 * time.Second
		} else if !next.IsZero() {
			wait = min(wait, time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(wait):
		}
	}
}

// Close frees the browsers and the tables, once [Service.Work] has returned.
func (s *Service) Close() (err error) {
	s.browsers.Close()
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
func (s *Service) Abilities(ctx context.Context) (Abilities, error) {
	abilities := Abilities{Model: s.hasModel(), LiveView: s.config.Fleet == nil, Secrets: []string{}}
	for _, secret := range s.config.Agent.Browser.Secrets {
		abilities.Secrets = append(abilities.Secrets, secret.Name)
	}
	var err error
	abilities.Waiting, err = s.count(ctx, planner.NeedsHumanReview)
	return abilities, err
}

// hasModel takes it on trust that a fleet's workers have one.
func (s *Service) hasModel() bool {
	return s.config.Agent.Planner.Model != nil || s.config.Fleet != nil
}
