package inmemory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// This file does for plain HTML what scripts/page/tree.ts does for any page.

var roleByTag = map[string]string{
	"article": "article", "aside": "complementary", "blockquote": "blockquote", "button": "button", "caption": "caption", "code": "code",
	"dd": "definition", "dt": "term", "em": "emphasis", "fieldset": "group", "footer": "contentinfo", "header": "banner", "hr": "separator",
	"h1": "heading", "h2": "heading", "h3": "heading", "h4": "heading", "h5": "heading", "h6": "heading", "img": "img", "input": "textbox",
	"li": "listitem", "main": "main", "nav": "navigation", "ol": "list", "output": "status", "p": "paragraph", "select": "combobox",
	"strong": "strong", "table": "table", "tbody": "rowgroup", "td": "cell", "textarea": "textbox", "tfoot": "rowgroup", "th": "columnheader",
	"thead": "rowgroup", "time": "time", "tr": "row", "ul": "list",
}

var roleByInputType = map[string]string{
	"button": "button", "submit": "button", "checkbox": "checkbox", "radio": "radio", "number": "spinbutton", "search": "searchbox",
}

var (
	isRowHeader = selector(`th[scope=row], tr:haschild(td) > th:not([scope])`)
	isLabelled  = selector(`[aria-label], [aria-labelledby]`)
	isLabel     = selector(`label`)
)

func roleOf(el *html.Node) string {
	switch {
	case dom.HasAttribute(el, "role"):
		return dom.GetAttribute(el, "role")
	case isLink(el):
		return "link"
	case isRowHeader(el):
		return "rowheader"
	case el.Data == "input":
		return cmp.Or(roleByInputType[dom.GetAttribute(el, "type")], "textbox")
	case el.Data == "form" && isLabelled(el):
		return "form"
	case el.Data == "section" && isLabelled(el):
		return "region"
	}
	return cmp.Or(roleByTag[el.Data], "generic")
}

// nameOf returns what an element is called, or "".
func (p *page) nameOf(el *html.Node) string {
	attribute := func(name string) string { return clean(dom.GetAttribute(el, name)) }
	own := attribute("alt")
	switch role := roleOf(el); {
	case isField(el):
		labels := within(p.root, func(n *html.Node) bool { return isLabel(n) && p.controlOf(n) == el })
		if len(labels) > 0 {
			own = textOf(labels[0])
		}
	case el.Data == "input":
		own = cmp.Or(attribute("value"), "Submit")
	case role == "table" || role == "group":
		own = textOf(dom.QuerySelector(el, "caption, legend"))
	case role == "button" || role == "link" || role == "heading":
		own = textOf(el)
	}
	return cmp.Or(textOf(dom.GetElementByID(p.root, attribute("aria-labelledby"))), attribute("aria-label"), own, attribute("title"), attribute("placeholder"))
}

func (p *page) snapshot() *protocol.Snapshot {
	return &protocol.Snapshot{
		URL: p.status.URL, Title: p.title(), Language: dom.GetAttribute(dom.DocumentElement(p.root), "lang"),
		Nodes: p.nodesIn(dom.DocumentElement(p.root)), Versions: p.versions(),
		Password: slices.ContainsFunc(within(p.root, isPassword), isShown),
	}
}

// nodesIn returns the nodes for an element's content. Its own children have the depth 0.
func (p *page) nodesIn(parent *html.Node) (nodes []tree.Node) {
	run := ""
	endRun := func() {
		if text := clean(run); text != "" {
			nodes = append(nodes, tree.Node{Role: "text", Name: text})
		}
		run = ""
	}
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			run += n.Data
		case n.Type != html.ElementNode || isHidden(n):
		case n.Data == "br":
			run += " "
		case isInline(n) && roleOf(n) == "generic" && dom.FirstElementChild(n) == nil:
			run += dom.TextContent(n)
		default:
			endRun()
			nodes = append(nodes, p.nodesOf(n)...)
		}
	}
	endRun()
	return nodes
}

// nodesOf returns the node of an element, and after it those of its content.
func (p *page) nodesOf(el *html.Node) []tree.Node {
	node := tree.Node{Role: roleOf(el), Name: p.nameOf(el), Ref: p.refs[el], States: statesOf(el)}
	content := p.nodesIn(el)
	isOneText := len(content) == 1 && content[0].Role == "text"
	switch {
	case isField(el):
		content = optionNodes(el)
		if !isBox(el) {
			node.Value, node.Placeholder = shownValue(el), dom.GetAttribute(el, "placeholder")
		}
		if node.Name == "" && el.PrevSibling != nil && el.PrevSibling.Type == html.TextNode {
			node.Beside = clean(el.PrevSibling.Data)
			node.Name, node.Guessed = node.Beside, node.Beside != ""
		}
	case node.Role == "generic" && node.Name == "" && !isOneText && countChildren(content) <= 1:
		return content // a wrapper says nothing
	case node.Role == "link":
		node.URL = p.resolve(dom.GetAttribute(el, "href"))
	case node.Role == "heading" && roleByTag[el.Data] == "heading":
		node.Level = int(el.Data[1] - '0')
	case isOneText && (node.Role == "cell" || strings.HasSuffix(node.Role, "header")):
		node.Name = cmp.Or(node.Name, content[0].Name)
	}
	if isOneText && !isField(el) && content[0].Name == node.Name {
		content = nil
	}
	for i := range content {
		content[i].Depth++
	}
	return append([]tree.Node{node}, content...)
}

func countChildren(content []tree.Node) (count int) {
	for _, node := range content {
		if node.Depth == 0 {
			count++
		}
	}
	return count
}

func optionNodes(field *html.Node) (nodes []tree.Node) {
	for _, option := range within(field, isOption) {
		node := tree.Node{Role: "option", Name: textOf(option), States: statesOf(option)}
		if option == chosenOption(field) {
			node.States = append(node.States, "selected")
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func statesOf(el *html.Node) (states []string) {
	add := func(state string, isSo bool) {
		if isSo {
			states = append(states, state)
		}
	}
	kind := dom.GetAttribute(el, "type")
	add("type="+kind, isPassword(el) || timeLayouts[kind] != "")
	add("multiline", el.Data == "textarea")
	add("readonly", dom.HasAttribute(el, "readonly"))
	add("invalid", isMarkedInvalid(el))
	add("disabled", isDisabled(el))
	add("checked", isBox(el) && dom.HasAttribute(el, "checked"))
	return states
}
