// Package sqlstore keeps a graph's checkpoints and memories in SQLite or PostgreSQL, without cgo.
//
//	store, err := sqlstore.Open(ctx, "runs.db") // or "postgres://user@host/database"
//	defer store.Close()
//	final, err := g.Run(ctx, state, graph.WithStore(store, "order-17"))
package sqlstore

import (
	"context"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/dbstore"
)

// A Store is a [graph.Rememberer] that any number of processes may share.
type Store struct{ db *dbstore.Store }

// Open opens a postgres:// address, or else a SQLite file, which it makes private
// to the user. It creates the file and the tables if they are missing.
func Open(ctx context.Context, address string) (*Store, error) {
	db, err := dbstore.Open(ctx, address)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Save implements [graph.Store].
func (s *Store) Save(ctx context.Context, c graph.Checkpoint) error {
	return s.db.Save(ctx, c)
}

// Latest implements [graph.Store].
func (s *Store) Latest(ctx context.Context, run string) (graph.Checkpoint, error) {
	return s.db.Latest(ctx, run)
}

// History implements [graph.Store].
func (s *Store) History(ctx context.Context, run string) ([]graph.Checkpoint, error) {
	return s.db.History(ctx, run)
}

// Runs implements [graph.Store].
func (s *Store) Runs(ctx context.Context) ([]string, error) {
	return s.db.Runs(ctx)
}

// Prune implements [graph.Store].
func (s *Store) Prune(ctx context.Context, run string, keep int) error {
	return s.db.Prune(ctx, run, keep)
}

// Claim implements [graph.Rememberer].
func (s *Store) Claim(ctx context.Context, c graph.Checkpoint, m graph.Memory) error {
	return s.db.Claim(ctx, c, m)
}

// Remember implements [graph.Rememberer].
func (s *Store) Remember(ctx context.Context, memories ...graph.Memory) error {
	return s.db.Remember(ctx, memories...)
}

// Recall implements [graph.Rememberer].
func (s *Store) Recall(ctx context.Context, space, key string) (graph.Memory, error) {
	return s.db.Recall(ctx, space, key)
}

// Memories implements [graph.Rememberer].
func (s *Store) Memories(ctx context.Context, space string) ([]graph.Memory, error) {
	return s.db.Memories(ctx, space)
}

// Spaces implements [graph.Rememberer].
func (s *Store) Spaces(ctx context.Context) ([]string, error) {
	return s.db.Spaces(ctx)
}

// Forget implements [graph.Rememberer].
func (s *Store) Forget(ctx context.Context, space string, keys ...string) error {
	return s.db.Forget(ctx, space, keys...)
}
