package recorder

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/loopbody"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

func (r *recorder) warnings(made *recipe.Recipe, steps []step) (warnings []string) {
	for i, s := range steps {
		if s.warning != "" {
			warnings = append(warnings, fmt.Sprintf("step %d %s", i+1, s.warning))
		}
	}
	return append(warnings, Review(made, r.Run)...)
}

// Review returns the warnings on a recipe for a run, whoever has written it.
func Review(made *recipe.Recipe, r Run) (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Vars)) {
		if !made.Uses(name) {
			warnings = append(warnings, fmt.Sprintf("no step uses %s, so a replay refuses another value", template.Of(name)))
		}
	}
	warnings = append(warnings, missingLogic(made, r.Goal, onlyReads(r))...)
	if r.Replayed != nil && countBranches(made) < countBranches(r.Replayed) {
		warnings = append(warnings, "it has fewer loops and conditions than the recipe that was replayed")
	}
	for _, name := range unusedReads(made) {
		warnings = append(warnings, fmt.Sprintf("%q is read and no step depends on it, so a replay does the same whatever it says: add a check with expr, or a when", name))
	}
	asks := func(c nodes.CallRecord) bool { return c.Tool == askUser }
	if slices.ContainsFunc(r.Ledger, func(e nodes.Entry) bool { return slices.ContainsFunc(e.Calls, asks) }) {
		warnings = append(warnings, "a person was asked something; a replay asks nothing, and does as they answered this time")
	}
	return warnings
}

// missingLogic finds the parts of a goal that a model can meet by looking at today's page, and that then leave no trace in its steps.
func missingLogic(made *recipe.Recipe, goal string, onlyReads bool) (missing []string) {
	goal = inQuotes.ReplaceAllString(goal, "")
	if saysAll.MatchString(goal) && !takesAll(made, onlyReads) {
		missing = append(missing, "the goal says all or every, and the recipe has no loop: a replay acts on what this run acted on, whatever matches then")
	}
	decides := func(s recipe.Step) bool {
		return s.When+s.ForEach != "" || s.Otherwise != "" || s.Check != nil && s.Check.Expr != ""
	}
	if saysIf.MatchString(goal) && !onlyReads && !slices.ContainsFunc(made.AllSteps(), decides) {
		missing = append(missing, "the goal has a condition, and the recipe tests none: a replay makes the choice that this run made, whatever the page says then")
	}
	return missing
}

var (
	inQuotes = regexp.MustCompile(`"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」`)
	saysIf   = regexp.MustCompile(`(?i)(^|[^\pL])(if|unless|when|otherwise|except|provided|in case|not yet|already|wenn|falls|sofern|außer|sonst|si|sauf|sinon|a menos que|salvo|caso|a meno che|tenzij|indien|jeśli|если|иначе|eğer)($|[^\pL])|如果|除非|否则|場合|なければ|경우|않으면`)
)

// Shortfalls returns what a model may be able to mend in a recipe that is right for today, beyond its [Pins].
func Shortfalls(made *recipe.Recipe, run Run) (shortfalls []string) {
	shortfalls = missingLogic(made, run.Goal, onlyReads(run))
	for i, s := range made.AllSteps() {
		if s.Retrieve != "" && len(s.Links)+len(s.URLs) == 0 {
			shortfalls = append(shortfalls, fmt.Sprintf("step %d needs a model each time: read its data with read_ steps if the page has it as it is", i+1))
		}
	}
	if made.Schema != nil && made.Data == nil {
		shortfalls = append(shortfalls, "it has a schema and no data, so a replay needs a model to shape its result")
	}
	return shortfalls
}

func countBranches(made *recipe.Recipe) int {
	return len(slices.DeleteFunc(made.AllSteps(), func(s recipe.Step) bool { return s.ForEach+s.When == "" }))
}

const askUser = loopbody.AskUser

var saysAll = regexp.MustCompile(`(?i)(^|[^\pL])(all|every|each|alle|jede[nmrs]?|tous|toutes|chaque|todos|todas|cada|tutti|tutte|ogni|все|всех|кажд\pL+)($|[^\pL])|所有|全部|每|すべて|모든`)

// takesAll reports whether a replay works on however many items there are that day.
// A recipe that changes something must use the list that it reads, since a read after its work says nothing of that work.
func takesAll(made *recipe.Recipe, onlyReads bool) bool {
	steps := made.AllSteps()
	acts := func(s recipe.Step) bool { return executor.TraitsOf(s.Tool).Commits && s.Tool != "" }
	for i, s := range steps {
		readsAll := s.Args["next"] != nil || s.Whole
		isResult := onlyReads && !slices.ContainsFunc(steps[i:], acts)
		isUsed := s.As != "" && (&recipe.Recipe{Steps: steps[i+1:]}).Uses(s.As)
		if s.ForEach != "" || readsAll && (isResult || isUsed) {
			return true
		}
	}
	return false
}

// unusedReads returns the names of the values that were read before something was done, and that nothing uses.
func unusedReads(made *recipe.Recipe) (names []string) {
	steps := made.AllSteps()
	sets := func(s recipe.Step) bool {
		return s.Risky || slices.Contains([]string{"browser_type", "browser_select_option"}, s.Tool)
	}
	submits := func(s recipe.Step) bool {
		return s.Tool == "browser_click" && (s.Target == nil || s.Target.Role != "link") || s.Args["submit"] == true
	}
	for i, s := range steps {
		later := steps[i+1:]
		readsOn := len(later) > 0 && executor.TraitsOf(later[len(later)-1].Tool).Reads && !slices.ContainsFunc(later, func(s recipe.Step) bool { return s.Risky })
		acts := slices.ContainsFunc(later, sets) || slices.ContainsFunc(later, submits)
		inProgram := recipe.Recipe{Steps: later, Checks: made.Checks}
		name := s.As
		if name == "" && executor.TraitsOf(s.Tool).Reads {
			name = s.Description
		}
		if name != "" && acts && !readsOn && !inProgram.Uses(name) && !strings.Contains(string(shape.Encode(later)), "item."+name) {
			names = append(names, name)
		}
	}
	return names
}
