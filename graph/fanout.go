package graph

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
)

// Map returns a node that works on each of the state's items side by side, at most
// limit at a time or with 0 all at once, and gives join the results in the items'
// order. Items must be the same each time that it is called on one state.
//
// A failure cancels the other branches; a question does not. In a stored run, a
// finished branch is not run again, so its result must survive JSON.
func Map[S, In, Out any](limit int, items func(S) []In, work func(context.Context, In) (Out, error), join func(S, []Out) S) NodeFunc[S] {
	if items == nil || work == nil || join == nil {
		return nil // which Compile reports
	}
	return func(ctx context.Context, state S) (S, error) {
		inputs := items(state)
		results, err := sideBySide(ctx, limit, len(inputs), strconv.Itoa, func(ctx context.Context, i int) (Out, error) { return work(ctx, inputs[i]) })
		if err != nil {
			return state, err
		}
		return join(state, results), nil
	}
}

// A Branch is one named part of a [FanOut].
type Branch[S, Out any] struct {
	Name string
	Run  func(context.Context, S) (Out, error)
}

// FanOut is [Map] over fixed branches. All get the same state, so none may write to its maps or slices.
func FanOut[S, Out any](limit int, branches []Branch[S, Out], join func(S, []Out) S) NodeFunc[S] {
	branches = slices.Clone(branches)
	if join == nil || slices.ContainsFunc(branches, func(b Branch[S, Out]) bool { return b.Run == nil }) {
		return nil // which Compile reports
	}
	return func(ctx context.Context, state S) (S, error) {
		name := func(i int) string { return branches[i].Name }
		results, err := sideBySide(ctx, limit, len(branches), name, func(ctx context.Context, i int) (Out, error) { return branches[i].Run(ctx, state) })
		if err != nil {
			return state, err
		}
		return join(state, results), nil
	}
}

func sideBySide[Out any](ctx context.Context, limit, n int, name func(int) string, work func(context.Context, int) (Out, error)) ([]Out, error) {
	if limit <= 0 {
		limit = n
	}
	outer := scopeOf(ctx)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	results, errs, slots := make([]Out, n), make([]error, n), make(chan struct{}, limit)
	var group sync.WaitGroup
	for i := 0; i < n && ctx.Err() == nil; i++ {
		branch := outer.claim(ctx, "branch", name(i))
		branch.name = name(i)
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			results[i], errs[i] = runBranch(branch, func() (Out, error) { return work(branch, i) })
			if errs[i] != nil && !isWaiting(errs[i]) {
				cancel(errs[i])
			}
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	var questions []Question
	for _, err := range errs {
		if errors.Is(err, ErrPaused) {
			return nil, err
		}
		if interrupt, ok := errors.AsType[*Interrupt](err); ok {
			questions = append(questions, interrupt.Questions...)
		}
	}
	if questions != nil {
		return nil, &Interrupt{questions}
	}
	return results, nil
}

func runBranch[Out any](s *scope, work func() (Out, error)) (_ Out, err error) {
	defer catch(s.name, &err)
	var done struct {
		Result Out `json:"result"`
	}
	if found, err := s.journal.recall(s.address(), &done); found || s.Err() != nil {
		return done.Result, errors.Join(err, s.Err())
	}
	if done.Result, err = work(); err != nil {
		return done.Result, &NodeError{Node: s.name, Err: err}
	}
	return done.Result, s.journal.remember(s, s.address(), done)
}
