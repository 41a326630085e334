package server

import (
	"context"
	"errors"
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
}

func summarize(name string, r *recipe.Recipe) RecipeSummary {
	return RecipeSummary{Name: name, Goal: r.Goal, URL: r.URL, Vars: r.Vars, NeedsModel: r.NeedsModel()}
}

// Recipes returns those in the server's folder.
func (s *Server) Recipes() []RecipeSummary {
	all := []RecipeSummary{}
	for _, name := range s.config.Recipes.Names() {
		r, err := s.config.Recipes.Read(name)
		if err != nil {
			all = append(all, RecipeSummary{Name: name, Problem: err.Error()})
			continue
		}
		all = append(all, summarize(name, r))
	}
	return all
}

// RecipeText returns a recipe's YAML as it was written.
func (s *Server) RecipeText(name string) ([]byte, error) {
	path, err := s.config.Recipes.Path(name)
	if err != nil {
		return nil, runs.NotFound.Because("%v", err)
	}
	return textfile.ReadUpTo(path, 1)
}

// PutRecipe saves a recipe that has no mistake, with its comments. Unless replace is set, the name must be free.
func (s *Server) PutRecipe(ctx context.Context, name string, text []byte, replace bool) (_ RecipeSummary, isNew bool, _ error) {
	text, err := textfile.Decode(text)
	if err != nil {
		return RecipeSummary{}, false, runs.Invalid.Because("the recipe: %v", err)
	}
	file := strings.TrimSuffix(name, ".yaml") + ".yaml"
	if path, err := s.config.Recipes.Path(name); err == nil {
		file = path
	}
	r, err := s.config.Recipes.Parse(filepath.Base(file), text)
	if err == nil {
		err = library.CheckTools(r, text, s.config.Agent.Browser.BuiltInTools())
	}
	if err != nil {
		return RecipeSummary{}, false, runs.Invalid.Because("%v", err)
	}
	draft, err := s.draftOf(ctx, r)
	if err != nil {
		return RecipeSummary{}, false, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	path, missing := s.config.Recipes.Path(name)
	isNew, name = missing != nil, strings.TrimSuffix(strings.TrimSuffix(name, ".yaml"), ".yml")
	switch {
	case isNew && !errors.Is(missing, library.ErrNoSuchRecipe):
		return RecipeSummary{}, false, runs.Conflict.Because("%v", missing)
	case !isNew && !replace:
		return RecipeSummary{}, false, runs.Exists.Because("there is a recipe %q already: choose another name", name)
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
	return summarize(name, r), isNew, textfile.Write(path, text)
}

// RemoveRecipe deletes a recipe that no schedule runs.
func (s *Server) RemoveRecipe(ctx context.Context, name string) error {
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
	return os.Remove(path)
}
