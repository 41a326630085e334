// Package tree holds a snapshot: the accessibility tree of a page, frames
// included, at one moment. A snapshot never changes once it is parsed.
package tree

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/words"
)

// A Snapshot is a page at one moment.
type Snapshot struct {
	URL, Title string
	Nodes      []*Node // in document order; the first is the root
	// Taken is when the snapshot was made. It tells how far an age such as "5 minutes ago" may have grown since.
	Taken time.Time

	byRef map[string]*Node
}

// A Node is an element, or a run of text with the role "text".
type Node struct {
	Depth       int      `json:"depth"`
	Role        string   `json:"role" redact:"no"`
	Name        string   `json:"name,omitempty"` // for a run of text, the text
	Ref         string   `json:"ref,omitempty" redact:"no"`
	Value       string   `json:"value,omitempty" redact:"value"`
	URL         string   `json:"url,omitempty"` // a link's address, made absolute
	Placeholder string   `json:"placeholder,omitempty"`
	States      []string `json:"states,omitempty" redact:"no"`
	Level       int      `json:"level,omitempty"`
	Pointer     bool     `json:"pointer,omitempty"` // it shows a pointer cursor or listens for clicks
	Beside      string   `json:"beside,omitempty"`  // the words that stand next to a control as its label
	Guessed     bool     `json:"guessed,omitempty"` // its name was taken from around it
	Hint        string   `json:"hint,omitempty"`    // what a guessed name is without the guess
	Plain       string   `json:"plain,omitempty"`   // its name without its icons, or without a link for a lost password
	Layer       bool     `json:"layer,omitempty"`   // it is a modal, or lies above one
	Rows        int      `json:"rows,omitempty"`    // how many a grid says that it has

	Snapshot   *Snapshot `json:"-"`
	Parent     *Node     `json:"-"`
	Children   []*Node   `json:"-"`
	Index, End int       `json:"-"` // its subtree is Snapshot.Nodes[Index:End]
	Size       int       `json:"-"` // bytes of text in its subtree
	Section    *Node     `json:"-"` // the heading or named container that it falls under

	childrenSpeak bool
}

// Root returns the node that holds all others.
func (s *Snapshot) Root() *Node { return s.Nodes[0] }

// ByRef returns the node with that ref, or nil.
func (s *Snapshot) ByRef(ref string) *Node { return s.byRef[ref] }

// Dialog returns the last open dialog, or nil.
func (s *Snapshot) Dialog() *Node {
	for _, n := range slices.Backward(s.Nodes) {
		if n.IsDialog() && n.Size > 0 {
			return n
		}
	}
	return nil
}

// Is reports whether n has one of the roles.
func (n *Node) Is(roles ...string) bool { return slices.Contains(roles, n.Role) }

// Has reports whether n is in a state, such as "checked".
func (n *Node) Has(state string) bool { return slices.Contains(n.States, state) }

// IsDialog reports whether n is a dialog within the page.
func (n *Node) IsDialog() bool { return n.Is("dialog", "alertdialog") }

// IsRow reports whether n is, by its role, one of a series.
func (n *Node) IsRow() bool { return n.Is("row", "listitem", "article", "treeitem") }

// IsTable reports whether n holds rows and columns.
func (n *Node) IsTable() bool { return n.Is("table", "grid", "treegrid") }

// IsBand reports whether n is a row that only heads the rows below it.
func (n *Node) IsBand() bool {
	if n.Role != "row" || len(n.Children) != 1 || n.End == len(n.Snapshot.Nodes) {
		return false
	}
	next, first := n.Snapshot.Nodes[n.End], n.Parent.Children[0]
	heads := n.Children[0].Is("columnheader", "rowheader") || len(first.Children) == 1 || len(n.Parent.Children) > 1 && len(n.Parent.Children[1].Children) == 1
	return heads && next.Role == "row" && len(next.Children) > 1 && next.Children[len(next.Children)-1].Role != "columnheader"
}

// IsField reports whether n holds a value that a user enters.
func (n *Node) IsField() bool {
	return n.Is("textbox", "searchbox", "combobox", "spinbutton", "slider")
}

// IsControl reports whether n's role says that it can be acted on.
func (n *Node) IsControl() bool {
	return n.IsField() || n.Is("button", "link", "checkbox", "radio", "switch", "tab", "option", "listbox",
		"menuitem", "menuitemcheckbox", "menuitemradio", "treeitem")
}

// Actionable reports whether a call can aim at n.
func (n *Node) Actionable() bool { return n.Ref != "" && (n.Pointer || n.IsControl()) }

// Subtree returns n and all below it, in document order.
func (n *Node) Subtree() []*Node { return n.Snapshot.Nodes[n.Index:n.End] }

// Holds reports whether other is n or lies below it.
func (n *Node) Holds(other *Node) bool {
	return n.Snapshot == other.Snapshot && n.Index <= other.Index && other.Index < n.End
}

// Closest returns the nearest of n and its ancestors that match accepts, or nil.
func (n *Node) Closest(match func(*Node) bool) *Node {
	for ; n != nil; n = n.Parent {
		if match(n) {
			return n
		}
	}
	return nil
}

// DocumentURL returns the address of the document that n is in, or "" if that is not known.
func (n *Node) DocumentURL() string {
	if frame := n.Closest(func(a *Node) bool { return a.Role == "iframe" }); frame != nil {
		return frame.URL
	}
	return n.Snapshot.URL
}

// Texts yields each piece of text in n's subtree, with the node that shows it.
func (n *Node) Texts() iter.Seq2[*Node, string] {
	return func(yield func(*Node, string) bool) {
		for i := n.Index; i < n.End; i++ {
			d := n.Snapshot.Nodes[i]
			if d.showsName() && !yield(d, d.Name) || d.Value != "" && !yield(d, d.Value) {
				return
			}
			if d.IsField() && d.Value != "" {
				i = d.End - 1 // a select shows its value, not its options
			}
		}
	}
}

// showsName is false where the name only repeats what the children say.
func (n *Node) showsName() bool {
	return n.Name != "" && (n.IsField() || !n.childrenSpeak)
}

// Text returns what n's subtree says, on one line.
func (n *Node) Text() string { return n.textUpTo(n.Size + n.End) }

func (n *Node) textUpTo(limit int) string {
	var b strings.Builder
	for _, text := range n.Texts() {
		if b.Len() > limit {
			break
		}
		if b.Len() > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(text)
	}
	return b.String()
}

const maxLabel = 160

// Label is what n is called: its name, or else the start of its text.
func (n *Node) Label() string {
	switch {
	case n.Name != "":
		return n.Name
	case n.IsField():
		return n.Placeholder
	case n.IsTable() || n.IsDialog() || n.Is("listbox", "iframe"):
		return ""
	}
	return words.Cut(n.textUpTo(maxLabel), maxLabel)
}
