package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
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
	if err := c.perform(ctx, step{targets: []*target{&a.Target}}); err != nil {
		return "", err
	}
	return resolve.TextOf(a.Target.node, a.Column)
}

// readBeside waits for a label, and returns the value that goes with it.
func (c *callRun) readBeside(ctx context.Context, a *readTextArgs) (text string, err error) {
	if err := c.checkOpened(a.Opened); err != nil {
		return "", fmt.Errorf("%s %w", a.Target.Target, err)
	}
	var node *tree.Node
	err = c.retry(ctx, namedWait, func() (err error) {
		node, text, err = resolve.Beside(c.queryFor(&a.Target, c.call.Exact), a.Column, string(a.RowColumn), c.now)
		return err
	})
	if err == nil {
		_, err = c.approve(ctx, step{}, []resolve.Match{{Node: node}})
	}
	return text, err
}

type readTableArgs struct {
	Target target `json:"target"`
	Next   target `json:"next,omitzero"`
	Max    int    `json:"max,omitempty"`
	// Foot says whether the rows of the table's foot are records. Without it they are not, and one that reads like a record fails the read.
	Foot *bool `json:"foot,omitempty" unlisted:""`
	// Beside has the texts that stood beside the table when it was recorded.
	Beside *keyword `json:"beside,omitempty" unlisted:""`
}

func readTable(ctx context.Context, c *callRun, a *readTableArgs) error {
	if !a.Target.given() {
		a.Target.Role = "table"
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	table := &tableReader{callRun: c, target: a.Target, last: c.meantBy(a.Target.Ref), foot: a.Foot}
	rows, err := c.readPages(ctx, table, listArgs{next: a.Next, most: a.Max, usual: a.Beside})
	if err != nil {
		return err
	}
	c.keepPageOfList()
	records := make([]shape.Object, len(rows))
	for i, row := range rows {
		records[i] = row.Record
	}
	if len(table.footer) > 0 {
		c.outcome.add(Informational, "the table's foot is not among the rows: %s", words.Cut(string(shape.Encode(table.footer)), 500))
	}
	c.outcome.Data = shape.Encode(records)
	return nil
}

// isAnyTable reports whether a target says no more than "table", as a text or as an identity.
func (t *target) isAnyTable() bool {
	if id := t.identity; id != nil {
		return id.Role == "table" && id.Name+id.Frame+id.Section == "" && len(id.Context) == 0
	}
	return t.Target == resolve.Target{Role: "table"}
}

// headOfSplitTable returns the first of a page's two tables if that has only headings. They are then one table.
// A third with a single row is its foot.
func headOfSplitTable(s *tree.Snapshot) *tree.Node {
	tables := slices.DeleteFunc(slices.Clone(s.Nodes), func(n *tree.Node) bool { return !n.IsTable() })
	hasSeveralRows := func(table *tree.Node) bool {
		return len(slices.DeleteFunc(slices.Clone(table.Subtree()), func(n *tree.Node) bool { return n.Role != "row" })) > 1
	}
	if len(tables) == 3 && tables[2].Section == tables[1].Section && !hasSeveralRows(tables[2]) {
		tables = tables[:2]
	}
	if len(tables) != 2 || tables[0].Section != tables[1].Section {
		return nil
	}
	hasValues := slices.ContainsFunc(tables[0].Subtree(), func(n *tree.Node) bool { return n.Is("cell", "gridcell") && n.Size > 0 })
	if hasSeveralRows(tables[0]) && hasValues {
		return nil
	}
	return tables[0]
}

// A tableReader reads one table on each of its pages.
type tableReader struct {
	*callRun
	target target
	last   *tree.Node     // the table as it was last seen
	foot   *bool          // whether the call wants the rows of the foot as records
	footer []shape.Object // the rows of the foot that were left out, as they were last seen
}

func (t *tableReader) readPage(ctx context.Context, _ bool) (page, error) {
	aim := t.target
	if t.last != nil {
		if err := t.look(ctx, 0); err != nil {
			return page{}, err
		}
	}
	// A table is the same one on its next page, whatever has changed around it.
	if t.last != nil && t.last.IsTable() {
		aim.node = resolve.SameTable(t.last, t.now)
	}
	if aim.node == nil && aim.isAnyTable() {
		aim.node = headOfSplitTable(t.now)
	}
	if err := t.perform(ctx, step{targets: []*target{&aim}}); err != nil {
		return page{}, err
	}
	t.last = aim.node
	r, err := protocol.ReadTable.Run(ctx, t.send, protocol.Within{Ref: aim.node.Ref})
	if err != nil {
		return page{}, err
	}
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
	// A count that only covers this page says nothing of the list.
	if r.Table.Unread > 0 && len(read.items) > 0 {
		read.size = len(read.items) + r.Table.Unread
	}
	return read, nil
}

// placeFoot keeps a table's foot apart from its records, unless the call wants it among them.
func (t *tableReader) placeFoot(table *protocol.Table) error {
	if t.foot != nil && *t.foot {
		table.Rows = append(table.Rows, table.Footer...)
		return nil
	}
	t.footer = recordsOf(table.Footer, table.Headings)
	for _, row := range table.Footer {
		if t.foot == nil && listing.ReadsLikeARecord(row, table.Rows) {
			return fmt.Errorf(`the table's foot has a row that may be a record: %q. Give "foot": true to read the foot's rows as records, or false to leave them out`, row)
		}
	}
	return nil
}

func isWithin(line listing.Line) bool { return line.Within }

func (t *tableReader) scrollArgs() protocol.ScrollPastArgs {
	return protocol.ScrollPastArgs{Ref: t.last.Ref}
}

// recordsOf returns the rows that are not empty, keyed by the headings in their order.
func recordsOf(rows, headings [][]string) []shape.Object {
	records := []shape.Object{}
	if len(rows) == 0 {
		return records
	}
	keys := keysOf(headings, len(rows[0]))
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

func keysOf(headings [][]string, width int) []string {
	keys := make([]string, width)
	for i := range keys {
		var parts []string
		for _, level := range headings {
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
