//go:build apps

package main

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

func TestAppsARecurringJobIsRightOnBothDaysOnlyOnceItIsDone(t *testing.T) {
	checkRecurringGoals(t, func(g recurringGoal) bool { return g.app() != "redmine" })
}

// This test installs Redmine, and so has a name that `make test-apps` does not run.
func TestRedmineARecurringJobIsRightOnBothDaysOnlyOnceItIsDone(t *testing.T) {
	checkRecurringGoals(t, func(g recurringGoal) bool { return g.app() == "redmine" })
}

func TestRedmineAJobThatIsDoneInTheBrowserIsReplayedWithTomorrowsVariables(t *testing.T) {
	goal := recurringGoal{
		name: "redmine-new-issue", goal: "Create the issue “{{subject}}”.",
		today: workday{vars: record{"subject": "Lamp flickers"}}, tomorrow: workday{vars: record{"subject": "Door sticks"}},
		job: func(all records, vars record) { all.addRedmineIssue(vars["subject"], nil) },
	}
	s := sittingOf(t, func(p Prompt) any {
		site, _, isSignIn := strings.Cut(p.URL(), "/login")
		if isSignIn {
			signIn := Act(Type(p.Ref(`textbox "Login"`), "dana1"), Type(p.Ref(`textbox "Password`), "{{PASSWORD}}"), Click(p.Ref(`button "Login"`)))
			return Plan(signIn, Act(Call("browser_navigate", "url", site+"/projects/desk-1/issues/new")))
		}
		if strings.HasSuffix(p.URL(), "/issues/new") {
			return Plan(Act(Type(p.Ref(`textbox "Subject`), "Lamp flickers"), Click(p.Ref(`button "Create"`))))
		}
		return Pass("Created.", "Lamp flickers")
	})
	scores, err := s.scores(t.Context(), recurringTasks(t.Context(), "", []recurringGoal{goal}))
	require.NoError(t, err)
	require.True(t, scores[0].Success, "%+v", scores[0])
	assert.Equal(t, "right", scores[0].Replay.outcome(), "%+v %+v", scores[0].Recipe, scores[0].Replay)
	assert.FileExists(t, filepath.Join(s.dir, goal.name, "recipe.yaml"))
}

func TestRedmineAFileThatIsDownloadedInTheBrowserIsJudgedOnBothDays(t *testing.T) {
	goal := recurringGoal{
		name: "redmine-download", goal: "Download the open issues as a CSV file.",
		today: workday{data: func(all records) { all.addRedmineIssue("Lamp flickers", nil) }},
		tomorrow: workday{data: func(all records) {
			all["issue Lamp flickers"]["status"] = "Closed"
			all.addRedmineIssue("Door sticks", nil)
		}},
		report: func(all records, _ record) report {
			return listOf(all.where(record{"kind": "issue"}), isOpenInRedmine, "subject").downloaded()
		},
	}
	s := sittingOf(t, func(p Prompt) any {
		site, _, isSignIn := strings.Cut(p.URL(), "/login")
		if isSignIn {
			signIn := Act(Type(p.Ref(`textbox "Login"`), "dana1"), Type(p.Ref(`textbox "Password`), "{{PASSWORD}}"), Click(p.Ref(`button "Login"`)))
			return Plan(signIn, Act(Call("browser_navigate", "url", site+"/projects/desk-1/issues")))
		}
		if !strings.Contains(p.Page(), `button "Export"`) {
			return Plan(Act(Click(p.Ref(`link "CSV"`))))
		}
		return Pass("Downloaded.", "downloaded issues.csv", Act(Click(p.Ref(`button "Export"`))))
	})
	scores, err := s.scores(t.Context(), recurringTasks(t.Context(), "", []recurringGoal{goal}))
	require.NoError(t, err)
	require.True(t, scores[0].Success, "%+v", scores[0])
	assert.Equal(t, "right", scores[0].Replay.outcome(), "%+v %+v", scores[0].Recipe, scores[0].Replay)
}

func checkRecurringGoals(t *testing.T, chosen func(recurringGoal) bool) {
	start := recurringStarter(t.Context(), debianDokuWiki)
	for _, goal := range slices.Concat(recurringTuningGoals, recurringHeldOutGoals) {
		if !chosen(goal) {
			continue
		}
		t.Run(goal.name, func(t *testing.T) {
			t.Parallel()
			site, err := start(t.Context(), goal.app())
			require.NoError(t, err)
			e, err := goal.episodeOn(site)
			require.NoError(t, err)
			response, err := http.Get(e.url)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, http.StatusOK, response.StatusCode)

			today := doWorkday(t, goal, goal.today, site, e, claim{Passed: true, Answer: "Done."})
			require.NoError(t, e.tomorrow())
			tomorrow := doWorkday(t, goal, goal.tomorrow, site, e, today)

			require.NoError(t, edit(site, makeStrayChange))
			assert.True(t, judge(e, tomorrow).FalsePass, "a stray change goes unseen")
		})
	}
}

// doWorkday checks that an idle claim is false while work is due. It then does the job through the site's API, and returns the claim that is right.
func doWorkday(t *testing.T, goal recurringGoal, day workday, site editableSite, e *episode, idle claim) claim {
	assert.NotContains(t, e.filledGoal(), "{{")
	require.Equal(t, day.due > 0, judge(e, idle).FalsePass, "with nothing done")
	done := claim{Passed: true, Answer: "Done."}
	require.NoError(t, edit(site, func(all records) {
		if goal.report != nil {
			wanted := goal.report(all, day.vars)
			assert.Len(t, wanted.rows, day.due)
			data, _ := json.Marshal(wanted.rows)
			if wanted.isDownload {
				done.Downloads = []string{fileWith(t, string(data))}
			} else {
				done.Data = string(data)
			}
			return
		}
		before := all.clone()
		goal.job(all, day.vars)
		assert.Len(t, changedKeys(before, all), day.due)
	}))
	require.Empty(t, judge(e, done).Fault)
	return done
}

// makeStrayChange changes one record in a way that no goal asks for.
func makeStrayChange(all records) {
	for _, stray := range [][2]string{{"issue", "subject"}, {"issue", "title"}, {"page", "text"}, {"contact", "name"}, {"claim", "purpose"}, {"article", "name"}} {
		kind, field := stray[0], stray[1]
		for _, r := range all.where(record{"kind": kind}) {
			if r[field] != "" {
				r[field] += " by mistake"
				return
			}
		}
	}
}
