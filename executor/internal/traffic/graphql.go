package traffic

import (
	"slices"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/graphrun/graphrun/internal/shape"
)

// A graphQL is what the GraphQL documents in a request ask for.
type graphQL struct {
	// found says that the request has a document. If it has no mutations, it only reads.
	found bool
	// mutations are the fields that they call, by their own names and never by an alias.
	mutations []string
	// arguments are the values that the mutations are given, in the document or as variables.
	arguments []field
}

// graphQLIn reads a JSON body, which may be a batch, or a frame that has the document as its payload.
func graphQLIn(body any) (g graphQL) {
	for _, message := range messagesOf(body) {
		if payload, isFrame := message.Get("payload").(shape.Object); isFrame {
			message = payload
		}
		source, _ := message.Get("query").(string)
		name, _ := message.Get("operationName").(string)
		if g.add(source, name) {
			g.arguments = append(g.arguments, fieldsOfJSON("", message.Get("variables"), 0)...)
		}
	}
	return g
}

// add takes in the operation with this name, or with no name, all of the document's. It reports whether that is a mutation.
func (g *graphQL) add(source, name string) (mutates bool) {
	const mostTokens = 50_000
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: source}, mostTokens)
	if err != nil || len(document.Operations) == 0 {
		return false
	}
	g.found = true
	for _, operation := range document.Operations {
		isChosen := document.Operations.ForName(name) == nil || operation.Name == name || name == ""
		if isChosen && operation.Operation == ast.Mutation {
			g.addFields(operation.SelectionSet, document.Fragments)
			mutates = true
		}
	}
	return mutates
}

func (g *graphQL) addFields(selections ast.SelectionSet, fragments ast.FragmentDefinitionList) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			if s.Name != "__typename" {
				g.mutations = append(g.mutations, s.Name)
			}
			for _, argument := range s.Arguments {
				g.addValue(argument.Name, argument.Value)
			}
		case *ast.InlineFragment:
			g.addFields(s.SelectionSet, fragments)
		case *ast.FragmentSpread:
			if fragment := fragments.ForName(s.Name); fragment != nil {
				others := slices.DeleteFunc(slices.Clone(fragments), func(f *ast.FragmentDefinition) bool { return f == fragment })
				g.addFields(fragment.SelectionSet, others) // a fragment that names itself must not be followed for ever
			}
		}
	}
}

func (g *graphQL) addValue(name string, value *ast.Value) {
	switch value.Kind {
	case ast.Variable:
	case ast.ObjectValue:
		for _, child := range value.Children {
			g.addValue(child.Name, child.Value)
		}
	case ast.ListValue:
		for _, child := range value.Children {
			g.addValue(name, child.Value)
		}
	default:
		g.arguments = append(g.arguments, field{name: name, value: value.Raw, depth: 1})
	}
}
