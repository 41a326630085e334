package recipe

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
)

// largest is the size of the largest recipe, in bytes. YAML takes a hundred times its size to parse.
const largest = 1 << 20

// Parse reads a recipe of up to 1 MB, as any editor on any system saves it, and returns it in today's version.
// Its error has a line for each mistake, which starts with that mistake's line in the file.
// A recipe that names other files needs [Load] or a [Reader].
func Parse(text []byte) (*Recipe, error) { return Reader{}.Parse("", text) }

// Check is [Parse] for a file that a person has just edited. It also reports what could run, but is almost surely
// a slip, such as the role "buton". Parse lets that pass, since a page may give its elements any role.
func Check(text []byte) (*Recipe, error) { return Reader{FindsSlips: true}.Parse("", text) }

func (s source) parse(text []byte) (*Recipe, error) {
	if len(text) > largest {
		return nil, fmt.Errorf("it is over the limit of %d MB", largest>>20)
	}
	text, err := textfile.Decode(text)
	if err != nil {
		return nil, err
	}
	root, found := readYAML(string(text))
	if root == nil {
		return nil, found.err()
	}
	if root.Kind != yaml.MappingNode {
		return nil, errors.New("line 1: a recipe starts with `version: 3`, and has a goal and steps")
	}
	version := member(root, "version")
	if !slices.Contains([]string{"1", "2", "3"}, version.Value) {
		found.at(version, "%s", wrongVersion(version.Value))
		if version.Value != "" { // a later version may have keys of its own
			return nil, found.err()
		}
	}

	version.Tag, version.Style = "", 0 // it is a number, even in quotes
	written, d := decode(root)
	if written.Version == 0 {
		written.Version = FormatVersion
	}
	v := validator{source: s, Recipe: written.Upgraded(written.undeclaredIn(text)...), root: root, steps: stepNodes(root), misread: d.misread}
	v.mistakes = slices.Concat(found, d.mistakes)
	v.loadUsed()
	v.checkSignIns()
	isReadWhole := len(d.mistakes) == 0 // or what seems to be missing may only be misspelt
	if isReadWhole {
		written.Files = v.Files
		v.checkComplete(written)
	}
	v.checkParts()
	if s.findsSlips || written.Version == FormatVersion {
		v.checkBraces()
	}
	if s.findsSlips {
		v.checkSlips()
	}
	v.blameComments()
	if err := errors.Join(v.err(), errors.Join(v.inOtherFiles...)); err != nil {
		return nil, err
	}
	return v.Recipe, nil
}

func wrongVersion(written string) string {
	if written == "" {
		return fmt.Sprintf("it has no version: add `version: %d`", FormatVersion)
	}
	return fmt.Sprintf("the version is %q, and this release reads versions 1 to %d: mend it, or upgrade graphrun", written, FormatVersion)
}

// undeclaredIn returns the names in a file that are no variables. In a file these are secrets or mistakes, and never text.
func (r *Recipe) undeclaredIn(text []byte) []string {
	return slices.DeleteFunc(template.Names(string(text)), func(name string) bool {
		_, isVariable := r.Vars[name]
		return isVariable
	})
}
