package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner"
)

// largest is the size of the largest recipe, in bytes. YAML takes a hundred times its size to parse.
const largest = 1 << 20

// Parse reads a recipe of up to 1 MB, as any editor on any system saves it. A mistake gets an error with its line.
func Parse(text []byte) (*Recipe, error) {
	if len(text) > largest {
		return nil, fmt.Errorf("it is over the limit of %d MB", largest>>20)
	}
	text, err := textfile.Decode(text)
	if err != nil {
		return nil, err
	}
	root, err := outline(text)
	if err != nil {
		return nil, err
	}

	var file recipeFile
	decoder := yaml.NewDecoder(bytes.NewReader(withLowerKeys(text, root)))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil {
		return nil, plainError(err)
	}
	r, err := file.recipe()
	if err != nil {
		return nil, err
	}
	// A name that the file does not declare is a mistake, so it must not become text.
	undeclared := slices.DeleteFunc(template.Names(string(text)), func(name string) bool {
		_, isVariable := r.Vars[name]
		return isVariable
	})
	upgraded := r.Upgraded(undeclared...)
	return upgraded, upgraded.validate(root, r.provesSomething())
}

// recipeFile and stepFile are a recipe as YAML has it. What has no fixed type stays a node, which keeps order and spelling.
type recipeFile struct {
	Version      int
	Goal, URL    string
	Vars         map[string]string
	Secrets      []string
	Steps        []*stepFile
	Checks       []string
	Answer       string
	Data, Schema yaml.Node
}

type stepFile struct {
	Description     string
	Did             *Did
	Tool            string
	Target, To      targetFile
	Args            map[string]yaml.Node
	As              string
	Optional, Risky bool
	Check           *checkFile
	Retrieve        string
	Links           []executor.Identity
	URLs            []string
	Whole           bool
	ForEach         string `yaml:"for_each"`
	When            string
	Otherwise       planner.Status
	Steps, Else     []*stepFile
}

// A targetFile is an identity, or a target as a model writes it.
type targetFile struct {
	identity *executor.Identity
	text     string
}

// UnmarshalYAML has the older of the library's two forms, since only that one stays strict about keys.
func (t *targetFile) UnmarshalYAML(decode func(any) error) error {
	if decode(&t.text) == nil {
		return nil
	}
	return decode(&t.identity)
}

type checkFile struct {
	Text     string
	TextGone string `yaml:"text_gone"`
	URL      string
	Expr     string
}

func (f recipeFile) recipe() (_ *Recipe, err error) {
	r := &Recipe{Version: f.Version, Goal: f.Goal, URL: f.URL, Vars: f.Vars, Secrets: f.Secrets, Checks: f.Checks, Answer: f.Answer}
	if r.Data, err = plainValue(&f.Data, false); err != nil {
		return nil, err
	}
	if r.Schema, err = plainValue(&f.Schema, false); err != nil {
		return nil, err
	}
	r.Steps, err = stepsOf(f.Steps)
	return r, err
}

func stepsOf(written []*stepFile) (steps []Step, err error) {
	if written != nil {
		steps = make([]Step, len(written))
	}
	for i, one := range written {
		if steps[i], err = cmp.Or(one, &stepFile{}).step(); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (f *stepFile) step() (_ Step, err error) {
	s := Step{
		Tool: f.Tool, Target: f.Target.identity, To: f.To.identity, As: f.As, Optional: f.Optional, Risky: f.Risky,
		Check: f.Check.condition(), Retrieve: f.Retrieve, Links: f.Links, URLs: f.URLs, Whole: f.Whole,
		ForEach: f.ForEach, When: f.When, Otherwise: f.Otherwise, Description: f.Description, Did: f.Did,
	}
	if s.Steps, err = stepsOf(f.Steps); err != nil {
		return s, err
	}
	if s.Else, err = stepsOf(f.Else); err != nil {
		return s, err
	}
	args := shape.Object{}
	for i, text := range []string{f.Target.text, f.To.text} {
		if text != "" {
			args = args.With(targetNames(f.Tool)[i], text)
		}
	}
	if len(args) == 0 && f.Args == nil {
		return s, nil
	}
	for name, node := range f.Args {
		name = argumentName(f.Tool, name)
		value, err := plainValue(&node, takesText(f.Tool, name) || name == "fields")
		if err != nil {
			return s, err
		}
		args = args.With(name, value)
	}
	return s, json.Unmarshal(shape.Encode(args), &s.Args)
}

func (f *checkFile) condition() *executor.Condition {
	if f == nil {
		return nil
	}
	return new(executor.Condition(*f))
}

// argumentName returns an argument's name in the case in which its tool has it.
func argumentName(tool, written string) string {
	names := executor.TraitsOf(tool).Arguments
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, written) }); i >= 0 {
		return names[i]
	}
	return written
}

// takesText reports whether an argument is text, whatever it looks like. A user's own tool is taken to name its arguments as ours do.
func takesText(tool, argument string) bool {
	has := func(tool executor.Tool) bool { return slices.Contains(executor.TraitsOf(tool.Name).Texts, argument) }
	return has(executor.Tool{Name: tool}) || slices.ContainsFunc(executor.Config{}.BuiltInTools(), has)
}

// plainValue turns a node into plain data. Where text is wanted, 007 and yes stay as they were typed.
func plainValue(n *yaml.Node, asText bool) (value any, err error) {
	switch {
	case n.IsZero() || n.Tag == "!!null":
		return nil, nil
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, child := range n.Content {
			if items[i], err = plainValue(child, asText); err != nil {
				return nil, err
			}
		}
		return items, nil
	case n.Kind == yaml.MappingNode:
		return plainObject(n, asText)
	case asText || n.Tag == "!!timestamp":
		return n.Value, nil
	}
	err = n.Decode(&value)
	return value, err
}

func plainObject(n *yaml.Node, asText bool) (shape.Object, error) {
	object := shape.Object{}
	for pair := range slices.Chunk(n.Content, 2) {
		if slices.Contains(object.Keys(), pair[0].Value) {
			return nil, at(pair[0], "%q is given twice", pair[0].Value)
		}
		value, err := plainValue(pair[1], asText && (pair[1].Tag != "!!bool" || pair[0].Value == "example" || pair[0].Value == "value"))
		if err != nil {
			return nil, err
		}
		object = append(object, shape.Member{Key: pair[0].Value, Value: value})
	}
	return object, nil
}

// rewordings put the YAML library's errors into the words of the file, in place of Go's types.
var rewordings = []struct {
	said *regexp.Regexp
	say  string
}{
	{regexp.MustCompile(`field (.*) not found in type recipe.recipeFile`), `"$1" is no key here; these are: ` + keysOf[Recipe]()},
	{regexp.MustCompile(`field (.*) not found in type recipe.stepFile`), `"$1" is no key here; these are: ` + keysOf[Step]()},
	{regexp.MustCompile(`field (.*) not found in type recipe.checkFile`), `"$1" is no key here; these are: ` + keysOf[executor.Condition]()},
	{regexp.MustCompile(`field (.*) not found in type planner.Did`), `"$1" is no key here; these are: ` + keysOf[Did]()},
	{regexp.MustCompile(`field (.*) not found in type .*`), `"$1" is no key here; these are: ` + keysOf[executor.Identity]()},
	{regexp.MustCompile(`mapping key (".*") already defined.*`), `$1 is given twice`},
	{regexp.MustCompile(`cannot unmarshal .* into \[\].*`), `a list must be here`},
	{regexp.MustCompile(`cannot unmarshal .* into string`), `a single value must be here`},
	{regexp.MustCompile(`cannot unmarshal .* into int`), `a whole number must be here, with no quotes`},
	{regexp.MustCompile(`cannot unmarshal .* into bool`), `true or false must be here`},
	{regexp.MustCompile(`cannot unmarshal .* into .*`), `keys with values must be here`},
}

func keysOf[T any]() string {
	var keys []string
	for field := range reflect.TypeFor[T]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return strings.Join(keys, ", ")
}

func plainError(err error) error {
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		text = mismatch.Errors[0]
	}
	for _, r := range rewordings {
		text = r.said.ReplaceAllString(text, r.say)
	}
	return errors.New(text)
}
