package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// State is all that a run knows. It is plain data that survives JSON.
type State struct {
	// Goal is what the run is to do. Steering has what a person has added to it while it ran.
	Goal     string   `json:"goal"`
	Steering []string `json:"steering,omitempty"`
	// URL is an address to open before the next plan. Think clears it once that page is open.
	URL string `json:"url,omitempty"`

	// Step counts the plans that have been made.
	Step int `json:"step"`
	// Tasks is what is left of the plan, or in a loop, what is left for the item in hand. The first one is run next: see [State.Task].
	Tasks []planner.Task `json:"tasks,omitempty"`
	// Current is the entry of that first task, from Action until Report moves it to the Ledger.
	Current Entry `json:"current,omitzero"`
	// Finish is the plan's claim that the run is over. Action judges it once no task is left.
	Finish *planner.Finish `json:"finish,omitempty"`
	// Notices are shown to the model with its next request for a plan. A custom node may add to them.
	Notices []string `json:"notices,omitempty"`

	// Ledger has every task that has been tried, those of loops' items too. It only grows.
	Ledger []Entry `json:"ledger,omitempty"`
	// Extracted is the data that has been read, and Downloads has the paths of the files that have arrived.
	Extracted []Extracted `json:"extracted,omitempty"`
	Downloads []string    `json:"downloads,omitempty"`
	// Files says of those files what they are called, and where they were copied to.
	Files []executor.Download `json:"files,omitempty"`
	// Items has each try at an item of a loop, with the items of inner loops within it. [State.Outcomes] gives each item once.
	Items []Item `json:"items,omitempty"`
	// Usage counts the model calls and their tokens.
	Usage planner.Usage `json:"usage"`

	// Status is empty while the run goes on. A custom node that sets it, with a Reason, ends the run before the next call.
	// Only Action can make it passed.
	Status planner.Status `json:"status,omitempty"`
	// Reason says why the run did not pass, and Cause says so for a program, where it is known.
	Reason string `json:"reason,omitempty"`
	Cause  Cause  `json:"cause,omitzero"`
	// Answer and Data are the run's result. Verified has the finish's quotes and the user's expected texts, which code has found.
	Answer   string          `json:"answer,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"`
	Verified []string        `json:"verified,omitempty"`
	// Notify says that the run has passed, and that its config's Notify was then true.
	Notify bool `json:"notify,omitempty"`
	// Question is what a parked run waits to be told, and Page is where a run that did not pass ended.
	Question *Question `json:"question,omitempty"`
	Page     *Page     `json:"page,omitempty"`

	// Values is for custom nodes. After a resume its values are as JSON decodes them.
	Values map[string]any `json:"values,omitempty"`
	// Memo is what the four standard nodes remember for themselves.
	Memo Memo `json:"memo"`
}

// The records that a [State] holds.
type (
	// An Entry is one task that a run has tried, with its Calls, and its Error if it failed.
	Entry = ledger.Entry
	// A CallRecord is a call that was tried, and what came of it.
	CallRecord = ledger.CallRecord
	// Extracted is the Data that was retrieved from one page, or from the pages of one list.
	Extracted = ledger.Extracted
	// An Item is how one item of a loop ended.
	Item = ledger.Item
)

// The statuses that only an [Item] has.
const (
	Skipped = ledger.Skipped // no condition held for it
	NotRun  = ledger.NotRun  // the loop was stopped before its work was done
	Held    = ledger.Held    // a dry run held its first change
)

// LimitReached is the Reason of an [Item] that was not run, since the run's limit had been reached.
const LimitReached = ledger.LimitReached

// A Page is what the browser showed.
type Page struct {
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"` // in HTTP
	Text   string `json:"text"`             // its first words
}

func (p Page) String() string {
	if p.Status == 0 {
		return p.URL
	}
	return fmt.Sprintf("%s (HTTP %d)", p.URL, p.Status)
}

// A Cause says why something failed, for a program to decide on. Its Kind is a word such as
// "signed_out" or "step_limit", and its Subject what that is about. Later releases may add kinds.
type Cause = cause.Cause

// History yields the entries of the Ledger that are worth reading, each with its index. Of a loop
// it has only those of the first and the last item that ran, and of a few that ended otherwise than the rest,
// since the Items say how each one ended.
func (s State) History() iter.Seq2[int, Entry] { return ledger.Digest(s.Ledger) }

func (s *State) history() (entries []Entry) {
	for _, entry := range s.History() {
		entries = append(entries, entry)
	}
	return entries
}

// Outcomes returns each item of the current goal's loops once, as it last ended.
func (s State) Outcomes() []Item {
	return withoutMemos(ledger.Latest(s.Items[s.Memo.Program.FirstItem:]))
}

func withoutMemos(items []Item) []Item {
	items = slices.Clone(items)
	for i := range items {
		items[i].Memo, items[i].Items, items[i].Changes = ledger.ItemMemo{}, withoutMemos(items[i].Items), withoutKeys(items[i].Changes)
	}
	return items
}

// Changes returns all that the run has asked sites to do, in order, each with its ending.
func (s State) Changes() []executor.Change { return withoutKeys(s.Memo.Program.AllChanges(s.Items)) }

// Calls returns the calls of all the entries, in order.
func Calls(entries []Entry) []CallRecord { return ledger.Calls(entries) }

func withoutKeys(changes []executor.Change) []executor.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Key = executor.ChangeKey{}
	}
	return changes
}

// frame returns the scope that the task in hand belongs to: the run's own, or that of a loop's item.
func (s *State) frame() *program.Frame { return s.Memo.Program.Frame() }

func (s *State) inLoop() bool { return s.Memo.Program.InLoop() }

// isInterrupted reports whether a person has stepped in, so that no further call of the plan is made.
func (s *State) isInterrupted() bool { return s.Memo.Interruption != "" }

// end gives the run its status, unless the context has ended: then the engine
// stops it before the next node, with all that this node has gathered.
func (s *State) end(ctx context.Context, status planner.Status, reason error) {
	if ctx.Err() != nil {
		return
	}
	s.Status, s.Tasks, s.Finish = status, nil, nil
	if reason == nil {
		return
	}
	s.Reason, s.Cause = reason.Error(), cause.Of(reason)
	if s.Memo.SearchBlocked != "" {
		s.Reason += "; " + s.Memo.SearchBlocked
		s.Cause = cmp.Or(s.Cause, Cause{Kind: cause.SearchBlocked})
	}
}

// park ends the run if a question waits for a person, and reports whether it did.
func (s *State) park(ctx context.Context) bool {
	if s.Question != nil {
		s.end(ctx, planner.NeedsHumanReview, errors.New(s.Question.String()))
	}
	return s.Question != nil
}

// A fault is a pause or an error of our own storage, after which no call may be made.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// fatal reports whether an error stops the run. Any other error only fails its task, and the planner is told.
func fatal(ctx context.Context, err error) bool {
	_, faulty := errors.AsType[fault](err)
	return err != nil && (faulty || errors.Is(err, executor.ErrLost) || ctx.Err() != nil)
}
