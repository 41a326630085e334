package agent

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// A checkpoint is written after every node, so it must not grow with the data or with the items that are done.
// Large data is therefore stored once beside it, and a loop's items in a log.
const (
	largeData  = 4 << 10 // bytes
	largeItems = 1 << 10
	itemsPart  = "items"
	// keptCheckpoints bounds a long run's history, which is there for its trace.
	keptCheckpoints = 500
)

// A slimState is a state as a checkpoint has it.
type slimState struct {
	nodes.State
	Extracted []slimData `json:"extracted,omitempty"`
	Stored    string     `json:"stored,omitempty"` // the part that has its data
	Logged    int        `json:"logged,omitempty"` // how many items come before those that it has
}

type slimData struct {
	nodes.Extracted
	Stored string `json:"stored,omitempty"`
}

// A logEntry replaces the log's items from an index on. After a crash, some may be written again.
type logEntry struct {
	From  int          `json:"from"`
	Items []nodes.Item `json:"items"`
}

// encoder returns the option by which the engine writes a run's state.
func (s *runStore) encoder(ctx context.Context, run string) graph.RunOption {
	ctx = context.WithoutCancel(ctx) // a cancelled run still stores its last step
	parts := map[*byte]string{}      // by the data's first byte, since data is never changed in place
	storeOnce := func(data json.RawMessage) (_ json.RawMessage, part string, err error) {
		if len(data) <= largeData {
			return data, "", nil
		}
		if parts[&data[0]] == "" {
			parts[&data[0]] = fmt.Sprintf("data-%.12x", sha256.Sum256(data))
			err = s.put(ctx, run, parts[&data[0]], data)
		}
		return nil, parts[&data[0]], err
	}
	return graph.WithEncoder(func(state nodes.State) (_ []byte, err error) {
		slim := slimState{State: state, Extracted: make([]slimData, len(state.Extracted))}
		slim.Data, slim.Stored, err = storeOnce(state.Data)
		for i, e := range state.Extracted {
			if err == nil {
				slim.Extracted[i].Extracted = e
				slim.Extracted[i].Data, slim.Extracted[i].Stored, err = storeOnce(e.Data)
			}
		}
		if err = cmp.Or(err, s.logItems(ctx, run, state.Items)); err != nil {
			return nil, err
		}
		slim.Logged = s.logged[run]
		slim.Items = state.Items[slim.Logged:]
		return json.Marshal(slim)
	})
}

func (s *runStore) logItems(ctx context.Context, run string, items []nodes.Item) error {
	from := min(s.logged[run], len(items))
	s.logged[run] = from
	data := shape.Encode(logEntry{From: from, Items: items[from:]})
	if len(data) <= largeItems {
		return nil
	}
	log := run + "/" + itemsPart
	last, err := s.Store.Latest(ctx, log)
	if err == nil || errors.Is(err, graph.ErrNotFound) {
		err = s.Store.Save(ctx, graph.Checkpoint{Format: graph.FormatVersion, Run: log, Step: last.Step + 1, Revision: last.Revision + 1, Time: time.Now().UTC(), State: data})
	}
	if err == nil {
		s.logged[run] = len(items)
	}
	return err
}

// Save and Latest make a runStore the engine's store.
func (s *runStore) Save(ctx context.Context, c graph.Checkpoint) error {
	err := s.Store.Save(ctx, c)
	if err == nil && c.Step > keptCheckpoints && c.Step%100 == 0 && c.Journal == nil {
		err = s.Prune(ctx, c.Run, keptCheckpoints)
	}
	return err
}

func (s *runStore) Latest(ctx context.Context, run string) (graph.Checkpoint, error) {
	c, err := s.Store.Latest(ctx, run)
	if err != nil || !bytes.Contains(c.State, []byte(`"stored":`)) && !bytes.Contains(c.State, []byte(`"logged":`)) {
		return c, err
	}
	var slim slimState
	if err := json.Unmarshal(c.State, &slim); err != nil {
		return c, err
	}
	state, err := s.whole(ctx, run, slim)
	c.State, s.logged[run] = shape.Encode(state), slim.Logged
	return c, err
}

// whole puts back what a checkpoint has left out.
func (s *runStore) whole(ctx context.Context, run string, slim slimState) (state nodes.State, err error) {
	state = slim.State
	if slim.Stored != "" {
		err = s.get(ctx, run, slim.Stored, &state.Data)
	}
	for _, e := range slim.Extracted {
		if e.Stored != "" {
			err = errors.Join(err, s.get(ctx, run, e.Stored, &e.Data))
		}
		state.Extracted = append(state.Extracted, e.Extracted)
	}
	if slim.Logged == 0 || err != nil {
		return state, err
	}
	log, err := s.History(ctx, run+"/"+itemsPart)
	var items []nodes.Item
	for _, c := range log {
		var entry logEntry
		err = errors.Join(err, json.Unmarshal(c.State, &entry))
		items = append(items[:min(entry.From, len(items))], entry.Items...)
	}
	if len(items) < slim.Logged {
		return state, errors.Join(errors.New("the log of its items is damaged"), err)
	}
	state.Items = append(items[:slim.Logged], state.Items...)
	return state, err
}
