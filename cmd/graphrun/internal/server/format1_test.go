package server

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARecordOfFormatOneIsConvertedAsItIsRead(t *testing.T) {
	const question, since = `"question":{"kind":"approve","text":"","key":"k"}`, `"2026-01-01T12:00:00Z"`
	for old, want := range map[string]string{
		`"status":"passed","notified":"passed "`:                                  `"status":"passed"`,
		`"status":"needs_human_review","reason":"signed out"`:                     `"status":"escalated","reason":"signed out"`,
		`"status":"needs_human_review","notified":"x",` + question:                `"status":"parked","notified":"approve k",` + question,
		`"status":"paused","pause_wanted":true,` + question:                       `"status":"held_asking",` + question,
		`"status":"paused","pause_wanted":true,"steering":["Go"]`:                 `"status":"paused","steering":["Go"]`,
		`"status":"running","pause_wanted":true`:                                  `"status":"pausing"`,
		`"status":"running","cancel_wanted":true`:                                 `"status":"cancelling"`,
		`"status":"queued","pause_wanted":true,"go_on":{}`:                        `"status":"queued_to_pause","next":{}`,
		`"status":"queued","go_on":{"question":"q","reply":{}}`:                   `"status":"queued","reply":{"question":"q"}`,
		`"status":"running","go_on":{"reply":{"yes":true},"since":` + since + `}`: `"status":"running","next":{"reply":{"yes":true}},"checkpoint":` + since,
	} {
		var r, again record
		require.NoError(t, json.Unmarshal([]byte(`{"run_id":"one","goal":"Greet Ann",`+old+`}`), &r))
		assert.JSONEq(t, "{"+want+"}", encode(r.Run), old)
		assert.Equal(t, "Greet Ann", r.summary().Goal)
		require.NoError(t, json.Unmarshal([]byte(encode(r)), &again))
		assert.Equal(t, r, again)
	}
}
