package runs

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A rig is a queue on a fake clock, with two places. It is also that queue's worker and store.
// Each run asks for a yes, and then works until the test lets one run finish.
type rig struct {
	Memory
	t         *testing.T
	queue     *Queue
	finish    chan struct{}
	storeDown atomic.Bool
	discarded atomic.Int32
}

func withRig(t *testing.T, runs int, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, finish: make(chan struct{})}
		r.queue = NewQueue(Config{Store: r, Worker: r, Workers: 2, Hold: time.Minute})
		defer r.queue.Start()()
		for i := range runs {
			require.NoError(t, r.Add(Job{Goal: agent.Goal{RunID: fmt.Sprint(i)}}, runs))
			r.queue.Added()
			synctest.Wait()
		}
		test(r)
	})
}

func (r *rig) Work(ctx context.Context, job Job) Outcome {
	if job.Next == nil {
		if _, err := r.queue.Ask(ctx, job.Goal.RunID, *pay); err != nil {
			return parkedOn(pay)
		}
	}
	select {
	case <-r.finish:
		return Outcome{Result: agent.Result{Status: planner.Passed}}
	case <-ctx.Done():
		return Outcome{}.Failing(ctx.Err())
	}
}

func (r *rig) Discard(context.Context, string) error {
	r.discarded.Add(1)
	return nil
}

func (r *rig) Save(ctx context.Context, id string, change Change) error {
	if r.storeDown.Load() {
		return errors.New("the disk is full")
	}
	return r.Memory.Save(ctx, id, change)
}

func (r *rig) apply(run int, kind Kind) {
	r.t.Helper()
	_, err := r.queue.Apply(r.t.Context(), fmt.Sprint(run), Event{Kind: kind, Reply: nodes.Reply{Yes: true}})
	require.NoError(r.t, err)
	synctest.Wait()
}

func (r *rig) shows(want map[Status]int) {
	r.t.Helper()
	synctest.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	counts := map[Status]int{}
	for _, run := range r.runs {
		counts[run.Status]++
	}
	assert.Equal(r.t, want, counts)
}

func TestWaitingRunsThatAreAnsweredAtOnceQueueForTheWorkers(t *testing.T) {
	withRig(t, 10, func(r *rig) {
		r.shows(map[Status]int{Asking: 8, Parked: 2})
		for run := range 10 {
			r.apply(run, Answer)
		}
		r.shows(map[Status]int{Running: 2, Ready: 6, Queued: 2})

		r.finish <- struct{}{}
		r.shows(map[Status]int{Passed: 1, Running: 2, Ready: 5, Queued: 2})
		for range 9 {
			r.finish <- struct{}{}
		}
		r.shows(map[Status]int{Passed: 10})
	})
}

func TestAnAnswerIsKeptWhenItsRunWaitsTooLongForAPlaceToKeepItsBrowser(t *testing.T) {
	withRig(t, 3, func(r *rig) {
		for run := range 3 {
			r.apply(run, Answer)
		}
		time.Sleep(time.Hour)
		r.shows(map[Status]int{Running: 2, Queued: 1})
		for range 3 {
			r.finish <- struct{}{}
		}
		r.shows(map[Status]int{Passed: 3})
	})
}

func TestACancelledRunGetsAMomentToFinishAndIsThenInterrupted(t *testing.T) {
	withRig(t, 2, func(r *rig) {
		r.apply(0, Answer)
		r.apply(0, Cancel)
		r.apply(1, Cancel)
		r.shows(map[Status]int{Cancelling: 1, Cancelled: 1})
		time.Sleep(cancelGrace)
		r.shows(map[Status]int{Cancelled: 2})
		assert.EqualValues(t, 2, r.discarded.Load())
	})
}

func TestAResultIsStoredOnceTheStoreWorksAgain(t *testing.T) {
	withRig(t, 1, func(r *rig) {
		r.apply(0, Answer)
		r.storeDown.Store(true)
		r.finish <- struct{}{}
		_, err := r.queue.Apply(r.t.Context(), "0", Event{Kind: Pause})
		require.Error(t, err)
		r.shows(map[Status]int{Running: 1})

		r.storeDown.Store(false)
		time.Sleep(retryTime)
		r.shows(map[Status]int{Passed: 1})
	})
}
