//go:build apps

package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
