package expression

import (
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
)

// An origin says where a part of an expression gets its text. In sum(orders, number(.total)),
// the argument of number has the name "orders" and the field "total". A quoted text has neither.
type origin struct{ names, fields []string }

// origins finds the origins in one expression. It maps each "#", and each use of a let's name, to the part that gives it its value.
type origins map[ast.Node]ast.Node

const localeName = "$locale"

// declareNumber gives number its types, by which an expression is checked. [origins.patch] then gives each call its locale.
var declareNumber = expr.Function(
	"number", func(args ...any) (any, error) { return number(reader{own: &origin{}}, args) },
	new(func(any) float64), new(func(any, string) float64),
)

// readers returns the options that tell each step which reads a number or a date where its text came from.
func readers() []expr.Option {
	o := origins{}
	reading := func(read func(reader, []any) (any, error)) func(...any) (any, error) {
		return func(args ...any) (any, error) {
			return read(reader{Locale: args[0].(Locale), own: args[1].(*origin)}, args[2:])
		}
	}
	return []expr.Option{
		expr.Patch(visitor(o.bind)), expr.Patch(visitor(o.patch)), expr.Function("$operate", operate),
		expr.Function("$number", reading(number)), expr.Function("$date", reading(date)),
		expr.Function("$now", reading(now)), expr.Function("$sortKey", reading(sortKey)), expr.Function("$toFixed", toFixed),
	}
}

// bind sees inner parts first, so a "#" is bound to the nearest list.
func (o origins) bind(node *ast.Node) {
	bindIn := func(part, value ast.Node, isUse func(ast.Node) bool) {
		ast.Walk(&part, visitor(func(use *ast.Node) {
			if isUse(*use) && o[*use] == nil {
				o[*use] = value
			}
		}))
	}
	switch n := (*node).(type) {
	case *ast.BuiltinNode:
		for _, argument := range n.Arguments {
			if _, isPredicate := argument.(*ast.PredicateNode); isPredicate {
				bindIn(argument, n.Arguments[0], func(use ast.Node) bool {
					_, isPointer := use.(*ast.PointerNode)
					return isPointer
				})
			}
		}
	case *ast.VariableDeclaratorNode:
		bindIn(n.Expr, n.Value, func(use ast.Node) bool {
			name, isName := use.(*ast.IdentifierNode)
			return isName && name.Value == n.Name
		})
	}
}

// of returns a part's origin as a constant.
func (o origins) of(part ast.Node) ast.Node {
	found, seen := &origin{}, map[ast.Node]bool{}
	var visit visitor
	visit = func(node *ast.Node) {
		if value := o[*node]; value != nil {
			if !seen[value] {
				seen[value] = true
				ast.Walk(&value, visit)
			}
			return
		}
		switch n := (*node).(type) {
		case *ast.IdentifierNode:
			found.names = append(found.names, n.Value)
		case *ast.MemberNode:
			if field, isText := n.Property.(*ast.StringNode); isText {
				found.fields = append(found.fields, field.Value)
				// Earlier data is taken to come from a page in the same language as today's.
				if owner, isName := n.Node.(*ast.IdentifierNode); isName && owner.Value == Previous {
					found.names = append(found.names, field.Value)
				}
			}
		}
	}
	ast.Walk(&part, visit)
	return &ast.ConstantNode{Value: found}
}

func (o origins) patch(node *ast.Node) {
	name := func(name string) ast.Node { return &ast.IdentifierNode{Value: name} }
	reading := func(function string, args ...ast.Node) ast.Node {
		from := o.of(&ast.ArrayNode{Nodes: args[:min(len(args), 1)]})
		return &ast.CallNode{Callee: name(function), Arguments: append([]ast.Node{name(localeName), from}, args...)}
	}
	switch n := (*node).(type) {
	case *ast.CallNode:
		if callee, isName := n.Callee.(*ast.IdentifierNode); isName && callee.Value == "number" {
			*node = reading("$number", n.Arguments...)
		} else if isName && callee.Value == "toFixed" {
			*node = &ast.CallNode{Callee: name("$toFixed"), Arguments: n.Arguments}
		} else if isName && callee.Value == "diff" {
			*node = &ast.CallNode{Callee: name("$diff"), Arguments: append([]ast.Node{name(meterName)}, n.Arguments...)}
		}
	case *ast.BuiltinNode:
		switch n.Name {
		case "date", "now":
			*node = reading("$"+n.Name, n.Arguments...)
		case "sortBy":
			if key, isPredicate := n.Arguments[1].(*ast.PredicateNode); isPredicate {
				key.Node = reading("$sortKey", key.Node)
			}
		}
	case *ast.BinaryNode:
		if slices.Contains(operators, n.Operator) {
			operator := &ast.StringNode{Value: n.Operator}
			*node = &ast.CallNode{
				Callee:    name("$operate"),
				Arguments: []ast.Node{name(meterName), operator, n.Left, n.Right, name(localeName), o.of(n.Left), o.of(n.Right)},
			}
		}
	}
}
