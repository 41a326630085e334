package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/loopbody"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// A madeCall is all that one call adds to the state. The engine stores it as the
// call's outcome, so a resumed run learns what happened without doing it again.
type madeCall struct {
	Record   CallRecord          `json:"record"`
	Data     json.RawMessage     `json:"data,omitempty"`
	Columns  []string            `json:"columns,omitempty"`
	Partial  bool                `json:"partial,omitempty"`
	Language string              `json:"language,omitempty"` // of the page that Data is from
	Stopped  string              `json:"stopped,omitempty"`
	Files    []executor.Download `json:"files,omitempty"` // those that the state lacked
	Memo     Memo                `json:"memo"`
	Question *Question           `json:"question,omitempty"`

	isNew bool // it was made just now, and not recalled
}

var (
	errRestarted = errors.New("the browser was restarted before this")
	errCutOff    = errors.New("it was cut off, and whether it took effect is unknown: look for its result before you try again")
)

// journaledCall makes the task's next call at most once. After a crash it finds
// out what became of the call. A call that was never begun has no record.
func (r *run) journaledCall(ctx context.Context, s *State, task planner.Task) (madeCall, error) {
	index := len(s.Current.Calls)
	call := task.Calls[index]
	if err := r.openGate(index, loopbody.IsRiskyCall(task, index)); err != nil {
		return madeCall{}, err
	}
	r.gate.IsUnforeseen = r.unforeseen(s, task)
	if err := graph.PausePoint(ctx); err != nil {
		return madeCall{}, fault{err}
	}
	var failure error
	made, err := graph.Once(ctx, fmt.Sprint("call ", index), func(ctx context.Context) (made madeCall, _ error) {
		if r.Resumed {
			return made, fmt.Errorf("%w: %w", errRestarted, graph.ErrNotDone)
		}
		if s.isInterrupted() {
			return made, fmt.Errorf("%w: %w", errDropped, graph.ErrNotDone)
		}
		made, failure = r.makeCall(ctx, s, call)
		made.isNew = true
		made.Files = s.newFiles(r.Browser.DownloadedFiles())
		if fatal(ctx, failure) {
			return made, fmt.Errorf("%w: %w", failure, graph.ErrUnknownOutcome)
		}
		return made, nil
	})
	switch {
	case errors.Is(err, errRestarted):
		return madeCall{}, errRestarted
	case errors.Is(err, errDropped):
		return madeCall{}, errDropped
	case errors.Is(err, graph.ErrUnknownOutcome):
		return r.cutOff(s, call), cmp.Or(failure, errCutOff)
	case err != nil:
		return madeCall{}, fault{err}
	case made.Record.Error != "":
		return made, made.Record.Cause.Wrap(errors.New(made.Record.Error))
	}
	return made, nil
}

// makeCall gives the call to the browser, with its gate, and tells approval and proof how it went.
func (r *run) makeCall(ctx context.Context, s *State, call executor.Call) (madeCall, error) {
	started := time.Now()
	var outcome executor.Outcome
	var err error
	if call.Tool == askUser.Name {
		outcome, err = r.askUser(ctx, call)
	} else {
		outcome, err = r.Browser.Do(ctx, call, r.callOptions(s))
	}
	if err == nil && r.gate.Decision == Parked { // a person has made the call by hand, in place of answering
		r.gate.Decision, r.gate.Begun = Approved, nil
	}
	if !fatal(ctx, err) {
		r.gate.Ended(outcome, err)
	}
	made, err := r.noteCall(ctx, s, call, outcome, err)
	made.Record.Milliseconds = time.Since(started).Milliseconds()
	return made, err
}

// noteCall makes the record of a call that the browser has answered, whether a plan or a [Session] has made it.
func (r *run) noteCall(ctx context.Context, s *State, call executor.Call, outcome executor.Outcome, err error) (madeCall, error) {
	from := s.Memo.Address
	s.warnOfRepeat(outcome.Changes)
	r.noteForProof(s, outcome)
	r.noteAddress(s, outcome)
	s.noteSearch(call, err)
	s.noteGuess(call, outcome, err)
	// A restart goes back to this call's page, which may need the cookies that came with it.
	if mayHaveSetCookies := outcome.Has(executor.Navigated) || r.gate.Begun != nil && r.gate.Decision != ""; err == nil && mayHaveSetCookies {
		err = r.afterCall(ctx)
	}

	record := recordOf(call, outcome, err)
	record.Approval, record.InDialog = r.gate.Decision, r.gate.InDialog
	// A loop and a recipe's steps are saved as they were written, so only a model's other calls need targets.
	if err == nil && !s.inLoop() && !program.IsReplayed(s.Tasks[0]) {
		record.Sightings = outcome.Sightings(s.Goal, r.Vars, record.Approval != "")
	}
	if outcome.Has(executor.Navigated) {
		record.From, record.Redirected, record.Reopenable = from, !outcome.Direct, s.Memo.Address == outcome.URL
	}
	return madeCall{Record: record, Data: outcome.Data, Columns: outcome.Columns, Language: outcome.Language, Partial: outcome.Partial, Stopped: outcome.Stopped, Memo: s.Memo, Question: s.Question}, err
}

func recordOf(call executor.Call, o executor.Outcome, err error) CallRecord {
	record := CallRecord{
		Call: call, Targets: o.Targets, Reresolved: o.Reresolved, URL: o.URL, Lasting: o.Lasting,
		Effects: o.Effects, Interaction: o.Interaction, Checked: o.Checked, Read: o.Data != nil, Posted: o.Posted && len(o.Changes) > 0,
	}
	record.Activity = executor.Activity{Changes: o.Changes, Appeared: o.Appeared, Gone: o.Gone, Objections: o.Objections} // without its sights
	record.AtSignIn, record.BrokeOff = o.AtSignIn, o.Stopped != ""
	record.PageBefore, record.PageAfter = pagesOf(o)
	record.Message, record.WasSo = messageOf(o), wasSo(o)
	if len(o.Lasting) == 0 {
		record.Lasting = nil
	}
	if err != nil {
		record.Error, record.Cause = err.Error(), cause.Of(err)
	}
	return record
}

func (r *run) noteForProof(s *State, outcome executor.Outcome) {
	r.shown = executor.Sight{}
	s.Memo.Program.FileChanges(outcome.Late.Changes, s.Items)
	if outcome.Interaction != "" || outcome.Has(executor.Navigated) || len(outcome.Changes) > 0 {
		s.frame().LastActor = program.Actor{Entry: len(s.Ledger) + 1, Call: len(s.Current.Calls)}
	}
	s.Memo.Program.FileChanges(outcome.Changes, s.Items)
	if s.frame().Proof.Call(&r.window, outcome, r.gate.Decision != "") {
		r.firstNewPage = len(r.pages)
	}
}

// noteAddress keeps the address for a restart. To open the answer to a form or to a risky link again might do its work again.
func (r *run) noteAddress(s *State, outcome executor.Outcome) {
	switch {
	case outcome.URL == "":
	case outcome.Posted || r.gate.Decision != "" && outcome.Direct || outcome.URL == r.unsafeAddress:
		r.unsafeAddress = outcome.URL
	default:
		s.Memo.Address = outcome.URL
	}
}

func (s *State) noteSearch(call executor.Call, err error) {
	if errors.Is(err, executor.ErrBlocked) {
		s.Memo.SearchBlocked = err.Error()
	} else if call.Tool == searchTool {
		s.Memo.SearchBlocked = ""
	}
}

const searchTool = "search"

// cutOff records a call whose end was never seen. If the gate had let it set
// something off, that is uncertain from now on.
func (r *run) cutOff(s *State, call executor.Call) madeCall {
	made := madeCall{Record: CallRecord{Call: call, Error: errCutOff.Error()}}
	if begun := r.begunAttempt(len(s.Current.Calls)); begun != nil {
		made.Record.Targets = []executor.Identity{begun.Hit}
		s.frame().Approvals.CutOff(*begun)
	}
	if keyed := s.Memo.Program.KeyedFrame(); keyed != nil && !executor.TraitsOf(call.Tool).ReadsOnly {
		keyed.Once.WasCutOff = keyed.Once.WasCutOff || call.Tool != "browser_navigate" || made.Record.Targets != nil
	}
	made.Memo = s.Memo
	return made
}
