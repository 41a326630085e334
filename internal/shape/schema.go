package shape

import (
	"bytes"
	"errors"
	"fmt"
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
