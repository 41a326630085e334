package expression

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/vm/runtime"
)

// operators are those that [operate] stands in for.
var operators = []string{"==", "!=", "<", "<=", ">", ">=", "+", "in", "contains", "startsWith", "endsWith"}

// A comparison has the readers of an operator's two sides.
type comparison struct{ left, right reader }

func operate(args ...any) (any, error) {
	operator, a, b := args[1].(string), args[2], args[3]
	locale, left, right := args[4].(Locale), args[5].(*origin), args[6].(*origin)
	c := comparison{left: reader{locale, left, right}, right: reader{locale, right, left}}
	switch operator {
	case "==", "!=":
		same, err := c.equal(a, b)
		return same == (operator == "=="), err
	case "in":
		return c.isIn(a, b)
	case "contains":
		if _, isList := List(a); isList {
			return c.swapped().isIn(b, a)
		}
		return strings.Contains(Text(a), Text(b)), nil
	case "startsWith":
		return strings.HasPrefix(Text(a), Text(b)), nil
	case "endsWith":
		return strings.HasSuffix(Text(a), Text(b)), nil
	case "+":
		return add(args[0].(*meter), a, b)
	}
	a, b, err := c.ordered(a, b)
	if err != nil {
		return nil, err
	}
	compare := map[string]func(a, b any) bool{"<": runtime.Less, "<=": runtime.LessOrEqual, ">": runtime.More, ">=": runtime.MoreOrEqual}
	return compare[operator](a, b), nil
}

func (c comparison) swapped() comparison { return comparison{c.right, c.left} }

// ordered returns two values in the form in which one is less than the other. Texts that are dates become dates.
func (c comparison) ordered(a, b any) (_, _ any, err error) {
	switch {
	case !isText(a) || !isText(b):
		return c.alike(a, b)
	case c.left.looksLikeDate(Text(a)) || c.right.looksLikeDate(Text(b)):
		first, firstErr := c.left.date(Text(a))
		second, secondErr := c.right.date(Text(b))
		if err = cmp.Or(firstErr, secondErr); err == nil && (first.Year() == 0) != (second.Year() == 0) {
			err = fmt.Errorf("of %q and %q, one is a date and the other only a time of day", a, b)
		}
		return c.left.onTheClock(first), c.right.onTheClock(second), err
	case isNumeral(a) && isNumeral(b):
		err = fmt.Errorf("%q and %q are texts, in whose order 9 comes after 10: put number() around each", a, b)
	}
	return a, b, err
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
func (c comparison) equal(a, b any) (bool, error) {
	if _, isList := List(b); isList && isText(a) {
		a, b = b, a
	}
	if list, isList := List(a); isList && isText(b) {
		return slices.Contains(list, b) || len(list) == 0 && b == "", nil
	}
	a, b, err := c.alike(a, b)
	return err == nil && runtime.Equal(a, b), err
}

// isIn takes a text for a list of that one text.
func (c comparison) isIn(wanted, in any) (bool, error) {
	if isText(in) { // a table's cell has a list as one text
		same, err := c.equal(wanted, in)
		return same || slices.Contains(strings.Split(Text(in), ", "), Text(wanted)), err
	}
	list, isList := List(in)
	if !isList {
		return runtime.In(wanted, in), nil
	}
	for _, member := range list {
		if same, err := c.equal(wanted, member); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// alike makes two values comparable. A text that is compared with a date is read as one.
func (c comparison) alike(a, b any) (_, _ any, err error) {
	first, aIsDate := a.(time.Time)
	second, bIsDate := b.(time.Time)
	switch {
	case isText(a) && isNumber(b), isNumber(a) && isText(b):
		err = mismatch(a, b)
	case aIsDate && bIsDate:
		a, b = c.left.onTheClock(first), c.right.onTheClock(second)
	case bIsDate && isText(a):
		b, a, err = c.swapped().alike(b, a)
	case aIsDate && isText(b):
		second, err = c.right.date(Text(b))
		first, second = c.left.onTheClock(first), c.right.onTheClock(second)
		const day = 24 * time.Hour
		if first.Equal(first.Truncate(day)) { // any time of a day is on that day
			second = second.Truncate(day)
		}
		a, b = first, second
	}
	return a, b, err
}

func mismatch(a, b any) error {
	return fmt.Errorf("it has %s beside %s: put number() around the text", describe(a), describe(b))
}
