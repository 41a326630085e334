package executor

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	xhtml "golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A redactor knows every spelling of every secret. The zero one changes nothing.
type redactor struct {
	secrets   Secrets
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
	// masked stands for a value that must not be seen.
	masked = "••••"
	// shortSecret is the length below which a value counts only as a whole word, and only as it is.
	shortSecret = 4
	// groupedSecret is the length from which a value also counts with spaces or punctuation between its characters.
	groupedSecret = 6
)

func (s Secrets) redactor() *redactor {
	r := &redactor{secrets: s}
	for _, secret := range s {
		for _, text := range secret.spellings() {
			r.spellings = append(r.spellings, spelling{text: text, name: secret.Name})
		}
	}
	r.compile()
	return r
}

func (r *redactor) compile() {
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

// typed learns what a field has made of a secret, since it may have cut or reshaped it.
func (r *redactor) typed(name string, result *protocol.ActResult) {
	secret, _ := r.secrets.named(name)
	if !slices.Contains(r.typedIn, secret) {
		r.typedIn = append(r.typedIn, secret)
	}
	if result == nil {
		return
	}
	if field := result.State; field != nil && len(words.Bare(field.Value)) >= shortSecret && r.redact(field.Value) == field.Value {
		r.spellings = append(r.spellings, spelling{text: field.Value, name: name, learnt: true})
		r.compile()
	}
}

// redact puts each secret's placeholder in place of its value. A secret's own placeholder stays, whatever the values are.
func (r *redactor) redact(text string) string {
	if r.pattern == nil {
		return text
	}
	isOurs := func(p template.Placeholder) bool {
		_, ours := r.secrets.named(p.Body)
		return ours
	}
	return template.Around(text, isOurs, func(part string) string { return r.pattern.ReplaceAllStringFunc(part, r.placeholderFor) })
}

func (r *redactor) placeholderFor(found string) string {
	i := slices.IndexFunc(r.spellings, func(s spelling) bool { return strings.EqualFold(words.OneLine(s.text), words.OneLine(found)) })
	if loosely := slices.IndexFunc(r.loose, func(forms *regexp.Regexp) bool { return forms.MatchString(found) }); i < 0 && loosely >= 0 {
		return template.Of(r.secrets[loosely].Name)
	}
	if i < 0 {
		i = slices.IndexFunc(r.spellings, func(s spelling) bool { return strings.EqualFold(words.Bare(s.text), words.Bare(found)) })
	}
	return template.Of(r.spellings[max(i, 0)].name)
}

// incoming makes text from the browser safe to show and to copy into a call.
func (r *redactor) incoming(text string) string { return r.redact(r.secrets.Literal(text)) }

// incomingValue is incoming for what a field holds, which may be one part of a secret that was spread over several.
func (r *redactor) incomingValue(value string) string {
	const shortestPart = 2
	clean, bare := r.incoming(value), words.Bare(value)
	holdsPart := func(s Secret) bool { return strings.Contains(words.Bare(s.Value), bare) }
	if clean == value && len(bare) >= shortestPart && slices.ContainsFunc(r.typedIn, holdsPart) {
		return masked
	}
	return clean
}

// clean redacts every string of a reply, so that a new field cannot leak. It works on
// the parsed fields, so that a short secret such as "e2" cannot spoil a ref.
func (r *redactor) clean(whole *protocol.Reply) {
	if r.pattern != nil {
		r.cleanValue(reflect.ValueOf(whole), r.incoming)
	}
}

func (r *redactor) cleanValue(v reflect.Value, clean func(string) string) {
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
				r.cleanValue(value, r.incomingValue)
			default:
				r.cleanValue(value, clean)
			}
		}
	case reflect.Map:
		panic("executor: a reply has a field that cannot be redacted: " + v.Type().String())
	}
}

// parse reads a page's markup, and cleans its text and attributes.
func (r *redactor) parse(markup string) (*xhtml.Node, error) {
	doc, err := xhtml.Parse(strings.NewReader(markup))
	if err != nil || r.pattern == nil {
		return doc, err
	}
	for n := range doc.Descendants() {
		if n.Type == xhtml.TextNode {
			n.Data = r.incoming(n.Data)
		}
		for i := range n.Attr {
			n.Attr[i].Val = r.incoming(n.Attr[i].Val)
		}
	}
	return doc, nil
}
