package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/planner"
)

// followedNoticesEvery is how often a batch that follows its file, and so never ends, tells of its latest tasks.
const followedNoticesEvery = 5 * time.Minute

// runAndNotify runs the batch, and sends one notice for all its tasks. Those that an earlier batch did are no news.
func (b *batchFlags) runAndNotify(ctx context.Context, a *app, path string, tasks chan batch.Task) (isSent bool, err error) {
	var digest notice.Digest
	var mu sync.Mutex
	var news []agent.Result // of the tasks in the digest
	show := b.batch.OnResult
	b.batch.OnResult = func(task batch.Task, result agent.Result, earlier bool) {
		show(task, result, earlier)
		mu.Lock()
		defer mu.Unlock()
		if !earlier {
			digest.Add(task.ID, result)
		}
		if !earlier && result.Notify {
			news = append(news, agent.Result{RunID: result.RunID, Job: result.Job, Notify: true})
		}
	}
	flush := func(stopped error) (isSent bool) {
		mu.Lock()
		message, isDue := digest.Take()
		told := news
		news = nil
		mu.Unlock()
		if stopped != nil && !errors.Is(stopped, context.Canceled) {
			message.Status, isDue = planner.Failed, true
			if errors.Is(stopped, batch.ErrSignedOut) {
				message.Status = planner.NeedsHumanReview
			}
			message.Details = "The batch has stopped: " + advice.Error(stopped) + "\n\n" + message.Details
		}
		if !isDue || len(a.notifier.addresses) == 0 {
			return true
		}
		message.Job, message.Link = cmp.Or(a.notifier.flag("job"), path), fmt.Sprintf("The results are in %s.", b.out)
		if a.notifier.send(context.WithoutCancel(ctx), a.console, message) {
			return true
		}
		for _, result := range slices.Backward(told) { // several may be of one job
			setTold(ctx, a.console, b.batch.Config, result, false)
		}
		return false
	}

	ended := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for b.follow {
			select {
			case <-ended:
				return
			case <-time.After(followedNoticesEvery):
				flush(nil)
			}
		}
	})
	err = b.batch.Run(ctx, tasks)
	close(ended)
	ticking.Wait()
	a.notifier.hasConcluded = true
	return flush(err), err
}
