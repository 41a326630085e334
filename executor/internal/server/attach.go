package server

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/graphrun/graphrun/internal/weburl"
)

// attachTimeout leaves a person the time to allow the connection, which Chrome asks them to.
const attachTimeout = 90 * time.Second

// endpointOf returns what Playwright is to attach to. Playwright finds the port of a channel, such as "chrome", by itself.
//
// It asks a port for the address of its WebSocket at /json/version. A port that was opened at chrome://inspect
// answers 404 there, and takes a WebSocket at /devtools/browser. Such a port is always on this machine.
func endpointOf(ctx context.Context, given string) string {
	address, err := url.Parse(given)
	if err != nil || address.Scheme != "http" || !weburl.IsLoopback(address.Hostname()) {
		return given
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.JoinPath("json/version").String(), http.NoBody)
	if err != nil {
		return given
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return given // Playwright meets the same fault, and reports it
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNotFound {
		return given
	}
	return "ws://" + address.Host + "/devtools/browser"
}
