package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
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

// scores runs each task that has no score yet. After an error it returns the scores so far.
func (s sitting) scores(ctx context.Context, tasks []task) ([]score, error) {
	var scores []score
	for i, t := range tasks {
		dir := filepath.Join(s.dir, t.name)
		result, err := loadScore(dir)
		if s.fresh || err == nil && result == nil {
			log.Printf("%d of %d: %s", i+1, len(tasks), t.name)
			result, err = s.play(ctx, t, dir)
		} else if err == nil {
			log.Printf("%d of %d: %s keeps its earlier score; -fresh would run it again", i+1, len(tasks), t.name)
		}
		if err != nil {
			return scores, fmt.Errorf("%s: %w", t.name, err)
		}
		scores = append(scores, *result)
	}
	return scores, nil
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
	result.Task, result.Seconds = t.name, seconds
	if result.Success && e.tomorrow != nil && c.replay != nil {
		result.Replay = nextDay(ctx, e, c)
	}
	return &result, result.save(dir)
}

// nextDay scores a replay on changed data. A recipe that cannot be made or run has failed.
func nextDay(ctx context.Context, e *episode, first claim) *score {
	e.tomorrow()
	started := time.Now()
	again, err := first.replay(ctx)
	result := judge(e, again)
	if err != nil {
		result.Success, result.Fault = false, err.Error()
	}
	result.Seconds = time.Since(started).Seconds()
	return &result
}
