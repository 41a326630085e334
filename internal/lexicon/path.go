package lexicon

import (
	"regexp"
	"slices"
	"strings"
)

var (
	hump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	extension = regexp.MustCompile(`\.(php|aspx?|jsp|do|action|cgi|json)$`)
)

// InPath judges the path of a request that is no GET. Any segment may be a command.
// A word that is also a noun counts only at the end, since /order/7/notes is about an order.
func InPath(path string) string {
	const longestCommand = 4 // words; more make an article's title
	segments := segmentsOf(path)
	for i, segment := range segments {
		name := split(hump.ReplaceAllString(segment, "$1 $2"))
		if len(name) == 0 || len(name) > longestCommand {
			continue
		}
		isLast := i == len(segments)-1
		for _, l := range languages() {
			isResource := l.Places.cover(name) && (!isLast || slices.Contains([]string{"post", "book", "bin"}, name[0]))
			if word := l.command(name, false); word != "" && !isResource && (isLast || l.Commands.in(name)) {
				return word
			}
		}
	}
	return ""
}

// EndsInVerb judges the path of a GET. Only its last segment counts, and only as delete, deleteUser
// or delete_user. With hyphens it is most often the title of a page.
func EndsInVerb(path string) string {
	segments := segmentsOf(path)
	if len(segments) == 0 || strings.ContainsAny(segments[len(segments)-1], "-. ") {
		return ""
	}
	name := split(hump.ReplaceAllString(segments[len(segments)-1], "$1 $2"))
	for _, l := range languages() {
		if length := l.Commands.at(name); length > 0 && len(name) <= length+1 && l.command(name, true) != "" {
			return name[:length].String()
		}
	}
	return ""
}

func segmentsOf(path string) []string {
	return strings.FieldsFunc(extension.ReplaceAllString(path, ""), func(r rune) bool { return r == '/' })
}

// PathWords returns words of which each path that [InPath] or [EndsInVerb] objects to has at least one.
func PathWords() []string {
	var all []string
	for _, l := range languages() {
		for _, term := range slices.Concat(l.Commands, l.Ambiguous, l.Acts, l.Holdings) {
			longest := slices.MaxFunc(term, func(a, b string) int { return len(a) - len(b) })
			all = append(all, strings.TrimSuffix(longest, "*"))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
