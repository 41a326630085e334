package batch

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Fingerprint says which task a result belongs to, since an ID may be used again for another. Each field is a digest.
type Fingerprint struct {
	Input string `json:"input"`           // the task's own goal, address and variables
	URL   string `json:"url"`             // its address alone
	Goal  string `json:"goal,omitempty"`  // the wording of its recipe's goal
	Steps string `json:"steps,omitempty"` // its recipe's address and steps
}

func (t Task) fingerprint() Fingerprint {
	f := Fingerprint{Input: digest(t.Goal.Text, t.Goal.URL, t.Goal.Vars), URL: digest(t.Goal.URL)}
	if r := t.Goal.Recipe; r != nil {
		f.Goal, f.Steps = digest(r.Goal), digest(r.URL, r.Steps)
	}
	return f
}

// isLike allows for a recipe that has been reworded or mended. One that has other words and other steps is another recipe.
func (f Fingerprint) isLike(other Fingerprint) bool {
	return f.Input == other.Input && (f.Goal == other.Goal || f.Steps == other.Steps)
}

// An attempt is a run that a batch has begun for a task. It is read from a [Line], or from the log of
// attempts, which also has the runs that were cut off and those whose results were taken out to be retried.
type attempt struct {
	ID     string            `json:"id"`
	Row    int               `json:"row"`
	Vars   map[string]string `json:"vars,omitempty"`
	RunID  string            `json:"run_id"`
	Task   Fingerprint       `json:"task,omitzero"` // the results of the first two releases have none
	Status planner.Status    `json:"status,omitempty"`

	// Only the log has these.
	Given   string `json:"given,omitempty"`   // the task's own goal and address
	Follows string `json:"follows,omitempty"` // the run whose requests this one repeats only on a yes
}

// attemptAt describes a run for a task, with no secret's value.
func attemptAt(task Task, secrets executor.Secrets) attempt {
	return attempt{
		ID: task.ID, Row: task.Line, Vars: task.allVars(secrets), RunID: task.Goal.RunID, Task: task.fingerprint(),
		Given: secrets.Redact(task.given()), Follows: task.Goal.Retries,
	}
}

func (t Task) given() string { return t.Goal.Text + t.Goal.URL }

// allVars returns a task's variables, with its recipe's values for those that it leaves out.
func (t Task) allVars(secrets executor.Secrets) map[string]string {
	vars := map[string]string{}
	if t.Goal.Recipe != nil {
		maps.Copy(vars, t.Goal.Recipe.Vars)
	}
	for name, value := range t.Goal.Vars {
		vars[name] = secrets.Redact(value)
	}
	return vars
}

// madeUpID matches the ID of a task that was given none.
var madeUpID = regexp.MustCompile(`^[0-9a-f]{12}(-\d+)?$`)

// sentVars returns the variables that decide what a task sends, as opposed to those that are only checked or reported.
func (t Task) sentVars() map[string]string {
	isSent := func(name string) bool { return strings.Contains(t.given(), template.Of(name)) }
	if r := t.Goal.Recipe; r != nil {
		isCheck := func(s recipe.Step) bool { return s.Check != nil }
		acting := recipe.Recipe{URL: r.URL + t.Goal.URL, Steps: slices.DeleteFunc(slices.Clone(r.Steps), isCheck)}
		isSent = acting.Uses
	}
	vars := maps.Clone(t.Goal.Vars)
	maps.DeleteFunc(vars, func(name, _ string) bool { return !isSent(name) })
	return vars
}

// hasValues reports whether an attempt had these values, as far as it had such variables at all. Values are compared in the given form.
func (a attempt) hasValues(vars map[string]string, form func(string) string) bool {
	shared := 0
	for name, value := range vars {
		earlier, had := a.Vars[name]
		if !had || isPlaceholder(earlier) {
			continue
		}
		if form(earlier) != form(value) {
			return false
		}
		shared++
	}
	return shared > 0
}

// contradicts reports whether anything that is known of an attempt's goal, address or values differs from a task's.
func (a attempt) contradicts(t Task) bool {
	for name, value := range t.Goal.Vars {
		if earlier, had := a.Vars[name]; had && earlier != value && len(template.All(earlier)) == 0 {
			return true
		}
	}
	return a.Given != "" && t.given() != "" && a.Given != t.given()
}

var (
	dateCell   = regexp.MustCompile(`^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})$`)
	numberCell = regexp.MustCompile(`^(-?)0*([\d.,]*?\d)(?:[.,]0{1,2}|([.,]\d)0?)?$`)
)

// plainForm is the same for the ways in which a spreadsheet writes one cell each time that it saves a
// file: 007 and 7, 1,250.50 and 1250.5, 2026-03-04 and 4/3/26. Some other values are the same in it too.
func plainForm(cell string) string {
	cell = words.Fold(cell)
	if date := dateCell.FindStringSubmatch(cell); date != nil {
		parts := date[1:]
		for i, part := range parts {
			parts[i] = strings.TrimLeft(part[max(0, len(part)-2):], "0")
		}
		slices.Sort(parts)
		return strings.Join(parts, "/")
	}
	if number := numberCell.FindStringSubmatch(cell); number != nil {
		return number[1] + words.Bare(number[2]) + strings.Replace(number[3], ",", ".", 1)
	}
	return cell
}

// isPlaceholder is true of what a result has in place of a secret or a password.
func isPlaceholder(value string) bool {
	_, isWhole := template.Whole(value)
	return isWhole
}

// likeness is 1 for a task with just the attempt's values, and 0 for one that has nothing in common with it.
func (a attempt) likeness(t Task) float64 {
	if len(t.Goal.Vars) == 0 {
		return overlap(a.Given, t.given())
	}
	sum := 0.0
	for name, value := range t.Goal.Vars {
		sum += overlap(a.Vars[name], value)
	}
	return sum / float64(len(t.Goal.Vars))
}

// overlap returns the share of the longer text that one edit, which turns it into the other, leaves as it is.
func overlap(a, b string) float64 {
	if a == b {
		return 1
	}
	shorter, start, end := min(len(a), len(b)), 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(start+end) / float64(max(len(a), len(b)))
}
