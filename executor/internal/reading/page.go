package reading

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
	"golang.org/x/text/language"

	"github.com/graphrun/graphrun/executor/internal/paging"
	"github.com/graphrun/graphrun/executor/internal/pdftext"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// A Page is what there is to read on a page or in a PDF.
type Page struct {
	URL, Title string
	// Language is the page's lang attribute, if it has one.
	Language string
	// Err says what keeps the page from being read, such as a consent notice.
	Err error
	// Continues is true if the page is a list with a control for its next page.
	Continues bool
	// Partial is true if a PDF was too long to be read to its end.
	Partial bool

	// Main is the page's article, or nil if it has none. Linked is the same with its links' addresses, or else the whole page.
	Main, Linked []view.Line
	Whole        []view.Line
	// Text is all that the page says, to check a quote against.
	Text string
	// Links has the page's own address, and those that it links to or spells out.
	Links []string
}

var writtenAddress = regexp.MustCompile(`https?://(?:[^\s()<>"'，。]|\([^\s()]*\))+`)

// PDFPage makes a page of a PDF's text, which it passes through clean.
func PDFPage(address string, text pdftext.Text, clean func(string) string) *Page {
	p := &Page{URL: address, Links: []string{address}, Partial: text.Partial}
	for _, line := range text.Lines {
		for _, piece := range view.Split(words.Escape(clean(line))) {
			p.Whole = append(p.Whole, view.Line{Text: piece})
		}
	}
	p.Linked = p.Whole
	p.Text = joined(p.Whole)
	for _, line := range p.Whole {
		p.Links = append(p.Links, writtenAddress.FindAllString(line.Text, -1)...)
	}
	return p
}

// HTMLPage reads a page from its markup and its snapshot.
func HTMLPage(status int, doc *html.Node, s *tree.Snapshot) *Page {
	p := &Page{URL: s.URL, Title: s.Title, Language: languageOf(doc), Links: []string{s.URL}}
	here, _, _ := strings.Cut(s.URL, "#")
	p.Whole = view.Lines(s.Root(), view.Style{NoRefs: true, URL: func(n *tree.Node) string {
		if !strings.HasPrefix(n.URL, "http") && !strings.HasPrefix(n.URL, "mailto:") || strings.HasPrefix(n.URL, here+"#") {
			return ""
		}
		return n.URL
	}})
	for _, n := range s.Nodes {
		if n.URL != "" && n.Role == "link" {
			p.Links = append(p.Links, n.URL, serp.Unwrap(n.URL))
		}
	}
	p.Links, p.Linked = slices.Compact(p.Links), p.Whole
	article := FindArticle(doc, s)
	if article != nil {
		p.Main, p.Linked = article.Lines, article.Linked
		p.Links = append(p.Links, article.links...)
	}
	p.Continues = (article == nil || article.mayBeList) && paging.HasNextPage(s)
	p.Text = strings.Join([]string{s.Title, s.Root().Text(), joined(p.Whole), joined(p.Main)}, "\x00")
	if article != nil {
		p.Text += "\x00" + joined(article.Linked) + "\x00" + article.Text
	}
	p.Links = append(p.Links, writtenAddress.FindAllString(s.Root().Text(), -1)...)
	p.Err = Obstacle(status, doc, s, article)
	return p
}

func joined(lines []view.Line) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(line.Text + "\n")
	}
	return b.String()
}

// LanguageTag returns a lang attribute in its usual spelling, or "" if it names no language.
func LanguageTag(attribute string) string {
	tag, err := language.Parse(strings.TrimSpace(attribute))
	if err != nil || tag.IsRoot() {
		return ""
	}
	base, _, region := tag.Raw()
	if !region.IsCountry() && !region.IsGroup() {
		return base.String()
	}
	return base.String() + "-" + region.String()
}

func languageOf(doc *html.Node) string {
	root := dom.DocumentElement(doc)
	if root == nil {
		return ""
	}
	return LanguageTag(dom.GetAttribute(root, "lang"))
}
