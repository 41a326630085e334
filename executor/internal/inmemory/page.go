package inmemory

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// A page is one document. What is entered in its fields is kept in their attributes.
type page struct {
	id     int
	root   *html.Node
	markup string
	status protocol.Status
	// refs and elements lead from each element to its ref, and back.
	refs     map[*html.Node]string
	elements map[string]*html.Node
	// focus is the element that was last acted on.
	focus *html.Node
}

// beyondPlain finds the elements whose effect only a real browser has.
var beyondPlain = selector(`script:not([type*=json]), style, link[rel=stylesheet], iframe, frame, base, meta[http-equiv=refresh],
	dialog, details, datalist, [contenteditable], [popover], [inert], [download], [rowspan], [colspan], table table,
	[target]:not([target=''], [target=_self], [target=_top], [target=_parent]), [formtarget], area,
	[form], [enctype*=multipart], select[multiple], input[type=file], input[type=image], input[type=range], input[type=color], [type=reset],
	input[pattern], input[min], input[max], input[step], [minlength], [maxlength]`)

var displayNone = regexp.MustCompile(`^\s*display:\s*none;?\s*$`)

func isBeyondPlain(el *html.Node) bool {
	return beyondPlain(el) || slices.ContainsFunc(el.Attr, func(a html.Attribute) bool {
		return strings.HasPrefix(a.Key, "on") || a.Key == "style" && !displayNone.MatchString(a.Val)
	})
}

func (b *Browser) parse(address, markup string) (*page, error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return nil, err
	}
	if address != blank {
		address = resolve(address, address)
	}
	p := &page{
		id: b.nextID(), root: root, markup: markup, status: protocol.Status{URL: address},
		refs: map[*html.Node]string{}, elements: map[string]*html.Node{},
	}
	for _, el := range dom.GetElementsByTagName(root, "*") {
		if isBeyondPlain(el) {
			tag := html.Token{Type: html.StartTagToken, Data: el.Data, Attr: el.Attr}
			return nil, Cannot("show %s, since it has only plain HTML with no scripts or layout, and that page has %s", address, tag)
		}
		ref := fmt.Sprint("e", b.nextID())
		p.refs[el], p.elements[ref] = ref, el
	}
	return p, nil
}

func (p *page) versions() []string { return []string{fmt.Sprint(p.id, ":0")} }

func (p *page) content() protocol.PageContent {
	return protocol.PageContent{URL: p.status.URL, Status: p.status.Status, Snapshot: p.snapshot(), HTML: p.markup}
}

func (p *page) title() string { return textOf(dom.QuerySelector(p.root, "title")) }

func (p *page) resolve(address string) string { return resolve(p.status.URL, address) }

// resolve makes an address absolute. One that cannot be read stays as it is.
func resolve(base, address string) string {
	u, err := url.Parse(base)
	if err == nil {
		u, err = u.Parse(strings.TrimSpace(address))
	}
	if err != nil {
		return address
	}
	if u.Host != "" {
		u.Path = cmp.Or(u.Path, "/")
	}
	return u.String()
}

// selector returns the test of an element for a CSS selector.
func selector(css string) func(*html.Node) bool { return cascadia.MustCompile(css) }

var (
	isHidden = selector(`head, title, script, noscript, template, [hidden], [style], input[type=hidden]`) // the only style is display: none
	isInline = selector(`a, abbr, b, button, cite, code, del, em, i, img, input, ins, kbd, label, mark, q, s, select, small, span, strong, sub, sup, textarea, time, u`)
	isLink   = selector(`a[href]`)
)

// closest returns the nearest of an element and its ancestors that match accepts, or nil.
func closest(el *html.Node, match func(*html.Node) bool) *html.Node {
	for el != nil && !match(el) {
		el = el.Parent
	}
	return el
}

// within returns the descendants of an element that match accepts.
func within(el *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	for n := range el.Descendants() {
		if match(n) {
			found = append(found, n)
		}
	}
	return found
}

func isShown(el *html.Node) bool { return closest(el, isHidden) == nil }

func clean(text string) string { return strings.Join(strings.Fields(text), " ") }

// textOf returns the words that an element shows, without the values of its fields. It is empty for nil.
func textOf(el *html.Node) string {
	var text strings.Builder
	var write func(*html.Node)
	write = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			switch {
			case n.Type == html.TextNode:
				text.WriteString(n.Data)
			case n.Type != html.ElementNode || isHidden(n) || isField(n):
			case isInline(n):
				text.WriteString(dom.GetAttribute(n, "alt"))
				write(n)
			default:
				text.WriteByte(' ')
				write(n)
				text.WriteByte(' ')
			}
		}
	}
	if el != nil {
		write(el)
	}
	return clean(text.String())
}
