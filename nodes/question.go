package nodes

import (
	"context"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/approval"
)

// Approval says what happens before a risky call. Its zero value parks the run.
type Approval struct {
	Mode ApprovalMode
	// Ask puts a question to a person while the run waits. If it is nil or fails, the run parks.
	// With [graph.ErrPaused] it withdraws the question, and only the call fails.
	Ask func(context.Context, Question) (Reply, error)
	// Risky and Safe are regular expressions for the names of elements and the addresses of requests
	// that need a yes, and that do not. Safe comes first. A safe request that fails does not stop a pass.
	Risky, Safe []string
}

// An ApprovalMode says who decides on a risky call.
type ApprovalMode string

// The modes of [Approval]. In none is a call repeated without a person if it may have taken effect,
// and in none does a secret leave its own site without a person.
const (
	Ask  ApprovalMode = "ask" // also the zero value
	Auto ApprovalMode = "auto"
	Deny ApprovalMode = "deny" // it refuses each risky call, and lets every other change through
)

// Validate returns what is wrong with the mode or the patterns.
func (a Approval) Validate() error {
	if a.Mode != "" && a.Mode != Ask && a.Mode != Auto && a.Mode != Deny {
		return fmt.Errorf("the approval mode %q is none of ask, auto and deny", a.Mode)
	}
	_, err := a.policy()
	return err
}

func (a Approval) policy() (p approval.Policy, err error) {
	if p.Risky, err = patterns.Compile("risky", a.Risky); err == nil {
		p.Safe, err = patterns.Compile("safe", a.Safe)
	}
	return p, err
}

// A Decision is what became of a risky call.
type Decision = approval.Decision

// The decisions in a [CallRecord].
const (
	Approved     = approval.Approved // by a person
	AutoApproved = approval.AutoApproved
	Refused      = approval.Refused
	Parked       = approval.Parked // the run stopped to wait for a person
)

// A QuestionKind says what sort of reply a [Question] wants.
type QuestionKind string

// The kinds of [Question].
const (
	Approve QuestionKind = "approve" // yes or no to a risky call, or to a custom node
	Repeat  QuestionKind = "repeat"  // yes or no to a call that may have taken effect already
	Tell    QuestionKind = "tell"    // a question of the model or a custom node, to be answered in words
)

// A Question is something that only a person can decide.
type Question struct {
	Kind    QuestionKind     `json:"kind"`
	Text    string           `json:"text"` // the model's question, or why the call needs a yes
	URL     string           `json:"url,omitempty"`
	Element string           `json:"element,omitempty"`
	Dialog  string           `json:"dialog,omitempty"`  // the words of the dialog around the element
	Request string           `json:"request,omitempty"` // the method and address of a request that is held
	Form    []executor.Field `json:"form,omitempty"`
	Around  []string         `json:"around,omitempty"` // what the page says before an element that stands in no row
	Key     string           `json:"key,omitempty"`    // the same for the same element and values; of a custom node, the key that it asked with
	// In a loop, the answer is also for these steps on each of these items.
	Items []string `json:"items,omitempty"`
	Steps []string `json:"steps,omitempty"`
}

func (q Question) String() string {
	if isOfNode := q.Element == "" && q.Text != ""; q.Kind == Tell || isOfNode {
		return "the agent asks: " + q.Text
	}
	var b strings.Builder
	fmt.Fprintf(&b, "approval is needed for %s on %s, since %s", q.Element, q.URL, q.Text)
	if q.Request != "" {
		fmt.Fprintf(&b, "\n  it would send %s", q.Request)
	}
	if q.Dialog != "" {
		fmt.Fprintf(&b, "\n  the dialog says %q", words.OneLine(q.Dialog))
	}
	if len(q.Around) > 0 {
		fmt.Fprintf(&b, "\n  the page says %q", words.Cut(strings.Join(q.Around, " | "), 400))
	}
	for _, field := range q.Form {
		fmt.Fprintf(&b, "\n  %s: %q", field.Name, field.Value)
		if field.Hidden {
			b.WriteString(" (hidden)")
		}
	}
	if len(q.Items) > 0 {
		fmt.Fprintf(&b, "\n  the answer is for these steps:\n    %s", strings.Join(q.Steps, "\n    "))
		fmt.Fprintf(&b, "\n  on each of these %d items:\n    %s", len(q.Items), strings.Join(q.Items, "\n    "))
	}
	return b.String()
}

func questionOf(q approval.Question) Question {
	kind := Approve
	if q.Repeats {
		kind = Repeat
	}
	return Question{
		Kind: kind, Text: q.Why, URL: conceal.Line(q.URL, nil), Element: q.Hit.String(), Dialog: q.Dialog,
		Request: conceal.Line(q.Request, nil), Form: q.Form, Around: q.Around, Key: q.Key(),
	}
}

// A Reply answers a [Question]: with Yes to a call, with Text to the model.
type Reply struct {
	Yes  bool   `json:"yes,omitempty"`
	Text string `json:"text,omitempty"`
}
