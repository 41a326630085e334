package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// A loop reads the same list on the page of each of its items, and only one of those pages shows the examples.
// So a list is learnt once, and the browser keeps its pattern.

// A learntList is a pattern that has fitted a page in this browser.
type learntList struct {
	pattern protocol.ListPattern
	address string
	// isSettled is true once a loop has read items by it. Until then, a page that shows the examples is learnt anew.
	isSettled bool
}

// key is the same for the calls that mean the same list. A ref or a text only says where the examples are.
func (a *readListArgs) key() string {
	within := a.Target.Target
	if within.Ref != "" || within.Role == "text" {
		within = resolve.Target{}
	}
	return fmt.Sprintf("%s %s %s %s", within, shape.Encode(a.Target.identity), a.Item, shape.Encode(a.Fields))
}

func (b *Browser) keepList(a *readListArgs, list learntList) {
	if b.lists == nil {
		b.lists = map[string]learntList{}
	}
	b.lists[a.key()] = list
}

// recallList returns what is known of a loop's list, if it was learnt on a page of the same kind as this one.
func (c *callRun) recallList(a *readListArgs) (learntList, bool) {
	known, isKnown := c.lists[a.key()]
	known.pattern.Fields = slices.Clone(known.pattern.Fields)
	return known, isKnown && c.options.InLoop && (known.isSettled || listing.AreSiblingPages(known.address, c.status.URL))
}

// mayLack reports whether the page can be taken to have no items, if it has no trace of the list.
// A heading that has gone may be the title of another item's page, unless the call has named it.
func (c *callRun) mayLack(a *readListArgs, known learntList) bool {
	under := known.pattern.Under
	isIt := func(n *tree.Node) bool { return n.Role == "heading" && isHeading(n.Label(), *under) }
	hasHeading := under == nil || isHeading(a.Target.Name, *under) || slices.ContainsFunc(c.snapshots.latest.Nodes, isIt)
	return hasHeading && listing.AreSiblingPages(known.address, c.status.URL)
}

// isHeading reports whether a text is a list's heading, which a pattern has without its count.
func isHeading(text, heading string) bool {
	isCount := func(r rune) bool { return unicode.IsDigit(r) || r == '(' || r == ')' }
	return heading != "" && words.Fold(strings.Join(strings.FieldsFunc(text, isCount), "")) == words.Fold(heading)
}

// patternUnder returns a learnt pattern. If the target names its heading, it keeps to that heading on other pages too.
func patternUnder(within *target, learnt *protocol.LearnListResult) protocol.ListPattern {
	pattern := *learnt.Pattern
	if isHeading(within.Name, learnt.Heading) {
		pattern.Under = &learnt.Heading
	}
	return pattern
}

// learnAhead learns the lists of the planned calls before a model's call leaves the page. That page may be the one from which the
// model took its examples, and the loop's first item another. Whatever goes wrong here is reported by the read itself.
func (c *callRun) learnAhead(ctx context.Context) {
	if c.call.Exact || !slices.Contains([]string{"browser_navigate", "browser_navigate_back", "browser_click"}, c.call.Tool) {
		return
	}
	for _, next := range c.options.Next {
		var a readListArgs
		if next.Tool != "read_list" || json.Unmarshal(shape.Encode(next.Args), &a) != nil || a.Item != "" || checkFields(a.Fields) != nil {
			continue
		}
		if _, isKnown := c.lists[a.key()]; isKnown || c.snapshots.latest == nil {
			continue
		}
		args := protocol.LearnListArgs{Fields: a.Fields}
		if a.Target.given() && a.Target.Role != "text" {
			match, err := c.find(&a.Target, false)
			if err != nil {
				continue
			}
			args.Ref = match.Node.Ref
		}
		learnt, err := protocol.LearnList.Run(ctx, c.send, args)
		if err == nil && learnt.Pattern != nil && (learnt.Elsewhere == 0 || a.Target.given()) {
			c.keepList(&a, learntList{pattern: patternUnder(&a.Target, &learnt), address: c.status.URL})
		}
	}
}
