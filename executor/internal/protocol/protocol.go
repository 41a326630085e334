// Package protocol declares what Go and the driver say to each other. The driver is the script that runs in the
// Playwright MCP server. Go sends it an [Order] to carry out one [Op], and gets a [Reply].
//
// The TypeScript side of these types is generated. To add an op:
//
//  1. Declare it here, with a type for its arguments and one for its result. Every field needs a json tag.
//  2. Run `go test ./executor/internal/protocol -update`, which writes scripts/shared/ops.gen.ts.
//  3. Put its function into the table in scripts/driver/ops.ts. Until that fits the types, tsc fails.
//
// Secrets are taken out of every string of a reply, unless its field has the tag `redact:"no"`.
// The tag `redact:"value"` marks what a field holds, which may be only a part of a secret.
package protocol

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/sight"
)

// An Op is one thing that the driver can do, with the types of its arguments and its result.
type Op[Args, Result any] struct{ Name string }

// None stands for the arguments or the result of an op that has none.
type None struct{}

// A signature is what the generator needs to know of an op.
type signature struct {
	name         string
	args, result reflect.Type
}

// The driver has three tables of ops. Those of a tab take turns. Those of the live screen run
// beside them. Those of a turn are about the op that is under way, so they do not wait for it.
var tabOps, screenOps, turnOps []signature

func declare[Args, Result any](table *[]signature, name string) Op[Args, Result] {
	*table = append(*table, signature{name, reflect.TypeFor[Args](), reflect.TypeFor[Result]()})
	return Op[Args, Result]{name}
}

// Order returns an order for this op. Its result will be stored in result, unless that is nil.
func (op Op[Args, Result]) Order(args *Args, result *Result) Order {
	if args == nil {
		args = new(Args)
	}
	if result == nil {
		result = new(Result)
	}
	return Order{Op: op.Name, Args: args, Result: result}
}

// A Sender carries an order out to its end.
type Sender func(context.Context, Order) (Reply, error)

// Run has the op carried out, and returns its result.
func (op Op[Args, Result]) Run(ctx context.Context, send Sender, args Args) (result Result, err error) {
	_, err = send(ctx, op.Order(&args, &result))
	return result, err
}

// An Order asks the driver to carry out an op.
type Order struct {
	Op   string `json:"op"`
	Args any    `json:"args"`
	// Holding says which requests the driver is to keep in the browser until Go has decided on them.
	Holding Holding `json:"holding"`
	// SeeBefore and SeeAfter ask for the page as a person sees it, before the op and after it.
	SeeBefore bool `json:"seeBefore,omitempty"`
	SeeAfter  bool `json:"seeAfter,omitempty"`

	// Result points to where the op's result is stored.
	Result any `json:"-"`
}

// ReadReply parses the driver's reply to the order, and stores its result. An order may be sent again, so nothing stays of an earlier result.
func (o Order) ReadReply(data []byte) (Reply, error) {
	reflect.ValueOf(o.Result).Elem().SetZero()
	reply := Reply{Result: o.Result}
	if err := json.Unmarshal(data, &reply); err != nil {
		return Reply{}, fmt.Errorf("read the browser's reply: %w", err)
	}
	return reply, nil
}

// Holding says which requests wait for Go's decision.
type Holding string

// The values of [Holding].
const (
	HoldNone Holding = ""
	// HoldSuspects holds the requests that have a risky word.
	HoldSuspects Holding = "suspects"
	// HoldWrites also holds every request that is no GET.
	HoldWrites Holding = "writes"
	// HoldReads is for a read-only browser, which holds those anyway. It also holds each GET of a page or by a script.
	HoldReads Holding = "reads"
)

// The ops that are about a turn itself.
var (
	// Resume goes on with the op whose requests were held.
	Resume = declare[ResumeArgs, None](&turnOps, "resume")
	// Close closes the driver's tabs, and removes the driver.
	Close = declare[None, None](&turnOps, "close")
)

// ResumeArgs are the arguments of [Resume].
type ResumeArgs struct {
	// Verdicts says, by the ID of each held request, whether it may leave.
	Verdicts map[int]bool `json:"verdicts"`
}

// A Reply is the driver's answer to an [Order].
type Reply struct {
	// Held are requests that wait for a decision. A reply that has any has nothing else, and the op goes on after [Resume].
	Held []traffic.Request `json:"held,omitempty"`

	// Result is the op's own result. The driver sends none if the op failed, or if a dialog ended it early.
	Result  any      `json:"result,omitempty"`
	Failure *Failure `json:"failure,omitempty"`
	// Settled is set if the op has waited for the page to come to rest.
	Settled Settled `json:"settled,omitzero"`
	Status  Status  `json:"status,omitzero"`

	// Before and After are the page as a person sees it, if the order has asked for that.
	Before *sight.Sight `json:"before,omitempty"`
	After  *sight.Sight `json:"after,omitempty"`
	// Mutations are the elements that changed in between. They include a toast that has already gone.
	Mutations []sight.Mutation `json:"mutations,omitempty"`
	// Gestures are what a person has done since the last reply, once [AwaitGesture] has begun to watch.
	Gestures []Gesture `json:"gestures,omitempty"`
	// Requests have been sent or answered since the last reply. Those with an ID below FirstRequest were sent before this op.
	Requests     []traffic.Request `json:"requests,omitempty"`
	FirstRequest int               `json:"firstRequest,omitempty"`
	// Credentials are the values that the browser holds, and that stand in one of this reply's addresses.
	Credentials []conceal.Held `json:"credentials,omitempty"`
	// Exchanges have ended since the last reply, if the driver records. They are the last member of its JSON.
	Exchanges []recording.Exchange `json:"exchanges,omitempty" redact:"no"`
}

// Settled says how a page has come to rest.
type Settled struct {
	// Versions has a version for each of the tab's documents. That is the document's ID and a count of its changes.
	Versions []string `json:"versions" redact:"no"`
	// Unanswered is true if a request was still open when the wait ended.
	Unanswered bool `json:"unanswered"`
}
