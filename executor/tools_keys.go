package executor

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

func keyTools() []*declaration {
	return []*declaration{
		declare(declaration{name: "browser_press_key", about: "such as Enter, Control+a, or ArrowRight on a slider", traits: Traits{Commits: true}}, pressKey),
	}
}

const mostPresses = 500

type keyArgs struct {
	Key    keyword `json:"key"`
	Target target  `json:"target,omitzero"`
	Times  int     `json:"times,omitempty"`
}

func pressKey(ctx context.Context, c *callRun, a *keyArgs) error {
	times := max(1, a.Times)
	keys := protocol.Keys{Key: string(a.Key), Times: times}
	s := step{order: protocol.Press.Order(&keys, nil), targets: a.Target.optional(), press: a.Key.activation()}
	switch {
	case a.Times < 0 || times > mostPresses:
		return fmt.Errorf("a key can be pressed 1 to %d times in one call", mostPresses)
	case times > 1 && s.press != nil: // each press must pass the gate
		return fmt.Errorf("%q can set something off, so it is pressed once in a call", a.Key)
	case s.press == nil && a.Target.given() && editingKey.MatchString(string(a.Key)):
		s.interaction = Filled
	case !movingKey.MatchString(string(a.Key)):
		s.interaction = Pressed
	}
	if a.Target.given() {
		s.order = protocol.PressOn.Order(&protocol.PressOnArgs{Keys: keys}, nil)
	}
	err := c.perform(ctx, s)
	c.snapshots.outdated = true // a key can change any field's value
	return err
}

var (
	activatingKey = regexp.MustCompile(`(?i)(enter|\bspace|[ \r\n])$`)
	movingKey     = regexp.MustCompile(`(?i)^(escape|(shift\+)?tab|page(up|down))$`)
	editingKey    = regexp.MustCompile(`(?i)^(arrow\w+|home|end|backspace|.)$`)
)

// activation returns the press that a key makes, with or without modifiers, or nil if it sets no control off.
func (key keyword) activation() *press {
	if !activatingKey.MatchString(string(key)) {
		return nil
	}
	isSpace := strings.HasSuffix(strings.ToLower(string(key)), "space") || strings.HasSuffix(string(key), " ")
	return &press{Enter: new(!isSpace)}
}
