package server

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/pgtest"
)

func TestAServerWhoseLockEndedWithItsConnectionTakesItAgainOrStops(t *testing.T) {
	address := pgtest.Start(t)
	open := func() (*Server, error) {
		return Open(t.Context(), Config{Agent: agent.Config{StateDir: t.TempDir()}, Postgres: address, WebhookSecret: "secret", Log: slog.New(slog.DiscardHandler)})
	}
	first, err := open()
	require.NoError(t, err)
	defer first.Close()
	endLocksConnection := func() { // as a restart of the database does
		_, err := first.db.ExecContext(t.Context(), `SELECT pg_terminate_backend(pid, 30000) FROM pg_locks WHERE locktype = 'advisory'`)
		require.NoError(t, err)
	}

	endLocksConnection()
	require.NoError(t, first.lock.ensure(t.Context()))
	_, err = open()
	require.ErrorIs(t, err, errSecondServer)

	endLocksConnection()
	second, err := open()
	require.NoError(t, err)
	defer second.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	assert.ErrorIs(t, first.Work(ctx), errSecondServer)
}
