package graph

import "context"

// Subgraph returns a node that runs g on the state that in makes, and gives out
// its final state. The subgraph's events, questions and effects are the outer
// run's, and a stored run goes on from the subgraph's last finished step. Its
// function may also be a branch of a [Map] or a [FanOut].
func Subgraph[S, Sub any](g *Graph[Sub], in func(S) Sub, out func(S, Sub) S) NodeFunc[S] {
	if g == nil || in == nil || out == nil {
		return nil // which Compile reports
	}
	type progress struct {
		position[Sub]
		Fingerprint string `json:"fingerprint"`
	}
	return func(ctx context.Context, state S) (S, error) {
		s := scopeOf(ctx).claim(ctx, "graph", "")
		var stored progress
		found, err := s.journal.recall(s.address(), &stored)
		if !found {
			stored.position = position[Sub]{State: in(state), Next: Start}
		} else if err == nil {
			err = g.accepts(stored.Fingerprint, stored.Next, s.execution)
		}
		if err != nil {
			return state, err
		}
		var save func(position[Sub]) error
		if s.journal != nil {
			save = func(at position[Sub]) error { return s.journal.remember(ctx, s.address(), progress{at, g.fingerprint}) }
		}
		final, err := g.walk(ctx, s.execution, s, stored.position, save)
		if err != nil {
			return state, err
		}
		return out(state, final), nil
	}
}
