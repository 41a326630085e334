package server

import (
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"github.com/robfig/cron/v3"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

// A timetable says when a schedule is due.
type timetable struct {
	times cron.Schedule
	zone  *time.Location
}

// parseTimetable takes five fields of cron, or such as @daily and @every 10m. No zone means UTC.
func parseTimetable(text, zoneName string) (timetable, error) {
	text = strings.Join(strings.Fields(text), " ")
	zone, err := time.LoadLocation(zoneName)
	if err != nil {
		return timetable{}, runs.Invalid.Because("there is no timezone %q: give one such as Europe/Berlin or UTC", zoneName)
	}
	if strings.Contains(text, "TZ=") {
		return timetable{}, runs.Invalid.Because("give the zone as timezone, and not in cron")
	}
	times, err := cron.ParseStandard(withSundayAsZero(text))
	if err != nil {
		return timetable{}, runs.Invalid.Because(`cron takes minute, hour, day, month and weekday, as in "0 7 * * 1-5", or such as "@daily" and "@every 10m": %v`, err)
	}
	interval, isInterval := strings.CutPrefix(text, "@every ")
	length, _ := time.ParseDuration(interval)
	if isInterval && length < time.Second {
		return timetable{}, runs.Invalid.Because("@every takes at least 1s")
	}
	t := timetable{times, zone}
	if t.after(time.Now()).IsZero() {
		return timetable{}, runs.Invalid.Because("the time %q never comes", text)
	}
	return t, nil
}

// withSundayAsZero rewrites the weekday 7, which most crons take and the library does not.
func withSundayAsZero(text string) string {
	fields := strings.Fields(text)
	if len(fields) != 5 {
		return text
	}
	days := strings.Split(fields[4], ",")
	for i, day := range days {
		if from, isRange := strings.CutSuffix(day, "-7"); isRange {
			days[i] = from + "-6,0"
		} else if day == "7" {
			days[i] = "0"
		}
	}
	return strings.Join(fields[:4], " ") + " " + strings.Join(days, ",")
}

// after returns the first time that is due after a moment.
// A time of day is due once on each of its days, also where the clocks skip it or show it twice.
func (t timetable) after(moment time.Time) time.Time {
	const everyHour = 1<<24 - 1
	fields, hasFields := t.times.(*cron.SpecSchedule)
	if !hasFields || fields.Hour&everyHour == everyHour {
		return t.times.Next(moment.In(t.zone)).UTC()
	}
	onTheClock := sameClockIn(time.UTC, moment.In(t.zone)) // where no hour is missing or doubled
	for {
		onTheClock = t.times.Next(onTheClock)
		if onTheClock.IsZero() {
			return time.Time{}
		}
		due := sameClockIn(t.zone, onTheClock)
		if due.After(moment) {
			return due.UTC()
		}
	}
}

func sameClockIn(zone *time.Location, t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}
