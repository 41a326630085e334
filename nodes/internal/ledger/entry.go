// Package ledger is the record of a run: the tasks that it tried, the data that it read, and how each item of its loops ended.
//
// The ledger only grows. What a model or a person is shown of it is made by the pure functions of this package.
package ledger

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/planner"
)

// An Entry is one task that a run has tried.
type Entry struct {
	// Step is the number of the plan that had the task, from 1.
	Step int `json:"step"`
	// Type and Description are the task's.
	Type        planner.TaskType `json:"type"`
	Description string           `json:"description"`
	// Calls are those that were tried, in order.
	Calls []CallRecord `json:"calls,omitempty"`
	// Expect is the condition that a check waited for, with its values filled in.
	Expect executor.Condition `json:"expect,omitzero"`
	// Links are the links that a retrieval followed, and URLs the addresses that it opened.
	Links []executor.Identity `json:"links,omitempty"`
	URLs  []string            `json:"urls,omitempty"`
	// Whole and Risky are as the task had them.
	Whole bool `json:"whole,omitempty"`
	Risky bool `json:"risky,omitempty"`
	// Notes say which pages a retrieval read, or how the items of a loop ended.
	Notes []string `json:"notes,omitempty"`
	// Error says why the task failed, and Cause says so for a program. Error is empty if it did not fail.
	Error string      `json:"error,omitempty"`
	Cause cause.Cause `json:"cause,omitzero"`
	// Origin names the step of a recipe that the task replayed. It is zero for a model's task.
	Origin planner.Origin `json:"origin,omitzero"`
	// Undone says that a restart of the browser has undone all of the task, as it does what was only typed.
	Undone bool `json:"undone,omitempty"`
	// NotRun names the calls and tasks that were dropped because this one failed.
	NotRun []string `json:"not_run,omitempty"`
	// Usage counts the task's model calls. The first task of a plan also has those that made the plan.
	Usage        planner.Usage `json:"usage,omitzero"`
	Milliseconds int64         `json:"ms"`

	// Frame is the number of the loop item for which the task ran. Items are numbered through the whole run, from 1.
	// It is 0 for a task outside any loop.
	Frame int `json:"frame,omitempty"`
	// Written is a model's task as it was before its expressions were filled in. It is nil if the task had none.
	Written *planner.Task `json:"written,omitempty"`
	// Place tells the task from the others of its recipe or its loop's body, so that a restart knows what is left to do.
	Place int `json:"place,omitempty"`
	// ConditionMet is the value of the task's when, or false for a check whose expression was false.
	// It is nil if the task has neither, or if that could not be evaluated.
	ConditionMet *bool `json:"held,omitempty"`
	// Otherwise is the status with which a failed check asks the run to end.
	Otherwise planner.Status `json:"otherwise,omitempty"`
	// FailedAt has, in the entry of a recipe's loop, the steps at which items failed.
	FailedAt []int `json:"failed_at,omitempty"`
}

// EndOfGoal is the type of the entry that closes one goal of a run before the next begins.
const EndOfGoal planner.TaskType = "goal"

// A CallRecord is a call that was tried, and what came of it.
type CallRecord struct {
	executor.Call
	// Targets are the elements that the call was made on.
	Targets []executor.Identity `json:"targets,omitempty"`
	// Approval is what became of a risky call. It is empty for any other.
	Approval approval.Decision `json:"approval,omitempty"`
	// Reresolved says that the page had been redrawn, and the element was found again.
	Reresolved bool `json:"reresolved,omitempty"`
	// Effects are what the call did to the page, and Activity is what the page sent and showed.
	Effects []executor.Effect `json:"effects,omitempty"`
	executor.Activity
	// Error says why the call failed, and Cause says so for a program.
	Error string      `json:"error,omitempty"`
	Cause cause.Cause `json:"cause,omitzero"`

	// From is the address of the page that the call left, if it left one. URL is that of the page afterwards.
	From string `json:"from,omitempty"`
	URL  string `json:"url,omitempty"`
	// Redirected says that the server sent the call on to another address.
	Redirected bool `json:"redirected,omitempty"`
	// Reopenable says that the call led to a page which a new browser can open without doing anything twice.
	Reopenable bool `json:"reopenable,omitempty"`
	// Posted says that the call led to the answer to a form, which has no address to open again.
	Posted bool `json:"posted,omitempty"`

	// Interaction says whether the call pressed, filled or dismissed something.
	Interaction executor.Interaction `json:"deed,omitempty"`
	// Checked is the state in which the call left a checkbox or a switch.
	Checked *bool `json:"checked,omitempty"`
	// WasSo says that the call set a field or a box to what it was already.
	WasSo bool `json:"was_so,omitempty"`
	// Message is the line by which the page announced the result of the call, as a toast does.
	Message string `json:"message,omitempty"`
	// Read says that the call returned data.
	Read bool `json:"read,omitempty"`
	// InDialog says that the control which the call set off stands in a dialog.
	InDialog bool `json:"in_dialog,omitempty"`
	// AtSignIn says that the call typed or pressed on a page that asks for a password in order to sign in.
	AtSignIn bool `json:"at_sign_in,omitempty"`
	// BrokeOff says that the call could not read its list to the end.
	BrokeOff bool `json:"broke_off,omitempty"`
	// Undone says that a restart of the browser has undone the call.
	Undone       bool  `json:"undone,omitempty"`
	Milliseconds int64 `json:"ms"`

	// PageBefore and PageAfter are digests of the page's text and fields. Either is 0 where the call did not look.
	PageBefore uint32 `json:"page_before,omitempty"`
	PageAfter  uint32 `json:"page_after,omitempty"`
	// Sightings say how a recipe finds each target, and Lasting has the arguments that hold on another day.
	// Both are for saving a recipe, and their form is not public.
	Sightings []executor.Sighting `json:"sightings,omitempty"`
	Lasting   map[string]any      `json:"lasting,omitempty"`
}

// Calls returns the calls of all the entries, in order.
func Calls(entries []Entry) (calls []CallRecord) {
	for _, entry := range entries {
		calls = append(calls, entry.Calls...)
	}
	return calls
}

// OfLastGoal returns the entries that came after the last [EndOfGoal].
func OfLastGoal(entries []Entry) []Entry {
	for i, entry := range slices.Backward(entries) {
		if entry.Type == EndOfGoal {
			return entries[i+1:]
		}
	}
	return entries
}

// IsWork reports whether an entry stands for more than a condition that was decided.
func IsWork(entry Entry) bool {
	return entry.ConditionMet == nil || entry.Error != ""
}
