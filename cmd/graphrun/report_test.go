package main

import (
	"net/http"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestTheDemoNeedsNoModelAndItsJobDoesEachReturnOnce(t *testing.T) {
	log := newUser(t).run(0, "demo").log.String()
	assert.Regexp(t, `(?s)replays a recipe.*0 model calls.*has CASE-4107 as Resolved with Replacement\naudit log: .*\nthe report is at \S+report.html\n`, log)
	assert.Regexp(t, `(?s)3 done, 0 skipped, 0 model calls.*2 done, 3 skipped, 0 model calls`, log)
	assert.Contains(t, log, "has 5 pickups: RET-701, RET-702, RET-703, RET-704, RET-705\n")
	assert.FileExists(t, regexp.MustCompile(`report is at (\S+)`).FindStringSubmatch(log)[1])
}

func TestPageTextStaysTextInTheReportAndInASpreadsheet(t *testing.T) {
	u := newUser(t)
	site := sitetest.New(t, map[string]string{"/": `<table><tr><th>Name<th>Sum<tr><td>=HYPERLINK("x")<td>-5<tr><td>&lt;img src=/leak&gt;<td>+1</table>`})
	u.model(func(p Prompt) any {
		return []any{Plan(Retrieve(Call("read_table", "target", "table"))), Pass("**Two** rows <img src=/leak> ![x](/leak) [y](javascript:alert(1))", "HYPERLINK")}[p.N]
	})
	u.run(0, "--goal", "Read", "--url", site.URL, "--run-id", "r", "--screenshots", "--output", "out.csv")
	assert.Equal(t, "Name,Sum\n\"'=HYPERLINK(\"\"x\"\")\",-5\n<img src=/leak>,'+1\n", u.read("out.csv"))

	u.run(0, "runs", "report", "r", "--out", "report.html")
	assert.Contains(t, u.read("report.html"), "data:image/jpeg;base64,")
	assert.NotContains(t, u.read("report.html"), `href="javascript:`)
	site.Handle("/files/", http.StripPrefix("/files", http.FileServer(http.Dir(u.dir))))
	shown := u.run(0, "snapshot", "--url", site.URL+"/files/report.html").out.String()
	assert.Regexp(t, `(?s)passed.*Two rows <img src=/leak>.*\| <img src=/leak> \| \+1.*read_table.*think → action → tool_execution → report`, shown)
	assert.Zero(t, site.Hits("/leak"))
}

func TestAStepThatNoLongerFitsFailsOrIsHealedAndUpdated(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<form method=post action=/submit><button>Keep</button></form>`})
	u.write("r.yaml", "version: 1\ngoal: Save\nurl: "+site.URL+"\nsteps:\n  - tool: browser_click\n    target: {role: button, name: Save}\nchecks: [Thank you]\n")
	keyless := u.env
	assert.Contains(t, u.run(1, "replay", "r.yaml").log.String(), `Click the button "Save" (step 1) failed`)
	u.model(func(p Prompt) any { return Pass("Kept.", "Thank you", Act(Click(p.Ref(`button "Keep"`)))) })
	u.run(0, "replay", "r.yaml", "--update")
	u.env = keyless
	u.run(0, "replay", "r.yaml")
	assert.Len(t, site.Did(), 2)
}

func TestAReplayThatMeetsA404SaysWhereItWasAndShowsThePage(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, nil)
	u.env = append(u.env, "PW=letmein")
	u.write("in.yaml", signInRecipe(site.URL+"/gone", "Welcome"))
	log := u.run(1, "replay", "in.yaml", "--secret", "PW", "--run-id", "r", "--report", "report.html").log.String()
	assert.Contains(t, log, "the last page was "+site.URL+"/gone (HTTP 404)")
	assert.Regexp(t, `(?s)/gone.*HTTP 404.*404 page not found.*data:image/jpeg`, u.read("report.html"))

	shown := u.run(0, "runs", "show", "r").out.String()
	assert.Contains(t, shown, "/gone (HTTP 404)\n  404 page not found")
	assert.FileExists(t, regexp.MustCompile(`picture: (.*)`).FindStringSubmatch(shown)[1])
}
