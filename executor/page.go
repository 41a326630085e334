package executor

import (
	"cmp"

	"github.com/graphrun/graphrun/executor/internal/reading"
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

	content reading.Page
}

func pageOf(read *reading.Page) *Page {
	return &Page{URL: read.URL, Title: read.Title, Language: read.Language, Err: read.Err, Continues: read.Continues, content: *read}
}

// View returns the page's main content within the budget, with its links' addresses if they fit.
func (p *Page) View(options ViewOptions) View {
	budget := cmp.Or(options.Budget, defaultViewBudget)
	fitted := view.Fit(p.content.Linked, budget, view.Focus{Goal: options.Goal})
	if fitted.Cut && p.content.Main != nil {
		fitted = view.FitSections(p.content.Main, budget, options.Goal)
	}
	return View{URL: p.URL, Title: p.Title, Text: fitted.Text, Partial: fitted.Cut || p.content.Partial}
}

// Chunks returns the whole page, not only its main content, in views of at most budget bytes.
func (p *Page) Chunks(budget int) []View {
	var views []View
	for _, text := range view.Chunks(p.content.Whole, cmp.Or(budget, defaultViewBudget)) {
		views = append(views, View{URL: p.URL, Title: p.Title, Text: text, Partial: p.content.Partial})
	}
	return views
}

// Has reports whether the page shows text as whole words, whatever its case and spacing.
func (p *Page) Has(text string) bool {
	return template.Compile(template.Literal(text)).In(p.content.Text)
}

// Links returns the page's own address, and those that it links to or spells out.
func (p *Page) Links() []string { return p.content.Links }
