package executor

import (
	"context"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
)

// A Tool is something that a [Call] can ask for, as a planner is told of it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"` // JSON Schema of its arguments
}

//go:embed tools.json
var catalogue []byte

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
	"search":                 (*passage).search,
	"scroll":                 (*passage).scroll,
	"find":                   (*passage).find,
	"read_text":              (*passage).readText,
	"read_table":             (*passage).readTable,
}

// Tools returns the tools that Do accepts.
func (b *Browser) Tools() []Tool {
	var all []Tool
	if err := json.Unmarshal(catalogue, &all); err != nil {
		panic("executor: tools.json: " + err.Error())
	}
	names := []string{"none was given"}
	if len(b.config.Files) > 0 {
		names = nil
	}
	for _, file := range b.config.Files {
		names = append(names, filepath.Base(file))
	}
	upload := slices.IndexFunc(all, func(t Tool) bool { return t.Name == "browser_file_upload" })
	all[upload].Description += "; files: " + strings.Join(names, ", ")
	return slices.DeleteFunc(all, func(t Tool) bool { return !b.offers(t.Name) })
}

func (b *Browser) offers(tool string) bool {
	return b.config.Vision || !strings.HasSuffix(tool, "_xy")
}
