package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/resolve"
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
	args := object{"action": "click", "doubleClick": a.DoubleClick}
	if a.Checked != nil {
		args["checked"] = *a.Checked
	}
	if a.Button != "" {
		args["button"] = a.Button
	}
	if a.Modifiers != nil {
		args["modifiers"] = a.Modifiers
	}
	r, err := c.performUncovered(ctx, step{op: opAct, args: args, targets: []*target{&a.Target}, deed: Pressed, press: &press{}})
	if err != nil {
		return err
	}
	if reading.Dismisses(r.node, len(c.activity.Changes) > 0) {
		c.outcome.Deed = Dismissed
	}
	if r.State == nil {
		return nil
	}
	if a.Checked != nil && r.Was.Checked == nil { // a toggle that is known only by its class
		r.Was.Checked, r.State.Checked = new(slices.Contains(r.Was.Shown, "selected")), new(slices.Contains(r.State.Shown, "selected"))
	}
	if r.State.Checked != nil && r.Was.Checked != nil {
		return c.checkBox(r, a.Checked)
	}
	for _, state := range r.State.Shown {
		if !slices.Contains(r.Was.Shown, state) {
			c.outcome.add(StateChanged, "now %s", state)
		}
	}
	return nil
}

// checkBox fails a click that left its box as it was.
func (c *callRun) checkBox(r result, want *bool) error {
	was, is := *r.Was.Checked, *r.State.Checked
	state := map[bool]string{true: "checked", false: "unchecked"}[is]
	switch {
	case was != is:
		c.outcome.add(ValueSet, "now %s", state)
		c.outcome.Deed = Filled
	case want != nil && *want == is, want == nil && is && r.node.Role == "radio":
		c.outcome.add(Informational, "already %s", state)
		c.outcome.Deed = ""
	case !c.changed || want != nil && !c.hasAsked():
		return fmt.Errorf("the click had no effect: %s is still %s", resolve.Identify(r.node), state)
	default:
		return nil
	}
	c.outcome.Checked = &is
	return nil
}

// hasAsked reports whether the page has answered a call with a question.
func (c *callRun) hasAsked() bool {
	return slices.ContainsFunc(c.activity.Appeared, func(line string) bool { return strings.ContainsAny(line, "?？") })
}

// performUncovered is perform for a step on an element. A call by identity was written for
// another day's page, which may not have had the notice that now lies over the element.
func (c *callRun) performUncovered(ctx context.Context, s step) (result, error) {
	aimed := len(c.outcome.Targets)
	r, err := c.perform(ctx, s)
	if s.targets[0].identity == nil || !failedAs(err, failureCovered) || c.closeNotice(ctx) != nil {
		return r, err
	}
	c.outcome.Targets, c.outcome.Sightings, s.targets[0].node = c.outcome.Targets[:aimed], c.outcome.Sightings[:aimed], nil
	return c.perform(ctx, s)
}

// closeNotice closes what lies over the page, and declines it where it can.
func (c *callRun) closeNotice(ctx context.Context) error {
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	button := reading.Dismisser(c.now)
	if button == nil {
		return errors.New("it has no button to close it")
	}
	_, err := c.perform(ctx, step{op: opAct, args: object{"action": "click"}, targets: []*target{{node: button, Target: resolve.Target{Ref: button.Ref}}}, press: &press{}})
	c.outcome.add(Informational, "first closed a notice with %q", button.Label())
	return err
}

type targetArgs struct {
	Target target `json:"target"`
}

func hover(ctx context.Context, c *callRun, a *targetArgs) error {
	_, err := c.performUncovered(ctx, step{op: opAct, args: object{"action": "hover"}, targets: []*target{&a.Target}})
	c.outdated = true // styles alone may have opened a menu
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
	r, err := c.perform(ctx, step{op: opAct, args: object{"action": "drag", "byX": a.ByX, "byY": a.ByY}, targets: targets, deed: Pressed, press: &press{}})
	switch {
	case err != nil || r.Place == nil || !a.EndTarget.given():
	case *r.Place != "":
		c.outcome.add(PageChanged, "it is now %s", *r.Place)
	case !c.hasAnswered():
		return fmt.Errorf("the drag had no effect: %s is where it was", resolve.Identify(r.node))
	}
	return err
}

type pointArgs struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func clickAt(ctx context.Context, c *callRun, a *pointArgs) error {
	_, err := c.perform(ctx, step{op: opMouse, args: object{"x": a.X, "y": a.Y, "click": true}, deed: Pressed, press: &press{X: &a.X, Y: &a.Y}})
	return err
}

func moveTo(ctx context.Context, c *callRun, a *pointArgs) error {
	_, err := c.perform(ctx, step{op: opMouse, args: object{"x": a.X, "y": a.Y}})
	return err
}

type lineArgs struct {
	StartX float64 `json:"startX"`
	StartY float64 `json:"startY"`
	EndX   float64 `json:"endX"`
	EndY   float64 `json:"endY"`
}

func dragBetween(ctx context.Context, c *callRun, a *lineArgs) error {
	args := object{"x": a.StartX, "y": a.StartY, "to": pointArgs{a.EndX, a.EndY}}
	_, err := c.perform(ctx, step{op: opMouse, args: args, deed: Pressed, press: &press{X: &a.StartX, Y: &a.StartY}})
	return err
}
