package shape

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A Schema validates JSON.
type Schema struct{ compiled *jsonschema.Schema }

// Compile reads a JSON Schema. It follows no reference to another document.
func Compile(schema []byte) (*Schema, error) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, fmt.Errorf("it is not JSON: %w", err)
	}
	const name = "mem:schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		err = causes(invalid.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a JSON Schema: %w", err)
	}
	return &Schema{compiled}, nil
}

// Validate says, on one line, where data departs from the schema.
func (s *Schema) Validate(data []byte) error {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return causes(s.compiled.Validate(value))
}

func causes(err error) error {
	if err == nil {
		return nil
	}
	const most = 5
	lines := strings.Split(err.Error(), "\n")
	lines = lines[min(1, len(lines)-1):min(len(lines), most+1)] // the first names the schema
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimLeft(line, " -"), "at '': ")
	}
	return errors.New(strings.Join(lines, "; "))
}

// Closed rewrites a schema for providers that take only closed objects and a few
// keywords. What cannot be closed becomes a string that holds JSON. With strict,
// every property is required, and an optional one may be null instead.
func Closed(schema any, strict bool) any {
	object, _ := schema.(Object)
	if isOpen(object) {
		return Object{{"type", "string"}, {"description", "any JSON value, written as a string"}}
	}
	closed := Object{}
	for _, m := range object {
		switch m.Key {
		case "type", "enum", "description", "$ref":
			closed = append(closed, m)
		case "const":
			closed = closed.With("enum", []any{m.Value})
		case "items":
			closed = closed.With(m.Key, Closed(m.Value, strict))
		case "anyOf", "oneOf":
			var choices []any
			for _, choice := range as[[]any](m.Value) {
				choices = append(choices, Closed(choice, strict))
			}
			closed = closed.With("anyOf", choices)
		case "$defs":
			definitions := Object{}
			for _, d := range as[Object](m.Value) {
				definitions = definitions.With(d.Key, Closed(d.Value, strict))
			}
			closed = closed.With(m.Key, definitions)
		case "properties":
			closed = append(closed, closedProperties(as[Object](m.Value), as[[]any](object.Get("required")), strict)...)
		}
	}
	return closed
}

func closedProperties(properties Object, required []any, strict bool) Object {
	closed, names := Object{}, []any{}
	for _, p := range properties {
		schema, needed := Closed(p.Value, strict), slices.Contains(required, any(p.Key))
		if strict && !needed {
			schema = Object{{"anyOf", []any{schema, Object{{"type", "null"}}}}}
		}
		if closed = append(closed, Member{p.Key, schema}); strict || needed {
			names = append(names, p.Key)
		}
	}
	return Object{{"properties", closed}, {"required", names}, {"additionalProperties", false}}
}

func isOpen(schema Object) bool {
	is := func(kind string) bool {
		return schema.Get("type") == kind || slices.Contains(as[[]any](schema.Get("type")), any(kind))
	}
	switch {
	case is("object"):
		return schema.Get("properties") == nil
	case is("array"):
		return as[Object](schema.Get("items")) == nil
	}
	return schema.Get("type") == nil && schema.Get("anyOf") == nil && schema.Get("oneOf") == nil && schema.Get("$ref") == nil
}

func as[T any](value any) T {
	v, _ := value.(T)
	return v
}

// Unwrapped undoes what [Closed] forced on a value of the schema: nulls for
// absent properties, and strings of JSON for open values.
func Unwrapped(value, schema any) any {
	about := as[Object](schema)
	switch v := value.(type) {
	case string:
		if inner := Decode([]byte(v)); inner != nil && about.Get("type") != nil && about.Get("type") != "string" {
			return inner
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = Unwrapped(item, about.Get("items"))
		}
		return items
	case Object:
		object := Object{}
		for _, m := range v {
			if m.Value != nil || slices.Contains(as[[]any](about.Get("required")), any(m.Key)) {
				object = append(object, Member{m.Key, Unwrapped(m.Value, as[Object](about.Get("properties")).Get(m.Key))})
			}
		}
		return object
	}
	return value
}
