package library_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
)

func TestARecipeWhosePasswordBecameASecretIsRecalledForTheSameGoal(t *testing.T) {
	const saved = `version: 1
goal: Sign in with {{pw}}
secrets: [pw]
steps: [{tool: browser_type, target: {role: textbox, name: Password}, args: {text: '{{pw}}'}}]
checks: [Welcome]
`
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sign-in.yaml"), []byte(saved), 0o600))
	goal := agent.Goal{Text: "Sign in with {{pw}}", Vars: map[string]string{"pw": "hunter2"}}
	found, unreadable := library.Library(dir).Recall(goal, nil)
	require.Empty(t, unreadable)
	require.NotNil(t, found)
	assert.Equal(t, goal.Vars, found.Vars)
}
