package agent

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/sqlstore"
	"github.com/graphrun/graphrun/internal/cause"
)

// A runStore keeps, beside a run's checkpoints, what must not be in them: its goal,
// its cookies, its screenshots and its large data. Each is stored as a run of its
// own, named "RUN/part", so that any [graph.Store] will do.
type runStore struct {
	graph.Store
	key   string // for the cookies, if the store is shared
	close func() error
}

func (c Config) openStore(ctx context.Context) (*runStore, error) {
	s := &runStore{Store: c.Store, key: c.StoreKey, close: func() error { return nil }}
	switch {
	case c.Store != nil:
	case c.StateDir == "":
		s.Store = new(graph.MemoryStore)
	default:
		err := os.MkdirAll(c.StateDir, 0o700)
		var store *sqlstore.Store
		if err == nil {
			store, err = sqlstore.Open(ctx, filepath.Join(c.StateDir, "runs.db"))
		}
		if err != nil {
			return nil, c.stateDirError(err)
		}
		s.Store, s.close = store, store.Close
	}
	return s, nil
}

func (c Config) stateDirError(err error) error {
	return cause.StateDir.Wrap(fmt.Errorf("cannot keep runs in %s (%w): free some space, or choose another folder", c.StateDir, err))
}

func (s *runStore) put(ctx context.Context, run, part string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	last, err := s.Store.Latest(ctx, run+"/"+part)
	if err != nil && !errors.Is(err, graph.ErrNotFound) || bytes.Equal(last.State, data) {
		return err
	}
	return s.Store.Save(ctx, graph.Checkpoint{Format: graph.FormatVersion, Run: run + "/" + part, Revision: last.Revision + 1, Time: time.Now().UTC(), State: data})
}

func (s *runStore) get(ctx context.Context, run, part string, value any) error {
	c, err := s.Store.Latest(ctx, run+"/"+part)
	if err != nil {
		return err
	}
	return json.Unmarshal(c.State, value)
}

// largeData is the size past which extracted data is stored once, and not in every checkpoint.
const largeData = 4 << 10

// Save and Latest make a runStore the engine's store.
func (s *runStore) Save(ctx context.Context, c graph.Checkpoint) (err error) {
	if len(c.State) > largeData {
		c.State, err = eachData(c.State, func(entry map[string]json.RawMessage) error {
			if len(entry["data"]) <= largeData {
				return nil
			}
			data, part := entry["data"], fmt.Sprintf("data-%x", sha256.Sum256(entry["data"]))[:29]
			entry["data"], entry["stored"] = nil, fmt.Appendf(nil, "%q", part)
			return s.put(ctx, c.Run, part, data)
		})
	}
	if err != nil {
		return err
	}
	return s.Store.Save(ctx, c)
}

func (s *runStore) Latest(ctx context.Context, run string) (graph.Checkpoint, error) {
	c, err := s.Store.Latest(ctx, run)
	if err != nil || !bytes.Contains(c.State, []byte(`"stored":`)) {
		return c, err
	}
	c.State, err = eachData(c.State, func(entry map[string]json.RawMessage) error {
		var part string
		if json.Unmarshal(entry["stored"], &part) != nil {
			return nil //nolint:nilerr // its data is in place
		}
		var data json.RawMessage
		err := s.get(ctx, run, part, &data)
		entry["data"] = data
		return err
	})
	return c, err
}

func eachData(state json.RawMessage, change func(map[string]json.RawMessage) error) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	var entries []map[string]json.RawMessage
	err := json.Unmarshal(state, &fields)
	if err == nil && fields["extracted"] != nil {
		err = json.Unmarshal(fields["extracted"], &entries)
	}
	if err != nil {
		return nil, err
	}
	for _, entry := range append(entries, fields) { // the state has data of its own
		err = errors.Join(err, change(entry))
	}
	if err != nil {
		return nil, err
	}
	if fields["extracted"], err = json.Marshal(entries); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}

// A session is a run's cookies and storage, sealed if the store has a key.
type session struct {
	Plain  json.RawMessage `json:"plain,omitempty"`
	Sealed []byte          `json:"sealed,omitempty"`
}

func (s *runStore) cipher() cipher.AEAD {
	key := sha256.Sum256([]byte(s.key))
	block, _ := aes.NewCipher(key[:])              // the key has a valid length
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and the block is AES
	return aead
}

func (s *runStore) putSession(ctx context.Context, run string, storage json.RawMessage) error {
	if s.key == "" {
		return s.put(ctx, run, "session", session{Plain: storage})
	}
	return s.put(ctx, run, "session", session{Sealed: s.cipher().Seal(nil, nil, storage, []byte(run))})
}

// session returns nil if the run has none.
func (s *runStore) session(ctx context.Context, run string) (json.RawMessage, error) {
	var stored session
	if err := s.get(ctx, run, "session", &stored); errors.Is(err, graph.ErrNotFound) {
		return nil, nil
	} else if err != nil || stored.Sealed == nil {
		return stored.Plain, err
	}
	storage, err := s.cipher().Open(nil, nil, stored.Sealed, []byte(run))
	if err != nil {
		return nil, cause.StoreKey.Wrap(errors.New("its cookies are encrypted with another key"))
	}
	return storage, nil
}

// remove deletes runs with all their parts.
func (s *runStore) remove(ctx context.Context, runs ...string) error {
	all, err := s.Runs(ctx)
	for _, id := range slices.Backward(all) { // a run after its parts
		if run, _, _ := strings.Cut(id, "/"); slices.Contains(runs, run) {
			err = errors.Join(err, s.Prune(ctx, id, 0))
		}
	}
	return err
}
