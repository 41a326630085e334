package mcpserver

import (
	"crypto/subtle"
	"net/http"
	"net/url"

	"github.com/mark3labs/mcp-go/server"

	"github.com/graphrun/graphrun/internal/weburl"
)

// Handler serves the server over HTTP. It refuses a request that a web page of
// another origin has made, and one without the token, unless that is empty.
func (s *Server) Handler(token string) http.Handler {
	inner := server.NewStreamableHTTPServer(s.MCPServer)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		case r.URL.Path != "/mcp" && r.URL.Path != "/mcp/":
			http.Error(w, "the MCP server is at /mcp", http.StatusNotFound)
		// A page on loopback may be the very one that the agent is reading, so its port must be ours too.
		case err != nil || r.Header.Get("Origin") != "" && origin.Host != r.Host, token == "" && !weburl.IsLoopback(r.Host):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			inner.ServeHTTP(w, r)
		}
	})
}
