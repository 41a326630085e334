//go:build apps

package main

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const debianDokuWiki = "/usr/share/dokuwiki"

func TestAppsNoBusinessGoalIsPassedByDoingNothing(t *testing.T) {
	tasks := businessTuningTasks(t.Context(), debianDokuWiki)
	names := map[string]bool{}
	assert.Len(t, tasks, 42)
	for _, task := range tasks {
		assert.False(t, names[task.name], "two tasks are named %s", task.name)
		names[task.name] = true
		t.Run(task.name, func(t *testing.T) {
			e, err := task.start(t.Context(), 0)
			require.NoError(t, err)
			response, err := http.Get(e.url)
			require.NoError(t, err)
			require.NoError(t, response.Body.Close())
			assert.Equal(t, http.StatusOK, response.StatusCode)

			today := e.check("")
			if e.impossible {
				assert.NoError(t, today)
				return
			}
			require.Error(t, today)
			if e.tomorrow != nil {
				require.NoError(t, e.tomorrow())
				tomorrow := e.check("")
				require.Error(t, tomorrow)
				assert.NotEqual(t, today.Error(), tomorrow.Error(), "the next day has the same work")
			}
		})
	}
}

func TestAppsABusinessJobCountsOnlyIfNothingElseChanged(t *testing.T) {
	site, err := crmApp.start(t.Context())
	require.NoError(t, err)
	job := func(all records) { all["contact 1001"]["owner"] = "Mei" }
	e, err := businessGoal[*appServer]{change: job}.episodeOn(site)
	require.NoError(t, err)

	editing(job)(site)
	require.NoError(t, e.check(""))
	editing(func(all records) { delete(all, "contact 1002") })(site)
	assert.ErrorContains(t, e.check(""), "contact 1002")
}

func TestAppsAnExportHoldsTheChosenRecordsOnceAndNoOthers(t *testing.T) {
	all := records{}
	all.insert("contact", record{"name": "Ada", "phone": "111", "status": "Lead"})
	all.insert("contact", record{"name": "Bob", "phone": "222", "status": "Lost"})
	spec := exportSpec{filter: record{"kind": "contact", "status": "Lead"}, nameField: "name", detailField: "phone"}
	for data, right := range map[string]bool{"Ada,111": true, "Ada": false, "Ada,111 Ada,111": false, "Ada,111 Bob,222": false} {
		assert.Equal(t, right, spec.check(all, data) == nil, data)
	}
}
