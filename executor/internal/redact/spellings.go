package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pquerna/otp"

	"github.com/graphrun/graphrun/internal/words"
)

// spellings must keep its members and their order, since stored cookies name one by its index.
func (s Secret) spellings() []string {
	value := s.Value
	if key, err := otp.NewKeyFromURL(value); err == nil && key.Secret() != "" {
		value = key.Secret()
	}
	texts := []string{value, words.OneLine(value)}
	if len(value) >= shortSecret {
		quoted, _ := json.Marshal(value)
		escaped := url.QueryEscape(value)
		component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(escaped)
		inAddress := strings.NewReplacer(" ", "%20", `"`, "%22", "<", "%3C", ">", "%3E").Replace(value)
		texts = append(texts, escaped, strings.NewReplacer("%2A", "*", "~", "%7E").Replace(escaped), url.QueryEscape(escaped), url.PathEscape(value),
			component, strings.ReplaceAll(component, "'", "%27"), strings.ReplaceAll(escaped, "+", "%20"), inAddress, html.EscapeString(value),
			strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(value), string(quoted[1:len(quoted)-1]),
			strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value), hex.EncodeToString([]byte(value)))
		// Within a longer text, base64 spells the value in one of three ways.
		for shift := range 3 {
			whole := base64.RawStdEncoding.EncodeToString(append(make([]byte, shift), value...))
			sure := whole[(shift*8+5)/6 : (shift+len(value))*8/6]
			texts = append(texts, sure, url.QueryEscape(sure), strings.NewReplacer("+", "-", "/", "_").Replace(sure))
		}
	}
	slices.Sort(texts)
	return slices.DeleteFunc(slices.Compact(texts), func(text string) bool { return text == "" })
}

// looseForms returns patterns for the value as no fixed spelling has it: grouped, cut short, or with any of its characters escaped.
func (s Secret) looseForms() (forms []string) {
	const shortestCut, longestLoose = 12, 200
	characters := []rune(s.Value)
	if len(characters) < groupedSecret || len(characters) > longestLoose {
		return nil
	}
	if bare := words.Bare(s.Value); len(bare) >= groupedSecret {
		forms = append(forms, strings.Join(strings.Split(bare, ""), `[\s\p{Z}\p{Pd}./·()]{0,3}`))
	}
	needed := max(shortestCut, len(characters)/2)
	if strings.ContainsAny(s.Value, ":@") { // an address begins as many others do
		needed = len(characters)
	}
	var escaped strings.Builder
	var latin1 []byte
	for i, r := range characters {
		if i >= needed {
			escaped.WriteString("(?:")
		}
		escaped.WriteString(escapesOf(r))
		latin1 = append(latin1, byte(r)) //nolint:gosec // a script's btoa takes no wider character
	}
	escaped.WriteString(strings.Repeat(")?", max(0, len(characters)-needed)))
	return append(forms, escaped.String(), regexp.QuoteMeta(base64.RawStdEncoding.EncodeToString(latin1)))
}

// escapesOf returns a pattern for a character as an address, JSON or HTML may write it.
func escapesOf(r rune) string {
	plain := regexp.QuoteMeta(string(r))
	if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
		return plain
	}
	var percent strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%(?:25)?%02x", b)
	}
	return fmt.Sprintf(`(?:\\?%s|%s|%%%02x|[\\%%]u%04x|&#?\w{2,6};|\+)`, plain, &percent, r, r)
}
