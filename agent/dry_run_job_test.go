package agent_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/nodes"
)

func TestADryRunSignsInAndSendsNothingElse(t *testing.T) {
	r, p := newPortalTrial(t, closingAll, "redirect", "GET /t/3")
	r.goal.DryRun = true
	result := r.pass()
	assert.Empty(t, p.Did())
	assert.Equal(t, 2, p.signIns())
	assert.Equal(t, "held held held held", statusesOf(result.Items))
	assert.Len(t, wouldSend(result), 4)
}

func TestAJobRemembersNothingOfADryRunAndTheKeysOfALimitedOne(t *testing.T) {
	r := newTicketTrial(t, nil)
	r.config.Approval.Mode, r.goal.Job, r.goal.Limit = nodes.Auto, "tidy", 1
	r.goal.Recipe = parse(t, "version: 3\ngoal: Delete\nsteps:"+strings.Replace(deleteStale, "  when:", "  once: item.Name\n  when:", 1))
	for _, day := range []struct {
		isDry    bool
		statuses string
	}{
		{true, "held skipped not_run not_run"},
		{false, "passed skipped not_run not_run"},
		{true, "skipped skipped held not_run"},
		{false, "skipped skipped passed not_run"},
	} {
		r.goal.DryRun = day.isDry
		assert.Equal(t, day.statuses, statusesOf(r.pass().Items))
	}
	assert.Equal(t, []string{"1", "3"}, r.site.Did())
}
