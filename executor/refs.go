package executor

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// refs knows which element each ref of the last view stands for.
//
// Suppose a plan types into a row and then presses its Save button. The typing changes the row, which would
// make it another row to the matcher. So the elements of the calls to come are followed through our own changes.
type refs struct {
	// viewed is the snapshot of the last view.
	viewed *tree.Snapshot
	// followed has those of its elements that have been followed into a later snapshot.
	followed map[string]*tree.Node
	// calls has the call in hand, and then those that will follow it.
	calls []Call
	// touches are what our calls have done since the latest snapshot.
	touches []resolve.Touch
	// watch is what has been learnt since the view about numbers that move by themselves.
	watch resolve.Watch
}

// view makes the refs those of a new view.
func (r *refs) view(s *tree.Snapshot) {
	r.viewed, r.followed, r.watch = s, map[string]*tree.Node{}, resolve.Watch{}
}

// element returns what a ref stands for, or nil if the last view did not have it.
func (r *refs) element(ref string) *tree.Node {
	if followed := r.followed[ref]; followed != nil || r.viewed == nil {
		return followed
	}
	return r.viewed.ByRef(ref)
}

// touch notes what a call has just done.
func (r *refs) touch(node *tree.Node, typed bool) {
	r.touches = append(r.touches, resolve.Touch{Node: node, Typed: typed})
	if typed && node != nil {
		r.watch.TypedIn = append(r.watch.TypedIn, node.Ref)
	} else if node != nil {
		r.watch.Pressed = append(r.watch.Pressed, node)
	}
}

// follow carries the elements of the calls from one snapshot to the next, over what our own calls have changed in place.
func (r *refs) follow(from, to *tree.Snapshot) {
	touches := r.touches
	if r.touches = nil; len(touches) == 0 {
		return
	}
	var needed []string
	for _, call := range r.calls {
		for _, t := range targetsOf(call) {
			if t.Ref != "" && !slices.Contains(needed, t.Ref) && r.element(t.Ref) != nil {
				needed = append(needed, t.Ref)
			}
		}
	}
	for _, ref := range needed {
		if before, err := resolve.Again(r.element(ref), from, r.watch); err == nil {
			if after := resolve.Follow(before.Node, touches, to, r.watch); after != nil {
				r.followed[ref] = after
			}
		}
	}
}
