package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// commandsKey names the place in the store, beside the run, through which its commands travel to the worker.
func commandsKey(runID string) string { return runID + "/commands" }

// forwardCommands writes a job's commands to the store, now and whenever they change, until stop is called.
// It returns once the first write has succeeded, since the store may still have the pause that ended the last job.
// A write that fails is tried again.
func forwardCommands(ctx context.Context, job runs.Job) (stop func()) {
	var latest atomic.Pointer[runs.Commands]
	changed, written := runs.NewSignal(), runs.NewSignal()
	job.Commands.Follow(func(commands runs.Commands) {
		latest.Store(&commands)
		changed.Send()
	})

	ctx, cancel := context.WithCancel(ctx)
	var writing sync.WaitGroup
	writing.Go(func() {
		changed.Repeat(ctx, slog.New(slog.DiscardHandler), func() (time.Time, error) {
			err := writeCommands(ctx, job.Config.Store, job.Goal.RunID, *latest.Load())
			if err == nil {
				written.Send()
			}
			return time.Time{}, err
		})
	})
	select {
	case <-written:
	case <-ctx.Done():
	}
	return func() {
		cancel()
		writing.Wait()
	}
}

func writeCommands(ctx context.Context, store graph.Store, runID string, commands runs.Commands) error {
	last, err := store.Latest(ctx, commandsKey(runID))
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	return store.Save(ctx, graph.Checkpoint{
		Format: graph.FormatVersion, Run: commandsKey(runID), Revision: last.Revision + 1, Time: time.Now().UTC(), State: shape.Encode(commands),
	})
}

// followingCommands returns a job whose run reads its commands from the store after each call, and each second while a model is asked.
func followingCommands(ctx context.Context, job runs.Job) runs.Job {
	// Nobody can work in a worker's browser, so a paused run gives it up at once.
	job.Commands, job.Config.Control = new(runs.Mailbox), &agent.Control{Hold: time.Nanosecond}
	var reading sync.Mutex // so that older commands never overtake newer ones
	read := func() {
		reading.Lock()
		defer reading.Unlock()
		var commands runs.Commands
		stored, err := job.Config.Store.Latest(ctx, commandsKey(job.Goal.RunID))
		if err == nil && json.Unmarshal(stored.State, &commands) == nil { // otherwise there are none, or the run's own next write fails too
			job.Commands.Put(commands)
		}
	}

	show := job.Config.OnProgress
	job.Config.OnProgress = func(progress nodes.Progress) {
		read()
		if show != nil {
			show(progress)
		}
	}
	read()
	go everySecond(ctx, read)
	return job
}
