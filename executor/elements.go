package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// The tools that act on an element.

func (p *passage) click(ctx context.Context) error {
	return p.clickOn(ctx, &p.args.Target, p.args.Checked)
}

func (p *passage) clickOn(ctx context.Context, t *target, checked *bool) error {
	args := object{"doubleClick": p.args.DoubleClick}
	if checked != nil {
		args["checked"] = *checked
	}
	if p.args.Button != "" {
		args["button"] = p.args.Button
	}
	if p.args.Modifiers != nil {
		args["modifiers"] = p.args.Modifiers
	}
	r, node, err := p.aim(ctx, "click", args, t)
	if err != nil || r.State == nil || r.State.Checked == nil || r.Was.Checked == nil {
		return err
	}
	was, is := *r.Was.Checked, *r.State.Checked
	state := map[bool]string{true: "checked", false: "unchecked"}[is]
	switch {
	case was != is:
		p.outcome.add(ValueSet, "now %s", state)
	case checked != nil && *checked == is, checked == nil && is && node.Role == "radio":
		p.outcome.add(Informational, "already %s", state)
	case !p.changed:
		return fmt.Errorf("the click had no effect: %s is still %s", resolve.Identify(node), state)
	}
	return nil
}

func (p *passage) typeText(ctx context.Context) error {
	leave := p.leaving()
	if p.args.Submit {
		leave = ""
	}
	if p.args.Slowly && strings.ContainsAny(p.args.Text, "\r\n\t") {
		return errors.New("text that is typed slowly cannot hold a line end or a tab: use submit, or browser_press_key")
	}
	if err := p.enter(ctx, &p.args.Target, p.args.Text, leave); err != nil || !p.args.Submit || p.status.Dialog != nil {
		return err
	}
	// Enter goes where the text went, as a user's would, even if typing redrew the field.
	return p.press(ctx, "Enter", 1)
}

// leaving says whether a field may be left after typing, to see if it keeps the text.
func (p *passage) leaving() string {
	if len(p.batch) == 0 {
		return "quietly"
	}
	args, _ := p.batch[0].arguments()
	for _, t := range args.targets() {
		if next := p.meantBy(t.Ref); next != nil && (next.IsField() || next.Is("button", "checkbox", "radio")) {
			return "always"
		}
	}
	return "" // a key or a suggestion may follow
}

func (p *passage) enter(ctx context.Context, t *target, text, leave string) error {
	args := object{"text": text, "slowly": p.args.Slowly, "oldText": p.args.OldText, "leave": leave}
	r, node, err := p.aim(ctx, "type", args, t)
	if err != nil {
		return err
	}
	if args["secret"] == true && r.State != nil {
		r.State.Secret = true
	}
	if p.args.OldText != "" && r.State != nil && r.State.Value != r.Was.Value {
		p.outcome.add(ValueSet, "that part was replaced")
		return nil
	}
	return p.checkValue(r, node, cmp.Or(r.Chosen, fmt.Sprint(args["text"])))
}

func (p *passage) selectOption(ctx context.Context) error {
	if len(p.args.Values) == 0 {
		return errors.New("browser_select_option needs values")
	}
	r, node, err := p.aim(ctx, "select", object{"values": p.args.Values, "leave": "quietly"}, &p.args.Target)
	if err != nil {
		return err
	}
	return p.checkValue(r, node, r.Chosen)
}

// checkValue fails a call whose value the page threw away.
func (p *passage) checkValue(r result, node *tree.Node, want string) error {
	if r.State == nil { // the field is gone with the page, or a dialog is open
		return nil
	}
	was, is := fmt.Sprint(r.Was.Value), fmt.Sprint(r.State.Value)
	shown := view.Quote(words.Cut(p.redactor.incoming(is), 200))
	if r.State.Secret {
		shown = "another value"
	}
	switch {
	case words.Fold(is) == words.Fold(want):
		p.outcome.add(ValueSet, "value set")
	case is == "" || is == was && !sameDigits(is, want):
		return fmt.Errorf("the call had no effect: the value did not stay, and %s holds %s; try another format or the field's own picker", resolve.Identify(node), shown)
	default:
		p.outcome.add(ValueSet, "the field changed the value to %s", shown)
	}
	return nil
}

// sameDigits reports whether one number is the other with a mask's punctuation.
func sameDigits(a, b string) bool {
	digits := func(s string) []rune {
		return slices.DeleteFunc([]rune(s), func(r rune) bool { return r < '0' || r > '9' })
	}
	return len(digits(b)) == len(b) && slices.Equal(digits(a), digits(b))
}

func (p *passage) fillForm(ctx context.Context) error {
	for i := range p.args.Fields {
		field := &p.args.Fields[i]
		leave := "always"
		if i == len(p.args.Fields)-1 {
			leave = p.leaving()
		} else if p.args.Fields[i+1].Target.Ref == "" {
			leave = ""
		}
		if err := p.fill(ctx, &field.Target, fmt.Sprint(field.Value), leave); err != nil {
			return fmt.Errorf("field %d of %d: %w", i+1, len(p.args.Fields), err)
		}
		if p.status.Dialog != nil && i < len(p.args.Fields)-1 {
			return fmt.Errorf("a dialog opened after field %d of %d", i+1, len(p.args.Fields))
		}
	}
	p.outcome.Effects = slices.Compact(p.outcome.Effects)
	return nil
}

func (p *passage) fill(ctx context.Context, t *target, value, leave string) error {
	matches, err := p.locate(ctx, []*target{t})
	if err != nil {
		return err
	}
	if !matches[0].Node.Is("checkbox", "radio", "switch") {
		return p.enter(ctx, t, value, leave)
	}
	checked, err := strconv.ParseBool(value)
	if err != nil {
		return fmt.Errorf(`a box takes "true" or "false", not %q`, value)
	}
	return p.clickOn(ctx, t, &checked)
}

// dismiss closes a notice that lies over the page, declining it where it can.
func (p *passage) dismiss(ctx context.Context) error {
	if err := p.look(ctx, 0); err != nil {
		return err
	}
	button := reading.Dismisser(p.now)
	if button == nil {
		return errors.New("it has no button to close it")
	}
	_, _, err := p.aim(ctx, "click", object{}, &target{Target: resolve.Target{Ref: button.Ref}, node: button})
	p.outcome.add(Informational, "first closed a notice with %q", button.Label())
	return err
}

func (p *passage) hover(ctx context.Context) error {
	_, _, err := p.aim(ctx, "hover", object{}, &p.args.Target)
	p.outdated = true // styles alone may have opened a menu
	return err
}

func (p *passage) drag(ctx context.Context) error {
	targets := []*target{&p.args.StartTarget}
	if p.args.EndTarget.given() {
		targets = append(targets, &p.args.EndTarget)
	} else if p.args.ByX == 0 && p.args.ByY == 0 {
		return errors.New("browser_drag needs endTarget, or byX or byY")
	}
	_, _, err := p.aim(ctx, "drag", object{"byX": p.args.ByX, "byY": p.args.ByY}, targets...)
	return err
}

func (p *passage) selectText(ctx context.Context) error {
	if strings.TrimSpace(p.args.Text) == "" {
		return errors.New("select_text needs a text")
	}
	_, err := p.performWithin(ctx, "selectText", object{"text": p.args.Text})
	if err == nil {
		p.outcome.add(Informational, "selected")
	}
	return err
}

func (p *passage) upload(ctx context.Context) error {
	paths := []string{}
	for _, path := range p.args.Paths {
		whole, _ := filepath.Abs(path)
		i := slices.IndexFunc(p.config.Files, func(file string) bool { return file == whole || filepath.Base(file) == path })
		if i < 0 {
			return fmt.Errorf("%s may not be uploaded: only files given with --file can be", path)
		}
		paths = append(paths, p.config.Files[i])
	}
	_, err := p.perform(ctx, "upload", object{"paths": paths})
	if err == nil {
		p.outcome.add(ValueSet, "%d chosen", len(paths))
	}
	return err
}
