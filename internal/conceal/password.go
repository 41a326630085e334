package conceal

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A Password is a value to take out, and the text to put in its place.
type Password struct{ Value, Mask string }

var passwordName = regexp.MustCompile(`(?i)(password|passwd|passphrase|pwd|\b(pw|pass|pin))$`)

// IsPasswordName reports whether a variable is called a password.
func IsPasswordName(name string) bool { return passwordName.MatchString(name) }

// spellings returns a value as a text, a quotation and an address write it.
func spellings(value string) []string {
	quoted := strconv.Quote(value)
	return []string{value, quoted[1 : len(quoted)-1], url.QueryEscape(value), url.PathEscape(value), weburl.Escape(value)}
}

func isIn(text, value string) bool {
	return slices.ContainsFunc(spellings(value), func(spelling string) bool { return strings.Contains(text, spelling) })
}

// Replacer returns a function that masks each password in a text, where it stands as a whole word.
//
// A password may be a word such as "admin". So it stays within a placeholder, within the host of an address, and
// within any of the longer texts that are to be kept, such as the user's name admin@example.com.
func Replacer(passwords []Password, keep []string) func(string) string {
	if len(passwords) == 0 {
		return template.Verbatim
	}
	masks, all := map[string]string{}, []string(nil)
	for _, password := range passwords {
		for _, spelling := range spellings(password.Value) {
			masks[strings.ToLower(spelling)], all = password.Mask, append(all, regexp.QuoteMeta(spelling))
		}
	}
	for _, text := range slices.DeleteFunc(slices.Clone(keep), func(text string) bool { return text == "" }) {
		all = append(all, regexp.QuoteMeta(text))
	}
	pattern := regexp.MustCompile(`(?i)\{\{[^{}]+\}\}|://[\w.-]+|` + strings.Join(all, "|"))
	pattern.Longest()
	return func(text string) string {
		for _, span := range slices.Backward(pattern.FindAllStringIndex(text, -1)) {
			mask, isPassword := masks[strings.ToLower(text[span[0]:span[1]])]
			if isPassword && words.Parts(text, span[0]) && words.Parts(text, span[1]) {
				text = text[:span[0]] + mask + text[span[1]:]
			}
		}
		return text
	}
}
