package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
)

// A meter stands between an agent and the model's server, and counts the bytes of the requests' bodies.
// Both agents are thereby measured alike, also by a server that counts no tokens.
type meter struct {
	url  string // in place of the server's
	sent atomic.Int64
}

func startMeter(ctx context.Context, baseURL string) (*meter, error) {
	server, err := url.Parse(baseURL)
	if err != nil {
		return nil, fmt.Errorf("-base-url: %w", err)
	}
	m := &meter{}
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		m.sent.Add(r.In.ContentLength)
		r.SetURL(&url.URL{Scheme: server.Scheme, Host: server.Host})
	}})
	context.AfterFunc(ctx, proxy.Close)
	m.url = proxy.URL + server.Path
	return m, nil
}

// around returns a contender whose claims have their bytes. A meter serves one episode at a time.
func (m *meter) around(run contender) contender {
	return func(ctx context.Context, e *episode, dir string) (claim, error) {
		m.sent.Store(0)
		c, err := run(ctx, e, dir)
		c.Bytes = m.sent.Load()
		return c, err
	}
}
