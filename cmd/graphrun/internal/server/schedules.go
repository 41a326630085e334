package server

import (
	"context"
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
	Run      Request   `json:"run" doc:"Its vars also have the recipe's defaults, as they were when it was saved."`
	Paused   bool      `json:"paused"`
	Revision int       `json:"revision" doc:"It grows with each change of the timetable or the run."`
	Next     time.Time `json:"next,omitzero" required:"false" doc:"A paused schedule has none."`
	Problem  string    `json:"problem,omitempty" doc:"Why no run was started when it was last due."`
	Warning  string    `json:"warning,omitempty" doc:"What an edit of its recipe, or the change that was just made, will do to its next run."`
	LostVars []string  `json:"lost_vars,omitempty" doc:"The variables that it has a value for, and that its recipe no longer has."`
	Last     []Summary `json:"last,omitempty" doc:"Its latest runs."`
}

// A storedSchedule is what the server keeps of a schedule.
type storedSchedule struct {
	Schedule
	Passwords passwords `json:"passwords,omitempty"`
	// Memory names the job whose memory its runs use, for as long as they start at the origin Site.
	Memory string `json:"memory,omitempty"`
	Site   string `json:"site,omitempty"`
	// KeyDigest is that of the Idempotency-Key with which it was made, and RequestDigest that of the request.
	KeyDigest     string `json:"key_digest,omitempty"`
	RequestDigest string `json:"request_digest,omitempty"`

	// dryRunOf is set in place of ID for a dry run, which is not one of the schedule's runs.
	dryRunOf string
}

func (s *Server) schedules(ctx context.Context) ([]storedSchedule, error) {
	return decodeAll[storedSchedule](ctx, s, `SELECT record FROM server_schedules ORDER BY id`)
}

func (s *Server) schedule(ctx context.Context, id string) (storedSchedule, error) {
	if runid.Validate(id) == nil {
		found, err := decodeAll[storedSchedule](ctx, s, `SELECT record FROM server_schedules WHERE id = $1`, id)
		if err != nil {
			return storedSchedule{}, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return storedSchedule{}, runs.NotFound.Because("there is no schedule %q", id)
}

// Schedule returns one, with its latest runs.
func (s *Server) Schedule(ctx context.Context, id string) (Schedule, error) {
	stored, err := s.schedule(ctx, id)
	if err != nil {
		return Schedule{}, err
	}
	return s.described(ctx, stored)
}

// Schedules returns them all, the oldest first, each with its latest runs.
func (s *Server) Schedules(ctx context.Context) ([]Schedule, error) {
	stored, err := s.schedules(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]Schedule, len(stored))
	for i := range all {
		if all[i], err = s.described(ctx, stored[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// described returns a schedule as a client gets it.
func (s *Server) described(ctx context.Context, stored storedSchedule) (schedule Schedule, err error) {
	schedule = stored.shown()
	if schedule.Warning, err = s.warningFor(ctx, stored); err != nil {
		return Schedule{}, err
	}
	if schedule.Warning != "" {
		r, _ := s.config.Recipes.Read(stored.Run.Recipe) // the warning tells of a recipe that cannot be read
		schedule.LostVars = stored.lostVars(r)
	}
	schedule.Last, _, err = s.List(ctx, Filter{Schedule: schedule.ID, Limit: lastRunsShown})
	return schedule, err
}

// RemoveSchedule leaves the runs that it has started, and its job's memory.
func (s *Server) RemoveSchedule(ctx context.Context, id string) error {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	if _, err := s.schedule(ctx, id); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, `DELETE FROM server_schedules WHERE id = $1`, id)
	return err
}

// saveSchedule replaces a stored schedule. It needs the lock scheduling, and keeps the passwords that a run has come across meanwhile.
func (s *Server) saveSchedule(ctx context.Context, schedule storedSchedule) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.updateSchedule(ctx, schedule.ID, func(stored *storedSchedule) {
		schedule.Passwords = schedule.Passwords.with(stored.Passwords...)
		*stored = schedule
	})
}

// updateSchedule changes a stored schedule, if there is one with that ID. It needs the lock mu.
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
