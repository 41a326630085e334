package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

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
	Target target         `json:"target,omitzero"`
	Fields []fieldPattern `json:"fields"`
	Next   target         `json:"next,omitzero"`
	Max    int            `json:"max,omitempty"`

	// A recorder writes these, since the examples will be gone on another day. They are those of a [listPattern].
	Item   keyword  `json:"item,omitempty" unlisted:""`
	Under  *string  `json:"under,omitempty" unlisted:""`
	Link   *keyword `json:"link,omitempty" unlisted:""`
	Opened bool     `json:"opened,omitempty" unlisted:""`
}

// A listPattern says where a list's items and their fields stand. The other side is scripts/shared/protocol.ts.
type listPattern struct {
	Item   keyword        `json:"item"`
	Under  *string        `json:"under,omitempty"`
	Link   *keyword       `json:"link,omitempty"`
	Fields []fieldPattern `json:"fields"`
}

type fieldPattern struct {
	Name    string `json:"name"`
	Example string `json:"example,omitempty"`
	List    bool   `json:"list,omitempty" unlisted:""`
	At      string `json:"at,omitempty" unlisted:""`
	Label   string `json:"label,omitempty" unlisted:""`
	Whole   bool   `json:"whole,omitempty" unlisted:""`
	After   string `json:"after,omitempty" unlisted:""`
	Before  string `json:"before,omitempty" unlisted:""`
}

// A learntList is what the page has made of the examples.
type learntList struct {
	Pattern   *listPattern
	Elsewhere int    // items like these under other headings
	Missing   string // the example that no item shows
}

type listPage struct {
	Items []struct {
		Values    [][]string // the texts of each field
		URL, Text string
	}
	Grown, Partial bool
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
	list := &listReader{callRun: c, pattern: listPattern{Item: a.Item, Under: a.Under, Link: a.Link, Fields: a.Fields}}
	if err := list.learn(ctx, &a.Target); err != nil {
		return err
	}
	items, err := c.readPages(ctx, list, a.Next, a.Max)
	if err != nil {
		return err
	}
	c.outcome.Partial = c.outcome.Partial || list.leavesOut
	c.outcome.Data = shape.Encode(list.records(items))

	var lasting object
	_ = json.Unmarshal(shape.Encode(list.pattern), &lasting) // a struct is an object
	maps.Copy(c.outcome.Lasting, lasting)
	c.outcome.Lasting["target"] = nil
	return nil
}

func checkFields(fields []fieldPattern) error {
	if len(fields) == 0 {
		return errors.New("read_list needs fields, each with a name and an example")
	}
	for i, field := range fields {
		switch {
		case slices.ContainsFunc(fields[:i], func(other fieldPattern) bool { return other.Name == field.Name }):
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
	pattern   listPattern
	leavesOut bool // it reads one of several groups, and no target has chosen that one
}

// learn has the page find the pattern, unless the call has given it.
func (l *listReader) learn(ctx context.Context, within *target) error {
	if l.pattern.Item != "" {
		if i := slices.IndexFunc(l.pattern.Fields, func(f fieldPattern) bool { return f.At == "" }); i >= 0 {
			return fmt.Errorf(`the field %q has no "at": give it one, or take "item" out so that all fields are found by their examples`, l.pattern.Fields[i].Name)
		}
		_, err := l.perform(ctx, step{})
		return err
	}
	// Words that are only a part of a line are no element. The examples then find the item.
	if _, err := resolve.Named(within.Target, l.now); within.Role == "text" && errors.Is(err, resolve.ErrAbsent) {
		within = &target{}
	}
	// A table is the same one after a filter, whatever has changed around it.
	if meant := l.meantBy(within.Ref); meant != nil && meant.IsTable() {
		within.node = resolve.SameTable(meant, l.now)
	}
	aimed, err := l.perform(ctx, step{targets: within.optional()})
	if err != nil {
		return err
	}
	args := object{"fields": l.pattern.Fields}
	if aimed.node != nil {
		args["ref"] = aimed.node.Ref
	}
	r, err := l.op(ctx, opLearnList, args)
	switch {
	case err != nil:
		return err
	case r.Learnt == nil:
		return errors.New("the target was redrawn just now: try again")
	case r.Learnt.Pattern == nil:
		return fmt.Errorf("no item of that list shows the example %q: copy one text of an item exactly", r.Learnt.Missing)
	case r.Learnt.Elsewhere > 0:
		l.outcome.add(Informational, "left out %d like them under other headings; a target that holds all the groups reads them all", r.Learnt.Elsewhere)
		l.leavesOut = aimed.node == nil
	}
	l.pattern = *r.Learnt.Pattern
	return nil
}

var errNoList = errors.New("the page does not have the list, and does not say that it is empty")

func (l *listReader) readPage(ctx context.Context, goesOn bool) (page, error) {
	for deadline := time.Now().Add(namedWait); ; {
		r, err := l.op(ctx, opReadList, object{"pattern": l.pattern, "goesOn": goesOn})
		switch {
		case err != nil:
			return page{}, err
		case l.status.Status >= http.StatusBadRequest:
			return page{}, fmt.Errorf("%s answered with HTTP %d", l.status.URL, l.status.Status)
		case r.List != nil && (len(r.List.Items) > 0 || goesOn):
			return l.pageOf(r.List), nil
		case r.List != nil: // an empty list may yet be filled
			deadline = slices.MinFunc([]time.Time{deadline, time.Now().Add(refWait)}, time.Time.Compare)
		}
		if time.Now().After(deadline) {
			return page{}, l.whyEmpty(r.List)
		}
		if err := l.look(ctx, pollWait); err != nil {
			return page{}, err
		}
	}
}

// whyEmpty returns nil if a list with no items can be believed.
func (l *listReader) whyEmpty(list *listPage) error {
	switch {
	case list == nil:
		return errNoList
	case l.status.FailedLoads > 0:
		return errors.New("the list is empty, but a request of its page has failed, so it may not have loaded")
	}
	return nil
}

func (l *listReader) pageOf(list *listPage) page {
	read := page{grown: list.Grown, partial: list.Partial}
	for _, found := range list.Items {
		next := item{url: found.URL, text: fmt.Sprint(found)}
		for i, texts := range found.Values {
			field := &l.pattern.Fields[i]
			field.List = field.List || len(texts) > 1
			next.record = append(next.record, shape.Member{Key: field.Name, Value: texts})
		}
		read.items = append(read.items, next)
	}
	return read
}

func (l *listReader) scrollArgs() object { return object{"pattern": l.pattern} }

// records makes a field a list in every item if it is one in any.
func (l *listReader) records(items []item) []shape.Object {
	records := make([]shape.Object, len(items))
	for i, found := range items {
		records[i] = found.record
		for j, field := range l.pattern.Fields {
			if texts, _ := found.record[j].Value.([]string); !field.List {
				records[i][j].Value = strings.Join(texts, "")
			}
		}
		if records[i].Get("url") == nil {
			records[i] = append(records[i], shape.Member{Key: "url", Value: found.url})
		}
	}
	return records
}
