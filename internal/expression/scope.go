package expression

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/template"
)

// A Scope gives the names that the texts of a program may use.
type Scope struct {
	Names []string
	// Secrets are names whose placeholders stay as they are, and that no expression sees.
	Secrets []string
	// Strict makes an error of braces that name nothing known. Otherwise they stay text.
	Strict bool
	// Vars come first where a placeholder is exactly their name.
	Vars map[string]string
	// WithSecrets has those of the variables that were given a secret's value, with its placeholder for that. It stays one.
	WithSecrets map[string]string
	// Sources says where the variables of a used recipe have their values from.
	Sources map[string]Source
	// ValueOf and Locale are needed only to evaluate.
	ValueOf func(name string) (any, bool)
	Locale  Locale
	// Compiled, unless nil, keeps expressions for their next use.
	Compiled map[string]*Expression
}

// Compile reads an expression over the scope's names.
func (s Scope) Compile(source string) (*Expression, error) {
	key := strings.Join(s.Names, " ") + "\n" + source
	if e := s.Compiled[key]; e != nil {
		return e, nil
	}
	if Mentions(source, s.Secrets) && !Mentions(source, s.Names) {
		return nil, fmt.Errorf("the expression %q names a secret, which no expression can see", source)
	}
	e, err := Compile(source, s.Names)
	if err == nil && s.Compiled != nil {
		s.Compiled[key] = e
	}
	return e, err
}

// Eval returns the value of an expression, or of exactly one name.
func (s Scope) Eval(source string) (any, error) {
	e, err := s.expressionOf(source)
	if err != nil {
		return nil, err
	}
	return e.Eval(s.ValueOf, s.Locale)
}

// Holds evaluates a condition.
func (s Scope) Holds(source string) (bool, error) {
	e, err := s.Compile(source)
	if err != nil {
		return false, err
	}
	return e.Holds(s.ValueOf, s.Locale)
}

// expressionOf also takes a name that an expression could not spell, such as "In stock".
func (s Scope) expressionOf(source string) (*Expression, error) {
	for _, name := range []string{source, strings.TrimSpace(source)} {
		if slices.Contains(s.Names, name) {
			return &Expression{source: name, Names: []string{name}}, nil
		}
	}
	return s.Compile(source)
}

// keeps reports whether a placeholder is read later, by the browser or a replay's finish.
func (s Scope) keeps(p template.Placeholder) bool {
	return p.Kind != template.Name && p.Kind != template.Other || slices.Contains(s.Secrets, p.Body)
}

func (s Scope) fills(p template.Placeholder) bool {
	known := slices.Contains(s.Names, p.Body) || Mentions(p.Body, s.Names)
	return p.Escapes == 0 && !s.keeps(p) && (s.Strict || known)
}

// In returns the expressions in a text's braces.
func (s Scope) In(text string) ([]*Expression, error) {
	var found []*Expression
	for _, p := range template.All(text) {
		if !s.fills(p) {
			continue
		}
		e, err := s.expressionOf(p.Body)
		if err != nil {
			return nil, err
		}
		found = append(found, e)
	}
	return found, nil
}

// Value returns what a text stands for. If it is one placeholder, that may be a number or a list.
func (s Scope) Value(text string) (any, error) {
	p, isWhole := template.Whole(text)
	if _, isVariable := s.Vars[p.Body]; !isWhole || isVariable || !s.fills(p) {
		return s.Fill(text, template.Verbatim)
	}
	value, err := s.Eval(p.Body)
	if _, isDate := value.(time.Time); isDate {
		value = Text(value)
	}
	return value, err
}

// Fill puts each placeholder's value, through encode, in its place. Whatever the values spell, they never become a secret's placeholder.
func (s Scope) Fill(text string, encode func(string) string) (_ string, err error) {
	for name, value := range s.WithSecrets {
		before, after, isUsed := strings.Cut(text, template.Of(name))
		if isUsed {
			before, first := s.Fill(before, encode)
			after, second := s.Fill(after, encode)
			return before + encode(value) + after, cmp.Or(first, second)
		}
	}
	fill := func(p template.Placeholder) string {
		value, isVariable := s.Vars[p.Body]
		switch {
		case s.Strict && p.Escapes > 0:
			return p.Unescaped()
		case !s.fills(p):
			return p.String()
		case !isVariable:
			result, failed := s.Eval(p.Body)
			value, err = Text(result), cmp.Or(err, failed)
		}
		return encode(value)
	}
	defuse := func(p template.Placeholder) string {
		if slices.Contains(s.Secrets, p.Body) {
			return p.Escaped()
		}
		return p.String()
	}
	filled := template.Around(text, s.keeps, func(part string) string { return template.Replace(template.Replace(part, fill), defuse) })
	return filled, err
}
