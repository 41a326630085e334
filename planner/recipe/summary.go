package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// Summary returns a few lines that say what a replay reads, what it changes and what it needs.
// Any warnings come last, and each starts with "warning: ".
func (r *Recipe) Summary() []string {
	r = r.Upgraded()
	steps := r.place(r.Steps, "", new(int))
	lines := slices.Concat(linesOfReads(steps), linesOfChanges(steps), r.linesOfNeeds())
	if r.Notify != "" {
		lines = append(lines, "Notifies: when "+words.OneLine(r.Notify))
	}
	for _, warning := range r.warnings(steps) {
		lines = append(lines, "warning: "+warning)
	}
	return lines
}

// A placedStep is a step with its number, and with the loops and conditions around it in words.
type placedStep struct {
	Step
	number int
	under  string // such as ", for each of tickets", or ", in add.yaml, from step 2"
}

func (r *Recipe) place(steps []Step, under string, last *int) (placed []placedStep) {
	for _, s := range steps {
		*last++
		inLoop := under + after(", for each of ", s.ForEach) + after(", once for each ", s.Once)
		inBranch := inLoop + after(", when ", s.When)
		placed = append(placed, placedStep{s, *last, inBranch})
		if used := r.Files[s.Use]; used != nil {
			for _, inner := range used.place(used.Steps, "", new(int)) {
				inner.under += fmt.Sprintf(", in %s, from step %d%s", s.Use, *last, inBranch)
				placed = append(placed, inner)
			}
		}
		placed = append(placed, r.place(s.Steps, inBranch, last)...)
		placed = append(placed, r.place(s.Else, inLoop+", unless "+s.When, last)...)
	}
	return placed
}

func (s placedStep) where() string { return fmt.Sprintf("(step %d%s)", s.number, s.under) }

func linesOfReads(steps []placedStep) (lines []string) {
	for _, s := range steps {
		if s.reads() {
			what := cmp.Or(s.As, s.Description, s.Retrieve, s.describeSource(), s.Tool)
			lines = append(lines, "Reads: "+words.OneLine(what)+" "+s.where())
		}
		if s.getsFile() {
			lines = append(lines, "Downloads: "+cmp.Or(s.SaveAs, "a file")+" "+s.where())
		}
	}
	if len(lines) == 0 {
		return []string{"Reads: nothing"}
	}
	return lines
}

// linesOfChanges goes by what each step sent when it was recorded. Of a step that does not say, only its kind is known.
func linesOfChanges(steps []placedStep) (lines []string) {
	for _, s := range steps {
		did := cmp.Or(s.Did, &Did{})
		if operations := slices.Concat(did.Sends, did.MaySend); len(operations) > 0 {
			lines = append(lines, "Changes: "+strings.Join(operations, ", ")+" "+s.where())
		} else if s.Did == nil && s.mayChange() {
			lines = append(lines, "May change something: "+s.describe()+" "+s.where())
		}
	}
	if len(lines) == 0 {
		return []string{"Changes: nothing that its steps show"}
	}
	return lines
}

// mayChange reports whether a step is of a kind that usually sends something. Typing and following a link usually do not.
func (s Step) mayChange() bool {
	written, _ := s.Args["target"].(string)
	followsLink := s.Target != nil && s.Target.Role == "link" || strings.HasPrefix(written, "link ")
	onlyEnters := s.Tool == "browser_type" && s.Args["submit"] != true || s.Tool == "browser_select_option" || s.Tool == "browser_fill_form"
	return s.Risky || s.Tool != "" && executor.TraitsOf(s.Tool).Commits && !followsLink && !onlyEnters
}

func (r *Recipe) linesOfNeeds() (lines []string) {
	for _, signIn := range r.SignIns() {
		lines = append(lines, "Signs in: to "+weburl.Host(signIn.URL)+", when that site asks")
	}
	if len(r.Vars) > 0 {
		lines = append(lines, "Variables: "+strings.Join(slices.Sorted(maps.Keys(r.Vars)), ", "))
	}
	if len(r.Secrets) > 0 {
		lines = append(lines, "Secrets: "+strings.Join(r.Secrets, ", "))
	}
	if r.NeedsModel() {
		lines = append(lines, "Needs a model, to extract or shape its data")
	}
	return lines
}

func (r *Recipe) warnings(steps []placedStep) (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(r.Vars)) {
		if !r.Uses(name) {
			warnings = append(warnings, fmt.Sprintf("no step uses %s, so a replay refuses another value", template.Of(name)))
		}
	}
	for _, s := range steps {
		if s.Tool != "" && !slices.Contains(toolNames(), s.Tool) {
			warnings = append(warnings, fmt.Sprintf("step %d calls %s, which is no tool of the browser's: the program that replays it must add that tool", s.number, s.Tool))
		}
		if s.Target != nil && !slices.Contains(roles, s.Target.Role) {
			warnings = append(warnings, fmt.Sprintf("step %d has the unusual role %q: `graphrun snapshot` shows the roles of a page", s.number, s.Target.Role))
		}
	}
	return warnings
}
