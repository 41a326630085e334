// Package console serves the server's web pages. They are written in src, and `make scripts` bundles them into static.
package console

import (
	"embed"
	"net/http"
)

//go:embed static
var files embed.FS

// policy lets the console load its own files and talk to its own server, and nothing else.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// AddTo adds the console's page and its files.
func AddTo(mux *http.ServeMux) {
	for pattern, name := range map[string]string{"/{$}": "index.html", "/console.js": "console.js", "/console.css": "console.css", "/icon.svg": "icon.svg"} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", policy)
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
}
