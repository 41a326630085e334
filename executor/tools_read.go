package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// The tools that return a page's data exactly, with no model.

func readTools() []*declaration {
	reads := Traits{ReadsOnly: true, Reads: true}
	return []*declaration{
		declare(declaration{name: "read_text", about: `exact text of a ref, or the value beside label "Price", in row "Widget" or under heading "Notes"`, traits: reads}, readText),
		declare(declaration{name: "read_table", about: "all rows, exactly, even those not shown", traits: reads}, readTable),
	}
}

type readTextArgs struct {
	Target target `json:"target"`
	Column string `json:"column,omitempty"`
	// A recorder writes these for a label, as it writes the Columns and Opened of an [Identity].
	Opened    bool    `json:"opened,omitempty" unlisted:""`
	RowColumn keyword `json:"rowColumn,omitempty" unlisted:""`
}

func readText(ctx context.Context, c *callRun, a *readTextArgs) error {
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	read := c.readElement
	if a.Target.IsLabel() {
		read = c.readBeside
	}
	text, err := read(ctx, a)
	if err != nil {
		return err
	}
	c.outcome.add(Informational, "read %q", words.Cut(text, 200))
	c.outcome.Data, err = json.Marshal(text)
	return err
}

func (c *callRun) readElement(ctx context.Context, a *readTextArgs) (string, error) {
	r, err := c.perform(ctx, step{targets: []*target{&a.Target}})
	if err != nil {
		return "", err
	}
	return resolve.TextOf(r.node, a.Column)
}

// readBeside waits for a label, and returns the value that goes with it.
func (c *callRun) readBeside(ctx context.Context, a *readTextArgs) (string, error) {
	if err := c.checkOpened(a.Opened); err != nil {
		return "", fmt.Errorf("%s %w", a.Target.Target, err)
	}
	a.Target.Exact = c.call.Exact
	for deadline := time.Now().Add(namedWait); ; {
		node, text, err := resolve.Beside(a.Target.Target, a.Column, string(a.RowColumn), c.now)
		if err == nil {
			_, err = c.approve(ctx, step{}, []resolve.Match{{Node: node}})
		}
		if !errors.Is(err, resolve.ErrAbsent) || time.Now().After(deadline) {
			return text, err
		}
		if err := c.look(ctx, pollWait); err != nil {
			return "", err
		}
	}
}

type readTableArgs struct {
	Target target `json:"target"`
	Next   target `json:"next,omitzero"`
	Max    int    `json:"max,omitempty"`
}

func readTable(ctx context.Context, c *callRun, a *readTableArgs) error {
	if !a.Target.given() {
		a.Target.Role = "table"
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	table := &tableReader{callRun: c, target: a.Target, last: c.meantBy(a.Target.Ref)}
	rows, err := c.readPages(ctx, table, a.Next, a.Max)
	if err != nil {
		return err
	}
	records := make([]shape.Object, len(rows))
	for i, row := range rows {
		records[i] = row.record
	}
	c.outcome.Data = shape.Encode(records)
	return nil
}

// A tableReader reads one table on each of its pages.
type tableReader struct {
	*callRun
	target target
	last   *tree.Node // the table as it was last seen
}

func (t *tableReader) readPage(ctx context.Context, goesOn bool) (page, error) {
	aim := t.target
	if goesOn {
		if err := t.look(ctx, 0); err != nil {
			return page{}, err
		}
	}
	// A table is the same one on its next page, whatever has changed around it.
	if t.last != nil && t.last.IsTable() {
		aim.node = resolve.SameTable(t.last, t.now)
	}
	r, err := t.perform(ctx, step{targets: []*target{&aim}})
	if err == nil {
		t.last = r.node
		r, err = t.op(ctx, opTable, object{"ref": r.node.Ref})
	}
	if err != nil {
		return page{}, err
	}
	if r.Table == nil || len(r.Table.Headings)+len(r.Table.Rows) == 0 {
		return page{}, errors.New("that is not a table, or it has no rows; read a list with read_list")
	}
	read := page{partial: r.Table.Partial, unread: r.Table.Unread}
	for _, record := range r.Table.records() {
		read.items = append(read.items, item{record: record, text: string(shape.Encode(record))})
	}
	return read, nil
}

func (t *tableReader) scrollArgs() object { return object{"ref": t.last.Ref} }

// A grid is a table's cells under their headings. All its rows have one length.
type grid struct {
	Headings [][]string // a row for each level
	Rows     [][]string
	Partial  bool
	Unread   int
}

// records returns the rows that are not empty, keyed by the headings in their order.
func (g *grid) records() []shape.Object {
	records := []shape.Object{}
	if len(g.Rows) == 0 {
		return records
	}
	keys := g.keys(len(g.Rows[0]))
	for _, row := range g.Rows {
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

func (g *grid) keys(width int) []string {
	keys := make([]string, width)
	for i := range keys {
		var parts []string
		for _, level := range g.Headings {
			if level[i] != "" {
				parts = append(parts, level[i])
			}
		}
		name := cmp.Or(strings.Join(slices.Compact(parts), " "), fmt.Sprintf("column %d", i+1))
		key := name
		for n := 2; slices.Contains(keys, key); n++ {
			key = fmt.Sprintf("%s %d", name, n)
		}
		keys[i] = key
	}
	return keys
}
