package planner

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

//go:embed prompts
var prompts embed.FS

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".md")
	return string(text)
}

func (p *llm) system(text string) string {
	if p.config.Instructions == "" {
		return text
	}
	return text + "\nFurther instructions from the user:\n" + p.config.Instructions
}

// sections writes each heading with its text, and leaves out those with none.
func sections(pairs ...string) string {
	var b strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		if heading, text := pair[0], pair[1]; text != "" && text != "null" {
			fmt.Fprintf(&b, "\n%s:\n%s\n", heading, words.Escape(text))
		}
	}
	return b.String()
}

func toolList(tools []executor.Tool) string {
	var b strings.Builder
	for _, tool := range tools {
		if b.WriteString(signature(tool)); tool.Description != "" {
			b.WriteString(": " + tool.Description)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// signature writes a tool as `name {a, b?: number}`; a string needs no type.
func signature(tool executor.Tool) string {
	return tool.Name + " " + typeOf(shape.Decode(tool.Schema))
}

func typeOf(schema any) string {
	object, _ := schema.(shape.Object)
	if choices, ok := object.Get("enum").([]any); ok {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", "|")
	}
	if items := object.Get("items"); items != nil {
		return "[" + typeOf(items) + "]"
	}
	properties, ok := object.Get("properties").(shape.Object)
	if !ok {
		kind, _ := object.Get("type").(string)
		return kind
	}
	required, _ := object.Get("required").([]any)
	fields := make([]string, len(properties))
	for i, p := range properties {
		if fields[i] = p.Key; !slices.Contains(required, any(p.Key)) {
			fields[i] += "?"
		}
		if kind := typeOf(p.Value); kind != "string" && kind != "" {
			fields[i] += ": " + kind
		}
		about, _ := p.Value.(shape.Object)
		if text, ok := about.Get("description").(string); ok {
			fields[i] += " (" + text + ")"
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
