package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file keeps a schedule the same job while its recipe is edited, and says so when it cannot be.

// pinned checks a schedule against its recipe as that is now, and returns it with a value of its own for each variable, and with its memory.
// OwnJob is the job that its run would be without the schedule.
func (s *Server) pinned(ctx context.Context, schedule storedSchedule) (_ storedSchedule, ownJob string, _ error) {
	goal, err := s.goalOf(schedule.Run)
	if err != nil {
		return schedule, "", err
	}
	if goal.Recipe != nil {
		vars := Request{Vars: goal.Recipe.Vars}.withoutSecrets(s.config.Agent.Browser.Secrets).Vars
		maps.Copy(vars, schedule.Run.Vars)
		schedule.Run.Vars, goal.Vars = vars, vars
	}
	known, err := s.knownPasswords(ctx, schedule.Run.Recipe, goal)
	if err != nil {
		return schedule, "", err
	}
	schedule.Passwords = schedule.Passwords.with(known...)

	ownJob, err = s.jobOf(ctx, goal)
	site := weburl.Origin(startOf(goal))
	// On another site, item 7 may be another item. A goal gets its recipe's job once it has been saved, so it follows its own job too.
	hasOtherSite := site != schedule.Site
	isUnusedGoal := false
	if err == nil && goal.Recipe == nil && schedule.Memory != ownJob {
		var remembers bool
		remembers, err = s.remembers(ctx, schedule.Memory)
		isUnusedGoal = !remembers
	}
	if schedule.Memory == "" || hasOtherSite || isUnusedGoal {
		schedule.Memory, schedule.Site = ownJob, site
	}
	return schedule, ownJob, err
}

// jobOf returns the name of a stored goal's job. It has none if it needs a secret that only a fleet's workers have.
func (s *Server) jobOf(ctx context.Context, goal agent.Goal) (string, error) {
	config := s.config.Agent
	goal = asGiven(goal, config.Browser.Secrets)
	name, err := agent.JobOf(ctx, config, goal)
	if s.config.IsFleet && cause.Of(err).Kind == cause.MissingSecret || errors.Is(err, graph.ErrNoMemory) {
		return "", nil
	}
	return name, err
}

// pinSchedules pins the schedules of an earlier release, before anybody can edit their recipes. One that does not fit its recipe stays as it is.
func (s *Server) pinSchedules(ctx context.Context) error {
	all, err := s.schedules(ctx)
	for _, schedule := range all {
		if schedule.Memory != "" {
			continue
		}
		if pinned, _, mismatch := s.pinned(ctx, schedule); mismatch == nil {
			err = errors.Join(err, s.saveSchedule(ctx, pinned))
		}
	}
	return err
}

// warningFor says what is wrong between a schedule and its recipe. It returns "" if nothing is.
func (s *Server) warningFor(ctx context.Context, schedule storedSchedule) (string, error) {
	goal, err := s.goalOf(schedule.Run)
	if err != nil {
		return "its runs will fail, since " + schedule.mismatch(goal, err), nil
	}
	site := weburl.Origin(startOf(goal))
	if site == schedule.Site || schedule.Run.Job != "" {
		return "", nil
	}
	remembers, err := s.remembers(ctx, schedule.Memory)
	if !remembers {
		return "", err
	}
	return fmt.Sprintf("the recipe now starts at %s and not at %s, so the job will begin a new memory and may do items again", site, schedule.Site), nil
}

// mismatch puts into words why goalOf has refused a schedule's run.
func (s storedSchedule) mismatch(goal agent.Goal, refusal error) string {
	if lost := s.lostVars(goal.Recipe); len(lost) > 0 {
		return fmt.Sprintf(`the recipe has no variable "%s" any more: edit the job, or put that variable back`, strings.Join(lost, `" or "`))
	}
	return s.Passwords.outOfText(s.Run.Vars)(refusal.Error())
}

// lostVars returns the schedule's variables that its recipe does not have.
func (s storedSchedule) lostVars(r *recipe.Recipe) []string {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.Run.Vars)), func(name string) bool {
		_, isKnown := r.Vars[name]
		return isKnown || slices.Contains(r.Secrets, name)
	})
}

// scheduleWarnings returns a sentence for each schedule that no longer fits a recipe which has just been saved.
func (s *Server) scheduleWarnings(ctx context.Context, saved string) (warnings []string, _ error) {
	all, err := s.schedules(ctx)
	if err != nil {
		return nil, err
	}
	for _, schedule := range all {
		if schedule.Run.Recipe == "" || !s.runsRecipe(schedule, saved) {
			continue
		}
		warning, err := s.warningFor(ctx, schedule)
		if err != nil {
			return nil, err
		}
		if warning != "" {
			warnings = append(warnings, fmt.Sprintf("The job %q has a schedule, and %s.", schedule.title(), warning))
		}
	}
	return warnings, nil
}

// runsRecipe reports whether a schedule runs the recipe of a name, or may do so through another one.
func (s *Server) runsRecipe(schedule storedSchedule, name string) bool {
	if s.recipeName(schedule.Run.Recipe) == s.recipeName(name) {
		return true
	}
	r, unreadable := s.config.Recipes.Read(schedule.Run.Recipe)
	if unreadable != nil {
		return strings.Contains(unreadable.Error(), s.recipeName(name)+".y")
	}
	return slices.ContainsFunc(r.StepsWithUsed(), func(step recipe.Step) bool { return step.Use != "" && recipe.NameOf(step.Use) == s.recipeName(name) })
}
