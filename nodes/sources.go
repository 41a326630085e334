package nodes

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

var address = regexp.MustCompile(`https?://(?:[^\s()<>\[\]"'` + "`" + `，。；）（、]|\([^\s()]*\))+`)

// addressesIn returns the web addresses in text, without the punctuation after them.
func addressesIn(text string) []string {
	found := address.FindAllString(text, -1)
	for i := range found {
		found[i] = strings.TrimRight(found[i], ".,;:!?*")
	}
	return found
}

// plainAddress is the same for two spellings of one page's address.
func plainAddress(text string) string {
	text, _, _ = strings.Cut(strings.ReplaceAll(text, "&amp;", "&"), "#")
	if decoded, err := url.PathUnescape(text); err == nil {
		text = decoded
	}
	return strings.TrimRight(text, "/.,;:!?*")
}

// checkSources rejects an answer that cites a page that the run has not read.
// Outside research, an address that the last page shows may be the answer itself.
func (r *run) checkSources(ctx context.Context, s *State, answer string) error {
	known := slices.Concat(addressesIn(s.Goal), s.Memo.Sources)
	researched := len(s.Memo.Sources) > 0
	for _, e := range s.Extracted {
		known = append(append(known, e.URL), addressesIn(ledger.Flatten(e.Data))...)
	}
	for _, entry := range s.Ledger {
		for _, call := range entry.Calls {
			known = append(known, call.URL)
			researched = researched || call.Tool == searchTool
		}
	}
	for _, cited := range addressesIn(answer) {
		same := func(other string) bool { return plainAddress(other) == plainAddress(cited) }
		if slices.ContainsFunc(known, same) || r.Browser.Await(ctx, executor.Condition{URL: cited}, 0) == nil {
			continue
		}
		if !researched {
			if page, _ := r.Browser.Read(ctx); page != nil && slices.ContainsFunc(page.Links(), same) {
				continue
			}
		}
		return fmt.Errorf("its answer cites %s, which was not read", cited)
	}
	return nil
}

// withSources lists the pages that were read under an answer that cites none of them.
func withSources(answer string, s *State) string {
	if len(addressesIn(answer)) > 0 || len(s.Memo.Sources) == 0 {
		return answer
	}
	answer += "\n"
	for _, source := range s.Memo.Sources {
		answer += "\n- <" + source + ">"
	}
	return answer
}
