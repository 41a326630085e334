// Package waittest bounds a test's waits. A wait with no bound turns one failure
// into the timeout of the whole package, which names no cause.
package waittest

import (
	"testing"
	"time"
)

// Patience is how long a test waits for something that it has set off.
const Patience = time.Minute

// For waits for a signal, and fails the test if none comes. A server's handler may call it too.
func For(t testing.TB, what string, signal <-chan struct{}) {
	t.Helper()
	select {
	case <-signal:
	case <-t.Context().Done():
	case <-time.After(Patience):
		t.Errorf("waited %v for %s", Patience, what)
	}
}
