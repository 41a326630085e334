package executor

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A press is a click or a key. The page is asked what it would set off.
type press = protocol.InspectArgs

// slowGate is how long a gate may take before the page is asked again what the call would do.
const slowGate = 200 * time.Millisecond

// approve gives the gate the call, with its elements and what it will set off. A refusal is an error.
// If the page has moved on, the gate is not asked, and judged is false.
func (c *callRun) approve(ctx context.Context, s step, matches []resolve.Match) (judged bool, _ error) {
	resolved := Resolved{Call: c.call, URL: c.status.URL, Hit: s.hit}
	resolved.ByOtherCell = slices.ContainsFunc(s.targets, func(t *target) bool { return t.byOtherCell })
	for _, m := range matches {
		resolved.Targets = append(resolved.Targets, Identity(resolve.Identify(m.Node)))
	}
	if s.opens != "" {
		resolved.Opens, resolved.Hit = s.opens, c.linkTo(s.opens, resolved.Targets)
	}
	var first protocol.InspectResult
	if s.press != nil && c.options.Gate != nil {
		var err error
		if first, err = c.inspect(ctx, *s.press, matches); err != nil || first.Stale {
			return false, err
		}
		c.describe(&resolved, first.Hit)
		if len(matches) > 0 && resolved.Dialog == nil {
			resolved.Around = resolve.Around(matches[0].Node)
		}
	}
	c.outcome.Targets = append(c.outcome.Targets, resolved.Targets...)
	for _, m := range matches {
		c.outcome.aimed = append(c.outcome.aimed, m.Node)
	}
	if c.options.Gate == nil {
		return true, nil
	}

	asked := time.Now()
	if err := c.askGate(ctx, resolved, s.picks); err != nil || first.Hit == nil || time.Since(asked) < slowGate {
		return true, err
	}
	// A stale element is found again by its row. A form must still hold what the yes was for.
	later, err := c.inspect(ctx, *s.press, matches)
	if err == nil && !isSameHit(first.Hit, later.Hit) && (!later.Stale || len(first.Hit.Form) > 0) {
		err = errors.New("the page changed while the call waited to be approved, so it was not made")
	}
	return true, err
}

// askGate puts a call to the gate, and then each item that it picks, as a click on that item would be put.
func (c *callRun) askGate(ctx context.Context, resolved Resolved, picks []string) error {
	err := c.options.Gate(ctx, resolved)
	for _, name := range picks {
		if err == nil {
			resolved.Hit.Role, resolved.Hit.Name = "link", name
			err = c.options.Gate(ctx, resolved)
		}
	}
	return err
}

func isSameHit(h, other *protocol.Hit) bool {
	return other != nil && h.Name == other.Name && h.Role == other.Role && h.Link == other.Link && slices.Equal(h.Form, other.Form) && reflect.DeepEqual(h.Dialog, other.Dialog)
}

func (c *callRun) inspect(ctx context.Context, p press, matches []resolve.Match) (protocol.InspectResult, error) {
	if len(matches) > 0 {
		p.Ref = matches[len(matches)-1].Node.Ref
	}
	return protocol.Inspect.Run(ctx, c.send, p)
}

// describe puts a hit into the call, with the identity that a click on it would have.
func (c *callRun) describe(resolved *Resolved, h *protocol.Hit) {
	if h == nil {
		return
	}
	resolved.Hit, resolved.Posts, resolved.Dialog = Identity{Role: h.Role, Name: h.Name}, h.Posts, (*Dialog)(h.Dialog)
	resolved.Action, resolved.Link, resolved.Opens = h.Action, h.Link, cmp.Or(resolved.Opens, h.Link)
	if h.Link != "" && c.snapshots.latest != nil && c.viewer.results.AreOn(c.snapshots.latest) {
		resolved.Opens = serp.Unwrap(h.Link)
	}
	for _, field := range h.Form {
		resolved.Form = append(resolved.Form, Field(field))
	}
	if h.Own && len(resolved.Targets) > 0 {
		resolved.Hit = resolved.Targets[len(resolved.Targets)-1]
	} else if c.snapshots.latest != nil {
		if m, err := resolve.Named(resolve.Target{Role: h.Role, Name: h.Name}, c.snapshots.latest); err == nil {
			resolved.Hit = Identity(resolve.Identify(m.Node))
		}
	}
}

// Identify describes the element that a ref of the last view stands for. It reports false for any other text.
func (b *Browser) Identify(ref string) (Identity, bool) {
	node := b.refs.element(ref)
	if node == nil {
		return Identity{}, false
	}
	return Identity(resolve.Identify(node)), true
}

// linkTo returns the page's link to an address, since to go there is as good as a click on that link.
func (c *callRun) linkTo(address string, targets []Identity) Identity {
	if len(targets) > 0 {
		return targets[0]
	}
	bare, _, _ := strings.Cut(address, "#")
	if c.refs.viewed == nil || bare == c.refs.viewed.URL {
		return Identity{}
	}
	if i := slices.IndexFunc(c.refs.viewed.Nodes, func(n *tree.Node) bool { return n.Role == "link" && n.URL == bare }); i >= 0 {
		return Identity(resolve.Identify(c.refs.viewed.Nodes[i]))
	}
	return Identity{}
}
