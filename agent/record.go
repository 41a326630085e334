package agent

import (
	"errors"
	"slices"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// checkIsWhole refuses a run that has not done all of its work, since a recipe of it would lack the rest.
func (r Result) checkIsWhole() error {
	switch {
	case r.Status != planner.Passed:
		return errors.New("only a run that passed can be kept as a recipe")
	case r.DryRun != nil:
		return errors.New("a dry run cannot be kept as a recipe, since it has not done the work")
	case r.Left > 0:
		return errors.New("a run that stopped at its limit cannot be kept as a recipe, since it has not come to its end")
	}
	return nil
}

// Record makes the draft of a recipe, which [Compile] goes on to prove. It is given a run that passed, as [Load] returns it: its steps by identity,
// without dead ends, and with its variables wherever their values were used. Each step is checked
// against the page that it was made on. The warnings say where a replay may not do what its reader expects.
// A password becomes a secret, under its variable's name if it had one, and a session's token is left for each replay to find.
// Of a program that a model took over from, it returns that program with what the model did as another branch.
func Record(run Stored) (_ *recipe.Recipe, warnings []string, _ error) {
	if err := run.checkIsWhole(); err != nil {
		return nil, nil, err
	}
	recorded := run.forRecipe()
	draft, err := recorder.Record(recorded)
	if err != nil {
		return nil, nil, err
	}
	return draft.Recipe, append(recorder.Pins(draft.Recipe, recorded, draft.Suspects), draft.Warnings...), nil
}

func (s Stored) forRecipe() recorder.Run {
	return s.concealer().forRecipe(s.Goal, s.state, s.header.isSecret)
}

// KeptToRecipe reports whether a replay did nothing but its recipe's steps, and each of them fitted.
func (r Result) KeptToRecipe() bool {
	return !slices.ContainsFunc(r.History, func(e nodes.Entry) bool {
		return e.Origin.Step == 0 || e.Error != "" && e.Cause.Kind != cause.WaitsForPerson && e.Cause.Kind != cause.SignedOut
	})
}
