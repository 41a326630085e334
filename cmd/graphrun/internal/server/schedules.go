package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
)

const (
	mostSchedules = 1000
	// lastRunsShown is how many of a schedule's runs are listed with it.
	lastRunsShown = 5
)

// A Schedule starts the same run again and again.
type Schedule struct {
	ID       string    `json:"id"`
	Cron     string    `json:"cron"`
	Timezone string    `json:"timezone"`
	Run      Request   `json:"run"`
	Next     time.Time `json:"next"`
	Problem  string    `json:"problem,omitempty" doc:"Why no run was started when it was last due."`
	Last     []Summary `json:"last,omitempty" doc:"Its latest runs."`
}

// A storedSchedule is what the server keeps of a schedule.
type storedSchedule struct {
	Schedule
	Passwords passwords `json:"passwords,omitempty"`
}

// AddSchedule checks a schedule and its run, and keeps it.
func (s *Server) AddSchedule(ctx context.Context, cron, timezone string, run Request) (Schedule, error) {
	schedule := Schedule{ID: runid.New(), Cron: cron, Timezone: cmp.Or(timezone, "UTC"), Run: run.withoutSecrets(s.config.Agent.Browser.Secrets)}
	times, err := parseTimetable(schedule.Cron, schedule.Timezone)
	if err != nil {
		return schedule, err
	}
	goal, err := s.goalOf(schedule.Run)
	if err != nil {
		return schedule, err
	}
	all, err := s.schedules(ctx)
	if err != nil {
		return schedule, err
	}
	if len(all) >= mostSchedules {
		return schedule, runs.Conflict.Because("there are %d schedules, which is the limit: delete one first", len(all))
	}

	schedule.Next = times.after(time.Now())
	stored := storedSchedule{Schedule: schedule, Passwords: passwordsIn(goal)}
	_, err = s.db.ExecContext(ctx, `INSERT INTO server_schedules (id, record) VALUES ($1, $2)`, schedule.ID, encode(stored))
	s.schedulesChanged.Send()
	return stored.shown(), err
}

func (s *Server) schedules(ctx context.Context) ([]storedSchedule, error) {
	return decodeAll[storedSchedule](ctx, s, `SELECT record FROM server_schedules ORDER BY id`)
}

// Schedules returns them all, the oldest first, each with its latest runs.
func (s *Server) Schedules(ctx context.Context) ([]Schedule, error) {
	stored, err := s.schedules(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Schedule, len(stored))
	for i := range all {
		all[i] = stored[i].shown()
		all[i].Last, _, err = s.List(ctx, Filter{Schedule: all[i].ID, Limit: lastRunsShown})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// RemoveSchedule leaves the runs that it has started.
func (s *Server) RemoveSchedule(ctx context.Context, id string) error {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	if runid.Validate(id) == nil {
		removed, err := database.Column(ctx, s.db, `DELETE FROM server_schedules WHERE id = $1 RETURNING id`, id)
		if err != nil || len(removed) > 0 {
			return err
		}
	}
	return runs.NotFound.Because("there is no schedule %q", id)
}

// startDueSchedules returns when the next one is due.
func (s *Server) startDueSchedules(ctx context.Context) (soonest time.Time, err error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	all, err := s.schedules(ctx)
	for _, schedule := range all {
		if !schedule.Next.After(time.Now()) {
			err = errors.Join(err, s.startDue(ctx, &schedule))
		}
		if soonest.IsZero() || schedule.Next.Before(soonest) {
			soonest = schedule.Next
		}
	}
	return soonest, err
}

// startDue starts one run, however many times have gone by, and moves the schedule on from now.
func (s *Server) startDue(ctx context.Context, schedule *storedSchedule) error {
	times, err := parseTimetable(schedule.Cron, schedule.Timezone)
	if err != nil {
		return err
	}
	open, err := s.openRunsOf(ctx, schedule.ID)
	if err != nil {
		return err
	}

	lastProblem := schedule.Problem
	schedule.Problem = ""
	if len(open) > 0 {
		schedule.Problem = fmt.Sprintf("it was left out, since the run %s had not ended", open[0])
	} else {
		// With this key, a crash before the schedule is moved on starts no second run.
		_, err = s.submit(ctx, schedule.Run, fmt.Sprint("schedule ", schedule.ID, " ", schedule.Next.Unix()), *schedule)
	}
	if refusal, ok := errors.AsType[*runs.Refusal](err); ok {
		schedule.Problem = refusal.Message
		s.config.Log.Warn("schedule " + schedule.ID + " started no run: " + refusal.Message)
		if err = nil; schedule.Problem != lastProblem {
			err = s.notifyOfProblem(ctx, *schedule)
		}
	}
	if err != nil {
		return err
	}

	schedule.Next = times.after(time.Now())
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.updateSchedule(ctx, schedule.ID, func(stored *storedSchedule) { stored.Next, stored.Problem = schedule.Next, schedule.Problem })
}

// updateSchedule changes a stored schedule, if there is one with that ID. It needs the lock.
func (s *Server) updateSchedule(ctx context.Context, id string, change func(*storedSchedule)) error {
	found, err := decodeAll[storedSchedule](ctx, s, `SELECT record FROM server_schedules WHERE id = $1`, id)
	if err != nil || len(found) == 0 {
		return err
	}
	change(&found[0])
	_, err = s.db.ExecContext(ctx, `UPDATE server_schedules SET record = $2 WHERE id = $1`, id, encode(found[0]))
	return err
}

func (s *Server) openRunsOf(ctx context.Context, schedule string) ([]string, error) {
	return database.Column(ctx, s.db, `SELECT id FROM server_runs WHERE schedule = $1 AND NOT ended`, schedule)
}
