package server

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/planner/recipe"
)

// For each recipe, the server knows the last run that did the whole job and kept its recording. An edit is proven against that run.
// If a model had to take over in it, the recipe that is made of that run is offered as a repair.

type recordedRun struct {
	run string
	// digest is that of the recipe as the run had it. It is empty for the run of a goal.
	digest    string
	hasRepair bool
}

// noteRecordedRun makes a run its recipe's recorded one, if it has just become fit for that.
func noteRecordedRun(ctx context.Context, tx *sql.Tx, r record, result *agent.Result) error {
	if result == nil || r.Run.Status != runs.Passed || r.Goal.Recipe == nil || !isWholeJob(r.Goal) {
		return nil
	}
	wasMended := !result.KeptToRecipe() && result.Usage.ModelCalls > 0
	if !wasMended && !r.Goal.Recording {
		return nil
	}
	const upsert = `INSERT INTO server_recipe_runs (name, run, digest, has_repair) VALUES ($1, $2, $3, $4)
		ON CONFLICT (name) DO UPDATE SET run = excluded.run, digest = excluded.digest, has_repair = excluded.has_repair`
	_, err := tx.ExecContext(ctx, upsert, r.Goal.Recipe.Name, r.RunID, recipeDigest(r.Goal.Recipe), wasMended)
	return err
}

// isWholeJob is false for a run that is to do only a part of what its recipe says.
func isWholeJob(goal agent.Goal) bool { return !goal.DryRun && goal.Limit == 0 && goal.ItemsOf == "" }

// recordedRunFor returns the run to prove a recipe against, which is empty if there is none.
// A recipe that has no recorded replay takes the run that it was made of.
func (s *Server) recordedRunFor(ctx context.Context, r *recipe.Recipe) (found recordedRun, _ error) {
	const ofName = `SELECT run, digest, has_repair FROM server_recipe_runs WHERE name = $1 AND run IN (SELECT id FROM server_runs)`
	err := s.db.QueryRowContext(ctx, ofName, r.Name).Scan(&found.run, &found.digest, &found.hasRepair)
	if !errors.Is(err, sql.ErrNoRows) {
		return found, err
	}
	saved, mistake := s.config.Recipes.Read(r.Name)
	if mistake != nil {
		saved = r
	}
	const ofPurpose = `SELECT run FROM server_recipe_proofs WHERE purpose IN ($1, $2) AND run IN (SELECT id FROM server_runs) ORDER BY made DESC LIMIT 1`
	err = s.db.QueryRowContext(ctx, ofPurpose, purposeDigest(r), purposeDigest(saved)).Scan(&found.run)
	return found, ignoring(sql.ErrNoRows, err)
}

// needsRecording reports whether a replay is to keep its recording even if every step fits. It is, while no recording shows
// what the recipe does as it is now. So each text of a recipe keeps one, and a daily job does not fill the store.
func (s *Server) needsRecording(ctx context.Context, r record) (bool, error) {
	goal := r.Goal
	if goal.Recipe == nil || !isWholeJob(goal) {
		return false, nil
	}
	recorded, err := s.recordedRunFor(ctx, goal.Recipe)
	if err != nil || recorded.digest == recipeDigest(goal.Recipe) {
		return false, err
	}
	proof, err := s.proofOf(ctx, goal.Recipe)
	if err != nil || proof != nil && proof.Verdict == agent.Proven && proof.RunID == recorded.run {
		return false, err
	}
	const latest = `SELECT record FROM server_runs WHERE recipe = $1 ORDER BY position DESC LIMIT $2`
	earlier, err := decodeAll[record](ctx, s, latest, r.Recipe, mostRecordedTries)
	return !isTriedEnough(goal.Recipe, earlier), err
}

// mostRecordedTries is how many runs in a row are recorded while none of them passes.
const mostRecordedTries = 3

// isTriedEnough reports whether the latest runs of a text have all failed, or have yet to end.
func isTriedEnough(text *recipe.Recipe, latest []record) bool {
	return len(latest) == mostRecordedTries && !slices.ContainsFunc(latest, func(r record) bool {
		return r.Run.Status == runs.Passed || r.Goal.Recipe == nil || recipeDigest(r.Goal.Recipe) != recipeDigest(text)
	})
}

func (s *Server) forgetRecordedRun(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM server_recipe_runs WHERE name = $1`, name)
	return err
}

// forgetRecording keeps a run whose recording is gone from being offered again. The verdicts that it gave stay.
func (s *Server) forgetRecording(ctx context.Context, run string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM server_recipe_runs WHERE run = $1`, run)
	if err == nil {
		_, err = s.db.ExecContext(ctx, `UPDATE server_recipe_proofs SET run = '' WHERE run = $1`, run)
	}
	return err
}

// A Repair is a recipe as a model has mended it in a run. It replaces the file only if it is saved.
type Repair struct {
	Draft
	RunID string `json:"run_id"`
	// Before and ETag are those of the text that it is a repair of.
	Before string `json:"before" doc:"The recipe's YAML as it is saved."`
	ETag   string `json:"etag" doc:"That of the saved text. To accept the repair, save its yaml with this as If-Match."`
}

// repairRun returns the run in which a model has mended a recipe, or "". A repair of an earlier text would undo the edits since, so it does not count.
func (s *Server) repairRun(ctx context.Context, saved *recipe.Recipe) (string, error) {
	recorded, err := s.recordedRunFor(ctx, saved)
	if !recorded.hasRepair || recorded.digest != recipeDigest(saved) {
		return "", err
	}
	return recorded.run, nil
}

// Repair returns the repair that waits for a recipe. Making it takes a browser, and may ask the model.
func (s *Server) Repair(ctx context.Context, name string) (Repair, error) {
	before, err := s.RecipeText(name)
	if err != nil {
		return Repair{}, err
	}
	repair := Repair{Before: string(before), ETag: ETag(before)}
	if saved, mistake := s.config.Recipes.Parse(s.recipeName(name)+".yaml", before); mistake == nil {
		if repair.RunID, err = s.repairRun(ctx, saved); err != nil {
			return Repair{}, err
		}
	}
	if repair.RunID == "" {
		return Repair{}, runs.NotFound.Because("no repair waits for the recipe %q", name)
	}
	repair.Draft, err = s.Draft(ctx, repair.RunID)
	repair.Name = s.recipeName(name)
	return repair, err
}

// DismissRepair stops offering the repair from a run. That of a later run stays.
func (s *Server) DismissRepair(ctx context.Context, name, run string) error {
	_, err := s.db.ExecContext(ctx, `UPDATE server_recipe_runs SET has_repair = FALSE WHERE name = $1 AND run = $2`, s.recipeName(name), storable(run))
	return err
}
