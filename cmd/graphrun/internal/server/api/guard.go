package api

import (
	"crypto/subtle"
	"encoding/base64"
	"mime"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/weburl"
)

// guard refuses other hosts and origins on every route, and asks for the token under /v1.
func (c Config) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Content-Security-Policy", "default-src 'none'; sandbox") // the console sets its own

		switch {
		case !c.answersTo(r.Host):
			writeProblem(w, http.StatusForbidden, "the server does not answer to this host name: start it with --allow-host NAME")
		case !c.isOwnOrigin(r):
			writeProblem(w, http.StatusForbidden, "requests from pages of other origins are refused")
		case strings.HasPrefix(path.Clean(r.URL.Path), "/v1") && !c.hasToken(r):
			header.Set("WWW-Authenticate", "Bearer")
			writeProblem(w, http.StatusUnauthorized, "send the server's token as Authorization: Bearer TOKEN")
		default:
			assumeJSON(r)
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo keeps out a page whose own name has been pointed at this machine.
func (c Config) answersTo(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return weburl.IsLoopback(host) || c.OnNetwork && net.ParseIP(name) != nil || c.isAllowed(name)
}

func (c Config) isAllowed(name string) bool {
	return slices.ContainsFunc(c.Hosts, func(allowed string) bool {
		return strings.EqualFold((&url.URL{Host: allowed}).Hostname(), name)
	})
}

// isOwnOrigin compares the port too, since a page on loopback may be the very one that a run is reading.
func (c Config) isOwnOrigin(r *http.Request) bool {
	given := r.Header.Get("Origin")
	origin, err := url.Parse(given)
	return given == "" || err == nil && strings.EqualFold(origin.Host, r.Host)
}

// tokenProtocol begins the WebSocket subprotocol that carries the token, since a browser cannot set a header there.
const tokenProtocol = "bearer."

func (c Config) hasToken(r *http.Request) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		given = ""
	}
	for protocol := range strings.SplitSeq(r.Header.Get("Sec-WebSocket-Protocol"), ",") {
		encoded, carriesToken := strings.CutPrefix(strings.TrimSpace(protocol), tokenProtocol)
		if carriesToken {
			decoded, _ := base64.RawURLEncoding.DecodeString(encoded)
			given = string(decoded)
		}
	}
	return subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(c.Token)) == 1
}

// assumeJSON takes a body for JSON where curl -d or fetch have given it their default type.
func assumeJSON(r *http.Request) {
	kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if kind == "" || kind == "application/x-www-form-urlencoded" || kind == "text/plain" {
		r.Header.Set("Content-Type", "application/json")
	}
}
