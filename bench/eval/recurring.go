package main

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor"
)

// recurringTuningGoals are the goals that the agent may be tuned on.
var recurringTuningGoals = slices.Concat(recurringRedmineGoals, recurringGiteaGoals, recurringWikiGoals, recurringAppGoals)

// recurringTasks are the jobs that a back office does again and again. A model wrote them from the apps alone, with no sight of the agent.
// The held-out half is only for measuring: whoever tunes the agent must not read recurring_heldout.go.
func recurringTasks(ctx context.Context, wikiProgram string, goals []recurringGoal) []task {
	start := recurringStarter(ctx, wikiProgram)
	var tasks []task
	for _, goal := range goals {
		tasks = append(tasks, task{goal.name, func(ctx context.Context, _ int) (*episode, error) {
			site, err := start(ctx, goal.app())
			if err != nil {
				return nil, err
			}
			return goal.episodeOn(site)
		}})
	}
	return tasks
}

// A recurringGoal is a job that an agent does today, and that its recipe must do tomorrow on other data.
type recurringGoal struct {
	// name starts with the name of the goal's app and a hyphen.
	name, goal      string
	today, tomorrow workday
	// job edits the records as the job should. If it is nil, nothing may change.
	job func(all records, vars record)
	// report, unless nil, says what the agent must find out.
	report func(all records, vars record) report
}

// A workday is what a job meets on one day.
type workday struct {
	// vars fill each {{name}} in the goal.
	vars record
	// data, unless nil, edits the records before the job. Tomorrow's starts from what today's job left.
	data func(records)
	// due is how many records the job changes, or how many rows it reports. It is stated apart from the job, so that a test can compare the two.
	due int
}

// An editableSite is a site whose data a goal can set.
type editableSite interface {
	// signIn returns the start URL, the user and the password.
	signIn() (url, user, password string)
	// records returns a copy of what the server holds now.
	records() (records, error)
	// save changes one record on the server. A new record has no before, and a deleted record has no after.
	save(key string, before, after record) error
}

func (g recurringGoal) episodeOn(site editableSite) (*episode, error) {
	url, user, secret := site.signIn()
	e := &episode{goal: "Sign in as " + user + ". " + g.goal, url: url, secrets: executor.Secrets{{Name: "PASSWORD", Value: secret}}}
	var want records
	var wantedReport report
	begin := func(day workday) (err error) {
		e.vars = day.vars
		if err := edit(site, day.data); err != nil {
			return err
		}
		if want, err = site.records(); err != nil {
			return err
		}
		if g.report != nil {
			wantedReport = g.report(want, day.vars).following(wantedReport)
			e.checkReport = wantedReport.check
		}
		if g.job != nil {
			g.job(want, day.vars)
		}
		return nil
	}
	e.check = func(string) error {
		got, err := site.records()
		if err != nil {
			return err
		}
		return got.compare(want)
	}
	e.tomorrow = func() error { return begin(g.tomorrow) }
	return e, begin(g.today)
}

// edit makes on the server the changes that a function makes to a copy of its records.
func edit(site editableSite, change func(records)) error {
	if change == nil {
		return nil
	}
	before, err := site.records()
	if err != nil {
		return err
	}
	after := before.clone()
	change(after)
	var errs []error
	for _, key := range changedKeys(before, after) {
		errs = append(errs, site.save(key, before[key], after[key]))
	}
	return errors.Join(errs...)
}

// changedKeys returns the keys of the records that differ, in an order in which they can be saved:
// an issue comes after the milestone that it names, and issue 10 after issue 9.
func changedKeys(before, after records) []string {
	stage := map[string]int{"issue": 1, "time entry": 2}
	keys := slices.DeleteFunc(keysOfBoth(before, after), func(key string) bool { return maps.Equal(before[key], after[key]) })
	slices.SortStableFunc(keys, func(a, b string) int {
		return cmp.Or(cmp.Compare(stage[after[a]["kind"]], stage[after[b]["kind"]]), cmp.Compare(len(a), len(b)))
	})
	return keys
}

func (all records) clone() records {
	copied := records{}
	for key, r := range all {
		copied[key] = maps.Clone(r)
	}
	return copied
}
