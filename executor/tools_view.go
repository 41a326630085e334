package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/view"
)

// These tools choose the part of a long page that the next view shows.

func viewTools() []*declaration {
	return []*declaration{
		declare(declaration{name: "scroll", about: "shows more of a long page, or scrolls the list or field at target", traits: Traits{Moves: true}}, scroll),
		declare(declaration{name: "find", about: "shows the lines of a long page that hold the text", traits: Traits{ReadsOnly: true, Moves: true, Unrecorded: true}}, find),
	}
}

type findArgs struct {
	Text string `json:"text"`
}

func find(ctx context.Context, c *callRun, a *findArgs) error {
	if strings.TrimSpace(a.Text) == "" {
		return errors.New("find needs a text")
	}
	if err := c.perform(ctx, step{}); err != nil {
		return err
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	matches := view.Matches(c.viewer.lines(c.snapshots.latest), a.Text)
	if len(matches) == 0 {
		c.outcome.add(Informational, "no line of the page holds %q", a.Text)
		return nil
	}
	c.viewer.window.find, c.viewer.window.from = a.Text, matches[0]
	c.outcome.add(Informational, "lines that hold it: %d; the next view has them, however long the page is", len(matches))
	return nil
}

type scrollArgs struct {
	Direction keyword `json:"direction,omitempty" enum:"down up top bottom"`
	Target    target  `json:"target,omitzero"`
}

func scroll(ctx context.Context, c *callRun, a *scrollArgs) error {
	direction, w := cmp.Or(a.Direction, "down"), &c.viewer.window
	from, span := w.from, w.to-w.from
	next, known := map[keyword]int{"down": w.to, "up": max(0, from-span), "top": 0, "bottom": w.lines}[direction]
	if !known {
		return fmt.Errorf("cannot scroll %q: use down, up, top or bottom", direction)
	}
	var r protocol.ScrollResult
	args := &protocol.ScrollArgs{Direction: protocol.Direction(direction), ByScreen: c.config.Vision}
	if err := c.perform(ctx, step{order: protocol.Scroll.Order(args, &r), targets: a.Target.optional()}); err != nil {
		return err
	}
	w.find, w.from, w.to = "", next, next+span
	if c.changed || r.Moved || next != from && from+span < w.lines || next < from {
		c.outcome.add(Informational, "scrolled")
	} else {
		c.outcome.add(Informational, "there is no more in that direction")
	}
	return nil
}
