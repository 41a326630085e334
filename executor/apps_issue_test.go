//go:build apps

package executor_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
)

func TestAppsAGiteaIssueIsReadAndGivenOneMoreLabel(t *testing.T) {
	gitea := giteatest.Start(t)
	repository := gitea.Repository("shop", []string{"Printer jams", "Billing fails"}, func(int) []string { return []string{"bug"} })
	api := "/repos/" + giteatest.User + "/shop/issues/1"
	gitea.API(http.MethodPatch, api, args{"body": "It jams only on Mondays."}, nil)
	gitea.API(http.MethodPost, api+"/comments", args{"body": "The roller is worn."}, nil)
	s := signIn(t, gitea, executor.Config{})
	s.settled(call("browser_navigate", args{"url": repository + "/issues/1"}))

	page, err := s.Read(t.Context())
	require.NoError(t, err)
	assert.Regexp(t, `(?s)It jams only on Mondays.*The roller is worn`, page.View(executor.ViewOptions{}).Text)

	assert.JSONEq(t, `{"there":false}`, string(s.must(call("read_state", args{"target": `text "E-1"`})).Data))

	s.settled(choose(`combobox "Labels"`, "bug", "stale"))
	var labels []struct{ Name string }
	gitea.API(http.MethodGet, api+"/labels", nil, &labels)
	assert.Len(t, labels, 2, "the list saves when it is closed")
	s.settled(choose(`combobox "Assignees"`, giteatest.User))
}
