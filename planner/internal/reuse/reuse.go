// Package reuse lets the planner tell a provider which part of a prompt the next request will begin with too.
// That travels in the context, so that any other model still gets the user's message as one text.
package reuse

import "context"

type key struct{}

// With notes the lasting start of the user's message. A later request has the same text, with more lines at its end.
func With(ctx context.Context, start string) context.Context {
	return context.WithValue(ctx, key{}, start)
}

// Start returns what [With] has noted, or "".
func Start(ctx context.Context) string {
	start, _ := ctx.Value(key{}).(string)
	return start
}
