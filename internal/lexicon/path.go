package lexicon

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

var (
	hump      = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	extension = regexp.MustCompile(`\.(php|aspx?|jsp|do|action|cgi|json)$`)
	number    = regexp.MustCompile(`\d`)
	// callsOff is risky at the end of any path, although a button with that name only closes its dialog.
	callsOff = regexp.MustCompile(`(?i)^(cancel|void)$`)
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
		if isLast && i > 0 && callsOff.MatchString(segment) {
			return segment
		}
		// What a command acts on stands just before it: /filters/remove.
		if i > 0 && slices.ContainsFunc(languages(), func(l language) bool { return l.Trifles.cover(split(segments[i-1])) && words.Bare(segments[i-1]) != "" }) {
			continue
		}
		for _, l := range languages() {
			isResource := l.Places.cover(name) && (!isLast || slices.Contains([]string{"post", "book", "bin"}, name[0]))
			if word := l.command(name, false); word != "" && !isResource && (isLast || l.Commands.in(name)) {
				return word
			}
		}
	}
	return ""
}

// InKey judges a key of a query, or the action that the query names. It counts as delete, deleteUser or delete-user, and no longer.
func InKey(key string) string {
	name := split(hump.ReplaceAllString(key, "$1 $2"))
	for _, l := range languages() {
		if length := l.Commands.at(name); length > 0 && len(name) <= length+1 && l.command(name, true) != "" {
			return name[:length].String()
		}
	}
	return ""
}

// InLink judges the segments of a GET's path. A risky verb must open one of them, as in /users/delete/7.
//
// The title of a page may open with a verb too: /help/delete-account, or /send/fees/europe. So a verb with a
// hyphen, or one that is far from the end, counts only if the address names a record, by a number or in a query.
func InLink(segments []string, hasQuery bool) string {
	segments = segmentsOf(strings.Join(segments, "/"))
	hasNumber := slices.ContainsFunc(segments, number.MatchString)
	for i, segment := range segments {
		mayBeTitle := strings.Contains(segment, "-") || i < len(segments)-2
		if strings.ContainsAny(segment, ". ") || mayBeTitle && !hasNumber && !hasQuery {
			continue
		}
		if verb := InKey(segment); verb != "" {
			return verb
		}
		if i > 0 && number.MatchString(segments[i-1]) && callsOff.MatchString(segment) {
			return segment
		}
	}
	return ""
}

// The verbs by which programmers name what a request does. Those are English in every country.
var (
	readingVerbs = strings.Fields("get list search find query read fetch load filter lookup count preview markup markdown render validate suggest suggestions autocomplete poll ping heartbeat subscribe unsubscribe join watch view show typing presence")
	writingVerbs = strings.Fields("save create add new insert update upsert set edit put patch post write change rename move toggle assign archive close mark star submit approve reject enable disable suspend lock invite upload import restore reset cancel")
)

// OnlyReads reports whether a method's name, such as users.list or getUser, says that it changes nothing.
func OnlyReads(method string) bool {
	name := split(hump.ReplaceAllString(extension.ReplaceAllString(method, ""), "$1 $2"))
	if len(name) == 0 || Writes(method) || name[len(name)-1] == "read" { // a mail is marked as read
		return false
	}
	return slices.Contains(readingVerbs, name[0]) || slices.Contains(readingVerbs, name[len(name)-1])
}

// Writes reports whether a method's name, such as notes.save or setTitle, says that it changes something.
func Writes(method string) bool {
	isWriting := func(word string) bool { return slices.Contains(writingVerbs, word) }
	name := split(hump.ReplaceAllString(method, "$1 $2"))
	return slices.ContainsFunc(name, isWriting) && !slices.Contains(readingVerbs, name[0])
}

func segmentsOf(path string) []string {
	return strings.FieldsFunc(extension.ReplaceAllString(path, ""), func(r rune) bool { return r == '/' })
}

// PathWords returns words of which each text that [InPath] objects to has at least one. A word that ends in * is a stem.
func PathWords() []string {
	return tellingWords(func(l language) terms { return slices.Concat(l.Commands, l.Ambiguous, l.Acts, l.Holdings) })
}

// LinkWords is [PathWords] for [InKey] and [InLink].
func LinkWords() []string { return tellingWords(func(l language) terms { return l.Commands }) }

// WritingWords is [PathWords] for [Writes].
func WritingWords() []string { return slices.Clone(writingVerbs) }

func tellingWords(termsOf func(language) terms) []string {
	all := []string{"cancel", "void"}
	for _, l := range languages() {
		for _, term := range termsOf(l) {
			all = append(all, slices.MaxFunc(term, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
