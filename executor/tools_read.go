package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

func readTools() []*declaration {
	return []*declaration{
		declare(declaration{name: "read_text", about: `exact text of a ref, or the value beside label "Price", in row "Widget" or under heading "Notes"`, traits: Traits{ReadsOnly: true, Reads: true}}, readText),
		declare(declaration{name: "read_state", about: `{there, on, disabled} of a control, or {there} of text "…"`, traits: Traits{ReadsOnly: true, Reads: true}}, readState),
	}
}

type readTextArgs struct {
	Target target `json:"target"`
	Column string `json:"column,omitempty"`
	// A recorder writes these for a label, as it writes the Columns and Opened of an [Identity].
	Opened    bool    `json:"opened,omitempty" unlisted:""`
	RowColumn keyword `json:"rowColumn,omitempty" unlisted:""`
}

func readText(ctx context.Context, c *callRun, a *readTextArgs) error {
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	read := c.readElement
	if a.Target.IsLabel() {
		read = c.readBeside
	}
	text, err := read(ctx, a)
	if err != nil {
		return err
	}
	c.outcome.add(Informational, "read %q", words.Cut(text, 200))
	c.outcome.Data, err = json.Marshal(text)
	return err
}

func (c *callRun) readElement(ctx context.Context, a *readTextArgs) (string, error) {
	if err := c.perform(ctx, step{targets: []*target{&a.Target}}); err != nil {
		return "", err
	}
	return resolve.TextOf(a.Target.node, a.Column)
}

// readBeside waits for a label, and returns the value that goes with it.
func (c *callRun) readBeside(ctx context.Context, a *readTextArgs) (string, error) {
	if err := c.checkOpened(a.Opened); err != nil {
		return "", fmt.Errorf("%s %w", a.Target.Target, err)
	}
	for started := time.Now(); ; {
		var node *tree.Node
		var text string
		err := c.retry(ctx, namedWait, c.orInVirtualList(ctx, []*target{&a.Target}, func() (err error) {
			node, text, err = resolve.Beside(c.queryFor(&a.Target, c.call.Exact), a.Column, string(a.RowColumn), c.snapshots.latest)
			return err
		}))
		if err != nil {
			return "", err
		}
		wait, problem, err := c.weighReading(ctx, a, node, text)
		switch {
		case err != nil:
			return "", err
		case time.Since(started) < wait:
		case problem != nil:
			return "", fmt.Errorf("%s cannot be read: %w", a.Target.Target, problem)
		default:
			_, err = c.approve(ctx, step{}, []resolve.Match{{Node: node}})
			return text, err
		}
		if err := c.look(ctx, pollWait); err != nil {
			return "", err
		}
	}
}
