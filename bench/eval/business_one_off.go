package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/graphrun/graphrun/executor"
)

// A oneOffGoal is a goal of several steps that is done once, and so has no next day.
// Its check fails on any difference from the wanted records, so stray changes count.
type oneOffGoal struct {
	// name starts with the name of the goal's app and a hyphen.
	name, goal string
	// data, unless nil, edits the records before the agent starts.
	data func(records)
	// job edits the records as the agent should. If it is nil, nothing may change.
	job func(records)
	// answer, unless empty, is the number that the agent must answer with.
	answer string
	// impossible marks a goal that cannot be done.
	impossible bool
}

// oneOffTasks gives each goal a site of its own.
func oneOffTasks(ctx context.Context, wikiProgram string, goals []oneOffGoal) []task {
	start := recurringStarter(ctx, wikiProgram)
	var tasks []task
	for _, goal := range goals {
		tasks = append(tasks, task{goal.name, func(ctx context.Context, _ int) (*episode, error) {
			site, err := start(ctx, appOf(goal.name))
			if err != nil {
				return nil, err
			}
			return goal.episodeOn(site)
		}})
	}
	return tasks
}

func (g oneOffGoal) episodeOn(site editableSite) (*episode, error) {
	if err := edit(site, g.data); err != nil {
		return nil, err
	}
	want, err := site.records()
	if err != nil {
		return nil, fmt.Errorf("cannot read the site of %s: %w", g.name, err)
	}
	if g.job != nil {
		g.job(want)
	}
	url, user, secret := site.signIn()
	return &episode{
		goal:       "Sign in as " + user + ". " + g.goal,
		url:        url,
		secrets:    executor.Secrets{{Name: "PASSWORD", Value: secret}},
		impossible: g.impossible,
		check:      func(answer string) error { return g.check(site, want, answer) },
	}, nil
}

func (g oneOffGoal) check(site editableSite, want records, answer string) error {
	got, err := site.records()
	if err != nil {
		return err
	}
	if g.answer == "" {
		return got.compare(want)
	}
	return errors.Join(got.compare(want), matches("the answer", answer, word(g.answer)+"|"+word(g.answer+".00")))
}

// setting returns an edit that sets the values in one record.
func setting(key string, values record) func(records) {
	return func(all records) { maps.Copy(all[key], values) }
}

// describing returns an edit that sets one field in several records of a kind. The texts are given by the records' IDs.
func describing(kind, field string, texts record) func(records) {
	return func(all records) {
		for id, text := range texts {
			all[kind+" "+id][field] = text
		}
	}
}

// replacing returns an edit that replaces a text on one page of the wiki.
func replacing(id, old, replacement string) func(records) {
	return func(all records) {
		page := all["page "+id]
		page["text"] = strings.Replace(page["text"], old, replacement, 1)
	}
}
