package executor

import (
	"context"
	"time"

	"github.com/graphrun/graphrun/internal/template"
)

// leastCodeLife is the time that a one-time code must have left when it is typed, so that it still holds when its form is sent.
const leastCodeLife = 5 * time.Second

// waitForCode returns how long to wait, at a time, for a code that lasts long enough. It is 0 for a secret that gives no codes.
func (s Secret) waitForCode(at time.Time) time.Duration {
	_, options, givesCodes := s.seed()
	if !givesCodes {
		return 0
	}
	period := time.Duration(options.Period) * time.Second
	left := period - time.Duration(at.UnixNano())%period
	if left >= min(leastCodeLife, period/2) {
		return 0
	}
	return left
}

// awaitFreshCodes waits until no one-time code in a text is in its last seconds. A recording takes any code, so a proof does not wait.
func (b *Browser) awaitFreshCodes(ctx context.Context, text, address string) error {
	for _, name := range template.Names(text) {
		secret, isSecret := b.config.Secrets.namedFor(name, address)
		if !isSecret || b.config.StandIn != nil {
			continue
		}
		select {
		case <-time.After(secret.waitForCode(time.Now())):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
