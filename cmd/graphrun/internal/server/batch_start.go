package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/planner/recipe"
)

// Repeat says which of the rows that have had a run before get another.
type Repeat string

// The choices are those of the command batch: no flag, --retry-failed and --fresh.
const (
	RepeatNone   Repeat = "none"
	RepeatFailed Repeat = "failed"
	RepeatAll    Repeat = "all"
)

// A batchPlan is what a start would do now.
type batchPlan struct {
	recipe *recipe.Recipe
	// decisions has those for the rows that the start would look at, by their indexes.
	decisions map[int]batch.Decision
	// key changes whenever the start would do something else.
	key string
}

// planBatch decides on each row. Of a batch that has been started, only the rows that did not pass can get another run.
func (s *Server) planBatch(ctx context.Context, b storedBatch, repeat Repeat) (batchPlan, error) {
	if b.Started && repeat != RepeatFailed {
		return batchPlan{}, nil
	}
	r, err := s.recipeForBatch(b.Recipe)
	if err != nil {
		return batchPlan{}, err
	}
	if !slices.Equal(b.Variables, slices.Sorted(maps.Keys(r.Vars))) || !slices.Equal(b.Secrets, r.Secrets) {
		return batchPlan{}, runs.Conflict.Because("the recipe's variables have changed since the file was read: give it the file again")
	}
	var history []batch.Attempt
	if repeat != RepeatAll {
		if history, err = s.attemptsAt(ctx, b.Recipe); err != nil {
			return batchPlan{}, err
		}
	}
	rows := make([]batch.Row, len(b.Rows))
	for i, row := range b.Rows {
		rows[i] = row.Row
	}
	decisions, err := batch.Decide(ctx, s.config.Agent, r, rows, history, repeat == RepeatFailed)
	if err != nil {
		return batchPlan{}, err
	}

	plan := batchPlan{recipe: r, decisions: map[int]batch.Decision{}}
	for i, decision := range decisions {
		run, err := s.recordIfAny(ctx, b.Rows[i].shownRun())
		if err != nil {
			return batchPlan{}, err
		}
		if !b.Started || run != nil && run.hasFailed() {
			plan.decisions[i] = decision
		}
	}
	plan.key = digest([]any{b.ID, len(b.Starts), repeat, r, plan.decisions})
	return plan, nil
}

func (r record) hasFailed() bool { return r.Run.Status.HasEnded() && r.Run.Status != runs.Passed }

// attemptsAt returns the rows that any file has had started on a recipe, the earliest first. A run that ended before it began is left out.
func (s *Server) attemptsAt(ctx context.Context, name string) ([]batch.Attempt, error) {
	attempts, err := decodeAll[batch.Attempt](ctx, s, `SELECT attempt FROM server_batch_attempts WHERE recipe = $1 ORDER BY position`, name)
	if err != nil {
		return nil, err
	}
	notPassed, err := decodeAll[record](ctx, s,
		`SELECT record FROM server_runs JOIN server_batch_attempts a ON a.run = id WHERE a.recipe = $1 AND status <> $2`, name, string(runs.Passed))
	if err != nil {
		return nil, err
	}
	isOpen, hasFailed, neverBegan := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, r := range notPassed {
		isOpen[r.RunID], hasFailed[r.RunID] = !r.hasFailed(), r.hasFailed()
		if r.hasFailed() {
			if neverBegan[r.RunID], err = s.neverBegan(ctx, r); err != nil {
				return nil, err
			}
		}
	}
	for i, a := range attempts {
		attempts[i].IsOpen, attempts[i].HasFailed = isOpen[a.RunID], hasFailed[a.RunID]
	}
	return slices.DeleteFunc(attempts, func(a batch.Attempt) bool { return neverBegan[a.RunID] }), nil
}

// neverBegan is true of a run that was cancelled in the queue or could not start. One that was pruned has no checkpoint either, but its result has steps.
func (s *Server) neverBegan(ctx context.Context, r record) (bool, error) {
	result, err := s.latestResult(ctx, r)
	if err != nil || result.Steps > 0 {
		return false, err
	}
	_, err = agent.Load(ctx, s.config.Agent, r.RunID)
	return errors.Is(err, graph.ErrNotFound), ignoring(graph.ErrNotFound, err)
}

// StartBatch queues a run for each row that the plan of that key would run, all or none. The same start a second time does nothing.
func (s *Server) StartBatch(ctx context.Context, id, key string, repeat Repeat, isDryRun bool) (Batch, error) {
	if err := s.startBatch(ctx, id, key, repeat, isDryRun); err != nil {
		return Batch{}, err
	}
	s.queue.Added()
	return s.Batch(ctx, id, RepeatNone)
}

func (s *Server) startBatch(ctx context.Context, id, key string, repeat Repeat, isDryRun bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	b, err := s.batch(ctx, id)
	start := digest([]any{key, isDryRun})
	if err != nil || slices.Contains(b.Starts, start) {
		return err
	}
	plan, err := s.planBatch(ctx, b, repeat)
	if err != nil {
		return err
	}
	if plan.key == "" || plan.key != key {
		return errPlanChanged
	}
	records, attempts, err := s.recordsFor(ctx, &b, plan, isDryRun)
	if err != nil {
		return err
	}
	queued, err := s.count(ctx, runs.Queued.Public())
	if err != nil {
		return err
	}
	if room := max(0, s.config.MaxQueue-queued); len(records) > room {
		return runs.Full.Because("the queue has room for %d more runs and the file needs %d, so none was started: try again later, split the file, or raise --max-queue", room, len(records))
	}

	b.Starts, b.Started = append(b.Starts, start), b.Started || !isDryRun
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		for _, r := range records {
			if err := insert(ctx, tx, r, sql.NullString{}); err != nil {
				return err
			}
		}
		for _, a := range attempts {
			_, err := tx.ExecContext(ctx, `INSERT INTO server_batch_attempts (position, recipe, run, attempt)
				VALUES ((SELECT COALESCE(MAX(position), 0) + 1 FROM server_batch_attempts), $1, $2, $3)`, b.Recipe, a.RunID, encode(a))
			if err != nil {
				return err
			}
		}
		return updateBatch(ctx, tx, b)
	})
}

var errPlanChanged = runs.Conflict.Because("nothing was started, since the recipe or the runs of these rows have changed meanwhile: look at the rows again")

// recordsFor makes the runs of a plan, and notes them in the batch's rows. A dry run is no attempt at its row.
func (s *Server) recordsFor(ctx context.Context, b *storedBatch, plan batchPlan, isDryRun bool) (records []record, attempts []batch.Attempt, _ error) {
	for _, i := range slices.Sorted(maps.Keys(plan.decisions)) {
		row, decision := &b.Rows[i], plan.decisions[i]
		if !isDryRun {
			row.Decision = decision
		}
		if !decision.Runs() {
			continue
		}
		request := b.request(row.Row)
		request.DryRun = isDryRun
		r, err := s.newRecord(ctx, request, storedSchedule{})
		if err != nil {
			return nil, nil, runs.Invalid.Because("nothing was started, because of line %d: %v", row.Line, err)
		}
		if digest(r.Goal.Recipe) != digest(plan.recipe) {
			return nil, nil, errPlanChanged
		}
		r.RunID = fmt.Sprint(r.RunID, "-", row.Line) // among a thousand IDs of one second, two could be the same
		r.Goal.RunID, r.IsRow = r.RunID, true
		if isDryRun {
			row.DryRunID = r.RunID
		} else {
			row.RunID, r.Goal.Retries = r.RunID, decision.Retries
			attempts = append(attempts, row.Attempt(plan.recipe, r.RunID, decision.Retries))
		}
		records = append(records, r)
	}
	return records, attempts, nil
}
