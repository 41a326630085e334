package executor

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// hit is what the page says that a click or a key would set off.
type hit struct {
	Role, Name, URL string
	Own             bool // it is the element that was aimed at
	Form            []Field
	Posts           bool
}

// ask gives the gate the call, with the elements that it aims at.
func (p *passage) ask(ctx context.Context, resolved Resolved, matches ...resolve.Match) error {
	resolved.Call, resolved.URL, resolved.Targets = p.call, p.status.URL, identities(matches)
	p.outcome.Targets = append(p.outcome.Targets, resolved.Targets...)
	if p.gate == nil {
		return nil
	}
	return p.gate(ctx, resolved)
}

func identities(matches []resolve.Match) []Identity {
	var ids []Identity
	for _, m := range matches {
		ids = append(ids, Identity(resolve.Identify(m.Node)))
	}
	return ids
}

// admit asks about a call that sets no control off.
func (p *passage) admit(ctx context.Context, matches ...resolve.Match) error {
	return p.ask(ctx, Resolved{}, matches...)
}

// admitAction asks about an action on elements. It returns false if the page has moved on.
func (p *passage) admitAction(ctx context.Context, action string, matches []resolve.Match) (bool, error) {
	var where object
	switch action {
	case "click", "drag":
		where = object{}
	case "press":
		where = activation(p.args.Key)
	}
	if where != nil {
		where["ref"] = matches[len(matches)-1].Node.Ref
	}
	return p.admitHit(ctx, where, matches...)
}

// slowGate is how long a gate may take before the page is asked again what the call would do.
const slowGate = 200 * time.Millisecond

// admitHit asks about a click or a key, with what the page says that it will set off.
func (p *passage) admitHit(ctx context.Context, where object, matches ...resolve.Match) (bool, error) {
	if where == nil || p.gate == nil {
		return true, p.admit(ctx, matches...)
	}
	r, err := p.op(ctx, "inspect", where)
	if err != nil || r.Stale {
		return false, err
	}
	resolved := Resolved{}
	if h := r.Hit; h != nil {
		resolved = Resolved{Hit: p.identify(h, matches), Form: h.Form, Posts: h.Posts}
	}
	asked := time.Now()
	if err := p.ask(ctx, resolved, matches...); err != nil || time.Since(asked) < slowGate {
		return true, err
	}
	// A stale element is found again by its row; a form must still hold what the yes was for.
	later, err := p.op(ctx, "inspect", where)
	if err == nil && r.Hit != nil && !reflect.DeepEqual(r.Hit, later.Hit) && (!later.Stale || len(r.Hit.Form) > 0) {
		err = errors.New("the page changed while the call waited to be approved, so it was not made")
	}
	return true, err
}

// identify gives a hit the identity that a click on it would have.
func (p *passage) identify(h *hit, matches []resolve.Match) Identity {
	if h.Own && len(matches) > 0 {
		return identities(matches[len(matches)-1:])[0]
	}
	id := Identity{Role: h.Role, Name: h.Name}
	if p.now != nil {
		if m, err := resolve.Named(resolve.Target{Role: h.Role, Name: h.Name}, p.now); err == nil {
			return Identity(resolve.Identify(m.Node))
		}
	}
	return id
}

// admitAddress asks about going to an address, as about a click on the page's link to it.
func (p *passage) admitAddress(ctx context.Context, address string, matches ...resolve.Match) error {
	if !p.allows(address) {
		return fenced(address)
	}
	if _, err := p.config.Secrets.reveal(address, address, escapeInURL); err != nil {
		return err
	}
	resolved, links := Resolved{}, matches
	if len(links) == 0 && p.seen != nil {
		bare, _, _ := strings.Cut(address, "#")
		if i := slices.IndexFunc(p.seen.Nodes, func(n *tree.Node) bool { return n.Role == "link" && n.URL == bare && bare != p.seen.URL }); i >= 0 {
			links = []resolve.Match{{Node: p.seen.Nodes[i]}}
		}
	}
	if len(links) > 0 {
		resolved.Hit = identities(links)[0]
	}
	return p.ask(ctx, resolved, matches...)
}
