package service

import (
	"context"
	"errors"
	"sync"

	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/planner"
)

// mostHeld bounds the runs that keep a browser while they wait for a person. They take no worker's place.
const mostHeld = 8

// errNoChange ends a change that has nothing to do.
var errNoChange = errors.New("nothing has changed")

// requeueCutOff puts back the runs that the last server was working on.
func (s *Service) requeueCutOff(ctx context.Context) error {
	ids, err := database.Column(ctx, s.db, `SELECT id FROM server_runs WHERE NOT ended AND status <> $1`, string(Queued))
	for _, id := range ids {
		_, failed := s.change(ctx, id, func(r *record) error {
			switch {
			case r.CancelWanted:
				r.end(Cancelled, cancelledReason)
			case r.Status == Running && r.PauseWanted && s.config.Fleet == nil:
				r.Status = Paused
			case r.Status == Running:
				r.Status = Queued
			case r.Status == Paused && r.Question != nil: // its browser is gone, so what is left is the question
				r.Status, r.PauseWanted = planner.NeedsHumanReview, false
			default:
				return errNoChange
			}
			return nil
		})
		if !errors.Is(failed, errNoChange) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// startQueued starts the oldest queued runs, while there is room.
func (s *Service) startQueued(ctx context.Context, working *sync.WaitGroup) error {
	for ctx.Err() == nil && s.hasRoom() {
		ids, err := database.Column(ctx, s.db, `SELECT id FROM server_runs WHERE status = $1 ORDER BY position LIMIT 1`, string(Queued))
		if err != nil || len(ids) == 0 {
			return err
		}
		if err := s.start(ctx, ids[0], working); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) start(ctx context.Context, id string, working *sync.WaitGroup) error {
	runContext, cancel := context.WithCancel(ctx)
	live := s.newLiveRun(runContext, id, cancel)
	_, err := s.change(ctx, id, func(r *record) error {
		if r.Status != Queued {
			return errNoChange // it was paused or cancelled just now
		}
		s.live[id] = live
		return nil
	})
	if err != nil {
		cancel()
		s.forget(id)
		return ignoring(errNoChange, err)
	}

	working.Go(func() {
		defer cancel()
		result, err := s.work(runContext, live)
		s.finish(ctx, id, result, err)
	})
	return nil
}

func (s *Service) forget(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.live, id)
}

func (s *Service) hasRoom() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.live)-min(s.held(), mostHeld) < s.config.Workers
}

// held returns how many live runs wait for a person. It needs the lock.
func (s *Service) held() (n int) {
	for _, live := range s.live {
		if live.still || live.asking {
			n++
		}
	}
	return n
}

func ignoring(expected, err error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}
