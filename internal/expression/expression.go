// Package expression evaluates the expressions of programs. The language is that of expr-lang/expr, with four changes.
//
// A mistake is an error and never a quiet false: a field that is not there, or a text compared with a number.
// A list of texts and a single text are alike, since a page shows one label on one day and two on the next.
// Numbers and dates are read as the page that they came from writes them.
// Every step is counted, which bounds time and memory.
package expression

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
	"github.com/expr-lang/expr/types"
	"github.com/expr-lang/expr/vm"

	"github.com/graphrun/graphrun/internal/words"
)

// The names that a program has without giving them.
const (
	Item  = "item"
	Today = "today"
)

// longest is the limit of an expression, in bytes.
const longest = 2000

// An Expression is ready to be evaluated, any number of times.
type Expression struct {
	source  string
	program *vm.Program
	// Names are those of the known names that it uses, and ItemFields the fields of item that it needs.
	Names, ItemFields []string
	// PreviousNames are the names whose earlier data it uses, as previous.orders does.
	PreviousNames []string
}

// Compile reads an expression that may use these names.
func Compile(source string, names []string) (*Expression, error) {
	if len(source) > longest {
		return nil, fmt.Errorf("the expression %q is over the limit of %d bytes", words.Cut(source, 40), longest)
	}
	known := types.Map{}
	for _, name := range names {
		known[name] = types.Any
	}
	options := []expr.Option{expr.Env(known), expr.Optimize(false), declareNumber, declareToFixed}
	if callsDiff.MatchString(source) { // anywhere else, diff is free to be a name
		options = append(options, declareDiff)
	}

	// The expression is first compiled as it was written, so that an error is about what its writer sees.
	written, err := expr.Compile(source, options...)
	if err != nil {
		return nil, fmt.Errorf("the expression %q: %s%s", source, explain(err, names), adviceOn(source))
	}
	e := &Expression{source: source}
	tree := written.Node()
	ast.Walk(&tree, visitor(func(node *ast.Node) { e.noteUse(*node, names) }))

	known[meterName], known[localeName] = types.Any, types.Any
	e.program, err = expr.Compile(source, slices.Concat(options, readers(), guards(), []expr.Option{expr.Env(known)})...)
	if err != nil {
		return nil, fmt.Errorf("the expression %q: %s", source, messageOf(err))
	}
	return e, nil
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func (e *Expression) noteUse(node ast.Node, names []string) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if slices.Contains(names, n.Value) {
			e.Names = append(e.Names, n.Value)
		}
	case *ast.MemberNode:
		owner, isName := n.Node.(*ast.IdentifierNode)
		field, isText := n.Property.(*ast.StringNode)
		if isName && isText && owner.Value == Item && !n.Optional {
			e.ItemFields = append(e.ItemFields, field.Value)
		}
		if isName && isText && owner.Value == Previous {
			e.PreviousNames = append(e.PreviousNames, field.Value)
		}
	}
}

func explain(err error, names []string) string {
	usable := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !IsName(name) })
	slices.Sort(usable)
	return fmt.Sprintf("%s (the names here are %s)", messageOf(err), strings.Join(slices.Compact(usable), ", "))
}

// messageOf leaves out the library's drawing of the place, which takes several lines.
func messageOf(err error) string {
	if placed, ok := errors.AsType[*file.Error](err); ok {
		return placed.Message
	}
	return err.Error()
}

// Eval returns the expression's value. The function gives the value of each name, as [FromJSON] makes one.
func (e *Expression) Eval(valueOf func(name string) (any, bool), locale Locale) (any, error) {
	values := map[string]any{meterName: &meter{}, localeName: locale}
	var advice string
	for _, name := range e.Names {
		value, known := valueOf(name)
		if !known {
			value = unread(name)
		}
		if earlier, isPrevious := value.(earlierData); isPrevious {
			value, advice = earlier.withNames(e.PreviousNames), earlier.adviceOn(e.PreviousNames)
		}
		values[name] = value
	}
	result, err := e.run(values)
	if err != nil {
		return nil, fmt.Errorf("the expression %q: %s%s", e.source, messageOf(err), advice)
	}
	return result, nil
}

func (e *Expression) run(values map[string]any) (any, error) {
	if e.program == nil { // it is one name
		return count(values[meterName], values[e.source])
	}
	return expr.Run(e.program, values)
}

// Holds is [Expression.Eval] for a condition.
func (e *Expression) Holds(valueOf func(name string) (any, bool), locale Locale) (bool, error) {
	value, err := e.Eval(valueOf, locale)
	holds, isBool := value.(bool)
	if err == nil && !isBool {
		err = fmt.Errorf("the expression %q gives %s, and not true or false: compare it with something", e.source, describe(value))
	}
	return holds, err
}

// IsName reports whether an expression can use a text as a name.
func IsName(text string) bool {
	tokens, err := lexer.Lex(file.NewSource(text))
	return err == nil && len(tokens) == 2 && tokens[0].Kind == lexer.Identifier && tokens[0].Value == text && text[0] != '$'
}

// Mentions reports whether a text has one of the names where an expression would have a name. The text need not compile.
func Mentions(text string, names []string) bool {
	tokens, err := lexer.Lex(file.NewSource(text))
	if err != nil { // such as a quote that is left open
		first := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
		return len(first) > 0 && slices.Contains(names, first[0])
	}
	for i, token := range tokens {
		isField := i > 0 && tokens[i-1].Is(lexer.Operator, ".", "?.")
		if token.Kind == lexer.Identifier && !isField && slices.Contains(names, token.Value) {
			return true
		}
	}
	return false
}

// WithNames returns an expression with a name in place of each quoted text for which nameOf has one.
func WithNames(source string, nameOf func(text string) string) string {
	tokens, _ := lexer.Lex(file.NewSource(source)) // one that does not parse stays as it is
	letters := []rune(source)
	for _, token := range slices.Backward(tokens) {
		if name := nameOf(token.Value); token.Kind == lexer.String && IsName(name) {
			letters = slices.Concat(letters[:token.From], []rune(name), letters[token.To:])
		}
	}
	return string(letters)
}

// Prefixed returns an expression with a prefix before each of these names. A field, a function or a key of the same name stays as it is.
func Prefixed(source string, names []string, prefix string) string {
	if bare := strings.TrimSpace(source); bare != "" && slices.Contains(names, bare) { // such as "In stock"
		return prefix + bare
	}
	tokens, _ := lexer.Lex(file.NewSource(source)) // one that does not parse stays as it is
	at := func(i int) lexer.Token {
		if i < 0 || i >= len(tokens) {
			return lexer.Token{}
		}
		return tokens[i]
	}
	letters := []rune(source)
	for i, token := range slices.Backward(tokens) {
		before, after := at(i-1), at(i+1)
		isField := before.Is(lexer.Operator, ".", "?.") && !at(i-2).Is(lexer.Identifier, "previous")
		isKey := after.Is(lexer.Operator, ":") && (before.Is(lexer.Bracket, "{") || before.Is(lexer.Operator, ","))
		if token.Kind == lexer.Identifier && slices.Contains(names, token.Value) && !isField && !isKey && !after.Is(lexer.Bracket, "(") {
			letters = slices.Insert(letters, token.From, []rune(prefix)...)
		}
	}
	return string(letters)
}
