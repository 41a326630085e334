// Package dbstore is the store behind the public package sqlstore, without PostgreSQL's driver.
// The agent keeps its StateDir with it, so that only a program which imports sqlstore links that driver.
package dbstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/database"
)

// A Store is a [graph.Rememberer] that any number of processes may share.
type Store struct{ db *sql.DB }

// A checkpoint is stored whole, as JSON with its own format version.
const schema = `
CREATE TABLE IF NOT EXISTS graph_runs (run TEXT PRIMARY KEY, revision BIGINT NOT NULL);
CREATE TABLE IF NOT EXISTS graph_checkpoints (run TEXT NOT NULL, step BIGINT NOT NULL, checkpoint TEXT NOT NULL, PRIMARY KEY (run, step));
CREATE TABLE IF NOT EXISTS graph_memories (space TEXT NOT NULL, name TEXT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (space, name))`

// Open opens a postgres:// address, or else a SQLite file, which it makes private
// to the user. It creates the file and the tables if they are missing.
func Open(ctx context.Context, address string) (*Store, error) {
	db, err := database.Open(ctx, address, schema)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// Save implements [graph.Store].
func (s *Store) Save(ctx context.Context, c graph.Checkpoint) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error { return save(ctx, tx, c) })
}

func save(ctx context.Context, tx *sql.Tx, c graph.Checkpoint) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	takeTurn := `UPDATE graph_runs SET revision = $2 WHERE run = $1 AND revision + 1 = $2`
	if c.Revision == 1 {
		takeTurn = `INSERT INTO graph_runs (run, revision) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	}
	if err := changeRow(ctx, tx, graph.ErrConflict, takeTurn, c.Run, c.Revision); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO graph_checkpoints (run, step, checkpoint) VALUES ($1, $2, $3)
		ON CONFLICT (run, step) DO UPDATE SET checkpoint = excluded.checkpoint`, c.Run, c.Step, string(data))
	return err
}

// changeRow runs a statement, and fails with the given error if that has changed no row.
func changeRow(ctx context.Context, tx *sql.Tx, unchanged error, statement string, args ...any) error {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return unchanged
	}
	return err
}

// Latest implements [graph.Store].
func (s *Store) Latest(ctx context.Context, run string) (graph.Checkpoint, error) {
	found, err := s.checkpoints(ctx, run, "DESC LIMIT 1")
	if err != nil {
		return graph.Checkpoint{}, err
	}
	return found[0], nil
}

// History implements [graph.Store].
func (s *Store) History(ctx context.Context, run string) ([]graph.Checkpoint, error) {
	return s.checkpoints(ctx, run, "ASC")
}

func (s *Store) checkpoints(ctx context.Context, run, order string) ([]graph.Checkpoint, error) {
	texts, err := database.Column(ctx, s.db, `SELECT checkpoint FROM graph_checkpoints WHERE run = $1 ORDER BY step `+order, run)
	if err != nil {
		return nil, err
	}
	if len(texts) == 0 {
		return nil, graph.ErrNotFound
	}
	found := make([]graph.Checkpoint, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal([]byte(text), &found[i]); err != nil {
			return nil, fmt.Errorf("a checkpoint of run %q is damaged: %w", run, err)
		}
	}
	return found, nil
}

// Runs implements [graph.Store].
func (s *Store) Runs(ctx context.Context) ([]string, error) {
	runs, err := database.Column(ctx, s.db, `SELECT run FROM graph_runs`)
	slices.Sort(runs) // whatever the database's collation
	return runs, err
}

// Prune implements [graph.Store].
func (s *Store) Prune(ctx context.Context, run string, keep int) error {
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if keep <= 0 {
			if _, err := tx.ExecContext(ctx, `DELETE FROM graph_runs WHERE run = $1`, run); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM graph_checkpoints WHERE run = $1 AND step NOT IN
			(SELECT step FROM graph_checkpoints WHERE run = $1 ORDER BY step DESC LIMIT $2)`, run, max(keep, 0))
		return err
	})
}
