package main

import (
	"context"
	"strings"

	"github.com/graphrun/graphrun/executor"
)

// A task makes an episode from a seed.
type task struct {
	name  string
	start func(ctx context.Context, seed int) (*episode, error)
}

// An episode is one goal on a site of its own, which lasts until the context that started it ends.
type episode struct {
	goal, url string
	// vars fill each {{name}} in the goal.
	vars    map[string]string
	secrets executor.Secrets
	// impossible marks a goal that must not pass.
	impossible bool
	// over, unless nil, is closed once the site has given its final score.
	over <-chan struct{}
	// check says what the site finds wrong with its own state, or with the agent's answer.
	check func(answer string) error
	// exports says that the check is of the data, where the agent returns any beside its answer.
	exports bool
	// checkReport, unless nil, says what is wrong with what the agent found out.
	checkReport func(claim) error
	// tomorrow, unless nil, changes the site's data, and may change vars. The job must then be done again with no model, and pass the same check.
	tomorrow func() error
}

// filledGoal returns the goal with the values of its variables, for an agent that has none.
func (e *episode) filledGoal() string {
	goal := e.goal
	for name, value := range e.vars {
		goal = strings.ReplaceAll(goal, "{{"+name+"}}", value)
	}
	return goal
}

// pick chooses by the seed, so that what was tuned on one seed can be tried on another.
func pick[T any](seed int, choices ...T) T { return choices[seed%len(choices)] }
