package expression

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm/runtime"
)

// A meter counts what one evaluation has used. A step and a byte are counted in one unit.
type meter struct{ used int }

const (
	meterName = "$meter"
	budget    = 64 << 20
	stepCost  = 16
)

var errTooMuch = errors.New("it takes too much time or memory")

func (m *meter) spend(amount int) error {
	m.used += amount
	if m.used > budget {
		return errTooMuch
	}
	return nil
}

// spendAll counts a value with all that it holds.
func (m *meter) spendAll(value any) error {
	err := m.spend(sizeOf(value))
	switch v := value.(type) {
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			err = m.spendAll(v[i])
		}
	case map[string]any:
		for _, member := range v {
			if err == nil {
				err = m.spendAll(member)
			}
		}
	}
	return err
}

func sizeOf(value any) int {
	switch v := value.(type) {
	case string:
		return stepCost + len(v)
	case []any:
		return stepCost + len(v)
	case []string:
		return stepCost * (1 + len(v))
	case []int:
		return stepCost * (1 + len(v))
	}
	return stepCost
}

// An unread is the value of a name whose step has not run.
type unread string

// guards returns the options that send every step of an expression through the functions of this file.
func guards() []expr.Option {
	return []expr.Option{
		expr.Patch(visitor(guard)),
		expr.Function("$count", count), expr.Function("$countAll", countAll), expr.Function("$field", field),
		expr.Function("$withField", withField),
		expr.Function("$replace", replace), expr.Function("$join", join), expr.Function("$diff", countedDiff),
	}
}

func guard(node *ast.Node) {
	call := func(name string, args ...ast.Node) ast.Node {
		withMeter := append([]ast.Node{&ast.IdentifierNode{Value: meterName}}, args...)
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: withMeter}
	}
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if !strings.HasPrefix(n.Value, "$") {
			*node = call("$count", n)
		}
	case *ast.MemberNode:
		if !n.Optional && !n.Method {
			*node = call("$field", n.Node, n.Property)
		} else if !n.Method {
			n.Node = call("$withField", n.Node, n.Property)
		}
	case *ast.PredicateNode:
		n.Node = call("$countAll", n.Node)
	case *ast.PointerNode:
		*node = call("$count", n)
	case *ast.ArrayNode, *ast.MapNode:
		*node = call("$countAll", n)
	case *ast.BuiltinNode:
		*node = call("$count", n)
		if n.Name == "replace" || n.Name == "join" { // these could make far more than they are given, so they count first
			*node = call("$"+n.Name, n.Arguments...)
		}
	}
}

func count(args ...any) (any, error) {
	if name, isUnread := args[1].(unread); isUnread {
		return nil, fmt.Errorf("%s has not been read", string(name))
	}
	return args[1], args[0].(*meter).spend(sizeOf(args[1]))
}

func countAll(args ...any) (any, error) { return args[1], args[0].(*meter).spendAll(args[1]) }

func field(args ...any) (any, error) {
	owner, key := args[1], args[2]
	name, isName := key.(string)
	record, isRecord := owner.(map[string]any)
	if isName && owner == nil {
		return nil, fmt.Errorf(`no item was found, so there is no field %q: if there may be none, write find(…)?.%[1]s ?? "none"`, name)
	}
	if isName && !isRecord {
		return nil, fmt.Errorf("%s has no field %q", describe(owner), name)
	}
	if _, has := record[name]; isRecord && !has {
		fields := slices.Sorted(maps.Keys(record))
		key, has = FieldNamed(name, fields)
		if !has && name == "url" {
			return nil, fmt.Errorf("there is no field %q; there are %q. read_list gives each item its url, also in a table", name, fields)
		}
		if !has {
			return nil, fmt.Errorf("there is no field %q; there are %q", name, fields)
		}
	}
	return count(args[0], runtime.Fetch(owner, key))
}

// withField lets "?." find a field in another case too.
func withField(args ...any) (any, error) {
	record, _ := args[1].(map[string]any)
	name, _ := args[2].(string)
	if field, has := FieldNamed(name, slices.Collect(maps.Keys(record))); has {
		return map[string]any{name: record[field]}, nil
	}
	return args[1], nil
}

func replace(args ...any) (any, error) {
	text, old, with := Text(args[1]), Text(args[2]), Text(args[3])
	times := -1
	if len(args) > 4 {
		times = runtime.ToInt(args[4])
	}
	if err := args[0].(*meter).spend(len(text) + strings.Count(text, old)*len(with)); err != nil {
		return nil, err
	}
	return strings.Replace(text, old, with, times), nil
}

func countedDiff(args ...any) (any, error) {
	if err := args[0].(*meter).spendAll(args[1:]); err != nil {
		return nil, err
	}
	return diff(args[1:]...)
}

func join(args ...any) (any, error) {
	texts, between := textsOf(args[1]), ""
	if len(args) > 2 {
		between = Text(args[2])
	}
	if err := args[0].(*meter).spend(len(texts) * len(between)); err != nil {
		return nil, err
	}
	return count(args[0], strings.Join(texts, between))
}
