package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

func fieldTools() []*declaration {
	commits := Traits{Commits: true}
	return []*declaration{
		declare(declaration{name: "browser_type", about: "replaces the value of any field, editor, date picker, slider, row of code boxes or grid cell, or only its part oldText; submit presses Enter; slowly sends each key", traits: commits}, typeText),
		declare(declaration{name: "browser_fill_form", about: `a box's value is "true" or "false"`, traits: commits}, fillForm),
		declare(declaration{name: "select_text", about: "highlights those words"}, selectText),
	}
}

// leaving says whether the field that a call types in may be left afterwards, which depends on the next call.
func (c *callRun) leaving() protocol.Leaving {
	switch {
	case len(c.options.Next) > 0 && opensAnotherPage(c.options.Next[0]):
		return protocol.LeaveAlways
	case len(c.options.Next) == 0, c.isLastOnPage():
		return protocol.LeaveQuietly
	}
	for _, t := range targetsOf(c.options.Next[0]) {
		next := c.foresee(t)
		if next != nil && (next.IsField() || next.Is("button", "checkbox", "radio")) {
			return protocol.LeaveAlways
		}
	}
	return protocol.Stay
}

// isLastOnPage reports whether no later call acts on this page, so that none will pick a suggestion for a text that this one types.
func (c *callRun) isLastOnPage() bool {
	for _, next := range c.options.Next {
		if opensAnotherPage(next) {
			break
		}
		if TraitsOf(next.Tool).Commits {
			return false
		}
	}
	return c.options.NextIsAll
}

func opensAnotherPage(call Call) bool { return strings.HasPrefix(call.Tool, "browser_navigate") }

type typeArgs struct {
	Target  target `json:"target"`
	Text    string `json:"text"`
	Submit  bool   `json:"submit,omitempty"`
	Slowly  bool   `json:"slowly,omitempty"`
	OldText string `json:"oldText,omitempty"`

	isWhole bool // isWhole says that another field is filled in next, so no suggestion will be picked for the text.
}

func typeText(ctx context.Context, c *callRun, a *typeArgs) error {
	if a.Slowly && strings.ContainsAny(a.Text, "\r\n\t") {
		return errors.New("text that is typed slowly cannot hold a line end or a tab: use submit, or browser_press_key")
	}
	if !a.Submit {
		_, err := c.enter(ctx, a, c.leaving())
		return err
	}
	if chose, err := c.enter(ctx, a, protocol.Stay); err != nil || c.status.Dialog != nil || chose {
		return err
	}
	// A cell with no field of its own has opened an editor, and that has had its Enter.
	if aimed := a.Target.node; aimed.Is("cell", "gridcell") && !slices.ContainsFunc(aimed.Subtree(), (*tree.Node).IsField) {
		return nil
	}
	// Enter goes where the text went, as a user's would, even if typing redrew the field.
	return pressKey(ctx, c, &keyArgs{Key: "Enter"})
}

// enter types a text and reads it back. It reports whether the text turned out to name an option of a select, which it then chose.
func (c *callRun) enter(ctx context.Context, a *typeArgs, leave protocol.Leaving) (chose bool, err error) {
	args := &protocol.TypeArgs{
		OldText: a.OldText, Slowly: a.Slowly, Submit: a.Submit, Leave: leave,
		IsWhole: a.isWhole || leave == protocol.LeaveAlways, IsLast: c.isLastOnPage() && leave == protocol.LeaveQuietly,
	}
	if i := slices.IndexFunc(c.call.Numbers, func(n Number) bool { return n.Text == a.Text }); i >= 0 {
		args.Number = &protocol.KnownNumber{Value: c.call.Numbers[i].Value, Computed: c.call.Numbers[i].Computed}
	}
	var r protocol.TypeResult
	err = c.performUncovered(ctx, step{order: protocol.Type.Order(args, &r), text: &argument{a.Text, &args.Text}, targets: []*target{&a.Target}, interaction: Filled})
	chose = r.Chosen != "" && r.Was != nil && r.Was.Takes == protocol.TextEntry
	if err != nil || r.State == nil { // the field is gone with the page, or a dialog is open
		return chose, err
	}
	c.outcome.Typed = append(c.outcome.Typed, c.redactor.IncomingValue(r.State.Value))
	r.State.Secret = r.State.Secret || c.config.Secrets.firstIn(a.Text) != ""
	if a.OldText != "" && r.Kept {
		c.outcome.add(ValueSet, "that part was replaced")
		return chose, nil
	}
	return chose, c.checkValue(a.Target.node, r, cmp.Or(r.Chosen, args.Text))
}

// checkValue fails a call whose value the page threw away, or made another of.
// The driver has compared a typed value already: see scripts/shared/values.ts.
func (c *callRun) checkValue(field *tree.Node, r protocol.TypeResult, want string) error {
	was, is := r.Was.Value, r.State.Value
	shown := view.Quote(words.Cut(c.redactor.Incoming(is), 200))
	if r.State.Secret {
		shown = "another value"
	}
	switch {
	case r.ReadBack != nil && r.ReadBack.Missing != "":
		return fmt.Errorf("%s does not show %q afterwards: it holds %s", resolve.Identify(field), r.ReadBack.Missing, shown)
	case r.ReadBack != nil && r.Chosen != "":
		c.outcome.add(ValueSet, "value set to %s", view.Quote(words.Cut(r.Chosen, 200)))
	case r.ReadBack != nil, words.Fold(is) == words.Fold(want), r.Was.Takes == protocol.CellEntry && c.isRedrawnWith(was, want):
		c.outcome.add(ValueSet, "value set")
	case r.Kept:
		c.outcome.add(ValueSet, "the field changed the value to %s", shown)
	case is == "" || is == was:
		return fmt.Errorf("the call had no effect: the value did not stay, and %s holds %s; try another format or the field's own picker", resolve.Identify(field), shown)
	case r.Restored:
		return fmt.Errorf("the field changed the value to %s, which is not what was given, so it has its earlier value again; write the value as the field does", shown)
	default:
		return fmt.Errorf("the field changed the value to %s, which is not what was given", shown)
	}
	return nil
}

// isRedrawnWith reports whether a grid has drawn the edited row anew, with the value in place of the old one.
func (c *callRun) isRedrawnWith(earlier, value string) bool {
	went := c.before.Beyond(c.observer.sight)
	return slices.ContainsFunc(c.observer.sight.Beyond(c.before), func(line string) bool {
		row := strings.Split(line, " | ")
		for i, cell := range row {
			was := slices.Concat(row[:i], []string{earlier}, row[i+1:])
			if words.Fold(cell) == words.Fold(value) && slices.Contains(went, strings.Join(was, " | ")) {
				return true
			}
		}
		return false
	})
}

// A fieldValue is text by its schema. A number or a flag is taken too.
type fieldValue struct{ text string }

func (v *fieldValue) UnmarshalJSON(data []byte) error {
	v.text = fmt.Sprint(shape.Decode(data))
	return nil
}

type formArgs struct {
	Fields []struct {
		Target target     `json:"target"`
		Value  fieldValue `json:"value"`
	} `json:"fields"`
}

func fillForm(ctx context.Context, c *callRun, a *formArgs) error {
	for i, field := range a.Fields {
		isLast := i == len(a.Fields)-1
		leave := protocol.LeaveAlways
		if isLast {
			leave = c.leaving()
		} else if a.Fields[i+1].Target.Ref == "" {
			leave = protocol.Stay
		}
		if err := c.fill(ctx, field.Target, field.Value.text, leave, !isLast); err != nil {
			return fmt.Errorf("field %d of %d: %w", i+1, len(a.Fields), err)
		}
		if c.status.Dialog != nil && !isLast {
			return fmt.Errorf("a dialog opened after field %d of %d", i+1, len(a.Fields))
		}
	}
	c.outcome.Effects, c.outcome.Checked, c.outcome.Interaction = slices.Compact(c.outcome.Effects), nil, Filled
	return nil
}

func (c *callRun) fill(ctx context.Context, t target, value string, leave protocol.Leaving, isWhole bool) error {
	matches, err := c.resolve(ctx, []*target{&t})
	if err != nil {
		return err
	}
	if matches[0].Node.Is("listbox", "radiogroup") {
		return selectOption(ctx, c, &selectArgs{Target: t, Values: []string{value}})
	}
	if !matches[0].Node.Is("checkbox", "radio", "switch") {
		_, err := c.enter(ctx, &typeArgs{Target: t, Text: value, isWhole: isWhole}, leave)
		return err
	}
	checked, err := strconv.ParseBool(value)
	if err != nil {
		return fmt.Errorf(`a box takes "true" or "false", not %q`, value)
	}
	return click(ctx, c, &clickArgs{Target: t, Checked: &checked})
}

type selectTextArgs struct {
	Text   string `json:"text"`
	Target target `json:"target,omitzero"`
}

func selectText(ctx context.Context, c *callRun, a *selectTextArgs) error {
	if strings.TrimSpace(a.Text) == "" {
		return errors.New("select_text needs a text")
	}
	err := c.perform(ctx, step{order: protocol.SelectText.Order(&protocol.SelectTextArgs{Text: a.Text}, nil), targets: a.Target.optional()})
	if err == nil {
		c.outcome.add(Informational, "selected")
	}
	return err
}
