package conceal

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/internal/words"
)

// These patterns are for a name in lower case, without its punctuation.
var (
	// sessionName is a name that only ever holds the token of a session or of a form.
	sessionName = regexp.MustCompile(`csrf|xsrf|nonce|sectok|sesskey|^(php)?sessid$|jsessionid|^aspsessionid|^(cfid|oscsid|zenid)$|` +
		`(session|authenticity|verification|form|security|atl|cf|user)token$|^(session|form)key$`)
	// sessionOrRecordName holds a session's token on some sites, and the ID of a record on others.
	sessionOrRecordName = regexp.MustCompile(`^(sid|sess|session|sessionid)$`)
	// keyName holds something that lets its bearer in: a session's token, or the key to one shared page.
	keyName = regexp.MustCompile(`^(|access|auth|id|api|login|private|refresh)token$|^(auth|jwt|apikey)$`)
	// credentialWord is a part of the name of a hidden field that may hold a credential.
	credentialWord = regexp.MustCompile(`token|session|viewstate|signature|captcha|secret|validation|password`)
)

// IsCredential reports whether a form's hidden field holds a token or a key. A name such as "session" may also hold
// the user's own choice, so it counts only with a value that a machine has made.
func IsCredential(name, value string) bool {
	name = words.Bare(name)
	if sessionName.MatchString(name) || keyName.MatchString(name) {
		return true
	}
	return (credentialWord.MatchString(name) || sessionOrRecordName.MatchString(name)) && isRandom(value)
}

// isRandom reports whether a value looks as if a machine has made it up, as opposed to a word, a date or a record's number.
func isRandom(value string) bool {
	const shortest, longestWordOrNumber = 6, 15
	if len(value) < shortest || strings.ContainsFunc(value, unicode.IsSpace) || dateOrTime.MatchString(value) {
		return false
	}
	mixesDigits := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
	mixesCases := value[1:] != strings.ToLower(value[1:]) && value != strings.ToUpper(value)
	return mixesDigits || mixesCases || len(value) > longestWordOrNumber
}

var dateOrTime = regexp.MustCompile(`^\d{4}-\d\d-\d\d(T[\d:.+Z-]+)?$`)
