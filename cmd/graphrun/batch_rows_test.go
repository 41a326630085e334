package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// inviting writes invite.yaml for a site that takes every name, and confirms all but Jon.
func (u *user) inviting() *sitetest.Site {
	site := sitetest.New(u.t, map[string]string{
		"/": `<input aria-label=Name id=who><button onclick="did(who.value); out.textContent = 'Invited ' + who.value">Invite</button><p id=out></p>`,
	})
	u.write("invite.yaml", `version: 2
goal: Invite {{name}}
url: `+site.URL+`
vars: {name: Zoe}
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}}
  - {tool: browser_click, target: {role: button, name: Invite}}
  - {check: {expr: 'name != "Jon"'}}
checks: ['Invited {{name}}']
`)
	return site
}

func TestAMendedRowOrARewordedGoalIsNotSentAgainWithoutAYes(t *testing.T) {
	u := newUser(t)
	site, args := u.inviting(), []string{"batch", "in.csv", "--recipe", "invite.yaml", "--out", "out.csv", "--approval", "auto", "--retry-failed"}
	u.write("in.csv", "name\nAnn\nJon\n")
	u.run(1, args...)

	u.write("in.csv", "name\nAnn\nJohn\n")
	u.write("invite.yaml", strings.Replace(u.read("invite.yaml"), "Invite {{name}}", "Ask {{name}} to join", 1))
	u.run(2, args...)
	assert.Equal(t, []string{"Ann", "Jon"}, site.Did())
	parked := regexp.MustCompile(`(?s)\nAnn,passed.*\nJohn,needs_human_review,.*(batch-\w+)`).FindStringSubmatch(u.read("out.csv"))
	require.NotNil(t, parked, u.read("out.csv"))

	u.run(0, "resume", parked[1], "--approve")
	u.run(0, args...)
	assert.Equal(t, []string{"Ann", "Jon", "John"}, site.Did())
}

func TestAnIDThatNamesAnotherPersonNeverGetsTheOldResult(t *testing.T) {
	u := newUser(t)
	site, args := u.inviting(), []string{"batch", "in.csv", "--recipe", "invite.yaml", "--out", "out.csv"}
	u.write("in.csv", "id,name\n1,Ann\n2,Cy\n")
	u.run(0, args...)

	u.write("in.csv", "id,name\n1,Bob\n2,Cy\n")
	refusesBob := func() {
		assert.Contains(t, u.run(1, args...).log.String(), `line 2: its id "1" has passed for another task`)
		assert.Regexp(t, `\n1,Bob,failed,.*\n2,Cy,passed`, u.read("out.csv"))
		assert.Equal(t, []string{"Ann", "Cy"}, site.Did())
	}
	refusesBob()

	// The first two releases kept no fingerprints, and no log of attempts.
	u.write("out.csv.jsonl", regexp.MustCompile(`"task":\{[^}]*\},`).ReplaceAllString(u.read("out.csv.jsonl"), ""))
	logs, _ := filepath.Glob(filepath.Join(u.state, "batches", "*.attempts"))
	require.Len(t, logs, 1)
	require.NoError(t, os.Remove(logs[0]))
	refusesBob()

	// The first one kept no values either, so the stored runs must tell, also once the file has moved.
	u.write("out.csv.jsonl", regexp.MustCompile(`"vars":\{[^}]*\},`).ReplaceAllString(u.read("out.csv.jsonl"), ""))
	require.NoError(t, os.RemoveAll(filepath.Dir(logs[0])))
	refusesBob()
}

func TestAPasswordInAColumnOrAVariableIsInNoFileThatIsWritten(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{
		"/": `<form method=post action=/submit><input aria-label=User name=u><input type=password aria-label=Code name=p><button>Add</button></form>`,
	})
	u.write("add.yaml", `version: 1
goal: Add {{user}} with {{code}}
url: `+site.URL+`
vars: {user: zoe, code: hunter-old}
steps:
  - {tool: browser_type, target: {role: textbox, name: User}, args: {text: '{{user}}'}}
  - {tool: browser_type, target: {role: textbox, name: Code}, args: {text: '{{code}}'}}
  - {tool: browser_click, target: {role: button, name: Add}}
checks: [Thank you]
`)
	log := u.run(0, "replay", "add.yaml", "--var", "code=hunter-one", "--report", "r.html", "--output", "r.json", "--save-recipe", "new.yaml").log.String()
	assert.Contains(t, log, "--secret code")
	u.write("in.csv", "user,code\nann,hunter-two\nbob,hunter-three,bad\n")
	u.run(1, "batch", "in.csv", "--recipe", "new.yaml", "--out", "out.csv")

	assert.Equal(t, []string{"p=hunter-one&u=zoe", "p=hunter-two&u=ann"}, site.Did())
	for _, name := range []string{"r.html", "r.json", "new.yaml", "out.csv", "out.csv.jsonl"} {
		require.NotEmpty(t, u.read(name))
		assert.NotContains(t, u.read(name), "hunter", name)
	}
}
