package executor

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/template"
)

// A Page is a page or a PDF that was read, or the reason why it could not be.
// Unlike a [Browser], it is safe for concurrent use.
type Page struct {
	URL, Title string // the final address, after all redirects
	Language   string // its lang attribute, if it has one
	Err        error
	Continues  bool // it is a list with a control for its next page

	main, linked []view.Line // the main content, and the same with addresses
	whole        []view.Line
	text         string // all of it
	links        []string
	partial      bool
}

// View returns the page's main content within the budget, with its links' addresses if they fit.
func (p *Page) View(options ViewOptions) View {
	budget := cmp.Or(options.Budget, defaultViewBudget)
	fitted := view.Fit(p.linked, budget, view.Focus{Goal: options.Goal})
	if fitted.Cut && p.main != nil {
		fitted = view.Fit(p.main, budget, view.Focus{Goal: options.Goal, Outline: true})
	}
	return View{URL: p.URL, Title: p.Title, Text: fitted.Text, Partial: fitted.Cut || p.partial}
}

// Chunks returns the whole page, not only its main content, in views of at most budget bytes.
func (p *Page) Chunks(budget int) []View {
	var views []View
	for _, text := range view.Chunks(p.whole, cmp.Or(budget, defaultViewBudget)) {
		views = append(views, View{URL: p.URL, Title: p.Title, Text: text, Partial: p.partial})
	}
	return views
}

// Has reports whether the page shows text as whole words, whatever its case and spacing.
func (p *Page) Has(text string) bool { return template.Compile(template.Literal(text)).In(p.text) }

var writtenAddress = regexp.MustCompile(`https?://(?:[^\s()<>"'，。]|\([^\s()]*\))+`)

// Links returns the page's own address, and those that it links to or spells out.
func (p *Page) Links() []string { return p.links }

func pdfPage(raw protocol.PageContent, clean func(string) string) *Page {
	p := &Page{URL: raw.URL, links: []string{raw.URL}}
	p.whole, p.partial, p.Err = reading.PDF(raw.PDF)
	for i := range p.whole {
		p.whole[i].Text = clean(p.whole[i].Text)
	}
	p.linked = p.whole
	p.text = joined(p.whole)
	for _, line := range p.whole {
		p.links = append(p.links, writtenAddress.FindAllString(line.Text, -1)...)
	}
	return p
}

func htmlPage(status int, doc *html.Node, s *tree.Snapshot) *Page {
	p := &Page{URL: s.URL, Title: s.Title, Language: languageOf(doc), links: []string{s.URL}}
	here, _, _ := strings.Cut(s.URL, "#")
	p.whole = view.Lines(s.Root(), view.Style{NoRefs: true, URL: func(n *tree.Node) string {
		if !strings.HasPrefix(n.URL, "http") && !strings.HasPrefix(n.URL, "mailto:") || strings.HasPrefix(n.URL, here+"#") {
			return ""
		}
		return n.URL
	}})
	for _, n := range s.Nodes {
		if n.URL != "" && n.Role == "link" {
			p.links = append(p.links, n.URL, serp.Unwrap(n.URL))
		}
	}
	p.links, p.linked = slices.Compact(p.links), p.whole
	var article *reading.Article
	if address, err := url.Parse(s.URL); err == nil {
		article = reading.FindArticle(doc, address)
	}
	if article != nil {
		p.main, p.linked = article.Lines, article.Linked
	} else {
		p.Continues = hasNextPage(s)
	}
	p.text = strings.Join([]string{s.Title, s.Root().Text(), joined(p.whole), joined(p.main)}, "\x00")
	p.links = append(p.links, writtenAddress.FindAllString(s.Root().Text(), -1)...)
	p.Err = reading.Obstacle(status, doc, s, article)
	return p
}

func joined(lines []view.Line) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(line.Text + "\n")
	}
	return b.String()
}
