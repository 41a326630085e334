package report

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/graphrun/graphrun/internal/weburl"
)

// These marks stand for a terminal's escapes while lines are measured. They have no width, and [harmlessText] lets no page write them.
const boldOn, boldOff = "\x01", "\x02"

// harmlessText removes the characters with which a page could drive a terminal, or turn the text around.
func harmlessText(s string) string {
	return strings.Map(func(r rune) rune {
		isMark := r == '\u200e' || r == '\u200f' || r == '\u061c' // Hebrew and Arabic need these
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) && !isMark {
			return -1
		}
		return r
	}, s)
}

// onScreen draws an answer's Markdown for a terminal.
func onScreen(answer string, options Options) string {
	source := screenSource(harmlessText(answer))
	document := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Linkify)).Parser().Parse(text.NewReader(withPlainAddresses(string(source))))
	escapes := strings.NewReplacer(boldOn, "", boldOff, "")
	if options.Bold {
		escapes = strings.NewReplacer(boldOn, "\x1b[1m", boldOff, "\x1b[22m")
	}
	return escapes.Replace(strings.Join(source.blocks(document, options.Width), "\n"))
}

// withPlainAddresses returns the text to parse, in which the marks within an address, as in /__main__.html, are letters.
// It is as long as the source, from which the words are then taken. A link's target has no emphasis, and stays as it is.
func withPlainAddresses(source string) []byte {
	plain := []byte(source)
	for _, span := range weburl.Spans(source) {
		if before := strings.TrimRight(source[:span[0]], " <"); strings.HasSuffix(before, "](") || strings.HasSuffix(before, "]:") {
			continue
		}
		address := strings.TrimRight(weburl.BeforeWords(source[span[0]:span[1]]), "*_")
		for i := span[0]; i < span[0]+len(address); i++ {
			if (source[i] == '*' || source[i] == '_') && source[i-1] != '\\' {
				plain[i] = 'x'
			}
		}
	}
	return plain
}

// A screenSource is the Markdown that the nodes of a document point into.
type screenSource []byte

func (s screenSource) blocks(parent ast.Node, width int) (lines []string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if lines != nil && !isInTightList(node) {
			lines = append(lines, "")
		}
		lines = append(lines, s.block(node, width)...)
	}
	return lines
}

func isInTightList(node ast.Node) bool {
	parent := node.Parent()
	if parent.Kind() == ast.KindListItem {
		parent = parent.Parent()
	}
	list, isList := parent.(*ast.List)
	return isList && list.IsTight
}

func (s screenSource) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return wrap(boldOn+s.inline(node)+boldOff, width)
	case *ast.List:
		return s.blocks(node, width)
	case *ast.ListItem:
		marker := markerOf(node)
		return hanging(marker, s.blocks(node, width-len(marker)))
	case *ast.Blockquote:
		return hanging("> ", s.blocks(node, width-len("> ")))
	case *ast.ThematicBreak:
		return []string{"---"}
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return hanging("    ", wrap(strings.TrimRight(string(node.Lines().Value(s)), "\n"), 0))
	case *ast.HTMLBlock:
		written := string(node.Lines().Value(s))
		if node.HasClosure() {
			written += string(node.ClosureLine.Value(s))
		}
		return wrap(strings.TrimRight(written, "\n"), width)
	case *gfm.Table:
		return s.table(node).asColumns(width)
	}
	return wrap(s.inline(node), width)
}

func markerOf(item *ast.ListItem) string {
	list, isList := item.Parent().(*ast.List)
	if !isList || !list.IsOrdered() {
		return "- "
	}
	number := list.Start
	for earlier := item.PreviousSibling(); earlier != nil; earlier = earlier.PreviousSibling() {
		number++
	}
	return fmt.Sprintf("%d. ", number)
}

func (s screenSource) table(node ast.Node) Table {
	var rows [][]string
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]string, node.FirstChild().ChildCount())
		for i, cell := 0, row.FirstChild(); i < len(cells) && cell != nil; i, cell = i+1, cell.NextSibling() {
			cells[i] = strings.ReplaceAll(s.inline(cell), "\n", " ")
		}
		rows = append(rows, cells)
	}
	return Table{Columns: rows[0], Rows: rows[1:]}
}

// inline returns the words within a node. A link is followed by its address.
func (s screenSource) inline(parent ast.Node) string {
	var b strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if node.IsRaw() {
				b.Write(node.Value(s))
			} else {
				b.WriteString(unescaped(node.Value(s)))
			}
			if node.SoftLineBreak() || node.HardLineBreak() {
				b.WriteString("\n")
			}
		case *ast.AutoLink:
			b.Write(node.Label(s))
		case *ast.RawHTML:
			b.Write(node.Segments.Value(s))
		case *ast.Link:
			b.WriteString(withAddress(s.inline(node), unescaped(node.Destination)))
		case *ast.Image:
			b.WriteString(withAddress(s.inline(node), unescaped(node.Destination)))
		case *ast.Emphasis:
			b.WriteString(boldOn + s.inline(node) + boldOff)
		default:
			b.WriteString(s.inline(node))
		}
	}
	return b.String()
}

// unescaped cleans the text again, since &#27; is a way to write an escape.
func unescaped(written []byte) string {
	return harmlessText(string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(written)))))
}

func withAddress(words, address string) string {
	if words == address || words == "" {
		return address
	}
	return words + " (" + address + ")"
}
