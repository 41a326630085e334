package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/internal/shape"
)

func listTools() []*declaration {
	return []*declaration{
		declare(declaration{
			name:   "read_list",
			about:  "all cards or rows like the target's, as these fields and url; an example is text that it shows",
			traits: Traits{ReadsOnly: true, Reads: true},
		}, readList),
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
	Link   *keyword `json:"link,omitempty" unlisted:""`
	Opened bool     `json:"opened,omitempty" unlisted:""`
	// Beside has the texts that stood beside the list when it was recorded.
	Beside *keyword `json:"beside,omitempty" unlisted:""`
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
	list := &listReader{callRun: c, pattern: protocol.ListPattern{Item: string(a.Item), Under: a.Under, Link: (*string)(a.Link), Fields: a.Fields}}
	if err := list.learn(ctx, &a.Target); err != nil {
		return err
	}
	items, err := c.readPages(ctx, list, listArgs{next: a.Next, most: a.Max, usual: a.Beside})
	if err != nil {
		return err
	}
	c.keepPageOfList()
	if a.Item == "" {
		list.noteAlways(items)
	} else if err := list.checkRecordedFields(items); err != nil {
		return err
	}
	if list.leavesOut {
		c.outcome.Partial = true
		if a.Max == 0 && a.Next.Role != notAtAll {
			c.outcome.add(ListGoesOn, `the list goes on under other headings. Give a "target" that holds the groups that are wanted`)
		}
	}
	c.outcome.Data = shape.Encode(list.records(items))

	var lasting map[string]any
	_ = json.Unmarshal(shape.Encode(list.pattern), &lasting) // a struct is an object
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

// A listReader reads one list on each of its pages.
type listReader struct {
	*callRun
	pattern   protocol.ListPattern
	leavesOut bool     // it reads one of several groups, and no target has chosen that one
	moved     []string // the fields that some page has shown in another place
}

// learn has the page find the pattern, unless the call has given it.
func (l *listReader) learn(ctx context.Context, within *target) error {
	if l.pattern.Item != "" {
		if i := slices.IndexFunc(l.pattern.Fields, func(f protocol.FieldPattern) bool { return f.At == "" }); i >= 0 {
			return fmt.Errorf(`the field %q has no "at": give it one, or take "item" out so that all fields are found by their examples`, l.pattern.Fields[i].Name)
		}
		return l.perform(ctx, step{})
	}
	// Words that are only a part of a line are no element. The examples then find the item.
	if _, err := resolve.Named(within.Target, l.now); within.Role == "text" && errors.Is(err, resolve.ErrAbsent) {
		within = &target{}
	}
	// A table is the same one after a filter, whatever has changed around it.
	if meant := l.meantBy(within.Ref); meant != nil && meant.IsTable() {
		within.node = resolve.SameTable(meant, l.now)
	}
	if err := l.perform(ctx, step{targets: within.optional()}); err != nil {
		return err
	}
	args := protocol.LearnListArgs{Fields: l.pattern.Fields}
	if within.given() {
		args.Ref = within.node.Ref
	}
	r, err := protocol.LearnList.Run(ctx, l.send, args)
	switch {
	case err != nil:
		return err
	case r.Pattern == nil && r.Missing == nil:
		return errors.New("the target was redrawn just now: try again")
	case r.Pattern == nil:
		return fmt.Errorf("no item of that list shows the example %q: copy one text of an item exactly", *r.Missing)
	case r.Elsewhere > 0:
		l.outcome.add(Informational, "left out %d like them under other headings; a target that holds all the groups reads them all", r.Elsewhere)
		l.leavesOut = !within.given()
	}
	l.pattern = *r.Pattern
	return nil
}

func (l *listReader) readPage(ctx context.Context, goesOn bool) (page, error) {
	r, err := protocol.ReadList.Run(ctx, l.send, protocol.ReadListArgs{Pattern: l.pattern, GoesOn: goesOn})
	list := r.List
	if err != nil || list == nil {
		return page{missing: true}, err
	}
	l.moved = append(l.moved, list.Moved...)
	read := page{grown: list.Grown, partial: list.Partial, size: list.Size, replaced: list.Replaced, around: list.Around}
	for _, found := range list.Items {
		next := listing.Item{URL: found.URL, Text: fmt.Sprint(found)}
		for i, texts := range found.Values {
			field := &l.pattern.Fields[i]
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
func (l *listReader) isMessage(only protocol.ListItem) bool {
	lacksSomething, filled := l.pattern.Link != nil && only.URL == "", 0
	for i, field := range l.pattern.Fields {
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

// noteAlways marks the fields that every item has, so that a replay can tell when one has gone.
func (l *listReader) noteAlways(items []listing.Item) {
	for i := range l.pattern.Fields {
		l.pattern.Fields[i].Always = len(items) > 0 && countWith(items, i) == len(items)
	}
}

// checkRecordedFields fails if a field has gone from its place. A condition on it would otherwise skip every item.
func (l *listReader) checkRecordedFields(items []listing.Item) error {
	for i, field := range l.pattern.Fields {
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

func (l *listReader) scrollArgs() protocol.ScrollPastArgs {
	return protocol.ScrollPastArgs{Pattern: &l.pattern}
}

// records makes a field a list in every item if it is one in any.
func (l *listReader) records(items []listing.Item) []shape.Object {
	records := make([]shape.Object, len(items))
	for i, found := range items {
		records[i] = found.Record
		for j, field := range l.pattern.Fields {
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
