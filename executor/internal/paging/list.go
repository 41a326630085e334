package paging

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/shape"
)

// A List reads the cards or rows that fit a pattern.
type List struct {
	// Pattern is completed as the list is read, with the fields that turn out to have several values.
	Pattern protocol.ListPattern
	// moved names the fields that some page has shown in another place.
	moved []string
}

func (l *List) readPage(ctx context.Context, tab Tab, goesOn bool) (page, error) {
	r, err := protocol.ReadList.Run(ctx, tab.Send, protocol.ReadListArgs{Pattern: l.Pattern, GoesOn: goesOn})
	list := r.List
	if err != nil || list == nil {
		return page{missing: true}, err
	}
	l.moved = append(l.moved, list.Moved...)
	read := page{grown: list.Grown, partial: list.Partial, size: list.Size, replaced: list.Replaced, around: list.Around}
	for _, found := range list.Items {
		next := listing.Item{URL: found.URL, Text: fmt.Sprint(found)}
		for i, texts := range found.Values {
			field := &l.Pattern.Fields[i]
			field.List = field.List || len(texts) > 1
			next.Record = append(next.Record, shape.Member{Key: field.Name, Value: texts})
		}
		read.items = append(read.items, next)
	}
	if len(list.Items) == 1 && !list.Grown && l.isMessage(list.Items[0]) {
		message := listing.Line{Text: list.Items[0].Text, Kind: listing.Plain, Within: true}
		read.items, read.around.Lines = nil, slices.Insert(read.around.Lines, 0, message)
		read.around.Loading = read.around.Loading || listing.SaysLoading(message.Text)
	}
	return read, nil
}

// isMessage reports whether a list's only item is a message in an item's clothes, as <li>No orders yet</li> is.
// "No milk" may be a true item, so that is taken for a message only if it lacks a link or a field that the recorded items had.
func (l *List) isMessage(only protocol.ListItem) bool {
	lacksSomething, filled := l.Pattern.Link != nil && only.URL == "", 0
	for i, field := range l.Pattern.Fields {
		if field.Example == only.Text {
			return false
		}
		lacksSomething = lacksSomething || field.Always && len(only.Values[i]) == 0
		filled += min(1, len(only.Values[i]))
	}
	isBare := only.URL == "" && filled == 1
	return isBare && (listing.SaysLoading(only.Text) || listing.SaysFailed(only.Text)) || lacksSomething && listing.SaysEmpty(only.Text)
}

func countWith(items []listing.Item, field int) (count int) {
	for _, item := range items {
		if texts, _ := item.Record[field].Value.([]string); len(texts) > 0 {
			count++
		}
	}
	return count
}

// NoteAlways marks the fields that every item has, so that a replay can tell when one has gone.
func (l *List) NoteAlways(items []listing.Item) {
	for i := range l.Pattern.Fields {
		l.Pattern.Fields[i].Always = len(items) > 0 && countWith(items, i) == len(items) && l.Pattern.Fields[i].Of == ""
	}
}

// Lenient returns a copy of the pattern in which any field may be missing.
func (l *List) Lenient() protocol.ListPattern {
	pattern := l.Pattern
	pattern.Fields = slices.Clone(pattern.Fields)
	for i := range pattern.Fields {
		pattern.Fields[i].Always = false
	}
	return pattern
}

// CheckRecordedFields fails if a field has gone from its place. A condition on it would otherwise skip every item.
func (l *List) CheckRecordedFields(items []listing.Item) error {
	for i, field := range l.Pattern.Fields {
		switch {
		case len(items) == 0 || countWith(items, i) > 0:
		case slices.Contains(l.moved, field.Name):
			return fmt.Errorf("the field %q has moved: no item has it at %q, and one shows %q elsewhere. Record the list again", field.Name, field.At, field.Example)
		case field.Always:
			return fmt.Errorf(`no item has the field %q, which every item had when the list was recorded. Record the list again, or take "always" out if the field may be missing`, field.Name)
		}
	}
	return nil
}

func (l *List) scrollArgs() protocol.ScrollPastArgs {
	return protocol.ScrollPastArgs{Pattern: &l.Pattern}
}

// Columns returns the keys of the list's records.
func (l *List) Columns() (columns []string) {
	for _, field := range l.Pattern.Fields {
		columns = append(columns, field.Name)
	}
	if !slices.Contains(columns, "url") {
		columns = append(columns, "url")
	}
	return columns
}

// Records returns the items as records. It makes a field a list in every item if it is one in any.
func (l *List) Records(items []listing.Item) []shape.Object {
	records := make([]shape.Object, len(items))
	for i, found := range items {
		records[i] = found.Record
		for j, field := range l.Pattern.Fields {
			if texts, _ := found.Record[j].Value.([]string); !field.List {
				records[i][j].Value = strings.Join(texts, "")
			}
		}
		if records[i].Get("url") == nil {
			records[i] = append(records[i], shape.Member{Key: "url", Value: found.URL})
		}
	}
	return records
}
