// Package library keeps recipes in a folder, and finds one by its name or by a goal that it fits.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Library is a folder of recipes.
type Library string

// ErrNoSuchRecipe means that no file of the folder has the name.
var ErrNoSuchRecipe = errors.New("there is no recipe")

// Names returns those of the recipes: the YAML files directly in the folder, without their extensions.
func (l Library) Names() []string {
	var names []string
	for _, file := range l.files() {
		names = append(names, withoutExtension(file))
	}
	return names
}

func (l Library) files() []string {
	entries, _ := os.ReadDir(string(l)) // a folder that cannot be read has no recipes
	var files []string
	for _, entry := range entries {
		if slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			files = append(files, entry.Name())
		}
	}
	return files
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

// Path looks a name up among the folder's files, so a name is never used as a path.
func (l Library) Path(name string) (string, error) {
	for _, file := range l.files() {
		if name == file || name == withoutExtension(file) {
			return filepath.Join(string(l), file), l.checkWithin(file)
		}
	}
	return "", fmt.Errorf("%w %q", ErrNoSuchRecipe, name)
}

// checkWithin refuses a symbolic link that leads out of the folder.
func (l Library) checkWithin(file string) error {
	root, err := os.OpenRoot(string(l))
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Stat(file); err != nil {
		return fmt.Errorf("%s is no file within the folder of recipes: if it is a symbolic link, put the file itself there", file)
	}
	return nil
}

// Read returns the recipe of a name.
func (l Library) Read(name string) (*recipe.Recipe, error) {
	path, err := l.Path(name)
	if err != nil {
		return nil, err
	}
	text, err := textfile.ReadUpTo(path, 1)
	if err != nil {
		return nil, err
	}
	r, err := l.Parse(filepath.Base(path), text)
	if err != nil {
		return nil, fmt.Errorf("%s, %w", filepath.Base(path), err)
	}
	return r, nil
}

// Parse reads the text that a file of the folder has, or is to have. The recipes that it names must be in the folder or below it.
func (l Library) Parse(file string, text []byte) (*recipe.Recipe, error) {
	return recipe.Reader{ReadFile: l.readFile}.Parse(file, text)
}

// readFile leaves the folder neither by a path nor by a symbolic link.
func (l Library) readFile(path string) ([]byte, error) {
	if !filepath.IsLocal(path) {
		return nil, errors.New("it is outside the folder of recipes")
	}
	file, err := os.OpenInRoot(string(l), path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const enough = 2 << 20 // for the parser to see that it is over its limit
	return io.ReadAll(io.LimitReader(file, enough))
}

// Draft ends the name of a file that is not replayed until a person has read it and taken that ending off.
const Draft = ".draft"

// NewPath returns a free path for a recipe, named after its goal.
func (l Library) NewPath(goal string) string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	parts := strings.FieldsFunc(strings.ToLower(fmt.Sprintf("%.50s", goal)), isGap)
	stem := cmp.Or(strings.Join(parts, "-"), "recipe")
	name, taken := stem, l.Names()
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, "-", n)
	}
	return filepath.Join(string(l), name+".yaml")
}
