package server

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

// ETag returns the entity tag of a recipe's text. It follows from the text alone, so an edit on disk changes it too.
func ETag(text []byte) string {
	sum := sha256.Sum256(text)
	return fmt.Sprintf(`"%x"`, sum[:16])
}

// A Precondition has the headers If-Match and If-None-Match of a request. If both are empty, it always holds.
type Precondition struct {
	IfMatch, IfNoneMatch string
}

// checkPrecondition refuses a request that was meant for another text of the recipe than its file now has.
func (s *Server) checkPrecondition(name string, only Precondition) error {
	_, missing := s.config.Recipes.Path(name)
	text, _ := s.RecipeText(name) // a file that cannot be read has the tag of no text
	exists, current := missing == nil, ETag(text)
	switch {
	case exists && namesTag(only.IfNoneMatch, current):
		return runs.Exists.Because("there is a recipe %q already: choose another name", s.recipeName(name))
	case only.IfMatch != "" && !exists:
		return runs.Stale.Because("the recipe %q has been deleted since you read it", s.recipeName(name))
	case only.IfMatch != "" && !namesTag(only.IfMatch, current):
		return runs.Stale.Because("the recipe %q has been changed since you read it: read it again", s.recipeName(name))
	}
	return nil
}

// namesTag reports whether a header's list has * or the tag. A proxy that compresses may have marked the tag as weak, and a shell may have taken its quotes.
func namesTag(header, tag string) bool {
	for given := range strings.SplitSeq(header, ",") {
		given = strings.TrimPrefix(strings.TrimSpace(given), "W/")
		if given == "*" || strings.Trim(given, `"`) == strings.Trim(tag, `"`) {
			return true
		}
	}
	return false
}
