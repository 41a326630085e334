package server

import (
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	cron "github.com/netresearch/go-cron"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

// A timetable says when a schedule is due.
type timetable struct {
	times cron.Schedule
	zone  *time.Location
}

// cronParser takes L for a month's last day, and MON#1 for its first Monday. As in Unix, a day fits if either its date or its weekday does.
var cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
	cron.DowOrDom | cron.DomL | cron.DomW | cron.DowNth | cron.DowLast)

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
	interval, isInterval := strings.CutPrefix(text, "@every ")
	length, unreadable := time.ParseDuration(interval)
	if isInterval && unreadable == nil && length < time.Second {
		return timetable{}, runs.Invalid.Because("@every takes at least 1s")
	}
	times, err := cronParser.Parse(text)
	if err != nil {
		return timetable{}, runs.Invalid.Because(`cron takes minute, hour, day, month and weekday, as in "0 7 * * 1-5", or such as "@daily" and "@every 10m": %v`, err)
	}
	t := timetable{times, zone}
	if t.after(time.Now()).IsZero() {
		return timetable{}, runs.Invalid.Because("the time %q never comes", text)
	}
	return t, nil
}

// after returns the first time that is due after a moment.
// A time of day is due once on each of its days, also where the clocks skip it or show it twice.
func (t timetable) after(moment time.Time) time.Time {
	const everyHour = 1<<24 - 1
	fields, hasFields := t.times.(*cron.SpecSchedule)
	if !hasFields || fields.Hour&everyHour == everyHour {
		return t.times.Next(moment.In(t.zone)).UTC()
	}
	// The search goes by the clock's face, where no hour is missing or doubled. It begins early, since a skipped time is due late.
	const longestSkip = 2 * time.Hour
	face := clockFace(moment.In(t.zone)).Add(-longestSkip)
	for {
		face = t.times.Next(face)
		if face.IsZero() {
			return time.Time{}
		}
		if due := firstMomentAt(face, t.zone); due.After(moment) {
			return due
		}
	}
}

// clockFace returns the time in UTC at which a clock shows the same as it does at t.
func clockFace(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// firstMomentAt returns when a zone's clocks first show a time. If they skip from 02:00 to 03:00, it returns 03:30 for 02:30.
// [time.Date] would be free to choose either side of the change.
func firstMomentAt(face time.Time, zone *time.Location) time.Time {
	withOffsetOf := func(day time.Time) time.Time {
		_, offset := day.In(zone).Zone()
		return face.Add(-time.Duration(offset) * time.Second)
	}
	shows := func(moment time.Time) bool { return clockFace(moment.In(zone)).Equal(face) }
	byOldOffset, byNewOffset := withOffsetOf(face.AddDate(0, 0, -1)), withOffsetOf(face.AddDate(0, 0, 1))
	if !shows(byOldOffset) && shows(byNewOffset) {
		return byNewOffset
	}
	return byOldOffset
}
