package cause_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/cause"
)

func TestAStoredCauseIsReadUnderTodaysName(t *testing.T) {
	for stored, want := range map[string]cause.Cause{
		`{"kind": "dry_run"}`:                        {Kind: cause.Denied},
		`{"kind": "denied"}`:                         {Kind: cause.Denied},
		`{"kind": "read_only", "subject": "/items"}`: cause.ReadOnly.About("/items"),
		`{"kind": "of_a_later_release"}`:             {Kind: "of_a_later_release"},
	} {
		var read cause.Cause
		require.NoError(t, json.Unmarshal([]byte(stored), &read))
		assert.Equal(t, want, read, stored)
	}
}
