package executor

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/executor/internal/inmemory"
	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// openInMemory gives the browser the stand-in for its driver that Config.InMemory asks for.
func (b *Browser) openInMemory() (err error) {
	c := b.config
	switch {
	case c.MCPURL+c.CDPURL+c.ProfileDir != "":
		return inmemory.Cannot("use a running browser or a profile")
	case c.Vision:
		return inmemory.Cannot("take the screenshots that Vision needs")
	case c.StandIn != nil:
		return inmemory.Cannot("prove a recipe")
	}
	b.inMemory, err = inmemory.Open(inmemory.Config{Site: c.InMemory, Allows: b.allows, ReadOnly: c.ReadOnly, Storage: b.redactor.Unstow(c.Storage)})
	return err
}

// IsInMemory reports whether the browser was opened with Config.InMemory. Its pages then never change by themselves.
func (b *Browser) IsInMemory() bool { return b.inMemory != nil }

// deliver gives an order, whose JSON is data, to the driver or to its stand-in. It returns the reply's JSON.
func (b *Browser) deliver(ctx context.Context, order protocol.Order, data []byte) ([]byte, error) {
	if b.inMemory == nil {
		return b.server.Run(ctx, fmt.Sprintf("(page) => page.context().graphrun.drivers[%q](%s)", b.id, data))
	}
	reply, err := b.inMemory.Exchange(ctx, order)
	if what, ok := errors.AsType[inmemory.UnsupportedError](err); ok {
		err = inmemory.UnsupportedError(b.redactor.Redact(string(what))) // it keeps its type, which the caller's redaction would drop
	}
	return reply, err
}
