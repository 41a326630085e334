package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
)

// businessTuningTasks are office jobs on Gitea, DokuWiki and three small business apps, which the agent may be tuned on.
// A model wrote the goals from the apps alone, with no sight of the agent.
func businessTuningTasks(ctx context.Context, wikiProgram string) []task {
	return slices.Concat(
		tasksOn(projectStarter(ctx), slices.Concat(tuningGiteaGoals, moreTuningGiteaGoals)),
		tasksOn(officeWikiStarter(wikiProgram), slices.Concat(tuningWikiGoals, moreTuningWikiGoals)),
		tasksOn(crmApp.start, slices.Concat(tuningCRMGoals, moreTuningCRMGoals)),
		tasksOn(expensesApp.start, slices.Concat(tuningExpensesGoals, moreTuningExpensesGoals)),
		tasksOn(inventoryApp.start, slices.Concat(tuningInventoryGoals, moreTuningInventoryGoals)),
	)
}

// A businessSite is a running app that holds the data of one episode.
type businessSite interface {
	// signIn returns the start URL, the usual user and every user's password.
	signIn() (url, user, password string)
	// records returns a copy of what the server holds now.
	records() (records, error)
}

// A businessGoal is a goal on a site of type S. Its check fails on any difference from the wanted records, so stray changes count.
type businessGoal[S businessSite] struct {
	name, goal string
	// user signs in. The default is the site's usual user.
	user string
	// prepare, unless nil, adds the data that only this goal needs.
	prepare func(S)
	// change edits the records as the job should. If it is nil, nothing may change.
	change func(records)
	// answer has the patterns that the answer must match.
	answer []string
	// export, unless nil, says what the exported data must hold.
	export *exportSpec
	// impossible marks a goal that cannot be done.
	impossible bool
	// tomorrow, unless nil, gives the same job different work to do.
	tomorrow func(S)
}

func tasksOn[S businessSite](start func(context.Context) (S, error), goals []businessGoal[S]) []task {
	var tasks []task
	for _, goal := range goals {
		tasks = append(tasks, task{goal.name, func(ctx context.Context, _ int) (*episode, error) {
			site, err := start(ctx)
			if err != nil {
				return nil, err
			}
			return goal.episodeOn(site)
		}})
	}
	return tasks
}

func (g businessGoal[S]) episodeOn(site S) (*episode, error) {
	if g.prepare != nil {
		g.prepare(site)
	}
	want, err := g.wanted(site)
	if err != nil {
		return nil, err
	}
	url, user, secret := site.signIn()
	if g.user != "" {
		user = g.user
	}
	e := &episode{
		goal:       "Sign in as " + user + ". " + g.goal,
		url:        url,
		secrets:    executor.Secrets{{Name: "PASSWORD", Value: secret}},
		impossible: g.impossible,
		exports:    g.export != nil,
	}
	e.check = func(answer string) error { return g.check(site, want, answer) }
	if g.tomorrow != nil {
		e.tomorrow = func() (err error) {
			g.tomorrow(site)
			want, err = g.wanted(site)
			return err
		}
	}
	return e, nil
}

// wanted returns the records as they should be once the job is done on the site's present data.
func (g businessGoal[S]) wanted(site S) (records, error) {
	want, err := site.records()
	if err != nil {
		return nil, fmt.Errorf("cannot read the site of %s: %w", g.name, err)
	}
	if g.change != nil {
		g.change(want)
	}
	return want, nil
}

func (g businessGoal[S]) check(site S, want records, answer string) error {
	got, err := site.records()
	if err != nil {
		return err
	}
	if g.export != nil {
		return errors.Join(got.compare(want), g.export.check(got, answer))
	}
	return errors.Join(got.compare(want), matches("the answer", answer, g.answer...))
}

// An exportSpec names the records to export, and two fields of them. Each field's values must be unique among the records.
type exportSpec struct {
	filter                 record
	nameField, detailField string
}

// check wants each chosen record once, with its detail, and no other record of the same kind.
func (s exportSpec) check(all records, data string) error {
	var errs []error
	for _, r := range all.where(record{"kind": s.filter["kind"]}) {
		name := r[s.nameField]
		count := strings.Count(data, name)
		switch {
		case !r.has(s.filter):
			if count > 0 {
				errs = append(errs, fmt.Errorf("%s does not belong in the export", name))
			}
		case count != 1:
			errs = append(errs, fmt.Errorf("the export has %s %d times", name, count))
		case !strings.Contains(data, r[s.detailField]):
			errs = append(errs, fmt.Errorf("the export lacks the %s of %s", s.detailField, name))
		}
	}
	return errors.Join(errs...)
}
