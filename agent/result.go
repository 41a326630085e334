package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

// A Result is how a run ended, and what it gathered.
type Result struct {
	RunID     string            `json:"run_id"`
	Job       string            `json:"job,omitempty"` // whose memory it used
	Status    planner.Status    `json:"status"`
	Reason    string            `json:"reason"`         // why it did not pass
	Cause     nodes.Cause       `json:"cause,omitzero"` // of that, where it is known
	Answer    string            `json:"answer"`         // Markdown
	Data      json.RawMessage   `json:"data"`
	Verified  []string          `json:"verified"` // the quotes and expectations that code found on the pages
	Extracted []nodes.Extracted `json:"extracted"`
	Changes   []executor.Change `json:"changes"`            // all that it asked sites to do, in order
	Items     []nodes.Item      `json:"items,omitempty"`    // of its loops
	Left      int               `json:"left,omitempty"`     // counts the items that were not run, since the goal's Limit or ItemsOf left them out
	DryRun    *nodes.DryRun     `json:"dry_run,omitempty"`  // what a real run would send; nil unless this was a dry run
	URL       string            `json:"url,omitempty"`      // of the page that its last call left open
	Steering  []string          `json:"steering,omitempty"` // what a person added to the goal while it ran
	Downloads []string          `json:"downloads"`          // paths
	Steps     int               `json:"steps"`
	Usage     planner.Usage     `json:"usage"`
	History   []nodes.Entry     `json:"history"`
	Question  *nodes.Question   `json:"question,omitempty"`   // what a parked run waits to be told
	Page      *nodes.Page       `json:"page,omitempty"`       // where a run that did not pass ended
	Notify    bool              `json:"notify,omitempty"`     // it passed, and its recipe's notify was true
	SignedOut bool              `json:"signed_out,omitempty"` // it stopped since the saved sign-in has expired
	Passwords []string          `json:"passwords,omitempty"`  // the variables that hold a password, and so stand as {{name}} in all of this
	Values    map[string]any    `json:"values,omitempty"`     // of custom nodes
}

// IsPartial reports whether the run has stopped short of its work on purpose: a dry run has held a change, or its limit has left items.
// It may have passed, but its answer is then an account of the run, and it may have no data.
func (r Result) IsPartial() bool { return r.Left > 0 || r.DryRun != nil && len(r.DryRun.WouldSend) > 0 }

func resultOf(runID string, s nodes.State) Result {
	r := Result{
		RunID: runID, Status: s.Status, Reason: s.Reason, Cause: s.Cause, Answer: s.Answer, Data: s.Data, Steps: s.Step, Usage: s.Usage, Values: s.Values,
		Verified: listOf(s.Verified), Extracted: listOf(s.Extracted), Downloads: downloadsOf(s), History: []nodes.Entry{},
		Changes: s.Changes(), Items: s.Outcomes(), Steering: s.Steering, Question: s.Question, Page: s.Page, SignedOut: s.Memo.SignedOut || s.Cause.Kind == cause.SignedOut, Notify: s.Notify,
	}
	r.Left, r.DryRun = s.Left(), s.DryRun()
	for _, entry := range s.History() {
		r.History = append(r.History, entry)
	}
	if s.Current.Step > 0 { // the run was stopped within a task
		r.History = append(r.History, s.Current)
	}
	for _, entry := range r.History {
		for _, call := range entry.Calls {
			r.URL = cmp.Or(call.URL, r.URL)
		}
	}
	if r.Data == nil {
		r.Data = json.RawMessage("{}")
	}
	return r
}

// listOf copies a list, so that an empty one is [] in JSON and not null.
func listOf[T any](list []T) []T { return append([]T{}, list...) }

// result is the run's, with the marks gone that kept a page's {{NAME}} from being taken for a secret.
func (r *runner) result() Result {
	result, plain := resultOf(r.id, r.state), r.Browser.Secrets.Plain
	result.Answer, result.Data = plain(result.Answer), json.RawMessage(plain(string(result.Data)))
	for i, e := range result.Extracted {
		result.Extracted[i].Data = json.RawMessage(plain(string(e.Data)))
	}
	rewriteItems(result.Items, plain)
	if r.goal.DryRun {
		result.Downloads = baseNames(result.Downloads)
	}
	if usesJob(r.goal, r.state) {
		result.Job = r.job.Name
	}
	if result.DryRun != nil {
		result.DryRun = new(conceal.Rewrite(*result.DryRun, plain))
	}
	return r.concealer().result(result)
}

// rewriteItems changes the JSON of each item in place, also in the loops within it.
func rewriteItems(items []nodes.Item, change func(string) string) {
	for i, item := range items {
		items[i].Item = json.RawMessage(change(string(item.Item)))
		rewriteItems(item.Items, change)
	}
}

func (r *runner) concealer() *concealer {
	var names []string
	for _, secret := range r.Browser.Secrets {
		names = append(names, secret.Name)
	}
	return newConcealer(r.goal, r.state, names)
}

// conclude turns the end of the graph's run into what Run returns.
func (r *runner) conclude(ctx context.Context, err error) (Result, error) {
	result := r.result()
	if err == nil {
		return result, nil
	}
	result.Status, result.Reason, result.Cause = planner.Failed, r.concealer().text(err.Error()), cause.Of(err)
	refusal, refused := errors.AsType[*provider.Error](err)
	switch ended := context.Cause(ctx); {
	case errors.Is(ended, errTimedOut):
		result.Reason, result.Cause = ended.Error(), cause.Of(ended)
		return result, nil
	case ended != nil:
		result.Reason, result.Cause = "interrupted", nodes.Cause{Kind: cause.Interrupted}
		return result, ctx.Err()
	case refused:
		if inNode, ok := errors.AsType[*graph.NodeError](err); ok {
			err, result.Reason = inNode.Err, inNode.Err.Error()
		}
		// A wrong key, name or address, as opposed to a service in trouble.
		if result.Steps == 0 && refusal.Status <= http.StatusNotFound && refusal.Status != http.StatusOK {
			err = fmt.Errorf("%w: %w", ErrNotStarted, err)
		}
	}
	return result, err
}

func notStarted(runID string, err error) (Result, error) {
	return resultOf(runID, nodes.State{Status: planner.Failed, Reason: err.Error(), Cause: cause.Of(err)}), fmt.Errorf("%w: %w", ErrNotStarted, err)
}
