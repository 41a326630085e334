package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

var errNotPassed = errors.New("only a run that passed can be kept as a recipe")

// Record makes the draft of a recipe, which [Compile] goes on to prove. It is given a run that passed, as [Load] returns it: its steps by identity,
// without dead ends, and with its variables wherever their values were used. Each step is checked
// against the page that it was made on. The warnings say where a replay may not do what its reader expects.
// A password becomes a secret, under its variable's name if it had one, and a session's token is left for each replay to find.
// Of a program that a model took over from, it returns that program with what the model did as another branch.
func Record(run Stored) (_ *recipe.Recipe, warnings []string, _ error) {
	if run.Status != planner.Passed {
		return nil, nil, errNotPassed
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
		return e.Origin.Step == 0 || e.Error != "" && e.Cause.Kind != cause.WaitsForPerson
	})
}

// RecordPerson opens the goal's address, and makes a recipe of what a person does there, until the context ends or the
// window is closed. It calls started once the person may begin. The recipe checks for what the goal expects, or else for
// what the last page newly showed. Passwords become secrets, and the goal's variables stand where their values were used.
func RecordPerson(ctx context.Context, config executor.Config, goal Goal, started func()) (_ *recipe.Recipe, warnings []string, _ error) {
	goal, config.Secrets = goal.withoutPassword(config.Secrets)
	goal, err := goal.completed(config.Secrets)
	if err != nil {
		return nil, nil, err
	}
	browser, err := executor.Open(ctx, config)
	if err != nil {
		return nil, nil, err
	}
	defer browser.Close()
	var seen nodes.State
	browser.GateSecrets(&seen.Memo.Secrets, nil)
	if _, err := browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": goal.start()}}, nil); err != nil {
		bare, _ := weburl.CutUser(goal.start())
		return nil, nil, fmt.Errorf("cannot open %s: %w", bare, err)
	}
	gestures, last, err := browser.Watch(ctx, started)
	if err != nil {
		return nil, nil, err
	}
	isSecret := func(name string) bool { return needSecrets([]string{name}, browser.Secrets()) == nil }
	// The browser has made secrets of the passwords in the gestures already, but it does not know the goal's variables.
	seen.Status, seen.Ledger = planner.Passed, recorder.LedgerOf(gestures, goal.Text, goal.Vars)
	c := newConcealer(goal, seen, nil)
	goal = c.goal(goal)
	for _, name := range c.vars {
		goal.Vars[name] = "the password"
	}
	draft, err := recorder.RecordGestures(c.forRecipe(goal, seen, isSecret), gestures, last)
	return draft.Recipe, draft.Warnings, err
}
