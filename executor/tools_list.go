package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/paging"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// These tools return a list exactly, with no model. Package paging takes them through its pages.

func listTools() []*declaration {
	reads := Traits{ReadsOnly: true, Reads: true}
	return []*declaration{
		declare(declaration{name: "read_table", about: "all rows, exactly, even those not shown", traits: reads}, readTable),
		declare(declaration{name: "read_list", about: "all cards or rows like the target's, as these fields and url; an example is text that it shows", traits: reads}, readList),
	}
}

type readListArgs struct {
	Target target                  `json:"target,omitzero"`
	Fields []protocol.FieldPattern `json:"fields"`
	Next   target                  `json:"next,omitzero"`
	Max    int                     `json:"max,omitempty"`

	// A recorder writes these, since the examples will be gone on another day. They are those of a [protocol.ListPattern].
	Item   keyword  `json:"item,omitempty" unlisted:""`
	Under  *string  `json:"under,omitempty" unlisted:""`
	Within keyword  `json:"within,omitempty" unlisted:""`
	Link   *keyword `json:"link,omitempty" unlisted:""`
	Opened bool     `json:"opened,omitempty" unlisted:""`
	// Beside has the texts that stood beside the list when it was recorded.
	Beside *keyword `json:"beside,omitempty" unlisted:""`
	// Sparse says that a page with no items may leave the list out, and say nothing.
	Sparse bool `json:"sparse,omitempty" unlisted:""`
}

func readList(ctx context.Context, c *callRun, a *readListArgs) error {
	if err := checkFields(a.Fields); err != nil {
		return err
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	if err := c.checkOpened(a.Opened); err != nil {
		return fmt.Errorf("the list %w", err)
	}
	options, err := c.pagingOptions(a.Next, a.Max, a.Beside)
	if err != nil {
		return err
	}
	list := &paging.List{Pattern: protocol.ListPattern{Item: string(a.Item), Under: a.Under, Within: string(a.Within), Link: (*string)(a.Link), Fields: slices.Clone(a.Fields)}}
	known, isKnown := c.recallList(a)
	var leavesGroupsOut bool
	if a.Item != "" || !isKnown || !known.isSettled {
		leavesGroupsOut, err = c.learnPattern(ctx, &list.Pattern, &a.Target, isKnown)
	}
	if err == nil && list.Pattern.Item == "" {
		list.Pattern, err = known.pattern, c.perform(ctx, step{})
	}
	if err != nil {
		return err
	}
	options.MayBeLeftOut = a.Sparse || isKnown && c.mayLack(a, known)
	items, err := c.readPages(ctx, list, options)
	if err != nil {
		return err
	}
	if a.Item != "" {
		if err := list.CheckRecordedFields(items); err != nil {
			return err
		}
	} else if !c.options.InLoop { // one item's page says little of the others
		list.NoteAlways(items)
	}
	if len(items) > 0 && !leavesGroupsOut {
		c.keepList(a, learntList{pattern: list.Lenient(), address: c.status.URL, isSettled: c.options.InLoop})
	}
	if leavesGroupsOut {
		c.outcome.Partial = true
		if !options.WantsAPart() {
			c.outcome.add(ListGoesOn, `the list goes on under other headings. Give a "target" that holds the groups that are wanted`)
		}
	}
	c.outcome.Data, c.outcome.Columns = shape.Encode(list.Records(items)), list.Columns()

	var lasting map[string]any
	_ = json.Unmarshal(shape.Encode(list.Pattern), &lasting) // a struct is an object
	maps.Copy(c.outcome.Lasting, lasting)
	c.outcome.Lasting["target"] = nil
	return nil
}

func checkFields(fields []protocol.FieldPattern) error {
	if len(fields) == 0 {
		return errors.New("read_list needs fields, each with a name and an example")
	}
	for i, field := range fields {
		switch {
		case slices.ContainsFunc(fields[:i], func(other protocol.FieldPattern) bool { return other.Name == field.Name }):
			return fmt.Errorf("two fields are called %q", field.Name)
		case field.Example+field.At == "" && field.Name != "url":
			return fmt.Errorf("the field %q needs an example: text that an item shows", field.Name)
		}
	}
	return nil
}

// learnPattern has the page find a list's pattern from the examples, unless the call has given it.
// It reports whether that is the pattern of one of several groups, which no target has chosen.
// If the list is known from another page, a page without the examples leaves the pattern as it is.
func (c *callRun) learnPattern(ctx context.Context, pattern *protocol.ListPattern, within *target, isKnown bool) (leavesGroupsOut bool, _ error) {
	if pattern.Item != "" {
		if i := slices.IndexFunc(pattern.Fields, func(f protocol.FieldPattern) bool { return f.At == "" }); i >= 0 {
			return false, fmt.Errorf(`the field %q has no "at": give it one, or take "item" out so that all fields are found by their examples`, pattern.Fields[i].Name)
		}
		return false, c.perform(ctx, step{})
	}
	// Words that are only a part of a line are no element. The examples then find the item.
	if _, err := resolve.Named(within.Target, c.snapshots.latest); within.Role == "text" && errors.Is(err, resolve.ErrAbsent) {
		within = &target{}
	}
	if isKnown && within.given() {
		if _, err := c.find(within, c.call.Exact); errors.Is(err, resolve.ErrAbsent) {
			return false, nil
		}
	}
	// A table is the same one after a filter, whatever has changed around it.
	if meant := c.refs.element(within.Ref); meant != nil && meant.IsTable() {
		within.node = resolve.SameTable(meant, c.snapshots.latest)
	}
	if err := c.perform(ctx, step{targets: within.optional()}); err != nil {
		return false, err
	}
	args := protocol.LearnListArgs{Fields: pattern.Fields}
	if within.given() {
		args.Ref = within.node.Ref
	}
	learnt, err := protocol.LearnList.Run(ctx, c.send, args)
	switch {
	case err != nil:
		return false, err
	case learnt.Missing != nil && isKnown:
		return false, nil
	case learnt.Missing != nil:
		return false, fmt.Errorf("no item of that list shows the example %q: copy one text of an item exactly", *learnt.Missing)
	case learnt.Pattern == nil:
		return false, errors.New("the target was redrawn just now: try again")
	case learnt.Elsewhere > 0:
		c.outcome.add(Informational, `left out %d like them under other headings: %s. To read all the groups, give no target, and a field "heading" with one of those as its example`,
			learnt.Elsewhere, words.Cut(string(shape.Encode(learnt.OtherHeadings)), 200))
	}
	*pattern = *learnt.Pattern
	if c.options.InLoop {
		*pattern = patternUnder(within, &learnt)
	}
	return learnt.Elsewhere > 0 && !within.given(), nil
}

type readTableArgs struct {
	Target target `json:"target"`
	Next   target `json:"next,omitzero"`
	Max    int    `json:"max,omitempty"`
	// Foot says whether the rows of the table's foot are records. Without it they are not, and one that reads like a record fails the read.
	Foot *bool `json:"foot,omitempty" unlisted:""`
	// Beside has the texts that stood beside the table when it was recorded.
	Beside *keyword `json:"beside,omitempty" unlisted:""`
	// A recorder writes these for a day with no table. Place, Under and Within are as the Item, Under and Within of a [protocol.ListPattern].
	Columns []string `json:"columns,omitempty" unlisted:""`
	Place   keyword  `json:"place,omitempty" unlisted:""`
	Under   *string  `json:"under,omitempty" unlisted:""`
	Within  keyword  `json:"within,omitempty" unlisted:""`
}

func readTable(ctx context.Context, c *callRun, a *readTableArgs) error {
	if !a.Target.given() {
		a.Target.Role = "table"
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	options, err := c.pagingOptions(a.Next, a.Max, a.Beside)
	if err != nil {
		return err
	}
	table := &paging.Table{Find: c.tableFinder(a), Place: a.recordedPlace(), Columns: a.Columns, WantsFoot: a.Foot}
	rows, err := c.readPages(ctx, table, options)
	if err != nil {
		return err
	}
	records := make([]shape.Object, len(rows))
	for i, row := range rows {
		records[i] = row.Record
	}
	if len(table.Footer) > 0 {
		c.outcome.add(Informational, "the table's foot is not among the rows: %s", words.Cut(string(shape.Encode(table.Footer)), 500))
	}
	c.outcome.Data, c.outcome.Columns = shape.Encode(records), table.Columns
	if place := table.Place; place != nil {
		maps.Copy(c.outcome.Lasting, map[string]any{"columns": c.outcome.Columns, "place": place.Item})
		if place.Under != nil {
			c.outcome.Lasting["under"] = *place.Under
		}
		if place.Within != "" {
			c.outcome.Lasting["within"] = place.Within
		}
	}
	return nil
}

// tableFinder returns the function that finds a table on each of its pages.
func (c *callRun) tableFinder(a *readTableArgs) func(context.Context) (string, error) {
	last, hasWaited := c.refs.element(a.Target.Ref), false
	isLeftOut := func(err error) bool {
		isMissing := errors.Is(err, resolve.ErrAbsent) || errors.Is(err, resolve.ErrGone)
		return isMissing && last == nil && a.Place != "" && !c.call.Optional && a.mayBeEmptyOn(c.snapshots.latest)
	}
	return func(ctx context.Context) (ref string, _ error) {
		aim := a.Target
		if last != nil {
			if err := c.look(ctx, 0); err != nil {
				return "", err
			}
		}
		// A table is the same one on its next page, whatever has changed around it.
		if last != nil && last.IsTable() {
			aim.node = resolve.SameTable(last, c.snapshots.latest)
		}
		if aim.node == nil && aim.isAnyTable() {
			aim.node = headOfSplitTable(c.snapshots.latest)
		}
		if hasWaited {
			if _, err := c.find(&aim, c.call.Exact); isLeftOut(err) {
				return "", paging.ErrLeftOut
			}
		}
		// The call's target is the table as it was first found.
		defer c.outcome.keepTargets(1)
		err := c.perform(ctx, step{targets: []*target{&aim}})
		if isLeftOut(err) {
			hasWaited = true
			return "", cmp.Or(c.perform(ctx, step{}), paging.ErrLeftOut) // the gate still sees the read
		}
		if err != nil {
			return "", err
		}
		last = aim.node
		return last.Ref, nil
	}
}

// isAnyTable reports whether a target says no more than "table", as a text or as an identity.
func (t *target) isAnyTable() bool {
	if id := t.identity; id != nil {
		return id.Role == "table" && id.Name+id.Frame+id.Section+id.Column == "" && len(id.Context) == 0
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
