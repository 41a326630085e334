package recipe

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// A decoder fills a [Recipe] from the nodes of its file, by the JSON names of its fields. Unlike the YAML library's own, it goes on
// after a mistake, takes keys in any case, and keeps a text such as 007 as it was typed.
type decoder struct {
	mistakes
	// misread has the nodes of the steps that have a mistake. Further checks of those would only repeat it.
	misread map[*yaml.Node]bool
}

func decode(root *yaml.Node) (*Recipe, decoder) {
	var r Recipe
	d := decoder{misread: map[*yaml.Node]bool{}}
	d.value(root, reflect.ValueOf(&r).Elem())
	return &r, d
}

func (d *decoder) value(n *yaml.Node, into reflect.Value) {
	if !d.isAsMeant(n) || n.Tag == "!!null" {
		return
	}
	switch into.Kind() {
	case reflect.Interface:
		if value := d.plain(n, false); value != nil {
			into.Set(reflect.ValueOf(value))
		}
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		d.value(n, into.Elem())
	case reflect.Struct:
		d.fields(n, into)
	case reflect.Map:
		d.entries(n, into)
	case reflect.Slice:
		d.list(n, into)
	default:
		d.single(n, into)
	}
}

// numberSign starts a comment that is far more likely the rest of a text, as in Member #42 added.
var numberSign = regexp.MustCompile(`^#\d`)

// isAsMeant refuses what YAML would read, but not as its writer meant.
func (d *decoder) isAsMeant(n *yaml.Node) bool {
	switch {
	case n.Kind == yaml.AliasNode:
		d.at(n, "aliases are not supported: put text that starts with * in quotes")
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode:
		d.at(n, "put text that starts with {{ in quotes")
	case n.Kind == yaml.ScalarNode && n.Style == 0 && numberSign.MatchString(n.LineComment):
		d.at(n, "a # starts a comment, so only %q would be read: put the whole text in quotes, or a space after the #", n.Value)
	default:
		return true
	}
	return false
}

func (d *decoder) single(n *yaml.Node, into reflect.Value) {
	switch {
	case n.Kind == yaml.MappingNode && n.Style == 0 && len(n.Content) == 2 && n.Content[0].Line == n.Content[1].Line:
		d.at(n, "a single value must be here: put a text that has a colon in quotes")
	case n.Kind != yaml.ScalarNode:
		d.at(n, "a single value must be here")
	case into.Kind() == reflect.String:
		into.SetString(n.Value)
	case n.Decode(into.Addr().Interface()) == nil:
	case into.Kind() == reflect.Bool:
		d.at(n, "true or false must be here")
	default:
		d.at(n, "a whole number must be here, with no quotes")
	}
}

func (d *decoder) list(n *yaml.Node, into reflect.Value) {
	if n.Kind != yaml.SequenceNode {
		d.at(n, "a list must be here: put its items in [ ], or each on a line that starts with a dash")
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(n.Content), len(n.Content)))
	for i, item := range n.Content {
		switch part := into.Index(i).Addr().Interface().(type) {
		case *Step:
			d.step(item, part)
		case *SignIn:
			d.signIn(item, part)
		default:
			d.value(item, into.Index(i))
		}
	}
}

// pairs returns the keys and values of a mapping, each key once.
func (d *decoder) pairs(n *yaml.Node, foldsCase bool) (pairs [][]*yaml.Node) {
	if n.Kind != yaml.MappingNode {
		d.at(n, "keys with values must be here, with a space after each colon")
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(pairsOf(n), 2) {
		key := pair[0].Value
		if foldsCase {
			key = strings.ToLower(key)
		}
		if seen[key] {
			d.at(pair[0], "%q is given twice", key)
			continue
		}
		seen[key], pairs = true, append(pairs, pair)
	}
	return pairs
}

func (d *decoder) entries(n *yaml.Node, into reflect.Value) {
	into.Set(reflect.MakeMap(into.Type()))
	for _, pair := range d.pairs(n, false) {
		value := reflect.New(into.Type().Elem()).Elem()
		d.value(pair[1], value)
		into.SetMapIndex(reflect.ValueOf(pair[0].Value), value)
	}
}

func (d *decoder) fields(n *yaml.Node, into reflect.Value) {
	for _, pair := range d.pairs(n, true) {
		d.field(pair[0], pair[1], into)
	}
}

func (d *decoder) field(key, value *yaml.Node, into reflect.Value) {
	var keys []string
	for field := range into.Type().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		isFromReader := into.Type() == reflect.TypeFor[Recipe]() && (field.Name == "Name" || field.Name == "Files")
		if isFromReader || field.Tag.Get("json") == "-" {
			continue
		}
		if strings.EqualFold(name, key.Value) {
			d.value(value, into.FieldByIndex(field.Index))
			return
		}
		keys = append(keys, name)
	}
	isRestOfAText := value.Tag == "!!null" && value.Value == "" && closest(key.Value, keys) == ""
	switch {
	case strings.Contains(key.Value, ":"):
		d.at(key, "%q is no key here; put a plain space after the colon", key.Value)
	case isRestOfAText:
		d.at(key, "%q is no key here; if it is the rest of a text that has a comma, put that text in quotes", key.Value)
	default:
		d.at(key, "%q is no key here; %s", key.Value, wayOut(key.Value, keys))
	}
}

// step reads a step. A target that is written as one text becomes an argument of its tool.
func (d *decoder) step(n *yaml.Node, s *Step) {
	if n.Tag == "!!null" {
		return
	}
	tool, args := member(n, "tool").Value, shape.Object{}
	before, hasArgs := len(d.mistakes), false
	if d.isAsMeant(n) {
		for _, pair := range d.pairs(n, true) {
			key, value, found := strings.ToLower(pair[0].Value), pair[1], len(d.mistakes)
			switch which := slices.Index([]string{"target", "to"}, key); {
			case value.Tag == "!!null" && (key == "args" || which >= 0):
			case key == "args":
				args, hasArgs = d.arguments(value, tool, args), true
			case which >= 0 && value.Kind == yaml.ScalarNode:
				if name := targetNames(tool)[which]; d.isAsMeant(value) && value.Value != "" && args.Get(name) == nil {
					args, hasArgs = args.With(name, value.Value), true
				}
			default:
				d.field(pair[0], value, reflect.ValueOf(s).Elem())
			}
			if holdsSteps := (key == "steps" || key == "else") && value.Kind == yaml.SequenceNode; holdsSteps {
				before += len(d.mistakes) - found // those mistakes are not its own
			}
		}
	}
	if hasArgs && json.Unmarshal(shape.Encode(args), &s.Args) != nil {
		d.at(member(n, "args"), "an argument is a number that JSON does not have")
	}
	d.misread[n] = len(d.mistakes) > before
}

func (d *decoder) arguments(n *yaml.Node, tool string, args shape.Object) shape.Object {
	if !d.isAsMeant(n) {
		return args
	}
	for _, pair := range d.pairs(n, false) {
		name := argumentName(tool, pair[0].Value)
		args = args.With(name, d.plain(pair[1], takesText(tool, name) || name == "fields"))
	}
	return args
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
	return has(executor.Tool{Name: tool}) || slices.ContainsFunc(usualTools(), has)
}

// plain turns a node into plain data. Where text is wanted, 007 and yes stay as they were typed.
func (d *decoder) plain(n *yaml.Node, asText bool) (value any) {
	switch {
	case !d.isAsMeant(n) || n.Tag == "!!null":
		return nil
	case n.Kind == yaml.SequenceNode:
		items := make([]any, len(n.Content))
		for i, child := range n.Content {
			items[i] = d.plain(child, asText)
		}
		return items
	case n.Kind == yaml.MappingNode:
		object := shape.Object{}
		for _, pair := range d.pairs(n, false) {
			key := pair[0].Value
			isText := asText && (pair[1].Tag != "!!bool" || key == "example" || key == "value")
			object = append(object, shape.Member{Key: key, Value: d.plain(pair[1], isText)})
		}
		return object
	case asText || n.Tag == "!!timestamp":
		return n.Value
	}
	if n.Decode(&value) != nil {
		d.at(n, "%q cannot be read: put it in quotes", n.Value)
	}
	return value
}
