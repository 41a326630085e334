//go:build server

package main

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner"
)

func TestInTheServerTheDemoHasAJobThatHasRunTwiceAndDoneEachReturnOnce(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "TMPDIR="+t.TempDir())
	p := u.start("demo", "--console")
	site := p.await(`support console is at (\S+)`)[1]
	s := p.served()
	until(t, func() bool { return len(s.list("")) >= 2 })
	second := s.list("")[0]
	assert.Equal(t, "New returns: 2 of 5.", s.ends("/v1/runs/"+second.RunID, planner.Passed).Answer)
	assert.Len(t, s.list("?status=passed&schedule="+second.Schedule), 2)
	assert.Equal(t, 1, strings.Count(s.call(http.StatusOK, "GET /v1/schedules", nil), `"cron"`))
	assert.Contains(t, s.call(http.StatusOK, "GET /v1/recipes/resolve-case", nil), site)

	response, err := http.Get(site + "pickups")
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Equal(t, []string{"RET-701", "RET-702", "RET-703", "RET-704", "RET-705"}, regexp.MustCompile(`RET-\d+`).FindAllString(string(page), -1))
}
