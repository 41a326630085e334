package server

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"

	"github.com/gofrs/flock"
)

var errSecondServer = errors.New("another server is using this store: stop it, or give this one its own --state-dir or --store")

func (s *Server) lockFile(path string) error {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return errSecondServer
	}
	s.closers = append(s.closers, lock.Unlock)
	return nil
}

// An advisoryLock keeps a second server out of a PostgreSQL. It lasts only as long as its connection.
type advisoryLock struct {
	db         *sql.DB
	connection *sql.Conn // nil while the lock is not held
}

// ensure takes the lock, unless the connection that holds it is still alive.
func (l *advisoryLock) ensure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
	defer cancel()
	if l.connection != nil && l.connection.PingContext(ctx) == nil {
		return nil
	}
	_ = l.release()
	connection, err := l.db.Conn(ctx)
	if err != nil {
		return err
	}
	l.connection = connection
	var locked bool
	if err = connection.QueryRowContext(ctx, `SELECT pg_try_advisory_lock(7166)`).Scan(&locked); err == nil && !locked {
		err = errSecondServer
	}
	if err != nil {
		_ = l.release()
	}
	return err
}

// keep takes the lock again after a restart of the database. It returns an error if another server was quicker.
func (l *advisoryLock) keep(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
		}
		if err := l.ensure(ctx); errors.Is(err, errSecondServer) { // with any other, the database is down for every server
			return err
		}
	}
}

// release closes the connection for good. If it went back to the pool, it would keep the lock.
func (l *advisoryLock) release() error {
	if l.connection != nil {
		_ = l.connection.Raw(func(any) error { return driver.ErrBadConn })
		l.connection = nil
	}
	return nil
}
