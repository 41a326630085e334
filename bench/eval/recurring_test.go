package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner"
)

func TestEachRecurringGoalHasANameOfItsOwnAndIsInOneHalf(t *testing.T) {
	assert.Len(t, recurringTuningGoals, 30)
	assert.Len(t, recurringHeldOutGoals, 16)
	seen := map[string]bool{}
	for _, goal := range slices.Concat(recurringTuningGoals, recurringHeldOutGoals) {
		assert.False(t, seen[goal.name], goal.name)
		seen[goal.name] = true
	}
}

func TestADownloadIsJudgedByTheLastFileAndNotByTheAnswer(t *testing.T) {
	people := []record{{"name": "Ada", "phone": "111"}, {"name": "Cy", "phone": ""}}
	list := listOf(people, func(r record) bool { return r["phone"] != "" }, "name", "phone").downloaded()
	right, tooLong := fileWith(t, "Name,Phone\nAda,111\n"), fileWith(t, "Name,Phone\nAda,111\nCy,\n")
	assert.NoError(t, list.check(claim{Downloads: []string{tooLong, right}}))
	assert.ErrorContains(t, list.check(claim{Downloads: []string{right, tooLong}}), "Cy does not belong")
	assert.ErrorContains(t, list.check(claim{Downloads: []string{fileWith(t, "Name,Phone\n")}}), "Ada 0 times")
	assert.ErrorContains(t, list.check(claim{Answer: "Ada, 111", Data: `[["Ada","111"]]`}), "no file")
}

// fileWith returns the path of a new file that holds the text.
func fileWith(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "download")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestAListIsRightWithEachChosenRowOnceAndNoOther(t *testing.T) {
	people := []record{{"name": "Ada", "phone": "111"}, {"name": "Bob", "phone": "222"}, {"name": "Cy", "phone": ""}}
	list := listOf(people, func(r record) bool { return r["phone"] != "" }, "name", "phone").following(report{rows: [][]string{{"Ada"}, {"Dee"}}})
	for data, right := range map[string]bool{
		`[{"n":"Ada","p":111},{"n":"Bob","p":"222"}]`:   true,
		`{"people":[["Bob","222"],["Ada","111"]]}`:      true,
		"Ada, 111\nBob, 222":                            true,
		`[{"n":"Ada","p":222},{"n":"Bob","p":111}]`:     false,
		`[["Ada","111"]]`:                               false,
		`[["Ada","1111"],["Bob","222"]]`:                false,
		`[["Ada","111"],["Bob","222"],["Ada","111"]]`:   false,
		`[["Ada","111"],["Bob","222"],["Cy",""]]`:       false,
		`[["Ada","111"],["Bob","222"],["Dee","stale"]]`: false,
	} {
		assert.Equal(t, right, list.check(claim{Data: data}) == nil, data)
	}
}

func TestAFactIsJudgedByTheAnswerUnlessThatLeavesItOut(t *testing.T) {
	total := fact("11.25").following(fact("7.75"))
	for _, c := range []struct {
		answer, data string
		right        bool
	}{
		{"It is 11.25 hours.", "", true},
		{"Read the total.", `{"total":11.25}`, true},
		{"It is 7.75 hours.", `{"total":11.25}`, false},
		{"It is 111.25 hours.", "", false},
		{"Done.", "", false},
	} {
		assert.Equal(t, c.right, total.check(claim{Answer: c.answer, Data: c.data}) == nil, c)
	}
}

func TestTheTableTellsWhatBecameOfEachRecipe(t *testing.T) {
	// Each job's site is right while it holds the day's variable. The job's name says how its recipe behaves.
	held := map[string]string{}
	var tasks []task
	for _, name := range []string{"good", "idle", "broken", "meddling", "unsaved", "unfinished"} {
		tasks = append(tasks, task{name, func(context.Context, int) (*episode, error) {
			e := &episode{goal: name, vars: record{"day": "today"}}
			e.check = func(string) error { return expect(held[name], e.vars["day"]) }
			e.tomorrow = func() error {
				e.vars = record{"day": "tomorrow"}
				return nil
			}
			return e, nil
		}})
	}
	s := sitting{dir: t.TempDir(), run: func(_ context.Context, e *episode, _ string) (claim, error) {
		name := e.goal
		held[name] = e.vars["day"]
		saved := savedRecipe{Verdict: proven, Warnings: []string{"a warning"}, Usage: planner.Usage{ModelCalls: 1}}
		saved.replay = func(_ context.Context, vars map[string]string) (claim, error) {
			if name == "broken" {
				return claim{}, errors.New("it does not parse")
			}
			if name == "good" {
				held[name] = vars["day"]
			}
			return claim{Passed: true}, nil
		}
		return claim{Passed: name != "unfinished", Usage: planner.Usage{ModelCalls: 3}, saveRecipe: func(context.Context) savedRecipe {
			if name == "meddling" {
				held[name] = "changed"
			}
			if name == "unsaved" {
				return savedRecipe{Verdict: disproven, Reason: "it skips a change"}
			}
			return saved
		}}, nil
	}}
	scores, err := s.scores(t.Context(), tasks)
	require.NoError(t, err)
	var table strings.Builder
	printRecipes(&table, scores)
	for _, line := range []string{
		`good +right +3 +proven +1 +1 +right`,
		`idle +right +3 +proven +1 +1 +FALSE PASS`,
		`broken .* failed +"it does not parse"`,
		`meddling .* failed +"the site changed while the recipe was made`,
		`unsaved +right +3 +disproven +0 +0 +not run +"it skips a change"`,
		`unfinished +failed +3 +none`,
		`5 passed, and 5 of 6 \(83%\) were right`,
		`4 of 5 \(80%\) proven, 0 unproven, 1 disproven, 0 not made`,
		`1 of 6 \(16%\) exactly right; 3 proven recipes were not`,
		`false passes: 0 in first runs, 1 in replays`,
		`18 in first runs, 4 in rewrites`,
	} {
		assert.Regexp(t, line, table.String())
	}
	kept, err := loadScore(filepath.Join(s.dir, "good"))
	require.NoError(t, err)
	assert.Equal(t, []string{"a warning"}, kept.Recipe.Warnings)
}

func TestSittingsRunTheirTasksAtOnce(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	meeting := make(chan bool)
	s := sitting{dir: t.TempDir(), run: func(ctx context.Context, _ *episode, _ string) (claim, error) {
		select {
		case meeting <- true:
		case <-meeting:
		case <-ctx.Done():
		}
		return claim{}, nil
	}}
	tasks := consoleTasks()[:2]
	scores, err := scoresAtOnce(ctx, []sitting{s, s}, tasks)
	require.NoError(t, err)
	assert.Equal(t, []string{tasks[0].name, tasks[1].name}, []string{scores[0].Task, scores[1].Task})
}
