package agent

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

func TestAJobsNameHasItsValuesAndNoSecret(t *testing.T) {
	saved := &recipe.Recipe{Version: 3, Name: "copy", Goal: "Copy", URL: "https://example.org/{{shop}}", Vars: map[string]string{"shop": "north"}}
	for want, goal := range map[string]Goal{
		`^copy shop=north https://example.org/north$`:     {Recipe: saved},
		`^copy shop="a b" https://example.org/a%20b$`:     {Recipe: saved, Vars: map[string]string{"shop": "a b"}},
		`^copy shop=north https://ann@example.org/north$`: {Recipe: saved, URL: "https://ann:hunter2@example.org/{{shop}}"},
		`^orders-north$`:        {Recipe: saved, Job: " orders-{{shop}} "},
		`^job {{KEY}}$`:         {Recipe: saved, Job: "job correct-horse"},
		`^goal-\w{8}$`:          {Text: "Sign in with hunter2"},
		`^goal-\w{8} user=ann$`: {Text: "Sign in", Vars: map[string]string{"user": "ann", "password": "hunter2"}},
		`^goal-\w{8} https://example.org/\?token={{\w+}}$`: {Text: "Read", URL: "https://example.org/?token=9f8e7d6c5b4a39281706f5e4d3c2b1a0"},
	} {
		goal, secrets := goal.withoutPassword(executor.Secrets{{Name: "KEY", Value: "correct-horse"}})
		goal, err := goal.completed(secrets)
		require.NoError(t, err)
		assert.Regexp(t, want, identityOf(goal, newConcealer(goal, nodes.State{}, nil)).Name)
	}
}
