// Package recorder writes the draft of a recipe from the ledger of a run that passed. All of it is pure functions.
//
// It first takes the wrong turns out of the ledger (detours.go, loops.go), and makes a step of each call that is left
// (trail.go, steps.go). A step gets a target that holds on another day (target.go), and says what it did (did.go).
// The steps that signed in become a sign_in (sign_in.go).
// A loop or a condition is kept as it was written (program.go), and a recipe that a model had to finish grows
// a branch (graft.go). Last it looks for values that hold only today (pins.go), for other reasons to warn (warnings.go),
// and for a difference between the recipe and its goal that a model should look at (mirror.go).
package recorder

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Run is what a run was given, and how it ended.
type Run struct {
	Goal, URL string // with their placeholders
	Vars      map[string]string
	Expect    []string
	Schema    json.RawMessage
	IsSecret  func(name string) bool
	Replayed  *recipe.Recipe // if the run was a replay
	nodes.State
	// Changes are all that the run made, with their keys. The ledger lacks those that left after their call had ended.
	Changes []executor.Change
	// WrittenAnswer and WrittenData are the result before its expressions were filled in. PageQuotes are the quotes that only the last page had.
	WrittenAnswer string
	WrittenData   json.RawMessage
	PageQuotes    []string
	// Pages are the views that the model was shown, the latest last.
	Pages []string
	// KeepsSignInSteps leaves the steps that signed in among the others.
	KeepsSignInSteps bool
}

// A Draft is a recipe as code has written it.
type Draft struct {
	*recipe.Recipe
	// Warnings say where a replay may not do what its reader expects.
	Warnings []string
	// Suspects are the texts of the day's data that it looks for, and that the goal does not name. See [Pins].
	Suspects []string
}

type recorder struct {
	Run
	values       generalise.Run
	start        string // the start address as it was opened
	itemsByFrame map[int]json.RawMessage
	itemNames    []string // what the loops so far call their items
	isProgram    bool     // a step has been made with a list, a condition or an expression
}

// Record returns the draft of a run's recipe.
func Record(run Run) (Draft, error) {
	draft, err := recordOrGraft(run)
	if err != nil {
		return Draft{}, err
	}
	if err := Keep(run.Replayed, draft.Recipe); err != nil {
		return Draft{}, fmt.Errorf("the recipe is left as it was, since %w, and the model's work has no place for that", err)
	}
	return draft, nil
}

func recordOrGraft(run Run) (Draft, error) {
	run.Ledger = withLateChanges(run.Ledger, run.Changes)
	if run.Replayed != nil && hasLogic(run.Replayed) {
		return graft(run)
	}
	r := newRecorder(run)
	made, steps := r.record()
	r.declareNames(made)
	return Draft{made, r.warnings(made, steps), r.suspects(steps)}, nil
}

func (r *recorder) record() (*recipe.Recipe, []step) {
	r.Ledger = withoutDetours(r.goal(), withoutFailedLoops(r.Ledger))
	run := r.Run
	split := r.withoutSignIns(r.trail())
	steps := split.steps
	r.markOpened(split.start, steps)
	made := &recipe.Recipe{
		Version: recipe.FormatVersion, Goal: r.values.Text(run.Goal), URL: split.url, SignIn: split.signIns,
		Vars: maps.Clone(run.Vars), Steps: []recipe.Step{}, Schema: shape.Decode(run.Schema),
	}
	if r.Replayed != nil {
		made.SignIn, made.Files = r.Replayed.SignIn, r.Replayed.Files
	}
	for _, s := range steps {
		made.Steps = append(made.Steps, s.Step)
	}
	made.Answer = r.text(r.WrittenAnswer)
	unused := slices.DeleteFunc(slices.Sorted(maps.Keys(run.Vars)), made.Uses)
	r.addChecks(made, unused)
	made.Checks = slices.DeleteFunc(made.Checks, split.isAboutSignIn)
	if made.Data = shape.Rewrite(shape.Decode(r.WrittenData), r.text); made.Data == nil {
		made.Data = r.data()
	}
	return made, steps
}

func newRecorder(run Run) *recorder {
	r := &recorder{Run: run, values: generalise.Run{Vars: run.Vars}}
	for _, entry := range run.Ledger {
		for _, call := range entry.Calls {
			r.values = r.values.Keeping(run.Goal, textsOf([]any{call.Args["text"], call.Args["fields"]}))
		}
	}
	for _, e := range run.Extracted {
		if text, ok := shape.Decode(e.Data).(string); ok && text != "" {
			r.values.Read = append(r.values.Read, text)
		}
	}
	r.start, _ = weburl.CutUser(template.Fill(run.URL, run.Vars, template.Verbatim))
	if site := weburl.Origin(r.start); strings.Contains(r.start, "://") && !comesBackTo(site, run.Ledger) {
		r.values.Site = site
	}
	return r
}

// comesBackTo reports whether a run has opened an address of a site from another site, or a loop of it may do so for its next item.
// Its recipe then needs whole addresses, since one that starts with / is on whatever site the page is on.
func comesBackTo(site string, ledger []nodes.Entry) bool {
	isElsewhere := func(address string) bool { return strings.HasPrefix(address, "http") && weburl.Origin(address) != site }
	for _, entry := range ledger {
		for _, call := range entry.Calls {
			address, _ := call.Args["url"].(string)
			if weburl.Origin(address) == site && isElsewhere(call.From) || isOfItem(entry) && isElsewhere(call.URL) {
				return true
			}
		}
	}
	return false
}

// goal returns the goal with the values of its variables.
func (r Run) goal() string { return template.Fill(r.Goal, r.Vars, template.Verbatim) }

// addChecks adds what the user expected and what the model quoted. A variable that no step uses stays out of the quotes,
// or a replay would take another value, act on the recorded one, and only then fail.
func (r *recorder) addChecks(made *recipe.Recipe, unused []string) {
	add := func(check string) {
		if check != "" && !slices.Contains(made.Checks, check) {
			made.Checks = append(made.Checks, check)
		}
	}
	plainChecks := len(made.Steps)
	for plainChecks > 0 && isPlainCheck(made.Steps[plainChecks-1]) {
		plainChecks--
	}
	for _, step := range made.Steps[plainChecks:] {
		add(step.Check.Text)
	}
	made.Steps = made.Steps[:plainChecks]
	for _, text := range r.Expect {
		add(r.values.Text(text))
	}

	values := r.values
	values.Vars = maps.Clone(values.Vars)
	maps.DeleteFunc(values.Vars, func(name, _ string) bool { return slices.Contains(unused, name) })
	if n := len(made.Steps); n > 0 && made.Steps[n-1].ForEach != "" {
		r.checkEachItem(&made.Steps[n-1], values) // the last page is another one each day
		return
	}
	// Where a step is held to its own change, a count or a pager's text would prove nothing more, and may differ tomorrow.
	all := made.AllSteps()
	isHeld := slices.ContainsFunc(all, func(s recipe.Step) bool { return s.Did != nil && (len(s.Did.Sends) > 0 || s.Did.File) })
	for _, quote := range r.PageQuotes {
		check := values.Check(quote)
		isSaid := slices.ContainsFunc(all, func(s recipe.Step) bool {
			return s.Did != nil && (s.Did.Message == check || s.Did.File && strings.HasPrefix(quote, "downloaded "))
		})
		if !isSaid && (!isHeld || !isCount(quote) || values.HasVariable(check)) {
			add(check)
		}
	}
	for _, quote := range r.Verified {
		if text, gone := sight.Unlabel(quote); gone {
			made.Steps = append(made.Steps, recipe.Step{Check: &executor.Condition{TextGone: goneText(values, text)}})
		}
	}
}

// isCount reports whether a text has more numbers than words, as "1-44 of 44" has.
func isCount(text string) bool {
	return len(digits.FindAllString(text, -1)) > len(letters.FindAllString(text, -1))
}

var digits, letters = regexp.MustCompile(`\pN+`), regexp.MustCompile(`\pL+`)

func isPlainCheck(s recipe.Step) bool {
	return s.Check != nil && s.When == "" && s.Otherwise == "" && *s.Check == executor.Condition{Text: s.Check.Text}
}

// goneText keeps of a row only the cell with a variable. Its other cells would be missing for any other value, and so prove nothing.
func goneText(values generalise.Run, text string) string {
	text = values.Shown(text)
	pieces := cells.Split(text)
	if i := slices.IndexFunc(pieces, values.HasVariable); i >= 0 {
		return pieces[i]
	}
	return text
}

// declareNames lists the secrets. Any other {{name}} was a page's own text, and becomes a variable that holds just that.
func (r *recorder) declareNames(made *recipe.Recipe) {
	known := []string{expression.Today}
	for _, s := range made.AllSteps() {
		known = append(known, s.As)
		if s.ForEach != "" {
			known = append(known, expression.Item, planner.Task{ForEach: s.ForEach}.WithItemNamed(nil).ItemName)
		}
	}
	known = slices.AppendSeq(known, maps.Keys(made.Vars))
	if r.Replayed != nil { // its names have been checked, and some may come from a recipe that it uses
		for _, p := range template.All(strings.Join(textsOf(r.Replayed), "\n")) {
			known = append(known, p.Body)
		}
	}
	own := *made
	own.Files = nil
	shape.Rewrite(shape.Decode(shape.Encode(own)), func(text string) string {
		for _, p := range template.All(text) {
			_, isVariable := made.Vars[p.Body]
			switch {
			case isVariable || slices.Contains(made.Secrets, p.Body):
			case p.Kind != template.Name && p.Kind != template.Other:
			case r.IsSecret(p.Body):
				made.Secrets = append(made.Secrets, p.Body)
			case slices.Contains(known, p.Body) || expression.Mentions(p.Body, known) || p.String() == template.AllRead:
			default:
				made.Vars = maps.Collect(maps.All(made.Vars))
				made.Vars[p.Body] = p.String()
			}
		}
		return text
	})
}
