package runs

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Each cell has the status that follows. A dot leaves the status as it is, and "no" is a refusal.
var grids = []string{`
                 pause        take_over        resume   hand_back  answer  steer   cancel
queued           paused       queued_to_pause  .        no         no      .       cancelled
queued_to_pause  paused       .                queued   no         no      .       cancelled
paused           .            queued_to_pause  queued   no         no      .       cancelled
parked           no           queued_to_pause  no       no         queued  queued  cancelled
running          pausing      pausing          .        no         no      .       cancelling
pausing          .            .                running  running    no      .       cancelling
cancelling       no           no               no       no         no      no      .
held             .            .                ready    ready      no      .       cancelling
asking           held_asking  held_asking      .        no         ready   ready   cancelling
held_asking      .            .                asking   ready      held    held    cancelling
ready            held         held             .        .          no      .       cancelling
passed           no           no               no       no         no      no      no
failed           no           queued_to_pause  queued   no         no      no      no
escalated        no           queued_to_pause  queued   no         no      no      cancelled
cancelled        no           no               no       no         no      no      .`, `
                 started  halted  asked        reply_taken  withdrawn  restarted
queued           running  .       .            .            .          .
queued_to_pause  pausing  .       .            .            .          .
paused           .        .       .            .            .          .
parked           .        .       .            .            .          .
running          .        .       asking       .            .          queued
pausing          .        held    held_asking  .            .          queued_to_pause
cancelling       .        .       .            .            .          cancelled
held             .        .       held_asking  .            .          paused
asking           .        .       .            .            ready      parked
held_asking      .        .       .            .            held       parked
ready            running  .       asking       .            .          queued
passed           .        .       .            .            .          .
failed           .        .       .            .            .          .
escalated        .        .       .            .            .          .
cancelled        .        .       .            .            .          .`, `
                 job_passed  job_failed  job_escalated  job_parked  job_released
queued           .           .           .              .           .
queued_to_pause  .           .           .              .           .
paused           .           .           .              .           .
parked           .           .           .              .           .
running          passed      failed      escalated      parked      queued
pausing          passed      failed      escalated      parked      paused
cancelling       passed      cancelled   cancelled      cancelled   cancelled
held             passed      failed      escalated      parked      paused
asking           passed      failed      escalated      parked      queued
held_asking      passed      failed      escalated      parked      paused
ready            passed      failed      escalated      parked      queued
passed           .           .           .              .           .
failed           .           .           .              .           .
escalated        .           .           .              .           .
cancelled        .           .           .              .           .`}

var (
	whichDay = &nodes.Question{Kind: nodes.Tell, Text: "Which day?"}
	pay      = &nodes.Question{Kind: nodes.Approve, Key: "pay"}
	remove   = &nodes.Question{Kind: nodes.Approve, Key: "remove"}
	noon     = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
)

func TestEveryStatusAgainstEveryEvent(t *testing.T) {
	var tested []Kind
	for _, grid := range grids {
		lines := strings.Split(strings.TrimSpace(grid), "\n")
		for column, name := range strings.Fields(lines[0]) {
			tested = append(tested, Kind(name))
			event := Event{Kind: Kind(name), Reply: nodes.Reply{Text: "Monday"}, Text: "Hurry", Question: whichDay, Outcome: parkedOn(whichDay)}
			for _, line := range lines[1:] {
				cells := strings.Fields(line)
				checkCell(t, Status(cells[0]), event, cells[column+1])
			}
		}
	}
	assert.Len(t, transitions, len(tested), "every kind of event has its column")
}

func checkCell(t *testing.T, status Status, event Event, want string) {
	t.Helper()
	hasQuestion := func(s Status) bool { return s.isOneOf(Asking, HeldAsking, Parked) }
	run := Run{Status: status}
	if hasQuestion(status) {
		run.Question = whichDay
	}
	next, effects, err := Apply(run, event)
	cell := string(status) + " + " + string(event.Kind)
	if want == "no" {
		_, isRefusal := errors.AsType[*Refusal](err)
		assert.True(t, isRefusal, cell)
		assert.Equal(t, run, next, cell)
		assert.Empty(t, effects, cell)
		return
	}
	require.NoError(t, err, cell)
	assert.Equal(t, Status(strings.Replace(want, ".", string(status), 1)), next.Status, cell)
	assert.Equal(t, hasQuestion(next.Status), next.Question != nil, cell)
	assert.Equal(t, status.isOneOf(Queued, QueuedToPause) && next.Status.isAtWork(), slices.Contains(effects, StartJob), cell)
	assert.Equal(t, status != Cancelled && next.Status == Cancelled, slices.Contains(effects, Discard), cell)
}

func parkedOn(q *nodes.Question) Outcome {
	return Outcome{Result: agent.Result{Status: planner.NeedsHumanReview, Question: q}, Checkpoint: noon}
}

func TestWhatARunCarriesFromEventToEvent(t *testing.T) {
	var (
		yes, no  = Event{Kind: Answer, Reply: nodes.Reply{Yes: true}}, Event{Kind: Answer}
		steer    = Event{Kind: Steer, Text: "Hurry"}
		asks     = func(q *nodes.Question) Event { return Event{Kind: Asked, Question: q} }
		takes    = func(q *nodes.Question) Event { return Event{Kind: ReplyTaken, Question: q} }
		parks    = endOfJob(parkedOn(pay))
		fails    = endOfJob(Outcome{Result: agent.Result{Status: planner.Failed}, Checkpoint: noon})
		pausedOn = func(q *nodes.Question) Event {
			return endOfJob(Outcome{Result: agent.Result{Question: q}}.Failing(graph.ErrPaused))
		}
		pause, resume, cancel, started, restarted = Event{Kind: Pause}, Event{Kind: Resume}, Event{Kind: Cancel}, Event{Kind: Started}, Event{Kind: Restarted}

		withYes, withdrawing = &agent.Continuation{Reply: &yes.Reply}, &agent.Continuation{Withdraw: true}
	)
	for name, c := range map[string]struct {
		events  []Event
		status  Status
		next    *agent.Continuation
		effects []Effect
	}{
		"a question is told of once, though it parks":  {[]Event{asks(pay), pause, resume, parks}, Parked, nil, []Effect{Notify}},
		"a question asked in a pause is told of later": {[]Event{pause, asks(pay), resume}, Asking, nil, []Effect{Notify}},
		"a yes is given once":                          {[]Event{asks(pay), yes, started, takes(pay), takes(pay)}, Running, nil, []Effect{Notify, GiveReply}},
		"a yes waits for a free place":                 {[]Event{asks(pay), yes, takes(pay)}, Ready, nil, []Effect{Notify}},
		"a yes does not end a pause":                   {[]Event{asks(pay), pause, yes, takes(pay)}, Held, nil, []Effect{Notify}},
		"a yes is void once a person has acted":        {[]Event{asks(pay), pause, yes, {Kind: HandBack}, started, takes(pay)}, Running, nil, []Effect{Notify}},
		"steering voids a yes that was not yet taken":  {[]Event{asks(pay), yes, steer, started, takes(pay)}, Running, nil, []Effect{Notify}},
		"a parked run is resumed with its answer":      {[]Event{parks, yes}, Queued, withYes, []Effect{Notify}},
		"steering a parked run is no refusal":          {[]Event{parks, steer}, Queued, withdrawing, []Effect{Notify}},
		"steering voids a parked run's yes":            {[]Event{parks, yes, steer}, Queued, withdrawing, []Effect{Notify}},
		"steering leaves a no as it is":                {[]Event{parks, no, steer}, Queued, &agent.Continuation{Reply: &no.Reply}, []Effect{Notify}},
		"an answer just before parking counts":         {[]Event{asks(pay), yes, parks}, Queued, withYes, []Effect{Notify}},
		"steering just before parking counts":          {[]Event{steer, parks}, Queued, withdrawing, nil},
		"parking clears a pause":                       {[]Event{asks(pay), pause, pausedOn(pay)}, Parked, nil, []Effect{Notify}},
		"a failed run is told to go on":                {[]Event{fails, resume}, Queued, &agent.Continuation{}, []Effect{Notify}},
		"each failure is told of":                      {[]Event{fails, resume, started, fails}, Failed, nil, []Effect{Notify, StartJob, Notify}},
		"a cancelled run may finish its call":          {[]Event{cancel, {Kind: Halted}}, Cancelling, nil, []Effect{InterruptSoon, Interrupt}},
		"a cancelled run that waits ends at once":      {[]Event{asks(pay), cancel, fails}, Cancelled, nil, []Effect{Notify, Interrupt, Notify, Discard}},
		"an answer after a restart counts": {
			[]Event{asks(pay), restarted, yes, started, asks(pay), takes(pay)}, Running, nil, []Effect{Notify, StartJob, GiveReply},
		},
		"an answer after a restart is for no other question": {
			[]Event{asks(pay), restarted, yes, started, asks(remove), takes(remove)}, Asking, nil, []Effect{Notify, StartJob, Notify},
		},
		"an answer outlasts a long pause": {
			[]Event{asks(pay), pause, yes, pausedOn(pay), resume, started, parks}, Queued, withYes, []Effect{Notify, StartJob},
		},
	} {
		t.Run(name, func(t *testing.T) {
			run, all := Run{Status: Running}, []Effect(nil)
			for _, event := range c.events {
				next, effects, err := Apply(run, event)
				require.NoError(t, err)
				run, all = next, append(all, effects...)
			}
			assert.Equal(t, c.status, run.Status)
			assert.Equal(t, c.next, run.Next)
			assert.Equal(t, c.effects, all)
		})
	}
}

func TestAJobThatIsGivenAgainRepeatsNothing(t *testing.T) {
	yes, later := &agent.Continuation{Reply: &nodes.Reply{Yes: true}}, noon.Add(time.Second)
	stored := func(status planner.Status, q *nodes.Question, at time.Time) agent.Stored {
		return agent.Stored{Result: agent.Result{Status: status, Question: q}, Updated: at}
	}
	for name, c := range map[string]struct {
		job    Job
		stored agent.Stored
		want   *agent.Continuation // nil if the job has nothing to do
	}{
		"a run that was cut off goes on":        {Job{}, stored("", nil, noon), &agent.Continuation{}},
		"a failed run stays failed":             {Job{}, stored(planner.Failed, nil, noon), nil},
		"a yes reaches its question":            {Job{Next: yes, Checkpoint: noon}, stored(planner.NeedsHumanReview, pay, noon), yes},
		"a yes does not reach a later question": {Job{Next: yes, Checkpoint: noon}, stored(planner.NeedsHumanReview, pay, later), nil},
		"a run cut off after its yes goes on":   {Job{Next: yes, Checkpoint: noon}, stored("", nil, later), &agent.Continuation{}},
		"withdrawing reopens no ended run":      {Job{Next: &agent.Continuation{Withdraw: true}}, stored(planner.Passed, nil, noon), nil},
	} {
		next, goesOn := c.job.Continuation(c.stored)
		if assert.Equal(t, c.want != nil, goesOn, name) && goesOn {
			assert.Equal(t, *c.want, next, name)
		}
	}
}

func TestSteeringThatIsSentAgainWithItsKeyCountsOnce(t *testing.T) {
	run := Run{Status: Running}
	for _, key := range []string{"a", "a", "b", "", ""} {
		var err error
		run, _, err = Apply(run, Event{Kind: Steer, Text: "skip " + key, Key: key})
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"skip a", "skip b", "skip ", "skip "}, run.Steering)
}
