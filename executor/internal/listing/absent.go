package listing

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// AreSiblingPages reports whether two addresses are of one kind, as /issues/7 and /issues/8 are, or /ann/repos and /bob/repos.
func AreSiblingPages(a, b string) bool {
	first, second := partsOf(a), partsOf(b)
	if len(first) == 0 || len(first) != len(second) || first[0] != second[0] {
		return false
	}
	for i := 1; i < len(first); i++ {
		if first[i] == second[i] && first[i] != "" {
			return true
		}
	}
	return slices.Equal(first, second)
}

// partsOf returns an address's host, and the parts of its path and its route, without their digits.
func partsOf(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	path := parsed.Path
	if route, _, _ := strings.Cut(parsed.Fragment, "?"); strings.Contains(route, "/") {
		path += "/" + route
	}
	parts := []string{parsed.Host}
	for part := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		parts = append(parts, digit.ReplaceAllString(part, ""))
	}
	return parts
}

// DoubtOfAbsence returns why a page that lacks something does not prove that there is none, or nil if it does.
// The page has this HTTP status, and shows these texts.
func DoubtOfAbsence(status int, texts []string, trouble Trouble) error {
	const longestMessage = 120 // bytes
	switch {
	case status >= http.StatusBadRequest:
		return fmt.Errorf("the page got HTTP %d", status)
	case len(trouble.FailedReads) > 0:
		return fmt.Errorf("a request of its page failed: %s", trouble.FailedReads[0].Text)
	case trouble.Unanswered:
		return ErrBusy
	}
	if i := slices.IndexFunc(texts, func(text string) bool { return len(text) <= longestMessage && SaysFailed(text) }); i >= 0 {
		return fmt.Errorf("the page says %q", texts[i])
	}
	if slices.ContainsFunc(texts, SaysLoading) {
		return ErrBusy
	}
	return nil
}
