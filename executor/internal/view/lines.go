// Package view turns a snapshot into the text that a model reads, within a budget.
package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// A Line is the unit that a view keeps or leaves out.
type Line struct {
	Text    string
	Heading bool
	Header  int  // for a table's row, how many lines back its column headings are
	Field   bool // it holds a field or a button, and is no row of a series
	Dialog  bool
	Opens   bool // it begins a section that has no heading, such as a reply in a thread
}

// Style says what lines show of each element.
type Style struct {
	NoRefs bool                    // leave refs out, for a reader who will not act
	URL    func(*tree.Node) string // the address to show for a link, if any
}

const (
	maxLine    = 1200 // bytes, past which running text is broken
	maxRow     = 700  // bytes of text, past which a row is part of the layout
	maxCard    = 300  // the same for a card of plain wrappers
	maxOpening = 60   // bytes of the name of a clickable row, whose text follows
	maxOptions = 12   // a select's options on one line
)

// Lines renders n's subtree, an open dialog first. For a reader who will act, a modal hides what is behind it.
func Lines(n *tree.Node, style Style) []Line {
	w := writer{style: style}
	if w.modal(n) {
		return w.lines
	}
	if dialog := n.Snapshot.Dialog(); dialog != nil && n.Holds(dialog) {
		w.block(dialog)
		w.flush()
		for i := range w.lines {
			w.lines[i].Dialog = true
		}
		w.lines = append(w.lines, Line{Text: "end of dialog", Dialog: true})
		w.done = dialog
	}
	w.block(n)
	w.flush()
	return w.lines
}

// modal writes only what lies on top of a document, if that has a modal, and reports whether it has.
func (w *writer) modal(document *tree.Node) bool {
	layers := layersOf(document)
	if len(layers) == 0 || w.style.NoRefs {
		return false
	}
	for _, layer := range layers {
		w.block(layer)
	}
	w.line(Line{}, func() { w.write("[the page behind is hidden until this is closed]") })
	for _, text := range behind(document) {
		w.lines = append(w.lines, Line{Text: text})
	}
	return true
}

type writer struct {
	style   Style
	lines   []Line
	open    strings.Builder // the line being written
	next    Line            // what is known of it
	header  int             // one past the index of the current table's headings
	done    *tree.Node      // already written
	pending *tree.Node      // a container whose marks go before its first words
}

func (w *writer) block(n *tree.Node) {
	switch {
	case n == w.done || isLabel(n) || n.Size == 0 && len(n.Children) == 0 && !n.Actionable() && len(n.States) == 0:
	case n.Size == 0 && len(n.Children) == 0 && !n.Actionable():
		w.inline(n)
	case n.Is("text", "link", "code", "emphasis", "strong", "img", "superscript", "subscript", "time", "mark", "deletion", "insertion") && n.Size <= maxCard:
		w.inline(n)
	case n.Role == "heading":
		w.line(Line{Heading: true}, func() { w.heading(n) })
	case n.IsControl() && n.Size <= maxCard && !n.Is("listbox", "treeitem"), n.IsField():
		w.line(Line{Field: true}, func() { w.inline(n) })
	case isBlankRow(n):
	case n.Role == "row" && fitsLine(n, maxRow) && !isLayout(n):
		w.row(n)
	case n.Is("paragraph", "term") && !hasField(n), n.IsRow() && n.Role != "row" && fitsLine(n, maxRow), isCard(n):
		w.line(Line{}, func() { w.inline(n) })
	default:
		w.container(n)
	}
}

func (w *writer) container(n *tree.Node) {
	w.flush()
	outer := w.header
	switch {
	case n.IsTable() && slices.ContainsFunc(n.Subtree()[:min(3, n.End-n.Index)], isLayout):
	case n.IsTable():
		w.header = 0
		w.line(Line{Heading: true}, func() { w.write(fmt.Sprintf("%s, %d rows", w.token(n), max(countRows(n), n.Rows-1))) })
	case n.Actionable() || n.IsDialog() || n.Is("iframe", "alert", "status", "canvas", "progressbar", "meter") || n.Name != "" && !n.Is("generic", "cell", "row", "rowgroup", "navigation"):
		w.line(Line{}, func() { w.write(w.token(n)) })
	case len(n.Children) == 0:
		w.marks(n)
		w.text(n.Name)
	case len(n.States) > 0:
		w.pending = n
	}
	if n.Role == "iframe" && w.modal(n) {
		return
	}
	if !says(n, n.Label()) || !n.Actionable() && !n.Is("alert", "status") {
		for _, child := range n.Children {
			w.block(child)
		}
	}
	w.flush()
	if n.IsTable() {
		w.header = outer
	}
}

func (w *writer) heading(n *tree.Node) {
	label := strings.TrimSpace(strings.TrimSuffix(n.Label(), "¶"))
	if w.write("heading " + Quote(label)); n.Actionable() {
		w.write(w.ref(n))
	}
	for _, d := range n.Subtree()[1:] {
		if d.Actionable() && !isPermalink(d) {
			w.write(w.token(d))
		}
	}
}

func (w *writer) row(n *tree.Node) {
	w.flush()
	line := Line{}
	if w.header > 0 {
		line.Header = len(w.lines) - (w.header - 1)
	} else {
		w.header = len(w.lines) + 1
	}
	w.line(line, func() {
		if n.Actionable() {
			w.write(w.token(n))
		} else {
			w.marks(n)
		}
		for _, cell := range n.Children {
			w.write("|")
			w.inline(cell)
		}
	})
}

// inline writes n's subtree on the open line.
func (w *writer) inline(n *tree.Node) {
	switch {
	case n == w.done || isPermalink(n) || isLabel(n) || n.Role == "link" && n.Ref == "" && n.Size == 0:
		return
	case wrapsControl(n):
	case n.Actionable() || n.IsControl():
		if w.write(w.token(n)); n.Role == "combobox" {
			w.options(n)
		}
		w.restOfValue(n)
		if n.IsField() || says(n, n.Label()) {
			for _, d := range n.Subtree()[1:] {
				if d.Actionable() && d.Label() != n.Label() {
					w.write(w.token(d))
				}
			}
			return
		}
	case n.Role == "img" && n.Name != "", n.Value != "":
		w.write(w.token(n))
	case len(n.Children) == 0 || n.Name != "" && n.Text() == n.Name && !slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return c.Size > 0 }):
		w.marks(n)
		w.text(n.Name)
	case n.Has("struck-out"):
		w.write("(struck-out:")
		defer w.write(")")
	default:
		w.marks(n)
	}
	for _, child := range n.Children {
		w.inline(child)
	}
}

// options lists a native select's options, which have no refs.
func (w *writer) options(n *tree.Node) {
	count := 0
	for _, option := range n.Subtree() {
		if option.Role != "option" || option.Ref != "" {
			continue
		}
		if count%maxOptions == 0 {
			if count > 0 {
				w.flush()
			}
			w.write("options:")
		}
		w.write(Quote(words.Cut(option.Name, maxCard)))
		count++
	}
}

func (w *writer) line(line Line, write func()) {
	w.flush()
	w.next = line
	write()
	w.flush()
	w.next = Line{}
}

// marks writes the states of something that has no token, such as a row in bold.
func (w *writer) marks(n *tree.Node) {
	if len(n.States) > 0 {
		w.write("(" + strings.Join(n.States, " ") + ")")
	}
}

func (w *writer) text(text string) {
	for _, piece := range Split(words.Escape(text)) {
		w.write(piece)
	}
}

func (w *writer) write(piece string) {
	if piece == "" {
		return
	}
	if container := w.pending; container != nil {
		w.pending = nil
		w.marks(container)
	}
	if w.open.Len()+len(piece) > maxLine {
		w.flush()
	}
	if w.open.Len() > 0 && !strings.ContainsAny(piece[:1], ".,;:)") {
		w.open.WriteByte(' ')
	}
	w.open.WriteString(piece)
}

func (w *writer) flush() {
	if w.open.Len() > 0 {
		w.next.Text = w.open.String()
		w.lines = append(w.lines, w.next)
		w.open.Reset()
		w.next = Line{}
	}
}
