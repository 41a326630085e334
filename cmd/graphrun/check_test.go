package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckNamesEachMistakeOrSaysWhatARecipeDoes(t *testing.T) {
	const sound = `version: 3
goal: Suspend {{who}}
vars: {who: Ann}
steps:
  - tool: browser_click
    target: {role: button, name: Suspend, context: ['{{who}}']}
    did: {sends: ['POST /users/{id}/suspend']}
  - {tool: read_text, target: label "Seats", as: seats}
`
	path := filepath.Join(t.TempDir(), "r.yaml")
	check := func(text string) (code int, output string) {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		var out bytes.Buffer
		code = execute(t.Context(), []string{"check", path}, &out, &out)
		return code, strings.ReplaceAll(out.String(), path, "r.yaml")
	}

	code, output := check(sound)
	assert.Zero(t, code)
	assert.Equal(t, "r.yaml has no mistakes.\nReads: seats (step 2)\nChanges: POST /users/{id}/suspend (step 1)\nVariables: who\n", output)

	code, output = check(strings.NewReplacer("button", "buton", "    did", "     did").Replace(sound))
	assert.Equal(t, exitFailed, code)
	assert.Equal(t, `r.yaml, line 6: step 1: there is no role "buton"; did you mean button?
r.yaml, line 7: the indentation does not fit the lines around it: it is 5, and should most likely be 4 spaces
`, output)
}
