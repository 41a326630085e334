package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
)

var errNoFolder = errors.New("this server has no folder of recipes: its user can start it with --recipes DIR")

func readRecipe(dir, name string) (*recipe.Recipe, error) {
	if dir == "" {
		return nil, errNoFolder
	}
	r, err := library.Library(dir).Read(name)
	if errors.Is(err, library.ErrNoSuchRecipe) {
		return nil, fmt.Errorf("%w; there are: %s", err, listRecipes(dir))
	}
	return r, err
}

// listRecipes tells a model what each recipe does, and which variables it takes.
func listRecipes(dir string) string {
	var lines []string
	recipes := library.Library(dir)
	for _, name := range recipes.Names() {
		if r, err := recipes.Read(name); err == nil {
			lines = append(lines, fmt.Sprintf("%s (%q, vars %v)", name, words.Cut(r.Goal, 200), slices.Sorted(maps.Keys(r.Vars))))
		}
	}
	if len(lines) == 0 {
		return "none yet"
	}
	return words.Cut(strings.Join(lines, "; "), 4000)
}
