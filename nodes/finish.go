package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

const (
	// maxRejections is how often a claim to have passed goes back to the model. One more does if it was a guess at what tasks would show.
	maxRejections = 2
	// proofWait lets a confirmation arrive that the last call's settling did not wait for.
	proofWait = 1500 * time.Millisecond
	// answerWait is how long a finish waits for the answers to what was sent.
	answerWait = 10 * time.Second
)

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
		s.Notices = appended(s.Notices, fmt.Sprintf("Your finish was rejected: %v. Mend that, or finish as failed.", err))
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
				!slices.ContainsFunc(entry.Calls, func(c CallRecord) bool { return len(c.Requests) > 0 })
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

// awaitProof looks again for a short while, as long as only words are missing.
func (r *run) awaitProof(ctx context.Context, s *State, finish *planner.Finish) error {
	const pause = 150 * time.Millisecond
	var deadline time.Time
	for wait := answerWait; ; {
		seen, err := r.observe(ctx, s, wait)
		if len(seen.Open) > 0 {
			wait = 0 // a request that takes this long is waited for only once
		}
		if err == nil {
			err = r.checkRequests(s, seen)
		}
		if err != nil {
			return err
		}
		deadline = cmp.Or(deadline, time.Now().Add(proofWait))

		err = r.checkExpected(seen.Sight)
		early := err != nil
		if needsQuotes := !finish.Checked && !s.isBackedByProgram(); err == nil && (needsQuotes || len(finish.Evidence) > 0) {
			err = proof.Weigh(finish.Evidence, r.facts(s, seen.Sight))
			early = proof.IsEarly(err)
		}
		if !early || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// observe adds to the record what has happened since the last call. Its error may be the refusal of a late request.
func (r *run) observe(ctx context.Context, s *State, wait time.Duration) (executor.Observation, error) {
	seen, err := r.Browser.Observe(ctx, wait)
	s.Memo.Proof.Change(seen.Change)
	return seen, err
}

func (r *run) blockingRequests(s *State) []executor.Request {
	policy, _ := r.Approval.policy() // a bad pattern fails each call
	return s.Memo.Proof.Blocking(policy.Safe)
}

func (r *run) checkRequests(s *State, seen executor.Observation) error {
	if failed := r.blockingRequests(s); len(failed) > 0 {
		err := fmt.Errorf("%s, and that request has not succeeded since", failed[0])
		if failed[0].Stopped {
			return s.lastCause().Wrap(err)
		}
		return cause.RequestFailed.About(weburl.Path(failed[0].URL)).Wrap(err)
	}
	if open := slices.IndexFunc(seen.Open, func(request executor.Request) bool { return !request.OtherSite }); open >= 0 && len(s.Memo.Doubts) > 0 {
		return fmt.Errorf("%s has not been answered", seen.Open[open])
	}
	return nil
}

func (r *run) checkExpected(page executor.Sight) error {
	for _, text := range r.Expect {
		if !page.Shows(text) {
			return fmt.Errorf("what the user expects is missing: the page does not show %q", text)
		}
	}
	return nil
}

func (r *run) facts(s *State, page executor.Sight) proof.Facts {
	facts := proof.Facts{Record: s.Memo.Proof, Page: page, Shown: r.shown, Before: r.before, Foreseen: s.Memo.Foreseen}
	facts.Retrieved = func(quote string) (ever, since bool) { return r.retrieved(s, quote) }
	for _, entry := range s.goalsLedger() {
		for _, call := range entry.Calls {
			facts.Earlier = append(facts.Earlier, call.Appeared...)
		}
	}
	return facts
}

// retrieved reports whether a retrieval has a quote, and whether one that came after the last deed does.
func (r *run) retrieved(s *State, quote string) (ever, since bool) {
	for i, page := range r.pages {
		if page.Has(quote) {
			ever, since = true, since || i >= r.firstNewPage
		}
	}
	last := s.Memo.Proof.Last
	for i, e := range s.Extracted {
		// What a model wrote about a page is no proof, so only its checked quotes count, and data that code has read.
		texts := e.Evidence
		if e.Exact {
			texts = appended(texts, string(e.Data), flatten(e.Data))
		}
		if sight.Of(texts...).Shows(quote) {
			ever, since = true, since || last != nil && slices.Contains(last.Retrieved, i)
		}
	}
	return ever, since
}

// onlyOnThePage returns the quotes that no retrieval has, and that a check would find now.
func (r *run) onlyOnThePage(ctx context.Context, s *State, quotes []string) (shown []string) {
	for _, quote := range quotes {
		text, gone := sight.Unlabel(quote)
		wasRetrieved, _ := r.retrieved(s, text)
		if !gone && !wasRetrieved && r.Browser.Await(ctx, executor.Condition{Text: text}, 0) == nil {
			shown = append(shown, text)
		}
	}
	return shown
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
