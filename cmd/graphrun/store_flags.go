package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

type storeFlags struct{ dir, address string }

func (s *storeFlags) register(f *pflag.FlagSet) {
	f.StringVar(&s.dir, "state-dir", "", "the `DIR` where runs are kept (default: ~/.local/state/graphrun)")
	f.StringVar(&s.address, "store", "", "keep runs in the PostgreSQL at this `URL`; GRAPHRUN_STORE_KEY encrypts their cookies")
}

func (s *storeFlags) resolve(ctx context.Context, a *app, config *agent.Config) (err error) {
	if config.StateDir, err = stateDir(s.dir); err != nil || s.address == "" {
		return err
	}
	if !strings.HasPrefix(s.address, "postgres") {
		return errors.New("--store takes postgres://user@host/database; for a folder, use --state-dir")
	}
	const shortestKey = 16
	if config.StoreKey = a.env.get("GRAPHRUN_STORE_KEY"); len(config.StoreKey) < shortestKey {
		return errors.New("--store needs GRAPHRUN_STORE_KEY, the same on every machine, to encrypt cookies: make one with `openssl rand -hex 32`")
	}
	if a.store == nil {
		if a.store, err = sqlstore.Open(ctx, s.address); err != nil {
			return err
		}
	}
	config.Store = a.store
	return nil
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
