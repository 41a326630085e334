package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// newMemberSite gives the user the recipe add.yaml, which adds a member.
func newMemberSite(u *user) *sitetest.Site {
	site := sitetest.New(u.t, map[string]string{
		"/": `<form method=post action=/submit><input type=hidden name=csrf_token value=x9Kq2LmZ81><label>Name <input name=name></label><button>Add</button></form>`,
	})
	u.write("add.yaml", "version: 3\ngoal: Add {{name}}\nvars: {name: Ann}\nurl: "+site.URL+`
steps:
- {tool: browser_type, target: label "Name", args: {text: '{{name}}'}}
- {tool: browser_click, target: button "Add"}
- {description: See the thanks, check: {text: Thank you}}`)
	return site
}

func (u *user) contentOf(name string) string {
	content, err := os.ReadFile(filepath.Join(u.dir, name))
	require.NoError(u.t, err)
	return string(content)
}

func TestADryRunPrintsWhatItWouldSendAndSavesNoRecipe(t *testing.T) {
	u := newUser(t)
	site := newMemberSite(u)
	p := u.run(0, "replay", "add.yaml", "--dry-run", "--var", "name==Bob", "--output", "plan.csv", "--save-recipe", "new.yaml", "--report", "plan.html")
	t.Log(&p.log, &p.out)
	assert.Regexp(t, `POST \S+/submit +name: =Bob\n`, p.out.String())
	assert.Contains(t, p.out.String(), "- See the thanks")
	assert.NotContains(t, p.out.String(), "x9Kq2LmZ81")
	assert.Equal(t, "item,would send,name\n,POST "+site.URL+"/submit,'=Bob\n", u.contentOf("plan.csv"))
	assert.Contains(t, u.contentOf("plan.html"), "What a real run would send")
	assert.NoFileExists(t, filepath.Join(u.dir, "new.yaml"))

	u.write("loop.yaml", u.contentOf("add.yaml")+"\n- {tool: read_table, args: {target: table}, as: rows}\n- {for_each: rows, tool: browser_click, target: button \"Go\"}")
	p = u.run(2, "replay", "loop.yaml", "--dry-run")
	assert.Contains(t, p.log.String(), "could not reach the loop over rows; if that request changes nothing, let it through with --safe '^/submit$'")
	assert.Empty(t, site.Did())
}

func TestABatchCanBeTriedThenBegunThenFinished(t *testing.T) {
	u := newUser(t)
	site := newMemberSite(u)
	u.write("names.csv", "name\nAnn\nBob\nCy\n")
	batch := func(more ...string) *process {
		return u.run(0, append([]string{"batch", "names.csv", "--recipe", "add.yaml", "--out", "done.csv"}, more...)...)
	}
	p := batch("--dry-run", "--limit", "1", "--json")
	assert.Equal(t, "Ann", p.result().DryRun.WouldSend[0].Change.Values[0].Value)
	assert.NoFileExists(t, filepath.Join(u.dir, "done.csv"))

	p = batch("--limit", "1", "--workers", "2")
	assert.Equal(t, []string{"csrf_token=x9Kq2LmZ81&name=Ann"}, site.Did())
	assert.Contains(t, p.log.String(), "2 more were not run")
	assert.Equal(t, 2, strings.Count(u.contentOf("done.csv"), "not_run"))

	before := u.contentOf("done.csv.jsonl")
	p = batch("--dry-run")
	t.Log(&p.log, &p.out)
	assert.Regexp(t, `(?s)line 3: Bob .* name: Bob\nline 4: Cy .* name: Cy\n`, p.out.String())
	assert.NotContains(t, p.out.String(), "Ann")
	assert.Equal(t, before, u.contentOf("done.csv.jsonl"))
	assert.Len(t, site.Did(), 1)

	batch("--limit", "2")
	assert.Len(t, site.Did(), 3)
}

func TestALimitMustBeANumberOfItems(t *testing.T) {
	u := newUserWithNoBrowser(t)
	for _, limit := range []string{"0", "-1", "few", ""} {
		p := u.start("--goal", "Go", "--limit", limit).wait()
		assert.NotZero(t, p.code)
		assert.Contains(t, p.log.String(), "give a whole number, 1 or more")
	}
}

func TestMCPsRunToolTakesADryRun(t *testing.T) {
	u := newUser(t)
	site := newMemberSite(u)
	client := connect(t, u.overStdio("--recipes", u.dir), "2025-06-18", nil)
	assert.True(t, client.call("browser_run_task", map[string]any{"recipe": "add", "limit": 0}).IsError)
	result := client.call("browser_run_task", map[string]any{"recipe": "add", "dry_run": true, "limit": 1}).StructuredContent
	require.NotNil(t, result.DryRun, result.Reason)
	assert.Len(t, result.DryRun.WouldSend, 1)
	assert.Empty(t, site.Did())
}
