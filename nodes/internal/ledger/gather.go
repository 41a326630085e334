package ledger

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
	"github.com/graphrun/graphrun/nodes/internal/immutable"
)

// Gather adds next to what was extracted, and says where it went. A further page of a list adds to that list.
func Gather(all []Extracted, next Extracted, table []executor.Identity) ([]Extracted, int) {
	if next.Evidence == nil {
		next.Evidence = []string{}
	}
	data := shape.Decode(next.Data)
	items := ItemsOf(data)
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
		return immutable.Append(all, next), len(all)
	}
	all = slices.Clone(all)
	earlier := ItemsOf(shape.Decode(all[i].Data))
	isFurtherPage := next.URL != all[i].URL || next.MissingStart != "" && all[i].MissingEnd != "" && next.Series == all[i].Series
	// A read that lacked something is mended by one from the same page that has followed the pager, or that wants only a part.
	mends := !isFurtherPage && Lack(all[i]) != nil && Lack(next) == nil && (next.Partial || all[i].Stopped != "" || len(items) > len(earlier))
	switch {
	case mends, next.Name != "" && !isFurtherPage: // a named list that is read again is as it is now
		all[i] = next
	case holds(items, earlier):
		next.Evidence = slices.Compact(immutable.Append(all[i].Evidence, next.Evidence...))
		all[i] = next
	case holds(earlier, items) && (len(items) > 1 || !isFurtherPage): // a page that is read twice counts once
	default:
		all[i] = withPage(all[i], next, WithItems(data, slices.Concat(earlier, items[overlap(earlier, items):])))
	}
	return all, i
}

// withPage returns a list with the data that a further page has brought it to. It now ends as that page does.
func withPage(list, page Extracted, data any) Extracted {
	list.Data, list.Evidence = shape.Encode(data), immutable.Append(list.Evidence, page.Evidence...)
	if !list.Cut {
		list.Stopped, list.MissingEnd = page.Stopped, page.MissingEnd
	}
	list.Cut = list.Cut || page.Cut
	list.Partial = list.Cut || Lack(list) != nil || page.Partial && page.MissingStart == ""
	return list
}

// holds reports whether a run of items stands in a list as it is.
func holds(list, run []any) bool {
	for start := 0; start+len(run) <= len(list); start++ {
		if slices.EqualFunc(list[start:start+len(run)], run, reflect.DeepEqual) {
			return true
		}
	}
	return false
}

// overlap returns how many of a page's first items are the list's last ones over again, as after a scroll.
// Equal rows on both sides of a break are two records, so it takes a run of several different rows.
func overlap(list, page []any) int {
	for length := min(len(list), len(page)); length > 1; length-- {
		differ := slices.ContainsFunc(page[1:length], func(item any) bool { return !reflect.DeepEqual(item, page[0]) })
		if differ && slices.EqualFunc(list[len(list)-length:], page[:length], reflect.DeepEqual) {
			return length
		}
	}
	return 0
}

// ItemsOf returns data's items if it is a list of records, bare or as an object's only member.
func ItemsOf(data any) []any {
	if object, ok := data.(shape.Object); ok && len(object) == 1 {
		data = object[0].Value
	}
	items, _ := data.([]any)
	return items
}

// WithItems returns such a list with other items.
func WithItems(data any, items []any) any {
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

// Merge joins what was extracted from two parts of one page.
func Merge(a, b any) any {
	if shape.IsEmpty(b) && a != nil || reflect.DeepEqual(a, b) {
		return a
	}
	if shape.IsEmpty(a) {
		return b
	}
	x, isObject := a.(shape.Object)
	if y, ok := b.(shape.Object); ok && isObject && !isRecordPair(x, y) {
		for _, m := range y {
			x = x.With(m.Key, Merge(x.Get(m.Key), m.Value))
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

// Together returns all extracted data as one value.
func Together(all []Extracted) json.RawMessage {
	if len(all) == 1 {
		return all[0].Data
	}
	var values []any
	for _, e := range all {
		values = append(values, asList(shape.Decode(e.Data))...)
	}
	return shape.Encode(values)
}
