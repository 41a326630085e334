package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/paging"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

type readStateArgs struct {
	Target target `json:"target"`
}

// readState answers a question about the page, so an element that is not there is no failure.
// Only one element has states, so that a misspelt name never reads as "off".
func readState(ctx context.Context, c *callRun, a *readStateArgs) error {
	if !a.Target.given() {
		return errors.New("read_state needs a target")
	}
	if err := c.look(ctx, 0); err != nil {
		return err
	}
	var s step
	if a.Target.Ref != "" { // a recipe needs to know which element that was
		s.targets = []*target{&a.Target}
	}
	if err := c.perform(ctx, s); err != nil {
		return err
	}
	for started := time.Now(); ; {
		node, isThere, err := c.lookFor(&a.Target)
		if err != nil {
			return err
		}
		if isThere {
			c.giveState(append(shape.Object{{Key: "there", Value: true}}, statesOf(node)...))
			return nil
		}
		wait, problem, err := paging.WeighAbsence(ctx, pagingTab{c})
		switch {
		case err != nil:
			return err
		case time.Since(started) < wait:
		case problem != nil:
			return fmt.Errorf("whether the target is there cannot be told: %w", problem)
		default:
			c.giveState(shape.Object{{Key: "there", Value: false}})
			return nil
		}
		if err := c.look(ctx, pollWait); err != nil {
			return err
		}
	}
}

// lookFor reports whether the page has a target. The node is nil for a text, and where several elements fit.
func (c *callRun) lookFor(t *target) (_ *tree.Node, isThere bool, _ error) {
	if err := c.checkOpened(false); err != nil {
		return nil, false, fmt.Errorf("the target %w", err)
	}
	if t.Role == "text" && t.In == "" {
		isThere, err := hasWholeText(c.snapshots.latest, t.Name)
		return nil, isThere, err
	}
	match, err := c.find(t, c.call.Exact)
	switch {
	case errors.Is(err, resolve.ErrAbsent), errors.Is(err, resolve.ErrGone):
		return nil, false, nil
	case errors.Is(err, resolve.ErrAmbiguous) && t.In == "" && t.identity == nil:
		c.outcome.add(Informational, "it has no states, since %v", err)
		return nil, true, nil
	}
	return match.Node, err == nil, err
}

// hasWholeText reports whether a phrase is all that an element or a line says, or all that follows its "Label:".
// Within a longer text it may mean the opposite, as in "Not in stock", so that is an error.
func hasWholeText(page *tree.Snapshot, phrase string) (bool, error) {
	bare := func(text string) string {
		return strings.TrimFunc(words.Fold(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".!。", r) })
	}
	isPhrase, longer := template.Compile(bare(phrase)).Exactly(), ""
	var visit func(n *tree.Node) bool
	visit = func(n *tree.Node) bool {
		text := n.Text()
		if !sight.Of(text).Shows(phrase) {
			return false
		}
		longer = text
		_, value, _ := strings.Cut(strings.ReplaceAll(text, "：", ":"), ":")
		return slices.ContainsFunc([]string{bare(text), bare(value), bare(n.Value)}, isPhrase) || slices.ContainsFunc(n.Children, visit)
	}
	if isWhole := visit(page.Root()); isWhole || longer == "" {
		return isWhole, nil
	}
	return false, fmt.Errorf("the page has %q only within the longer text %q; ask for a whole text, or read it with read_text", phrase, words.Cut(longer, 200))
}

func statesOf(n *tree.Node) shape.Object {
	if n == nil {
		return nil
	}
	isOn := slices.ContainsFunc([]string{"checked", "pressed", "selected", "current", "expanded"}, n.Has)
	return shape.Object{{Key: "on", Value: isOn}, {Key: "disabled", Value: n.Has("disabled")}}
}

func (c *callRun) giveState(state shape.Object) {
	c.outcome.Data = shape.Encode(state)
	c.outcome.add(Informational, "read %s", c.outcome.Data)
}
