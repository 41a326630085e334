// Package reading finds what is worth reading in a page or a PDF, and what stands in its way.
package reading

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// An Article is a page's main content.
type Article struct {
	Lines  []view.Line
	Linked []view.Line // the same, with the address after each link
	Text   string

	links []string
	// mayBeList is true if most of it is not paragraphs, so that a next page may have more of the same.
	mayBeList bool
}

const (
	shortestArticle   = 400 // bytes
	shortestParagraph = 80
)

// FindArticle returns the page's main content. It returns nil for a page that is better
// read whole: an index, a list of results, a table or a form.
func FindArticle(doc *html.Node, s *tree.Snapshot) *Article {
	address, err := url.Parse(s.URL)
	if err != nil {
		return nil
	}
	if base, err := address.Parse(dom.GetAttribute(dom.QuerySelector(doc, "base[href], html"), "href")); err == nil {
		address = base
	}
	c := findContent(dom.Clone(doc, true), address)
	if c == nil {
		return nil
	}
	// A notice may hide an article that is real. Otherwise the snapshot says what the styles hide.
	if s.Dialog() == nil && consentNotice(s) == nil && !c.keepShown(s) {
		return nil
	}
	menus := c.trim()
	text := textOf(c.root)
	size, prose := measure(c.root), proseIn(c.root, "p, pre")
	mayBeList := prose < size.all/2
	switch {
	case len(text) < shortestArticle, size.linked > size.all/2, c.isListing():
		return nil
	case !c.isStory && menus > size.all: // the links are what the page is for
		return nil
	case mayBeList && (hasState(mainRegion(s)) || !c.isStory && proseIn(c.root, "p, pre, li, dd, blockquote") < size.all/4):
		return nil
	}

	plain, linked := write(c, nil), write(c, address)
	article := &Article{Text: text, links: linked.links, mayBeList: mayBeList}
	var head, foot []view.Line
	if dom.QuerySelector(c.root, "h1") == nil {
		head = append(head, view.Line{Text: "heading " + view.Quote(c.title), Heading: true})
	}
	for _, fact := range []string{c.byline, c.published} {
		if fact != "" && !strings.Contains(text, fact) {
			head = append(head, view.Line{Text: words.Escape(fact)})
		}
	}
	if c.hasComments {
		foot = append(foot, view.Line{Text: "[the readers' comments are left out]", Opens: true})
	}
	article.Lines, article.Linked = slices.Concat(head, plain.lines, foot), slices.Concat(head, linked.lines, foot)
	return article
}

// A textSize counts the bytes of an element's text, without its white space.
type textSize struct{ all, linked int }

func measure(n *html.Node) textSize {
	var size textSize
	if n.Type == html.TextNode {
		for word := range strings.FieldsSeq(n.Data) {
			size.all += len(word)
		}
	}
	for child := range n.ChildNodes() {
		inner := measure(child)
		size.all, size.linked = size.all+inner.all, size.linked+inner.linked
	}
	if isLink(n) {
		size.linked = size.all
	}
	return size
}

func isLink(n *html.Node) bool { return n.Data == "a" && dom.HasAttribute(n, "href") }

// proseIn counts the bytes of running text in the elements that the selector finds.
func proseIn(root *html.Node, selector string) int {
	total, counted := 0, map[*html.Node]bool{}
	for _, n := range dom.QuerySelectorAll(root, selector) {
		if size := measure(n); size.all >= shortestParagraph && closest(n, func(a *html.Node) bool { return counted[a] }) == nil {
			total, counted[n] = total+size.all, true
		}
	}
	return total
}

// isListing reports whether most of the text is in like items that each begin with a link to another page, as search results do.
// The replies to a long post begin with links too, so they are not counted.
func (c *content) isListing() bool {
	const fewestItems = 3
	if c.isDeclared {
		return false
	}
	root := c.root
	if proseIn(c.core, "p, pre") >= shortestArticle {
		root = c.core
	}
	total := measure(root).all
	for parent := range root.Descendants() {
		if items, size := linkedItems(parent); items >= fewestItems && size > total/2 {
			return true
		}
	}
	items, size := linkedItems(root)
	return items >= fewestItems && size > total/2
}

func linkedItems(parent *html.Node) (count, size int) {
	for item := range parent.ChildNodes() {
		if item.Data == "p" || isCode(item) {
			continue
		}
		for n := range item.Descendants() {
			if !isText(n) {
				continue
			}
			if link := closest(n, isLink); link != nil && !strings.HasPrefix(dom.GetAttribute(link, "href"), "#") {
				count, size = count+1, size+measure(item).all
			}
			break
		}
	}
	return count, size
}

// hasState reports whether a region shows what its markup may not tell, such as a field's value or a price that is struck out.
func hasState(region *tree.Node) bool {
	return slices.ContainsFunc(region.Subtree(), func(n *tree.Node) bool {
		return (n.IsField() && n.Value != "" || n.Has("checked") || n.Has("struck-out")) && !isFurniture(n)
	})
}

// lettersOf leaves out the spaces and signs, in which markup and a snapshot differ.
func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
}

var (
	noticeName = regexp.MustCompile(`(?i)cookie|consent|gdpr|onetrust|didomi`)
	// managerName is short for a consent manager, and also for a component. So the element's words must tell which.
	managerName = regexp.MustCompile(`(?i)\bcmp`)
)

func isNotice(n *html.Node) bool {
	name := dom.ID(n) + " " + dom.ClassName(n)
	isNamed := noticeName.MatchString(name) || managerName.MatchString(name) && noticeName.MatchString(textOf(n))
	isSection := isNamed && (hasPermalink(n) || closest(n, isArticle) != nil && dom.QuerySelector(n, subheadings) != nil)
	isDialog := n.Data == "dialog" || dom.GetAttribute(n, "aria-modal") == "true"
	return (isNamed && !isSection || isDialog) && n.Data != "article" && n.Data != "main" &&
		dom.QuerySelector(n, "button") != nil && dom.QuerySelector(n, "article, main") == nil
}

const subheadings = "h2, h3, h4, h5, h6"

// hasPermalink reports whether an element's first heading links to the element, as that of a manual's section does.
// Its ID then says what it is about, such as cookies or comments, and not what it is.
func hasPermalink(n *html.Node) bool {
	heading := dom.QuerySelector(n, subheadings)
	return heading != nil && dom.ID(n) != "" && slices.ContainsFunc(dom.QuerySelectorAll(heading, "a"), func(link *html.Node) bool {
		return dom.GetAttribute(link, "href") == "#"+dom.ID(n)
	})
}

var commentsName = regexp.MustCompile(`(?i)(^|\s)(comments|comments?[-_]?(list|section|area|thread)|disqus_thread)(\s|$)`)

// isComments finds what Readability would take for the article where that is short or missing.
func isComments(n *html.Node) bool {
	return commentsName.MatchString(dom.ID(n)+" "+dom.ClassName(n)) && dom.QuerySelector(n, "h1, main") == nil && !isHeading(n) && !hasPermalink(n)
}

func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(dom.TextContent(n)), " ")
}
