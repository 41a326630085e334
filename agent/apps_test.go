//go:build apps

package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func closingGiteasStaleIssues(p Prompt) any {
	switch p.N {
	case 0:
		return Plan(Act(Type(`label "Username or Email Address"`, giteatest.User), Type(`label "Password"`, "{{PASSWORD}}"), Click(`button "Sign In"`)))
	case 1:
		fields := []Object{{"name": "title", "example": "Fault 23"}, {"name": "labels", "example": "stale"}}
		read := Retrieve(Call("read_list", "target", p.Ref(`link "Fault 23"`), "fields", fields, "next", `link "Next"`))
		closeIt := Act(Call("browser_navigate", "url", "{{item.url}}"), Click(`button "Close Issue"`))
		return Plan(with(read, "as", "issues"), with(closeIt, "for_each", "issues", "when", `"stale" in item.labels`))
	}
	return Pass("Closed them.", "closed this issue")
}

func TestAppsALoopOverGiteasPagesIsRightOnAnotherDaysIssues(t *testing.T) {
	r := newTrial(t, "", closingGiteasStaleIssues)
	gitea := giteatest.Start(t)
	var titles []string
	for number := 1; number <= 23; number++ {
		titles = append(titles, fmt.Sprint("Fault ", number))
	}
	labels := map[int][]string{2: {"stale"}, 9: {"bug"}, 23: {"stale"}}
	gitea.Repository("shop", titles, func(i int) []string { return labels[i+1] })
	closed := func() (titles []string) {
		for _, issue := range gitea.Issues("shop", "closed") {
			titles = append(titles, issue.Title)
		}
		return titles
	}
	const issues = "/" + giteatest.User + "/shop/issues"
	r.goal.Text, r.goal.URL = "Sign in, and close every stale issue", gitea.URL+"/user/login?redirect_to="+issues
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASSWORD", Value: giteatest.Password}}
	r.config.Approval.Mode = nodes.Auto

	saved, text := r.record()
	assert.ElementsMatch(t, []string{"Fault 2", "Fault 23"}, closed())

	gitea.API(http.MethodPatch, "/repos"+issues+"/23", Object{"state": "open"}, nil)
	gitea.API(http.MethodDelete, "/repos"+issues+"/23/labels", nil, nil)
	for _, number := range []string{"1", "9"} {
		gitea.API(http.MethodPost, "/repos"+issues+"/"+number+"/labels", Object{"labels": []string{"stale"}}, nil)
	}
	result := r.replay(saved, nil)
	require.Equal(t, planner.Passed, result.Status, result.Reason+text)
	assert.ElementsMatch(t, []string{"Fault 1", "Fault 2", "Fault 9"}, closed())
}

func TestAppsARecipeIsProvenAgainstARecordingOfGitea(t *testing.T) {
	const issues = "/" + giteatest.User + "/shop/issues"
	r := newTrial(t, "", inTurn("closed this issue",
		Plan(Act(Type(`label "Username or Email Address"`, giteatest.User), Type(`label "Password"`, "{{PASSWORD}}"), Click(`button "Sign In"`))),
		Plan(Act(Click(`link "Fault 1"`), Call("browser_navigate_back"))),
		Plan(Act(Click(`link "Fault 2"`), Type(`textbox "Leave a comment"`, "Stale"), Click(`button "Close with Comment"`))),
	))
	gitea := giteatest.Start(t)
	gitea.Repository("shop", []string{"Fault 1", "Fault 2"}, func(int) []string { return nil })
	r.goal.URL, r.config.Approval.Mode = gitea.URL+"/user/login?redirect_to="+issues, nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASSWORD", Value: giteatest.Password}}
	run := r.pass()
	assert.NotContains(t, agent.RecordingText(t, r.config, run.RunID), giteatest.Password)
	gitea.API(http.MethodPatch, "/repos"+issues+"/2", Object{"state": "open"}, nil)

	steps := func(title, check string) string {
		return typeStep("Username or Email Address", giteatest.User) + typeStep("Password", "{{PASSWORD}}") + clickStep("button", "Sign In") +
			clickStep("link", title) + typeStep("Leave a comment", "Stale") + clickStep("button", "Close with Comment") + checkStep(check) + "\nsecrets: [PASSWORD]"
	}
	r.config.Browser.Secrets = nil
	r.prove(run.RunID,
		proofCase{"without the detour", steps("Fault 2", "closed this issue"), agent.Proven, ""},
		proofCase{"another issue", steps("Fault 1", "closed this issue"), agent.Disproven, "/comments for 1"},
		proofCase{"a check that fails", steps("Fault 2", "reopened this issue"), agent.Disproven, "reopened this issue"},
	)
	assert.Empty(t, gitea.Issues("shop", "closed"))
}
