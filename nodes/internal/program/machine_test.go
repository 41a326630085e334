package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// A bench runs a machine with no browser. Each task types one text, and the bench notes that text.
type bench struct {
	*Machine
	t     *testing.T
	typed []string
	// work stands for the browser. Its error fails the task.
	work func(text string) error
}

func newBench(t *testing.T, list string, tasks ...planner.Task) *bench {
	m := &Machine{Memory: new(Memory), Cache: new(Cache), Step: 1, Tasks: tasks}
	m.Extracted = []ledger.Extracted{{Name: "people", Data: json.RawMessage(list)}}
	return &bench{Machine: m, t: t, work: func(string) error { return nil }}
}

func typing(text, when string) planner.Task {
	call := executor.Call{Tool: "browser_type", Args: map[string]any{"target": `label "Note"`, "text": text}}
	return planner.Task{Type: planner.Action, Calls: []executor.Call{call}, When: when}
}

// forEach is a recipe's loop.
func forEach(list string, body ...planner.Task) planner.Task {
	for i := range body {
		body[i].Place = i + 2
	}
	return planner.Task{Type: planner.Group, ForEach: list, Steps: body, Origin: planner.Origin{Step: 1}}
}

// run does what the nodes do with each event, until the plan has ended or so many tasks have run.
func (b *bench) run(mostTasks int) {
	for mostTasks > 0 {
		before := slices.Clone(b.Ledger)
		event, err := b.Next()
		require.NoError(b.t, err)
		switch event.Kind {
		case PlanEnded:
			return
		case ItemWorked:
			_, err = b.EndItem(nil)
			require.NoError(b.t, err)
		case TaskReady:
			b.runTask(event.Entry)
			mostTasks--
		}
		require.Equal(b.t, fmt.Sprint(before), fmt.Sprint(b.Ledger[:len(before)]), "the ledger only grows")
	}
}

func (b *bench) runTask(entry ledger.Entry) {
	if entry.Error == "" {
		text := b.Tasks[0].Calls[0].Args["text"].(string)
		b.typed = append(b.typed, text)
		if err := b.work(text); err != nil {
			entry.Error, entry.Cause = err.Error(), cause.Of(err)
		}
	}
	b.Ledger, b.Tasks = append(b.Ledger, entry), b.Tasks[1:]
	if entry.Error != "" {
		b.Tasks = nil
		b.Frame().Fail(entry)
	}
}

func (b *bench) statuses() (all []planner.Status) {
	for _, item := range b.Outcomes() {
		all = append(all, item.Status)
	}
	return all
}

const (
	people = `[{"name":"Ann","age":30,"pets":["cat","dog"]},{"name":"Bob","age":12,"pets":[]},{"name":"Cy","age":40,"pets":["eel"]}]`
	toEnd  = 1000
)

func failing(text string) func(string) error {
	return func(typed string) error {
		if typed == text {
			return errors.New("it broke")
		}
		return nil
	}
}

func TestALoopRunsItsBodyForEachItemWhoseConditionIsMet(t *testing.T) {
	b := newBench(t, people, forEach("people", typing("{{item.name}}", "item.age > 18")), typing("after", ""))
	b.run(toEnd)
	assert.Equal(t, []string{"Ann", "Cy", "after"}, b.typed)
	assert.Equal(t, []planner.Status{planner.Passed, ledger.Skipped, planner.Passed}, b.statuses())
	assert.NoError(t, b.CheckItems())
}

func TestAFailedItemDropsWhatFollowsTheLoopAndIsTheOnlyOneThatASecondLoopRuns(t *testing.T) {
	loop := forEach("people", typing("{{item.name}}", ""))
	b := newBench(t, people, loop, typing("after", ""))
	b.work = failing("Bob")
	b.run(toEnd)
	assert.ErrorContains(t, b.CheckItems(), "Bob")

	b.Tasks, b.work = []planner.Task{loop}, failing("")
	b.run(toEnd)
	assert.Equal(t, []string{"Ann", "Bob", "Cy", "Bob"}, b.typed)
	assert.NoError(t, b.CheckItems())
}

func TestFramesNestAndAnInnerFailureIsOnlyItsOwnOuterItems(t *testing.T) {
	b := newBench(t, people, forEach("people", forEach("item.pets", typing("{{item}}", "")), typing("{{item.name}}", "")))
	b.work = failing("cat")
	b.run(toEnd)
	assert.Equal(t, []string{"cat", "dog", "Bob", "eel", "Cy"}, b.typed)
	assert.Equal(t, []planner.Status{planner.Failed, planner.Passed, planner.Passed}, b.statuses())
	assert.Len(t, b.Items[0].Items, 2)
}

func TestAnItemsApprovalsAndFailedChangesAreItsOwn(t *testing.T) {
	b := newBench(t, people, forEach("people", typing("{{item.name}}", "")))
	before := executor.Change{Operation: "POST /before"}
	b.Run.Proof.Failed = []executor.Change{before}
	b.work = func(name string) error {
		frame := b.Frame()
		assert.Empty(t, frame.Approvals.Done, name)
		assert.Empty(t, frame.Proof.Failed, name)
		frame.Approvals.Done = []approval.Attempt{{Origin: name}}
		frame.Proof.Failed = []executor.Change{{Operation: name}}
		b.FileChanges([]executor.Change{{Operation: name, Key: executor.ChangeKey{ID: name}}}, b.Items)
		return failing("Bob")(name)
	}
	b.run(toEnd)
	assert.Equal(t, []executor.Change{before}, b.Run.Proof.Failed)
	assert.Equal(t, []approval.Attempt{{Origin: "Bob"}}, b.Items[1].Memo.Sent)
	for i, change := range b.AllChanges(b.Items) {
		assert.Equal(t, []executor.Change{change}, b.Items[i].Changes)
	}
	assert.Len(t, b.AllChanges(b.Items), 3)
}

func TestALoopThatIsStoredAfterAnyTaskGoesOnWithTheNextOne(t *testing.T) {
	want := []string{"Ann", "cat", "dog", "bye Ann", "Bob", "bye Bob", "Cy", "eel", "bye Cy"}
	for stopAfter := 1; stopAfter < len(want); stopAfter++ {
		b := newBench(t, people, forEach("people", typing("{{item.name}}", ""), forEach("item.pets", typing("{{item}}", "")), typing("bye {{item.name}}", "")))
		b.run(stopAfter)
		stored := shape.Encode(b.Memory)
		b.Memory, b.Cache, b.Tasks = new(Memory), new(Cache), nil
		require.NoError(t, json.Unmarshal(stored, b.Memory))
		require.NoError(t, b.ResumeItem(true))
		b.run(toEnd)
		assert.Equal(t, want, b.typed, stopAfter)
	}
}

func TestOnlyAChangeOfTheGoalLetsARunPassWithoutTheRestOfItsLoop(t *testing.T) {
	for interruption, passes := range map[Interruption]bool{Steered: true, TakenOver: false} {
		b := newBench(t, people, forEach("people", typing("{{item.name}}", "")))
		b.run(1)
		b.Interruption = interruption
		b.run(toEnd)
		assert.Equal(t, []planner.Status{planner.Passed, ledger.NotRun, ledger.NotRun}, b.statuses())
		assert.Equal(t, passes, b.CheckItems() == nil, interruption)
	}
}

func TestALoopStopsAfterTenFailuresInARow(t *testing.T) {
	b := newBench(t, "["+strings.Repeat(`"x",`, 11)+`"x"]`, forEach("people", typing("{{item}}", "")))
	b.work = failing("x")
	b.run(toEnd)
	assert.Len(t, b.typed, 10)
	assert.Equal(t, []planner.Status{ledger.NotRun, ledger.NotRun}, b.statuses()[10:])
}

func TestOneYesCoversTheItemsThatWereOfferedForThatReasonAlone(t *testing.T) {
	b := newBench(t, people, forEach("people", typing("{{item.name}}", "item.age > 18")))
	b.run(1)
	isCovered, offer := b.Covers(2, "it says delete")
	assert.False(t, isCovered)
	assert.Len(t, offer.Items, 2)
	b.Answer(true)

	b.run(1)
	isCovered, _ = b.Covers(2, "it says delete")
	assert.True(t, isCovered)
	isCovered, _ = b.Covers(2, "it says pay")
	assert.False(t, isCovered)
}

func TestAFinishCanMakeRecordsOfAListAndNeverPassesWithAnExpressionAsItsData(t *testing.T) {
	b := newBench(t, people)
	finish := planner.Finish{Data: shape.Encode(`{{map(filter(people, .age > 35), ({"who": .name}))}}`)}
	_, err := b.FillFinish(&finish)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"who":"Cy"}]`, string(finish.Data))

	finish = planner.Finish{Data: shape.Encode(`{{map(filter(people, .age > 35), ({"who": {"name": .name}}))}}`)}
	_, err = b.FillFinish(&finish)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"who":{"name":"Cy"}}]`, string(finish.Data))

	_, err = b.FillFinish(&planner.Finish{Data: shape.Encode(`{{map(people, ({"who": {"name": {"first": .name}}}))}}`)})
	assert.ErrorContains(t, err, "would stay text")
	_, err = b.FillFinish(&planner.Finish{Answer: "The template starts with {{ and ends with }}, says {{ x"})
	assert.NoError(t, err)
}

func TestALaterLoopKnowsWhatWasSentForTheInnerItemsOfAnItemThatIsNotDone(t *testing.T) {
	b := newBench(t, people, forEach("people", forEach("item.pets", typing("{{item}}", ""))))
	b.work = func(pet string) error {
		b.Frame().Approvals.Sent = []approval.Attempt{{Origin: pet}}
		return failing("dog")(pet)
	}
	b.run(toEnd)

	b.Tasks = []planner.Task{forEach(`["cat"]`, typing("{{item}}", ""))}
	b.work = func(string) error { return nil }
	b.run(1)
	assert.Equal(t, []approval.Attempt{{Origin: "cat"}}, b.Frame().Approvals.Uncertain)
}

func TestAJoinInAnAddressKeepsItsSeparatorAndEscapesEachValue(t *testing.T) {
	open := executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": `/edit?id={{join(map(people, .name), "&id=")}}`}}
	b := newBench(t, `[{"name":"Ann"},{"name":"Bob&id=Cy"}]`, planner.Task{Type: planner.Action, Calls: []executor.Call{open}})
	_, err := b.Next()
	require.NoError(t, err)
	assert.Equal(t, "/edit?id=Ann&id=Bob%26id%3DCy", b.Tasks[0].Calls[0].Args["url"])
}
