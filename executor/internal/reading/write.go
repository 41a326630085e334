package reading

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

var blocks = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure
		footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul`) {
		set[name] = true
	}
	return set
}()

// A writer turns markup into the lines of a view. Lists, tables and code are written as in Markdown.
// Running text gets no marks and no escapes, so that a quote from it is the page's own words.
type writer struct {
	core *html.Node
	// base resolves the addresses of links. If it is nil, they are left out.
	base  *url.URL
	lines []view.Line
	links []string

	open   strings.Builder // the line being written
	indent string          // of the current list item's lines
	marker string          // takes the place of indent on an item's first line
	opens  bool            // the next line begins a section
	inline bool            // a cell or a heading is being written, which stays on one line
}

func write(c *content, base *url.URL) *writer {
	w := &writer{core: c.core, base: base}
	w.children(c.root)
	w.flush()
	return w
}

func isHeading(n *html.Node) bool {
	return len(n.Data) == 2 && n.Data[0] == 'h' && n.Data[1] >= '1' && n.Data[1] <= '6'
}

func (w *writer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		w.node(child)
	}
}

func (w *writer) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.open.WriteString(n.Data)
	case n.Type != html.ElementNode:
	case !blocks[n.Data]:
		w.phrase(n)
	case w.inline:
		w.open.WriteByte(' ')
		w.children(n)
		if n.Data == "li" && dom.NextElementSibling(n) != nil {
			w.open.WriteByte(';')
		}
		w.open.WriteByte(' ')
	default:
		w.flush()
		w.block(n)
		w.flush()
		w.opens = w.opens || n == w.core || isArticle(n)
	}
}

func (w *writer) block(n *html.Node) {
	switch {
	case isHeading(n):
		if text := w.oneLine(n); text != "" {
			w.add(view.Line{Text: "heading " + view.Quote(text) + " level=" + n.Data[1:], Heading: true})
		}
	case isCode(n):
		w.code(n)
	case n.Data == "ul", n.Data == "ol":
		w.list(n)
	case n.Data == "table" && dom.QuerySelector(n, "pre, h1, h2, h3") == nil && (dom.QuerySelector(n, "table, p + p") == nil || hasHeadings(n)):
		w.table(n) // any other table only lays out the page
	default:
		w.children(n)
	}
}

func (w *writer) phrase(n *html.Node) {
	switch {
	case isLink(n):
		w.link(n)
	case n.Data == "button":
		w.open.WriteByte(' ')
		w.children(n)
		w.open.WriteByte(' ')
	case n.Data == "img", dom.GetAttribute(n, "role") == "img" && dom.HasAttribute(n, "aria-label"):
		if alt := words.OneLine(cmp.Or(dom.GetAttribute(n, "alt"), dom.GetAttribute(n, "aria-label"))); alt != "" {
			w.open.WriteString(" (image: " + alt + ") ")
		}
	case n.Data == "math" && dom.HasAttribute(n, "alttext"):
		w.open.WriteString(dom.GetAttribute(n, "alttext"))
	case n.Data == "del", n.Data == "s", n.Data == "strike":
		w.open.WriteString("(struck-out: ")
		w.children(n)
		w.open.WriteString(") ")
	case n.Data == "sup" && strings.ContainsAny(textOf(n), "0123456789") && !strings.HasPrefix(textOf(n), "["):
		w.open.WriteByte('^') // 10^3 is not 103
		w.children(n)
	default:
		w.children(n)
	}
}

func (w *writer) link(n *html.Node) {
	href := strings.TrimSpace(dom.GetAttribute(n, "href"))
	isLocal := strings.HasPrefix(href, "#")
	if isLocal && words.Bare(textOf(n)) == "" {
		return // a permalink's sign
	}
	w.children(n)
	isNameless := textOf(n) == "" && dom.QuerySelector(n, `img[alt]:not([alt=""])`) == nil
	if w.base == nil || isLocal || isNameless {
		return
	}
	if address, err := w.base.Parse(href); err == nil && slices.Contains([]string{"http", "https", "mailto"}, address.Scheme) {
		w.links = append(w.links, address.String())
		w.open.WriteString(" (url=" + view.Quote(address.String()) + ")")
	}
}

func (w *writer) list(n *html.Node) {
	number, outer := numberIn(n, "start", 1), w.indent
	for item := range n.ChildNodes() {
		if item.Type != html.ElementNode || item.Data != "li" {
			w.node(item)
			continue
		}
		w.flush()
		marker := "- "
		if n.Data == "ol" {
			number = numberIn(item, "value", number)
			marker = strconv.Itoa(number) + ". "
			number++
		}
		w.marker, w.indent = outer+marker, outer+"  "
		w.node(item)
		w.marker, w.indent = "", outer
	}
}

func (w *writer) code(n *html.Node) {
	var code strings.Builder
	for d := range n.Descendants() {
		startsLine := d.Data == "div" && code.Len() > 0 && !strings.HasSuffix(code.String(), "\n")
		if d.Type == html.TextNode {
			code.WriteString(d.Data)
		} else if d.Data == "br" || startsLine {
			code.WriteByte('\n')
		}
	}
	for line := range strings.SplitSeq("```\n"+strings.Trim(code.String(), "\n")+"\n```", "\n") {
		w.add(view.Line{Text: words.Escape(strings.TrimRight(line, " \t\r"))})
	}
}

func rowsOf(table *html.Node) []*html.Node {
	return slices.DeleteFunc(dom.QuerySelectorAll(table, "tr"), func(row *html.Node) bool {
		return closest(row, func(n *html.Node) bool { return n.Data == "table" }) != table
	})
}

func hasHeadings(table *html.Node) bool {
	return slices.ContainsFunc(rowsOf(table), func(row *html.Node) bool {
		return slices.ContainsFunc(dom.Children(row), func(cell *html.Node) bool { return cell.Data == "th" })
	})
}

// table writes a line for each row. A cell that spans rows is repeated in each, so that every value stays in its column.
func (w *writer) table(n *html.Node) {
	const widestSpan = 50
	type span struct {
		text string
		rows int
	}
	if caption := dom.QuerySelector(n, "caption"); caption != nil {
		w.node(caption)
	}
	spans, header := map[int]span{}, -1
	for i, row := range rowsOf(n) {
		var cells []string
		carryDown := func() {
			for above := spans[len(cells)]; above.rows > 0; above = spans[len(cells)] {
				spans[len(cells)] = span{above.text, above.rows - 1}
				cells = append(cells, above.text)
			}
		}
		for _, cell := range dom.Children(row) {
			carryDown()
			text := strings.ReplaceAll(w.oneLine(cell), "|", `\|`)
			for range max(1, min(numberIn(cell, "colspan", 1), widestSpan)) {
				spans[len(cells)] = span{text, numberIn(cell, "rowspan", 1) - 1}
				cells, text = append(cells, text), ""
			}
		}
		carryDown()
		if strings.Join(cells, "") == "" {
			continue
		}
		line := view.Line{Text: words.Escape("| " + strings.Join(cells, " | ") + " |")}
		if header >= 0 {
			line.Header = len(w.lines) - header
		} else if i == 0 {
			header = len(w.lines)
		}
		w.add(line)
	}
}

func numberIn(n *html.Node, attribute string, otherwise int) int {
	if number, err := strconv.Atoi(dom.GetAttribute(n, attribute)); err == nil {
		return number
	}
	return otherwise
}

func (w *writer) oneLine(n *html.Node) string {
	w.inline = true
	w.children(n)
	w.inline = false
	defer w.open.Reset()
	return words.OneLine(w.open.String())
}

func (w *writer) flush() {
	if text := words.OneLine(w.open.String()); text != "" {
		w.add(view.Line{Text: words.Escape(text)})
	}
	w.open.Reset()
}

func (w *writer) add(line view.Line) {
	for _, piece := range view.Split(line.Text) {
		line.Text, line.Opens = w.indent+piece, w.opens
		if w.marker != "" {
			line.Text = w.marker + piece
		}
		w.lines = append(w.lines, line)
		w.marker, w.opens, line = "", false, view.Line{}
	}
}
