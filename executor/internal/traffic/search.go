package traffic

import (
	"net/http"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/internal/lexicon"
)

var (
	// termKey is the name of a field that holds what is searched for.
	termKey = regexp.MustCompile(`(?i)^(q|s|query|term|search|keywords?|prefix|search_?(term|text|query))$`)
	// routeKey is the name of a field that picks one of the functions behind a shared address, such as ajax.php.
	routeKey = regexp.MustCompile(`(?i)^_?(call|fn|func|function|method|mode|route|handler|action|act|do|op|cmd)$`)
	// searchName is all of the name of a function that searches or suggests.
	searchName = regexp.MustCompile(`(?i)^(q|quick|live|auto|instant|ajax|get)?[_-]?(search|suggest|suggestions|autocomplete|typeahead)(\.\w+)?$`)
)

// searches reports whether a script's POST only searches, as a search box does while it is typed into. It must
// have a search term and a search's name, name no record, and have no word that writes in its path or its routing.
func searches(r Request, c content, o Operation, record []string) bool {
	if r.Via != Script || o.Method != http.MethodPost || c.mutates || len(record) > 0 {
		return false
	}
	path := segmentsOf(r.URL)
	names, hasTerm := slices.Clone(c.names), false
	for _, f := range slices.Concat(c.query, c.body) {
		switch {
		case termKey.MatchString(f.name):
			hasTerm = true
		case routeKey.MatchString(f.name):
			names = append(names, f.value)
		case lexicon.Writes(f.name):
			return false
		}
	}
	if len(names) == 0 && len(path) > 0 {
		names = path[len(path)-1:]
	}
	isOther := func(name string) bool { return !searchName.MatchString(name) }
	return hasTerm && len(names) > 0 && !slices.ContainsFunc(names, isOther) && !slices.ContainsFunc(path, lexicon.Writes)
}
