package server

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// mostEvents bounds a run's events of progress. Changes of its status are kept beyond it.
const mostEvents = 10_000

// An Event is one thing that happened to a run.
type Event struct {
	Number     int64           `json:"number" doc:"From 1, with no gaps."`
	Time       time.Time       `json:"time"`
	Kind       string          `json:"kind" enum:"status,steered,planned,task_started,call_finished,task_finished,item_finished,warned"`
	Status     planner.Status  `json:"status,omitempty"`
	Question   *nodes.Question `json:"question,omitempty"`
	Step       int             `json:"step,omitempty"`
	RecipeStep int             `json:"recipe_step,omitempty"`
	Text       string          `json:"text,omitempty"`
	Outcome    string          `json:"outcome,omitempty"`
	Failed     bool            `json:"failed,omitempty"`
	Held       bool            `json:"held,omitempty" doc:"A dry run has stopped here, at a change that it did not send."`
}

func statusEvent(run runs.Run) Event {
	return Event{Kind: "status", Status: run.Status.Public(), Question: run.Question, Text: run.Reason}
}

// eventsOf returns what clients are told of a change.
func eventsOf(change runs.Change) (events []Event) {
	before, after := change.Before, change.After
	for _, text := range after.Steering[len(before.Steering):] {
		events = append(events, Event{Kind: "steered", Text: text})
	}
	if after.Status.Public() != before.Status.Public() || runs.QuestionID(after.Question) != runs.QuestionID(before.Question) {
		events = append(events, statusEvent(after))
	}
	return events
}

func addEvent(ctx context.Context, tx *sql.Tx, id string, event Event) error {
	event.Time = time.Now().UTC()
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(number), 0) + 1 FROM server_events WHERE run = $1`, id).Scan(&event.Number); err != nil {
		return err
	}
	if event.Number > mostEvents && event.Status == "" {
		return nil
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO server_events (run, number, event) VALUES ($1, $2, $3)`, id, event.Number, encode(event))
	return err
}

// addProgress stores a run's progress as an event. A run goes on even if that fails.
func (s *Server) addProgress(ctx context.Context, id string, p nodes.Progress) {
	event := Event{Kind: string(p.Kind), Step: p.Step, RecipeStep: p.RecipeStep, Text: p.Text, Outcome: advice.ServerText(p.Outcome, p.Cause), Failed: p.Failed}
	if p.Cause.Kind == cause.Steered { // it was dropped, and nothing went wrong
		event.Outcome, event.Failed = strings.TrimPrefix(event.Outcome, "FAILED: "), false
	}
	if p.Cause.Kind == cause.DryRun { // that is what a dry run is for, so there is nothing to advise
		event.Outcome, event.Failed, event.Held = strings.TrimPrefix(p.Outcome, "FAILED: "), false, true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if typed := p.Passwords(); len(typed) > 0 {
		var r record
		if r, err = s.record(context.WithoutCancel(ctx), id); err == nil {
			err = s.notePasswords(context.WithoutCancel(ctx), &r, typed)
		}
	}
	if err == nil {
		err = database.Transact(ctx, s.db, func(tx *sql.Tx) error { return addEvent(ctx, tx, id, event) })
	}
	if err != nil && ctx.Err() == nil {
		s.config.Log.Warn("an event of run " + id + " is lost: " + err.Error())
	}
	s.queue.Wake(id)
}

// Events returns some of a run's events after the one with that number. With none, over says that no more will come.
func (s *Server) Events(ctx context.Context, id string, after int64) (events []Event, over bool, err error) {
	return s.selectEvents(ctx, id, after, `ORDER BY number LIMIT 200`)
}

// LatestEvents returns a run's events after the one with that number, in order. If there are more than 1,000, it leaves out the earliest.
func (s *Server) LatestEvents(ctx context.Context, id string, after int64) ([]Event, error) {
	events, _, err := s.selectEvents(ctx, id, after, `ORDER BY number DESC LIMIT 1000`)
	slices.Reverse(events)
	return events, err
}

func (s *Server) selectEvents(ctx context.Context, id string, after int64, orderAndLimit string) (events []Event, over bool, err error) {
	r, err := s.record(ctx, id) // first, since its last event is stored together with its end
	if err != nil {
		return nil, false, err
	}
	events, err = decodeAll[Event](ctx, s, `SELECT event FROM server_events WHERE run = $1 AND number > $2 `+orderAndLimit, id, after)
	// An event may tell of a password that the run was yet to type.
	clean := r.Passwords.outOfText(r.Goal.Vars)
	for i, e := range events {
		events[i].Text, events[i].Outcome, events[i].Question = clean(e.Text), clean(e.Outcome), conceal.Rewrite(e.Question, clean)
	}
	return events, len(events) == 0 && r.Run.Status.HasEnded(), err
}
