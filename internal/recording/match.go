package recording

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/graphrun/graphrun/internal/words"
)

// This file decides whether a replay's request is the same as a recorded one. Two values that differ make two requests, unless
// the difference is one of three things:
//
//   - Both are readings of the clock.
//   - Both are random, and the page made them up: neither came from the site, the run or the recipe.
//   - Both are tokens that the site handed out, in two answers to the same address.
//
// So a record's ID never passes for a token, however random it looks: it came from the site, in a list beside the others.

// A matcher compares a replay's requests with those of one recording.
type matcher struct {
	recording *Recording
	// given are the texts that the run and the recipe type, choose or open.
	given []string
	// typed has the same texts with only their letters and digits, since a page may send them in another format.
	typed map[string]bool
	// span is how far two readings of the clock may be apart.
	span time.Duration
	// madeUp has each random value that the replay's page has made, by the one that the run's page made in its place.
	madeUp map[string]string
	// sources has, for a value, the places of the exchanges whose answers have it.
	sources map[string][]int
}

// clockSlack allows for a replay that takes longer than its run.
const clockSlack = 10 * time.Minute

func newMatcher(recording *Recording, given []string) *matcher {
	m := &matcher{recording: recording, given: given, span: clockSlack, madeUp: map[string]string{}, sources: map[string][]int{}}
	m.typed = map[string]bool{}
	for _, text := range given {
		m.typed[words.Bare(text)] = words.Bare(text) != ""
	}
	if last := len(recording.Exchanges) - 1; last >= 0 {
		m.span += max(0, time.UnixMilli(recording.Exchanges[last].Time).Sub(recording.Start.Time))
	}
	return m
}

// A likeness says how a request that is the same as a recorded one still differs from it.
type likeness struct {
	// madeUp has the random values of the replay's request, by the recorded ones.
	madeUp map[string]string
	// otherHeaders counts the headers that only one of the two has. An address may answer a script in several forms.
	otherHeaders int
}

// compare reports whether a request is the same as the recorded one at a place.
func (m *matcher) compare(place int, recorded, asked request) (l likeness, isSame bool) {
	if recorded.method != asked.method || recorded.origin != asked.origin || len(recorded.path) != len(asked.path) || len(recorded.fields) != len(asked.fields) {
		return l, false
	}
	c := comparison{matcher: m, place: place, likeness: &l}
	for i, segment := range recorded.path {
		if !c.isSameValue(field{"id", segment}, asked.path[i]) {
			return l, false
		}
	}
	for i, f := range recorded.fields {
		if f.name != asked.fields[i].name || !c.isSameValue(f, asked.fields[i].value) {
			return l, false
		}
	}
	l.otherHeaders = len(recorded.headers) + len(asked.headers)
	for _, header := range recorded.headers {
		i := slices.IndexFunc(asked.headers, func(other field) bool { return other.name == header.name })
		if i < 0 {
			continue
		}
		// Most headers say how a request travels. One that names a record, or has a typed value, says what it is for.
		isData := recordKey.MatchString(header.name) && !tracingKey.MatchString(header.name) || m.wasTyped(header.value)
		if isData && !c.isSameValue(header, asked.headers[i].value) {
			return l, false
		}
		l.otherHeaders -= 2
	}
	return l, true
}

// A comparison is that of one request with one recorded exchange.
type comparison struct {
	*matcher
	*likeness
	place int
}

var (
	// recordKey is the name of a field that names a record: id, user_id, userIds or X-Record-Id.
	recordKey  = regexp.MustCompile(`((^|[_-])(?i:ids?|pk|uuid|slug)|[a-z]I[dD]s?)$`)
	tracingKey = regexp.MustCompile(`(?i)request|trace|span|correlation|session|client|device|tab`)
	// tokenKey is the name of a field whose value may be a token even if it does not look random.
	tokenKey = regexp.MustCompile(`(?i)token$|nonce$|signature$|mutation_?id$|idempoten|^_$|^sesskey$|^form_build_id$`)
	// piece is a part of a longer value, such as an argument in a GraphQL document or a parameter of an inner address.
	piece = regexp.MustCompile(`[\w.:+/=-]+`)
)

// smallNumber is too short to be made at random, so it names a record even in a field that is called a token.
var smallNumber = regexp.MustCompile(`^\d{1,5}$`)

// anySecret is the name of a secret that the recipe has and the run had not. It may be any of the run's.
const anySecret = "any"

func (c comparison) isSameValue(recorded field, asked string) bool {
	switch {
	case recorded.value == asked:
		return true
	case asked == markOf(anySecret, 0):
		return markPattern.FindString(recorded.value) == recorded.value && recorded.value != ""
	case c.wasTyped(recorded.value) || c.wasTyped(asked):
		return false
	case tokenKey.MatchString(recorded.key()):
		isNumberOfRecord := smallNumber.MatchString(recorded.value) && smallNumber.MatchString(asked)
		return !isNumberOfRecord && !c.areListedTogether(recorded.value, asked)
	case len(recorded.value) < shortestRandom: // most differences are in a record's number, and end here
		return false
	case piece.ReplaceAllString(recorded.value, "_") != piece.ReplaceAllString(asked, "_"):
		return false
	}
	pieces := piece.FindAllString(asked, -1)
	for i, was := range piece.FindAllString(recorded.value, -1) {
		if was != pieces[i] && !c.areTimes(was, pieces[i]) && !c.areTokens(recorded.key(), was, pieces[i]) {
			return false
		}
	}
	return true
}

func (m *matcher) wasTyped(value string) bool { return m.typed[words.Bare(value)] }

func (m *matcher) wasGiven(part string) bool {
	return slices.ContainsFunc(m.given, func(text string) bool { return strings.Contains(text, part) })
}

// timestamp is a time in ISO 8601, or a count of seconds, milliseconds or microseconds since 1970.
var timestamp = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?|\d{10,}(?:\.\d+)?`)

// areTimes reports whether two values differ only in a reading of the clock. A time that somebody chose has no seconds.
func (c comparison) areTimes(recorded, asked string) bool {
	const year = 366 * 24 * time.Hour // a page may add to the clock, as for "the last 30 days"
	was, is := timestamp.FindString(recorded), timestamp.FindString(asked)
	if was == "" || is == "" || strings.Replace(recorded, was, is, 1) != asked || c.wasGiven(was) || c.wasGiven(is) {
		return false
	}
	then, now := timeOf(was), timeOf(is)
	areChosen := then.Truncate(time.Minute).Equal(then) && now.Truncate(time.Minute).Equal(now)
	areReadings := !areChosen && then.Sub(c.recording.Start.Time).Abs() < year && then.Sub(now).Abs() <= c.span
	return areReadings && !c.areListedTogether(was, is)
}

func timeOf(text string) time.Time {
	if !strings.Contains(text, "T") {
		count, _ := strconv.ParseFloat(text[:10]+"."+strings.ReplaceAll(text[10:], ".", "")+"0", 64) // the first ten digits are the seconds
		return time.UnixMilli(int64(count * 1000))
	}
	if zoned, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return zoned
	}
	local, _ := time.Parse("2006-01-02T15:04:05.999999999", text) // if it is no time, it is far from any
	return local
}

// areTokens reports whether two values differ only in a random part that names no record.
func (c comparison) areTokens(key, recorded, asked string) bool {
	if madeUp, isKnown := c.matcher.madeUp[recorded]; isKnown {
		return madeUp == asked
	}
	was, is := differingParts(recorded, asked)
	if !areRandom(was, is) || isEncodedText(recorded) && isEncodedText(asked) || c.wasGiven(was) || c.wasGiven(is) {
		return false
	}
	// The site may repeat a value that the page has made up, but only after the page has sent it.
	wasServed := slices.ContainsFunc(c.sourcesOf(was), func(place int) bool { return place < c.firstPlaceOf(was) })
	if !wasServed && len(c.sourcesOf(is)) == 0 {
		if c.likeness.madeUp == nil {
			c.likeness.madeUp = map[string]string{}
		}
		c.likeness.madeUp[recorded] = asked
		return true
	}
	return !recordKey.MatchString(key) && !c.areListedTogether(was, is) && c.comeFromOneAddress(was, is)
}

// differingParts returns two texts without the start and the end that they share.
func differingParts(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

var (
	word       = regexp.MustCompile(`[[:alnum:]]+`)
	longNumber = regexp.MustCompile(`\d{8}`)
)

// shortestRandom is the length below which a value turns up by chance, in another request or in an answer.
const shortestRandom = 6

// areRandom tells the parts in which two random values differ from those of two words, dates or amounts.
func areRandom(a, b string) bool {
	hasLetter, hasDigit := strings.ContainsFunc(a+b, unicode.IsLetter), strings.ContainsFunc(a+b, unicode.IsDigit)
	hasBothCases := len(a) > 2*shortestRandom && a != strings.ToLower(a) && a != strings.ToUpper(a)
	areLong := len(longestWord(a)) >= shortestRandom && len(longestWord(b)) >= shortestRandom
	return areLong && (hasLetter && hasDigit || hasBothCases || longNumber.MatchString(a) && longNumber.MatchString(b))
}

func longestWord(text string) (longest string) {
	for _, found := range word.FindAllString(text, -1) {
		if len(found) > len(longest) {
			longest = found
		}
	}
	return longest
}

// isEncodedText reports whether a value is a text in base64, as the content of a file may be.
func isEncodedText(value string) bool {
	text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	isControl := func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }
	return err == nil && utf8.Valid(text) && !bytes.ContainsFunc(text, isControl)
}

// fromStorage is the place of the browser's first state among the sources of a value.
const fromStorage = -1

// sourcesOf returns the places of the exchanges whose answers have a value. It looks for the
// value's longest word, since an answer may have its punctuation escaped.
func (m *matcher) sourcesOf(value string) []int {
	value = longestWord(value)
	if places, isKnown := m.sources[value]; isKnown {
		return places
	}
	var places []int
	if strings.Contains(m.recording.Start.Storage, value) {
		places = append(places, fromStorage)
	}
	inBody := map[int]bool{}
	for i, body := range m.recording.Bodies {
		inBody[i+1] = bytes.Contains(body, []byte(value))
	}
	for place, exchange := range m.recording.Exchanges {
		inHeader := slices.ContainsFunc(exchange.AnswerHeaders, func(h Header) bool { return strings.Contains(h.Value, value) })
		if inBody[exchange.Stored] || inHeader || exchange.Kind == FrameReceived && bytes.Contains(exchange.Body, []byte(value)) {
			places = append(places, place)
		}
	}
	m.sources[value] = places
	return places
}

// firstPlaceOf returns the place of the first request that has a value.
func (c comparison) firstPlaceOf(value string) int {
	value = longestWord(value)
	for place, exchange := range c.recording.Exchanges[:c.place] {
		if exchange.Kind != FrameReceived && (strings.Contains(exchange.URL, value) || bytes.Contains(exchange.Body, []byte(value))) {
			return place
		}
	}
	return c.place
}

// areListedTogether reports whether one answer has both values, as a list has the IDs of its records. A short value is in too many.
func (m *matcher) areListedTogether(a, b string) bool {
	if len(longestWord(a)) < shortestRandom || len(longestWord(b)) < shortestRandom || longestWord(a) == longestWord(b) {
		return false
	}
	return slices.ContainsFunc(m.sourcesOf(a), func(place int) bool { return slices.Contains(m.sourcesOf(b), place) })
}

// comeFromOneAddress reports whether one address has handed out both values. The first state may have an earlier token of any address.
func (m *matcher) comeFromOneAddress(a, b string) bool {
	for _, first := range m.sourcesOf(a) {
		for _, second := range m.sourcesOf(b) {
			if first == fromStorage || second == fromStorage || m.recording.Exchanges[first].URL == m.recording.Exchanges[second].URL {
				return true
			}
		}
	}
	return false
}
