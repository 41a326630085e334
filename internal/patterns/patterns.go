// Package patterns holds the regular expressions by which a user marks names and addresses as risky or safe.
package patterns

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A List matches a text if any of its patterns does, anywhere in the text and in any case. The zero value matches none.
type List []*regexp.Regexp

// Compile reads patterns. Its errors call them by their purpose, such as "safe".
func Compile(purpose string, patterns []string) (List, error) {
	var list List
	for _, pattern := range patterns {
		compiled, err := regexp.Compile("(?i)" + pattern)
		if err != nil || strings.TrimSpace(pattern) == "" {
			err = fmt.Errorf(`the %s pattern %q is not a regular expression of some words: put a \ before each of ( ) [ ] * + ?`, purpose, pattern)
			return nil, cause.BadPattern.About(purpose).Wrap(err)
		}
		list = append(list, compiled)
	}
	return list, nil
}

// Match reports whether a pattern matches the text.
func (l List) Match(text string) bool {
	return slices.ContainsFunc(l, func(pattern *regexp.Regexp) bool { return pattern.MatchString(text) })
}

// MatchAddress tries an address up to its query, and its path alone, so that a pattern may start with ^/.
// The query is left out, since a page could put any words there.
func (l List) MatchAddress(address string) bool {
	return l.Match(weburl.Origin(address)+weburl.Path(address)) || l.Match(weburl.Path(address))
}

// MatchRequest tries a request's address, and the name that it gives itself, if it has one.
func (l List) MatchRequest(address, name string) bool {
	return l.MatchAddress(address) || name != "" && l.Match(name)
}
