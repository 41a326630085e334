package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Draft is a recipe that was made of a run, and is not yet saved.
type Draft struct {
	Name     string        `json:"name" doc:"One that is free."`
	YAML     string        `json:"yaml"`
	Verdict  agent.Verdict `json:"verdict" enum:"proven,unproven,disproven" doc:"Whether it did just what the run did, against the run's recording."`
	Warnings []string      `json:"warnings" nullable:"false" doc:"Why it is not proven, and where a replay may not do what its reader expects."`
}

// compiled keeps the last recipe that was made of a run. Making one takes a browser and perhaps a
// model, so only one is made at a time, and a request that is sent again gets the same one.
type compiled struct {
	mu sync.Mutex
	// of names the run, and the time of its last checkpoint.
	of     string
	recipe agent.Compiled
}

// noteDraft keeps which run a recipe was made of, until that recipe is saved. The run is then to seed the recipe's job.
func (s *Server) noteDraft(ctx context.Context, made *recipe.Recipe, run string) error {
	if !made.Remembers() {
		return nil
	}
	const upsert = `INSERT INTO server_drafts (goal_digest, run) VALUES ($1, $2) ON CONFLICT (goal_digest) DO UPDATE SET run = excluded.run`
	_, err := s.db.ExecContext(ctx, upsert, goalDigest(made), run)
	return err
}

func (s *Server) forgetDraft(ctx context.Context, saved *recipe.Recipe) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM server_drafts WHERE goal_digest = $1`, goalDigest(saved))
	return err
}

func goalDigest(r *recipe.Recipe) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(r.Goal))) }

// draftOf returns the draft that a recipe which is being saved comes from, or nil. It is made again if it is no longer the last one, as after a restart.
func (s *Server) draftOf(ctx context.Context, saved *recipe.Recipe) (*agent.Compiled, error) {
	ids, err := database.Column(ctx, s.db, `SELECT run FROM server_drafts WHERE goal_digest = $1`, goalDigest(saved))
	if len(ids) == 0 || !saved.Remembers() {
		return nil, err
	}
	draft, err := s.compile(ctx, ids[0])
	if err == nil {
		return &draft, nil
	}
	if err := s.forgetDraft(ctx, saved); err != nil {
		return nil, err
	}
	const text = "the recipe's job cannot be told what the run %s has done, so its first replay would do that again (%v): to accept that, save it once more"
	return nil, runs.Conflict.Because(text, ids[0], err)
}

// Draft makes a recipe of a run that has passed, and proves it.
func (s *Server) Draft(ctx context.Context, id string) (Draft, error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return Draft{}, err
	}
	if r.Run.Status != runs.Passed {
		return Draft{}, runs.Conflict.Because("the run is %s, and only one that passed can be kept as a recipe", r.Run.Status.InWords())
	}
	made, err := s.compile(ctx, id)
	if err == nil {
		err = s.noteDraft(ctx, made.Recipe, id)
	}
	if err != nil {
		return Draft{}, err
	}
	text, err := made.YAML()
	if err != nil {
		return Draft{}, err
	}
	if asSaved, mistake := made.Recipe.Reread(text); mistake == nil {
		err = s.noteProof(ctx, asSaved, r, made.Verdict, made.Reason)
	}
	name := strings.TrimSuffix(filepath.Base(s.config.Recipes.NewPath(made.Recipe.Goal)), ".yaml")
	draft := Draft{Name: name, YAML: string(text), Verdict: made.Verdict, Warnings: append([]string{}, made.Warnings...)}
	if made.Verdict != agent.Proven {
		draft.Warnings = slices.Insert(draft.Warnings, 0, fmt.Sprintf("This recipe is %s. %s", made.Verdict, made.Reason))
	}
	return draft, err
}

func (s *Server) compile(ctx context.Context, id string) (agent.Compiled, error) {
	stored, err := agent.Load(ctx, s.config.Agent, id)
	if errors.Is(err, graph.ErrNotFound) {
		return agent.Compiled{}, runs.Conflict.Because("the run's steps have been removed from the store")
	}
	if err != nil {
		return agent.Compiled{}, err
	}
	last := &s.compiled
	last.mu.Lock()
	defer last.mu.Unlock()
	if of := fmt.Sprint(id, stored.Updated); last.of != of {
		made, err := agent.Compile(ctx, s.config.Agent, id)
		if err != nil {
			return made, runs.Conflict.Because("%v", err)
		}
		last.of, last.recipe = of, made
	}
	return last.recipe, nil
}
