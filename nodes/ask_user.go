package nodes

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/loopbody"
)

// askUser is the one tool that is the run's own and not the browser's.
var askUser = executor.Tool{
	Name:        loopbody.AskUser,
	Description: "asks a person for what only they know, or to sign in or pass a CAPTCHA in the window",
	Schema:      json.RawMessage(`{"type":"object","properties":{"question":{"type":"string"}},"required":["question"]}`),
}

func (r *run) tools() []executor.Tool { return append(r.Browser.Tools(), askUser) }

func (r *run) askUser(ctx context.Context, call executor.Call) (executor.Outcome, error) {
	if policy := behind(r.Policy, nil); policy != nil {
		if err := policy(ctx, executor.Resolved{Call: call, URL: r.state.Memo.Address}); err != nil {
			return executor.Outcome{}, err
		}
	}
	reply, err := r.ask(ctx, Question{Kind: Tell, Text: fmt.Sprint(call.Args["question"]), URL: r.state.Memo.Address})
	if err != nil {
		return executor.Outcome{}, err
	}
	return executor.Outcome{Effects: []executor.Effect{{Kind: executor.Informational, Text: fmt.Sprintf("the user answered %q", reply.Text)}}}, nil
}
