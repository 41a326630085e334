package executor

import (
	"context"
	"errors"
	"slices"
)

// ErrHandedBack is what a gate returns when a person, in place of answering it, has worked in the browser through its [Screen].
// If they asked the site to do something, the call counts as made by them, and later checks must show that it worked.
// Otherwise the call begins again, and the gate is asked about the page as it is now.
var ErrHandedBack = errors.New("a person has worked in the browser in place of answering")

// wasHandedBack is false for a request that an earlier call set off, since the person did not stand in for this call.
func (c *callRun) wasHandedBack(err error) bool {
	if c.holds.refusal != nil {
		return c.ran && errors.Is(c.holds.refusal, ErrHandedBack)
	}
	return errors.Is(err, ErrHandedBack)
}

// lookAfterPerson reads the page anew. If the person has sent something, that becomes the call's press, and before is the page without it.
func (c *callRun) lookAfterPerson(ctx context.Context, before Sight) error {
	c.holds.refusal, c.snapshots.outdated, c.snapshots.acted = nil, true, true
	isHeld := func(change Change) bool { return change.Ending == Held }
	c.observer.activity.Changes, c.observer.late.Changes = slices.DeleteFunc(c.observer.activity.Changes, isHeld), slices.DeleteFunc(c.observer.late.Changes, isHeld)
	if err := c.see(ctx, 0, true); err != nil || !c.status.PersonSent {
		return err
	}
	c.ran = true
	c.noteInteraction(Pressed, before)
	c.outcome.add(Informational, "a person did this by hand")
	return nil
}
