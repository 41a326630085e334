package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// maxRejections is how often a claim to have passed goes back to the model. One more does if it was a guess at what tasks would show.
const maxRejections = 2

// weigh ends the run with the plan's finish, unless that claims a success that the site does not back.
func (r *run) weigh(ctx context.Context, s *State) error {
	if err := r.afterCall(ctx); err != nil {
		return err
	}
	finish := *s.Finish
	s.Finish = nil
	onAPart := r.checkListsInFinish(s, finish)
	unfilled := r.fillFinish(s, &finish)
	if shape.IsEmpty(shape.Decode(finish.Data)) && len(s.Extracted) > 0 {
		finish.Data = s.exportable(finish.Status)
	}
	if finish.Status != planner.Passed {
		s.Answer, s.Data = finish.Answer, finish.Data
		s.end(ctx, finish.Status, s.lastCause().Wrap(errors.New(cmp.Or(finish.Answer, "the model gave up"))))
		return nil
	}

	err := cmp.Or(unfilled, s.checkComplete(), onAPart)
	if err == nil {
		err = r.prove(ctx, s, &finish)
	}
	switch {
	case fatal(ctx, err):
		return err
	case s.park(ctx):
	case err == nil:
		s.Answer, s.Data = withSources(finish.Answer, s), finish.Data
		s.Verified, s.Shown = slices.Concat(r.Expect, finish.Evidence), r.onlyOnThePage(ctx, s, finish.Evidence)
		s.end(ctx, planner.Passed, nil)
	case s.Memo.Rejections > maxRejections, s.Memo.Rejections == maxRejections && !s.Memo.Foreseen:
		s.end(ctx, planner.Failed, fmt.Errorf("the model claimed success, but %w", err))
	default:
		s.Memo.Rejections++
		s.Memo.Rejected, s.Memo.RejectedFor = err.Error(), cause.Of(err)
		s.Notices = appended(s.Notices, fmt.Sprintf("Your finish was rejected: %v. If the work is done, do not repeat it, and quote what shows that. Otherwise mend it, or finish as failed.", err))
		r.progress(Progress{Kind: Warned, Text: "finish rejected: " + err.Error()})
	}
	return nil
}

// checkComplete keeps a run from passing on a part of its work.
func (s *State) checkComplete() error {
	if open := s.openItems(); len(open) > 0 {
		return notDone(open)
	}
	return nil
}

// isBackedByProgram reports whether a finish needs no quote. That is so if the last thing that the
// run did was to read a named list, or to go through one and find nothing to do.
func (s *State) isBackedByProgram() bool {
	for _, entry := range slices.Backward(s.goalsLedger()) {
		switch {
		case entry.Error != "" || entry.Written == nil:
			return false
		case entry.Written.ForEach != "": // the entries of any item that was tried stand before it
		case entry.Written.As != "":
			index := s.named(entry.Written.As)
			isRead := index >= 0 && s.Extracted[index].Exact && itemsOf(shape.Decode(s.Extracted[index].Data)) != nil
			return isRead && (s.Memo.Proof.Last == nil || len(s.Items) > s.Memo.FirstItem || string(s.Extracted[index].Data) == "[]") &&
				!slices.ContainsFunc(entry.Calls, func(c CallRecord) bool {
					return slices.ContainsFunc(c.Changes, func(change executor.Change) bool { return !change.Lookup })
				})
		default:
			return false
		}
	}
	return false
}

// lastCause returns the cause of what most likely made the planner give up.
func (s *State) lastCause() Cause {
	if s.Memo.RejectedFor.Kind != "" {
		return s.Memo.RejectedFor
	}
	for _, entry := range slices.Backward(s.goalsLedger()) {
		if entry.Error != "" && entry.Cause.Kind != cause.WaitsForPerson {
			return entry.Cause
		}
	}
	return Cause{}
}

// goalsLedger returns the entries of the current goal.
func (s *State) goalsLedger() []Entry {
	for i, entry := range slices.Backward(s.Ledger) {
		if entry.Type == goalEntry {
			return s.Ledger[i+1:]
		}
	}
	return s.Ledger
}

func (r *run) prove(ctx context.Context, s *State, finish *planner.Finish) error {
	finish.Evidence = proof.Quotes(finish.Evidence)
	if err := r.awaitProof(ctx, s, finish); err != nil {
		return err
	}
	if err := r.checkSources(ctx, s, finish.Answer); err != nil {
		return err
	}
	if err := r.fitSchema(finish); err != nil || !r.Judge {
		return err
	}
	return r.judge(ctx, s, "The goal has been reached, and this answer is right: "+finish.Answer)
}

// flatten returns the strings in data, in order.
func flatten(data json.RawMessage) string {
	var b strings.Builder
	shape.Rewrite(shape.Decode(data), func(text string) string {
		b.WriteString(text + " ")
		return text
	})
	return b.String()
}

// fitSchema validates the finish's data, also in the forms that a closed schema forces on a model.
func (r *run) fitSchema(finish *planner.Finish) error {
	if r.Schema == nil {
		return nil
	}
	schema, err := shape.Compile(r.Schema)
	if err != nil {
		return err
	}
	value := shape.Decode(finish.Data)
	forms := []json.RawMessage{shape.Encode(value), shape.Encode(shape.Unwrapped(value, shape.Decode(r.Schema)))}
	for _, form := range forms {
		if schema.Validate(form) == nil {
			finish.Data = form
			return nil
		}
	}
	return fmt.Errorf("its data does not fit the schema: %w", schema.Validate(forms[0]))
}
