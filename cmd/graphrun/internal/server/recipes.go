package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A RecipeSummary is a recipe as a list shows it.
type RecipeSummary struct {
	Name       string            `json:"name"`
	Goal       string            `json:"goal"`
	URL        string            `json:"url,omitempty"`
	Vars       map[string]string `json:"vars,omitempty" doc:"With the values that are used where none is given."`
	NeedsModel bool              `json:"needs_model"`
	Problem    string            `json:"problem,omitempty" doc:"Why its file cannot be read."`
	ETag       string            `json:"etag,omitempty" doc:"After a save, the ETag of what was saved."`
	Proof      *RecipeProof      `json:"proof,omitempty" doc:"What came of the last proof of the recipe as it is now."`
	Warnings   []string          `json:"warnings,omitempty" doc:"After a save, a sentence for each schedule that no longer fits the recipe."`
	Repair     string            `json:"repair,omitempty" doc:"The run in which a model mended it, while that repair waits to be accepted."`
}

func summarize(name string, r *recipe.Recipe) RecipeSummary {
	return RecipeSummary{Name: name, Goal: r.Goal, URL: r.URL, Vars: r.Vars, NeedsModel: r.NeedsModel()}
}

// Recipes returns those in the server's folder.
func (s *Server) Recipes(ctx context.Context) ([]RecipeSummary, error) {
	all := []RecipeSummary{}
	for _, name := range s.config.Recipes.Names() {
		r, err := s.config.Recipes.Read(name)
		if err != nil {
			all = append(all, RecipeSummary{Name: name, Problem: err.Error()})
			continue
		}
		summary := summarize(name, r)
		if summary.Proof, err = s.proofOf(ctx, r); err != nil {
			return nil, err
		}
		if summary.Repair, err = s.repairRun(ctx, r); err != nil {
			return nil, err
		}
		all = append(all, summary)
	}
	return all, nil
}

// RecipeText returns a recipe's YAML as it was written.
func (s *Server) RecipeText(name string) ([]byte, error) {
	path, err := s.config.Recipes.Path(name)
	if err != nil {
		return nil, runs.NotFound.Because("%v", err)
	}
	return textfile.ReadUpTo(path, 1)
}

// recipeName returns the name that the server's tables know a recipe by, which has no extension. There need be no such recipe.
func (s *Server) recipeName(given string) string {
	if path, err := s.config.Recipes.Path(given); err == nil {
		return recipe.NameOf(path)
	}
	return storable(strings.TrimSuffix(strings.TrimSuffix(given, ".yaml"), ".yml"))
}

// storable returns a text as PostgreSQL takes it.
func storable(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\ufffd"), "\ufffd")
}

// checkRecipe reads a text that is meant for the recipe of a name, as `graphrun check` does. It also returns the text as it would be saved.
func (s *Server) checkRecipe(name string, sent []byte) (_ *recipe.Recipe, text []byte, mistakes error) {
	text, err := textfile.Decode(sent)
	if err != nil {
		return nil, nil, fmt.Errorf("the recipe: %w", err)
	}
	file := s.recipeName(name) + ".yaml"
	if path, err := s.config.Recipes.Path(name); err == nil {
		file = path
	}
	r, err := s.config.Recipes.Check(filepath.Base(file), text, s.config.Agent.Browser.BuiltInTools())
	return r, text, err
}

// PutRecipe saves a recipe that has no mistake, with its comments. The text that it replaces is kept as a version.
func (s *Server) PutRecipe(ctx context.Context, name string, sent []byte, only Precondition) (_ RecipeSummary, isNew bool, _ error) {
	if err := s.checkPrecondition(name, only); err != nil {
		return RecipeSummary{}, false, err
	}
	r, text, err := s.checkRecipe(name, sent)
	if err != nil {
		return RecipeSummary{}, false, runs.Invalid.Because("%v", err)
	}
	draft, err := s.draftOf(ctx, r)
	if err != nil {
		return RecipeSummary{}, false, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkPrecondition(name, only); err != nil { // another save may have come between
		return RecipeSummary{}, false, err
	}
	path, missing := s.config.Recipes.Path(name)
	isNew, name = missing != nil, s.recipeName(name)
	switch {
	case isNew && !errors.Is(missing, library.ErrNoSuchRecipe):
		return RecipeSummary{}, false, runs.Conflict.Because("%v", missing)
	case isNew && library.CheckName(name) != nil:
		return RecipeSummary{}, false, runs.Invalid.Because("%v", library.CheckName(name))
	case isNew:
		path = filepath.Join(string(s.config.Recipes), name+".yaml")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return RecipeSummary{}, false, err
	}
	if draft != nil {
		if err := draft.Seed(ctx, s.config.Agent, r.Name); err != nil {
			return RecipeSummary{}, false, err
		}
		if err := s.forgetDraft(ctx, r); err != nil {
			return RecipeSummary{}, false, err
		}
	}
	summary := summarize(name, r)
	summary.ETag = ETag(text)
	if err := s.writeRecipe(ctx, path, text); err != nil {
		return RecipeSummary{}, false, err
	}
	summary.Warnings, err = s.scheduleWarnings(ctx, name)
	return summary, isNew, err
}

// writeRecipe replaces a file, and keeps both texts as versions. The old one may have been written on disk, and so be no version yet.
func (s *Server) writeRecipe(ctx context.Context, path string, text []byte) error {
	if err := s.keepVersion(ctx, path); err != nil {
		return err
	}
	if err := textfile.Write(path, text); err != nil {
		return err
	}
	return s.keepVersion(context.WithoutCancel(ctx), path)
}

// RemoveRecipe deletes a recipe that no schedule runs. Its versions stay.
func (s *Server) RemoveRecipe(ctx context.Context, name string, only Precondition) error {
	path, err := s.config.Recipes.Path(name)
	if err != nil {
		return runs.NotFound.Because("%v", err)
	}
	schedules, err := s.schedules(ctx)
	if err != nil {
		return err
	}
	for _, schedule := range schedules {
		scheduled, _ := s.config.Recipes.Path(schedule.Run.Recipe)
		if scheduled == path {
			return runs.Conflict.Because("the schedule %s runs this recipe: delete that first", schedule.ID)
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkPrecondition(name, only); err != nil {
		return err
	}
	if err := s.keepVersion(ctx, path); err != nil {
		return err
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return errors.Join(s.forgetRecordedRun(ctx, recipe.NameOf(path)), s.trimDeleted(ctx))
}
