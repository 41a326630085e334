package server

import (
	"strings"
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

func TestATimetableIsDueAtTheseTimes(t *testing.T) {
	for _, c := range []struct{ cron, zone, from, due string }{
		{"30 2 * * *", "America/New_York", "2027-03-13 12:00", "03-14 03:30 -04, 03-15 02:30 -04"},
		{"15,45 2 * * *", "America/New_York", "2027-03-13 12:00", "03-14 03:15 -04, 03-14 03:45 -04, 03-15 02:15 -04"},
		{"30 1 * * *", "America/New_York", "2027-11-06 12:00", "11-07 01:30 -04, 11-08 01:30 -05"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-30 12:00", "10-31 02:30 +02, 11-01 02:30 +01"},
		{"30 * * * *", "America/New_York", "2027-11-07 00:45", "11-07 01:30 -04, 11-07 01:30 -05, 11-07 02:30 -05"},
		{"30 * * * *", "America/New_York", "2027-03-14 00:45", "03-14 01:30 -05, 03-14 03:30 -04, 03-14 04:30 -04"},
		{"@daily", "America/Santiago", "2027-09-03 12:00", "09-04 00:00 -04, 09-05 01:00 -03, 09-06 00:00 -03"},
		{"@daily", "America/Santiago", "2027-04-02 12:00", "04-03 00:00 -03, 04-04 00:00 -04, 04-05 00:00 -04"},
		{"0 * * * SUN", "America/Santiago", "2027-09-03 12:00", "09-05 01:00 -03, 09-05 02:00 -03"},
		{"0 7 * * SAT-SUN", "UTC", "2027-01-01 12:00", "01-02 07:00 +00, 01-03 07:00 +00, 01-09 07:00 +00"},
		{"0 7 * * 7", "UTC", "2027-01-01 12:00", "01-03 07:00 +00, 01-10 07:00 +00"},
		{"0 7 * * 5-7", "UTC", "2027-01-01 12:00", "01-02 07:00 +00, 01-03 07:00 +00, 01-08 07:00 +00"},
		{"0 7 * * 3,7", "UTC", "2027-01-01 12:00", "01-03 07:00 +00, 01-06 07:00 +00"},
		{"0 7 L * *", "UTC", "2028-01-01 12:00", "01-31 07:00 +00, 02-29 07:00 +00, 03-31 07:00 +00"},
		{"0 7 * * MON#1", "UTC", "2027-01-01 12:00", "01-04 07:00 +00, 02-01 07:00 +00"},
		{"0 7 5 * MON", "UTC", "2027-01-01 12:00", "01-04 07:00 +00, 01-05 07:00 +00, 01-11 07:00 +00"},
		{"0 7 */10 * MON", "UTC", "2027-01-01 12:00", "01-04 07:00 +00, 01-11 07:00 +00, 01-18 07:00 +00, 01-21 07:00 +00"},
		{"@every 90m", "UTC", "2027-01-01 12:00", "01-01 13:30 +00"},
	} {
		times, err := parseTimetable(c.cron, c.zone)
		require.NoError(t, err, c.cron)
		moment, err := time.ParseInLocation("2006-01-02 15:04", c.from, times.zone)
		require.NoError(t, err)
		for due := range strings.SplitSeq(c.due, ", ") {
			moment = times.after(moment)
			assert.Equal(t, due, moment.In(times.zone).Format("01-02 15:04 -07"), "%s in %s", c.cron, c.zone)
		}
	}
}
