package executor

import (
	"context"
	"errors"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
)

// A script may draw a row's buttons only while the mouse is on that row, so no snapshot has them until then.

// orUnderMouse returns a search that, when it first misses a control of a row, moves the mouse onto that row and tries again.
// Which element is meant is still for the matcher to say.
func (c *callRun) orUnderMouse(ctx context.Context, targets []*target, search func() error) func() error {
	hasHovered := false
	return func() error {
		missed := search()
		if hasHovered || len(targets) != 1 || !errors.Is(missed, resolve.ErrAbsent) && !errors.Is(missed, resolve.ErrGone) {
			return missed
		}
		row, isShown := c.wordsOfRow(targets[0])
		if !isShown {
			return missed
		}
		hasHovered = true
		aim := c.aimAt([]resolve.Match{row}, true, false)
		aim.LookAfter = false
		if _, err := protocol.Hover.Run(ctx, c.send, aim); err != nil {
			if errors.Is(err, ErrLost) {
				return err
			}
			return missed // the row is covered, or has gone
		}
		c.snapshots.outdated = true
		if err := c.look(ctx, 0); err != nil {
			return err
		}
		return search()
	}
}

// wordsOfRow finds the text by which the target of a button or a link names its row.
func (c *callRun) wordsOfRow(t *target) (resolve.Match, bool) {
	role, hasRow := t.Role, t.In != ""
	if t.identity != nil {
		role, hasRow = t.identity.Role, true
	}
	if !hasRow || !slices.Contains([]string{"button", "link", "checkbox"}, role) {
		return resolve.Match{}, false
	}
	for _, text := range t.textsOfRow() {
		for _, role := range []string{"text", "listitem"} {
			if match, err := resolve.Named(resolve.Target{Role: role, Name: text}, c.snapshots.latest); err == nil {
				return match, true
			}
		}
	}
	return resolve.Match{}, false
}
