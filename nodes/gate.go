package nodes

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/risk"
)

// An attempt is a call that set something off.
type attempt struct {
	Origin string            `json:"origin"`
	Hit    executor.Identity `json:"hit"`
	Grant  string            `json:"grant,omitempty"` // the yes that it spent
}

// repeats is generous: where either has no row, any row counts.
func (a attempt) repeats(b attempt) bool {
	return a.Origin == b.Origin && a.Hit.Name == b.Hit.Name &&
		(len(a.Hit.Context) == 0 || len(b.Hit.Context) == 0 || a.Hit.Context[0] == b.Hit.Context[0])
}

// A keeper is the gate of one call: approval, and the crash journal.
type keeper struct {
	*run
	node    context.Context // the node's, under which the journal is kept
	state   *State
	index   int
	flagged bool // the model called it risky

	approval Decision
	begun    *attempt
}

var errParked = errors.New("it waits for a person")

func (k *keeper) gate(ctx context.Context, call executor.Resolved) error {
	confirms := k.confirmable && call.Hit.Role == "dialog"
	k.confirmable = false
	if entry := &k.state.Current; k.index == len(k.state.Tasks[0].Calls) { // a retrieval's link
		if address, ok := call.Args["url"].(string); ok {
			entry.URLs = appended(entry.URLs, address)
		}
		entry.Links = appended(entry.Links, call.Targets...)
	}
	if address, _ := call.Args["url"].(string); call.Hit.Role == "" && k.flagged && address != "" {
		call.Hit = executor.Identity{Role: "link", Name: address}
	} else if call.Hit.Role == "" && k.flagged && len(call.Targets) > 0 && call.Args["submit"] != true && call.Tool != "browser_fill_form" {
		call.Hit = call.Targets[0] // a page may act on a choice alone
	}
	if call.Hit.Role == "" {
		return nil
	}
	judge, err := k.risks()
	if err != nil {
		return err
	}
	address, _ := url.Parse(call.URL)
	if address == nil {
		address = &url.URL{}
	}
	now := attempt{Origin: address.Scheme + "://" + address.Host, Hit: call.Hit}
	q := Question{Kind: Approve, Text: judge.Why(call, k.flagged), URL: call.URL, Element: call.Hit.String(), Form: call.Form}
	if call.Hit.Role == "tool" {
		q.Form = []executor.Field{{Name: "arguments", Value: fmt.Sprint(call.Args)}}
	}
	if slices.ContainsFunc(k.state.Memo.Doubts, now.repeats) {
		q.Kind, q.Text = Repeat, risk.Doubt
	}
	switch {
	case q.Text == "" && call.Hit.Role == "link":
		return nil // it only leads somewhere
	case q.Text != "" && (!confirms || q.Kind == Repeat):
		q.Key = keyOf(now, address.Path, q)
		if err := k.approve(ctx, q); err != nil {
			return err
		}
		now.Grant, k.confirmable = q.Key, true
		k.state.Memo.Doubts = slices.DeleteFunc(slices.Clone(k.state.Memo.Doubts), now.repeats)
	case confirms:
		k.approval = Approved
	}
	k.begun = &now
	if _, err := graph.Once(k.node, k.attemptKey(), func(context.Context) (*attempt, error) { return &now, nil }); err != nil {
		k.begun = nil
		return fault{err}
	}
	return nil
}

func (k *keeper) attemptKey() string { return fmt.Sprint("attempt ", k.index) }

// keyOf says what a yes is for: this element on this site, with these values.
// Where there are none, the page's path tells one record from another.
func keyOf(a attempt, path string, q Question) string {
	if len(q.Form) > 0 {
		path = ""
	}
	data, _ := json.Marshal([]any{q.Kind, a.Origin, path, a.Hit, q.Form})
	return fmt.Sprintf("%x", sha256.Sum256(data))[:24]
}

func (k *keeper) approve(ctx context.Context, q Question) error {
	memo := &k.state.Memo
	k.approval = Refused
	if k.Approval.Mode == Deny && q.Kind == Approve {
		return risk.DryRun(q.Text)
	}
	if i := slices.Index(memo.Grants, q.Key); i >= 0 {
		memo.Grants, k.approval = slices.Delete(slices.Clone(memo.Grants), i, i+1), Approved
		return nil
	}
	if slices.Contains(memo.Refusals, q.Key) {
		return risk.ErrRefused
	}
	if k.Approval.Mode == Auto && q.Kind == Approve {
		k.approval = AutoApproved
		return nil
	}
	switch reply, err := k.put(ctx, q); {
	case err != nil:
		k.approval = Parked
		return err
	case !reply.Yes:
		memo.Refusals = appended(memo.Refusals, q.Key)
		return risk.ErrRefused
	}
	k.approval = Approved
	return nil
}

// put asks whoever is there, and parks the run if nobody answers.
func (k *keeper) put(ctx context.Context, q Question) (Reply, error) {
	if k.Approval.Ask != nil && k.state.Question == nil {
		reply, err := k.Approval.Ask(ctx, q)
		if err == nil || ctx.Err() != nil {
			return reply, ctx.Err()
		}
		k.OnProgress(Progress{Kind: Warned, Step: k.state.Step, Text: "nobody answered: " + err.Error()})
	}
	if k.state.Question == nil {
		k.state.Question = &q
	}
	return Reply{}, errParked
}
