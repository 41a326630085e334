package server

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A Batch is a file of rows, with what has become of each row and what a start would do with it.
type Batch struct {
	BatchSummary
	Rows    []BatchRow `json:"rows"`
	Unused  []string   `json:"unused,omitempty" doc:"The columns that the recipe has no use for."`
	Plan    string     `json:"plan,omitempty" doc:"Give it to start just what is shown here."`
	Problem string     `json:"problem,omitempty" doc:"Why it cannot be started."`

	DryRunIsStale bool `json:"dry_run_is_stale,omitempty" doc:"The recipe has changed since the dry run of a row that would run."`
}

// A BatchRow is one row of a [Batch]. It has a placeholder for each password.
type BatchRow struct {
	Line       int               `json:"line"`
	ID         string            `json:"id,omitempty" doc:"The ID that the file gives it."`
	URL        string            `json:"url,omitempty"`
	Vars       map[string]string `json:"vars,omitempty" doc:"With the recipe's own values for those that the file leaves out, until it is started and when it is to be tried again."`
	WillRun    bool              `json:"will_run,omitempty" doc:"A start would give it a run."`
	Problem    string            `json:"problem,omitempty" doc:"Why it is not run."`
	IsHeldBack bool              `json:"is_held_back,omitempty" doc:"The problem is not in the row, but in what an earlier run may have done."`
	Earlier    bool              `json:"earlier,omitempty" doc:"It had a run before, and gets no other. Run is that one, unless it has been deleted."`
	Retries    string            `json:"retries,omitempty" doc:"An earlier run. What that one has sent is sent again only on a yes."`
	Run        *Summary          `json:"run,omitempty"`
	DryRun     *Summary          `json:"dry_run,omitempty"`
}

// shownRun returns the ID of the real run that stands for the row, if it has one.
func (r storedRow) shownRun() string { return cmp.Or(r.Decision.Earlier, r.RunID) }

// Batch returns a file of rows, with the plan for a start that repeats such rows.
func (s *Server) Batch(ctx context.Context, id string, repeat Repeat) (Batch, error) {
	b, err := s.batch(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	view, _, err := s.viewOf(ctx, b, repeat)
	return view, err
}

// viewOf also returns the rows as they were given, without their passwords.
func (s *Server) viewOf(ctx context.Context, b storedBatch, repeat Repeat) (view Batch, given []batch.Row, _ error) {
	plan, err := s.planBatch(ctx, b, repeat)
	view = Batch{BatchSummary: b.BatchSummary, Unused: b.Unused, Plan: plan.key}
	if refusal, ok := errors.AsType[*runs.Refusal](err); ok {
		view.Problem = refusal.Message
	} else if err != nil {
		return view, nil, err
	}

	version := recipeVersion(plan.recipe)
	for i, row := range b.Rows {
		decision, isPlanned := plan.decisions[i]
		if isPlanned {
			row.Decision = decision
		}
		shown := BatchRow{Line: row.Line, WillRun: isPlanned && decision.Runs(), Earlier: row.Decision.Earlier != "", Retries: row.Decision.Retries}
		run, err := s.recordIfAny(ctx, row.shownRun())
		if err != nil {
			return view, nil, err
		}
		dryRun, err := s.recordIfAny(ctx, row.DryRunID)
		if err != nil {
			return view, nil, err
		}
		shown.Run, shown.DryRun = summaryForRow(run), summaryForRow(dryRun)
		if shown.WillRun && dryRun != nil && !view.DryRunIsStale {
			view.DryRunIsStale = recipeVersion(dryRun.Goal.Recipe) != version
		}
		shown.IsHeldBack = row.Problem == "" && row.Decision.Problem != ""
		row.Problem = cmp.Or(row.Problem, row.Decision.Problem)
		if plan.recipe != nil && (!b.Started || shown.WillRun) && row.Problem == "" {
			vars := maps.Collect(maps.All(plan.recipe.Vars))
			maps.Copy(vars, row.Vars)
			row.Vars = vars
		}
		view.Rows, given = append(view.Rows, shown), append(given, row.Row)
	}

	hidden, err := s.passwordNames(ctx, b.Recipe) // only now, since a run that is shown may have just found one
	if err != nil {
		return view, nil, err
	}
	hidden = append(hidden, b.Secrets...)
	for i := range given {
		given[i] = given[i].Without(hidden)
		row, shown := given[i], &view.Rows[i]
		shown.URL, shown.Vars, shown.Problem = row.URL, row.Vars, row.Problem
		if row.HasID {
			shown.ID = row.ID
		}
	}
	return view, given, nil
}

// summaryForRow returns that of a run, or nil if there is none.
func summaryForRow(r *record) *Summary {
	if r == nil {
		return nil
	}
	summary := r.summary()
	summary.Goal = "" // it has the row's values, and this run may not know yet which of them is a password
	return &summary
}

// BatchResults returns the file's own columns, and beside them how each row's real run has ended and what it has read.
func (s *Server) BatchResults(ctx context.Context, id string) (report.Table, error) {
	b, err := s.batch(ctx, id)
	if err != nil {
		return report.Table{}, err
	}
	view, given, err := s.viewOf(ctx, b, RepeatNone)
	if err != nil {
		return report.Table{}, err
	}
	results := make([]agent.Result, len(given))
	for i, row := range view.Rows {
		switch {
		case row.Run != nil:
			if results[i], err = s.Result(ctx, row.Run.RunID, 0); err != nil {
				return report.Table{}, err
			}
		case row.Problem != "":
			results[i].Status = planner.Failed
		case row.Earlier || b.Rows[i].RunID != "":
			results[i].Reason = "its run has been deleted"
		default:
			results[i].Status = nodes.NotRun
		}
	}
	return batch.Beside(given, results), nil
}
