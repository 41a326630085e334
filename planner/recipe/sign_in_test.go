package recipe_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

const shopSignIn = `version: 3
goal: Sign in
url: https://shop.example.org/login
vars: {user: ann}
secrets: [SHOP]
checks: [Welcome]
steps:
  - {tool: browser_type, target: label "User", args: {text: '{{user}}'}}
  - {tool: browser_type, target: label "Password", args: {text: '{{SHOP}}', submit: true}}
`

// withSignIns returns a recipe whose first sign-in is at line 7.
func withSignIns(signIns string) string {
	return withSteps("- check: {text: a}") + "sign_in:\n" + signIns + "\n"
}

func TestAMistakeInASignInIsReportedAtItsLine(t *testing.T) {
	files := map[string]string{"shop.yaml": shopSignIn, "nowhere.yaml": withSteps("- check: {text: a}"), "model.yaml": shopSignIn + "  - retrieve: the name\n"}
	const press = "\n  steps:\n  - {tool: browser_click, target: button \"Go\"}"
	for signIns, want := range map[string]string{
		"- gone.yaml":                      "line 7: there is no file gone.yaml",
		"- main.yaml":                      "line 7: these recipes go round in a circle",
		"- nowhere.yaml":                   "line 7: a sign-in needs the whole url",
		"- model.yaml":                     "line 7: a sign-in runs with no model",
		"- url: /login" + press:            "line 7: a sign-in needs the whole url",
		"- url: https://a.example":         "line 7: a sign-in needs steps",
		"- uri: https://a.example" + press: "did you mean url?",
		"- shop.yaml\n- url: https://shop.example.org/in" + press:                                                   "line 8: there is a sign-in for https://shop.example.org already",
		"- url: https://a.example\n  steps:\n  - {tool: browser_clik}":                                              `line 9: step 1: there is no tool "browser_clik"`,
		"- url: https://a.example\n  steps:\n  - use: shop.yaml":                                                    "line 9: a sign-in that is written in place cannot have use",
		"- url: https://a.example\n  steps:\n  - {tool: browser_type, target: label \"P\", args: {text: '{{PW}}'}}": "line 9: {{PW}} is not among",
	} {
		_, err := parseAmong(files, withSignIns(signIns))
		assert.ErrorContains(t, err, want, signIns)
	}
}

func TestASignInLendsItsSecretsAndIsWrittenBackAsItWas(t *testing.T) {
	text := withSignIns(`- shop.yaml
- url: https://tracker.example.org/login
  secrets: [TRACKER]
  steps:
  - {tool: browser_type, target: label "Password", args: {text: '{{TRACKER}}', submit: true}}`) + "vars: {user: bob}\n"
	r, err := parseAmong(map[string]string{"shop.yaml": shopSignIn}, text)
	require.NoError(t, err)
	assert.Equal(t, []string{"SHOP", "TRACKER"}, r.Secrets)
	assert.Equal(t, "bob", r.SignIns()[0].Vars["user"])
	assert.True(t, r.Uses("user"))
	assert.Contains(t, strings.Join(r.Summary(), "\n"), "Signs in: to tracker.example.org")

	written, err := r.YAML()
	require.NoError(t, err)
	again, err := r.Reread(written)
	require.NoError(t, err)
	assert.Equal(t, r.SignIn, again.SignIn)

	withoutFiles := recipe.Recipe{SignIn: r.SignIn}
	assert.ErrorContains(t, withoutFiles.CheckVars(nil), "it signs in by shop.yaml, which is not among its Files")
}
