package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/textfile"
)

// YAML writes the recipe, a target to a line.
func (r *Recipe) YAML() ([]byte, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(shape.Encode(r), &document); err != nil { // JSON is YAML, and keeps the order
		return nil, err
	}
	restyle(document.Content[0], "")
	var b bytes.Buffer
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&document), encoder.Close())
	return b.Bytes(), err
}

func restyle(n *yaml.Node, key string) {
	if n.Style = 0; slices.Contains([]string{"target", "to", "args", "check", "secrets", "schema"}, key) && n.Kind != yaml.ScalarNode {
		n.Style = yaml.FlowStyle
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 {
			restyle(child, n.Content[i-1].Value)
		} else {
			restyle(child, "")
		}
	}
}

// Parse reads a recipe, as any editor on any system saves it. A mistake gets an error with its line.
func Parse(text []byte) (*Recipe, error) {
	text, err := textfile.Decode(text)
	if err != nil {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("line 1: a recipe starts with `version: 1`, and has a goal and steps")
	}
	root := document.Content[0]
	if version := member(root, "version"); version.Value != fmt.Sprint(FormatVersion) {
		return nil, at(version, "the version is %q, and this release reads version %d: mend it, or upgrade graphrun", version.Value, FormatVersion)
	}
	value, err := convert(root, reflect.TypeFor[Recipe]())
	if err != nil {
		return nil, err
	}
	var r Recipe
	if err := json.Unmarshal(shape.Encode(value), &r); err != nil {
		return nil, err
	}
	r.Data, r.Schema = value.(shape.Object).Get("data"), value.(shape.Object).Get("schema") // in their order
	return &r, r.validate(root)
}

func at(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

// member returns the value at key, or an empty one on the mapping's own line.
func member(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if strings.EqualFold(pair[0].Value, key) {
			return pair[1]
		}
	}
	return &yaml.Node{Line: mapping.Line}
}

var kindNames = map[yaml.Kind]string{yaml.MappingNode: "keys with values", yaml.SequenceNode: "a list", yaml.ScalarNode: "a single value"}

// convert turns YAML into plain data of a type's shape. Where text is wanted, 007
// and yes stay as they were typed, which the YAML library would not leave them.
func convert(n *yaml.Node, t reflect.Type) (any, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	kinds := map[reflect.Kind]yaml.Kind{reflect.Struct: yaml.MappingNode, reflect.Map: yaml.MappingNode, reflect.Slice: yaml.SequenceNode, reflect.Interface: n.Kind}
	want := cmp.Or(kinds[t.Kind()], yaml.ScalarNode)
	switch {
	case n.Kind == yaml.AliasNode:
		return nil, at(n, "aliases are not supported: put text that starts with * in quotes")
	case n.Tag == "!!null":
		return nil, nil
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode:
		return nil, at(n, "put text that starts with {{ in quotes")
	case n.Kind != want:
		return nil, at(n, "%s must be here, not %s", kindNames[want], kindNames[n.Kind])
	case n.Kind == yaml.ScalarNode:
		return scalar(n, t)
	case n.Kind == yaml.MappingNode:
		return convertMapping(n, t)
	}
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	items := []any{}
	for _, child := range n.Content {
		item, err := convert(child, t)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func scalar(n *yaml.Node, t reflect.Type) (any, error) {
	if t.Kind() == reflect.String || t.Kind() == reflect.Interface && n.Tag == "!!timestamp" {
		return n.Value, nil
	}
	value := reflect.New(t)
	if n.Decode(value.Interface()) != nil {
		return nil, at(n, "%q must be %s", n.Value, map[reflect.Kind]string{reflect.Bool: "true or false", reflect.Int: "a whole number"}[t.Kind()])
	}
	return value.Elem().Interface(), nil
}

// textArgs are the tools' arguments that are text, whatever they look like.
var textArgs = map[string]reflect.Type{
	"text": reflect.TypeFor[string](), "key": reflect.TypeFor[string](), "query": reflect.TypeFor[string](), "column": reflect.TypeFor[string](),
	"oldText": reflect.TypeFor[string](), "promptText": reflect.TypeFor[string](), "textGone": reflect.TypeFor[string](), "values": reflect.TypeFor[[]string](),
}

func convertMapping(n *yaml.Node, t reflect.Type) (any, error) {
	fields, names := map[string]reflect.Type{}, []string{}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			fields[name], names = field.Type, append(names, name)
		}
	}
	object := shape.Object{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, inner := pair[0].Value, t
		switch t.Kind() {
		case reflect.Struct:
			if key = strings.ToLower(key); fields[key] == nil {
				return nil, at(pair[0], "%q is no key here; these are: %s", pair[0].Value, strings.Join(names, ", "))
			}
			inner = fields[key]
		case reflect.Map:
			if inner = t.Elem(); textArgs[key] != nil && inner.Kind() == reflect.Interface {
				inner = textArgs[key]
			}
		}
		if slices.Contains(object.Keys(), key) {
			return nil, at(pair[0], "%q is given twice", key)
		}
		value, err := convert(pair[1], inner)
		if err != nil {
			return nil, err
		}
		object = append(object, shape.Member{Key: key, Value: value})
	}
	return object, nil
}
