package recording

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Secret is a value that a recording must not have. It has a mark in its place, such as ~hidden~API_KEY~4~, which gives the
// secret's name and the encoding that it stood in. So a stand-in can put the value back, or a made-up one, and the page still works.
type Secret struct{ Name, Value string }

const markStart = "~hidden~"

var markPattern = regexp.MustCompile(markStart + `(\w+)~(\d+)~`)

func markOf(name string, encoding int) string {
	return fmt.Sprintf("%s%s~%d~", markStart, name, encoding)
}

// encodings are the ways in which a value may be written. Stored marks name them by their place, so the list may only grow.
var encodings = slices.Concat([]func(string) string{
	func(value string) string { return value },
	func(value string) string { return strings.TrimFunc(value, isPunctuation) },
	strings.ToLower,
	strings.ToUpper,
	func(value string) string { return strings.ToUpper(value[:1]) + value[1:] },
	url.QueryEscape,
	url.PathEscape,
	func(value string) string { return url.QueryEscape(url.QueryEscape(value)) },
	escapedLike("%2A", "*", "~", "%7E"),
	escapedLike("+", "%20"),
	escapedLike("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*"),
	strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E").Replace,
	html.EscapeString,
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace,
	strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#039;").Replace,
	strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace,
	func(value string) string {
		quoted, _ := json.Marshal(value) // a text always has a JSON form
		return string(quoted[1 : len(quoted)-1])
	},
	func(value string) string { return hex.EncodeToString([]byte(value)) },
}, base64Encodings(0), base64Encodings(1), base64Encodings(2))

const (
	// trimmedEncoding is what stands for a loose spelling, which begins and ends with a letter or a digit.
	trimmedEncoding = 1
	// firstBase64Encoding and lastBase64Encoding enclose the places of the base64 encodings.
	firstBase64Encoding, lastBase64Encoding = 18, 26
)

// escapedLike returns the escaping of a query, with these pairs of differences.
func escapedLike(pairs ...string) func(string) string {
	differences := strings.NewReplacer(pairs...)
	return func(value string) string { return differences.Replace(url.QueryEscape(value)) }
}

// base64Encodings spell a value that begins shift bytes into a group of three. They leave out the characters that it shares with its neighbours.
func base64Encodings(shift int) []func(string) string {
	standard := func(value string) string {
		whole := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
		return whole[(shift*8+5)/6 : (shift+len(value))*8/6]
	}
	return []func(string) string{
		standard,
		func(value string) string { return url.QueryEscape(standard(value)) },
		func(value string) string { return strings.NewReplacer("+", "-", "/", "_").Replace(standard(value)) },
	}
}

const (
	// shortSecret is the length below which a value counts only as a whole word, and only as it is.
	shortSecret = 4
	// looseSecret is the number of letters and digits from which a value also counts with anything else between them.
	looseSecret = 6
)

// A masker puts marks in the place of secrets, and secrets in the place of marks.
type masker struct {
	secrets   []Secret
	spellings []spelling
}

type spelling struct {
	text        []byte
	mark        string
	isWholeWord bool
}

func newMasker(secrets []Secret) *masker {
	m := &masker{secrets: slices.DeleteFunc(slices.Clone(secrets), func(s Secret) bool { return s.Value == "" })}
	known := map[string]bool{}
	for _, secret := range m.secrets {
		for place, encode := range encodings {
			text := encode(secret.Value)
			isShort := len(secret.Value) < shortSecret || len(text) < shortSecret
			if !known[text] && (place == 0 || !isShort) {
				known[text] = true
				m.spellings = append(m.spellings, spelling{text: []byte(text), mark: markOf(secret.Name, place), isWholeWord: isShort})
			}
		}
	}
	return m
}

// A span is a stretch of a text, with the mark that is to replace it.
type span struct {
	start, end int
	mark       string
}

func (m *masker) maskText(text string) string { return string(m.mask([]byte(text))) }

// mask returns the data itself if it has no secret. The marks that it already has stay as they are.
func (m *masker) mask(data []byte) []byte {
	var spans []span
	for _, s := range m.spellings {
		spans = append(spans, s.spansIn(data)...)
	}
	for _, secret := range m.secrets {
		spans = append(spans, looseSpansIn(data, secret)...)
	}
	if len(spans) == 0 {
		return data
	}
	for _, found := range markPattern.FindAllIndex(data, -1) {
		spans = append(spans, span{found[0], found[1], string(data[found[0]:found[1]])})
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })

	masked, done := make([]byte, 0, len(data)), 0
	for _, s := range spans {
		if s.start >= done {
			masked, done = append(append(masked, data[done:s.start]...), s.mark...), s.end
		}
	}
	return append(masked, data[done:]...)
}

func (s spelling) spansIn(data []byte) (spans []span) {
	for from := 0; ; {
		offset := bytes.Index(data[from:], s.text)
		if offset < 0 {
			return spans
		}
		start := from + offset
		from = start + len(s.text)
		isWithinWord := start > 0 && isAlphanumeric(data[start-1]) || from < len(data) && isAlphanumeric(data[from])
		if !s.isWholeWord || !isWithinWord {
			spans = append(spans, span{start, from, s.mark})
		}
	}
}

// escape is one character as an address, JSON or HTML may write it.
var escape = regexp.MustCompile(`^(?:%(?:25)?[[:xdigit:]]{2}|[\\%]u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2}|\\[nrt]|&#?\w{2,7};)`)

// looseSpansIn finds a secret as no fixed encoding has it: in another case, in groups, or with its punctuation escaped in any way.
func looseSpansIn(data []byte, secret Secret) (spans []span) {
	// gaps has, for each letter or digit, how many other characters may stand before it. Grouping adds two to the secret's own.
	const grouping = 2
	var letters []byte
	var gaps []int
	gap := grouping
	for _, b := range []byte(secret.Value) {
		if gap += 2; isAlphanumeric(b) { // a backslash may stand before each of its own
			letters, gaps, gap = append(letters, lower(b)), append(gaps, gap-2), grouping
		}
	}
	if len(letters) < looseSecret {
		return nil
	}
	for start, b := range data {
		if lower(b) != letters[0] {
			continue
		}
		end := start + 1
		for i := 1; i < len(letters) && end > 0; i++ {
			end = afterLetter(data, end, letters[i], gaps[i])
		}
		// A value that is shown in groups has at least two characters in each. Otherwise 123456 would be found in every pager.
		isSpelledOut := len(letters) == len(secret.Value) && end-start > len(letters)*3/2
		if end > 0 && !isSpelledOut {
			spans = append(spans, span{start, end, markOf(secret.Name, trimmedEncoding)})
		}
	}
	return spans
}

// afterLetter returns the place after a letter that follows at most gap other characters, or 0 if there is none.
func afterLetter(data []byte, at int, letter byte, gap int) int {
	for ; gap >= 0 && at < len(data); gap-- {
		switch b := data[at]; {
		case lower(b) == letter:
			return at + 1
		case isAlphanumeric(b):
			return 0
		case b == '%' || b == '\\' || b == '&':
			at += max(1, len(escape.Find(data[at:min(len(data), at+10)])))
		default:
			at++
		}
	}
	return 0
}

func isAlphanumeric(b byte) bool { return '0' <= b && b <= '9' || 'a' <= lower(b) && lower(b) <= 'z' }

func isPunctuation(r rune) bool { return r > 'z' || !isAlphanumeric(byte(r)) } //nolint:gosec // it is ASCII there

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

func (m *masker) revealText(text string) string { return string(m.reveal([]byte(text))) }

// reveal puts each secret's value in the place of its marks.
func (m *masker) reveal(data []byte) []byte {
	if !bytes.Contains(data, []byte(markStart)) {
		return data
	}
	return markPattern.ReplaceAllFunc(data, func(mark []byte) []byte {
		parts := markPattern.FindSubmatch(mark)
		encoding, _ := strconv.Atoi(string(parts[2]))
		i := slices.IndexFunc(m.secrets, func(s Secret) bool { return s.Name == string(parts[1]) })
		if i < 0 || encoding >= len(encodings) {
			return mark
		}
		return []byte(encodings[encoding](m.secrets[i].Value))
	})
}

// withoutEncodings makes a masked value the same whatever the secret's value was. Base64 spreads a value into its
// neighbours, so a text that has one in base64 is known only by the secret's name.
func withoutEncodings(value string) string {
	if !strings.Contains(value, markStart) {
		return value
	}
	for _, parts := range markPattern.FindAllStringSubmatch(value, -1) {
		if encoding, _ := strconv.Atoi(parts[2]); firstBase64Encoding <= encoding && encoding <= lastBase64Encoding {
			return markOf(parts[1], 0)
		}
	}
	return markPattern.ReplaceAllString(value, markStart+"${1}~0~")
}
