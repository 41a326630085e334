package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

func pointerTools() []*declaration {
	commits := Traits{Commits: true}
	withVision := func(c Config) bool { return c.Vision }
	return []*declaration{
		declare(declaration{name: "browser_click", about: "checked sets any box or switch to that state", traits: commits}, click),
		declare(declaration{name: "browser_hover"}, hover),
		declare(declaration{name: "browser_drag", about: "onto an element, or by pixels", traits: commits}, drag),
		declare(declaration{name: "browser_mouse_click_xy", about: "in the screenshot's pixels", traits: commits, offeredIf: withVision}, clickAt),
		declare(declaration{name: "browser_mouse_move_xy", offeredIf: withVision}, moveTo),
		declare(declaration{name: "browser_mouse_drag_xy", traits: commits, offeredIf: withVision}, dragBetween),
	}
}

type clickArgs struct {
	Target      target    `json:"target"`
	Checked     *bool     `json:"checked,omitempty"`
	DoubleClick bool      `json:"doubleClick,omitempty"`
	Button      keyword   `json:"button,omitempty" enum:"left right"`
	Modifiers   []keyword `json:"modifiers,omitempty" unlisted:""`
}

func click(ctx context.Context, c *callRun, a *clickArgs) error {
	args := &protocol.ClickArgs{Checked: a.Checked, DoubleClick: a.DoubleClick, Button: string(a.Button)}
	for _, modifier := range a.Modifiers {
		args.Modifiers = append(args.Modifiers, string(modifier))
	}
	var r protocol.ActResult
	s := step{order: protocol.Click.Order(args, &r), targets: []*target{&a.Target}, interaction: Pressed, press: &press{}}
	if err := c.performUncovered(ctx, s); err != nil {
		return err
	}
	if reading.Dismisses(a.Target.node, len(c.observer.activity.Changes) > 0) {
		c.outcome.Interaction = Dismissed
	}
	if r.State == nil {
		return nil
	}
	if a.Checked != nil && r.Was.Checked == nil { // a toggle that is known only by its class
		r.Was.Checked, r.State.Checked = new(slices.Contains(r.Was.Shown, "selected")), new(slices.Contains(r.State.Shown, "selected"))
	}
	if r.State.Checked != nil && r.Was.Checked != nil {
		return c.checkBox(a.Target.node, r, a.Checked)
	}
	for _, state := range r.State.Shown {
		if !slices.Contains(r.Was.Shown, state) {
			c.outcome.add(StateChanged, "now %s", state)
		}
	}
	return nil
}

// checkBox fails a click that left its box as it was.
func (c *callRun) checkBox(box *tree.Node, r protocol.ActResult, want *bool) error {
	was, is := *r.Was.Checked, *r.State.Checked
	state := map[bool]string{true: "checked", false: "unchecked"}[is]
	switch {
	case was != is:
		c.outcome.add(ValueSet, "now %s", state)
		c.outcome.Interaction = Filled
	case want != nil && *want == is, want == nil && is && box.Role == "radio":
		c.outcome.add(Informational, "already %s", state)
		c.outcome.Interaction = ""
	case !c.changed || want != nil && !c.hasAsked():
		return fmt.Errorf("the click had no effect: %s is still %s", resolve.Identify(box), state)
	default:
		return nil
	}
	c.outcome.Checked = &is
	return nil
}

// hasAsked reports whether the page has answered a call with a question.
func (c *callRun) hasAsked() bool {
	return slices.ContainsFunc(c.observer.activity.Appeared, func(line string) bool { return strings.ContainsAny(line, "?？") })
}

// performUncovered is perform for a step on an element. A call by identity was written for
// another day's page, which may not have had the notice that now lies over the element.
func (c *callRun) performUncovered(ctx context.Context, s step) error {
	aimed := len(c.outcome.Targets)
	err := c.perform(ctx, s)
	if s.targets[0].identity == nil || !protocol.FailedAs(err, protocol.Covered) || c.closeNotice(ctx) != nil {
		return err
	}
	c.outcome.keepTargets(aimed)
	s.targets[0].node = nil
	return c.perform(ctx, s)
}

// closeNotice closes what lies over the page, and declines it where it can.
func (c *callRun) closeNotice(ctx context.Context) error {
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	button := reading.Dismisser(c.snapshots.latest)
	if button == nil {
		return errors.New("it has no button to close it")
	}
	err := c.perform(ctx, clickOn(button))
	c.outcome.add(Informational, "first closed a notice with %q", button.Label())
	return err
}

// clickOn returns the step that clicks an element which the executor has found by itself.
func clickOn(n *tree.Node) step {
	aim := &target{node: n, Target: resolve.Target{Ref: n.Ref}}
	return step{order: protocol.Click.Order(nil, nil), targets: []*target{aim}, press: &press{}}
}

type targetArgs struct {
	Target target `json:"target"`
}

func hover(ctx context.Context, c *callRun, a *targetArgs) error {
	err := c.performUncovered(ctx, step{order: protocol.Hover.Order(nil, nil), targets: []*target{&a.Target}})
	c.snapshots.outdated = true // styles alone may have opened a menu
	return err
}

type dragArgs struct {
	StartTarget target  `json:"startTarget"`
	EndTarget   target  `json:"endTarget,omitzero"`
	ByX         float64 `json:"byX,omitempty"`
	ByY         float64 `json:"byY,omitempty"`
}

func drag(ctx context.Context, c *callRun, a *dragArgs) error {
	if !a.EndTarget.given() && a.ByX == 0 && a.ByY == 0 {
		return errors.New("browser_drag needs endTarget, or byX or byY")
	}
	targets := append([]*target{&a.StartTarget}, a.EndTarget.optional()...)
	var r protocol.DragResult
	err := c.perform(ctx, step{order: protocol.Drag.Order(&protocol.DragArgs{ByX: a.ByX, ByY: a.ByY}, &r), targets: targets, interaction: Pressed, press: &press{}})
	switch {
	case err != nil || r.Place == nil || !a.EndTarget.given():
	case *r.Place != "":
		c.outcome.add(PageChanged, "it is now %s", *r.Place)
	case !c.hasAnswered():
		return fmt.Errorf("the drag had no effect: %s is where it was", resolve.Identify(a.StartTarget.node))
	}
	return err
}

func clickAt(ctx context.Context, c *callRun, a *protocol.Position) error {
	return c.perform(ctx, step{order: protocol.Mouse.Order(&protocol.MouseArgs{At: *a, Click: true}, nil), interaction: Pressed, press: &press{At: a}})
}

func moveTo(ctx context.Context, c *callRun, a *protocol.Position) error {
	return c.perform(ctx, step{order: protocol.Mouse.Order(&protocol.MouseArgs{At: *a}, nil)})
}

type lineArgs struct {
	StartX float64 `json:"startX"`
	StartY float64 `json:"startY"`
	EndX   float64 `json:"endX"`
	EndY   float64 `json:"endY"`
}

func dragBetween(ctx context.Context, c *callRun, a *lineArgs) error {
	args := &protocol.MouseArgs{At: protocol.Position{X: a.StartX, Y: a.StartY}, DragTo: &protocol.Position{X: a.EndX, Y: a.EndY}}
	return c.perform(ctx, step{order: protocol.Mouse.Order(args, nil), interaction: Pressed, press: &press{At: &args.At}})
}
