package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/graphrun/graphrun/internal/shape"
)

// A declaration is all that is known of a built-in tool. The prompt, the MCP
// server, the validation of plans and the reading of recipes derive from it.
type declaration struct {
	name, about string
	traits      Traits
	aboutFor    func(Config) string // replaces about where that depends on the config
	offeredIf   func(Config) bool   // nil if it always is
	withDialog  bool                // it can run while a dialog of the browser is open

	// declare sets these.
	schema json.RawMessage
	run    func(context.Context, *callRun) error
}

func (d *declaration) isOffered(c Config) bool { return d.offeredIf == nil || d.offeredIf(c) }

// The types of arguments that mean more than their text. Another is [target].
type (
	address string // a web address, in which a variable is escaped
	keyword string // a word of the tool's own, into which no variable is put
	phrase  string // text to look for, which may hold wildcards
)

// declare completes a tool from the struct of its arguments. A field with omitempty is optional,
// the tag `enum` lists a keyword's values, and the tag `unlisted` keeps a field from the model.
func declare[Args any](d declaration, run func(context.Context, *callRun, *Args) error) *declaration {
	text := func() *jsonschema.Schema { return &jsonschema.Schema{Type: "string"} }
	schema, err := jsonschema.For[Args](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[target](): text(), reflect.TypeFor[fieldValue](): text(),
	}})
	if err != nil {
		panic(fmt.Sprintf("executor: the arguments of %s: %v", d.name, err))
	}
	for field := range reflect.TypeFor[Args]().Fields() {
		d.traits.note(field, schema)
	}
	d.traits.Unlisted = append(d.traits.Unlisted, "element", "startElement", "endElement") // a model may know these from Playwright MCP
	d.schema = shape.Encode(plainSchema(schema))
	d.run = func(ctx context.Context, c *callRun) error {
		var args Args
		if err := json.Unmarshal(shape.Encode(c.call.Args), &args); err != nil {
			return fmt.Errorf("wrong arguments for %s: %w", d.name, err)
		}
		return run(ctx, c, &args)
	}
	return &d
}

// note files an argument under its kind, and applies its tags to the schema.
func (t *Traits) note(field reflect.StructField, schema *jsonschema.Schema) {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	t.Arguments = append(t.Arguments, name)
	switch field.Type {
	case reflect.TypeFor[target]():
		t.Targets = append(t.Targets, name)
	case reflect.TypeFor[address]():
		t.Addresses = append(t.Addresses, name)
	case reflect.TypeFor[phrase]():
		t.Phrases = append(t.Phrases, name)
	case reflect.TypeFor[keyword](), reflect.TypeFor[*keyword](), reflect.TypeFor[[]keyword]():
		t.Keywords = append(t.Keywords, name)
	}
	if kind := field.Type.Kind(); kind == reflect.String || (kind == reflect.Pointer || kind == reflect.Slice) && field.Type.Elem().Kind() == reflect.String {
		t.Texts = append(t.Texts, name)
	}
	for value := range strings.FieldsSeq(field.Tag.Get("enum")) {
		schema.Properties[name].Enum = append(schema.Properties[name].Enum, value)
	}
	if _, unlisted := field.Tag.Lookup("unlisted"); unlisted {
		t.Unlisted = append(t.Unlisted, name)
	}
	hideUnlisted(field, schema)
}

// hideUnlisted takes an unlisted field out of its object's schema, and likewise in the items of a list.
func hideUnlisted(field reflect.StructField, schema *jsonschema.Schema) {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	if _, unlisted := field.Tag.Lookup("unlisted"); unlisted {
		delete(schema.Properties, name)
	} else if field.Type.Kind() == reflect.Slice && field.Type.Elem().Kind() == reflect.Struct {
		for inner := range field.Type.Elem().Fields() {
			hideUnlisted(inner, schema.Properties[name].Items)
		}
	}
}

// plainSchema keeps only what every model's service takes: no null types, no bounds, and no closed objects.
func plainSchema(s *jsonschema.Schema) shape.Object {
	kind := s.Type
	if len(s.Types) > 0 {
		kind = s.Types[len(s.Types)-1] // after "null"
	}
	plain := shape.Object{{Key: "type", Value: kind}}
	if kind == "object" {
		properties := shape.Object{}
		for _, name := range s.PropertyOrder {
			if property := s.Properties[name]; property != nil {
				properties = properties.With(name, plainSchema(property))
			}
		}
		plain = plain.With("properties", properties)
	}
	if s.Items != nil {
		plain = plain.With("items", plainSchema(s.Items))
	}
	if s.Enum != nil {
		plain = plain.With("enum", s.Enum)
	}
	if s.Required != nil {
		plain = plain.With("required", s.Required)
	}
	return plain
}
