package server

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/planner/recipe"
)

const (
	mostBatchRows = 1000
	// unstartedLife is how long a file is kept that was looked at and never started.
	unstartedLife = 24 * time.Hour
	// batchesListed is how many of a recipe's batches are listed with it.
	batchesListed = 10
)

// A BatchSummary is a file of rows for one recipe, as a list shows it.
type BatchSummary struct {
	ID      string    `json:"id"`
	Recipe  string    `json:"recipe"`
	File    string    `json:"file"`
	Size    int       `json:"size" doc:"How many rows it has."`
	Started bool      `json:"started" doc:"Whether it has been started for real."`
	Created time.Time `json:"created"`
}

// A storedBatch is what the server keeps of a file of rows.
type storedBatch struct {
	BatchSummary
	Rows   []storedRow `json:"rows"`
	Unused []string    `json:"unused,omitempty"`
	// Variables and Secrets are the names that the recipe had when the columns were matched with them.
	Variables []string `json:"variables,omitempty"`
	Secrets   []string `json:"secrets,omitempty"`
	// Starts has a digest of each start that was carried out, so that the same press starts nothing twice.
	Starts []string `json:"starts,omitempty"`
}

type storedRow struct {
	batch.Row
	RunID    string `json:"run_id,omitempty"`
	DryRunID string `json:"dry_run_id,omitempty"`
	// Decision is what the row's latest real start made of it.
	Decision batch.Decision `json:"decision,omitzero"`
}

func (b storedBatch) request(row batch.Row) Request {
	return Request{Recipe: b.Recipe, URL: row.URL, Vars: row.Vars, Schema: row.Schema, Expect: row.Expect, Job: row.Job}
}

// AddBatch reads a file of rows for a recipe, and keeps it to be looked at. It starts nothing.
func (s *Server) AddBatch(ctx context.Context, name, file string, data []byte) (Batch, error) {
	r, err := s.recipeForBatch(name)
	if err != nil {
		return Batch{}, err
	}
	path, _ := s.config.Recipes.Path(name) // it has just been read
	b := storedBatch{Variables: slices.Sorted(maps.Keys(r.Vars)), Secrets: r.Secrets}
	b.ID, b.File, b.Created = runid.New(), file, time.Now().UTC()
	b.Recipe = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) // one history, however the name was written
	if err := s.readRows(&b, data, r); err != nil {
		return Batch{}, err
	}

	if _, err := s.db.ExecContext(ctx, `DELETE FROM server_batches WHERE NOT started AND created < $1`, b.Created.Add(-unstartedLife).UnixNano()); err != nil {
		return Batch{}, err
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO server_batches (id, recipe, created, started, summary, record) VALUES ($1, $2, $3, FALSE, $4, $5)`,
		b.ID, b.Recipe, b.Created.UnixNano(), encode(b.BatchSummary), encode(b))
	if err != nil {
		return Batch{}, err
	}
	return s.Batch(ctx, b.ID, RepeatNone)
}

func (s *Server) recipeForBatch(name string) (*recipe.Recipe, error) {
	r, err := s.config.Recipes.Read(name)
	if errors.Is(err, library.ErrNoSuchRecipe) {
		return nil, runs.NotFound.Because("%v", err)
	}
	if err != nil {
		return nil, runs.Invalid.Because("%v", err)
	}
	return r, nil
}

// readRows gives a batch its rows, without the server's secrets. A row that would be refused as a request of its own is a bad line.
func (s *Server) readRows(b *storedBatch, data []byte, r *recipe.Recipe) error {
	secrets := s.config.Agent.Browser.Secrets
	var names []string
	for _, secret := range secrets {
		names = append(names, secret.Name)
	}
	rows, unused, err := batch.ReadRows(b.File, data, r, names)
	switch {
	case err != nil:
		return runs.Invalid.Because("the file %v", err)
	case len(rows) == 0:
		return runs.Invalid.Because("the file %s has no rows", b.File)
	case len(rows) > mostBatchRows:
		return runs.Invalid.Because("the file %s has %d rows, and the limit is %d: split it, or run it with graphrun batch", b.File, len(rows), mostBatchRows)
	}

	b.Size, b.Unused = len(rows), unused
	for _, given := range rows {
		request := b.request(given).withoutSecrets(secrets)
		row := conceal.Rewrite(given, secrets.Redact)
		row.Vars = request.Vars
		if row.Problem == "" {
			if _, err := s.goalOf(request); err != nil {
				row.Problem = err.Error()
			}
		}
		b.Rows = append(b.Rows, storedRow{Row: row})
	}
	return nil
}

func (s *Server) batch(ctx context.Context, id string) (storedBatch, error) {
	if runid.Validate(id) == nil {
		found, err := decodeAll[storedBatch](ctx, s, `SELECT record FROM server_batches WHERE id = $1`, id)
		if err != nil {
			return storedBatch{}, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return storedBatch{}, runs.NotFound.Because("there is no file of rows %q: one that was never started is kept for a day", id)
}

func updateBatch(ctx context.Context, tx *sql.Tx, b storedBatch) error {
	_, err := tx.ExecContext(ctx, `UPDATE server_batches SET started = $2, summary = $3, record = $4 WHERE id = $1`,
		b.ID, b.Started, encode(b.BatchSummary), encode(b))
	return err
}

// Batches returns the latest files of rows that a recipe was given, the latest first.
func (s *Server) Batches(ctx context.Context, name string) ([]BatchSummary, error) {
	if _, err := s.config.Recipes.Path(name); err != nil {
		return nil, runs.NotFound.Because("%v", err)
	}
	return decodeAll[BatchSummary](ctx, s, `SELECT summary FROM server_batches WHERE recipe = $1 ORDER BY created DESC LIMIT $2`, name, batchesListed)
}

// CancelBatch cancels those of a batch's runs that wait for their turn. The others go on, since each may be halfway through its work.
func (s *Server) CancelBatch(ctx context.Context, id string) (Batch, error) {
	b, err := s.batch(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	for _, row := range slices.Backward(b.Rows) { // the queue takes them from the front
		for _, runID := range []string{row.RunID, row.DryRunID} {
			r, err := s.recordIfAny(ctx, runID)
			if err == nil && r != nil && r.Run.Status == runs.Queued {
				_, err = s.queue.Apply(ctx, runID, runs.Event{Kind: runs.Cancel})
			}
			if _, hasEndedMeanwhile := errors.AsType[*runs.Refusal](err); err != nil && !hasEndedMeanwhile {
				return Batch{}, err
			}
		}
	}
	return s.Batch(ctx, id, RepeatNone)
}

// recordIfAny returns nil for no ID, and for a run that has been deleted.
func (s *Server) recordIfAny(ctx context.Context, id string) (*record, error) {
	r, err := s.record(ctx, id)
	if _, isMissing := errors.AsType[*runs.Refusal](err); isMissing {
		return nil, nil
	}
	return &r, err
}
