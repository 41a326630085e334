package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// State is all that a run knows. It is plain data that survives JSON.
type State struct {
	Goal string `json:"goal"`
	URL  string `json:"url,omitempty"` // to open before the next plan; cleared once it is open

	Step     int             `json:"step"`                // plans so far
	Tasks    []planner.Task  `json:"tasks,omitempty"`     // what is left of the plan; the first is in hand
	NextCall int             `json:"next_call,omitempty"` // of the task in hand
	Current  Entry           `json:"current,omitzero"`    // the task in hand, until Report files it
	Finish   *planner.Finish `json:"finish,omitempty"`    // to weigh once no task is left
	Notices  []string        `json:"notices,omitempty"`   // for the next plan; a custom node may add to them
	Notes    string          `json:"notes,omitempty"`     // the model's own, shown in every plan until it replaces them

	Steering []string `json:"steering,omitempty"` // what a person has added to the goal while it ran
	Dropped  bool     `json:"dropped,omitempty"`  // no further call of the plan is made

	Ledger    []Entry       `json:"ledger,omitempty"`
	Extracted []Extracted   `json:"extracted,omitempty"`
	Items     []Item        `json:"items,omitempty"` // of the loops, as each ended. [State.Outcomes] has the last word on each
	Downloads []string      `json:"downloads,omitempty"`
	Usage     planner.Usage `json:"usage"`

	// Setting Status, with a Reason, ends the run at the next Action.
	Status   planner.Status  `json:"status,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Cause    Cause           `json:"cause,omitzero"` // of the Reason, where it is known
	Answer   string          `json:"answer,omitempty"`
	Form     string          `json:"form,omitempty"` // the answer as it was written, if it has expressions
	Data     json.RawMessage `json:"data,omitempty"`
	Shown    []string        `json:"shown,omitempty"`    // the quotes that only the last page had
	Verified []string        `json:"verified,omitempty"` // the quotes and expectations that were found

	SignedOut bool      `json:"signed_out,omitempty"` // the last look at a page found the saved sign-in expired
	Question  *Question `json:"question,omitempty"`   // what a parked run waits to be told

	Page *Page `json:"page,omitempty"` // where a run that did not pass ended

	// Values is for custom nodes. After a resume its values are as JSON decodes them.
	Values map[string]any `json:"values,omitempty"`
	// Memo is the standard nodes' own.
	Memo Memo `json:"memo,omitzero"`
}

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

// An Entry is one task in the ledger.
type Entry struct {
	Step         int                 `json:"step"`
	Type         planner.TaskType    `json:"type"`
	Description  string              `json:"description"`
	Calls        []CallRecord        `json:"calls,omitempty"`
	Expect       executor.Condition  `json:"expect,omitzero"`
	Links        []executor.Identity `json:"links,omitempty"` // the links that a retrieval followed
	URLs         []string            `json:"urls,omitempty"`  // the addresses that a retrieval opened
	Whole        bool                `json:"whole,omitempty"`
	Risky        bool                `json:"risky,omitempty"`
	Notes        []string            `json:"notes,omitempty"`
	Error        string              `json:"error,omitempty"` // why it failed; empty if it did not
	Cause        Cause               `json:"cause,omitzero"`
	Origin       planner.Origin      `json:"origin,omitzero"`
	Undone       bool                `json:"undone,omitempty"`  // a restart undid all of it
	NotRun       []string            `json:"not_run,omitempty"` // the calls and tasks that the failure dropped
	Usage        planner.Usage       `json:"usage,omitzero"`    // the first task of a plan bears the plan's
	Milliseconds int64               `json:"ms"`

	// These are set in a program.
	Written   *planner.Task  `json:"written,omitempty"` // a model's task, before its expressions were filled
	Place     int            `json:"place,omitempty"`
	Held      *bool          `json:"held,omitempty"` // whether its condition did
	Otherwise planner.Status `json:"otherwise,omitempty"`
	FailedAt  []int          `json:"failed_at,omitempty"` // of a recipe's loop: the steps at which items failed
}

// A CallRecord is a call that was tried, and what came of it.
type CallRecord struct {
	executor.Call
	Targets      []executor.Identity `json:"targets,omitempty"`
	Approval     Decision            `json:"approval,omitempty"` // empty unless the call was risky
	Reresolved   bool                `json:"reresolved,omitempty"`
	Effects      []executor.Effect   `json:"effects,omitempty"`
	Error        string              `json:"error,omitempty"`
	From         string              `json:"from,omitempty"`       // the address of the page that it left, if it left one
	Redirected   bool                `json:"redirected,omitempty"` // the server sent it on to another address
	Reopenable   bool                `json:"reopenable,omitempty"` // it led to a page that a new browser can safely open
	URL          string              `json:"url,omitempty"`        // of the page afterwards
	Milliseconds int64               `json:"ms"`

	executor.Activity
	Cause     Cause               `json:"cause,omitzero"`
	Deed      executor.Deed       `json:"deed,omitempty"`
	Checked   *bool               `json:"checked,omitempty"`   // how it left a box
	Read      bool                `json:"read,omitempty"`      // it returned data
	InDialog  bool                `json:"in_dialog,omitempty"` // what it set off stands in a dialog
	Posted    bool                `json:"posted,omitempty"`    // it led to the answer to a form, which has no address to open again
	Undone    bool                `json:"undone,omitempty"`    // a restart undid it
	Sightings []executor.Sighting `json:"sightings,omitempty"` // for a recorder; their form is not public
	Lasting   map[string]any      `json:"lasting,omitempty"`   // for a recorder too: the arguments that hold on another day
}

// Extracted is data that was retrieved from one page, or from the pages of one list.
type Extracted struct {
	Task     string          `json:"task"`
	URL      string          `json:"url"`
	Title    string          `json:"title,omitempty"`
	Language string          `json:"language,omitempty"` // the page's lang attribute, by which its numbers and dates are read
	Data     json.RawMessage `json:"data"`
	Evidence []string        `json:"evidence"`
	Partial  bool            `json:"partial"`          // some of the page, or a further page, was not read
	Cut      bool            `json:"cut,omitempty"`    // some of the page itself was not read
	Exact    bool            `json:"exact,omitempty"`  // code read it, not a model
	Label    string          `json:"label,omitempty"`  // the target and column by which code read it
	Series   string          `json:"series,omitempty"` // the same for the pages of one list; its form is not public
	Origin   planner.Origin  `json:"origin,omitzero"`
	Name     string          `json:"name,omitempty"`    // by which expressions use it
	Stopped  string          `json:"stopped,omitempty"` // why a list could not be read to its end
	Added    []string        `json:"added,omitempty"`   // the fields that a loop has added to its items

	// MissingStart and MissingEnd say that a list has items before or after those that were read, and how to get them.
	// They are empty if the list is whole, or if only a part was asked for.
	MissingStart string `json:"missing_start,omitempty"`
	MissingEnd   string `json:"missing_end,omitempty"`
}

// Memo is what the standard nodes remember between steps. Its form is not public.
type Memo struct{ memo }

type memo struct {
	Fingerprint string           `json:"fingerprint,omitempty"` // of the view that the plan was made on
	PlanUsage   planner.Usage    `json:"plan_usage,omitzero"`
	Marks       []string         `json:"marks,omitempty"`    // recent plans, each with its page
	Repeats     int              `json:"repeats,omitempty"`  // plans in a row that were among the marks
	Foreseen    bool             `json:"foreseen,omitempty"` // the finish was written beside tasks, before their outcome was seen
	Rejections  int              `json:"rejections,omitempty"`
	Rejected    string           `json:"rejected,omitempty"` // why, the last time
	Shrink      int              `json:"shrink,omitempty"`   // how often the budgets were halved
	Blocked     string           `json:"blocked,omitempty"`  // why the last search failed
	Sources     []string         `json:"sources,omitempty"`  // pages that were read through links
	Address     string           `json:"address,omitempty"`  // the last one that is safe to open again
	SignIn      string           `json:"sign_in,omitempty"`  // the start address, if it has a user for basic authentication
	RejectedFor Cause            `json:"rejected_for,omitzero"`
	Asked       []executor.Field `json:"asked,omitempty"`    // the form of the question that the run parked on
	Retrying    bool             `json:"retrying,omitempty"` // the run had failed, and has not yet planned again

	// FieldLanguages has, for each field that a loop has added to its items, the languages of the pages that it was read from.
	FieldLanguages map[string]string `json:"field_languages,omitempty"`

	// Secrets says where the run's secrets belong, and which passwords it has typed.
	Secrets executor.SecretMemory `json:"secrets,omitzero"`

	Today     string        `json:"today,omitempty"`      // as the goal's expressions have it
	Began     time.Time     `json:"began,omitzero"`       // when the first task was taken; no list was read earlier
	FirstItem int           `json:"first_item,omitempty"` // of the current goal
	Loop      loop          `json:"loop,omitzero"`
	Changes   []filedChange `json:"changes,omitempty"`
	approval.Memory
	Proof proof.Record `json:"proof,omitzero"`
}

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
	if s.Memo.Blocked != "" {
		s.Reason += "; " + s.Memo.Blocked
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

// fatal reports whether an error stops the run. Any other is an observation.
func fatal(ctx context.Context, err error) bool {
	_, faulty := errors.AsType[fault](err)
	return err != nil && (faulty || errors.Is(err, executor.ErrLost) || ctx.Err() != nil)
}

// appended never writes into the array of an earlier state, which a stream's reader may hold.
func appended[T any](list []T, items ...T) []T { return append(slices.Clip(list), items...) }
