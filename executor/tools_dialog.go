package executor

import "context"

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
	s := step{op: opDialog, args: object{"accept": a.Accept}, deed: Dismissed}
	if a.PromptText != nil {
		s.text = &argument{"promptText", *a.PromptText}
	}
	if dialog := c.status.Dialog; dialog != nil && dialog.Type != alert && a.Accept {
		s.hit, s.deed = Identity{Role: "dialog", Name: dialog.Message}, Pressed
	}
	_, err := c.perform(ctx, s)
	if err == nil {
		c.outcome.add(PageChanged, "the dialog closed")
	}
	return err
}
