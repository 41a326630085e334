package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/textfile"
)

// deepestFile is the length of the longest chain of recipes in which each names the next.
const deepestFile = 5

// Load reads a recipe's file with all the files that it names. The recipe that it returns stands alone.
func Load(path string) (*Recipe, error) {
	text, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	r, err := Reader{ReadFile: ReadFile}.Parse(path, text)
	if err != nil {
		return nil, inFile(path, err)
	}
	return r, nil
}

// ReadFile returns the text of any file that is small enough to be a recipe.
func ReadFile(path string) ([]byte, error) { return textfile.Bytes(path, largest>>20) }

// A Reader parses a recipe together with the files that it names.
type Reader struct {
	// ReadFile returns the text of such a file, and so decides which files a recipe can reach. If it is nil, a recipe can reach none.
	ReadFile func(path string) ([]byte, error)
	// FindsSlips also reports what [Check] does.
	FindsSlips bool
}

// Parse is the package's [Parse] for a text that has this path. A mistake in another file starts with that file's path.
func (r Reader) Parse(path string, text []byte) (*Recipe, error) {
	s := source{findsSlips: r.FindsSlips, readFile: r.ReadFile, chain: []string{filepath.Clean(path)}, parsed: map[string]parsed{}}
	parsed, err := s.parse(text)
	if err == nil {
		parsed.Name = NameOf(path)
	}
	return parsed, err
}

// NameOf returns the name of the recipe that has a path.
func NameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Reread parses another text of the same recipe. That text can name the files that this one does, and no others.
func (r *Recipe) Reread(text []byte) (*Recipe, error) { return source{known: r.Files}.parse(text) }

// A source is the file that a recipe's text comes from.
type source struct {
	findsSlips bool
	readFile   func(path string) ([]byte, error)
	// chain has the paths of the recipes that have led to this one, and last its own.
	chain []string
	// parsed has what came of each file so far, by its path.
	parsed map[string]parsed
	// known has recipes that need no reading, by their paths as they are written.
	known map[string]*Recipe
}

type parsed struct {
	recipe *Recipe
	err    error
}

// load adds the recipe that a node names to the Files, and returns it. If it cannot, it notes the mistake and returns nil.
func (v *validator) load(n *yaml.Node) *Recipe {
	named := v.source.known[n.Value]
	if named == nil {
		named = v.readNamed(n)
	}
	if named != nil {
		if v.Files == nil {
			v.Files = map[string]*Recipe{}
		}
		v.Files[n.Value] = named
	}
	return named
}

func (v *validator) readNamed(n *yaml.Node) *Recipe {
	s := v.source
	if s.readFile == nil {
		v.at(n, "it names the file %s, but this recipe must be one file", n.Value)
		return nil
	}
	path := filepath.Clean(filepath.FromSlash(n.Value))
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.chain[len(s.chain)-1]), path)
	}
	isCycle := slices.Contains(s.chain, path)
	s.chain = append(slices.Clip(s.chain), path)
	if isCycle {
		v.at(n, "these recipes go round in a circle: %s", strings.Join(s.chain, ", then "))
		return nil
	}

	file, wasParsed := s.parsed[path]
	if len(s.chain)+file.recipe.depthOfFiles() > deepestFile {
		v.at(n, "recipes can stand %d files deep at most, and %s leads deeper", deepestFile, n.Value)
		return nil
	}
	if !wasParsed {
		text, err := s.readFile(path)
		if err != nil {
			v.at(n, "%s", whyUnread(path, err))
			return nil
		}
		file.recipe, file.err = s.parse(text)
		s.parsed[path] = file
		if file.err != nil {
			v.inOtherFiles = append(v.inOtherFiles, inFile(path, file.err))
		}
	}
	if file.err != nil {
		v.at(n, "%s has a mistake", n.Value)
	}
	return file.recipe
}

// depthOfFiles returns the length of the longest chain of files that a recipe leads to.
func (r *Recipe) depthOfFiles() (depth int) {
	if r == nil {
		return 0
	}
	for _, named := range r.Files {
		depth = max(depth, 1+named.depthOfFiles())
	}
	return depth
}

func whyUnread(path string, err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Sprintf("there is no file %s; a path starts at the folder of the recipe that names it", path)
	}
	if failed, isPathError := errors.AsType[*fs.PathError](err); isPathError {
		err = failed.Err
	}
	return fmt.Sprintf("%s cannot be read: %v", path, err)
}

// inFile puts a file's path before each of its own mistakes.
func inFile(path string, mistakes error) error {
	return fmt.Errorf("%s, %s", path, strings.ReplaceAll(mistakes.Error(), "\nline ", "\n"+path+", line "))
}
