package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
)

// NeedsAll reports whether the expression's value may depend on the items of a named list beyond the first known ones.
// It is false for rows[0].url, rows[:2] and find(rows, .id == "7").title, each of which is right or else an error.
// It is true for len(rows), and for find(rows, .id == "7") == nil.
func (e *Expression) NeedsAll(name string, known int) bool {
	tree, err := parser.Parse(e.source)
	if e.program == nil || err != nil { // it is one name
		return slices.Contains(e.Names, name)
	}
	isList := func(node ast.Node) bool {
		identifier, ok := node.(*ast.IdentifierNode)
		return ok && identifier.Value == name
	}
	isWithin := func(node ast.Node, limit int) bool {
		number, ok := node.(*ast.IntegerNode)
		return ok && number.Value <= limit
	}
	uses := 0
	ast.Walk(&tree.Node, visitor(func(node *ast.Node) {
		isHarmless := false
		switch n := (*node).(type) {
		case *ast.IdentifierNode:
			if isList(n) {
				uses++
			}
		case *ast.SliceNode:
			isHarmless = isList(n.Node) && isWithin(n.To, known) && (n.From == nil || isWithin(n.From, known))
		case *ast.BuiltinNode:
			isHarmless = n.Name == "first" && isList(n.Arguments[0]) || n.Name == "take" && len(n.Arguments) == 2 && isList(n.Arguments[0]) && isWithin(n.Arguments[1], known)
		case *ast.MemberNode:
			search, isCall := n.Node.(*ast.BuiltinNode)
			findsOne := isCall && search.Name == "find" && isList(search.Arguments[0]) && !n.Optional
			isHarmless = findsOne || isList(n.Node) && isWithin(n.Property, known-1)
		}
		if isHarmless {
			uses--
		}
	}))
	return uses > 0
}
