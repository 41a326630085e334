package agent

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/graphrun/graphrun/executor"
)

// A Control lets other goroutines pause, steer and watch one run, and work in its browser. Its zero value is ready for use.
type Control struct {
	// Hold is how long a paused run keeps its browser while nobody works in it. The default is five minutes.
	// Run then returns [graph.ErrPaused], and [Resume] goes on in a new browser.
	Hold time.Duration
	// OnStill, if set, hears that a pause has taken effect: the run makes no call until it is unpaused.
	// It must not use the Control.
	OnStill func()

	mu      sync.Mutex
	changed chan struct{} // closed at the next change
	screen  *executor.Screen

	paused     bool      // that is wanted
	idle       bool      // the run waits for a model or a person, or is held
	still      bool      // it has been both since it was last unpaused
	touched    time.Time // when a person last gave an input in this pause
	acted      bool      // one of those inputs did more than look at the page
	handedBack bool      // the run has yet to hear that a person acted
	steering   []string  // that it has yet to hear
}

// ErrNotPaused refuses a person's input while the run may be making a call.
var ErrNotPaused = errors.New("the run is not paused in an open browser")

// Pause stops the run before its next call.
func (c *Control) Pause() { c.change(func() { c.paused = true }) }

// Unpause lets the run go on. If a person has worked in the browser, the model is told so, and plans again.
func (c *Control) Unpause() {
	c.change(func() {
		c.handedBack = c.handedBack || c.acted
		c.paused, c.still, c.acted, c.touched = false, false, false, time.Time{}
	})
}

// PersonActed reports whether a person has clicked or typed in the browser during this pause. Moving the mouse and scrolling do not count.
func (c *Control) PersonActed() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.acted
}

// Steer adds words to the goal. It drops the plan, also one that is still being made, and withdraws an open question.
func (c *Control) Steer(text string) { c.change(func() { c.steering = append(c.steering, text) }) }

// Screen returns that of the run's browser, or nil while it has none. Give inputs through [Control.Send].
func (c *Control) Screen() (screen *executor.Screen) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.screen
}

// Send gives a person's input to the browser of a paused run. It is stored nowhere.
func (c *Control) Send(ctx context.Context, input executor.Input) error {
	var screen *executor.Screen
	c.change(func() {
		if c.still && c.screen != nil {
			screen, c.touched = c.screen, time.Now()
			c.acted = c.acted || input.Kind != "move" && input.Kind != "wheel"
		}
	})
	if screen == nil {
		return ErrNotPaused
	}
	return screen.Send(ctx, input)
}

func (c *Control) change(apply func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	apply()
	if c.paused && c.idle && !c.still {
		c.still = true
		if c.OnStill != nil {
			c.OnStill()
		}
	}
	if c.changed != nil {
		close(c.changed)
		c.changed = nil
	}
}

// await waits until a condition on the Control's fields holds, and reports whether it did before the context ended.
func (c *Control) await(ctx context.Context, holds func() bool) bool {
	for {
		c.mu.Lock()
		if holds() {
			c.mu.Unlock()
			return true
		}
		if c.changed == nil {
			c.changed = make(chan struct{})
		}
		changed := c.changed
		c.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// wantsPause also stops the run for a moment where its state is to be changed.
func (c *Control) wantsPause() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.paused || c.handedBack || len(c.steering) > 0
}
