package executor

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// A storedState is the storage as it was last read. A run asks for it after every call, and most calls leave it as it was.
type storedState struct {
	state     json.RawMessage
	readAt    string // the driver's stamp just before it was read
	stamp     string // the newest, or empty if the storage may have changed since
	stampTime time.Time
}

func (s *storedState) hear(op, stamp string) {
	if op != protocol.Look.Name && op != protocol.Storage.Name { // those change nothing, and bring no stamp
		s.stamp, s.stampTime = stamp, time.Now()
	}
}

func (s *storedState) isCurrent() bool {
	return s.stamp != "" && s.stamp == s.readAt && time.Since(s.stampTime) < justNow
}

// justNow is how long the driver's word holds that the storage has not changed.
const justNow = 100 * time.Millisecond

// Storage returns the cookies, and the storage and IndexedDB of the sites that it was called on,
// as a Playwright storage state. The secrets in it are placeholders.
func (b *Browser) Storage(ctx context.Context) (json.RawMessage, error) {
	if b.stored.isCurrent() {
		return slices.Clone(b.stored.state), nil
	}
	r, err := protocol.Storage.Run(ctx, b.send, protocol.None{})
	if err != nil || r.Storage == nil {
		return nil, err
	}
	b.stored.state, b.stored.readAt = b.redactor.Stow(r.Storage), b.stored.stamp
	return slices.Clone(b.stored.state), nil
}
