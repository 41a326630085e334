// Package planner holds everything that is said to a model: the prompts, the
// schemas of the replies, and the parsing that keeps half a plan from running.
//
// A [Planner] makes plans of typed tasks, extracts data from pages, and judges
// checks that code cannot. [New] makes one from any langchaingo model; the
// provider package makes such a model from a name.
package planner

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/graphrun/graphrun/executor"
)

// A Planner does the thinking for a run. It keeps no state between requests and
// is safe for concurrent use. The usage that it returns counts even beside an error.
type Planner interface {
	Plan(context.Context, PlanRequest) (Plan, Usage, error)
	Extract(context.Context, ExtractRequest) (Extraction, Usage, error)
	Judge(context.Context, JudgeRequest) (Verdict, Usage, error)
}

var (
	// ErrTooLong means that a request was too long for the model; a smaller one may do.
	ErrTooLong = errors.New("the prompt is too long for the model")
	// ErrBadReply means that the model, though told why, gave no reply that could be used.
	ErrBadReply = errors.New("the model gave no usable reply")
)

// Usage counts what was asked of a model.
type Usage struct {
	ModelCalls int `json:"model_calls"`
	TokensIn   int `json:"tokens_in"`
	TokensOut  int `json:"tokens_out"`
	// TokensCached are those of TokensIn that the provider read from its cache.
	TokensCached int `json:"tokens_cached,omitempty"`
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.ModelCalls += other.ModelCalls
	u.TokensIn += other.TokensIn
	u.TokensOut += other.TokensOut
	u.TokensCached += other.TokensCached
}

// A PlanRequest is all that a planner knows when it plans.
type PlanRequest struct {
	Goal      string
	Tools     []executor.Tool
	Schema    json.RawMessage // of the finish's data, if any
	History   string          // the ledger
	Data      string          // a preview of what was retrieved
	Past      []Past          // the ledger again, for a planner that is no model
	Retrieved []Retrieved     // and the data, whole
	Restarted bool            // the browser is new, and has only opened the last safe address
	Failure   string          // why the last plan stopped short, if it did
	Refused   bool            // that failure was a refusal, by a guard or a person, or is one that a dry run is to report
	Steered   bool            // a person has added to the goal while it ran
	Notices   []string        // warnings and rejections that this plan should answer
	Notes     string          // the last that a plan gave
	Names     []string        // of the variables and the data that expressions can use
	View      executor.View

	// Previous is the value of previous in expressions: a JSON object with the named data of the job's last run, or nil.
	Previous json.RawMessage
	// Today is a time on the run's day, in the run's time zone.
	Today time.Time
	// Now is the run's clock. If it is nil, the system's is meant.
	Now func() time.Time
	// Locale is the run's, such as "de-DE". It is empty if none was set.
	Locale string
	// Languages has, for each name of retrieved data, the lang attribute of the page that it was read from.
	Languages map[string]string
}

// A Past is a task that was tried.
type Past struct {
	Description, Error string
	Lasting            bool // it led to another page or committed to something, so a new browser does not undo it
	Undone             bool // a restart has undone it, so it must be done again
	Origin             Origin
	Place              int    // as its task had it
	ConditionMet       *bool  // whether its When held, if it is a group
	Otherwise          Status // set if it failed only for checks that say how the run then ends
}

// An Origin names the step of a recipe that a task replays. It is zero for a task of a model's.
type Origin struct {
	Step  int    `json:"step"` // from 1
	Title string `json:"title"`
	// Used tells apart the tasks of a recipe that the step uses. It is 0 for the step's own task.
	Used int `json:"used,omitempty"`
	// Page is 0 for a task that works on the pages of the run's own recipe. Each used recipe with a url has another number.
	Page int `json:"page,omitempty"`
	// Node names the custom node that has added the task to a plan. Such a task is no step, and no sign that a model has taken over.
	Node string `json:"node,omitempty"`
}

// Retrieved is the data that a task gave.
type Retrieved struct {
	Task     string
	Name     string // what the task's As called it
	Data     json.RawMessage
	Evidence []string
	Origin   Origin
	Language string // the lang attribute of its page
	IsPart   bool   // it is a list that lacks items
}

// A Plan holds tasks, a finish, or both. With both, the finish counts only if
// every task succeeds and each retrieval has a name.
type Plan struct {
	Thought string  `json:"thought,omitempty"`
	Notes   string  `json:"notes,omitempty"` // to be shown with every later request, until others replace them
	Tasks   []Task  `json:"tasks,omitempty"`
	Finish  *Finish `json:"finish,omitempty"`
}

// A TaskType says what happens after a task's calls.
type TaskType string

// The types of [Task].
const (
	Action    TaskType = "action"    // nothing more
	Retrieval TaskType = "retrieval" // data is extracted
	Check     TaskType = "check"     // a condition is awaited
	Group     TaskType = "group"     // it has Steps in place of calls. A model writes none
)

// A Task is a batch of calls with a purpose.
type Task struct {
	Type        TaskType           `json:"type"`
	Description string             `json:"description"`
	Calls       []executor.Call    `json:"calls,omitempty"`
	Risky       bool               `json:"risky,omitempty"` // its last call commits to something, and needs a yes
	Expect      executor.Condition `json:"expect,omitzero"` // of a check; if empty, the description is judged
	Links       []string           `json:"links,omitempty"` // of a retrieval: what to read in place of the current page
	Whole       bool               `json:"whole,omitempty"` // of a retrieval: read all of each page, not its main content
	Origin      Origin             `json:"origin,omitzero"`

	// These make a plan a program. In a program's texts, {{…}} may hold an expression.
	As        string `json:"as,omitempty"`        // names the data that it reads
	ForEach   string `json:"for_each,omitempty"`  // it runs for each item of this list, with its neighbours that have the same
	When      string `json:"when,omitempty"`      // it is skipped unless this expression is true
	Otherwise Status `json:"otherwise,omitempty"` // of a check: how the run ends if that fails and no model takes over
	Steps     []Task `json:"steps,omitempty"`     // of a group
	Else      []Task `json:"else,omitempty"`      // of a group: what runs if its When is false
	Place     int    `json:"place,omitempty"`     // tells it from the program's other tasks, so that [Remaining] knows it
	// Once is an expression that gives each item of the loop a key. An item whose key the run's job has done is skipped.
	Once string `json:"once,omitempty"`
	// ItemName is what a loop's body may call its item besides "item". See [Task.WithItemNamed].
	ItemName string `json:"item_name,omitempty"`

	// With has the variables of the recipe that a group uses, and Opens says that this recipe has a url.
	With  map[string]string `json:"with,omitempty"`
	Opens bool              `json:"opens,omitempty"`
	// Given is set in each task of a used recipe. It takes the place of the run's variables.
	Given *Given `json:"given,omitempty"`
	// Used is set in each loop of a used recipe that has a once.
	Used *Used `json:"used,omitempty"`

	// Did is what the recipe's step did when it was recorded. It is nil for a model's task, and for a step that does not say.
	Did *Did `json:"did,omitempty"`
	// Refusal says why a custom node has refused the task. The task fails with it when its turn comes.
	Refusal string `json:"refusal,omitempty"`
}

// Given has the variables of a used recipe.
type Given struct {
	// Values are as the caller has written them, so they may hold its {{expressions}}.
	Values map[string]string `json:"values,omitempty"`
	// Loops counts the loops around the caller's step, and Outer has the caller's own variables if it is a used recipe too.
	Loops int    `json:"loops,omitempty"`
	Outer *Given `json:"outer,omitempty"`
}

// Did is what a step of a recipe did when it was recorded.
type Did struct {
	// Sends lists the operations that the step sent, such as "POST /t/{id}/close".
	Sends []string `json:"sends,omitempty"`
	// MaySend lists the operations that it sent for only some items of a loop.
	MaySend []string `json:"may_send,omitempty"`
	// File is true if the step got a download.
	File bool `json:"file,omitempty"`
	// Message is a pattern of the message that answered the step, such as "Ticket {{#}} closed".
	Message string `json:"message,omitempty"`
	// Alerts lists the alerts that were on the page, and harmless.
	Alerts []string `json:"alerts,omitempty"`
}

// A Status is how a run ended.
type Status string

// The ways in which a run ends.
const (
	Passed           Status = "passed"
	Failed           Status = "failed"
	NeedsHumanReview Status = "needs_human_review"
)

// A Finish is a planner's claim that the run is over.
type Finish struct {
	Status   Status          `json:"status"`
	Answer   string          `json:"answer"`
	Data     json.RawMessage `json:"data,omitempty"`
	Evidence []string        `json:"evidence,omitempty"`
	// Checked says that code has made the claim, from checks that have just held, so it needs no quotes. No model can set it.
	// If such a finish has no answer, the run gives an account of what it did.
	Checked bool `json:"checked,omitempty"`
}

// An ExtractRequest asks for data from one page, or one part of it.
type ExtractRequest struct {
	Goal, Task string
	Schema     json.RawMessage // of the run's data, as a hint
	View       executor.View
	// Verify, unless nil, may mend an extraction or reject it; the model is then asked again.
	Verify func(*Extraction) error

	batch *batch // the pages that it shares a call with; see [Together]
	place int    // among those
}

// An Extraction is data with the words of the page that back it. Data is empty if the page had none.
type Extraction struct {
	Data     json.RawMessage `json:"data"`
	Evidence []string        `json:"evidence"`
}

// A JudgeRequest asks whether a page bears out a claim.
type JudgeRequest struct {
	Goal, Claim   string
	History, Data string // as in a PlanRequest, where the claim is about the whole run
	View          executor.View
}

// A Verdict answers a [JudgeRequest].
type Verdict struct {
	Holds  bool   `json:"holds"`
	Reason string `json:"reason"`
}
