package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/internal/template"
)

// A virtual list draws only the rows that are in sight, so the row of a target may be missing from the snapshot.

// orInVirtualList returns a search that, when it first misses a target, has the page draw that target's row and tries again.
// The page only scrolls. Which element is meant is still for the matcher to say.
func (c *callRun) orInVirtualList(ctx context.Context, targets []*target, search func() error) func() error {
	hasSought := c.call.Optional
	var ambiguous error
	return func() error {
		missed := search()
		if !errors.Is(missed, resolve.ErrAbsent) && !errors.Is(missed, resolve.ErrGone) {
			return missed
		}
		if hasSought {
			return cmp.Or(ambiguous, missed)
		}
		hasSought = true
		i := slices.IndexFunc(targets, c.lacksRowOf)
		if i < 0 {
			return missed
		}
		texts := targets[i].textsOfRow()
		found, err := protocol.DrawRow.Run(ctx, c.send, protocol.DrawRowArgs{Texts: texts})
		switch {
		case err != nil:
			return err
		case found.Rows == 0:
			return missed
		case found.Rows > 1:
			ambiguous = fmt.Errorf("the row %q %w: the list has %d rows with those words, so add another of its texts", strings.Join(texts, " | "), resolve.ErrAmbiguous, found.Rows)
			return ambiguous
		}
		c.snapshots.outdated = true
		if err := c.look(ctx, 0); err != nil {
			return err
		}
		return search()
	}
}

// lacksRowOf reports whether a target names a row by a text that the page does not show.
func (c *callRun) lacksRowOf(t *target) bool {
	return slices.ContainsFunc(t.textsOfRow(), func(text string) bool { return !shows(c.snapshots.latest, template.Literal(text)) })
}

// textsOfRow returns the texts by which a target names its row. A text with a wildcard is left out.
func (t *target) textsOfRow() []string {
	switch {
	case t.node != nil:
		return nil
	case t.identity != nil:
		return slices.DeleteFunc(slices.Clone(t.identity.Context), template.HasWildcard)
	case t.In != "":
		return strings.Split(t.In, " | ")
	case t.Name != "" && slices.Contains([]string{"row", "cell", "gridcell", "text", "link"}, t.Role):
		return []string{t.Name}
	}
	return nil
}
