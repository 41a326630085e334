package agent

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/agent/internal/verdict"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Verdict says whether a recipe does what a run did.
type Verdict string

// The verdicts of a [Proof].
const (
	// Proven means that the replay passed, made the run's changes and no others, got the same files and read the same data.
	Proven Verdict = "proven"
	// Disproven means that the replay failed, or did something else than the run.
	Disproven Verdict = "disproven"
	// Unproven means that the run has no recording, or that the replay needed an answer which the recording lacks.
	Unproven Verdict = "unproven"
)

// A Proof is what came of replaying a recipe against a run's recording.
type Proof struct {
	Verdict Verdict `json:"verdict"`
	// Reason says in a sentence or two why the recipe is not proven.
	Reason string `json:"reason,omitempty"`
	// Replay is the replay's result. It is empty if there was no recording. Its downloads are names, since the files are not kept.
	Replay Result `json:"replay,omitzero"`

	// state is the replay's last one, with the run's passwords still in it. lastPage is the view of the page that it ended on.
	state    nodes.State
	lastPage string
}

// Prove replays a recipe against the recording of a stored run, with that run's variables and start address, and compares the two.
//
// The replay has a fresh browser context and the recording's clock. No request leaves the browser, no model and no custom
// tool is called, nobody is asked, and nothing is stored. A secret that the config does not have gets a made-up value.
// The config's Policy judges the replay's calls, since a recipe that it refuses would not run.
// A recipe that is not proven is a Proof, and no error. The error says that there is no such run, or that the browser failed.
func Prove(ctx context.Context, config Config, runID string, r *recipe.Recipe) (Proof, error) {
	stored, err := Load(ctx, config, runID)
	if err != nil {
		return Proof{}, err
	}
	return stored.prove(ctx, config, r)
}

// prove is [Prove] for a run that has been loaded. It reads the run's recording only for the first proof.
func (s *Stored) prove(ctx context.Context, config Config, r *recipe.Recipe) (Proof, error) {
	if s.recording == nil {
		store, err := config.openStore(ctx)
		if err != nil {
			return Proof{}, err
		}
		kept, err := (&recordingLog{ctx: ctx, store: store, run: s.RunID}).read()
		if err == nil {
			s.jobAsFound, err = store.jobAsFoundBy(ctx, *s)
		}
		_ = store.close() // nothing was written
		if err != nil {
			return Proof{Verdict: Unproven, Reason: fmt.Sprintf("The run's recording cannot be read: %v.", err)}, ctx.Err()
		}
		s.recording = &kept
	}
	return recordedRun{goal: s.header.Goal, state: s.state, secrets: s.header.Secrets, recording: *s.recording, job: s.jobAsFound}.prove(ctx, config, r)
}

// A recordedRun is a run, or a person's session, with its recording.
type recordedRun struct {
	goal  Goal
	state nodes.State
	// secrets are the names of the secrets that it had.
	secrets   []string
	recording recording.Recording
	job       jobAsFound
}

func (run recordedRun) prove(ctx context.Context, config Config, r *recipe.Recipe) (Proof, error) {
	switch {
	case run.recording.IsOverLimit:
		return Proof{Verdict: Unproven, Reason: fmt.Sprintf("The run's recording grew beyond its limit of %d MB, and was not kept.", recording.Limit>>20)}, nil
	case run.recording.Start == nil:
		return Proof{Verdict: Unproven, Reason: "The run has no recording of what the site answered."}, nil
	}
	downloads, err := os.MkdirTemp("", "graphrun-proof-")
	if err != nil {
		return Proof{}, err
	}
	defer os.RemoveAll(downloads)

	secrets, hidden := run.secretsFor(r, config.Browser.Secrets)
	undone, turnedDown := undoneIn(run.state), recorder.TurnedDown(run.state.Ledger)
	optional := maps.Clone(undone)
	maps.Copy(optional, turnedDown)
	standIn := recording.NewStandIn(&run.recording, recording.Replay{
		Undone: optional, Autosaves: verdict.Autosaves(run.state), Secrets: hidden, Given: run.givenTexts(r),
	})
	replaying := run.replayConfig(config, standIn)
	replaying.Browser.Secrets, replaying.Browser.DownloadDir = secrets, downloads
	proof, err := run.replay(ctx, replaying, r)
	if err != nil || proof.Verdict != "" {
		return proof, err
	}

	for _, id := range slices.Concat(run.state.Memo.SignIns.Changes, recorder.SignInChanges(run.state.Ledger)) {
		turnedDown[id] = true // a replay signs in only as often as it is asked to
	}
	found, reason := verdict.Reach(verdict.Facts{
		Run: run.state, Replay: proof.state, Outcome: standIn.Outcome(), StatesData: r.Data != nil,
		UndoneInRun: undone, TurnedDown: turnedDown, UndoneInReplay: undoneIn(proof.state), IsSameFile: standIn.IsSameFile,
	})
	proof.Verdict, proof.Reason = Verdict(found), newConcealer(run.goal, run.state, run.secrets).text(reason)
	return proof, nil
}

// replayConfig takes of the caller's config only its policy, and what it takes to start a browser and to read pages as the run did.
func (run recordedRun) replayConfig(config Config, standIn *recording.StandIn) Config {
	browser, start := config.Browser, run.recording.Start
	return Config{
		Policy:      config.Policy,
		Approval:    nodes.Approval{Mode: nodes.Auto, Safe: config.Approval.Safe, Ask: inPersonsPlace(standIn)},
		ContextSize: config.ContextSize, ViewBudget: config.ViewBudget,
		Browser: executor.Config{
			BrowserPath: browser.BrowserPath, CacheDir: browser.CacheDir, Within: browser.Within, Args: browser.Args, Logger: browser.Logger,
			AllowDomains: browser.AllowDomains, AllowEval: browser.AllowEval, Vision: browser.Vision, BlockMedia: browser.BlockMedia, Files: browser.Files,
			SearchURLs: slices.DeleteFunc(slices.Clone(browser.SearchURLs), func(engine string) bool { return !strings.Contains(engine, "%s") }),
			Locale:     start.Locale, Timezone: start.Timezone, Storage: standIn.Storage(),
			Tools: recordedTools(standIn, run.recording.Results, browser.Tools), StandIn: standIn,
		},
	}
}

// replay returns a proof with no verdict yet, unless the recipe cannot even start.
func (run recordedRun) replay(ctx context.Context, config Config, r *recipe.Recipe) (Proof, error) {
	goal, err := run.goalFor(r).completed(config.Browser.Secrets)
	if err != nil {
		return Proof{Verdict: Disproven, Reason: fmt.Sprintf("It cannot start: %v.", err)}, nil
	}
	var proof Proof
	proof.Replay, err = withRunner(ctx, config, goal.RunID, func(runner *runner) (Result, error) {
		runner.proving = &proving{runner: runner, today: run.today(), job: run.job, items: run.state.Items}
		runner.Extend = runner.proving.extend
		result, err := runner.start(ctx, goal)
		proof.state, proof.lastPage = runner.state, runner.proving.lastPage
		return result, err
	})
	proof.Replay.RunID, proof.Replay.Downloads = "", baseNames(proof.Replay.Downloads)
	return proof, err
}

// today returns the day that the run's expressions had.
func (run recordedRun) today() string {
	start := run.recording.Start
	zone, err := time.LoadLocation(cmp.Or(start.Timezone, "Local"))
	if err != nil {
		zone = time.Local
	}
	return cmp.Or(run.state.Memo.Today, start.Time.In(zone).Format(time.DateOnly))
}

// goalFor returns the goal that replays a recipe as the run was started.
func (run recordedRun) goalFor(r *recipe.Recipe) Goal {
	goal := Goal{Recipe: r, Vars: map[string]string{}, Schema: run.goal.Schema, Timezone: run.goal.Timezone}
	for name := range r.Vars {
		if value, isGiven := run.goal.Vars[name]; isGiven {
			goal.Vars[name] = value
		}
	}
	// A recipe may start on a later page than its run did. One for another host, such as the live site's, starts where the run did.
	if weburl.Origin(goal.Recipe.URL) != weburl.Origin(run.goal.start()) && !strings.Contains(weburl.Origin(r.URL), "{{") {
		goal.URL = run.goal.start()
	}
	return goal
}

// secretsFor returns the secrets of the replay's browser, and the same values under the names that the recording hides them by.
// A password that the run typed is a secret in its recipe, and the run's state still has its value.
func (run recordedRun) secretsFor(r *recipe.Recipe, given executor.Secrets) (secrets executor.Secrets, hidden []recording.Secret) {
	names := slices.Concat(run.secrets, r.Secrets)
	slices.Sort(names)
	passwords := newConcealer(run.goal, run.state, run.secrets).values
	for _, name := range slices.Compact(names) {
		if password, isRunsOwn := passwords[name]; isRunsOwn {
			secrets = append(secrets, executor.Secret{Name: name, Value: password})
			continue
		}
		value := cmp.Or(run.recording.StandIns[name], recording.MadeUp(recording.Secret{Name: name}))
		if i := slices.IndexFunc(given, func(s executor.Secret) bool { return s.Name == name }); i >= 0 {
			value = given[i].Value
		}
		secrets, hidden = append(secrets, executor.Secret{Name: name, Value: value}), append(hidden, recording.Secret{Name: name, Value: value})
	}
	for place, password := range run.state.Memo.Secrets.Passwords {
		hidden = append(hidden, recording.Secret{Name: recording.TypedPassword(place), Value: password})
	}
	return secrets, hidden
}

// givenTexts returns all that the run's calls were given, and all that the recipe has written in it.
func (run recordedRun) givenTexts(r *recipe.Recipe) []string {
	given := []any{run.goal.start(), run.goal.Vars, r.URL, r.Vars}
	for _, entry := range run.state.Ledger {
		for _, call := range entry.Calls {
			given = append(given, call.Args)
		}
	}
	for _, part := range append(r.SignIns(), r) {
		for _, step := range part.StepsWithUsed() {
			given = append(given, step.Args, step.URLs)
		}
	}
	texts := map[string]bool{}
	shape.Rewrite(shape.Decode(shape.Encode(given)), func(text string) string {
		texts[text] = true
		return text
	})
	return slices.Sorted(maps.Keys(texts))
}

// undoneIn returns the IDs of the changes that were mistakes, and of those that took them back.
func undoneIn(s nodes.State) map[string]bool { return recorder.Undone(s.Goal, s.Ledger) }
