package service

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/conceal"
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
	order, clean := r.Order, r.Passwords.outOfText(r.Order.Vars)
	order.Vars = r.Passwords.outOfVars(order.Vars)
	text, address = filled(order)
	return clean(text), clean(address)
}

// addPasswords has a run's record conceal these values from now on.
func (s *Service) addPasswords(r *record, values []string) {
	r.Passwords = r.Passwords.with(values...)
	text, _ := r.shown()
	r.Goal = s.config.Agent.Browser.Secrets.Plain(text)
}

// notePasswords tells a run's record, and its schedule, of the texts and the variables that the run has typed into password fields.
func (s *Service) notePasswords(ctx context.Context, id string, typed, variables []string) error {
	r, err := s.record(ctx, id)
	known := r.Passwords.with(typed...)
	for _, name := range variables {
		known = known.with(r.Order.Vars[name])
	}
	if err != nil || len(known) == len(r.Passwords) {
		return err
	}
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	r, err = s.change(ctx, id, func(r *record) error {
		s.addPasswords(r, known)
		return nil
	})
	if err != nil {
		return err
	}
	schedules, err := decodeAll[storedSchedule](ctx, s, `SELECT record FROM server_schedules WHERE id = $1`, r.Schedule)
	if err != nil || len(schedules) == 0 {
		return err
	}
	// A password that the run has made up is another one each time, and is not in the schedule.
	schedule := schedules[0]
	for _, value := range r.Passwords {
		if strings.Contains(encode(schedule.Run), strings.Trim(encode(value), `"`)) {
			schedule.Passwords = schedule.Passwords.with(value)
		}
	}
	return s.saveSchedule(ctx, schedule)
}

// shown returns a schedule without its passwords.
func (s storedSchedule) shown() Schedule {
	run := &s.Run
	known := s.Passwords.with(passwordsIn(agent.Goal{Vars: run.Vars})...)
	clean := known.outOfText(run.Vars)
	run.Goal, run.URL, run.Expect, run.Vars = clean(run.Goal), clean(run.URL), conceal.Rewrite(run.Expect, clean), known.outOfVars(run.Vars)
	return s.Schedule
}
