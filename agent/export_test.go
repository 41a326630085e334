package agent

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// StoredNames returns the names of all the runs and parts in a store.
func StoredNames(t *testing.T, config Config) []string {
	store, err := config.openStore(t.Context())
	require.NoError(t, err)
	defer store.close() //nolint:errcheck // nothing was written
	names, err := store.Runs(t.Context())
	require.NoError(t, err)
	return names
}

// RecordingText returns all that a run's recording has, unpacked.
func RecordingText(t *testing.T, config Config, runID string) string {
	store, err := config.openStore(t.Context())
	require.NoError(t, err)
	defer store.close() //nolint:errcheck // nothing was written
	kept, err := (&recordingLog{ctx: t.Context(), store: store, run: runID}).read()
	require.NoError(t, err)
	text, err := json.Marshal(kept)
	require.NoError(t, err)
	for _, exchange := range kept.Exchanges {
		text = append(append(text, '\n'), exchange.Body...)
	}
	for _, body := range kept.Bodies {
		text = append(append(text, '\n'), body...)
	}
	return string(text)
}

// MoveRecordingTo makes a run's recording one that began at another time.
func MoveRecordingTo(t *testing.T, config Config, runID string, start time.Time) {
	store, err := config.openStore(t.Context())
	require.NoError(t, err)
	defer store.close() //nolint:errcheck // every write has been synced
	log := &recordingLog{ctx: t.Context(), store: store, run: runID}
	kept, err := log.read()
	require.NoError(t, err)
	kept.Start.Time = start
	require.NoError(t, log.Clear())
	require.NoError(t, log.Append(&kept))
}
