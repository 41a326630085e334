package executor

import (
	"context"
	"errors"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

func choiceTools() []*declaration {
	const about = "opens, searches and picks in any select, dropdown or menu; values are all that is to be chosen"
	return []*declaration{declare(declaration{name: "browser_select_option", about: about, traits: Traits{Commits: true}}, selectOption)}
}

type selectArgs struct {
	Target target   `json:"target"`
	Values []string `json:"values"`
}

func selectOption(ctx context.Context, c *callRun, a *selectArgs) error {
	if len(a.Values) == 0 {
		return errors.New("browser_select_option needs values; to choose nothing, name the option that clears the choice, or click the list to see its options")
	}
	var r protocol.TypeResult // checkValue takes that of any entered value
	s := step{order: protocol.Select.Order(&protocol.SelectArgs{Values: a.Values}, &r.ChoiceResult), targets: []*target{&a.Target}, interaction: Filled}
	matches, err := c.resolve(ctx, s.targets)
	if err != nil {
		return err
	}
	isMenu := !matches[0].Node.IsField() && !matches[0].Node.Is("listbox", "radiogroup", "group")
	if isMenu {
		s.press, s.picks = &press{}, a.Values
	}
	// A page may act on the choice alone, so whatever it then sends is put to the gate.
	c.holds.all = true
	defer func() { c.holds.all = false }()

	err = c.performUncovered(ctx, s)
	switch {
	case err != nil || r.ReadBack == nil && r.State == nil: // the choice has led to another page, or opened a dialog
		return err
	case isMenu && r.ReadBack != nil && r.ReadBack.Missing != "" && !r.ReadBack.ShowsAnother && c.hasAnswered():
		c.outcome.Interaction = Pressed
		c.outcome.add(PageChanged, "picked %q", r.Chosen)
		return nil
	case c.isCommandSelect(matches[0].Node, r.ChoiceResult):
		c.outcome.Interaction = Pressed
		c.outcome.add(PageChanged, "picked %q, and the select went back to %q", r.Chosen, r.State.Value)
		return nil
	case r.State == nil:
		r.State = &protocol.ElementState{}
	}
	return c.checkValue(a.Target.node, r, r.Chosen)
}

// isCommandSelect reports whether a select has acted on the choice and gone back to its first option, as
// one of bulk actions does. A select that goes back with an objection, or does nothing else, has thrown the choice away.
func (c *callRun) isCommandSelect(field *tree.Node, r protocol.ChoiceResult) bool {
	first := slices.IndexFunc(field.Subtree(), func(n *tree.Node) bool { return n.Role == "option" })
	if first < 0 || r.State == nil || r.ReadBack != nil {
		return false
	}
	shown := words.Fold(r.State.Value)
	hasReset := shown == words.Fold(field.Subtree()[first].Name) && shown == words.Fold(r.Was.Value) && shown != words.Fold(r.Chosen)
	return hasReset && c.hasAnswered() && len(c.observer.activity.News.Objections) == 0
}

// hasAnswered reports whether the page has sent, saved or said something since the call began.
func (c *callRun) hasAnswered() bool {
	return len(c.observer.activity.Changes)+len(c.status.Events) > 0 || len(c.observer.sight.Beyond(c.outcome.Before)) > 0 || c.status.URL != c.from.URL
}
