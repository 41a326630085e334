package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const signInForm = `<form method=post action=/submit><input aria-label=Password name=pw type=password><button>Go</button></form>`

// signInRecipe fills in signInForm, and expects these words afterwards.
func signInRecipe(url, check string) string {
	return `version: 1
goal: Sign in
url: ` + url + `
secrets: [PW]
steps:
  - {tool: browser_type, target: {role: textbox, name: Password}, args: {text: '{{PW}}', submit: true}}
checks:
  - ` + check + "\n"
}

func TestAValueInDotEnvIsTypedAsItIsWritten(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": signInForm})
	u.write(".env", "# the shop\r\nPW=My$Secret1\r\n")
	u.write("in.yaml", signInRecipe(site.URL, "Thank you"))
	u.run(0, "replay", "in.yaml", "--secret", "PW")
	assert.Equal(t, []string{"pw=My%24Secret1"}, site.Did())
}

func TestARecipeMakesASavedSignInWithNoDisplay(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": strings.Replace(signInForm, "/submit", "/session", 1)})
	site.HandleFunc("POST /session", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "abc"})
		sitetest.Write(w, "Welcome")
	})
	u.env = append(u.env, "PW=letmein")
	u.write("in.yaml", signInRecipe(site.URL, "Welcome"))
	u.write("state.json", "{}")
	require.NoError(t, os.Chmod(filepath.Join(u.dir, "state.json"), 0o644))

	u.run(0, "login", "--recipe", "in.yaml", "--secret", "PW", "--storage-state", "state.json")
	assert.Contains(t, u.read("state.json"), `"abc"`)
	info, err := os.Stat(filepath.Join(u.dir, "state.json"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())
}

func TestATaskThatWasSubmittedAndFailedItsCheckAsksBeforeARetry(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": signInForm})
	u.env = append(u.env, "PW=letmein")
	u.write("in.yaml", signInRecipe(site.URL, "Words that never come"))
	u.write("tasks.jsonl", `{"id": "a", "recipe": "in.yaml"}`+"\n")
	args := []string{"batch", "tasks.jsonl", "--out", "out.jsonl", "--secret", "PW", "--approval", "auto"}

	u.run(1, args...)
	u.run(2, append(args, "--retry-failed")...)
	assert.Len(t, site.Did(), 1)
}

func TestARunWithNoDataLeavesYesterdaysRows(t *testing.T) {
	u := newUser(t)
	u.model(func(Prompt) any { return GiveUp("failed", "The site is down.") })
	u.write("out.csv", "name\nAnn\n")
	assert.Contains(t, u.run(1, "--goal", "Export", "--output", "out.csv").log.String(), "out.csv is left as it was")
	assert.Equal(t, "name\nAnn\n", u.read("out.csv"))
}

func TestAFileThatCannotBeReadRightGetsAMessage(t *testing.T) {
	const recipe = "version: 1\ngoal: Add\nurl: http://127.0.0.1:1\nvars: {who: Ann}\nsteps: []\nchecks:\n  - '{{who}}'\n"
	replay, lines, table := "replay file", "batch file --out out.jsonl --recipe add.yaml", "batch file.csv --out out.jsonl --recipe add.yaml"
	for name, test := range map[string]struct{ command, content, message string }{
		"a check that a # cuts":      {replay, recipe + "  - Member #42 added\n", "line 8"},
		"a check of wildcards alone": {replay, strings.Replace(recipe, "'{{who}}'", "'{{ * }}'", 1), "no checks with words"},
		"a variable twice":           {lines, `{"vars": {"who": "Bob", "who": "Cy"}}`, "line 1: .*twice"},
		"a misspelt key":             {replay, recipe + "cheks: []\n", "line 8"},
		"a recipe of 12 MB":          {replay, recipe + strings.Repeat("# padding\n", 1_200_000), "1 MB"},
		"UTF-16 with no mark":        {replay, strings.Join(strings.Split(recipe, ""), "\x00") + "\x00", "UTF-8"},
		"var for vars":               {lines, `{"var": {"who": "Bob"}}`, `line 1: .*"vars"`},
		"a variable outside vars":    {lines, `{"who": "Bob"}`, `line 1: .*vars`},
		"a line of 2 MB":             {lines, `{"goal": "` + strings.Repeat("x", 2<<20) + `"}`, "1 MB"},
		"two columns with one name":  {table, "who,who\nBob,Cy\n", "two columns"},
	} {
		t.Run(name, func(t *testing.T) {
			u, args := newUserWithNoBrowser(t), strings.Fields(test.command)
			u.write("add.yaml", recipe)
			u.write(args[1], test.content)
			p := u.start(args...).wait()
			assert.NotZero(t, p.code)
			assert.Regexp(t, test.message, p.log.String())
		})
	}
}
