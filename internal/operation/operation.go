// Package operation compares the operations of changes, such as "POST /t/{id}/close", across records and days.
//
// An operation has {id} where its path is known to name a record. That is not always known: "POST /users/ann/suspend"
// may have been recorded with a name in it, and tomorrow's is "POST /users/bray/suspend".
package operation

import (
	"net/http"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/weburl"
)

const anyID = "{id}"

type parts struct {
	method string
	// path begins with the host, which is empty for the page's own.
	path []string
	name string
}

func split(operation string) parts {
	method, rest, _ := strings.Cut(operation, " ")
	path, name, _ := strings.Cut(rest, " ")
	return parts{method, strings.Split(path, "/"), name}
}

// Same reports whether an operation does what a recorded one did, perhaps to another record. The page is the address of the one that sent it.
func Same(recorded, now, page string) bool {
	was, is := split(recorded), split(now)
	if was.method != is.method || was.name != is.name || len(was.path) != len(is.path) || was.path[0] != is.path[0] {
		return false
	}
	inPage := strings.Split(weburl.Path(page), "/")
	for i := range was.path {
		if was.path[i] != is.path[i] && !namesRecord(was, is, i, inPage) {
			return false
		}
	}
	return true
}

// namesRecord reports whether the segment in which two operations differ says which record is meant, and not what is done to it.
func namesRecord(was, is parts, i int, inPage []string) bool {
	isID := func(at int) bool { return at < len(was.path) && (was.path[at] == anyID || is.path[at] == anyID) }
	isLast := i == len(was.path)-1
	switch {
	case isID(i):
		return true
	case isLast && isID(i-1): // as in /t/{id}/close
		return false
	case isLast:
		return i > 1 && (was.method != http.MethodPost && was.method != http.MethodGet || slices.Contains(inPage, is.path[i]))
	case isID(i + 1): // as in /users/{id}, where it is the kind of record
		return false
	}
	return slices.Contains(inPage, is.path[i]) || i > 1 && was.path[i+1] == is.path[i+1]
}

// Merge returns the operation that stands for two which are the [Same].
func Merge(a, b string) string {
	x, y := split(a), split(b)
	for i := range x.path {
		if x.path[i] != y.path[i] {
			x.path[i] = anyID
		}
	}
	return strings.TrimSpace(x.method + " " + strings.Join(x.path, "/") + " " + x.name)
}
