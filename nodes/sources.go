package nodes

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// checkSources rejects a finish that has an address which the run has not seen, or whose answer cites a search result that was not read.
func (r *run) checkSources(ctx context.Context, s *State, finish *planner.Finish) error {
	cited := weburl.In(finish.Answer)
	var inData []string
	if !finish.Checked { // a recipe's data is made by code, from what was read and from its author's own words
		inData = ledger.AddressesInData(finish.Data)
	}
	if len(cited)+len(inData) == 0 {
		return nil
	}
	seen, listed := r.seenAddresses(s), s.Memo.SearchResults
	if len(seen.Lacks(slices.Concat(cited, inData))) > 0 { // only then is the last page worth reading
		if onPage := r.addressesOnLastPage(ctx, s); s.isAtSearchEngine(s.lastURL()) {
			listed = listed.With(onPage...)
		} else {
			seen.Add(onPage...)
		}
	}
	cited, inData = seen.Lacks(cited), seen.Lacks(inData)
	const wayOut = "which the run has not seen; copy each address exactly from a page, or leave it out"
	if madeUp := listed.Lacks(cited); len(madeUp) > 0 {
		return fmt.Errorf("its answer has %s, %s", someOf(madeUp), wayOut)
	}
	if madeUp := listed.Lacks(inData); len(madeUp) > 0 {
		return fmt.Errorf("its data has %s, %s", someOf(madeUp), wayOut)
	}
	if len(cited) > 0 {
		return fmt.Errorf("its answer cites %s, which was not read; retrieve a search result before you cite it", someOf(cited))
	}
	return nil
}

func someOf(addresses []string) string {
	slices.Sort(addresses)
	return words.Cut(strings.Join(slices.Compact(addresses), " and "), 600)
}

// seenAddresses returns the addresses that the user has given, that pages and tools have shown, and that the browser has been to.
func (r *run) seenAddresses(s *State) ledger.Addresses {
	seen := ledger.Addresses{}
	maps.Copy(seen, s.Memo.Seen)
	seen.Add(slices.Concat([]string{s.Goal}, s.Steering, r.Expect, s.Memo.Sources, slices.Collect(maps.Values(r.Vars)))...)
	seen.Add(addressesOf([]any{r.Schema, r.Job.Previous})...)
	for _, e := range s.Extracted {
		seen.Add(append(ledger.AddressesInData(e.Data), e.URL)...)
	}
	for _, item := range s.Items {
		seen.Add(ledger.AddressesInData(item.Item)...)
	}
	for _, page := range r.pages {
		if !s.isAtSearchEngine(page.URL) {
			seen.Add(addressesOn(page)...)
		}
	}
	var visited []string
	for _, entry := range s.Ledger {
		if entry.Type == ledger.EndOfGoal {
			seen.Add(entry.Description)
		}
		for _, call := range entry.Calls {
			visited = append(visited, call.From, call.URL)
			if call.Error == "" && call.Tool != searchTool {
				visited = append(visited, addressesOf([]any{call.Args["url"], call.Effects, call.Activity})...)
			}
		}
	}
	seen.Add(s.withoutBadGuesses(visited)...)
	return seen
}

func addressesOf(value any) []string { return ledger.AddressesInData(shape.Encode(value)) }

// addressesOn returns a page's own address, and those that it links to or spells out.
func addressesOn(page *executor.Page) []string {
	addresses := slices.Clone(page.Links())
	for _, chunk := range page.Chunks(0) {
		addresses = append(addresses, weburl.In(chunk.Text)...)
	}
	return addresses
}

func (r *run) addressesOnLastPage(ctx context.Context, s *State) []string {
	page, _ := r.Browser.Read(ctx) // a page that is no good to read still has its links
	if page == nil {
		return nil
	}
	return s.withoutBadGuesses(addressesOn(page))
}

// noteGuess keeps an address that a call has named and that did not open, until it does.
func (s *State) noteGuess(call executor.Call, outcome executor.Outcome, err error) {
	address, isNamed := call.Args["url"].(string)
	isOpen := err == nil && outcome.Status < http.StatusBadRequest
	if isOpen || isNamed {
		s.Memo.BadGuesses = s.Memo.BadGuesses.Set(address, !isOpen)
	}
	if isOpen || isNamed && outcome.Has(executor.Navigated) { // the address may be relative, or have led on to another
		s.Memo.BadGuesses = s.Memo.BadGuesses.Set(outcome.URL, !isOpen)
	}
}

func (s *State) withoutBadGuesses(addresses []string) []string {
	return s.Memo.BadGuesses.Lacks(addresses)
}

func (s *State) lastURL() string {
	for _, call := range slices.Backward(ledger.Calls(s.Ledger)) {
		if call.URL != "" {
			return call.URL
		}
	}
	return s.Memo.Address
}

// isAtSearchEngine reports whether a page is on the site of an engine that the run has searched the web with.
func (s *State) isAtSearchEngine(address string) bool {
	return slices.ContainsFunc(s.Ledger, func(entry Entry) bool {
		return slices.ContainsFunc(entry.Calls, func(call CallRecord) bool {
			return call.Tool == searchTool && weburl.Origin(call.URL) == weburl.Origin(address)
		})
	})
}

// rememberShown keeps the addresses that a request for a plan shows, since neither its page nor its notices are stored.
func (s *State) rememberShown(view executor.View) {
	shown := weburl.In(view.Text)
	for _, notice := range s.Notices {
		if !strings.HasPrefix(notice, rejectedFinish) { // that one repeats what the model has made up
			s.Memo.Seen = s.Memo.Seen.With(notice)
		}
	}
	if s.isAtSearchEngine(view.URL) {
		s.Memo.SearchResults = s.Memo.SearchResults.With(shown...)
	} else {
		s.Memo.Seen = s.Memo.Seen.With(s.withoutBadGuesses(append(shown, view.URL))...)
	}
}

// rememberOpened keeps both ends of each link that a retrieval has read. Requested has the addresses at which the browser began.
// A loop's pages are left out, since its items have their addresses, and there may be thousands.
func (s *State) rememberOpened(links, requested []string, pages []*executor.Page) {
	if s.inLoop() {
		return
	}
	for i, link := range links {
		if pages[i].Err == nil {
			s.Memo.Seen = s.Memo.Seen.With(pages[i].URL)
		} else {
			requested = slices.DeleteFunc(requested, func(address string) bool { return address == link || address == pages[i].URL })
		}
	}
	s.Memo.Seen = s.Memo.Seen.With(requested...)
}

// citableSources names the pages that were read, if the retrieved data does not. A named retrieval joins several pages under the first one's address.
func (s *State) citableSources() []string {
	const most = 20
	isUnnamed := func(source string) bool {
		return !slices.ContainsFunc(s.Extracted, func(e Extracted) bool { return e.URL == source })
	}
	if len(s.Memo.Sources) > most || !slices.ContainsFunc(s.Memo.Sources, isUnnamed) {
		return nil
	}
	return []string{"The retrieved data is from these pages, in this order, and you may cite each: " + strings.Join(s.Memo.Sources, " ")}
}

// withSources lists the pages that were read under an answer that cites none of them.
func withSources(answer string, s *State) string {
	if strings.Contains(answer, "://") || len(s.Memo.Sources) == 0 {
		return answer
	}
	answer += "\n"
	for _, source := range s.Memo.Sources {
		answer += "\n- <" + source + ">"
	}
	return answer
}
