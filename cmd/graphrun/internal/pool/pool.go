// Package pool keeps browsers warm, so that a run only has to open a context of its own in one.
package pool

import (
	"context"
	"sync"

	"github.com/graphrun/graphrun/executor"
)

// mostUses bounds how many runs one browser serves, since its memory grows a little with each.
const mostUses = 200

// A Pool lends each of its browsers to one run at a time.
type Pool struct {
	config executor.Config
	size   int

	mu   sync.Mutex
	idle []*warm
}

type warm struct {
	*executor.Browser
	uses int
}

// New returns a pool that keeps up to size browsers between runs. It starts none before it is asked.
func New(config executor.Config, size int) *Pool {
	config.AllowDomains, config.ReadOnly = nil, false // each run puts up its own guards
	return &Pool{config: config, size: size}
}

// Borrow returns a browser for [executor.Config.Within], and the function that gives it back.
func (p *Pool) Borrow(ctx context.Context) (_ *executor.Browser, giveBack func(), _ error) {
	browser := p.takeWorking(ctx)
	if browser == nil {
		opened, err := executor.Open(ctx, p.config)
		if err != nil {
			return nil, nil, err
		}
		browser = &warm{Browser: opened}
	}
	browser.uses++
	return browser.Browser, func() { p.put(browser) }, nil
}

// takeWorking returns an idle browser that still answers, or nil.
func (p *Pool) takeWorking(ctx context.Context) *warm {
	for {
		browser := p.take()
		if browser == nil {
			return nil
		}
		if _, err := browser.Storage(ctx); err == nil {
			return browser
		}
		_ = browser.Close() // it is lost already
	}
}

func (p *Pool) take() *warm {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	browser := p.idle[0]
	p.idle = p.idle[1:]
	return browser
}

func (p *Pool) put(browser *warm) {
	p.mu.Lock()
	isKept := len(p.idle) < p.size && browser.uses < mostUses
	if isKept {
		p.idle = append(p.idle, browser)
	}
	p.mu.Unlock()
	if !isKept {
		_ = browser.Close() // no run depends on it
	}
}

// Close closes the idle browsers. Every borrowed one must have been given back.
func (p *Pool) Close() {
	for browser := p.take(); browser != nil; browser = p.take() {
		_ = browser.Close() // no run depends on it
	}
}
