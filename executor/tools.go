package executor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// A Tool is something that a [Call] can ask for, as a planner is told of it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"` // JSON Schema of its arguments
	// Run carries out a tool of your own, and returns JSON or nil. Secrets are not revealed to it.
	Run func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) `json:"-"`
}

//go:embed tools.json
var toolsJSON []byte

var catalogue = sync.OnceValue(func() (all []Tool) {
	if err := json.Unmarshal(toolsJSON, &all); err != nil {
		panic("executor: tools.json: " + err.Error())
	}
	return all
})

var tools = map[string]func(*passage, context.Context) error{
	"browser_click":          (*passage).click,
	"browser_type":           (*passage).typeText,
	"browser_select_option":  (*passage).selectOption,
	"browser_fill_form":      (*passage).fillForm,
	"browser_hover":          (*passage).hover,
	"browser_drag":           (*passage).drag,
	"browser_file_upload":    (*passage).upload,
	"browser_press_key":      (*passage).pressKey,
	"browser_navigate":       (*passage).navigate,
	"browser_navigate_back":  (*passage).back,
	"browser_tabs":           (*passage).tabs,
	"browser_handle_dialog":  (*passage).handleDialog,
	"browser_wait_for":       (*passage).waitFor,
	"browser_mouse_click_xy": (*passage).mouse,
	"browser_mouse_move_xy":  (*passage).mouse,
	"browser_mouse_drag_xy":  (*passage).mouse,
	"browser_evaluate":       (*passage).evaluate,
	"search":                 (*passage).search,
	"scroll":                 (*passage).scroll,
	"find":                   (*passage).find,
	"select_text":            (*passage).selectText,
	"read_text":              (*passage).readText,
	"read_table":             (*passage).readTable,
}

// Tools returns the tools that Do accepts.
func (b *Browser) Tools() []Tool { return append(b.config.BuiltInTools(), b.config.Tools...) }

// BuiltInTools returns those of our own tools that a browser with this config accepts.
func (c Config) BuiltInTools() []Tool {
	all := slices.Clone(catalogue())
	names := []string{"none was given"}
	if len(c.Files) > 0 {
		names = nil
	}
	for _, file := range c.Files {
		names = append(names, filepath.Base(file))
	}
	upload := slices.IndexFunc(all, func(t Tool) bool { return t.Name == "browser_file_upload" })
	all[upload].Description += "; files: " + strings.Join(names, ", ")
	return slices.DeleteFunc(all, func(t Tool) bool { return !c.offers(t.Name) })
}

func (c Config) offers(tool string) bool {
	return (c.Vision || !strings.HasSuffix(tool, "_xy")) && (c.AllowEval || tool != "browser_evaluate")
}

func (c Config) validateTools() error {
	for i, tool := range c.Tools {
		taken := tools[tool.Name] != nil || slices.ContainsFunc(c.Tools[:i], func(other Tool) bool { return other.Name == tool.Name })
		if taken || tool.Name == "" || tool.Run == nil {
			return fmt.Errorf("the tool %q needs a name of its own and a Run", tool.Name)
		}
		if _, err := shape.Compile(tool.Schema); err != nil {
			return fmt.Errorf("the schema of the tool %q: %w", tool.Name, err)
		}
	}
	return nil
}

func (p *passage) custom(ctx context.Context, tool Tool) (Outcome, error) {
	p.outcome.URL = p.status.URL
	if err := p.ask(ctx, Resolved{Hit: Identity{Role: "tool", Name: tool.Name}}); err != nil {
		return p.outcome, err
	}
	args := json.RawMessage("{}")
	if p.call.Args != nil {
		args = shape.Encode(shape.Rewrite(shape.Decode(shape.Encode(p.call.Args)), p.config.Secrets.Plain))
	}
	data, err := tool.Run(ctx, args)
	if err != nil {
		return p.outcome, errors.New(p.redactor.incoming(err.Error()))
	}
	p.returned(shape.Encode(shape.Rewrite(shape.Decode(data), p.redactor.incoming)))
	return p.outcome, nil
}

func (p *passage) returned(data json.RawMessage) {
	if shape.Decode(data) == nil {
		p.outcome.add(Informational, "done")
		return
	}
	p.outcome.Data = data
	p.outcome.add(Informational, "returned %s", words.Cut(string(data), 300))
}
