package expression

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm/runtime"
)

// advice has what to write in place of the forms that writers bring from other languages.
var advice = []struct {
	form    *regexp.Regexp
	instead string
}{
	{regexp.MustCompile(`\b(min|max)(By|_by)\(|\b(min|max)\(\w+, *[.#]|\b(min|max)\(\w+, *number\([.#]`), `the cheapest item is first(sortBy(list, number(.price))), and its price min(map(list, number(.price)))`},
	{regexp.MustCompile(`\b(distinct|unique|dedupe|set)\(`), `the distinct values are uniq(map(list, .name))`},
	{regexp.MustCompile(`=>`), `a function takes the item's field after a dot, as in filter(list, .state == "open")`},
	{regexp.MustCompile(`[(, ]\.?\["`), `within a function, write a field with spaces as #["In stock"]`},
	{regexp.MustCompile(`\b(contains|includes)\(`), `write text contains "x", or "x" in list`},
	{regexp.MustCompile(`\b(round|format|sprintf|fixed)\(.*,`), `two decimals are toFixed(amount, 2)`},
	{regexp.MustCompile(`\btoday\(`), `today is a name, with no brackets`},
	{regexp.MustCompile(`, *\{ *"?\w+"? *:`), `put a record in brackets, as in map(list, ({name: .Name}))`},
}

// adviceOn returns the way out for an expression that does not compile, or "".
func adviceOn(source string) string {
	for _, a := range advice {
		if a.form.MatchString(source) {
			return "; " + a.instead
		}
	}
	return ""
}

// FieldNamed returns which of a record's fields a name means. A page may draw the heading "Due date" as "DUE DATE",
// so case and spacing count only where they tell two fields apart.
func FieldNamed(name string, fields []string) (field string, found bool) {
	bare := func(text string) string {
		return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '_' }), ""))
	}
	count := 0
	for _, other := range fields {
		if other == name {
			return name, true
		}
		if bare(other) == bare(name) {
			field, count = other, count+1
		}
	}
	return field, count == 1
}

var declareToFixed = expr.Function("toFixed", toFixed, new(func(any, int) string))

// toFixed writes a number with so many decimals. A half is rounded away from zero, as on a bill.
func toFixed(args ...any) (any, error) {
	const mostDecimals = 9
	decimals := runtime.ToInt(args[1])
	if !isNumber(args[0]) || decimals < 0 || decimals > mostDecimals {
		return nil, fmt.Errorf("toFixed takes a number and up to %d decimals, as in toFixed(number(text), 2)", mostDecimals)
	}
	scale := math.Pow10(decimals)
	scaled, err := strconv.ParseFloat(Text(runtime.ToFloat64(args[0])*scale), 64)
	return strconv.FormatFloat(math.Round(scaled)/scale, 'f', decimals, 64), err
}
