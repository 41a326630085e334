package executor

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// These tools run code that graphrun cannot see into: the model's JavaScript, and the user's own tools.

func scriptTools() []*declaration {
	return []*declaration{
		declare(declaration{
			name: "browser_evaluate", about: "runs () => {…} in the page, and returns its result",
			traits: Traits{Commits: true}, offeredIf: func(c Config) bool { return c.AllowEval },
		}, evaluate),
	}
}

type evaluateArgs struct {
	Function string `json:"function"`
}

func evaluate(ctx context.Context, c *callRun, a *evaluateArgs) error {
	var r protocol.EvaluateResult
	err := c.perform(ctx, step{order: protocol.Evaluate.Order(&protocol.EvaluateArgs{Source: a.Function}, &r)})
	if err == nil {
		c.returned(json.RawMessage(r.JSON))
	}
	return err
}

func usersTool(tool Tool) *declaration {
	return &declaration{name: tool.Name, withDialog: true, run: func(ctx context.Context, c *callRun) error {
		if err := c.perform(ctx, step{hit: Identity{Role: "tool", Name: tool.Name}}); err != nil {
			return err
		}
		args := json.RawMessage("{}")
		if c.call.Args != nil {
			args = shape.Encode(shape.Rewrite(shape.Decode(shape.Encode(c.call.Args)), c.config.Secrets.Plain))
		}
		if c.holdsTool(tool, args) {
			return nil // the call ends with the refusal
		}
		data, err := tool.Run(ctx, args)
		if err != nil {
			return errors.New(c.redactor.Incoming(err.Error()))
		}
		c.returned(shape.Encode(shape.Rewrite(shape.Decode(data), c.redactor.Incoming)))
		return nil
	}}
}

func (c *callRun) returned(data json.RawMessage) {
	if shape.Decode(data) == nil {
		c.outcome.add(Informational, "done")
		return
	}
	c.outcome.Data = data
	c.outcome.add(Informational, "returned %s", words.Cut(string(data), 300))
}
