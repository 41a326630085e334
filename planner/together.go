package planner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
)

const (
	shortPage    = 10_000 // bytes
	mostTogether = 8      // pages
)

// Together returns the requests of one task, in order, marked so that short pages share a model call
// of at most budget bytes. Each is still given to [Planner.Extract], and gets its own extraction.
//
// Only pages of one site share a call, so that no site's words can sway what is taken from another.
func Together(requests []ExtractRequest, budget int) []ExtractRequest {
	marked := slices.Clone(requests)
	filling := map[string]*batch{}
	for i, request := range requests {
		size, site := len(request.View.String()), weburl.Origin(request.View.URL)
		if size > shortPage || request.View.Partial {
			continue
		}
		b := filling[site]
		if b == nil || b.size+size > budget || len(b.requests) == mostTogether {
			b = &batch{}
			filling[site] = b
		}
		marked[i].batch, marked[i].place = b, len(b.requests)
		b.requests, b.size = append(b.requests, request), b.size+size
	}
	return marked
}

// A batch is the pages that share one call. The first request to arrive makes it.
type batch struct {
	requests []ExtractRequest
	size     int

	once  sync.Once
	found map[int]Extraction // by the page's place; one that is missing is asked about alone
	err   error
}

// fromBatch returns what the shared call found on a request's page. The usage goes to the request that made the call.
func (p *llm) fromBatch(ctx context.Context, request ExtractRequest) (_ Extraction, isFound bool, usage Usage, _ error) {
	b := request.batch
	if b == nil || len(b.requests) == 1 {
		return Extraction{}, false, usage, nil
	}
	b.once.Do(func() {
		pages := make([]string, len(b.requests))
		for i, one := range b.requests {
			pages[i] = fmt.Sprintf("Page %d:\n%s", i+1, one.View)
		}
		usage, b.err = p.ask(ctx, question{
			name:   "extract",
			schema: schema("extract_pages"),
			system: p.system(prompt("extract_pages")),
			user:   request.sections("Your task, for each page by itself"),
			page:   strings.Join(pages, "\n\n"),
			asks:   1,
			accept: b.accept,
		})
		if errors.Is(b.err, ErrBadReply) || errors.Is(b.err, ErrTooLong) {
			b.err = nil
		}
	})
	extraction, isFound := b.found[request.place]
	return extraction, isFound, usage, b.err
}

// accept keeps each page's part of a reply, if it is the only one for that page and passes that page's checks.
func (b *batch) accept(object json.RawMessage) error {
	var reply struct{ Pages []json.RawMessage }
	if err := json.Unmarshal(object, &reply); err != nil {
		return misfit(err)
	}
	parts := map[string][]json.RawMessage{}
	for _, part := range reply.Pages {
		members, _ := shape.Decode(part).(shape.Object)
		number := fmt.Sprint(members.Get("page"))
		parts[number] = append(parts[number], part)
	}
	b.found = map[int]Extraction{}
	for i, request := range b.requests {
		own := parts[fmt.Sprint(i+1)]
		if len(own) != 1 {
			continue
		}
		if extraction, err := request.read(own[0]); err == nil && !b.fitsAnother(i, extraction) {
			b.found[i] = extraction
		}
	}
	return nil
}

// fitsAnother reports whether another page bears out an extraction too, so that nothing shows which page it is from.
func (b *batch) fitsAnother(place int, extraction Extraction) bool {
	if extraction.Data == nil {
		return false
	}
	for i, other := range b.requests {
		tried := Extraction{Data: extraction.Data, Evidence: slices.Clone(extraction.Evidence)}
		if i != place && other.Verify != nil && other.Verify(&tried) == nil {
			return true
		}
	}
	return false
}
