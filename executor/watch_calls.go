package executor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/template"
)

// calls turns the gestures into calls. It first learns the passwords, so that no page or address can show one.
func (w *watcher) calls() []Gesture {
	b, heard := w.browser, wholeGestures(w.heard)
	for _, g := range heard {
		if g.Secret && len(template.Names(g.value())) == 0 && g.value() != "" {
			b.addPassword(g.value())
			b.sites.addPassword(g.value())
		}
	}
	var done []Gesture
	for _, g := range heard {
		b.redactor.CleanAgain(&g.Gesture)
		done = w.add(done, g)
	}
	return done
}

func (g heardGesture) value() string { return strings.Join(g.Values, "") }

// wholeGestures joins the keys that were typed into one field, and the two clicks of a double one.
func wholeGestures(heard []heardGesture) (whole []heardGesture) {
	for _, g := range heard {
		n := len(whole)
		switch {
		case g.Kind == protocol.Typed && g.Page == nil:
			for i := n - 1; i >= 0; i-- {
				if whole[i].Kind == protocol.Typed {
					whole[i].Values = g.Values
					break
				}
			}
		case g.Kind == protocol.DoubleClicked && n > 1 && whole[n-2].Kind == protocol.Clicked:
			whole = whole[:n-1]
			whole[n-2].Kind = g.Kind
		case g.Kind != protocol.DoubleClicked:
			whole = append(whole, g)
		}
	}
	return whole
}

func (b *Browser) addPassword(value string) {
	secrets := b.config.Secrets
	if slices.ContainsFunc(secrets, func(s Secret) bool { return s.Value == value }) {
		return
	}
	name := "PASSWORD"
	for n := 2; slices.ContainsFunc(secrets, func(s Secret) bool { return s.Name == name }); n++ {
		name = fmt.Sprint("PASSWORD_", n)
	}
	b.config.Secrets = append(slices.Clip(secrets), Secret{Name: name, Value: value})
	b.redactor = b.config.Secrets.redactor()
}

// add appends a gesture's call. A click that only led up to it is taken out.
func (w *watcher) add(done []Gesture, g heardGesture) []Gesture {
	page := w.pageOf(g)
	node := aimedAt(page, g.Refs)
	next := Gesture{Call: g.call(node)}
	if next.Tool == "" {
		return done
	}
	next.Changes, next.Interaction = g.changes, Pressed
	if g.Page != nil {
		next.Before = g.Page.Sight
	}
	if g.Kind == protocol.OpenedAddress {
		next.URL = g.value()
	}
	if _, aims := next.Args["target"]; aims {
		next.aimAt(node)
	}
	if g.Kind == protocol.Dragged {
		next.aimAt(aimedAt(page, g.ToRefs))
	}
	if checked, sets := next.Args["checked"].(bool); sets {
		next.Checked = &checked
	}

	var last *Gesture
	if len(done) > 0 {
		last = &done[len(done)-1]
		last.after = page
	}
	isSameElement := last != nil && node != nil && last.Args["target"] == node.Ref && last.aimed[0].Snapshot.URL == page.URL
	switch {
	case g.Kind == protocol.PressedKey && g.value() == "Enter" && isSameElement && last.Tool == "browser_type":
		last.Args["submit"], last.Changes = true, next.Changes
		return done
	case isSameElement && last.Tool == "browser_click" && next.Tool != last.Tool && g.Kind != protocol.PressedKey:
		done = done[:len(done)-1]
	case g.Kind == protocol.Clicked:
		if menu := node.Parent.Closest(func(n *tree.Node) bool { return n.Has("more-on-hover") && !n.IsRow() }); menu != nil {
			hover := Gesture{Call: Call{Tool: "browser_hover", Args: map[string]any{"target": menu.Ref}}}
			hover.aimAt(menu)
			done = append(done, hover)
		}
	}
	return append(done, next)
}

func (g *Gesture) aimAt(node *tree.Node) {
	if node != nil {
		g.Targets, g.aimed = append(g.Targets, Identity(resolve.Identify(node))), append(g.aimed, node)
	}
}

// pageOf returns nil if the gesture has no page.
func (w *watcher) pageOf(g heardGesture) *tree.Snapshot {
	var raw protocol.Snapshot
	if g.Page == nil || json.Unmarshal([]byte(g.Page.Nodes), &raw) != nil {
		return nil
	}
	w.browser.redactor.Clean(&raw)
	raw.URL, raw.Title = g.Page.URL, g.Page.Title
	page, _ := raw.Tree()
	return page
}

// aimedAt returns the first of the elements that reacts, or nil.
func aimedAt(page *tree.Snapshot, refs []string) *tree.Node {
	for _, ref := range refs {
		if page != nil && page.ByRef(ref) != nil && page.ByRef(ref).Actionable() {
			return page.ByRef(ref)
		}
	}
	return nil
}

// call returns no tool for a gesture that needs none, such as a click on plain text.
func (g heardGesture) call(node *tree.Node) Call {
	switch g.Kind {
	case protocol.OpenedAddress:
		return Call{Tool: "browser_navigate", Args: map[string]any{"url": g.value()}}
	case protocol.WentBack:
		return Call{Tool: "browser_navigate_back"}
	case protocol.PressedKey:
		return Call{Tool: "browser_press_key", Args: map[string]any{"key": g.value()}}
	case protocol.AnsweredDialog:
		call := Call{Tool: "browser_handle_dialog", Args: map[string]any{"accept": g.Accepted}}
		if g.value() != "" {
			call.Args["promptText"] = g.value()
		}
		return call
	}
	if node == nil {
		return Call{}
	}
	call := Call{Tool: "browser_click", Args: map[string]any{"target": node.Ref}}
	isNativeSelect := node.Role == "combobox" && !node.Has("expanded") && len(node.Children) > 0 && node.Children[0].Role == "option"
	switch {
	case g.Kind == protocol.Typed:
		call.Tool, call.Args["text"] = "browser_type", g.value()
	case g.Kind == protocol.Selected:
		call.Tool, call.Args["values"] = "browser_select_option", g.Values
	case g.Kind == protocol.Uploaded:
		call.Tool, call.Args["paths"] = "browser_file_upload", g.Values
	case g.Kind == protocol.Dragged:
		call.Tool = "browser_drag"
	case g.Kind == protocol.RightClicked:
		call.Args["button"] = "right"
	case node.Is("checkbox", "switch", "radio") && g.Kind == protocol.Clicked:
		call.Args["checked"] = node.Role == "radio" || !node.Has("checked")
	case isNativeSelect:
		return Call{}
	case g.Kind == protocol.DoubleClicked:
		call.Args["doubleClick"] = true
	}
	return call
}
