package server

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file starts a run from one that has ended. The new run has the values that the earlier one had, whatever its recipe's defaults are by now.

// An Origin says what a run was made from, and what has followed it.
type Origin struct {
	Vars map[string]string `json:"vars,omitempty" doc:"The value of each variable, also of those that were left at their default. A password stands as {{name}}."`
	URL  string            `json:"url,omitempty" doc:"Where it started."`

	RecipeVersion  string `json:"recipe_version,omitempty" doc:"Stands for the recipe as this run has it."`
	CurrentVersion string `json:"current_recipe_version,omitempty" doc:"Stands for the recipe as it is now. There is none if it is gone or cannot be read."`

	CanStartAgain bool   `json:"can_start_again,omitempty" doc:"It is a recipe's run, and neither one row of a file nor one that its schedule could not start."`
	Follows       string `json:"follows,omitempty" doc:"The run whose work this one has taken up: a dry run, or one that did not pass."`
	FollowedBy    string `json:"followed_by,omitempty" doc:"The run that has taken up this one's work."`
}

func (s *Server) originOf(r record) Origin {
	_, address := r.shown()
	origin := Origin{URL: address, Follows: r.Follows, FollowedBy: r.FollowedBy, Vars: map[string]string{}}
	vars := allVars(r.Goal)
	known := r.Passwords.with(passwordsIn(agent.Goal{Vars: vars})...)
	for name, value := range known.outOfVars(vars) {
		origin.Vars[name] = s.config.Agent.Browser.Secrets.Plain(known.outOfText(vars)(value))
	}
	if r.Goal.Recipe != nil {
		origin.CanStartAgain = !r.IsRow && r.Refusal == ""
		current, _ := s.config.Recipes.Read(r.Recipe) // it then has no version
		origin.RecipeVersion, origin.CurrentVersion = recipeVersion(r.Goal.Recipe), recipeVersion(current)
	}
	return origin
}

func allVars(goal agent.Goal) map[string]string {
	vars := map[string]string{}
	if goal.Recipe != nil {
		maps.Copy(vars, goal.Recipe.Vars)
	}
	maps.Copy(vars, goal.Vars)
	return vars
}

// recipeVersion is the same for a recipe that was read from its file and from a run's record. It covers the recipes that this one uses.
func recipeVersion(r *recipe.Recipe) string {
	if r == nil {
		return ""
	}
	var plain any
	_ = json.Unmarshal([]byte(encode(r)), &plain) // it was just encoded
	return digest(plain)[:16]
}

// A RecipeChoice says with which text of its recipe a run is started again.
type RecipeChoice struct {
	// Version is that of the run's own recipe, or of that recipe as it is now, which is the default.
	Version string
	// Seen, if set, is the current version that the person was told of. Nothing is started if the recipe has another by now.
	Seen string
}

// Again queues a new run that does all that an ended one was to do. Requests with one key are one run.
func (s *Server) Again(ctx context.Context, id string, choice RecipeChoice, key string) (Summary, error) {
	if key != "" {
		key = "again " + id + " " + key
	}
	return s.startFrom(ctx, id, key, func(_, next *record) error { return s.chooseRecipe(next, choice) })
}

// Retry queues a run that does what one which did not pass has left undone. It reads the site again, and of the loops' items it works
// only on those that were not done. A run is tried again once, so a second request gives the same run.
func (s *Server) Retry(ctx context.Context, id string, choice RecipeChoice) (Summary, error) {
	return s.startFrom(ctx, id, "retry "+id, func(earlier, next *record) error {
		switch {
		case earlier.Goal.Recipe == nil:
			return runs.Conflict.Because("the run has no recipe: resume it, and its model goes on from where it stopped")
		case earlier.Goal.DryRun:
			return runs.Conflict.Because("a dry run has done nothing, so run all of it again")
		case earlier.Run.Status == runs.Passed:
			return runs.Conflict.Because("the run has passed, so there is nothing to try again")
		}
		if err := s.chooseRecipe(next, choice); err != nil {
			return err
		}
		return s.takeUp(ctx, earlier, next)
	})
}

// ForReal queues the real run of a dry run, for just the items that this has shown. A second request gives the same run.
func (s *Server) ForReal(ctx context.Context, id string) (Summary, error) {
	return s.startFrom(ctx, id, "for real "+id, func(earlier, next *record) error {
		switch origin := s.originOf(*earlier); {
		case !earlier.Goal.DryRun:
			return runs.Conflict.Because("this was no dry run")
		case earlier.Goal.Recipe == nil:
			return runs.Conflict.Because("a model would plan this goal anew, so it may not do what the dry run has shown: only a recipe's dry run can be made real")
		case earlier.Run.Status != runs.Passed:
			return runs.Conflict.Because("the dry run did not pass: mend what stopped it, and make a new one")
		case origin.CurrentVersion != origin.RecipeVersion:
			return runs.Conflict.Because("the recipe has changed since the dry run: make a new dry run")
		}
		next.Goal.DryRun, next.Schedule, next.DryRunOf = false, earlier.DryRunOf, ""
		return cmp.Or(s.addressAsSchedule(ctx, next), s.takeUp(ctx, earlier, next))
	})
}

// addressAsSchedule gives a run the webhook and the notices of its schedule, which that schedule's dry run was without.
func (s *Server) addressAsSchedule(ctx context.Context, r *record) error {
	schedule, err := s.schedule(ctx, r.Schedule)
	if _, hasNone := errors.AsType[*runs.Refusal](err); hasNone {
		return nil
	}
	r.Webhook, r.WebhookOn = schedule.Run.Webhook, schedule.Run.WebhookOn
	r.Notify, _ = notice.Parse(schedule.Run.Notify) // they were checked when the schedule was saved
	return err
}

// chooseRecipe gives a copied goal the chosen recipe, and keeps the value of each variable.
func (s *Server) chooseRecipe(r *record, choice RecipeChoice) error {
	own := r.Goal.Recipe
	if own == nil {
		return nil
	}
	current, err := s.config.Recipes.Read(r.Recipe)
	switch {
	case choice.Seen != "" && choice.Seen != recipeVersion(current):
		return errRecipeChanged
	case choice.Version == recipeVersion(own):
		return nil
	case err != nil:
		return runs.Conflict.Because("the recipe cannot be read as it is now: %v", err)
	case choice.Version != "" && choice.Version != recipeVersion(current):
		return errRecipeChanged
	}
	vars := allVars(r.Goal)
	for _, name := range slices.Sorted(maps.Keys(own.Vars)) {
		byDefault, isKept := current.Vars[name]
		if !isKept {
			return runs.Conflict.Because("the recipe no longer has the variable %q, so it cannot run with this run's values: start it anew, or choose the recipe as it was", name)
		}
		if _, wasGiven := r.Goal.Vars[name]; !wasGiven && byDefault == vars[name] {
			delete(vars, name)
		}
	}
	r.Goal.Recipe, r.Goal.Vars = current, vars
	return nil
}

var errRecipeChanged = runs.Conflict.Because("the recipe has changed since you looked, so nothing was started: choose which one to run")

// takeUp has the next run do only the work that the earlier one has left, and ties the two together.
func (s *Server) takeUp(ctx context.Context, earlier, next *record) error {
	if earlier.FollowedBy != "" {
		return runs.Conflict.Because("the run %s has taken up this run's work already", earlier.FollowedBy)
	}
	stored, err := agent.Load(ctx, s.config.Agent, earlier.RunID)
	switch {
	case errors.Is(err, graph.ErrNotFound):
		result, err := s.latestResult(ctx, *earlier)
		if err != nil || result.Steps > 0 {
			return cmp.Or(err, runs.Conflict.Because("the run has been pruned, so what it has done is no longer known: start a new one"))
		}
		next.Goal.ItemsOf, next.Goal.Retries = earlier.Goal.ItemsOf, earlier.Goal.Retries // it never began
	case err != nil:
		return err
	case earlier.Goal.DryRun || earlier.Goal.ItemsOf != "" || len(stored.Items) > 0:
		next.Goal.ItemsOf = earlier.RunID
	default:
		next.Goal.Retries = earlier.RunID
	}
	earlier.FollowedBy, next.Follows = next.RunID, earlier.RunID
	return nil
}

// startFrom queues a copy of a run that has ended, once prepare has changed it. If an earlier request had the same key, it returns that one's run.
func (s *Server) startFrom(ctx context.Context, id, key string, prepare func(earlier, next *record) error) (Summary, error) {
	s.scheduling.Lock() // the earlier run is not resumed meanwhile, and its schedule starts no other
	defer s.scheduling.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	storedKey := sql.NullString{String: digest(key), Valid: key != ""}
	started, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE request_key = $1`, storedKey)
	if err != nil {
		return Summary{}, err
	}
	if len(started) > 0 {
		return started[0].summary(), nil
	}

	earlier, err := s.record(ctx, id)
	if err != nil {
		return Summary{}, err
	}
	if !earlier.Run.Status.HasEnded() {
		return Summary{}, runs.Conflict.Because("the run has not ended")
	}
	if earlier.Refusal != "" {
		return Summary{}, runs.Conflict.Because("this run never began: mend its job, and run that")
	}
	if earlier.IsRow {
		return Summary{}, runs.Conflict.Because("the run is one row of a file: start that file again, which knows the rows that are done")
	}
	next := earlier.copied()
	if err := prepare(&earlier, &next); err != nil {
		return Summary{}, err
	}
	next.Goal.Settings = s.config.Settings
	if next.Goal.Recording, err = s.needsRecording(ctx, next); err != nil {
		return Summary{}, err
	}
	known, err := s.knownPasswords(ctx, next.Recipe, next.Goal)
	if err != nil {
		return Summary{}, err
	}
	s.addPasswords(&next, known)
	if err := cmp.Or(s.checkGoal(next.Goal), s.checkNoOverlap(ctx, next), s.checkRoom(ctx)); err != nil {
		return Summary{}, err
	}
	err = database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if err := update(ctx, tx, earlier); err != nil {
			return err
		}
		return insert(ctx, tx, next, storedKey)
	})
	s.queue.Added()
	return next.summary(), err
}

// copied returns the record of a new run with the same request.
func (r record) copied() record {
	r.RunID, r.Run, r.Follows, r.FollowedBy = runid.New(), runs.Run{Status: runs.Queued}, "", ""
	r.Goal.RunID, r.Goal.ItemsOf, r.Goal.Retries = r.RunID, "", ""
	r.WebhookUsed, r.WebhookProblem, r.HasKeptSignIn = false, "", false
	r.Created = time.Now().UTC()
	r.Updated = r.Created
	return r
}
