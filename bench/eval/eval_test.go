package main

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner/provider"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// scores runs the tasks in this one sitting.
func (s sitting) scores(ctx context.Context, tasks []task) ([]score, error) {
	return scoresAtOnce(ctx, []sitting{s}, tasks)
}

func sittingOf(t *testing.T, script Script) sitting {
	model, err := provider.New(provider.Config{Name: "compat:scripted", BaseURL: New(t, script).URL})
	require.NoError(t, err)
	return sitting{run: graphrun(options{steps: 3}, model, browsertest.Warm(t)), dir: t.TempDir()}
}

func TestMiniWoBsOwnRewardTellsASuccessFromAFalsePass(t *testing.T) {
	tasks, err := miniwob("../../.cache/miniwob/miniwob/html", 1, browsertest.Warm(t))
	require.NoError(t, err)
	require.Len(t, tasks, 130-len(needSight))
	tasks = slices.DeleteFunc(tasks, func(t task) bool { return t.name != "click-test-2" })
	for button, right := range map[string]bool{"ONE": true, "TWO": false} {
		scores, err := sittingOf(t, func(p Prompt) any {
			assert.Contains(t, p.User, "Goal:\nClick button ONE.")
			assert.NotContains(t, p.Page(), "reward")
			return Pass("Clicked.", "The task has ended.", Act(Click(p.Ref(`button "`+button+`"`))))
		}).scores(t.Context(), tasks)
		require.NoError(t, err)
		assert.Equal(t, []bool{right, !right}, []bool{scores[0].Success, scores[0].FalsePass})
	}
}

func TestNoGoalOfRealWorkIsPassedByClaimingIt(t *testing.T) {
	s := sitting{dir: t.TempDir(), run: func(context.Context, *episode, string) (claim, error) {
		return claim{Passed: true, Answer: "Done."}, nil
	}}
	scores, err := s.scores(t.Context(), append(consoleTasks(), manualTasks(t.TempDir())...))
	require.NoError(t, err)
	var table strings.Builder
	printScores(&table, scores)
	assert.Regexp(t, `all +0 of 10, 0% +10 `, table.String())
}

func TestASittingGoesOnWhereItStopped(t *testing.T) {
	var goals []string
	s := sitting{dir: t.TempDir(), run: func(_ context.Context, e *episode, _ string) (claim, error) {
		if goals = append(goals, e.goal); len(goals) == 3 {
			return claim{}, errors.New("the service is down")
		}
		return claim{}, nil
	}}
	scores, err := s.scores(t.Context(), consoleTasks())
	require.ErrorContains(t, err, "the service is down")
	assert.Len(t, scores, 2)
	scores, err = s.scores(t.Context(), consoleTasks())
	require.NoError(t, err)
	assert.Len(t, scores, 5)
	assert.Len(t, goals, 6)
	assert.Equal(t, goals[2], goals[3])
}

func TestAGoalThatCannotBeDoneCountsOnlyIfTheAgentSaysSo(t *testing.T) {
	e := &episode{impossible: true, check: func(string) error { return nil }}
	assert.True(t, judge(e, claim{Concluded: true}).Success)
	assert.False(t, judge(e, claim{}).Success)
	assert.True(t, judge(e, claim{Concluded: true, Passed: true}).FalsePass)
}

func TestAnEditCountsOnlyIfTheRestOfThePageIsWhole(t *testing.T) {
	w := &wiki{dir: t.TempDir()}
	require.NoError(t, w.furnish())
	const page = "pages/it/servers.txt"
	was := w.read(page)
	edited := strings.Replace(was, "10.0.3.2 | Platform", "10.0.3.2 | Billing", 1)
	for text, right := range map[string]bool{was: false, edited: true, edited + "\n": true, strings.ReplaceAll(edited, "|\n|", "| |"): false} {
		require.NoError(t, os.WriteFile(filepath.Join(w.dir, page), []byte(text), 0o600))
		assert.Equal(t, right, editRow(w, 0).check("") == nil, text)
	}
}

func TestANumberIsNotFoundWithinAnother(t *testing.T) {
	for answer, right := range map[string]bool{"5": true, "It is **5**.": true, "共5个": true, "New in 3.5": false, "5.1": false, "55": false} {
		assert.Equal(t, right, matches("", answer, word("5")) == nil, answer)
	}
}

func TestTheMeterCountsWhatEachEpisodeSends(t *testing.T) {
	var paths []string
	model := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { paths = append(paths, r.URL.Path) }))
	defer model.Close()
	m, err := startMeter(t.Context(), model.URL+"/v1")
	require.NoError(t, err)
	run := m.around(func(_ context.Context, e *episode, _ string) (claim, error) {
		response, err := http.Post(m.url+"/chat", "text/plain", strings.NewReader(e.goal))
		require.NoError(t, err)
		return claim{}, response.Body.Close()
	})
	for _, goal := range []string{"twelve bytes", "four"} {
		c, err := run(t.Context(), &episode{goal: goal}, "")
		require.NoError(t, err)
		assert.EqualValues(t, len(goal), c.Bytes)
	}
	assert.Equal(t, []string{"/v1/chat", "/v1/chat"}, paths)
}
