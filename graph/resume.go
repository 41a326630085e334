package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Resume goes on with a stored run, and returns as [Graph.Run] does. It takes the
// run over: a process that still has it fails with [ErrConflict] at its next
// write, and so before its next effect. Of a run that has ended it returns the final state.
func (g *Graph[S]) Resume(ctx context.Context, store Store, run string, options ...RunOption) (S, error) {
	return g.resume(ctx, store, run, newExecution(options))
}

func (g *Graph[S]) resume(ctx context.Context, store Store, run string, x *execution) (S, error) {
	at, err := g.load(ctx, store, run, x)
	if err != nil {
		return at.State, fmt.Errorf("resume run %q: %w", run, err)
	}
	return g.walk(ctx, x, nil, at, saver[S](ctx, x))
}

// load reads the run's position and journal, applies the options, and claims the run.
func (g *Graph[S]) load(ctx context.Context, store Store, run string, x *execution) (at position[S], err error) {
	c, err := store.Latest(ctx, run)
	if err == nil {
		err = c.readable()
	}
	if err != nil {
		return at, err
	}
	if at.Step, at.Next = c.Step, c.Next; x.next != "" {
		at.Next, c.Journal, c.Questions = x.next, nil, nil
	}
	if err := errors.Join(g.accepts(c.Fingerprint, at.Next, x), g.checkBreaks(x.runOptions)); err != nil {
		return at, err
	}
	if err := json.Unmarshal(c.State, &at.State); err != nil {
		return at, fmt.Errorf("its state does not fit this graph's type: %w", err)
	}
	if x.update != nil {
		update, ok := x.update.(func(S) S)
		if !ok {
			return at, fmt.Errorf("WithUpdate was given a %T, and the state is a %T", x.update, at.State)
		}
		at.State = update(at.State)
		if c.State, err = encodeState(x.runOptions, at.State); err != nil {
			return at, err
		}
	}
	c.Fingerprint, c.Next = g.fingerprint, at.Next
	x.journal = &journal{store: store, checkpoint: c}
	if c.Journal != nil {
		if err := json.Unmarshal(c.Journal, &x.journal.entries); err != nil {
			return at, err
		}
	}
	if err := x.journal.answer(x.answers); err != nil || at.Next == End && x.update == nil && x.next == "" {
		return at, err
	}
	return at, x.journal.write(ctx)
}

func (g *Graph[S]) accepts(fingerprint, next string, x *execution) error {
	if fingerprint != g.fingerprint && !x.changedGraph {
		return fmt.Errorf("%w; resume with the graph that it had, or migrate with WithChangedGraph", ErrGraphChanged)
	}
	if next != End && g.nodes[next] == nil {
		return fmt.Errorf("%w: it has no node %q to go on at; name one with WithNext", ErrGraphChanged, next)
	}
	return nil
}

// answer moves questions from the checkpoint into the journal, with their answers.
func (j *journal) answer(answers []answer) error {
	for _, a := range answers {
		open := j.checkpoint.Questions
		i := slices.IndexFunc(open, func(q Question) bool { return q.ID == a.id || a.id == "" && len(open) == 1 })
		if i < 0 {
			return fmt.Errorf("the answer to %q fits none of its %d open questions; give the ID of one", a.id, len(open))
		}
		data, err := json.Marshal(a.value)
		if err != nil {
			return fmt.Errorf("the answer to %q: %w", open[i].ID, err)
		}
		j.set(open[i].ID, data)
		j.checkpoint.Questions = slices.Delete(open, i, i+1)
	}
	return nil
}
