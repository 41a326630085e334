package recording

import (
	"bytes"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/conceal"
)

// This file finds the passwords that no call has typed, and makes up the values that stand in for secrets.

// fieldPassword is the name of every password that the site has filled in, or that a person has typed while they had the browser.
const fieldPassword = "field_password"

// TypedPassword returns the name under which a recording hides the password at this place in a run's list of typed passwords.
func TypedPassword(place int) string { return fmt.Sprint("typed_password_", place) }

var (
	passwordInput = regexp.MustCompile(`(?i)<input\s[^>]*\btype=["']?password\b[^>]*>`)
	inputValue    = regexp.MustCompile(`(?i)(\svalue=)("[^"]+"|'[^']+'|[^\s"'>]+)`)
	flag          = regexp.MustCompile(`(?i)^(true|false|on|off|yes|no|null|\d?)$`)
)

// passwordsSent returns the values of a request's fields that are named as a password's is.
func passwordsSent(exchange Exchange) (passwords []Secret) {
	for _, f := range requestOf(exchange).fields {
		if conceal.IsPasswordName(f.key()) && !flag.MatchString(f.value) && !strings.Contains(f.value, markStart) {
			passwords = append(passwords, Secret{fieldPassword, f.value})
		}
	}
	return passwords
}

func hasMarkup(exchange Exchange) bool {
	return strings.Contains(headerIn(exchange.AnswerHeaders, "content-type"), "html") && bytes.Contains(bytes.ToLower(exchange.Answer), []byte("password"))
}

// passwordsIn returns the passwords of a part's fields that are to be hidden everywhere. One that is a plain word is hidden
// only in its field: its value is not kept anywhere, so a stand-in could not put that word back into the site's own texts.
func passwordsIn(part Recording, known []Secret) (passwords []Secret) {
	const shortest = 6
	var values []string
	for _, exchange := range part.Exchanges {
		for _, sent := range passwordsSent(exchange) {
			values = append(values, sent.Value)
		}
		if !hasMarkup(exchange) {
			continue
		}
		for _, input := range passwordInput.FindAll(exchange.Answer, -1) {
			if found := inputValue.FindSubmatch(input); found != nil {
				values = append(values, html.UnescapeString(strings.Trim(string(found[2]), `"'`)))
			}
		}
	}
	for _, value := range values {
		isKnown := slices.ContainsFunc(slices.Concat(known, passwords), func(s Secret) bool { return s.Value == value })
		if !isKnown && len(value) >= shortest && !plainWord.MatchString(value) {
			passwords = append(passwords, Secret{fieldPassword, value})
		}
	}
	return passwords
}

// plainWord also takes the row of stars that a site shows in place of a stored password.
var plainWord = regexp.MustCompile(`^(\pL+|[^\pL\d]+)$`)

// withoutPasswordFields hides what is left in an exchange's password fields once the known secrets have been hidden.
func withoutPasswordFields(exchange Exchange) Exchange {
	if passwords := passwordsSent(exchange); len(passwords) > 0 {
		m := newMasker(passwords)
		exchange.URL, exchange.Body = m.maskText(exchange.URL), m.mask(exchange.Body)
	}
	if hasMarkup(exchange) {
		exchange.Answer = passwordInput.ReplaceAllFunc(exchange.Answer, func(input []byte) []byte {
			if bytes.Contains(inputValue.Find(input), []byte(markStart)) {
				return input
			}
			return inputValue.ReplaceAll(input, []byte(`${1}"`+markOf(fieldPassword, 0)+`"`))
		})
	}
	return exchange
}

// standInsFor makes up a value for each secret that has none yet.
func standInsFor(secrets []Secret, known map[string]string) map[string]string {
	standIns := map[string]string{}
	for _, secret := range secrets {
		if known[secret.Name] == "" && standIns[secret.Name] == "" {
			standIns[secret.Name] = MadeUp(secret)
		}
	}
	return standIns
}

var (
	number       = regexp.MustCompile(`^\d{1,19}$`)
	emailAddress = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.\pL+$`)
)

// MadeUp returns a value that a field which took the secret is likely to take too: a number of the same length, an email
// address, or else a text that is also the seed of a one-time code. It is made of the name, and tells nothing more of the value.
func MadeUp(secret Secret) string {
	digest := sha256.Sum256([]byte(secret.Name))
	text := "Sx7" + base32.StdEncoding.EncodeToString(digest[:])[:13]
	switch {
	case number.MatchString(secret.Value):
		return fmt.Sprintf("7%020d", binary.BigEndian.Uint64(digest[:]))[:len(secret.Value)]
	case emailAddress.MatchString(secret.Value):
		return strings.ToLower(text) + "@example.invalid"
	}
	return text
}
