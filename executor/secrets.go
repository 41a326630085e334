package executor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"github.com/graphrun/graphrun/executor/internal/redact"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/template"
)

// A Secret is a value that a call uses by writing {{Name}}, and that nothing the
// browser returns contains. If Value is an otpauth:// address or Name ends in
// TOTP, what is typed is the current one-time code.
type Secret struct {
	Name, Value string
	// Host, if set, is the only one that gets it, in the form of Config.AllowDomains. For several hosts, give the secret
	// once for each. With no Host it belongs to a run's start site: see [CallOptions.SecretGate].
	Host string
}

// Secrets are all of a browser's.
type Secrets []Secret

func (s Secrets) named(name string) (Secret, bool) {
	i := slices.IndexFunc(s, func(secret Secret) bool { return secret.Name == name })
	if i < 0 {
		return Secret{}, false
	}
	return s[i], true
}

// namedFor is named for a secret that is about to go to an address. Of several with one name, the
// one for that host comes first, and then one with no host.
func (s Secrets) namedFor(name, address string) (Secret, bool) {
	for _, suits := range []func(Secret) bool{
		func(secret Secret) bool { return secret.Host != "" && secret.isFor(address) },
		func(secret Secret) bool { return secret.Host == "" },
	} {
		if i := slices.IndexFunc(s, func(secret Secret) bool { return secret.Name == name && suits(secret) }); i >= 0 {
			return s[i], true
		}
	}
	return s.named(name)
}

func (s Secret) isFor(address string) bool {
	allowed, err := hostPattern(s.Host)
	return err == nil && allowed.MatchString(hostPort(address))
}

// Literal marks each {{NAME}} of a secret in text that came from outside, such as
// a page or a variable, so that a call types those characters and not the secret.
func (s Secrets) Literal(text string) string {
	return s.replace(text, func(p template.Placeholder, _ Secret) string { return p.Escaped() })
}

// Plain undoes [Secrets.Literal].
func (s Secrets) Plain(text string) string {
	return s.replace(text, func(p template.Placeholder, _ Secret) string { return p.Unescaped() })
}

func (s Secrets) replace(text string, with func(template.Placeholder, Secret) string) string {
	return template.Replace(text, func(p template.Placeholder) string {
		if secret, ok := s.named(p.Body); ok {
			return with(p, secret)
		}
		return p.String()
	})
}

// firstIn returns the name of the first secret that text uses, or "".
func (s Secrets) firstIn(text string) string {
	for _, name := range template.Names(text) {
		if _, ok := s.named(name); ok {
			return name
		}
	}
	return ""
}

func (s Secrets) redactor() *redact.Redactor {
	values := make([]redact.Secret, len(s))
	for i, secret := range s {
		values[i] = redact.Secret{Name: secret.Name, Value: secret.Value}
	}
	return redact.New(values)
}

// values returns what a screenshot must cover.
func (s Secrets) values() (values []string) {
	for _, secret := range s {
		values = append(values, secret.Value)
	}
	return values
}

// Redact replaces each secret's value in text, raw or in a common encoding, by its placeholder.
func (s Secrets) Redact(text string) string { return s.redactor().Redact(text) }

// reveal puts the values into text that is about to go to address, through encode.
func (s Secrets) reveal(text, address string, encode func(string) string) (_ string, err error) {
	return s.replace(text, func(p template.Placeholder, _ Secret) string {
		if p.Escapes > 0 {
			return p.Unescaped()
		}
		secret, _ := s.namedFor(p.Body, address)
		value, failed := secret.valueFor(address)
		err = cmp.Or(err, failed)
		return encode(value)
	}), err
}

func (s Secret) valueFor(address string) (string, error) {
	if s.Host != "" && !s.isFor(address) {
		misuse := fmt.Errorf("refused: the secret %s is only for %s, and this is %s", s.Name, s.Host, cmp.Or(hostPort(address), "no web page"))
		return "", cause.SecretMisused.About(s.Name + "@" + cmp.Or(hostOf(address), "HOST")).Wrap(misuse)
	}
	return s.valueAt(time.Now())
}

// seed returns what a secret's one-time codes are made from, if it gives any.
func (s Secret) seed() (seed string, options totp.ValidateOpts, givesCodes bool) {
	const usualPeriod = 30
	if key, err := otp.NewKeyFromURL(s.Value); err == nil && strings.HasPrefix(s.Value, "otpauth://") {
		return key.Secret(), totp.ValidateOpts{Period: cmp.Or(uint(key.Period()), usualPeriod), Digits: key.Digits(), Algorithm: key.Algorithm()}, true
	}
	return strings.ReplaceAll(s.Value, " ", ""), totp.ValidateOpts{Period: usualPeriod, Digits: otp.DigitsSix}, strings.HasSuffix(strings.ToUpper(s.Name), "TOTP")
}

// valueAt returns the value, or the one-time code that it gives at a time.
func (s Secret) valueAt(at time.Time) (string, error) {
	seed, options, givesCodes := s.seed()
	if !givesCodes {
		return s.Value, nil
	}
	code, err := totp.GenerateCodeCustom(seed, at, options)
	if err != nil {
		return "", fmt.Errorf("the secret %s is not a TOTP secret in base32", s.Name)
	}
	return code, nil
}

func (s Secrets) validate() error {
	for _, secret := range s {
		if !template.IsName(secret.Name) || secret.Value == "" {
			return fmt.Errorf("the secret %q needs a value, and a name of letters, digits and underscores", secret.Name)
		}
		if _, err := hostPattern(cmp.Or(secret.Host, "any")); err != nil {
			return fmt.Errorf("the secret %s: %w", secret.Name, err)
		}
		if _, err := (Secret{Name: secret.Name, Value: secret.Value}).valueFor(""); err != nil {
			return err
		}
	}
	return nil
}
