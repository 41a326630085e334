package server

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Summary returns that of a run.
func (s *Server) Summary(ctx context.Context, id string) (Summary, error) {
	r, err := s.record(ctx, id)
	return r.summary(), err
}

// Result returns a run's result, or what it has gathered so far. It first waits, up to a time, for an end or a question.
func (s *Server) Result(ctx context.Context, id string, wait time.Duration) (agent.Result, error) {
	if _, err := s.queue.Await(ctx, id, wait, runs.Status.HasStopped); err != nil {
		return agent.Result{}, err
	}
	r, err := s.record(ctx, id)
	if err != nil {
		return agent.Result{}, err
	}
	result, err := s.latestResult(ctx, r)
	return r.withStatus(result), err
}

// Watch returns a channel that receives after each change to a run, and after each of its events, until stop is called.
func (s *Server) Watch(id string) (changed <-chan struct{}, stop func()) { return s.queue.Watch(id) }

// withStatus returns the agent's result with the status that the run has on the server.
func (r record) withStatus(result agent.Result) agent.Result {
	result.RunID, result.Status, result.Reason, result.Question = r.RunID, r.Run.Status.Public(), r.Run.Reason, r.Run.Question
	if result.Status != planner.Failed && result.Status != planner.NeedsHumanReview {
		result.Cause, result.Page, result.SignedOut = nodes.Cause{}, nil, false
	}
	return result
}

// latestResult returns the result that the run last came to, or else how far it has got.
func (s *Server) latestResult(ctx context.Context, r record) (agent.Result, error) {
	kept, err := decodeAll[agent.Result](ctx, s, `SELECT result FROM server_runs WHERE id = $1 AND result <> ''`, r.RunID)
	if err != nil {
		return agent.Result{}, err
	}
	if len(kept) > 0 {
		return kept[0], nil
	}
	stored, err := agent.Load(ctx, s.config.Agent, r.RunID)
	if errors.Is(err, graph.ErrNotFound) {
		return runs.EmptyResult(r.RunID), nil
	}
	// The store may not yet know of a password that the current task has typed.
	return conceal.Rewrite(advice.ServerResult(stored.Result), r.Passwords.outOfText(r.Goal.Vars)), err
}

// A Filter picks runs. What is left empty picks all.
type Filter struct {
	Status           planner.Status
	Recipe, Schedule string
	Search           string // words that the goal, the recipe's name, the address or the ID must all have
	Before           int64  // the next of an earlier page
	Limit            int
}

// List returns a page of runs, the latest first. Next is for the following page's filter, or 0 after the last.
func (s *Server) List(ctx context.Context, filter Filter) (page []Summary, next int64, err error) {
	query := `SELECT record FROM server_runs WHERE position < $1`
	args := []any{cmp.Or(filter.Before, math.MaxInt64)}
	require := func(condition, value string) {
		if value != "" {
			args = append(args, strings.ToValidUTF8(strings.ReplaceAll(value, "\x00", ""), ""))
			query += " AND " + fmt.Sprintf(condition, len(args))
		}
	}
	require(`status = $%d`, string(filter.Status))
	require(`recipe = $%d`, filter.Recipe)
	require(`schedule = $%d`, filter.Schedule)
	for _, pattern := range likePatterns(filter.Search) {
		require(`words LIKE $%d ESCAPE '!'`, pattern)
	}
	records, err := decodeAll[record](ctx, s, query+fmt.Sprint(` ORDER BY position DESC LIMIT `, filter.Limit+1), args...)
	if err != nil {
		return nil, 0, err
	}

	if len(records) > filter.Limit {
		records = records[:filter.Limit]
		next = records[len(records)-1].Position
	}
	page = []Summary{}
	for _, r := range records {
		page = append(page, r.summary())
	}
	return page, next, nil
}

// likePatterns returns a pattern for each word of a search, with ! as its escape.
func likePatterns(search string) (patterns []string) {
	for word := range strings.FieldsSeq(searchable(search)) {
		patterns = append(patterns, "%"+strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(word)+"%")
	}
	return patterns
}

// searchable lowers the case here, since SQLite knows that of ASCII alone. PostgreSQL keeps no NUL in a text.
func searchable(text string) string { return strings.ToLower(strings.ReplaceAll(text, "\x00", " ")) }

// Remove deletes a run that has ended, with its events, cookies, pictures and files.
func (s *Server) Remove(ctx context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.record(ctx, id)
	if err != nil {
		return err
	}
	if !r.Run.Status.HasEnded() {
		return runs.Conflict.Because("the run has not ended: cancel it first")
	}
	if err := agent.Remove(ctx, s.config.Agent, id); err != nil {
		return err
	}
	defer s.queue.Wake(id)
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM server_events WHERE run = $1`, id); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM server_job_runs WHERE run = $1`, id); err != nil {
			return err
		}
		if err := deletePage(ctx, tx, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM server_runs WHERE id = $1`, id)
		return err
	})
}
