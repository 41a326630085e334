package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

// maxTabs is how many links are open at once.
const maxTabs = 4

// Read returns the current page for reading.
func (b *Browser) Read(ctx context.Context) (*Page, error) {
	raw, doc, err := b.content(ctx)
	if err != nil {
		return nil, err
	}
	if doc == nil {
		page := pageOf(b.readPDF(ctx, raw.URL, raw.PDF))
		return page, page.Err
	}
	page := pageOf(reading.HTMLPage(raw.Status, doc, b.snapshots.latest))
	if errors.Is(page.Err, reading.ErrConsentWall) {
		page.Err = fmt.Errorf("%w: decline it, then read again", page.Err)
	}
	return page, page.Err
}

// ReadLinks opens each link in a tab of its own, and returns a page for each, in
// order. A link is a target (an Identity as JSON) or an address, and passes the gate as a click or a
// navigation would. One that cannot be read has its own Err, and stops no other.
func (b *Browser) ReadLinks(ctx context.Context, links []string, options *CallOptions) ([]*Page, error) {
	pages := make([]*Page, len(links))
	var open []int
	for i, link := range links {
		address, err := b.admitLink(ctx, link, options)
		if errors.Is(err, ErrLost) || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		if pages[i] = (&Page{URL: address, Err: err}); err == nil {
			open = append(open, i)
		}
	}
	walled := 0 // the tab that is left open for the model
	for group := range slices.Chunk(open, maxTabs) {
		var urls []string
		for _, i := range group {
			address, _ := b.config.Secrets.reveal(pages[i].URL, pages[i].URL, weburl.Escape) // admitLink has tried it
			urls = append(urls, address)
		}
		r, err := protocol.Visit.Run(ctx, b.send, protocol.VisitArgs{URLs: urls})
		if err != nil || len(r.Pages) != len(group) {
			return nil, errors.Join(errors.New("the links could not be opened"), err)
		}
		for n, i := range group {
			pages[i] = b.visited(ctx, r.Pages[n])
			if errors.Is(pages[i].Err, reading.ErrConsentWall) && walled == 0 {
				walled = r.Pages[n].Tab
				pages[i].Err = fmt.Errorf("%w; its tab is now the current one: decline the notice, read the page, then close the tab", pages[i].Err)
			}
		}
		if _, err := protocol.Release.Run(ctx, b.send, protocol.ReleaseArgs{Keep: walled}); err != nil {
			return nil, err
		}
	}
	b.snapshots.outdated, b.status.Events = b.snapshots.outdated || walled != 0, nil
	b.holds.refusal = nil // a page whose request was refused has its own error, or is read as it is
	dropTwins(pages)
	return pages, nil
}

// admitLink returns the address that a link leads to, if the gate lets it be opened.
func (b *Browser) admitLink(ctx context.Context, link string, options *CallOptions) (string, error) {
	t, isTarget := linkTarget(link)
	if !isTarget {
		c := b.begin(Call{Tool: "browser_navigate", Args: map[string]any{"url": link}}, options)
		opens, err := b.withTokens(ctx, link)
		if err == nil {
			opens, err = b.complete(opens)
		}
		if err != nil {
			return link, err
		}
		err = c.perform(ctx, step{opens: opens})
		return opens, err
	}

	c := b.begin(Call{Tool: "browser_click", Args: map[string]any{"target": link}}, options)
	matches, err := c.resolve(ctx, []*target{&t})
	if err != nil {
		return link, err
	}
	opens := matches[0].Node.URL
	if !strings.HasPrefix(opens, "http") || strings.HasSuffix(opens, "#") {
		return link, fmt.Errorf("%s is not a link to a page: click it, then read the page", resolve.Identify(matches[0].Node))
	}
	if b.viewer.results.AreOn(b.snapshots.latest) {
		opens = serp.Unwrap(opens)
	}
	err = c.perform(ctx, step{opens: opens, targets: []*target{&t}})
	return opens, err
}

func linkTarget(link string) (t target, ok bool) {
	written := shape.Encode(link)
	if strings.HasPrefix(link, "{") {
		written = []byte(link)
	}
	err := t.UnmarshalJSON(written)
	return t, err == nil && t.given()
}

func (b *Browser) visited(ctx context.Context, raw protocol.VisitedPage) *Page {
	switch {
	case raw.Fenced != "":
		return &Page{URL: raw.URL, Err: fenced(raw.Fenced)}
	case raw.Error != "" && raw.Status >= 400:
		return &Page{URL: raw.URL, Err: fmt.Errorf("HTTP %d", raw.Status)}
	case raw.Error != "":
		cause, _, _ := strings.Cut(server.Plain(raw.Error), " at http")
		return &Page{URL: raw.URL, Err: errors.New(cause)}
	case raw.Snapshot == nil:
		return pageOf(b.readPDF(ctx, raw.URL, raw.PDF))
	}
	snapshot, err := raw.Snapshot.Tree()
	if err != nil {
		return &Page{URL: raw.URL, Err: err}
	}
	doc, err := b.redactor.Parse(raw.HTML)
	if err != nil {
		return &Page{URL: raw.URL, Err: err}
	}
	return pageOf(reading.HTMLPage(raw.Status, doc, snapshot))
}

// dropTwins fails each link that ended on the same page as an earlier one.
func dropTwins(pages []*Page) {
	for i, page := range pages {
		same := func(earlier *Page) bool {
			return earlier.Err == nil && serp.Canonical(earlier.URL) == serp.Canonical(page.URL)
		}
		if page.Err == nil && slices.ContainsFunc(pages[:i], same) {
			page.Err = errors.New("it is the same page as an earlier link")
		}
	}
}

// content takes the current page's snapshot and markup, having declined any known consent notice.
func (b *Browser) content(ctx context.Context) (protocol.PageContent, *html.Node, error) {
	r, err := protocol.Content.Run(ctx, b.send, protocol.None{})
	if err != nil {
		return protocol.PageContent{}, nil, err
	}
	if r.Page == nil {
		return protocol.PageContent{}, nil, fmt.Errorf("%w: answer it with browser_handle_dialog", errDialog)
	}
	page := *r.Page
	if page.Snapshot == nil {
		return page, nil, nil
	}
	doc, err := b.redactor.Parse(page.HTML)
	return page, doc, errors.Join(err, b.accept(ctx, page.Snapshot))
}
