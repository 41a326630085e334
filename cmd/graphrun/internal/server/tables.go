package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/shape"
)

// format is the version of the tables, and of the JSON in them.
const format = 2

// What is searched or sorted by has a column. The rest of a row is JSON.
// A run's result is large, so it comes last, where SQLite need not read it for a list.
const schema = `
CREATE TABLE IF NOT EXISTS server_format (format BIGINT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS server_runs (
	position BIGINT PRIMARY KEY, id TEXT NOT NULL UNIQUE, request_key TEXT UNIQUE, status TEXT NOT NULL, ended BOOLEAN NOT NULL,
	recipe TEXT NOT NULL, schedule TEXT NOT NULL, words TEXT NOT NULL, record TEXT NOT NULL, result TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS server_runs_by_status ON server_runs (status, position);
CREATE INDEX IF NOT EXISTS server_runs_by_recipe ON server_runs (recipe, position);
CREATE INDEX IF NOT EXISTS server_runs_by_schedule ON server_runs (schedule, position);
CREATE INDEX IF NOT EXISTS server_runs_open ON server_runs (schedule) WHERE NOT ended;
CREATE TABLE IF NOT EXISTS server_events (run TEXT NOT NULL, number BIGINT NOT NULL, event TEXT NOT NULL, PRIMARY KEY (run, number));
CREATE TABLE IF NOT EXISTS server_job_runs (run TEXT PRIMARY KEY, job TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS server_job_runs_by_job ON server_job_runs (job);
CREATE TABLE IF NOT EXISTS server_overviews (run TEXT PRIMARY KEY, overview TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_items (
	run TEXT NOT NULL, number BIGINT NOT NULL, status TEXT NOT NULL, words TEXT NOT NULL, item TEXT NOT NULL, PRIMARY KEY (run, number));
CREATE INDEX IF NOT EXISTS server_items_by_status ON server_items (run, status, number);
CREATE TABLE IF NOT EXISTS server_schedules (id TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_batches (
	id TEXT PRIMARY KEY, recipe TEXT NOT NULL, created BIGINT NOT NULL, started BOOLEAN NOT NULL, summary TEXT NOT NULL, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_batch_attempts (position BIGINT PRIMARY KEY, recipe TEXT NOT NULL, run TEXT NOT NULL, attempt TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_password_names (recipe TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (recipe, name));
CREATE TABLE IF NOT EXISTS server_drafts (goal_digest TEXT PRIMARY KEY, run TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_recipe_versions (
	name TEXT NOT NULL, number BIGINT NOT NULL, kept BIGINT NOT NULL, record TEXT NOT NULL, yaml TEXT NOT NULL, PRIMARY KEY (name, number));
CREATE TABLE IF NOT EXISTS server_recipe_proofs (digest TEXT PRIMARY KEY, purpose TEXT NOT NULL, run TEXT NOT NULL, made BIGINT NOT NULL, record TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS server_recipe_runs (name TEXT PRIMARY KEY, run TEXT NOT NULL, digest TEXT NOT NULL, has_repair BOOLEAN NOT NULL);
CREATE TABLE IF NOT EXISTS server_webhooks (
	id TEXT PRIMARY KEY, run TEXT NOT NULL, url TEXT NOT NULL, due BIGINT NOT NULL, tries BIGINT NOT NULL, body TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS server_webhooks_by_due ON server_webhooks (due)`

func (s *Server) openTables(ctx context.Context) (err error) {
	address := s.config.Postgres
	if address == "" {
		address = filepath.Join(s.config.Agent.StateDir, "server.db")
	}
	s.db, err = database.Open(ctx, address, schema)
	if err != nil {
		return err
	}
	s.closers = append(s.closers, s.db.Close)

	if database.IsPostgres(address) {
		s.lock = &advisoryLock{db: s.db}
		s.closers = append(s.closers, s.lock.release)
		err = s.lock.ensure(ctx)
	} else {
		err = s.lockFile(address + ".lock")
	}
	if err != nil {
		return err
	}

	var stored int
	if err := s.db.QueryRowContext(ctx, `SELECT COALESCE(MAX(format), 0) FROM server_format`).Scan(&stored); err != nil {
		return err
	}
	if stored > format {
		return errors.New("a later release has written this server's store: upgrade graphrun")
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO server_format (format) VALUES ($1) ON CONFLICT DO NOTHING`, format)
	return err
}

// decodeAll returns the values in a query's one column of JSON.
func decodeAll[T any](ctx context.Context, s *Server, query string, args ...any) ([]T, error) {
	texts, err := database.Column(ctx, s.db, query, args...)
	if err != nil {
		return nil, err
	}
	values := make([]T, len(texts))
	for i, text := range texts {
		if err := json.Unmarshal([]byte(text), &values[i]); err != nil {
			return nil, fmt.Errorf("a row of the server's store is damaged: %w", err)
		}
	}
	return values, nil
}

// encode returns JSON as text, which both databases keep in a TEXT column.
func encode(value any) string { return string(shape.Encode(value)) }
