package nodes

import (
	"encoding/json"
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// keep adds what a retrieval gave to the state.
func (s *State) keep(next Extracted, table []executor.Identity) {
	if s.Memo.Loop.Item != nil {
		s.Memo.Loop.addToItem(next)
		return
	}
	var index int
	s.Extracted, index = gather(s.Extracted, next, table)
	s.Memo.Proof.Retrieval(index)
}

// gather adds next to what was extracted, and says where it went. A further page of a list adds to that
// list, without the items that both pages show.
func gather(all []Extracted, next Extracted, table []executor.Identity) ([]Extracted, int) {
	if next.Evidence == nil {
		next.Evidence = []string{}
	}
	data := shape.Decode(next.Data)
	items := itemsOf(data)
	if len(items) > 0 {
		next.Series = series(next.URL, items[0], table)
	}
	i := slices.IndexFunc(all, func(e Extracted) bool {
		return e.Name == next.Name && e.Series == next.Series && e.Exact == next.Exact && (next.Series != "" || !next.Exact && e.URL == next.URL && e.Task == next.Task && string(e.Data) == string(next.Data))
	})
	if _, isList := data.([]any); isList && i < 0 && next.Name != "" {
		i = slices.IndexFunc(all, func(e Extracted) bool { return e.Name == next.Name && e.URL == next.URL })
	}
	if i < 0 {
		return appended(all, next), len(all)
	}
	all = slices.Clone(all)
	if next.Name != "" && next.URL == all[i].URL { // a list that is read again is as it is now
		all[i] = next
		return all, i
	}
	all[i].Stopped = next.Stopped
	earlier := itemsOf(shape.Decode(all[i].Data))
	if fresh := unseen(earlier, items); len(fresh) > 0 {
		all[i].Data = shape.Encode(withItems(data, slices.Concat(earlier, fresh)))
		all[i].Evidence = appended(all[i].Evidence, next.Evidence...)
		all[i].Cut = all[i].Cut || next.Cut
		all[i].Partial = all[i].Cut || next.Partial
	} else if len(items) == len(earlier) { // the same page, read again
		all[i].Cut, all[i].Partial = next.Cut, next.Partial
	}
	return all, i
}

// itemsOf returns data's items if it is a list of records, bare or as an object's only member.
func itemsOf(data any) []any {
	if object, ok := data.(shape.Object); ok && len(object) == 1 {
		data = object[0].Value
	}
	items, _ := data.([]any)
	return items
}

func withItems(data any, items []any) any {
	if object, ok := data.(shape.Object); ok {
		return object.With(object[0].Key, items)
	}
	return items
}

var (
	pageParameter = regexp.MustCompile(`(?i)^(p|pg|\w*page\w*|offset|start|skip|from|cursor|after|before)$`)
	pageInPath    = regexp.MustCompile(`(?i)[/_-]?\b(page|p)[/_-]?\d+`)
	pageInTitle   = regexp.MustCompile(`(?i)(page|seite|страница|第)\s*[\d#]+|[\d#]+\s*(-|–|/|of|to)\s*[\d#]+`)
)

// series is the same for the pages of one list: its address less the page number, its fields, and its table.
func series(address string, item any, table []executor.Identity) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	query := u.Query()
	for name := range query {
		if pageParameter.MatchString(name) {
			query.Del(name)
		}
	}
	record, _ := item.(shape.Object)
	name := fmt.Sprint(u.Host, strings.TrimSuffix(pageInPath.ReplaceAllString(u.Path, ""), "/"), "?", query.Encode(), " ", record.Keys())
	for _, id := range table {
		name += " " + pageInTitle.ReplaceAllString(id.Name+" "+id.Section, "")
	}
	return name
}

// unseen returns the items of a page that earlier pages did not have. Only a
// whole overlap counts, since a list may well hold one row twice.
func unseen(earlier, page []any) []any {
	for start := range earlier {
		overlap := min(len(earlier)-start, len(page))
		if slices.EqualFunc(earlier[start:start+overlap], page[:overlap], reflect.DeepEqual) {
			return page[overlap:]
		}
	}
	return page
}

// merge joins what was extracted from two parts of one page.
func merge(a, b any) any {
	if shape.IsEmpty(b) && a != nil || reflect.DeepEqual(a, b) {
		return a
	}
	if shape.IsEmpty(a) {
		return b
	}
	x, isObject := a.(shape.Object)
	if y, ok := b.(shape.Object); ok && isObject && !isRecordPair(x, y) {
		for _, m := range y {
			x = x.With(m.Key, merge(x.Get(m.Key), m.Value))
		}
		return x
	}
	return slices.Concat(asList(a), asList(b))
}

// isRecordPair reports whether two objects are two records of a kind, not two parts of one.
func isRecordPair(x, y shape.Object) bool {
	return len(x) > 1 && slices.Equal(x.Keys(), y.Keys()) && !slices.ContainsFunc(slices.Concat(x, y), func(m shape.Member) bool {
		_, isList := m.Value.([]any)
		return isList || shape.IsEmpty(m.Value)
	})
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

// gathered returns all extracted data as one value.
func gathered(all []Extracted) json.RawMessage {
	if len(all) == 1 {
		return all[0].Data
	}
	var values []any
	for _, e := range all {
		values = append(values, asList(shape.Decode(e.Data))...)
	}
	return shape.Encode(values)
}
