package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
)

// RunSchedule starts a schedule's run now, also if it is paused, and leaves its next time as it is. Requests with the same key are one run.
// A dry run is not one of the schedule's runs, and goes to none of its addresses.
func (s *Server) RunSchedule(ctx context.Context, id string, isDryRun bool, key string) (Summary, error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	schedule, err := s.schedule(ctx, id)
	if err != nil {
		return Summary{}, err
	}
	if key != "" {
		key = fmt.Sprint("now ", id, " ", isDryRun, " ", key)
		if earlier, found, err := s.runWithKey(ctx, key); found || err != nil {
			return earlier, err
		}
	}
	if goal, err := s.goalOf(schedule.Run); err != nil {
		return Summary{}, runs.Invalid.Because("%s", schedule.mismatch(goal, err))
	}
	schedule, request, err := s.nextRunOf(ctx, schedule)
	if err != nil {
		return Summary{}, err
	}
	if isDryRun {
		request.DryRun, request.Webhook, request.WebhookOn, request.Notify = true, "", "", nil
		return s.submit(ctx, request, key, storedSchedule{Passwords: schedule.Passwords, dryRunOf: id})
	}

	open, err := s.openRunsOf(ctx, id)
	if err != nil {
		return Summary{}, err
	}
	if len(open) > 0 {
		return Summary{}, runs.Conflict.Because("its last run, %s, has not ended: wait for that one, or cancel it", open[0])
	}
	schedule.Problem = ""
	if err := s.saveSchedule(ctx, schedule); err != nil {
		return Summary{}, err
	}
	return s.submit(ctx, request, key, schedule)
}

// nextRunOf returns the request for a schedule's next run, and the schedule as it is to be stored once that run has started.
func (s *Server) nextRunOf(ctx context.Context, schedule storedSchedule) (storedSchedule, Request, error) {
	schedule, ownJob, err := s.pinned(ctx, schedule)
	request := schedule.Run
	if request.Timezone == "" {
		request.Timezone = schedule.Timezone
	}
	if schedule.Memory != ownJob {
		request.Job = schedule.Memory
	}
	return schedule, request, err
}

func (s *Server) runWithKey(ctx context.Context, key string) (_ Summary, found bool, _ error) {
	earlier, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE request_key = $1`, digest(key))
	if len(earlier) == 0 {
		return Summary{}, false, err
	}
	return earlier[0].summary(), true, nil
}

// startDueSchedules returns when the next one is due.
func (s *Server) startDueSchedules(ctx context.Context) (soonest time.Time, err error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	all, err := s.schedules(ctx)
	for _, schedule := range all {
		if schedule.Paused {
			continue
		}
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
	// With this key, a crash before the schedule is moved on starts no second run.
	key := fmt.Sprint("schedule ", schedule.ID, " ", schedule.Next.Unix())
	_, hasStarted, err := s.runWithKey(ctx, key)
	if err != nil {
		return err
	}

	schedule.Problem = ""
	switch {
	case hasStarted:
	case len(open) > 0:
		schedule.Problem = fmt.Sprintf("it was left out, since the run %s had not ended", open[0])
	default:
		if *schedule, err = s.startOrFail(ctx, *schedule, key); err != nil {
			return err
		}
	}
	schedule.Next = times.after(time.Now())
	return s.saveSchedule(ctx, *schedule)
}

// startOrFail queues a schedule's run. If the schedule does not fit its recipe, that is a run which fails at once.
// Its webhook and its notices then tell of it as of any other failure, and nobody takes silence for "nothing new".
func (s *Server) startOrFail(ctx context.Context, schedule storedSchedule, key string) (storedSchedule, error) {
	schedule, request, err := s.nextRunOf(ctx, schedule)
	if err == nil {
		_, err = s.submit(ctx, request, key, schedule)
	}
	refusal, isRefused := errors.AsType[*runs.Refusal](err)
	if !isRefused {
		return schedule, err
	}

	goal, _ := s.goalOf(request) // it is as far as it could be made
	now := time.Now().UTC()
	r := record{
		RunID: runid.New(), Run: runs.Run{Status: runs.Queued}, Goal: goal, Recipe: request.Recipe, Schedule: schedule.ID,
		Refusal: schedule.mismatch(goal, refusal), Webhook: request.Webhook, WebhookOn: request.WebhookOn, Created: now, Updated: now,
	}
	r.Goal.RunID = r.RunID
	if goal.Recipe == nil && request.Recipe != "" {
		r.Goal = agent.Goal{RunID: r.RunID, Text: "Run the recipe " + request.Recipe, Job: request.Job}
	}
	r.Notify, _ = notice.Parse(request.Notify) // they were checked when the schedule was saved
	s.addPasswords(&r, schedule.Passwords)

	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.queue.Added()
	return schedule, database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		return insert(ctx, tx, r, sql.NullString{String: digest(key), Valid: true})
	})
}
