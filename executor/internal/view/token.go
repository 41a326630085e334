package view

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// token writes an element as `role "name" [ref=e1] value="…" checked`.
func (w *writer) token(n *tree.Node) string {
	label := n.Label()
	if n.Name == "" && label != "" && !n.IsControl() && (!says(n, label) || n.Role == "row") {
		label = opening(n) // its text follows in full
	}
	if label == "" && n.IsDialog() && n.Closest(func(a *tree.Node) bool { return a.Layer }) != nil {
		label = opening(n)
	}
	parts := []string{n.Role}
	if label != "" || n.Actionable() {
		parts = append(parts, Quote(words.Cut(label, maxCard)))
	}
	if ref := w.ref(n); ref != "" && (n.Actionable() || n.IsTable() || n.Name == "canvas") {
		parts = append(parts, ref)
	}
	if n.Value != "" {
		parts = append(parts, "value="+Quote(words.Cut(n.Value, maxRow)))
	} else if n.Placeholder != "" && n.Placeholder != label {
		parts = append(parts, "placeholder="+Quote(words.Cut(n.Placeholder, maxCard)))
	}
	parts = append(parts, n.States...)
	if url := w.url(n); url != "" {
		parts = append(parts, "url="+Quote(url))
	}
	return strings.Join(parts, " ")
}

// opening returns the first piece of n's text that is more than a symbol or an avatar's initials.
func opening(n *tree.Node) string {
	first := ""
	for _, text := range n.Texts() {
		first = cmp.Or(first, text)
		if isInitials := len(text) <= 2 && text == strings.ToUpper(text) && !strings.ContainsAny(text, "0123456789"); !isInitials && words.Bare(text) != "" {
			return words.Cut(text, maxOpening)
		}
	}
	return words.Cut(first, maxOpening)
}

// restOfValue writes what the token left out of a long value, exactly, in lines that a view can keep or find.
func (w *writer) restOfValue(n *tree.Node) {
	for value := n.Value; len(value) > maxRow; {
		value = value[max(1, len(words.Cut(value, maxRow))-len("…")):]
		w.flush()
		w.write("its value goes on: " + Quote(words.Cut(value, maxRow)))
	}
}

func (w *writer) ref(n *tree.Node) string {
	if n.Ref == "" || w.style.NoRefs {
		return ""
	}
	return "[ref=" + n.Ref + "]"
}

func (w *writer) url(n *tree.Node) string {
	switch {
	case n.URL == "" || n.Role != "link":
		return ""
	case w.style.URL != nil:
		return w.style.URL(n)
	case n.Label() == "":
		return words.Cut(n.URL, maxCard) // all that tells one nameless link from another
	}
	return ""
}

var quoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", "")

// Quote escapes text and puts it in quotes, leaving all scripts readable.
func Quote(text string) string { return `"` + quoted.Replace(words.Escape(text)) + `"` }

// Split breaks text into pieces that fit a line, at spaces where it has them.
func Split(text string) []string {
	var pieces []string
	for len(text) > maxLine {
		piece := strings.TrimSuffix(words.Cut(text, maxLine), "…")
		if space := strings.LastIndexByte(piece, ' '); space > maxLine/2 {
			piece = piece[:space]
		}
		if piece == "" { // not UTF-8
			piece = text[:maxLine]
		}
		pieces = append(pieces, piece)
		text = strings.TrimLeft(text[len(piece):], " ")
	}
	return append(pieces, text)
}

var ref = regexp.MustCompile(` ?\[ref=\w+\]`)

// WithoutRefs removes the refs from a view's text.
func WithoutRefs(text string) string { return ref.ReplaceAllString(text, "") }
