// Package redact takes secrets out of all that comes from a browser, in every spelling that a page may give them.
package redact

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A Secret is a value that must not be seen. Its placeholder is {{Name}}.
type Secret struct{ Name, Value string }

// A Redactor knows every spelling of every secret. The zero one changes nothing.
type Redactor struct {
	secrets   []Secret
	spellings []spelling // the longest first
	pattern   *regexp.Regexp
	loose     []*regexp.Regexp // for each secret, its loose forms
	typedIn   []Secret         // those that a field has been given, and may now hold a part of
}

type spelling struct {
	text, name string
	learnt     bool // a field made this of the secret
}

const (
	// Masked stands for a value that must not be seen.
	Masked = "••••"
	// shortSecret is the length below which a value counts only as a whole word, and only as it is.
	shortSecret = 4
	// groupedSecret is the length from which a value also counts with spaces or punctuation between its characters.
	groupedSecret = 6
)

// New returns a Redactor for these secrets.
func New(secrets []Secret) *Redactor {
	r := &Redactor{secrets: secrets}
	for _, secret := range secrets {
		for _, text := range secret.spellings() {
			r.spellings = append(r.spellings, spelling{text: text, name: secret.Name})
		}
	}
	r.compile()
	return r
}

func (r *Redactor) named(name string) (Secret, bool) {
	i := slices.IndexFunc(r.secrets, func(secret Secret) bool { return secret.Name == name })
	if i < 0 {
		return Secret{}, false
	}
	return r.secrets[i], true
}

func (r *Redactor) isOurs(p template.Placeholder) bool {
	_, ours := r.named(p.Body)
	return ours
}

// literal marks each {{NAME}} of a secret in a text, so that a call which is given that text types those characters and not the secret.
func (r *Redactor) literal(text string) string {
	return template.Replace(text, func(p template.Placeholder) string {
		if r.isOurs(p) {
			return p.Escaped()
		}
		return p.String()
	})
}

func (r *Redactor) compile() {
	slices.SortStableFunc(r.spellings, func(a, b spelling) int { return len(b.text) - len(a.text) })
	var choices []string
	for _, spelling := range r.spellings {
		// A field or an editor may give back other spaces and line ends than it got.
		choice := strings.ReplaceAll(regexp.QuoteMeta(spelling.text), " ", `[\s\p{Z}]+`)
		if len(spelling.text) < shortSecret {
			choice = regexp.MustCompile(`^\b|\b$`).ReplaceAllLiteralString(choice, `\b`)
		}
		choices = append(choices, choice)
	}
	r.loose = nil
	for _, secret := range r.secrets {
		forms := secret.looseForms()
		choices = append(choices, forms...)
		r.loose = append(r.loose, regexp.MustCompile("(?i)^(?:"+strings.Join(forms, "|")+")$"))
	}
	if len(choices) > 0 {
		r.pattern = regexp.MustCompile("(?i)" + strings.Join(choices, "|"))
		r.pattern.Longest()
	}
}

// Typed learns what a field has made of a secret, since it may have cut or reshaped it.
func (r *Redactor) Typed(name, held string) {
	secret, _ := r.named(name)
	if !slices.Contains(r.typedIn, secret) {
		r.typedIn = append(r.typedIn, secret)
	}
	if len(words.Bare(held)) >= shortSecret && r.Redact(held) == held {
		r.spellings = append(r.spellings, spelling{text: held, name: name, learnt: true})
		r.compile()
	}
}

// Redact puts each secret's placeholder in place of its value. A secret's own placeholder stays, whatever the values are.
func (r *Redactor) Redact(text string) string {
	if r.pattern == nil {
		return text
	}
	return template.Around(text, r.isOurs, func(part string) string { return r.pattern.ReplaceAllStringFunc(part, r.placeholderFor) })
}

func (r *Redactor) placeholderFor(found string) string {
	i := slices.IndexFunc(r.spellings, func(s spelling) bool { return strings.EqualFold(words.OneLine(s.text), words.OneLine(found)) })
	if loosely := slices.IndexFunc(r.loose, func(forms *regexp.Regexp) bool { return forms.MatchString(found) }); i < 0 && loosely >= 0 {
		return template.Of(r.secrets[loosely].Name)
	}
	if i < 0 {
		i = slices.IndexFunc(r.spellings, func(s spelling) bool { return strings.EqualFold(words.Bare(s.text), words.Bare(found)) })
	}
	return template.Of(r.spellings[max(i, 0)].name)
}

// Incoming makes text from the browser safe to show and to copy into a call.
func (r *Redactor) Incoming(text string) string { return r.Redact(r.literal(text)) }

// IncomingValue is [Redactor.Incoming] for what a field holds, which may be one part of a secret that was spread over several.
func (r *Redactor) IncomingValue(value string) string {
	const shortestPart = 2
	clean, bare := r.Incoming(value), words.Bare(value)
	holdsPart := func(s Secret) bool { return strings.Contains(words.Bare(s.Value), bare) }
	if clean == value && len(bare) >= shortestPart && slices.ContainsFunc(r.typedIn, holdsPart) {
		return Masked
	}
	return clean
}

// Clean applies [Redactor.Incoming] to every string of the struct that whole points to, so that a new field cannot leak.
// It works on the parsed fields, so that a short secret such as "e2" cannot spoil a ref.
func (r *Redactor) Clean(whole any) {
	if r.pattern != nil {
		r.cleanValue(reflect.ValueOf(whole), r.Incoming)
	}
}

// CleanAgain takes the secrets out of a struct that was cleaned before they were known.
func (r *Redactor) CleanAgain(whole any) { r.cleanValue(reflect.ValueOf(whole), r.Redact) }

func (r *Redactor) cleanValue(v reflect.Value, clean func(string) string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(clean(v.String()))
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			r.cleanValue(v.Elem(), clean)
		}
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return // a picture or a file
		}
		for i := range v.Len() {
			r.cleanValue(v.Index(i), clean)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch tag := field.Tag.Get("redact"); {
			case !field.IsExported() || tag == "no":
			case tag == "value":
				r.cleanValue(value, r.IncomingValue)
			default:
				r.cleanValue(value, clean)
			}
		}
	case reflect.Map:
		panic("redact: a reply has a field that cannot be redacted: " + v.Type().String())
	}
}

// Parse reads a page's markup, and cleans its text and attributes.
func (r *Redactor) Parse(markup string) (*html.Node, error) {
	doc, err := html.Parse(strings.NewReader(markup))
	if err != nil || r.pattern == nil {
		return doc, err
	}
	for n := range doc.Descendants() {
		if n.Type == html.TextNode {
			n.Data = r.Incoming(n.Data)
		}
		for i := range n.Attr {
			n.Attr[i].Val = r.Incoming(n.Attr[i].Val)
		}
	}
	return doc, nil
}
