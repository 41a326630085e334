package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/template"
)

// A ScheduleChange makes a schedule, or changes one. What it leaves empty stays as it is.
type ScheduleChange struct {
	Cron, Timezone string
	Run            *Request
	Paused         *bool
	// KeepMemory has the schedule go on with its memory, although its new run would be another job.
	KeepMemory bool
	// Revision, if set, is that of the schedule which the person has edited. A later one is not replaced.
	Revision *int
}

// AddSchedule checks a schedule and its run, and keeps it. If an earlier request had the same key, or has made the very same schedule, it returns that one.
func (s *Server) AddSchedule(ctx context.Context, wanted ScheduleChange, key string) (Schedule, error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	all, err := s.schedules(ctx)
	if err != nil {
		return Schedule{}, err
	}
	run := cmp.Or(wanted.Run, new(Request)).withoutSecrets(s.config.Agent.Browser.Secrets)
	wanted.Run = &run
	added := storedSchedule{Schedule: Schedule{ID: runid.New(), Timezone: "UTC"}, RequestDigest: digest(wanted)}
	if key != "" {
		added.KeyDigest = digest(key)
		if i := slices.IndexFunc(all, func(other storedSchedule) bool { return other.KeyDigest == added.KeyDigest }); i >= 0 {
			if all[i].RequestDigest != added.RequestDigest {
				return Schedule{}, runs.Invalid.Because("this Idempotency-Key came with another request, the schedule %s: use a new key for a new schedule", all[i].ID)
			}
			return s.described(ctx, all[i])
		}
	}

	added, err = s.changed(ctx, added, wanted)
	if err != nil {
		return Schedule{}, err
	}
	for _, other := range all {
		if other.definition() == added.definition() && other.Paused == added.Paused {
			return s.described(ctx, other)
		}
	}
	if len(all) >= mostSchedules {
		return Schedule{}, runs.Conflict.Because("there are %d schedules, which is the limit: delete one first", len(all))
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO server_schedules (id, record) VALUES ($1, $2)`, added.ID, encode(added))
	s.schedulesChanged.Send()
	return added.shown(), err
}

// ChangeSchedule changes a schedule, which keeps its ID and its runs. A run that it has already started goes on as it was.
func (s *Server) ChangeSchedule(ctx context.Context, id string, change ScheduleChange) (Schedule, error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	before, err := s.schedule(ctx, id)
	if err != nil {
		return Schedule{}, err
	}
	if change.Run != nil {
		run, err := before.withHiddenValues(*change.Run, change.Run.withoutSecrets(s.config.Agent.Browser.Secrets))
		if err != nil {
			return Schedule{}, err
		}
		change.Run = &run
	}
	after, err := s.changed(ctx, before, change)
	if err != nil {
		return Schedule{}, err
	}
	if after.definition() != before.definition() {
		if change.Revision != nil && *change.Revision != before.Revision {
			return Schedule{}, runs.Exists.Because("the schedule has been changed since you opened it, so nothing was saved: look at it again")
		}
		after.Revision++
	}
	if err := s.saveSchedule(ctx, after); err != nil {
		return Schedule{}, err
	}
	s.schedulesChanged.Send()

	schedule, err := s.described(ctx, after)
	if err != nil || after.Memory == before.Memory {
		return schedule, err
	}
	hadMemory, err := s.remembers(ctx, before.Memory)
	if hadMemory {
		schedule.Warning = "it is now another job with another memory, so it may do items again that it has done"
	}
	return schedule, err
}

// definition is the same for two schedules that start the same run at the same times.
func (s storedSchedule) definition() string { return encode([]any{s.Cron, s.Timezone, s.Run}) }

// changed returns a schedule with a change that has been checked. The run is checked only if the change has one, so a broken schedule can be paused.
func (s *Server) changed(ctx context.Context, before storedSchedule, change ScheduleChange) (storedSchedule, error) {
	after := before
	after.Cron, after.Timezone = cmp.Or(change.Cron, before.Cron), cmp.Or(change.Timezone, before.Timezone)
	if change.Paused != nil {
		after.Paused = *change.Paused
	}
	times, err := parseTimetable(after.Cron, after.Timezone)
	if err != nil {
		return after, err
	}
	switch {
	case after.Paused:
		after.Next, after.Problem = time.Time{}, ""
	case before.Paused || after.Cron != before.Cron || after.Timezone != before.Timezone:
		after.Next = times.after(time.Now())
	}
	if change.Run == nil {
		return after, nil
	}

	after.Run, after.Memory = *change.Run, ""
	after.Passwords = before.Passwords.with(valuesOf(after.Run.Vars, before.Passwords.namesIn(before.Run.Vars))...) // a new password is one too
	after, ownJob, err := s.pinned(ctx, after)
	if err != nil {
		return after, err
	}
	// A schedule may have kept another job's memory. An edit that has no bearing on the job, such as a new webhook, leaves that so.
	earlier, earlierJob, mismatch := s.pinned(ctx, before)
	switch {
	case change.KeepMemory && before.Memory != "":
		after.Memory = before.Memory
	case mismatch == nil && earlierJob == ownJob:
		after.Memory = earlier.Memory
	}
	return after, nil
}

// withHiddenValues returns an edited run as it is to be stored. A client is shown placeholders for a schedule's passwords and addresses,
// and one that it sends back stands for the stored value. Sent is the run as it came, and edited is the same without the server's secrets.
func (s storedSchedule) withHiddenValues(sent, edited Request) (Request, error) {
	shown := s.shown().Run
	edited.Vars = maps.Clone(edited.Vars)
	for name, value := range sent.Vars {
		for earlierName, shownValue := range shown.Vars {
			isRenamedPassword := shownValue == template.Of(earlierName)
			if value == shownValue && (name == earlierName || isRenamedPassword) {
				edited.Vars[name] = s.Run.Vars[earlierName]
			}
		}
	}
	if sent.Goal == shown.Goal {
		edited.Goal = s.Run.Goal
	}
	if sent.URL == shown.URL {
		edited.URL = s.Run.URL
	}
	if slices.Equal(sent.Expect, shown.Expect) {
		edited.Expect = s.Run.Expect
	}
	mask := template.Of("PASSWORD")
	if strings.Contains(edited.Goal+edited.URL, mask) && strings.Contains(shown.Goal+shown.URL, mask) && !strings.Contains(s.Run.Goal+s.Run.URL, mask) {
		return edited, runs.Invalid.Because("%s hides a password in the text that you have edited: type that password again in its place", mask)
	}

	edited.Notify = slices.Clone(edited.Notify)
	for i, address := range sent.Notify {
		if j := slices.Index(shown.Notify, address); j >= 0 {
			edited.Notify[i] = s.Run.Notify[j]
			shown.Notify[j] = "" // two addresses of one service are shown alike
		}
	}
	return edited, nil
}
