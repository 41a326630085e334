package expression

import (
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// NumberIn returns the number that a text's only placeholder stands for, with a decimal point. That is either a computed
// number, or a text from a page whose locale is known. It returns "" for anything else, and for digits that no locale could misread.
func (s Scope) NumberIn(text string) (number string, isComputed bool) {
	all := template.All(text)
	if len(all) != 1 || !s.fills(all[0]) {
		return "", false
	}
	source := all[0].Body
	if _, isVariable := s.Vars[source]; isVariable {
		return s.Sources[source].Number, s.Sources[source].IsComputed
	}
	value, err := s.Eval(source)
	if err != nil || !strings.ContainsAny(Text(value), ".,") {
		return "", false
	}
	if isNumber(value) {
		return Text(value), true
	}
	locales := s.Locale.pagesOf(s.originOf(source))
	if len(locales) == 0 || slices.Contains(locales, words.Locale{}) {
		return "", false
	}
	read, err := readAlike(Text(value), locales, words.Locale.Number, numberWayOut)
	if err != nil {
		return "", false
	}
	return read.String(), false
}

// A Source is what is known of a value besides its text. It goes with the value into the variable of a used recipe.
type Source struct {
	// Number and IsComputed are as [Scope.NumberIn] gives them.
	Number     string
	IsComputed bool
	// Languages are those of the pages that the value was read from.
	Languages []string
}

// SourceOf returns the source of a text's only placeholder.
func (s Scope) SourceOf(text string) (source Source) {
	source.Number, source.IsComputed = s.NumberIn(text)
	switch all := template.All(text); {
	case source.IsComputed:
		source.Languages = []string{"en-US"} // it is written with a decimal point
	case len(all) == 1:
		source.Languages = s.Locale.languagesOf(s.originOf(all[0].Body))
	}
	return source
}

// originOf returns where a whole expression gets its text. What string() has made of a number is written as no page writes it.
func (s Scope) originOf(source string) *origin {
	if name := strings.TrimSpace(source); slices.Contains(s.Names, name) {
		return &origin{names: []string{name}}
	}
	tree, err := parser.Parse(source)
	if err != nil || strings.Contains(source, "string(") {
		return &origin{}
	}
	return origins{}.of(tree.Node).(*ast.ConstantNode).Value.(*origin)
}
