package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// Wishes are what a person wants of a run that a worker has. They travel through the store, beside the run.
type Wishes struct {
	Pause    bool     `json:"pause,omitempty"`
	Steering []string `json:"steering,omitempty"` // all that was ever said, in order
}

// Send stores the wishes. The worker follows them before its next call.
func (w Wishes) Send(ctx context.Context, store graph.Store, runID string) error {
	data, err := json.Marshal(w)
	if err != nil {
		return err
	}
	last, err := store.Latest(ctx, runID+"/wishes")
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	return store.Save(ctx, graph.Checkpoint{Format: graph.FormatVersion, Run: runID + "/wishes", Revision: last.Revision + 1, Time: time.Now().UTC(), State: data})
}

// A listener passes the stored wishes on to a run's control.
type listener struct {
	store   graph.Store
	runID   string
	control *agent.Control

	mu   sync.Mutex
	told int // how much of the steering the run has heard
}

// followingWishes returns a config whose run follows its wishes, until the context ends.
func followingWishes(ctx context.Context, config agent.Config, runID string, told int) agent.Config {
	// Nobody can work in a worker's browser, so a paused run gives it up at once.
	config.Control = &agent.Control{Hold: time.Nanosecond}
	l := &listener{store: config.Store, runID: runID, control: config.Control, told: told}
	l.listen(ctx)
	show := config.OnProgress
	config.OnProgress = func(progress nodes.Progress) {
		l.listen(ctx)
		if show != nil {
			show(progress)
		}
	}
	go func() { // for the time in which a model is asked
		for ; ctx.Err() == nil; time.Sleep(time.Second) {
			l.listen(ctx)
		}
	}()
	return config
}

func (l *listener) listen(ctx context.Context) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var wishes Wishes
	stored, err := l.store.Latest(ctx, l.runID+"/wishes")
	if err != nil || json.Unmarshal(stored.State, &wishes) != nil {
		return // there are none, or the run's own next write fails too
	}
	for ; l.told < len(wishes.Steering); l.told++ {
		l.control.Steer(wishes.Steering[l.told])
	}
	if wishes.Pause {
		l.control.Pause()
	} else {
		l.control.Unpause()
	}
}
