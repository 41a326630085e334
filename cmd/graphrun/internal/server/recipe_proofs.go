package server

import (
	"context"
	"errors"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/planner/recipe"
)

// mostProofs bounds the verdicts that are kept, of all recipes together.
const mostProofs = 10_000

// A RecipeProof is what came of replaying a recipe against the recording of a run.
type RecipeProof struct {
	Verdict agent.Verdict `json:"verdict" enum:"proven,unproven,disproven"`
	Reason  string        `json:"reason,omitempty" doc:"Why it is not proven."`
	RunID   string        `json:"run_id"`
	Time    time.Time     `json:"time"`
}

// recipeDigest is the same for two texts that differ only in comments and layout. It changes when a recipe that this one uses does.
func recipeDigest(r *recipe.Recipe) string {
	unnamed := *r
	unnamed.Name = ""
	return digest(unnamed)
}

// purposeDigest is the same for the edits of one draft, which has no name yet to be known by.
func purposeDigest(r *recipe.Recipe) string { return digest([]string{r.Goal, r.URL}) }

// ProveRecipe replays a text against the recording of a run, and saves only the verdict. With no run it takes the recipe's last recorded one.
func (s *Server) ProveRecipe(ctx context.Context, name string, sent []byte, runID string) (*RecipeProof, error) {
	r, _, err := s.checkRecipe(name, sent)
	if err != nil {
		return nil, runs.Invalid.Because("%v", err)
	}
	if runID == "" {
		recorded, err := s.recordedRunFor(ctx, r)
		if err != nil {
			return nil, err
		}
		if runID = recorded.run; runID == "" {
			return nil, runs.Conflict.Because("no run of this recipe has a recording yet: run it once, to its end")
		}
	}
	run, err := s.record(ctx, runID)
	if err != nil {
		return nil, err
	}
	if run.Run.Status != runs.Passed {
		return nil, runs.Conflict.Because("the run is %s, and a recipe is proven against one that passed", run.Run.Status.InWords())
	}

	s.compiled.mu.Lock() // a proof takes a browser, as making a recipe does
	defer s.compiled.mu.Unlock()
	proof, err := agent.Prove(ctx, s.config.Agent, runID, r)
	switch {
	case ctx.Err() != nil: // a proof that was cut off has no verdict
		return nil, ctx.Err()
	case errors.Is(err, graph.ErrNotFound):
		return nil, errors.Join(runs.Conflict.Because("the run's recording has been removed from the store: run the recipe once more"), s.forgetRecording(ctx, runID))
	case err != nil:
		return nil, runs.Conflict.Because("the recipe could not be tried: %s", advice.ServerError(err))
	}
	if err := s.noteProof(ctx, r, run, proof.Verdict, proof.Reason); err != nil {
		return nil, err
	}
	return s.proofOf(ctx, r)
}

func (s *Server) noteProof(ctx context.Context, r *recipe.Recipe, against record, verdict agent.Verdict, reason string) error {
	reason = against.Passwords.outOfText(against.Goal.Vars)(reason)
	proof := RecipeProof{Verdict: verdict, Reason: reason, RunID: against.RunID, Time: time.Now().UTC()}
	const upsert = `INSERT INTO server_recipe_proofs (digest, purpose, run, made, record) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (digest) DO UPDATE SET run = excluded.run, made = excluded.made, record = excluded.record`
	if _, err := s.db.ExecContext(ctx, upsert, recipeDigest(r), purposeDigest(r), proof.RunID, proof.Time.UnixNano(), encode(proof)); err != nil {
		return err
	}
	const trim = `DELETE FROM server_recipe_proofs WHERE made <= (SELECT made FROM server_recipe_proofs ORDER BY made DESC LIMIT 1 OFFSET $1)`
	_, err := s.db.ExecContext(ctx, trim, mostProofs)
	return err
}

// proofOf returns the last proof of a recipe as it is, or nil.
func (s *Server) proofOf(ctx context.Context, r *recipe.Recipe) (*RecipeProof, error) {
	proofs, err := decodeAll[*RecipeProof](ctx, s, `SELECT record FROM server_recipe_proofs WHERE digest = $1`, recipeDigest(r))
	if len(proofs) == 0 {
		return nil, err
	}
	return proofs[0], nil
}
