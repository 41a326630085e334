package executor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// A page is not left while a call's work is pending. Autosave and "Undo" send their request from a timer, seconds
// after the call has ended. The driver runs such timers early, before the next press or navigation and before a finish is judged.

const (
	// settleWait is how long a call waits for its effects, as it does in the driver.
	settleWait = 5 * time.Second
	// leavingWait is how long the answer to a change is awaited before its page is left.
	leavingWait = 10 * time.Second
)

// HasPendingWork reports whether a change is unanswered, or a timer that a call set has yet to run.
// [Browser.Observe] with a wait brings that work to its end.
func (b *Browser) HasPendingWork() bool {
	return b.observer.hasTimers || len(b.observer.requests.unanswered()) > 0
}

// finishAll waits up to wait for the open changes, and runs the timers, unless the element at ref would vanish with them.
// It takes a round for each change that a timer sends, so that the page is seen after each answer.
func (b *Browser) finishAll(ctx context.Context, wait time.Duration, ref string) error {
	const mostRounds = 8
	hurried := true
	for round := range mostRounds {
		args := protocol.FinishPendingArgs{IDs: b.observer.requests.unanswered(), Hurry: true, Ref: ref}
		if wait > 0 && b.observer.requests.takeLongWait() {
			args.Wait = wait.Milliseconds()
		} else if round > 0 && (!hurried || !b.observer.hasTimers) {
			break
		}
		r, err := protocol.FinishPending.Run(ctx, b.sendAndSee, args)
		if err != nil {
			return err
		}
		hurried = r.Hurried
	}
	return nil
}

// finishPending ends the work of earlier calls before a step that could cut it off.
func (c *callRun) finishPending(ctx context.Context, s step) (err error) {
	// A file that earlier work brings is not this call's.
	defer func(name string) { c.downloads.saveAs = name }(c.downloads.saveAs)
	c.downloads.saveAs = ""
	switch {
	case c.ran || c.status.Dialog != nil:
		return nil
	case slices.Contains([]string{protocol.Navigate.Name, protocol.Back.Name, protocol.Tabs.Name}, s.order.Op) && c.HasPendingWork():
		err = c.finishAll(ctx, leavingWait, "")
	case s.press != nil && s.order.Op != "" && c.observer.hasTimers:
		var ref string
		if ref, err = c.refOf(ctx, s.targets); err != nil {
			return err
		}
		err = c.finishAll(ctx, 0, ref)
	default:
		return nil
	}
	c.observer.setAside()
	if errors.Is(err, ErrLost) || ctx.Err() != nil {
		return err
	}
	return c.holds.refusal // a page that was replaced meanwhile is no failure
}

// refOf returns the ref of a step's first element, if it has one. The step finds that element anew on the page as it then is.
func (c *callRun) refOf(ctx context.Context, targets []*target) (string, error) {
	if len(targets) == 0 {
		return "", nil
	}
	aimed := *targets[0]
	matches, err := c.resolve(ctx, []*target{&aimed})
	if err != nil {
		return "", err
	}
	return matches[0].Node.Ref, nil
}

// awaitFrames waits for the answers that the page's own wait does not cover, such as those to a socket's frames.
func (c *callRun) awaitFrames(ctx context.Context) error {
	isOwnAndOpen := slices.ContainsFunc(c.observer.activity.Changes, func(change Change) bool { return change.Ending == Unknown })
	ids := c.observer.requests.unanswered()
	if c.unanswered || !isOwnAndOpen || len(ids) == 0 || c.status.Dialog != nil {
		return nil
	}
	reply, err := c.sendAndSee(ctx, protocol.FinishPending.Order(&protocol.FinishPendingArgs{IDs: ids, Wait: settleWait.Milliseconds()}, nil))
	c.unanswered = reply.Settled.Unanswered
	return err
}
