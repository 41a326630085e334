package nodes

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// maxRejections is how often a claim to have passed goes back to the model. One more does if it was a guess at what tasks would show.
const maxRejections = 2

// rejectedFinish begins the notice that tells the model so.
const rejectedFinish = "Your finish was rejected: "

// weigh ends the run with the plan's finish, unless that claims a success that the site does not back.
func (r *run) weigh(ctx context.Context, s *State) error {
	if err := r.afterCall(ctx); err != nil {
		return err
	}
	if s.hasHeld() && s.Finish.Status == planner.Passed { // no page can back that claim
		r.endEarly(ctx, s)
		return nil
	}
	finish := *s.Finish
	s.Finish = nil
	m := r.machine(s)
	onAPart := m.CheckListsInFinish(finish)
	data := finish.Data
	written, unfilled := m.FillFinish(&finish)
	if s.Memo.WrittenAnswer, s.Memo.WrittenData = written, nil; !bytes.Equal(data, finish.Data) {
		s.Memo.WrittenData = data
	}
	if shape.IsEmpty(shape.Decode(finish.Data)) && len(s.Extracted) > 0 {
		finish.Data = m.Exportable(finish.Status)
	}
	if finish.Status != planner.Passed {
		s.Answer, s.Data = finish.Answer, finish.Data
		s.end(ctx, finish.Status, s.lastCause().Wrap(errors.New(cmp.Or(finish.Answer, "the model gave up"))))
		return nil
	}

	needsAccount := finish.Checked && finish.Answer == ""
	if needsAccount {
		finish.Answer = s.account()
	}
	notify, undecided := m.Notifies(r.Notify, finish)
	err := cmp.Or(unfilled, m.CheckItems(), onAPart, undecided)
	if err == nil {
		err = r.prove(ctx, s, &finish)
	}
	if needsAccount { // again, since the proof has waited for late changes
		finish.Answer = s.account()
	}
	if held := s.Memo.Program.Held(); r.isDry() && len(held) > 0 && !fatal(ctx, err) { // a timer has sent it after the last task
		if err = r.judgeHeld(s, held); cause.Of(err).Kind == cause.DryRun {
			r.stopAtHeld(ctx, s)
		} else {
			s.end(ctx, planner.Failed, err)
		}
		return nil
	}
	if err != nil {
		err = cmp.Or(r.noticeLateSignOut(ctx, s, err), err)
	}
	switch {
	case fatal(ctx, err):
		return err
	case s.park(ctx), s.Memo.SignIns.Ended != nil:
	case err == nil:
		s.Answer, s.Data, s.Notify = s.withCaveat(withSources(finish.Answer, s)), finish.Data, notify && !r.isDry()
		s.Verified, s.Memo.PageQuotes = slices.Concat(r.Expect, finish.Evidence), r.onlyOnThePage(ctx, s, finish.Evidence)
		s.end(ctx, planner.Passed, nil)
	case s.Memo.Rejections > maxRejections, s.Memo.Rejections == maxRejections && !s.Memo.FinishIsEarly:
		s.end(ctx, planner.Failed, fmt.Errorf("the model claimed success, but %w", err))
	default:
		s.Memo.Rejections++
		s.Memo.Rejected, s.Memo.RejectedFor = err.Error(), cause.Of(err)
		s.Notices = immutable.Append(s.Notices, fmt.Sprintf(rejectedFinish+"%v. If the work is done, do not repeat it, and quote what shows that. Otherwise mend it, or finish as failed.", err))
		r.progress(Progress{Kind: Warned, Text: "finish rejected: " + err.Error()})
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
			index := ledger.Named(s.Extracted, entry.Written.As)
			isRead := index >= 0 && s.Extracted[index].Exact && ledger.ItemsOf(shape.Decode(s.Extracted[index].Data)) != nil
			return isRead && (s.frame().Proof.Last == nil || len(s.Items) > s.Memo.Program.FirstItem || string(s.Extracted[index].Data) == "[]") &&
				!slices.ContainsFunc(entry.Calls, func(c CallRecord) bool {
					return slices.ContainsFunc(c.Changes, func(change executor.Change) bool { return !change.Lookup })
				})
		default:
			return false
		}
	}
	return false
}

func (s *State) account() string { return ledger.Account(s.Extracted, s.Outcomes(), s.Changes()) }

// lastCause returns the cause of what most likely made the planner give up.
func (s *State) lastCause() Cause {
	if s.Memo.RejectedFor.Kind != "" {
		return s.Memo.RejectedFor
	}
	for _, entry := range slices.Backward(s.goalsLedger()) {
		if entry.Error != "" && entry.Cause.Kind != cause.WaitsForPerson && (!entry.Undone || entry.Cause.Kind != cause.SignedOut || entry.Otherwise != "") {
			return entry.Cause
		}
	}
	return Cause{}
}

// goalsLedger returns the history of the current goal.
func (s *State) goalsLedger() []Entry { return ledger.OfLastGoal(s.history()) }

func (r *run) prove(ctx context.Context, s *State, finish *planner.Finish) error {
	finish.Evidence = proof.Quotes(finish.Evidence)
	if err := r.awaitProof(ctx, s, finish); err != nil {
		return err
	}
	if err := r.checkSources(ctx, s, finish); err != nil {
		return err
	}
	if err := r.fitSchema(finish); err != nil || !r.Judge {
		return err
	}
	return r.judge(ctx, s, "The goal has been reached, and this answer is right: "+finish.Answer)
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
