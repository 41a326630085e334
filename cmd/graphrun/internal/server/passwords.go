package server

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/template"
)

// passwords are the values in a request that are known to be passwords. The request keeps them, since its run
// must type them. Whatever the server shows of it, or can find it by, has a placeholder such as {{pw}} in their place.
type passwords []string

// passwordsIn returns those that are known before any run: a variable that is called a password, or that stands in for a recipe's secret.
func passwordsIn(goal agent.Goal) (found passwords) {
	for name, value := range goal.Vars {
		if conceal.IsPasswordName(name) || goal.Recipe != nil && slices.Contains(goal.Recipe.Secrets, name) {
			found = found.with(value)
		}
	}
	return found
}

// passwordNames returns the variables of a recipe that any of its runs has typed into a password field.
func (s *Server) passwordNames(ctx context.Context, recipe string) ([]string, error) {
	return database.Column(ctx, s.db, `SELECT name FROM server_password_names WHERE recipe = $1`, s.recipeName(recipe))
}

// knownPasswords adds to passwordsIn the values of the variables that earlier runs of the goal's recipe have found to be passwords.
func (s *Server) knownPasswords(ctx context.Context, recipe string, goal agent.Goal) (passwords, error) {
	names, err := s.passwordNames(ctx, recipe)
	return passwordsIn(goal).with(valuesOf(goal.Vars, names)...), err
}

// namesIn returns the variables whose values are passwords.
func (p passwords) namesIn(vars map[string]string) (names []string) {
	for name, value := range vars {
		if slices.Contains(p, value) {
			names = append(names, name)
		}
	}
	return names
}

func (p passwords) with(values ...string) passwords {
	for _, value := range values {
		if value != "" && !slices.Contains(p, value) {
			p = append(slices.Clip(p), value)
		}
	}
	return p
}

// outOfVars returns a request's variables with a placeholder for each password.
func (p passwords) outOfVars(vars map[string]string) map[string]string {
	shown := maps.Clone(vars)
	for name, value := range vars {
		if slices.Contains(p, value) {
			shown[name] = template.Of(name)
		}
	}
	return shown
}

// outOfText returns a function that takes the passwords out of a text about the request that has these variables.
func (p passwords) outOfText(vars map[string]string) func(string) string {
	var masks []conceal.Password
	for _, value := range p {
		masks = append(masks, conceal.Password{Value: value, Mask: template.Of("PASSWORD")})
	}
	var others []string
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if i := slices.Index(p, vars[name]); i >= 0 {
			masks[i].Mask = template.Of(name)
		} else {
			others = append(others, vars[name])
		}
	}
	return conceal.Replacer(masks, others)
}

// shown returns the run's goal and address, with its variables' values but without its passwords.
func (r record) shown() (text, address string) {
	goal, clean := r.Goal, r.Passwords.outOfText(r.Goal.Vars)
	goal.Vars = r.Passwords.outOfVars(goal.Vars)
	text, address = filled(goal)
	return clean(text), clean(address)
}

// addPasswords has a run's record conceal these values from now on.
func (s *Server) addPasswords(r *record, values []string) {
	r.Passwords = r.Passwords.with(values...)
	text, _ := r.shown()
	r.ShownGoal = s.config.Agent.Browser.Secrets.Plain(text)
}

// valuesOf returns those of the variables with these names.
func valuesOf(vars map[string]string, names []string) (values []string) {
	for _, name := range names {
		values = append(values, vars[name])
	}
	return values
}

// notePasswords stores, with a run and with its schedule, the texts that the run has typed into password fields. It needs the lock.
func (s *Server) notePasswords(ctx context.Context, r *record, typed []string) error {
	if len(r.Passwords.with(typed...)) == len(r.Passwords) {
		return nil
	}
	s.addPasswords(r, typed)
	err := s.updateSchedule(ctx, cmp.Or(r.Schedule, r.DryRunOf), func(schedule *storedSchedule) {
		for _, value := range r.Passwords {
			// A password that the run has made up is another one each time, and is not in the schedule.
			if strings.Contains(encode(schedule.Run), strings.Trim(encode(value), `"`)) {
				schedule.Passwords = schedule.Passwords.with(value)
			}
		}
	})
	if err != nil {
		return err
	}
	if _, err := s.db.ExecContext(ctx, `UPDATE server_runs SET words = $2, record = $3 WHERE id = $1`, r.RunID, r.words(), encode(r)); err != nil {
		return err
	}
	return s.notePasswordNames(ctx, r.Recipe, passwords(typed).namesIn(r.Goal.Vars))
}

// notePasswordNames has these variables count as passwords in all of a recipe's schedules, files of rows and later runs. It needs the lock.
func (s *Server) notePasswordNames(ctx context.Context, recipe string, names []string) error {
	if recipe == "" || len(names) == 0 {
		return nil
	}
	recipe = s.recipeName(recipe)
	for _, name := range names {
		if _, err := s.db.ExecContext(ctx, `INSERT INTO server_password_names (recipe, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, recipe, name); err != nil {
			return err
		}
	}
	all, err := s.schedules(ctx)
	for _, schedule := range all {
		if s.recipeName(schedule.Run.Recipe) == recipe {
			err = errors.Join(err, s.updateSchedule(ctx, schedule.ID, func(stored *storedSchedule) {
				stored.Passwords = stored.Passwords.with(valuesOf(stored.Run.Vars, names)...)
			}))
		}
	}
	return err
}

// shown returns a schedule without its passwords.
func (s storedSchedule) shown() Schedule {
	run := &s.Run
	known := s.Passwords.with(passwordsIn(agent.Goal{Vars: run.Vars})...)
	clean := known.outOfText(run.Vars)
	run.Goal, run.URL, run.Expect, run.Vars = clean(run.Goal), clean(run.URL), conceal.Rewrite(run.Expect, clean), known.outOfVars(run.Vars)
	run.Notify = shownAddresses(run.Notify)
	return s.Schedule
}
