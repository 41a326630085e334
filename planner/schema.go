package planner

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

func schema(name string) json.RawMessage {
	text, _ := prompts.ReadFile("prompts/" + name + ".schema.json")
	return shape.Encode(shape.Decode(text))
}

// planSchema fills the plan's schema with the tools' names and the form of the user's data.
//
// The schema is flat, since services refuse one with many optional parameters or
// unions. So a call's arguments are left open here, and [Task.Validate] checks them.
func planSchema(tools []executor.Tool, data json.RawMessage) json.RawMessage {
	names := []string{}
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	blanks := strings.NewReplacer(`"TOOLS"`, string(shape.Encode(names)), `"DATA"`, string(embeddable(data)))
	return json.RawMessage(blanks.Replace(string(schema("plan"))))
}

// dataAllowance is how many optional parameters and unions the user's schema may
// add to the plan's. Anthropic allows 24 of the first and 16 of the second in all.
const dataAllowance = 6

// embeddable returns the user's schema in a form that can stand inside the plan's.
// If it has references or is too complex, any value is allowed there. The data is validated afterwards in any case.
func embeddable(schema json.RawMessage) json.RawMessage {
	object, ok := shape.Decode(schema).(shape.Object)
	if !ok || bytes.Contains(schema, []byte(`"$ref"`)) || shape.Choices(object) > dataAllowance {
		return json.RawMessage("{}")
	}
	object = slices.DeleteFunc(object, func(m shape.Member) bool { return strings.HasPrefix(m.Key, "$") })
	if object.Get("properties") != nil && object.Get("additionalProperties") == nil {
		object = object.With("additionalProperties", false)
	}
	return shape.Encode(object)
}
