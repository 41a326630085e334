package executor

import (
	"context"
	"fmt"
	"regexp"
	"strings"
)

const mostPresses = 500

func (p *passage) pressKey(ctx context.Context) error {
	key, times := p.args.Key, max(1, p.args.Times)
	switch {
	case p.args.Times < 0 || times > mostPresses:
		return fmt.Errorf("a key can be pressed 1 to %d times in one call", mostPresses)
	case times > 1 && activation(key) != nil: // each press must pass the gate
		return fmt.Errorf("%q can set something off, so it is pressed once in a call", key)
	case !p.args.Target.given():
		return p.press(ctx, key, times)
	}
	_, _, err := p.aim(ctx, "press", object{"key": key, "times": times}, &p.args.Target)
	p.outdated = true
	return err
}

// press sends a key to whatever has the focus.
func (p *passage) press(ctx context.Context, key string, times int) error {
	if _, err := p.admitHit(ctx, activation(key)); err != nil {
		return err
	}
	_, err := p.settled(ctx, "press", object{"key": key, "times": times})
	p.outdated = true // a key can change any field's value
	return err
}

var activating = regexp.MustCompile(`(?i)(enter|\bspace|[ \r\n])$`)

// activation returns how to ask the page what a key sets off, with or without modifiers, or nil if it sets nothing off.
func activation(key string) object {
	if !activating.MatchString(key) {
		return nil
	}
	return object{"enter": !strings.HasSuffix(strings.ToLower(key), "space") && !strings.HasSuffix(key, " ")}
}
