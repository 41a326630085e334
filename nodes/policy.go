package nodes

import (
	"cmp"
	"context"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
)

// behind returns a gate that asks the user's policy, and then the next gate. Either may be nil.
func behind(policy, next executor.Gate) executor.Gate {
	if policy == nil {
		return next
	}
	return func(ctx context.Context, call executor.Resolved) error {
		shown := call // approval judges a form by its request, and a policy by where it goes
		shown.Opens = cmp.Or(call.Opens, call.Action)
		if err := policy(ctx, shown); err != nil {
			// Only the words are kept. Whatever the error wraps, it must not be taken for one of the browser's.
			return cause.Refused.Wrap(refusal("the policy refused this: " + err.Error()))
		}
		if next == nil {
			return nil
		}
		return next(ctx, call)
	}
}

// inContext returns a policy that is always asked in one context, so that it finds the values which the run's caller has put there.
func inContext(ctx context.Context, policy executor.Gate) executor.Gate {
	if policy == nil {
		return nil
	}
	return func(_ context.Context, call executor.Resolved) error { return policy(ctx, call) }
}
