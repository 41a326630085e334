// Package jobmemory lets a person look through what a job remembers, and mend it. `graphrun jobs` and the server share it.
package jobmemory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
)

// Key returns what a job remembers of one item, or false if it has no such key.
func Key(job agent.Job, key string) (agent.JobKey, bool) {
	i, found := slices.BinarySearchFunc(job.Keys, key, func(known agent.JobKey, key string) int { return strings.Compare(known.Key, key) })
	if !found {
		return agent.JobKey{}, false
	}
	return job.Keys[i], true
}

// IsInDoubt reports whether only a person can say what became of an item.
func IsInDoubt(key agent.JobKey) bool { return !key.Done && !key.AtWork }

// Search returns the keys that have all of the words, in any case. Those that are not done come first, and then the latest.
func Search(keys []agent.JobKey, words string) (found []agent.JobKey) {
	wanted := strings.Fields(strings.ToLower(words))
	for _, key := range keys {
		text := strings.ToLower(key.Key)
		if !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(text, word) }) {
			found = append(found, key)
		}
	}
	slices.SortFunc(found, func(a, b agent.JobKey) int {
		switch {
		case a.Done == b.Done:
			return cmp.Or(b.Time.Compare(a.Time), strings.Compare(a.Key, b.Key))
		case a.Done:
			return 1
		}
		return -1
	})
	return found
}

// An UnknownKeyError says that a job does not have a key that was to be settled.
type UnknownKeyError struct{ Job, Key string }

func (e *UnknownKeyError) Error() string {
	return fmt.Sprintf("the job %q has no key %q, so nothing was changed", e.Job, e.Key)
}

// Settle notes items as done, or else forgets them. It takes only keys that the job has, so that a slip of the finger is not taken for a person's word.
func Settle(ctx context.Context, config agent.Config, job agent.Job, areDone bool, keys ...string) error {
	for _, key := range keys {
		if _, isKnown := Key(job, key); !isKnown {
			return &UnknownKeyError{Job: job.Name, Key: key}
		}
	}
	return agent.SettleKeys(ctx, config, job.Name, areDone, keys...)
}
