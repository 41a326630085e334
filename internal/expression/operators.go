package expression

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/vm/runtime"
)

// operators are those that [operate] stands in for.
var operators = []string{"==", "!=", "<", "<=", ">", ">=", "+", "in", "contains", "startsWith", "endsWith"}

func operate(args ...any) (any, error) {
	operator, a, b := args[1].(string), args[2], args[3]
	switch operator {
	case "==", "!=":
		same, err := equal(a, b)
		return same == (operator == "=="), err
	case "in":
		return isIn(a, b)
	case "contains":
		if _, isList := List(a); isList {
			return isIn(b, a)
		}
		return strings.Contains(Text(a), Text(b)), nil
	case "startsWith":
		return strings.HasPrefix(Text(a), Text(b)), nil
	case "endsWith":
		return strings.HasSuffix(Text(a), Text(b)), nil
	case "+":
		return add(args[0].(*meter), a, b)
	}
	a, b, err := alike(a, b)
	if err != nil {
		return nil, err
	}
	compare := map[string]func(a, b any) bool{"<": runtime.Less, "<=": runtime.LessOrEqual, ">": runtime.More, ">=": runtime.MoreOrEqual}
	if isNumeral(a) && isNumeral(b) {
		return nil, fmt.Errorf("%q and %q are texts, in whose order 9 comes after 10: put number() around each", a, b)
	}
	return compare[operator](a, b), nil
}

func add(m *meter, a, b any) (any, error) {
	if isText(a) || isText(b) {
		if isNumeral(a) && isNumber(b) || isNumber(a) && isNumeral(b) {
			return nil, mismatch(a, b)
		}
		a, b = Text(a), Text(b)
	}
	if err := m.spend(sizeOf(a) + sizeOf(b)); err != nil {
		return nil, err
	}
	return runtime.Add(a, b), nil
}

// equal takes a list to equal each of its texts, and an empty list to equal "".
func equal(a, b any) (bool, error) {
	if _, isList := List(b); isList && isText(a) {
		a, b = b, a
	}
	if list, isList := List(a); isList && isText(b) {
		return slices.Contains(list, b) || len(list) == 0 && b == "", nil
	}
	a, b, err := alike(a, b)
	return err == nil && runtime.Equal(a, b), err
}

// isIn takes a text for a list of that one text.
func isIn(wanted, in any) (bool, error) {
	if isText(in) { // a table's cell has a list as one text
		same, err := equal(wanted, in)
		return same || slices.Contains(strings.Split(Text(in), ", "), Text(wanted)), err
	}
	list, isList := List(in)
	if !isList {
		return runtime.In(wanted, in), nil
	}
	for _, member := range list {
		if same, err := equal(wanted, member); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// alike makes two values comparable. A text that is compared with a date is read as one.
func alike(a, b any) (_, _ any, err error) {
	_, aIsDate := a.(time.Time)
	_, bIsDate := b.(time.Time)
	switch {
	case isText(a) && isNumber(b), isNumber(a) && isText(b):
		err = mismatch(a, b)
	case aIsDate && isText(b):
		b, err = dateOf(Text(b))
	case bIsDate && isText(a):
		a, err = dateOf(Text(a))
	}
	return a, b, err
}

func mismatch(a, b any) error {
	return fmt.Errorf("it has %s beside %s: put number() around the text", describe(a), describe(b))
}

func dateOf(text string) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	if err != nil {
		return date, fmt.Errorf(`%q is not a date such as 2026-01-31: read it with date(text, "02.01.2006") or another layout`, text)
	}
	return date, nil
}
