package service

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Summary returns that of a run.
func (s *Service) Summary(ctx context.Context, id string) (Summary, error) {
	r, err := s.record(ctx, id)
	return r.Summary, err
}

// Result returns a run's result, or what it has gathered so far. It first waits, up to a time, for an end or a question.
func (s *Service) Result(ctx context.Context, id string, wait time.Duration) (agent.Result, error) {
	r, err := s.await(ctx, id, wait, func(r record) bool { return r.HasEnded() || r.Status == planner.NeedsHumanReview })
	if err != nil {
		return agent.Result{}, err
	}
	return s.resultOf(ctx, r)
}

// await returns a run once a condition holds for it, or when the time is up.
func (s *Service) await(ctx context.Context, id string, wait time.Duration, holds func(record) bool) (record, error) {
	changed, stop := s.Watch(id)
	defer stop()
	timeUp := time.After(wait)
	for {
		r, err := s.record(ctx, id)
		if err != nil || holds(r) {
			return r, err
		}
		select {
		case <-changed:
		case <-timeUp:
			return r, nil
		case <-ctx.Done():
			return r, ctx.Err()
		}
	}
}

// resultOf returns the result that the run last came to, or else how far it has got. The status is the server's.
func (s *Service) resultOf(ctx context.Context, r record) (agent.Result, error) {
	result, err := s.latestResult(ctx, r)
	if err != nil {
		return result, err
	}
	result.RunID, result.Status, result.Reason, result.Question = r.RunID, r.Status, r.Reason, r.Question
	if r.Status != planner.Failed && r.Status != planner.NeedsHumanReview {
		result.Cause, result.Page, result.SignedOut = nodes.Cause{}, nil, false
	}
	return result, nil
}

func (s *Service) latestResult(ctx context.Context, r record) (agent.Result, error) {
	if r.result != nil {
		return *r.result, nil
	}
	kept, err := decodeAll[agent.Result](ctx, s, `SELECT result FROM server_runs WHERE id = $1 AND result <> ''`, r.RunID)
	if err != nil {
		return agent.Result{}, err
	}
	if len(kept) > 0 {
		return kept[0], nil
	}
	stored, err := agent.Load(ctx, s.config.Agent, r.RunID)
	if errors.Is(err, graph.ErrNotFound) {
		return emptyResult(), nil
	}
	// The store may not yet know of a password that the current task has typed.
	return conceal.Rewrite(advice.Result(stored.Result), r.Passwords.outOfText(r.Order.Vars)), err
}

// emptyResult has empty lists, where JSON would otherwise have null.
func emptyResult() agent.Result {
	return agent.Result{Data: json.RawMessage("{}"), Verified: []string{}, Extracted: []nodes.Extracted{}, Downloads: []string{}, History: []nodes.Entry{}}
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
func (s *Service) List(ctx context.Context, filter Filter) (runs []Summary, next int64, err error) {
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
	for word := range strings.FieldsSeq(searchable(filter.Search)) {
		require(`words LIKE $%d ESCAPE '!'`, "%"+strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(word)+"%")
	}
	records, err := decodeAll[record](ctx, s, query+fmt.Sprint(` ORDER BY position DESC LIMIT `, filter.Limit+1), args...)
	if err != nil {
		return nil, 0, err
	}

	if len(records) > filter.Limit {
		records = records[:filter.Limit]
		next = records[len(records)-1].Position
	}
	runs = []Summary{}
	for _, r := range records {
		runs = append(runs, r.Summary)
	}
	return runs, next, nil
}

// searchable lowers the case here, since SQLite knows that of ASCII alone. PostgreSQL keeps no NUL in a text.
func searchable(text string) string { return strings.ToLower(strings.ReplaceAll(text, "\x00", " ")) }

// Remove deletes a run that has ended, with its events, cookies, pictures and files.
func (s *Service) Remove(ctx context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.record(ctx, id)
	if err != nil {
		return err
	}
	if !r.HasEnded() {
		return Conflict.because("the run has not ended: cancel it first")
	}
	if err := agent.Remove(ctx, s.config.Agent, id); err != nil {
		return err
	}
	defer s.wakeWatchers(id)
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM server_events WHERE run = $1`, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM server_runs WHERE id = $1`, id)
		return err
	})
}
