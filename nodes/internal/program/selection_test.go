package program

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// listing makes a list of people from words such as "Ann", "Ann:30" with an age, and "Ann/cat/dog" with pets.
func listing(people string) string {
	records := []shape.Object{}
	for person := range strings.FieldsSeq(people) {
		parts := strings.Split(person, "/")
		name, age, _ := strings.Cut(parts[0], ":")
		records = append(records, shape.Object{{Key: "name", Value: name}, {Key: "age", Value: age}, {Key: "pets", Value: parts[1:]}})
	}
	return string(shape.Encode(records))
}

// benchWithJob has a job that remembers nothing.
func benchWithJob(t *testing.T, people string, tasks ...planner.Task) *bench {
	b := newBench(t, listing(people), tasks...)
	b.Job.Recall = func(string) (Known, error) { return Known{}, nil }
	b.Job.Keys = func(jobkey.Loop, string, []jobkey.Loop) (jobkey.Keys, error) { return jobkey.Keys{}, nil }
	return b
}

// followedBy returns a bench that is limited to what this one has left, as a store would give it back.
func (b *bench) followedBy(isDry bool, people string, tasks ...planner.Task) *bench {
	selection, err := b.Remaining(b.Items, isDry, b.Selection)
	require.NoError(b.t, err)
	next := benchWithJob(b.t, people, tasks...)
	require.NoError(b.t, json.Unmarshal(shape.Encode(selection), &next.Selection))
	return next
}

func (b *bench) runDry() {
	b.work = func(text string) error {
		b.FileChanges([]executor.Change{{Ending: executor.Held, Key: executor.ChangeKey{ID: text}}}, nil)
		b.Frame().IsHeld = true
		return nil
	}
	b.run(toEnd)
}

func TestALimitedRunKnowsItsItemsByKeyOrValuesAndNeverByPlace(t *testing.T) {
	const review = "needs_human_review"
	for name, c := range map[string]struct {
		isDry           bool
		once            string
		before, now     string
		typed, statuses string
	}{
		"the failed one has moved":       {false, "", "Ann Bob Cy", "Bob Cy Ann", "Bob after", "passed skipped skipped"},
		"one has appeared":               {false, "", "Ann Bob", "Di Ann Bob", "Bob", "not_run skipped passed"},
		"the failed one is gone":         {false, "", "Ann Bob", "Ann Di", "", "skipped not_run " + review},
		"the done one is gone":           {false, "", "Ann Bob", "Bob", "Bob after", "passed"},
		"it was mended, and has a key":   {false, "item.name", "Ann Bob:1", "Ann Bob:2", "Bob after", "skipped passed"},
		"it was mended, and has none":    {false, "", "Bob:1", "Bob:2", "", "not_run " + review},
		"it has got a twin":              {false, "", "Bob", "Bob Bob", "", "not_run not_run " + review},
		"the shown ones are as shown":    {true, "", "Ann Bob", "Bob Ann", "Bob Ann after", "passed passed"},
		"twins were both shown":          {true, "", "Bob Bob", "Bob Bob", "Bob Bob after", "passed passed"},
		"one was not shown":              {true, "item.name", "Ann", "Di Ann", "Ann", "not_run passed"},
		"a shown one has changed":        {true, "item.name", "Ann:1 Bob:1", "Ann:2 Bob:1", "Bob", review + " passed"},
		"a shown one is gone":            {true, "", "Ann Bob", "Bob", "Bob", "passed " + review},
		"the dry run has shown no items": {true, "", "", "Ann", "", "not_run"},
	} {
		t.Run(name, func(t *testing.T) {
			loop := forEach("people", typing("{{item.name}}", ""))
			loop.Once = c.once
			first := benchWithJob(t, c.before, loop, typing("after", ""))
			if first.work = failing("Bob"); c.isDry {
				first.runDry()
			}
			first.run(toEnd)

			b := first.followedBy(c.isDry, c.now, loop, typing("after", ""))
			b.run(toEnd)
			assert.Equal(t, c.typed, strings.Join(b.typed, " "))
			assert.Equal(t, "["+c.statuses+"]", fmt.Sprint(b.statuses()))
			assert.Equal(t, strings.Contains(c.statuses, review), b.CheckItems() != nil)
		})
	}
}

func TestOfTwinsOfWhichOneIsDoneNeitherIsTriedAgain(t *testing.T) {
	loop := forEach("people", typing("{{item.name}}", ""))
	first := benchWithJob(t, "Bob Bob", loop)
	first.run(1)
	first.work = failing("Bob")
	first.run(toEnd)
	b := first.followedBy(false, "Bob", loop)
	b.run(toEnd)
	assert.Empty(t, b.typed)
	assert.ErrorContains(t, b.CheckItems(), "reads the same")
}

func TestInALoopInALoopOnlyTheFailedInnerItemIsTriedAgainHoweverManyTriesItTakes(t *testing.T) {
	loop := forEach("people", typing("open {{item.name}}", ""), forEach("item.pets", typing("{{item}}", "")))
	loop.Once = "item.name"
	b := benchWithJob(t, "Ann/cat/dog Bob/dog/eel Cy/fox", loop)
	b.work = failing("eel")
	b.run(toEnd)

	b = b.followedBy(false, "", typing("the list does not load", ""))
	b.run(toEnd)
	assert.ErrorContains(t, b.CheckItems(), "never came to its loop")

	b = b.followedBy(false, "Bob/dog/eel", loop)
	b.work = failing("open Bob")
	b.run(toEnd)

	b = b.followedBy(false, "Bob/gnu/eel/dog Ann/eel/cat/dog", loop)
	b.Cache = new(Cache)
	b.run(2)
	b.Cache = new(Cache) // a restart within the inner item
	b.run(toEnd)
	assert.Equal(t, []string{"open Bob", "eel"}, b.typed)
	assert.NoError(t, b.CheckItems())
}

func TestALoopUnderANewNameRepeatsNothingAndOneThatWasNeverReachedRunsWhole(t *testing.T) {
	loop, later := forEach("people", typing("{{item.name}}", "")), forEach("people", typing("bye {{item.name}}", ""))
	later.Place = 5
	first := benchWithJob(t, "Ann Bob", loop, later)
	first.work = failing("Bob")
	first.run(toEnd)

	b := first.followedBy(false, "Ann Bob", loop, later)
	b.run(toEnd)
	assert.Equal(t, []string{"Bob", "bye Ann", "bye Bob"}, b.typed)

	b = first.followedBy(false, "Ann Bob", forEach("take(people, 9)", typing("{{item.name}}", "")))
	b.run(toEnd)
	assert.Empty(t, b.typed)
	assert.Error(t, b.CheckItems())
}

func TestAnItemStopsAtAValueThatItsPageDidNotHaveInTheDryRun(t *testing.T) {
	loop := forEach("people", typing("read", ""), typing("pay {{item.name}}", ""))
	reading := func(b *bench, prices ...string) {
		b.work = func(text string) error {
			if text != "read" {
				b.Frame().IsHeld = b.Selection == nil
				return nil
			}
			return b.Keep(ledger.Extracted{Name: "price", Data: shape.Encode(prices[b.Loop().Index])}, nil)
		}
		b.run(toEnd)
	}
	dry := benchWithJob(t, "Ann Bob", loop)
	reading(dry, "5", "7")
	b := dry.followedBy(true, "Ann Bob", loop)
	reading(b, "500", "7")
	assert.Equal(t, []string{"read", "read", "pay Bob"}, b.typed)
	assert.ErrorContains(t, b.CheckItems(), `its price was "5", and is now "500"`)

	b = b.followedBy(false, "Ann Bob", loop)
	reading(b, "500", "7")
	assert.Equal(t, []string{"read"}, b.typed, "trying again is held to the dry run too")
}

func TestAnItemBeginsInDoubtOfTheChangesThatTheSiteMayHaveTaken(t *testing.T) {
	loop := forEach("people", typing("{{item.name}}", ""))
	first := benchWithJob(t, "accepted unknown refused", loop)
	first.work = func(ending string) error {
		first.FileChanges([]executor.Change{{Ending: executor.Ending(ending), Key: executor.ChangeKey{ID: ending, Form: ending}}}, nil)
		return failing(ending)(ending)
	}
	first.run(toEnd)

	var doubts []string
	b := first.followedBy(false, "refused unknown accepted", loop)
	b.work = func(string) error {
		for _, attempt := range b.Frame().Approvals.Uncertain {
			doubts = append(doubts, fmt.Sprint(b.typed[len(b.typed)-1], " doubts ", attempt.Form))
		}
		return nil
	}
	b.run(toEnd)
	assert.Equal(t, []string{"accepted doubts accepted", "unknown doubts unknown"}, slices.Sorted(slices.Values(doubts)))
}

func TestARealRunCoversTheInnerItemsThatWereShownAndThoseThatALimitHadReached(t *testing.T) {
	loop := forEach("people", forEach("item.pets", typing("{{item}}", "")))
	loop.Once = "item.name"
	dry := benchWithJob(t, "Ann/cat/dog Bob/eel", loop)
	dry.Limit = 1
	dry.runDry()
	b := dry.followedBy(true, "Bob/eel Ann/cat/dog", loop)
	b.run(toEnd)
	assert.Equal(t, []string{"cat", "dog"}, b.typed)
	assert.NoError(t, b.CheckItems())
}

func TestALoopThatOnlyReadsForALaterOneTakesEveryItemAndTheLaterOneOnlyWhatWasShown(t *testing.T) {
	look := planner.Task{Type: planner.Action, Calls: []executor.Call{{Tool: "browser_wait_for", Args: map[string]any{"text": "see {{item.name}}"}}}}
	reading, acting := forEach("people", look), forEach("people", typing("{{item.name}}", ""))
	acting.Place = 5
	dry := benchWithJob(t, "Ann", reading, acting)
	dry.run(1)
	dry.runDry()
	b := dry.followedBy(true, "Di Ann", reading, acting)
	b.run(toEnd)
	assert.Equal(t, []string{"see Di", "see Ann", "Ann"}, b.typed)
}
