package executor

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// mostUses bounds how many runs one browser serves, since its memory grows a little with each.
const mostUses = 200

// PoolConfig says how a [Pool] shares browsers. With its zero value, all runs share one.
type PoolConfig struct {
	// Browser says how each process is started. Its AllowDomains and ReadOnly are ignored, since each run puts up its own guards.
	Browser Config
	// RunsPerBrowser is the most runs that one process serves at a time. Further runs get another. By default there is no limit.
	RunsPerBrowser int
	// MaxIdle is how many processes are kept while no run uses them. The default is one.
	MaxIdle int
}

// A Pool keeps browser processes running, so that a run only has to open a context with its own cookies in one.
// It replaces a process that has died, or has served 200 runs. It is safe for concurrent use.
type Pool struct {
	config PoolConfig

	mu       sync.Mutex
	browsers []*pooled // those that may still be lent
	isClosed bool
}

type pooled struct {
	runs, uses int // at present and in all; the pool's mutex guards them

	turn    chan struct{} // is held while the browser is opened or tried
	browser *Browser      // nil until it has been opened
}

// NewPool returns a pool. It starts no browser before it is asked for one.
func NewPool(config PoolConfig) *Pool {
	config.Browser.AllowDomains, config.Browser.ReadOnly = nil, false
	config.MaxIdle = max(config.MaxIdle, 1)
	return &Pool{config: config}
}

// Borrow returns a browser for [Config.Within], and the function that gives it back.
func (p *Pool) Borrow(ctx context.Context) (_ *Browser, giveBack func(), _ error) {
	for {
		b, err := p.take()
		if err != nil {
			return nil, nil, err
		}
		isLost, err := b.ready(ctx, p.config.Browser)
		if err == nil {
			return b.browser, sync.OnceFunc(func() { p.put(b, false) }), nil
		}
		p.put(b, isLost)
		if !isLost {
			return nil, nil, err
		}
	}
}

// ready opens the browser, or tries whether it still answers.
func (b *pooled) ready(ctx context.Context, config Config) (isLost bool, err error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return false, ctx.Err()
	}
	if b.browser == nil {
		b.browser, err = Open(ctx, config)
		return false, err
	}
	_, err = b.browser.Storage(ctx)
	return err != nil && ctx.Err() == nil, err
}

// take counts one more run for a browser that has room, or for a new one.
func (p *Pool) take() (*pooled, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isClosed {
		return nil, errors.New("the pool of browsers has been closed")
	}
	most := p.config.RunsPerBrowser
	i := slices.IndexFunc(p.browsers, func(b *pooled) bool { return most <= 0 || b.runs < most })
	if i < 0 {
		i = len(p.browsers)
		p.browsers = append(p.browsers, &pooled{turn: make(chan struct{}, 1)})
	}
	b := p.browsers[i]
	b.runs++
	if b.uses++; b.uses == mostUses {
		p.retire(b)
	}
	return b, nil
}

// put counts one run less. The last run of a browser that is not to be lent again closes it.
func (p *Pool) put(b *pooled, isLost bool) {
	p.mu.Lock()
	b.runs--
	isSpare := b.runs == 0 && (b.browser == nil || len(p.idle()) > p.config.MaxIdle)
	if isLost || isSpare {
		p.retire(b)
	}
	isDone := b.runs == 0 && !slices.Contains(p.browsers, b)
	p.mu.Unlock()
	if isDone && b.browser != nil {
		_ = b.browser.Close() // no run depends on it
	}
}

func (p *Pool) retire(b *pooled) {
	p.browsers = slices.DeleteFunc(p.browsers, func(other *pooled) bool { return other == b })
}

func (p *Pool) idle() []*pooled {
	return slices.DeleteFunc(slices.Clone(p.browsers), func(b *pooled) bool { return b.runs > 0 })
}

// Close closes the idle browsers at once, and each of the others when it is given back.
func (p *Pool) Close() {
	p.mu.Lock()
	idle := p.idle()
	p.browsers, p.isClosed = nil, true
	p.mu.Unlock()
	for _, b := range idle {
		_ = b.browser.Close() // no run depends on it
	}
}
