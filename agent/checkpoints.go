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
// Large data is therefore stored once beside it, and a loop's items and their entries in a log.
const (
	largeData  = 4 << 10 // bytes
	largeItems = 4 << 10
	itemsPart  = "items"
	// keptCheckpoints bounds a long run's history, which is there for its trace.
	keptCheckpoints = 500
)

// A slimState is a state as a checkpoint has it.
type slimState struct {
	nodes.State
	leftOut
	Extracted []slimData `json:"extracted,omitempty"`
}

// leftOut says what a checkpoint does not have itself.
type leftOut struct {
	// Stored names the part that has the run's data, if that is large.
	Stored string `json:"stored,omitempty"`
	logged
}

// logged counts the items and the entries of the ledger that are in the log, and come before those of the checkpoint.
type logged struct {
	LoggedItems   int `json:"logged,omitempty"`
	LoggedEntries int `json:"logged_entries,omitempty"`
}

type slimData struct {
	nodes.Extracted
	Stored string `json:"stored,omitempty"`
}

// A logEntry replaces the log's items and entries, each from an index on. After a crash, some may be written again.
type logEntry struct {
	From        int           `json:"from"`
	Items       []nodes.Item  `json:"items"`
	EntriesFrom int           `json:"entries_from,omitempty"`
	Entries     []nodes.Entry `json:"entries,omitempty"`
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
		if err = cmp.Or(err, s.log(ctx, run, state)); err != nil {
			return nil, err
		}
		slim.logged = s.loggedOf(run)
		slim.Items, slim.Ledger = state.Items[slim.LoggedItems:], state.Ledger[slim.LoggedEntries:]
		return json.Marshal(slim)
	})
}

func (s *runStore) loggedOf(run string) logged {
	value, _ := s.logged.Load(run)
	counts, _ := value.(logged) // none, for a run that is new
	return counts
}

// log adds the items and the entries that can no longer change to the run's log, once they are worth a write.
func (s *runStore) log(ctx context.Context, run string, state nodes.State) error {
	to := logged{len(state.Items), min(state.Memo.Program.Settled, len(state.Ledger))}
	before := s.loggedOf(run)
	from := logged{min(before.LoggedItems, to.LoggedItems), min(before.LoggedEntries, to.LoggedEntries)}
	s.logged.Store(run, from)
	data := shape.Encode(logEntry{
		From: from.LoggedItems, Items: state.Items[from.LoggedItems:],
		EntriesFrom: from.LoggedEntries, Entries: state.Ledger[from.LoggedEntries:to.LoggedEntries],
	})
	if len(data) <= largeItems {
		return nil
	}
	log := run + "/" + itemsPart
	last, err := s.Store.Latest(ctx, log)
	if err == nil || errors.Is(err, graph.ErrNotFound) {
		err = s.Store.Save(ctx, graph.Checkpoint{Format: graph.FormatVersion, Run: log, Step: last.Step + 1, Revision: last.Revision + 1, Time: time.Now().UTC(), State: data})
	}
	if err == nil {
		s.logged.Store(run, to)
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
	if err != nil || !bytes.Contains(c.State, []byte(`"stored":`)) && !bytes.Contains(c.State, []byte(`"logged`)) {
		return c, err
	}
	state, err := s.whole(ctx, run, c.State)
	c.State = shape.Encode(state)
	return c, err
}

// whole puts back what a checkpoint has left out.
func (s *runStore) whole(ctx context.Context, run string, data json.RawMessage) (state nodes.State, err error) {
	var slim struct {
		leftOut
		Extracted []struct{ Stored string }
	}
	if err := errors.Join(json.Unmarshal(data, &state), json.Unmarshal(data, &slim)); err != nil {
		return state, err
	}
	if slim.Stored != "" {
		err = s.get(ctx, run, slim.Stored, &state.Data)
	}
	for i, e := range slim.Extracted {
		if e.Stored != "" {
			err = errors.Join(err, s.get(ctx, run, e.Stored, &state.Extracted[i].Data))
		}
	}
	if s.logged.Store(run, slim.logged); slim.logged == (logged{}) || err != nil {
		return state, err
	}

	log, err := s.History(ctx, run+"/"+itemsPart)
	var items []nodes.Item
	var entries []nodes.Entry
	for _, c := range log {
		var next logEntry
		err = errors.Join(err, json.Unmarshal(c.State, &next))
		items = append(items[:min(next.From, len(items))], next.Items...)
		entries = append(entries[:min(next.EntriesFrom, len(entries))], next.Entries...)
	}
	if len(items) < slim.LoggedItems || len(entries) < slim.LoggedEntries {
		return state, errors.Join(errors.New("the log of its items is damaged"), err)
	}
	state.Items, state.Ledger = append(items[:slim.LoggedItems], state.Items...), append(entries[:slim.LoggedEntries], state.Ledger...)
	return state, err
}
