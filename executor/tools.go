package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/graphrun/graphrun/internal/shape"
)

// A Tool is something that a [Call] can ask for, as a planner is told of it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"` // JSON Schema of its arguments
	// ReadOnly says that a tool of your own changes nothing, so that a dry run may call it.
	ReadOnly bool `json:"-"`
	// Run carries out a tool of your own, and returns JSON or nil. Secrets are not revealed to it.
	Run func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) `json:"-"`
}

// Traits are what the layers above a browser need to know of a tool.
type Traits struct {
	Commits    bool // it can set something off, so a task's risk is that of its last such call
	ReadsOnly  bool // it changes nothing, not even the browser's place
	Reads      bool // its result is data
	Moves      bool // it is called in order to see something else
	Unrecorded bool // it only serves a model's view, so a recipe leaves it out
	Custom     bool // it is not built in, so nothing is known of what it does

	Arguments []string // the names of them all
	// These name the tool's arguments by their kind. All others are text, numbers or flags.
	Targets, Addresses, Keywords, Phrases []string
	// Texts are those that are text, or lists of text, whatever they look like.
	Texts []string
	// Unlisted are those that it takes and does not tell a model of.
	Unlisted []string
}

// TraitsOf returns the traits of a tool. One that is not built in is taken to commit.
func TraitsOf(tool string) Traits {
	if d := builtIn(tool); d != nil {
		return d.traits
	}
	return Traits{Commits: true, Custom: true}
}

// catalogue has every built-in tool, in the order in which a model is told of them.
// Each family's file declares its own.
func catalogue() []*declaration {
	declared.once.Do(func() {
		declared.all = slices.Concat(searchTools(), navigationTools(), pointerTools(), fieldTools(), choiceTools(), uploadTools(), keyTools(), dialogTools(),
			waitTools(), viewTools(), readTools(), listTools(), fileTools(), scriptTools())
	})
	return declared.all
}

// declared is no sync.OnceValue, since the tools themselves look traits up, which Go would take for a cycle.
var declared struct {
	once sync.Once
	all  []*declaration
}

func builtIn(name string) *declaration {
	all := catalogue()
	if i := slices.IndexFunc(all, func(d *declaration) bool { return d.name == name }); i >= 0 {
		return all[i]
	}
	return nil
}

// Tools returns the tools that Do accepts.
func (b *Browser) Tools() []Tool { return append(b.config.BuiltInTools(), b.config.Tools...) }

// BuiltInTools returns those of our own tools that a browser with this config accepts.
func (c Config) BuiltInTools() []Tool {
	var tools []Tool
	for _, d := range catalogue() {
		if !d.isOffered(c) {
			continue
		}
		description := d.about
		if d.aboutFor != nil {
			description = d.aboutFor(c)
		}
		tools = append(tools, Tool{Name: d.name, Description: description, Schema: d.schema})
	}
	return tools
}

// toolNamed returns one of the user's tools, or a built-in one that this config offers, or nil.
func (c Config) toolNamed(name string) *declaration {
	if i := slices.IndexFunc(c.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return usersTool(c.Tools[i])
	}
	if d := builtIn(name); d != nil && d.isOffered(c) {
		return d
	}
	return nil
}

func (c Config) validateTools() error {
	for i, tool := range c.Tools {
		taken := builtIn(tool.Name) != nil || slices.ContainsFunc(c.Tools[:i], func(other Tool) bool { return other.Name == tool.Name })
		if taken || tool.Name == "" || tool.Run == nil {
			return fmt.Errorf("the tool %q needs a name of its own and a Run", tool.Name)
		}
		if _, err := shape.Compile(tool.Schema); err != nil {
			return fmt.Errorf("the schema of the tool %q: %w", tool.Name, err)
		}
	}
	return nil
}
