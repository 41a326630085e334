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
	"sync"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/dbstore"
)

// A runStore keeps, beside a run's checkpoints, what must not be in them: its goal,
// its cookies, its screenshots and its large data. Each is stored as a run of its
// own, named "RUN/part", so that any [graph.Store] will do.
type runStore struct {
	graph.Store
	key   string // for the cookies, if the store is shared
	close func() error
	// logged has, for each run, what its latest checkpoint leaves to the log.
	// The agents that a custom node runs side by side all read their checkpoints through this store.
	logged sync.Map
}

func (c Config) openStore(ctx context.Context) (*runStore, error) {
	s := &runStore{Store: c.Store, key: c.StoreKey, close: func() error { return nil }}
	switch {
	case c.Store != nil:
	case c.StateDir == "":
		s.Store = new(graph.MemoryStore)
	default:
		err := os.MkdirAll(c.StateDir, 0o700)
		var store *dbstore.Store
		if err == nil {
			store, err = dbstore.Open(ctx, filepath.Join(c.StateDir, "runs.db"))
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
