package api_test

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/demo"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/testkit/promisetest"
	"github.com/graphrun/graphrun/planner/recipe"
)

var descriptions = map[string]string{
	"version":     "3. Older versions are converted as they are read",
	"description": "What the step is for, in plain words", "did": "What the step did when it was recorded",
	"goal": "What the recipe is for", "url": "The address to start at",
	"vars": "Variables, with the values to use where none is given", "secrets": "The names of secrets, never their values",
	"checks": "Text that the last page must show", "answer": "The result's answer, with {{expressions}}",
	"data": "The form of the result's data", "schema": "A JSON Schema that the data must fit",
	"for_each": "The list for whose every item the step runs", "when": "An expression that must be true for the step to run",
	"tool": "The tool to call", "target": "The element to act on", "to": "Where a drag ends", "args": "The tool's arguments",
	"as": "The name of what the step reads", "optional": "Pass over the step if its target is not there", "risky": "Ask before the step",
	"check": "What must hold", "otherwise": "How the run ends if the check fails and no model takes over",
	"use": "The path of another recipe, whose steps are run", "with": "Values for the variables of that recipe",
	"notify":   "An expression that says whether a replay that passes is worth a notice",
	"sign_in":  "Recipes that run by themselves when their site asks for a sign-in: paths, or a url with steps",
	"retrieve": "What a model is to extract", "else": "The steps to run if when is false",
}

// recipeSchema derives the published schema from the recipe's types and the tools' declarations.
func recipeSchema(t *testing.T) *jsonschema.Schema {
	ref := func(name string) *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/definitions/" + name} }
	text := &jsonschema.Schema{Types: []string{"string", "number", "boolean"}} // YAML reads 7 as a number, and a recipe as text
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]recipe.Step](): {Type: "array", Items: ref("step")}, reflect.TypeFor[string](): text,
		reflect.TypeFor[map[string]*recipe.Recipe](): {},
	}}
	root, err := jsonschema.For[recipe.Recipe](options)
	require.NoError(t, err)
	step, err := jsonschema.For[recipe.Step](options)
	require.NoError(t, err)
	identity, err := jsonschema.For[executor.Identity](options)
	require.NoError(t, err)

	delete(root.Properties, "name")
	delete(root.Properties, "files")
	signIn := root.Properties["sign_in"]
	signIn.Items = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{signIn.Items, {Type: "string"}}}
	identity.Required = []string{"role"}
	for _, key := range []string{"target", "to"} {
		step.Properties[key] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{ref("identity"), {Type: "string"}}}
	}
	step.Properties["otherwise"] = &jsonschema.Schema{Enum: []any{"needs_human_review", "failed"}}
	known := &jsonschema.Schema{}
	for _, tool := range (executor.Config{Vision: true, AllowEval: true}).BuiltInTools() {
		var args jsonschema.Schema
		require.NoError(t, json.Unmarshal(tool.Schema, &args))
		args.Required = nil // the step's target may stand in
		for _, argument := range args.Properties {
			if argument.Type == "string" {
				argument.Type, argument.Types = "", text.Types
			}
			argument.Items = nil
		}
		known.Enum = append(known.Enum, tool.Name)
		step.AllOf = append(step.AllOf, &jsonschema.Schema{
			If:   &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"tool": {Const: new(any(tool.Name))}}, Required: []string{"tool"}},
			Then: &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"args": &args}},
		})
	}
	step.Properties["tool"] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{known, {Type: "string", Not: &jsonschema.Schema{Pattern: "^browser_"}}}}
	root.Properties["version"] = &jsonschema.Schema{Enum: []any{1, 2, recipe.FormatVersion}}
	root.Properties["data"], root.Properties["schema"] = &jsonschema.Schema{}, &jsonschema.Schema{}
	for _, holder := range []*jsonschema.Schema{root, step} {
		for key, property := range holder.Properties {
			property.Description = descriptions[key]
		}
	}
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "A recipe of graphrun"
	root.Definitions = map[string]*jsonschema.Schema{"step": step, "identity": identity}
	return root
}

func TestThePublishedSchemaIsAsPromisedAndTakesOurRecipes(t *testing.T) {
	text, err := json.MarshalIndent(recipeSchema(t), "", "  ")
	require.NoError(t, err)
	promisetest.Same(t, "recipe.schema.json", string(text)+"\n")

	schema, err := shape.Compile(text)
	require.NoError(t, err)
	validate := func(text []byte) error {
		var value any
		require.NoError(t, yaml.Unmarshal(text, &value))
		return schema.Validate(shape.Encode(value))
	}
	samples := [][]byte{demo.Recipe, demo.Job} // the tests in examples parse those of the manual
	for _, page := range []string{"recipes", "programs"} {
		manual, err := os.ReadFile("../docs/" + page + ".md")
		require.NoError(t, err)
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1) {
			samples = append(samples, block[1])
		}
	}
	for _, sample := range samples {
		assert.NoError(t, validate(sample), string(sample))
	}
	for _, step := range []string{`{tool: browser_clik}`, `{for_each: a, steps: [{tol: x}]}`, `{tool: browser_click, args: {checked: [1]}}`} {
		assert.Error(t, validate([]byte(`{version: 2, goal: Go, steps: [`+step+`]}`)), step)
	}
}
