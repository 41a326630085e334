//go:build server

package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

func TestInTheServerTodayIsTheDateInTheZoneOfTheSchedule(t *testing.T) {
	// These two zones are 25 hours apart, so they never have the same date.
	const ofServer, ofSchedule = "Pacific/Pago_Pago", "Pacific/Kiritimati"
	zone, err := time.LoadLocation(ofSchedule)
	require.NoError(t, err)
	today := func() string { return time.Now().In(zone).Format(time.DateOnly) }
	before := today()

	s := newUser(t).serve("--timezone", ofServer)
	site := sitetest.New(t, map[string]string{"/": `<dl><dt>Name<dd>Ann</dl>`})
	s.call(201, "PUT /v1/recipes/date", "version: 2\ngoal: Tell the date\nsteps: [{tool: read_text, target: label \"Name\"}]\nanswer: '{{today}}'\n")
	request := object{"cron": "@every 1s", "timezone": ofSchedule, "run": object{"recipe": "date", "url": site.URL}}
	schedule := decode[server.Schedule](t, s.call(201, "POST /v1/schedules", request))
	until(t, func() bool { return len(s.list("?schedule="+schedule.ID)) > 0 })
	run := s.list("?schedule=" + schedule.ID)[0]
	s.call(204, "DELETE /v1/schedules/"+schedule.ID, nil)

	answer := s.ends("/v1/runs/"+run.RunID, planner.Passed).Answer
	assert.Contains(t, []string{before, today()}, answer)
}
