package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/fleet"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

type storeFlags struct{ dir, address, temporal string }

func (s *storeFlags) register(f *pflag.FlagSet) {
	s.registerPlace(f)
	f.StringVar(&s.temporal, "temporal", "", "hand runs to the workers of the Temporal at this `ADDRESS`; needs --store")
}

// registerPlace adds only the flags that say where runs are kept.
func (s *storeFlags) registerPlace(f *pflag.FlagSet) {
	f.StringVar(&s.dir, "state-dir", "", "the `DIR` where runs are kept (default: ~/.local/state/graphrun)")
	f.StringVar(&s.address, "store", "", "keep runs in the PostgreSQL at this `URL`; GRAPHRUN_STORE_KEY encrypts their cookies")
}

func (s *storeFlags) resolve(ctx context.Context, a *app, config *agent.Config) (err error) {
	if s.temporal != "" && s.address == "" {
		return errors.New("--temporal needs --store, the PostgreSQL that the workers share")
	}
	if config.StateDir, err = stateDir(s.dir); err != nil || s.address == "" {
		return err
	}
	if !strings.HasPrefix(s.address, "postgres") {
		return errors.New("--store takes postgres://user@host/database; for a folder, use --state-dir")
	}
	if config.StoreKey = a.env.get("GRAPHRUN_STORE_KEY"); config.StoreKey == "" {
		if config.StoreKey, err = a.ownStoreKey(); err != nil {
			return fmt.Errorf("no key to encrypt cookies with (%w): set GRAPHRUN_STORE_KEY", err)
		}
	}
	if a.store == nil {
		if a.store, err = sqlstore.Open(ctx, s.address); err != nil {
			return err
		}
	}
	if config.Store = a.store; a.fleet == nil && s.temporal != "" {
		a.fleet, err = fleet.Dial(ctx, s.temporal, &a.env)
	}
	return err
}

// ownStoreKey returns this user's key, making it on first use.
func (a *app) ownStoreKey() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "graphrun", "store.key")
	if _, missing := os.Stat(path); missing != nil {
		draft := path + rand.Text()
		defer os.Remove(draft)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(draft, []byte(rand.Text()+rand.Text()), 0o600)); err != nil {
			return "", err
		}
		if os.Link(draft, path) == nil { // unless another process was first
			a.console.say("made the key %s, which encrypts cookies in the store; on other machines, set GRAPHRUN_STORE_KEY to it", path)
		}
	}
	key, err := os.ReadFile(path)
	return strings.TrimSpace(string(key)), err
}

func stateDir(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	home, err := os.UserHomeDir()
	root := cmp.Or(os.Getenv("XDG_STATE_HOME"), os.Getenv("LOCALAPPDATA"))
	if root == "" && err != nil {
		return "", fmt.Errorf("no folder to keep runs in (%w): pass --state-dir", err)
	}
	return filepath.Join(cmp.Or(root, filepath.Join(home, ".local", "state")), "graphrun"), nil
}
