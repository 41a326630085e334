package conceal

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A parameter is a name and a value in an address, which stands in a text.
type parameter struct {
	name, value string
	from, to    int // the span of the name, the sign and the value
}

var (
	// parameterForm matches a parameter of a query or a fragment, one of a path such as ;jsessionid=…, and ASP.NET's /(S(…)).
	parameterForm = regexp.MustCompile(`[?&#]([\w.-]+)=(\{\{\*\}\}|[\w%.~+=:!*/-]*[\w=*-])|;([\w.-]+)=(\{\{\*\}\}|[\w%.~+=:!*-]*[\w=*-])|/(\(S\()(\{\{\*\}\}|\w+)\)\)`)
	addressForm   = regexp.MustCompile(`[^\s"'<>]+`)
)

// aspSession is the name of the token in /(S(…)).
const aspSession = "(S("

func mayHaveParameters(text string) bool {
	return strings.Contains(text, "=") || strings.Contains(text, aspSession)
}

func parametersIn(text string) (found []parameter) {
	if !mayHaveParameters(text) {
		return nil
	}
	for _, m := range parameterForm.FindAllStringSubmatchIndex(text, -1) {
		spans := slices.DeleteFunc(m[2:], func(at int) bool { return at < 0 })
		found = append(found, parameter{name: text[spans[0]:spans[1]], value: text[spans[2]:spans[3]], from: spans[0], to: m[1]})
	}
	return found
}

func (p parameter) isSurelyToken() bool {
	return p.name == aspSession || p.name == "_token" || sessionName.MatchString(words.Bare(p.name))
}

func (p parameter) isKey() bool { return !p.isSurelyToken() && keyName.MatchString(words.Bare(p.name)) }

func (p parameter) mayBeToken() bool {
	isDoubtful := p.isKey() || sessionOrRecordName.MatchString(words.Bare(p.name))
	const longestID = 9 // a longer value need not look random, unless it is a number
	isOpaque := isRandom(p.value) || len(p.value) > longestID && strings.ContainsFunc(p.value, unicode.IsLetter)
	return p.value != template.AnyText && (p.isSurelyToken() || isDoubtful && isOpaque)
}

// with returns a text in which the parameter has another value. With "", the parameter is left out.
func (p parameter) with(text, value string) string {
	switch sign := text[p.from-1]; {
	case value != "":
		return text[:p.from+len(p.name)] + strings.Replace(text[p.from+len(p.name):], p.value, value, 1)
	case sign != ';' && sign != '/' && strings.HasPrefix(text[p.to:], "&"):
		return text[:p.from] + text[p.to+1:]
	}
	return text[:p.from-1] + text[p.to:]
}

// Tokens tells the tokens of a session from the other values in one run's addresses. Its zero value knows none.
//
// Some names, such as jsessionid and csrf, only ever hold a token. Others, such as sid and token, may also hold the ID of a record
// or the key of a link that the user asked for. Those count as tokens unless the run's data shows them to be such a thing.
type Tokens struct {
	// Witnessed are the values that a [Witness] has shown to be tokens, whatever their names are.
	Witnessed []string

	seen map[string]*sighting // by value
}

// A sighting is what is known of one value that may be a token.
type sighting struct {
	parameter
	addresses map[string]bool // those that had it
	inData    bool
	isOwn     bool // it is one record's, or the user's own value
}

func (s *sighting) isToken() bool {
	isWantedLink := s.isKey() && s.inData && len(s.addresses) == 1
	return s.isSurelyToken() || !s.isOwn && !isWantedLink
}

// Learn takes in the addresses in all the texts of a value.
func (t *Tokens) Learn(value any) {
	if t.seen == nil {
		t.seen = map[string]*sighting{}
	}
	if data, isJSON := value.(json.RawMessage); isJSON && !mayHaveParameters(string(data)) {
		return // and a large table need not be decoded
	}
	Rewrite(value, func(text string) string {
		if !slices.ContainsFunc(parametersIn(text), parameter.mayBeToken) {
			return text
		}
		for _, word := range addressForm.FindAllString(text, -1) {
			for _, p := range slices.DeleteFunc(parametersIn(word), func(p parameter) bool { return !p.mayBeToken() }) {
				if t.seen[p.value] == nil {
					t.seen[p.value] = &sighting{parameter: p, addresses: map[string]bool{}}
				}
				t.seen[p.value].addresses[pathAndQuery(word)] = true
			}
		}
		return text
	})
}

var origin = regexp.MustCompile(`^.*?://[^/?#]*`)

// pathAndQuery is the same for an address and for a relative or quoted form of it.
func pathAndQuery(word string) string {
	return strings.TrimRight(origin.ReplaceAllString(word, ""), ".,:;)]")
}

// LearnData is [Tokens.Learn] for one piece of the data that a run hands on. Where its links each have
// another value under one name, those values belong to the records and not to the session.
func (t *Tokens) LearnData(data any) {
	var own Tokens
	if own.Learn(data); len(own.seen) == 0 {
		return
	}
	t.Learn(data)
	valuesUnder := map[string]int{}
	for _, s := range own.seen {
		valuesUnder[s.name]++
	}
	for value, s := range own.seen {
		t.seen[value].inData = true
		t.seen[value].isOwn = t.seen[value].isOwn || valuesUnder[s.name] > 1 && len(s.addresses) == 1
	}
}

// Given goes through what the user wrote, and the values of the user's variables. It returns the keys among those, such as that
// of a shared link, which no later page will supply. A doubtful value that the user gave by itself is no session's.
func (t *Tokens) Given(written any, values []string) (keys []string) {
	if len(t.seen)+len(t.Witnessed) == 0 {
		return nil
	}
	text := string(shape.Encode(written))
	for value, s := range t.seen {
		isVariable, isWritten := slices.Contains(values, value), strings.Contains(text, value)
		if s.isKey() && (isVariable || isWritten) {
			keys, s.isOwn = append(keys, value), true
		}
		s.isOwn = s.isOwn || isVariable || isWritten && !strings.Contains(text, "="+value)
	}
	// A site may put the key of a shared link into a cookie.
	t.Witnessed = slices.DeleteFunc(slices.Clone(t.Witnessed), func(value string) bool {
		isKey := t.seen[value] == nil && strings.Contains(text, value)
		if isKey {
			keys = append(keys, value)
		}
		return isKey || slices.Contains(values, value) || slices.Contains(keys, value)
	})
	slices.Sort(keys)
	return keys
}

// Found reports whether there is any token to conceal.
func (t *Tokens) Found() bool {
	return len(t.Witnessed) > 0 || slices.ContainsFunc(slices.Collect(maps.Values(t.seen)), (*sighting).isToken)
}

// Dropped returns a text whose addresses are without their tokens.
func (t *Tokens) Dropped(text string) string { return t.replaced(text, "") }

// Marked returns a text whose addresses have {{*}} for each token, which [Refill] fills on another day.
func (t *Tokens) Marked(text string) string { return t.replaced(text, template.AnyText) }

func (t *Tokens) replaced(text, mark string) string {
	for _, p := range slices.Backward(parametersIn(text)) {
		if s := t.seen[p.value]; s != nil && s.isToken() && p.mayBeToken() || slices.Contains(t.Witnessed, p.value) {
			text = p.with(text, mark)
		}
	}
	for _, value := range t.Witnessed {
		text = strings.ReplaceAll(text, value, masked)
	}
	// A page may also show its token as text. A short one is left, since it could be any other value.
	const shortestInText = 16
	if len(text) >= shortestInText && len(t.seen) > 0 {
		text = longWord.ReplaceAllStringFunc(text, func(word string) string {
			if s := t.seen[word]; s != nil && s.isToken() {
				return masked
			}
			return word
		})
	}
	return text
}

var longWord = regexp.MustCompile(`[\w-]{16,}`)

// Refill undoes [Tokens.Marked] for one address, with the tokens that the known addresses have. One to the very same
// page comes first, since some tokens are good for one link alone. A token that none has is left out: a cookie may have taken its place.
func Refill(address string, known []string) (string, error) {
	for _, wanted := range slices.Backward(parametersIn(address)) {
		if wanted.value != template.AnyText {
			continue
		}
		var anywhere, onSamePage []string
		for _, link := range known {
			for _, p := range parametersIn(link) {
				if p.name != wanted.name {
					continue
				}
				if anywhere = append(anywhere, p.value); pathAndQuery(p.with(link, template.AnyText)) == pathAndQuery(address) {
					onSamePage = append(onSamePage, p.value)
				}
			}
		}
		if len(onSamePage) == 0 {
			onSamePage = anywhere
		}
		values := slices.Compact(slices.Sorted(slices.Values(onSamePage)))
		if len(values) > 1 {
			return "", fmt.Errorf("the page's links have %d values of %s, so it is unclear which one %s needs: click the link in place of opening its address", len(values), wanted.name, address)
		}
		address = wanted.with(address, strings.Join(values, ""))
	}
	return address, nil
}

// WithoutSessions returns a text whose addresses lack the values that are surely a session's: by their names, or since they have been witnessed.
// So a record's address comes out the same on every day, and never the same as another record's.
func WithoutSessions(text string, witnessed []string) string {
	for _, p := range slices.Backward(parametersIn(text)) {
		if p.isSurelyToken() || slices.Contains(witnessed, p.value) {
			text = p.with(text, "")
		}
	}
	return text
}
