package paging

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
)

// A Table reads the rows of a table or a grid, each keyed by its headings.
type Table struct {
	// Find returns the table's ref on the page as it is now.
	Find func(context.Context) (ref string, err error)
	// Place is where the table's rows stand. If it is given, and Find returns [ErrLeftOut] for the first page, the page may
	// say there that it has no rows. A read that finds rows sets it.
	Place *protocol.ListPattern
	// Columns are those that the table had when it was recorded, if it was. The read sets them to those that it finds.
	Columns []string
	// WantsFoot says whether the rows of the table's foot are records. If it is nil they are not, and one that reads like a record fails the read.
	WantsFoot *bool
	// Footer is set by the read. It has the rows of the foot that were left out, as they were last seen.
	Footer []shape.Object

	ref string
}

func (t *Table) readPage(ctx context.Context, tab Tab, _ bool) (page, error) {
	ref, err := t.Find(ctx)
	if errors.Is(err, ErrLeftOut) && t.Place != nil && t.ref == "" {
		return t.readPlace(ctx, tab)
	}
	if err != nil {
		return page{}, err
	}
	r, err := protocol.ReadTable.Run(ctx, tab.Send, protocol.Within{Ref: ref})
	if err != nil {
		return page{}, err
	}
	// With the list's own table left out, its target may fit another one, such as that of a filter's fields.
	if t.ref == "" && t.Place != nil && r.Table != nil && !sharesAHeading(t.Columns, r.Table.Headings) {
		return t.readPlace(ctx, tab)
	}
	t.ref = ref
	if r.Table == nil || len(r.Table.Headings)+len(r.Table.Rows)+len(r.Table.Footer) == 0 && !slices.ContainsFunc(r.Table.Around.Lines, isWithin) {
		return page{}, errors.New("that is not a table, or it has no rows; read a list with read_list")
	}
	if err := t.placeFoot(r.Table); err != nil {
		return page{}, err
	}
	read := page{partial: r.Table.Partial, around: r.Table.Around}
	for _, record := range recordsOf(r.Table.Rows, r.Table.Headings) {
		read.items = append(read.items, listing.Item{Record: record, Text: string(shape.Encode(record))})
	}
	if len(read.items) > 0 {
		t.Place, t.Columns = r.Table.Place, read.items[0].Record.Keys()
	} else if headings := r.Table.Headings; len(headings) > 0 {
		t.Columns = tabular.Keys(headings, len(headings[0]))
	}
	// A count that only covers this page says nothing of the list.
	if r.Table.Unread > 0 && len(read.items) > 0 {
		read.size = len(read.items) + r.Table.Unread
	}
	return read, nil
}

// ErrLeftOut means that a page has no such table, which may be because there are no rows.
var ErrLeftOut = errors.New("the page has no such table")

// readPlace reads the place where the table stood, as that of a list with no items. If other rows stand there, it is not that place.
func (t *Table) readPlace(ctx context.Context, tab Tab) (page, error) {
	rows := List{Pattern: *t.Place}
	rows.Pattern.Fields = []protocol.FieldPattern{{Name: "row", At: "."}}
	read, err := rows.readPage(ctx, tab, false)
	return page{around: read.around, replaced: true, missing: read.missing || len(read.items) > 0}, err
}

// sharesAHeading reports whether a table has one of the recorded columns. It is true if none of those had a heading.
func sharesAHeading(recorded []string, headings [][]string) bool {
	unnamed := tabular.Keys(nil, len(recorded))
	named := slices.DeleteFunc(slices.Clone(recorded), func(column string) bool { return slices.Contains(unnamed, column) })
	isRecorded := func(key string) bool { return slices.Contains(named, key) }
	return len(named) == 0 || len(headings) > 0 && slices.ContainsFunc(tabular.Keys(headings, len(headings[0])), isRecorded)
}

// placeFoot keeps a table's foot apart from its records, unless the call wants it among them.
func (t *Table) placeFoot(table *protocol.Table) error {
	if t.WantsFoot != nil && *t.WantsFoot {
		table.Rows = append(table.Rows, table.Footer...)
		return nil
	}
	t.Footer = recordsOf(table.Footer, table.Headings)
	for _, row := range table.Footer {
		if t.WantsFoot == nil && listing.ReadsLikeARecord(row, table.Rows) {
			return fmt.Errorf(`the table's foot has a row that may be a record: %q. Give "foot": true to read the foot's rows as records, or false to leave them out`, row)
		}
	}
	return nil
}

func isWithin(line listing.Line) bool { return line.Within }

func (t *Table) scrollArgs() protocol.ScrollPastArgs {
	return protocol.ScrollPastArgs{Ref: t.ref}
}

// recordsOf returns the rows that are not empty, keyed by the headings in their order.
func recordsOf(rows, headings [][]string) []shape.Object {
	records := []shape.Object{}
	if len(rows) == 0 {
		return records
	}
	keys := tabular.Keys(headings, len(rows[0]))
	for _, row := range rows {
		if strings.Join(row, "") == "" {
			continue
		}
		record := make(shape.Object, len(keys))
		for i, key := range keys {
			record[i] = shape.Member{Key: key, Value: row[i]}
		}
		records = append(records, record)
	}
	return records
}
