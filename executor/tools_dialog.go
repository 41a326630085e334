package executor

import (
	"context"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

func dialogTools() []*declaration {
	return []*declaration{
		declare(declaration{name: "browser_handle_dialog", about: "answers alert, confirm or prompt", withDialog: true}, handleDialog),
	}
}

type dialogArgs struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty"`
}

func handleDialog(ctx context.Context, c *callRun, a *dialogArgs) error {
	args := &protocol.AnswerDialogArgs{Accept: a.Accept}
	s := step{order: protocol.AnswerDialog.Order(args, nil), interaction: Dismissed}
	if a.PromptText != nil {
		args.PromptText = new(string)
		s.text = &argument{*a.PromptText, args.PromptText}
	}
	if dialog := c.status.Dialog; dialog != nil && !dialog.IsAlert() && a.Accept {
		s.hit, s.interaction = Identity{Role: "dialog", Name: dialog.Message}, Pressed
	}
	err := c.perform(ctx, s)
	if err == nil {
		c.outcome.add(PageChanged, "the dialog closed")
	}
	return err
}
