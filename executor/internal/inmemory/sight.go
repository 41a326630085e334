package inmemory

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/internal/sight"
)

// This file does for plain HTML what scripts/page/sight.ts does for any page. With no colours, a message's tone comes from its role and class.

var (
	isLive          = selector(`[role=status], [role=alert], [role=log], output, [aria-live]:not([aria-live=off])`)
	isAlert         = selector(`[role=alert], [aria-live=assertive]`)
	isStyledWell    = selector(`[class*=success], [class*=positive], [class*=info]`)
	isTakenBySite   = selector(`tr, li, dd, article, h1, h2, h3, a[href]`)
	isMarkedInvalid = selector(`[aria-invalid=true], [` + rejected + `]`)
	isButton        = selector(`button, [role=button]`)
	errorClass      = regexp.MustCompile(`(?i)(^|[\s_-])(errors?|invalid)([_-]?(message|msg|text|feedback|list))?(\s|$)`)
)

func isStyledAsError(el *html.Node) bool {
	return errorClass.MatchString(dom.GetAttribute(el, "class"))
}

func (p *page) sight() *sight.Sight {
	seen := &sight.Sight{Document: fmt.Sprint(p.id)}
	if p.focus != nil && isField(p.focus) {
		seen.Drafting = enteredIn(p.focus) != p.focus
	}
	for _, field := range within(p.root, isField) {
		if isShown(field) && isMarkedInvalid(field) {
			seen.Objections = append(seen.Objections, fmt.Sprintf("the field %q is marked as invalid", p.nameOf(field)))
		}
		if value := valueOf(field); value != "" && isShown(field) && !isPassword(field) && !isBox(field) {
			seen.Values = append(seen.Values, clean(value))
		}
	}
	if title := p.title(); title != "" {
		seen.Lines = []string{title}
	}
	r := reader{seen: seen}
	r.read(p.root)
	return seen
}

// A reader gathers the lines of a page, one for each block or row.
type reader struct {
	seen *sight.Sight
	// line is the open line. The others are its parts that are no button's, that are styled as an error, and that stand in an alert.
	line, caption, objection, alert string
	// writer is the element that had the last words of that line.
	writer *html.Node
}

func (r *reader) read(parent *html.Node) {
	for n := range parent.ChildNodes() {
		switch {
		case n.Type == html.TextNode:
			r.write(parent, n.Data)
		case n.Type != html.ElementNode || isHidden(n) || isField(n):
		case n.Data == "input":
			r.write(n, " "+dom.GetAttribute(n, "value")+" ")
		case n.Data == "tr":
			r.endLine()
			r.write(n, strings.Join(slices.DeleteFunc(cellsOf(n), func(cell string) bool { return cell == "" }), " | "))
			r.endLine()
		case n.Data == "button":
			r.write(n, " "+textOf(n)+" ")
		case isInline(n) && !isLive(n):
			r.read(n)
		default:
			r.endLine()
			r.read(n)
			r.endLine()
		}
	}
}

func (r *reader) write(el *html.Node, text string) {
	r.line += text
	if closest(el, isButton) != nil {
		return
	}
	r.caption += text
	if clean(text) != "" {
		r.writer = el
	}
	if closest(el, isStyledAsError) != nil {
		r.objection += text
	} else if closest(el, isAlert) != nil && closest(el, isStyledWell) == nil {
		r.alert += text
	}
}

func (r *reader) endLine() {
	seen, line := r.seen, clean(r.line)
	add := func(list *[]string, text string, isWanted bool) {
		if text = clean(text); text != "" && isWanted {
			*list = append(*list, text)
		}
	}
	repeatsAValue := slices.ContainsFunc(seen.Values, func(value string) bool { return strings.Contains(strings.ToLower(line), strings.ToLower(value)) })
	add(&seen.Lines, line, true)
	add(&seen.Objections, r.objection, true)
	add(&seen.Alerts, r.alert, true)
	add(&seen.Captions, r.caption, clean(r.caption) != line)
	add(&seen.Live, line, closest(r.writer, isLive) != nil)
	add(&seen.Echoes, line, repeatsAValue && closest(r.writer, isTakenBySite) == nil && closest(r.writer, isStyledWell) == nil)
	*r = reader{seen: seen}
}
