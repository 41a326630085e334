package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// proofWait lets a confirmation arrive that the last call's settling did not wait for.
const proofWait = 1500 * time.Millisecond

// awaitVerdict lets pending work end, and then judges the run's changes and the page.
// It looks again for a short while, as long as only words are missing.
func (r *run) awaitVerdict(ctx context.Context, s *State, judge func(proof.Facts) error) error {
	const pause = 150 * time.Millisecond
	if r.Browser.HasPendingWork() { // a toast goes when its timer is run, so the page is seen once before that
		seen, err := r.observe(ctx, s, 0)
		if err != nil {
			return err
		}
		r.beforeTimers = seen.Sight
	}
	defer func() { r.beforeTimers = executor.Sight{} }()

	var deadline time.Time
	for {
		seen, err := r.observe(ctx, s, answerWait)
		if err == nil {
			err = r.checkChanges(s)
		}
		if err != nil {
			return err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(proofWait)
		}
		err = judge(r.facts(s, seen.Sight))
		if isEarly := proof.IsEarly(err) || errors.Is(err, errExpected) || errors.Is(err, errNotYet) || cause.Of(err).Kind == cause.StepIneffective; !isEarly || time.Now().After(deadline) {
			return err
		}
		if r.Browser.IsInMemory() {
			return err // nothing can arrive late there
		}
		time.Sleep(pause)
	}
}

// awaitProof judges a claim to have passed: a model's by its quotes, and a replay's by its checks.
func (r *run) awaitProof(ctx context.Context, s *State, finish *planner.Finish) error {
	return r.awaitVerdict(ctx, s, func(facts proof.Facts) error {
		if err := r.checkExpected(facts); err != nil {
			return err
		}
		if finish.Checked && len(finish.Evidence) == 0 {
			return cmp.Or(s.checkDuties(), objected(proof.Confirm(facts)))
		}
		quotes := asDownloads(finish.Evidence, ledger.Calls(s.goalsLedger()))
		if len(quotes) == 0 {
			quotes = s.downloadQuote()
		}
		if len(quotes) == 0 && s.isBackedByProgram() {
			return nil
		}
		for _, call := range ledger.Calls(s.goalsLedger()) {
			facts.Earlier = append(facts.Earlier, call.Appeared...)
		}
		facts.Earlier = append(facts.Earlier, s.downloadQuote()...) // a link that only downloads is no action with news of its own
		verified, err := proof.Weigh(quotes, facts)
		if err == nil {
			finish.Evidence = verified
		}
		return objected(err)
	})
}

// judgeItem returns nil if the site has accepted the changes of a loop's item, and the item's checks back them.
func (r *run) judgeItem(ctx context.Context, s *State) error {
	confirm := func(facts proof.Facts) error {
		if !program.IsReplayed(s.Memo.Program.Loop().Task) { // its model is shown the alerts before it may finish
			facts.Record.Objections = slices.DeleteFunc(slices.Clone(facts.Record.Objections), func(o proof.Objection) bool { return o.IsAlert })
		}
		if s.Finish != nil {
			facts.Expected = slices.Concat(facts.Expected, s.Finish.Evidence)
		}
		return cmp.Or(s.checkDuties(), objected(proof.Confirm(facts)))
	}
	// Most items need no further look at the page.
	verdict := cmp.Or(r.checkChanges(s), confirm(r.lastFacts(s)))
	mayStillPass := s.frame().Failure == nil && !r.Resumed
	if r.Browser.HasPendingWork() || verdict != nil && mayStillPass {
		verdict = r.awaitVerdict(ctx, s, confirm)
	}
	return verdict
}

// downloadQuote returns the evidence of a run whose work ended in a download, for a finish that gives none.
func (s *State) downloadQuote() []string {
	for _, call := range slices.Backward(ledger.Calls(s.goalsLedger())) {
		if text := effectText(call, executor.Downloaded); text != "" {
			return []string{text}
		}
		if call.Interaction == executor.Pressed || call.Interaction == executor.Filled {
			break
		}
	}
	return nil
}

// objected gives the page's objection its cause.
func objected(err error) error {
	if _, isObjection := errors.AsType[proof.Objection](err); isObjection {
		return cause.PageObjected.Wrap(err)
	}
	return err
}

// errNotYet makes [run.awaitVerdict] look again.
var errNotYet = errors.New("it has not come yet")

var errExpected = errors.New("what the user expects is missing")

func (r *run) checkExpected(facts proof.Facts) error {
	for _, text := range r.Expect {
		wasShown := r.beforeTimers.Shows(text) && !sight.Of(facts.Window.News.Withdrawn...).Shows(text)
		if !facts.Page.Shows(text) && !wasShown {
			return fmt.Errorf("%w: the page does not show %q", errExpected, text)
		}
	}
	return nil
}

// lastFacts returns the facts as of the browser's last look at the page, and takes no new one.
func (r *run) lastFacts(s *State) proof.Facts {
	seen := r.Browser.LastSeen()
	r.hear(s, seen.Activity)
	return r.facts(s, seen.Sight)
}

func (r *run) facts(s *State, page executor.Sight) proof.Facts {
	facts := proof.Facts{Record: s.frame().Proof, Window: r.window, Page: page, Shown: r.shown, Expected: r.Expect, Foreseen: s.Memo.FinishIsEarly}
	facts.Retrieved = func(quote string) (ever, since bool) { return r.retrieved(s, quote) }
	facts.IsReadValue = s.isReadValue
	return facts
}

// isReadValue reports whether a quote is all of a value that code has read since the last action.
func (s *State) isReadValue(quote string) (found bool) {
	last := s.frame().Proof.Last
	for i, e := range s.Extracted {
		if e.Exact && last != nil && slices.Contains(last.Retrieved, i) {
			shape.Rewrite(shape.Decode(e.Data), func(text string) string {
				found = found || text == quote
				return text
			})
		}
	}
	return found
}

// retrieved reports whether a retrieval has a quote, and whether one that came after the last action does.
func (r *run) retrieved(s *State, quote string) (ever, since bool) {
	for i, page := range r.pages {
		if page.Has(quote) {
			ever, since = true, since || i >= r.firstNewPage
		}
	}
	last := s.frame().Proof.Last
	for i, e := range s.Extracted {
		// What a model wrote about a page is no proof, so only its checked quotes count, and data that code has read.
		texts := e.Evidence
		if e.Exact {
			texts = immutable.Append(texts, string(e.Data), ledger.Flatten(e.Data))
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
		if !gone && !wasRetrieved && (sight.Of(s.downloadQuote()...).Shows(text) || r.Browser.Await(ctx, executor.Condition{Text: text}, 0) == nil) {
			shown = append(shown, text)
		}
	}
	return shown
}
