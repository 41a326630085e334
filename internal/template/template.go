// Package template is the one reader of {{…}}.
//
//	{{name}}      a variable or a secret
//	{{#}}         any number, in a target or a check
//	{{+}}         any number but zero
//	{{*}}         any text
//	{{read:1}}    the first value that a replay has read
//	{{number:1}}  the number in that value
//
// An exclamation mark takes the meaning away: {{!name}} stands for the characters {{name}}.
// Text is read once. What is put in for a placeholder is never read again.
package template

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Kind says what a [Placeholder] stands for.
type Kind int

// The kinds of [Placeholder].
const (
	Other Kind = iota // braces around something else, which stay text unless a value has exactly that name
	Name
	Wildcard
	Read
	Number
)

// The wildcards, as they are written.
const (
	AnyNumber  = "{{#}}"
	SomeNumber = "{{+}}"
	AnyText    = "{{*}}"
)

// AllRead is the data of a recipe that gives all that a replay has read, joined into one list.
const AllRead = "{{read:all}}"

// A Placeholder is one pair of double braces.
type Placeholder struct {
	Kind    Kind
	Body    string // what is between the braces, after any exclamation marks
	Escapes int    // the number of those marks
	Index   int    // of a Read or a Number, from 1
}

// String returns the placeholder as it is written.
func (p Placeholder) String() string { return "{{" + strings.Repeat("!", p.Escapes) + p.Body + "}}" }

// Escaped returns the placeholder written so that it stands for its own characters.
func (p Placeholder) Escaped() string {
	p.Escapes++
	return p.String()
}

// Unescaped undoes [Placeholder.Escaped].
func (p Placeholder) Unescaped() string {
	p.Escapes = max(0, p.Escapes-1)
	return p.String()
}

// Of writes the placeholder of a name.
func Of(name string) string { return Placeholder{Body: name}.String() }

var (
	// An expression may have single braces as an argument, as in {{map(users, ({name: .Name}))}}.
	braces   = regexp.MustCompile(`\{\{(?:[(,\[?:]\s*\{[^{}](?:[^{}]|\{[^{}]*\})*\}|[^{}])+\}\}`)
	nameForm = regexp.MustCompile(`^[\pL\pM\pN_-]+$`)
	readForm = regexp.MustCompile(`^(read|number):(\d+)$`)
)

// IsName reports whether text is made of letters, digits, underscores and hyphens, in any script.
func IsName(text string) bool { return nameForm.MatchString(text) }

func parse(written string) Placeholder {
	inside := written[len("{{") : len(written)-len("}}")]
	p := Placeholder{Body: strings.TrimLeft(inside, "!")}
	p.Escapes = len(inside) - len(p.Body)
	read := readForm.FindStringSubmatch(p.Body)
	switch {
	case IsName(p.Body):
		p.Kind = Name
	case slices.Contains([]string{"#", "+", "*"}, strings.TrimSpace(p.Body)):
		p.Kind = Wildcard
	case read != nil:
		p.Kind = map[string]Kind{"read": Read, "number": Number}[read[1]]
		p.Index, _ = strconv.Atoi(read[2])
	}
	return p
}

// Rewrite passes each stretch of plain text through one function, and each placeholder through the other.
func Rewrite(text string, plain func(string) string, placeholder func(Placeholder) string) string {
	if !strings.Contains(text, "{{") {
		return plain(text)
	}
	var b strings.Builder
	done := 0
	for _, span := range braces.FindAllStringIndex(text, -1) {
		b.WriteString(plain(text[done:span[0]]))
		b.WriteString(placeholder(parse(text[span[0]:span[1]])))
		done = span[1]
	}
	return b.String() + plain(text[done:])
}

// Verbatim returns text as it is. It suits [Fill] where values need no encoding.
func Verbatim(text string) string { return text }

// Replace rewrites the placeholders, and keeps the text between them.
func Replace(text string, with func(Placeholder) string) string { return Rewrite(text, Verbatim, with) }

// Without returns text with its placeholders taken out.
func Without(text string) string { return Replace(text, func(Placeholder) string { return "" }) }

// Outside rewrites the text between the placeholders, and keeps the placeholders.
func Outside(text string, change func(string) string) string {
	return Rewrite(text, change, Placeholder.String)
}

// Around is [Outside] for only those placeholders that keep accepts. The others count as text.
func Around(text string, keep func(Placeholder) bool, change func(string) string) string {
	var b strings.Builder
	done := 0
	for _, span := range braces.FindAllStringIndex(text, -1) {
		if written := text[span[0]:span[1]]; keep(parse(written)) {
			b.WriteString(change(text[done:span[0]]) + written)
			done = span[1]
		}
	}
	return b.String() + change(text[done:])
}

// Fill puts each value, through encode, in place of its name. Other placeholders stay.
func Fill(text string, values map[string]string, encode func(string) string) string {
	return Replace(text, func(p Placeholder) string {
		if value, known := values[p.Body]; known && p.Escapes == 0 {
			return encode(value)
		}
		return p.String()
	})
}

// All returns the placeholders in text that are not escaped.
func All(text string) []Placeholder {
	var found []Placeholder
	for _, written := range braces.FindAllString(text, -1) {
		if p := parse(written); p.Escapes == 0 {
			found = append(found, p)
		}
	}
	return found
}

// Names returns the names that text uses, each once, in order.
func Names(text string) []string {
	var names []string
	for _, p := range All(text) {
		if p.Kind == Name && !slices.Contains(names, p.Body) {
			names = append(names, p.Body)
		}
	}
	return names
}

// Whole returns the placeholder that is all of text, if there is one.
func Whole(text string) (Placeholder, bool) {
	if all := All(text); len(all) == 1 && all[0].String() == text {
		return all[0], true
	}
	return Placeholder{}, false
}

// HasWildcard reports whether text would match more than its own characters.
func HasWildcard(text string) bool {
	return slices.ContainsFunc(All(text), func(p Placeholder) bool { return p.Kind == Wildcard })
}

// Literal escapes the wildcards in text from a page or a variable, so that it matches only itself.
func Literal(text string) string {
	return Replace(text, func(p Placeholder) string {
		if p.Kind == Wildcard {
			return p.Escaped()
		}
		return p.String()
	})
}
