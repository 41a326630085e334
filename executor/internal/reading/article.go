// Package reading finds what is worth reading in a page or a PDF, and what stands in its way.
package reading

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	readability "codeberg.org/readeck/go-readability/v2"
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

	prose []string // the paragraphs for which it was taken to be running text
}

const shortestArticle = 400 // bytes

// FindArticle returns the page's main content, or nil if that is not running
// text: from a list, a table or a form, Readability would drop what matters.
func FindArticle(doc *html.Node, page *url.URL) *Article {
	doc = dom.Clone(doc, true)
	dom.RemoveNodes(dom.QuerySelectorAll(doc, "body *"), func(n *html.Node) bool { return isNotice(n) || isComments(n) })
	title := textOf(dom.QuerySelector(doc, "h1"))
	tables := len(dom.QuerySelectorAll(doc, "tr"))
	found, err := readability.FromDocument(doc, page)
	if err != nil || found.Node == nil {
		return nil
	}
	text, prose := textOf(found.Node), 0
	var paragraphs []string
	for _, p := range dom.QuerySelectorAll(found.Node, "p, pre") {
		const sentence = 80
		if size := len(textOf(p)); size >= sentence {
			prose += size
			paragraphs = append(paragraphs, textOf(p))
		}
	}
	const longTable = 30
	if len(text) < shortestArticle || prose < len(text)/2 || tables-len(dom.QuerySelectorAll(found.Node, "tr")) > longTable {
		return nil
	}
	if title == "" || !strings.Contains(found.Title(), strings.TrimSuffix(title, "¶")) {
		title = found.Title()
	}
	head := []view.Line{{Text: "heading " + view.Quote(title), Heading: true}}
	if byline := strings.Join(strings.Fields(found.Byline()), " "); byline != "" {
		head = append(head, view.Line{Text: words.Escape(byline)})
	}
	if published, err := found.PublishedTime(); err == nil {
		head = append(head, view.Line{Text: published.Format("2006-01-02")})
	}
	return &Article{Lines: slices.Concat(head, linesOf(found.Node, false)), Linked: slices.Concat(head, linesOf(found.Node, true)), Text: text, prose: paragraphs}
}

// isShown reports whether the page shows any of the article's prose. Readability sees no styles, so on
// an app's page it may pick the texts of closed dialogs. A notice may hide an article that is real.
func (a *Article) isShown(s *tree.Snapshot) bool {
	if s.Dialog() != nil || consentNotice(s) != nil {
		return true
	}
	shown := lettersOf(s.Root().Text())
	return slices.ContainsFunc(a.prose, func(paragraph string) bool {
		const sample = 40
		letters := []rune(lettersOf(paragraph))
		return len(letters) > 0 && strings.Contains(shown, string(letters[:min(sample, len(letters))]))
	})
}

// lettersOf leaves out the spaces and signs, in which markup and a snapshot differ.
func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}

var noticeName = regexp.MustCompile(`(?i)cookie|consent|gdpr|onetrust|didomi|\bcmp`)

func isNotice(n *html.Node) bool {
	named := noticeName.MatchString(dom.ID(n)+" "+dom.ClassName(n)) || n.Data == "dialog" || dom.GetAttribute(n, "aria-modal") == "true"
	return named && n.Data != "article" && n.Data != "main" && dom.QuerySelector(n, "button") != nil && dom.QuerySelector(n, "article, main") == nil
}

var commentsName = regexp.MustCompile(`(?i)(^|\s)(comments|comments?[-_]?(list|section|area|thread)|disqus_thread)(\s|$)`)

// isComments finds what Readability would take for the article where that is short or missing.
func isComments(n *html.Node) bool {
	return commentsName.MatchString(dom.ID(n)+" "+dom.ClassName(n)) && dom.QuerySelector(n, "h1, main") == nil
}

var block = regexp.MustCompile(`^(p|div|li|dt|dd|tr|br|pre|blockquote|section|article|figcaption|table|ul|ol)$`)

func linesOf(root *html.Node, withURLs bool) []view.Line {
	var lines []view.Line
	var open strings.Builder
	flush := func() {
		if text := strings.Join(strings.Fields(open.String()), " "); text != "" {
			for _, piece := range view.Split(words.Escape(text)) {
				lines = append(lines, view.Line{Text: piece})
			}
		}
		open.Reset()
	}
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		switch {
		case n.Type == html.TextNode:
			open.WriteString(strings.ReplaceAll(n.Data, "¶", ""))
			return
		case len(n.Data) == 2 && n.Data[0] == 'h' && n.Data != "hr":
			flush()
			lines = append(lines, view.Line{Text: "heading " + view.Quote(strings.TrimSuffix(textOf(n), "¶")), Heading: true})
			return
		case n.Data == "td" || n.Data == "th":
			open.WriteString(" | ")
		case block.MatchString(n.Data) && (n.Parent == nil || n.Parent.Data != "td" && n.Parent.Data != "th"):
			flush()
			defer flush()
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
		if href := dom.GetAttribute(n, "href"); withURLs && strings.HasPrefix(href, "http") {
			open.WriteString(" (url=" + view.Quote(href) + ")")
		}
	}
	walk(root)
	flush()
	return lines
}

func textOf(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(dom.TextContent(n)), " ")
}
