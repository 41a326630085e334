package traffic

import (
	"slices"

	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A Value is one thing that a request carries. A body of an unknown form is one value with no name.
type Value struct{ Name, Text string }

// Values returns what a request carries, for a person to read. It leaves out tokens, and masks passwords.
func Values(r Request, given Words) (values []Value) {
	const longest = 2000 // bytes
	c := contentOf(r, given)
	for _, f := range slices.Concat(c.query, c.body) {
		_, isSecretsName := template.Whole(f.value)
		isPassword := slices.Contains(given.Secret, f.value) || conceal.IsPasswordName(f.name) && f.value != ""
		switch {
		case isPassword && !isSecretsName:
			values = append(values, Value{f.name, "••••"})
		case conceal.IsCredential(f.name, f.value) && !given.wasTyped(f.value), f.isEnvelope(r, c):
		default:
			values = append(values, Value{f.name, words.Cut(f.value, longest)})
		}
	}
	return values
}

// IsOnlyAQuery reports whether a request has GraphQL queries and nothing else, so that it reads whatever its method is.
func IsOnlyAQuery(r Request) bool {
	isOther := func(member shape.Member) bool {
		return !slices.Contains([]string{"query", "variables", "operationName", "extensions"}, member.Key)
	}
	messages := messagesOf(decode(r.Body))
	for _, message := range messages {
		if g := graphQLIn(message); !g.found || len(g.mutations) > 0 || slices.ContainsFunc(message, isOther) {
			return false
		}
	}
	return len(messages) > 0
}
