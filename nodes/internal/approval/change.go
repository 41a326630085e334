package approval

import (
	"fmt"
	"net/http"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/weburl"
)

// WhyRequest returns the reason for which a request needs a yes, or "".
func (p Policy) WhyRequest(r executor.Request) string {
	path := weburl.Command(r.URL)
	switch {
	case p.Safe.MatchAddress(r.URL):
		return ""
	case r.Method == http.MethodDelete:
		return "it sends a DELETE"
	}
	word := lexicon.EndsInVerb(path)
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		if p.Risky.Match(path) {
			return "its request matches a pattern that was given as risky"
		}
		word = lexicon.InPath(path)
	}
	if word == "" {
		return ""
	}
	return fmt.Sprintf("its request says %q", word)
}
