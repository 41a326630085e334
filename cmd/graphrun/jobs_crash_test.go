//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/desktest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
)

func TestKillsInALoopWithAOnceNeverMakeATwin(t *testing.T) {
	var settled atomic.Int32
	t.Cleanup(func() { t.Logf("%d of %d kills left an item for a person", settled.Load(), *kills) })
	for seed := range *kills {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			u, desk, temp, random := newUser(t), desktest.New(t, "1 Ann", "2 Bob", "3 Cy"), shortTempDir(t), rand.New(rand.NewPCG(seed, 25))
			u.env = append(u.env, "TMPDIR="+temp)
			u.write("copy.yaml", desk.Recipe())
			// The kill comes while an order's form is loading, a little after that, or a little after its ticket has arrived.
			order, moment := fmt.Sprint(1+random.IntN(2)), seed%3
			victim, resumes := []string{"graphrun", "graphrun", "browser"}[random.IntN(3)], random.IntN(2) == 0
			reached, struck := make(chan struct{}, 10), make(chan struct{})
			desk.SetHook(func(_ http.ResponseWriter, r *http.Request, title string) bool {
				if r.Method+title == []string{"GET", "GET", "POST"}[moment]+order {
					reached <- struct{}{}
					if moment == 0 {
						select {
						case <-struck:
						case <-r.Context().Done():
						}
					}
				}
				return false
			})
			p := u.start("replay", "copy.yaml", "--run-id", "r")
			waittest.For(t, "the moment to kill", reached)
			time.Sleep(time.Duration(random.IntN([]int{1, 500, 300}[moment])) * time.Millisecond)
			strike(p, temp, victim, syscall.SIGKILL)
			close(struck)
			if p.wait().code < 0 && resumes {
				p = u.start("resume", "r").wait()
			}
			next := u.start("replay", "copy.yaml").wait()
			story := fmt.Sprintf("%s was killed at %s\n%s\n%s", victim, order, &p.log, &next.log)

			// Every item but the one in doubt is done by now. A person looks at the tracker for that one.
			job := u.job("copy")
			require.LessOrEqual(t, job.Unknown, min(int(moment), 1), story)
			require.Equal(t, 3, job.Done+job.Unknown, story)
			require.Equal(t, []int{exitPassed, exitNeedsPerson}[job.Unknown], next.code, story)
			for _, key := range job.Keys {
				if key.Done {
					continue
				}
				settled.Add(1)
				u.run(exitPassed, "jobs", "settle", "copy", key.Key, map[bool]string{true: "--done", false: "--again"}[slices.Contains(desk.Did(), key.Key)])
				u.run(exitPassed, "replay", "copy.yaml")
			}
			require.ElementsMatch(t, []string{"1", "2", "3"}, desk.Did(), story)
		})
	}
}
