package mcpserver

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/graphrun/graphrun/internal/weburl"
)

// Handler serves the server over HTTP. It refuses a request that a web page of another origin has made,
// and one without the token, unless that is empty. The hosts are the names under which a proxy passes requests on.
func (s *Server) Handler(token string, hosts []string) http.Handler {
	inner := server.NewStreamableHTTPServer(s.MCPServer, server.WithDisableLocalhostProtection(true)) // answersTo does that
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		case r.URL.Path != "/mcp" && r.URL.Path != "/mcp/":
			http.Error(w, "the MCP server is at /mcp", http.StatusNotFound)
		case !answersTo(r, token, hosts):
			http.Error(w, "the server does not answer to this host name: start it with a token and --allow-host NAME", http.StatusForbidden)
		// A page on loopback may be the very one that the agent is reading, so its port must be ours too.
		case err != nil || r.Header.Get("Origin") != "" && !strings.EqualFold(origin.Host, r.Host):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			inner.ServeHTTP(w, r)
		}
	})
}

// answersTo guards against DNS rebinding, by which a web page gives its own host name the address 127.0.0.1.
// So a request that arrives on loopback must name loopback or one of the hosts. Any other name needs a server with a token.
func answersTo(r *http.Request, token string, hosts []string) bool {
	if weburl.IsLoopback(r.Host) {
		return true
	}
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	isFromNetwork := local != nil && !local.IP.IsLoopback()
	isListed := slices.ContainsFunc(hosts, func(host string) bool { return strings.EqualFold(hostName(host), hostName(r.Host)) })
	return token != "" && (isListed || isFromNetwork)
}

func hostName(host string) string { return (&url.URL{Host: host}).Hostname() }
