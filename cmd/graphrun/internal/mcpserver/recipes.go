package mcpserver

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
)

// recipeFiles returns the names of the YAML files directly in dir.
func recipeFiles(dir string) []string {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has no recipes
	var names []string
	for _, entry := range entries {
		if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			names = append(names, entry.Name())
		}
	}
	return names
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

// readRecipe looks a client's name up among the folder's files, so the name is never used as a path.
func readRecipe(dir, name string) (*recipe.Recipe, error) {
	if dir == "" {
		return nil, errors.New("this server has no recipes: its user can start it with --recipes DIR")
	}
	for _, file := range recipeFiles(dir) {
		if name == file || name == withoutExtension(file) {
			return parseRecipe(dir, file)
		}
	}
	return nil, fmt.Errorf("there is no recipe %q; there are: %s", name, listRecipes(dir))
}

func parseRecipe(dir, file string) (*recipe.Recipe, error) {
	text, err := textfile.ReadUpTo(filepath.Join(dir, file), 1)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", file, err)
	}
	return r, nil
}

// listRecipes tells a model what each recipe does, and which variables it takes.
func listRecipes(dir string) string {
	var lines []string
	for _, file := range recipeFiles(dir) {
		if r, err := parseRecipe(dir, file); err == nil {
			lines = append(lines, fmt.Sprintf("%s (%q, vars %v)", withoutExtension(file), words.Cut(r.Goal, 200), slices.Sorted(maps.Keys(r.Vars))))
		}
	}
	if len(lines) == 0 {
		return "none yet"
	}
	return words.Cut(strings.Join(lines, "; "), 4000)
}
