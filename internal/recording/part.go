package recording

import (
	"net/http"
	"slices"
)

// A Mark is a moment of a recording: the number of exchanges and of changes that it had then.
type Mark struct{ exchanges, changes int }

// End returns the recording's last moment.
func (r Recording) End() Mark { return Mark{len(r.Exchanges), len(r.Changes)} }

// Between returns the recording of a run that began at one mark with this start, and ended at another.
//
// That run's first page was open already, and its scripts may have come from the cache. So the part also has the
// last answer to each earlier request that changed nothing, unless the part has its own from before its first change.
func (r Recording) Between(from, to Mark, start Start) Recording {
	if r.IsOverLimit || r.Start == nil {
		return r
	}
	type request struct {
		kind              ExchangeKind
		method, url, body string
	}
	isAnswered := map[request]bool{}
	isNew := func(e Exchange) bool {
		key := request{e.Kind, e.Method, e.URL, string(e.Body)}
		was := isAnswered[key]
		isAnswered[key] = true
		return !was
	}
	own := r.Exchanges[from.exchanges:to.exchanges]
	for _, exchange := range own {
		if exchange.Change != "" {
			break
		}
		isNew(exchange)
	}
	var earlier []Exchange
	for _, exchange := range slices.Backward(r.Exchanges[:from.exchanges]) {
		if exchange.Change == "" && exchange.Status != http.StatusNotModified && isNew(exchange) {
			exchange.From = 0
			earlier = append(earlier, exchange)
		}
	}
	slices.Reverse(earlier)
	r.Start, r.Exchanges, r.Changes = &start, slices.Concat(earlier, own), r.Changes[from.changes:to.changes]
	return r
}
