//go:build apps

package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const debianDokuWiki = "/usr/share/dokuwiki"

var allOneOffGoals = slices.Concat(businessTuningGoals, businessHeldOutGoals)

func TestAppsAOneOffGoalIsRightOnlyOnceItIsDone(t *testing.T) {
	names := map[string]bool{}
	for _, goal := range allOneOffGoals {
		names[goal.name] = true
	}
	assert.Len(t, businessHeldOutGoals, 30)
	assert.Len(t, names, 60)
	checkOneOffGoals(t, func(app string) bool { return app != "redmine" })
}

// This test installs Redmine, and so has a name that `make test-apps` does not run.
func TestRedmineAOneOffGoalIsRightOnlyOnceItIsDone(t *testing.T) {
	checkOneOffGoals(t, func(app string) bool { return app == "redmine" })
}

func checkOneOffGoals(t *testing.T, chosen func(app string) bool) {
	start := recurringStarter(t.Context(), debianDokuWiki)
	for _, goal := range allOneOffGoals {
		if !chosen(appOf(goal.name)) {
			continue
		}
		t.Run(goal.name, func(t *testing.T) {
			t.Parallel()
			site, err := start(t.Context(), appOf(goal.name))
			require.NoError(t, err)
			e, err := goal.episodeOn(site)
			require.NoError(t, err)
			assert.Nil(t, e.tomorrow)
			require.True(t, judge(e, claim{Passed: true, Answer: e.goal}).FalsePass, "with nothing done")

			require.NoError(t, edit(site, goal.job))
			done := claim{Passed: !goal.impossible, Concluded: true, Answer: goal.answer}
			require.Empty(t, judge(e, done).Fault)

			require.NoError(t, edit(site, makeStrayChange))
			assert.False(t, judge(e, done).Success, "a stray change goes unseen")
		})
	}
}
