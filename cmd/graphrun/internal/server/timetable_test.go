package server

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATimeOfDayIsDueOnceADayWhenTheClocksChange(t *testing.T) {
	times, err := parseTimetable(" 30 2  * * * ", "Europe/Berlin")
	require.NoError(t, err)
	for _, month := range []time.Month{time.March, time.October} {
		moment := time.Date(2030, month, 20, 12, 0, 0, 0, time.UTC)
		for day := 21; day <= 31; day++ {
			moment = times.after(moment)
			assert.Equal(t, day, moment.In(times.zone).Day())
		}
	}
	assert.Equal(t, "2030-07-01T00:30:00Z", times.after(time.Date(2030, 6, 30, 12, 0, 0, 0, time.UTC)).Format(time.RFC3339))
}

func TestATimetableThatCannotBeKeptIsRefused(t *testing.T) {
	for text, message := range map[string]string{
		"0 0 30 2 *": "never comes", "@every 10ms": "at least 1s", "@every -1h": "at least 1s", "TZ=UTC": "as timezone", "0 0 7 * * *": "cron takes", "": "cron takes",
	} {
		_, err := parseTimetable(text, "UTC")
		assert.ErrorContains(t, err, message, text)
	}
	_, err := parseTimetable("@daily", "Berlin")
	assert.ErrorContains(t, err, "Europe/Berlin")
}

func TestSundayIsAlsoTheSeventhDay(t *testing.T) {
	saturdayNoon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	for _, cron := range []string{"0 7 * * 7", "0 7 * * 5-7", "0 7 * * 3,7"} {
		times, err := parseTimetable(cron, "UTC")
		require.NoError(t, err)
		assert.Equal(t, time.Sunday, times.after(saturdayNoon).Weekday(), cron)
	}
}
