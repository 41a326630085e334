// Package database opens SQLite and PostgreSQL, without cgo. Both take $1 for a parameter.
//
// It does not link PostgreSQL's driver. A program gets that by importing graph/sqlstore.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// IsPostgres reports whether an address is that of a PostgreSQL, and not a SQLite file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open opens a postgres:// address, or else a SQLite file, which it makes private to the user.
// It runs the schema, which must create only what is missing.
func Open(ctx context.Context, address, schema string) (*sql.DB, error) {
	driver, source, name, setUp := "pgx", address, "PostgreSQL", "SELECT pg_advisory_xact_lock(7165);"+schema
	connections := 8
	if !IsPostgres(address) {
		var err error
		source, err = sqliteSource(address)
		if err != nil {
			return nil, fmt.Errorf("open the store: %w", err)
		}
		driver, name, setUp = "sqlite", address, "PRAGMA journal_mode=WAL;"+schema
		connections = 1 // writers queue here, not by polling a lock
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", name, err)
	}
	db.SetMaxOpenConns(connections)

	// SQLite does not wait for its lock while another process turns the log on.
	for try := 0; ; try++ {
		_, err = db.ExecContext(ctx, setUp)
		if err == nil {
			return db, nil
		}
		if !isBusy(err) || try == 100 {
			return nil, errors.Join(fmt.Errorf("open the store in %s: %w", name, err), db.Close())
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func isBusy(err error) bool {
	const primaryCode = 0xff // the other bits say in which way
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&primaryCode == sqlite3.SQLITE_BUSY
}

func sqliteSource(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	// Only a new file is opened: closing one that this process has in use would drop its locks.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		_ = file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return "", err
	}
	// An effect's intent must survive a power cut, so each write is synced.
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)"}
	return source.String(), nil
}

// Transact commits the work, unless it fails.
func Transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Column returns the one column of a query's rows.
func Column(ctx context.Context, db *sql.DB, query string, args ...any) ([]string, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var texts []string
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}
