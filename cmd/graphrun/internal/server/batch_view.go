package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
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
}

// A BatchRow is one row of a [Batch]. It has a placeholder for each password.
type BatchRow struct {
	Line       int               `json:"line"`
	ID         string            `json:"id,omitempty" doc:"The ID that the file gives it."`
	URL        string            `json:"url,omitempty"`
	Vars       map[string]string `json:"vars,omitempty" doc:"With the recipe's own values for those that the file leaves out, until it is started."`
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

	hidden, err := s.passwordNames(ctx, b)
	if err != nil {
		return view, nil, err
	}
	for i, row := range b.Rows {
		decision, isPlanned := plan.decisions[i]
		if isPlanned {
			row.Decision = decision
		}
		shown := BatchRow{Line: row.Line, WillRun: isPlanned && decision.Runs(), Earlier: row.Decision.Earlier != "", Retries: row.Decision.Retries}
		if shown.Run, err = s.summaryForRow(ctx, b.Recipe, row.shownRun(), &hidden); err != nil {
			return view, nil, err
		}
		if shown.DryRun, err = s.summaryForRow(ctx, b.Recipe, row.DryRunID, &hidden); err != nil {
			return view, nil, err
		}
		shown.IsHeldBack = row.Problem == "" && row.Decision.Problem != ""
		row.Problem = cmp.Or(row.Problem, row.Decision.Problem)
		if plan.recipe != nil && !b.Started && row.Problem == "" {
			vars := maps.Collect(maps.All(plan.recipe.Vars))
			maps.Copy(vars, row.Vars)
			row.Vars = vars
		}
		view.Rows, given = append(view.Rows, shown), append(given, row.Row)
	}

	for i := range given { // only now are all the passwords known
		given[i] = given[i].Without(hidden)
		row, shown := given[i], &view.Rows[i]
		shown.URL, shown.Vars, shown.Problem = row.URL, row.Vars, row.Problem
		if row.HasID {
			shown.ID = row.ID
		}
	}
	return view, given, nil
}

// passwordNames returns the recipe's secrets, and the variables that its rows' runs have typed into password fields.
func (s *Server) passwordNames(ctx context.Context, b storedBatch) ([]string, error) {
	found, err := database.Column(ctx, s.db, `SELECT name FROM server_batch_passwords WHERE recipe = $1`, b.Recipe)
	return append(found, b.Secrets...), err
}

// summaryForRow returns that of a run, or nil. A variable that the run has found to be a password is added to hidden, and stays so in later files.
func (s *Server) summaryForRow(ctx context.Context, recipe, runID string, hidden *[]string) (*Summary, error) {
	r, err := s.recordIfAny(ctx, runID)
	if r == nil || err != nil {
		return nil, err
	}
	for name, value := range r.Goal.Vars {
		if slices.Contains(r.Passwords, value) && !slices.Contains(*hidden, name) {
			*hidden = append(*hidden, name)
			if _, err := s.db.ExecContext(ctx, `INSERT INTO server_batch_passwords (recipe, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, recipe, name); err != nil {
				return nil, err
			}
		}
	}
	summary := r.summary()
	summary.Goal = "" // it has the row's values, and this run may not know yet which of them is a password
	return &summary, nil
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
