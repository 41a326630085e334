package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A sitting is one contender's go at a list of tasks. Each episode has a folder in dir.
type sitting struct {
	run       contender
	dir       string
	seed      int
	stopAtEnd bool
	fresh     bool // no earlier score is kept
}

// scoresAtOnce runs each task that has no score yet. Each sitting runs one at a time. The scores are in the order of the tasks.
// A sitting stops at its first error, and leaves the remaining tasks to the others.
func scoresAtOnce(ctx context.Context, sittings []sitting, tasks []task) ([]score, error) {
	waiting := make(chan int, len(tasks))
	for i := range tasks {
		waiting <- i
	}
	close(waiting)
	results, errs := make([]*score, len(tasks)), make([]error, len(tasks))
	var running sync.WaitGroup
	for _, s := range sittings {
		running.Go(func() {
			for i := range waiting {
				result, err := s.score(ctx, tasks[i], fmt.Sprintf("%d of %d", i+1, len(tasks)))
				if err != nil {
					errs[i] = fmt.Errorf("%s: %w", tasks[i].name, err)
					return
				}
				results[i] = result
			}
		})
	}
	running.Wait()
	var scores []score
	for _, result := range results {
		if result != nil {
			scores = append(scores, *result)
		}
	}
	return scores, errors.Join(errs...)
}

// score returns the task's earlier score, or else runs it. The log gives its place among the tasks.
func (s sitting) score(ctx context.Context, t task, place string) (*score, error) {
	dir := filepath.Join(s.dir, t.name)
	if !s.fresh {
		earlier, err := loadScore(dir)
		if err != nil {
			return nil, err
		}
		if earlier != nil {
			log.Printf("%s: %s keeps its earlier score; -fresh would run it again", place, t.name)
			return earlier, nil
		}
	}
	log.Printf("%s: %s", place, t.name)
	return s.play(ctx, t, dir)
}

func (s sitting) play(ctx context.Context, t task, dir string) (*score, error) {
	if err := os.RemoveAll(dir); err != nil { // the transcript of a try that was cut off
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	ctx, closeSite := context.WithCancel(ctx)
	defer closeSite()
	e, err := t.start(ctx, s.seed)
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	if s.stopAtEnd {
		go func() {
			select {
			case <-e.over:
				stop()
			case <-running.Done():
			}
		}()
	}
	started := time.Now()
	c, err := s.run(running, e, dir)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	seconds := time.Since(started).Seconds()
	result := judge(e, c)
	result.Task, result.Seconds, result.Recurs = t.name, seconds, e.tomorrow != nil
	if result.Recurs && c.Passed && c.saveRecipe != nil {
		if err := tryRecipe(ctx, e, &result); err != nil {
			return nil, err
		}
	}
	return &result, result.save(dir)
}

// tryRecipe saves the recipe of a run that passed. If the run was also right, it scores a replay on the next day's data.
// An error is the set-up's fault: a recipe that cannot be made or run has only failed.
func tryRecipe(ctx context.Context, e *episode, first *score) error {
	saved := first.Claim.saveRecipe(ctx)
	first.Recipe = &saved
	if !first.Success || saved.replay == nil {
		return ctx.Err()
	}
	if after := judge(e, first.Claim); !after.Success {
		first.Replay = &score{Fault: "the site changed while the recipe was made: " + after.Fault}
		return ctx.Err()
	}
	if err := e.tomorrow(); err != nil {
		return fmt.Errorf("cannot set up the next day: %w", err)
	}
	started := time.Now()
	again, err := saved.replay(ctx, e.vars)
	seconds := time.Since(started).Seconds()
	result := judge(e, again)
	if err != nil {
		result.Success, result.Fault = false, err.Error()
	}
	result.Seconds = seconds
	first.Replay = &result
	return ctx.Err()
}
