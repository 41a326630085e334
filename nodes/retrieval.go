package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

const (
	sideBySide = 4  // model calls at once
	maxChunks  = 60 // of one page

)

// retrieve extracts data from the task's links, or else the current page. It
// fails only if no page gave any, or the policy has refused one; the ledger tells of each.
func (r *run) retrieve(ctx context.Context, s *State, task planner.Task) error {
	pages, err := r.readPages(ctx, s, task)
	if err != nil {
		return err
	}
	if s.Question != nil {
		return errParked
	}
	x := extractor{run: r, state: *s, task: task, slots: make(chan struct{}, sideBySide)}
	x.share(pages)
	results, errs := inParallel(pages, func(page *executor.Page) (Extracted, error) { return x.page(ctx, page) })
	s.Usage.Add(x.usage)
	s.Current.Usage.Add(x.usage)
	if panicked := firstPanic(errs); panicked != nil {
		return fault{panicked}
	}

	var read []Extracted
	for i, page := range pages {
		note := "read " + page.URL
		if errs[i] != nil {
			note = fmt.Sprintf("could not read %s: %v", page.URL, errs[i])
		} else {
			r.pages = append(r.pages, page)
			read = append(read, results[i])
			if len(task.Links) > 0 && !slices.Contains(s.Memo.Sources, page.URL) {
				s.Memo.Sources = immutable.Append(s.Memo.Sources, page.URL)
			}
		}
		if len(task.Links) > 0 && task.Links[i] != page.URL {
			note += " (link " + task.Links[i] + ")"
		}
		s.Current.Notes = immutable.Append(s.Current.Notes, note)
		r.progress(Progress{Kind: CallFinished, Text: note, Failed: errs[i] != nil, Cause: cause.Of(errs[i])})
	}
	if !slices.Contains(errs, nil) {
		return cause.Of(errors.Join(errs...)).Wrap(errors.New("nothing was retrieved"))
	}
	for _, e := range underName(task, read) {
		err = cmp.Or(err, r.keep(s, e, nil))
	}
	if refused, isRefused := errors.AsType[refusal](errors.Join(errs...)); isRefused { // the rest of the plan counts on all the links
		return cause.Refused.Wrap(fmt.Errorf("not all of its links were read: %w", refused))
	}
	return err
}

// underName returns what a task has read. If it has a name and several links, that is one list.
func underName(task planner.Task, read []Extracted) []Extracted {
	if task.As == "" {
		return read
	}
	all := read[0]
	all.Name, all.Data = task.As, ledger.Together(read)
	for _, other := range read[1:] {
		all.Evidence, all.Partial = immutable.Append(all.Evidence, other.Evidence...), all.Partial || other.Partial
		all.Language = expression.WithLanguage(all.Language, other.Language)
	}
	return []Extracted{all}
}

// readPages opens the task's links, each through the gate, or else reads the current page.
func (r *run) readPages(ctx context.Context, s *State, task planner.Task) ([]*executor.Page, error) {
	if len(task.Links) == 0 {
		page, err := r.Browser.Read(ctx)
		return []*executor.Page{page}, err
	}
	if err := r.openGate(len(task.Calls), false); err != nil {
		return nil, err
	}
	options := r.callOptions(s)
	gate := options.Gate
	var requested []string
	options.Gate = func(ctx context.Context, link executor.Resolved) error {
		if len(link.Targets) == 0 {
			s.Current.URLs = immutable.Append(s.Current.URLs, fmt.Sprint(link.Args["url"]))
		}
		requested = append(requested, link.Opens)
		s.Current.Links = immutable.Append(s.Current.Links, link.Targets...)
		return gate(ctx, link)
	}
	pages, err := r.Browser.ReadLinks(ctx, task.Links, options)
	if err == nil {
		s.rememberOpened(task.Links, requested, pages)
	}
	return pages, err
}

// inParallel works on all inputs at once. One failure stops no other, and a panic becomes its input's error.
func inParallel[In, Out any](inputs []In, work func(In) (Out, error)) ([]Out, []error) {
	outputs, errs := make([]Out, len(inputs)), make([]error, len(inputs))
	var group errgroup.Group
	for i, input := range inputs {
		group.Go(func() error {
			errs[i] = safely.Call(func() (err error) {
				outputs[i], err = work(input)
				return err
			})
			return nil
		})
	}
	_ = group.Wait() // each error is in errs
	return outputs, errs
}

func firstPanic(errs []error) error {
	if panicked, ok := errors.AsType[*safely.Panic](errors.Join(errs...)); ok {
		return panicked
	}
	return nil
}

// An extractor makes one task's model calls.
type extractor struct {
	*run
	state State
	task  planner.Task
	slots chan struct{}
	// shared has each page's first request, in which short pages share a call.
	shared map[*executor.Page]planner.ExtractRequest

	mu    sync.Mutex
	usage planner.Usage
}

// share prepares the requests of the pages that are each read in one view.
func (x *extractor) share(pages []*executor.Page) {
	budget := x.budget(&x.state).extraction
	var sharing []*executor.Page
	var requests []planner.ExtractRequest
	for _, page := range pages {
		if page.Err != nil {
			continue
		}
		if views := x.viewsOf(page, budget); len(views) == 1 {
			sharing, requests = append(sharing, page), append(requests, x.request(page, views[0]))
		}
	}
	x.shared = map[*executor.Page]planner.ExtractRequest{}
	for i, request := range planner.Together(requests, budget) {
		x.shared[sharing[i]] = request
	}
}

func (x *extractor) viewsOf(page *executor.Page, budget int) []executor.View {
	if x.task.Whole {
		return page.Chunks(budget)
	}
	return []executor.View{page.View(executor.ViewOptions{Budget: budget, Goal: x.task.Description + " " + x.state.Goal})}
}

func (x *extractor) request(page *executor.Page, view executor.View) planner.ExtractRequest {
	if shared, ok := x.shared[page]; ok && shared.View.Text == view.Text {
		return shared
	}
	return planner.ExtractRequest{
		Goal: x.state.Goal, Task: cmp.Or(x.task.Origin.Title, x.task.Description), Schema: x.Schema, View: view,
		Verify: func(e *planner.Extraction) error { return verify(page, e) },
	}
}

// page extracts from one page, in smaller views each time that they are too long.
func (x *extractor) page(ctx context.Context, page *executor.Page) (Extracted, error) {
	if page.Err != nil {
		return Extracted{}, page.Err
	}
	for s := x.state; ; s.Memo.Halvings++ {
		result, err := x.views(ctx, page, x.viewsOf(page, x.budget(&s).extraction))
		if !errors.Is(err, planner.ErrTooLong) || s.Memo.Halvings >= mostHalvings {
			return result, err
		}
	}
}

func (x *extractor) views(ctx context.Context, page *executor.Page, views []executor.View) (Extracted, error) {
	result := Extracted{Task: x.task.Description, Origin: x.task.Origin, URL: page.URL, Title: page.Title, Language: page.Language, Cut: len(views) > maxChunks}
	views = views[:min(len(views), maxChunks)]
	parts, errs := inParallel(views, func(view executor.View) (planner.Extraction, error) { return x.view(ctx, page, view) })
	if panicked := firstPanic(errs); panicked != nil {
		return result, panicked
	}
	var data any
	failure := nothingFound(page, views)
	for i, part := range parts {
		if errors.Is(errs[i], planner.ErrTooLong) {
			return result, errs[i]
		}
		if errs[i] != nil {
			failure = errs[i]
		} else if views[i].Partial && part.Data == nil {
			failure = errors.New(`the part that was read does not have what was asked for; try "whole": true, or find`)
		}
		result.Cut = result.Cut || errs[i] != nil || views[i].Partial
		data = ledger.Merge(data, shape.Decode(part.Data))
		result.Evidence = append(result.Evidence, part.Evidence...)
	}
	if data == nil {
		return result, failure
	}
	result.Data = shape.Encode(data)
	result.Partial = result.Cut || page.Continues && ledger.ItemsOf(data) != nil
	// The pages behind links, and those of a loop's items, are read as articles. Their "next" leads to another article.
	if len(x.task.Links) == 0 && (!x.state.inLoop() || program.AsksForAll(x.task.Description)) {
		result.MissingEnd = program.MissingFromExtraction(result, page, x.state.Goal)
	}
	return result, nil
}

// nothingFound says what a page is in place of what was asked for, so that the planner can choose between another page and another task.
func nothingFound(page *executor.Page, views []executor.View) error {
	start := ""
	if len(views) > 0 {
		start = words.Cut(strings.Join(strings.Fields(views[0].Text), " "), 160)
	}
	return fmt.Errorf("the page does not have what was asked for, so read another or ask for something else; it is titled %q and begins %q", words.Cut(page.Title, 80), start)
}

func (x *extractor) view(ctx context.Context, page *executor.Page, view executor.View) (planner.Extraction, error) {
	x.slots <- struct{}{}
	defer func() { <-x.slots }()
	extraction, usage, err := x.Planner.Extract(ctx, x.request(page, view))
	x.mu.Lock()
	defer x.mu.Unlock()
	x.usage.Add(usage)
	return extraction, err
}

// verify rejects quotes and addresses that the page does not have, and gives
// each address the page's own spelling.
func verify(page *executor.Page, e *planner.Extraction) error {
	if e.Data == nil {
		e.Evidence = nil
		return nil
	}
	e.Evidence = proof.Quotes(e.Evidence)
	for _, quote := range e.Evidence {
		if !page.Has(quote) {
			return fmt.Errorf("the page does not have the quote %q; copy a few words exactly", quote)
		}
	}
	exact, spelled := map[string]bool{}, map[string]string{}
	for _, link := range page.Links() {
		exact[link], spelled[weburl.Plain(link)] = true, link
	}
	e.Data = shape.Encode(shape.Rewrite(shape.Decode(e.Data), func(text string) string {
		isAddress := strings.HasPrefix(text, "http")
		if link, ok := spelled[weburl.Plain(text)]; ok && isAddress && !exact[text] && !strings.Contains(link+text, "#") {
			return link
		}
		return text
	}))
	written := ledger.AddressesInData(e.Data)
	if len(written) == 0 {
		return nil
	}
	if madeUp := (ledger.Addresses{}).With(addressesOn(page)...).Lacks(written); len(madeUp) > 0 {
		return fmt.Errorf("the page does not have the address %s; copy it exactly", someOf(madeUp))
	}
	return nil
}
