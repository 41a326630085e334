// Package batch runs a file of goals, and keeps a file of their results.
package batch

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Task is one line of the file. If the line is bad, it has only its number and Err.
type Task struct {
	Line int
	ID   string
	Goal agent.Goal
	Err  error

	cells shape.Object // of a table's row, under their headings
	hasID bool         // the ID is the user's own, and not made up
	same  *attempt     // an earlier attempt at this very task
	mends *attempt     // an earlier attempt at what this task was before it was edited
}

// longestLine is in bytes.
const longestLine = tabular.LongestRow

// A Reader makes tasks of a file's lines.
type Reader struct {
	Path string
	// Sheet chooses one of a workbook's sheets.
	Sheet string
	// Defaults gives what a line leaves out.
	Defaults agent.Goal
	// Secrets are the names in a goal that no column fills.
	Secrets []string
	// Recipe loads the recipe that a line names.
	Recipe func(path string) (*recipe.Recipe, error)

	isForOneRecipe bool           // no line may have a recipe or a goal of its own
	seen           map[string]int // the line that had each ID
}

type line struct {
	ID                      any
	Goal, Task, URL, Recipe string
	Job                     any // a line may have a key of its own by this name
	Vars                    map[string]any
	Expect                  any
	Schema                  json.RawMessage
}

func (r *Reader) jsonLine(number int, text []byte) (task Task, ok bool) {
	var l line
	text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	switch {
	case len(text) == 0:
		return task, false
	case len(text) > longestLine:
		return Task{Line: number, Err: tabular.ErrLongRow}, true
	case !utf8.Valid(text):
		return Task{Line: number, Err: errors.New("it is not UTF-8: save the file as UTF-8")}, true
	case !json.Valid(text) || text[0] != '{':
		return Task{Line: number, Err: errors.New(`it is not one JSON object, such as {"id": "1", "goal": "…"}`)}, true
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decoder.Decode(&l)); ok {
		return Task{Line: number, Err: fmt.Errorf("its %s cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)}, true
	}
	members, _ := shape.Decode(text).(shape.Object)
	task = r.task(number, l)
	if err := checkKeys(members, variablesOf(task.Goal), l.Vars); err != nil {
		delete(r.seen, task.ID)
		return Task{Line: number, Err: err}, true
	}
	return task, true
}

var knownKeys = []string{"id", "goal", "task", "url", "recipe", "vars", "expect", "schema"}

// checkKeys lets a line carry keys of its own, but none that was most likely meant as one of ours.
func checkKeys(members shape.Object, variables []string, vars map[string]any) error {
	var seen []string
	for _, key := range members.Keys() {
		name := fold(key)
		isKnown := slices.Contains(knownKeys, strings.ToLower(key))
		meant := slices.IndexFunc(knownKeys, func(known string) bool { return isNearMiss(name, known) })
		variable := slices.IndexFunc(variables, func(variable string) bool { return fold(variable) == name })
		switch {
		case isKnown && slices.Contains(seen, name):
			return fmt.Errorf("it has %q twice", key)
		case isKnown && (variable < 0 || vars[variables[variable]] != nil):
		case variable >= 0:
			return fmt.Errorf(`%q is a variable: put it into "vars", as in "vars": {%q: …}`, key, variables[variable])
		case meant >= 0:
			return fmt.Errorf("%q is no key: write %q, or give a key of your own another name", key, knownKeys[meant])
		}
		seen = append(seen, name)
	}
	written, _ := members.Get("vars").(shape.Object)
	if len(written) > len(vars) {
		return errors.New(`its "vars" has a name twice`)
	}
	for name := range vars {
		meant := slices.IndexFunc(variables, func(variable string) bool { return vars[variable] == nil && isNearMiss(fold(name), fold(variable)) })
		if meant >= 0 && !slices.Contains(variables, name) {
			return fmt.Errorf("%q is no variable: write %q", name, variables[meant])
		}
	}
	return nil
}

// synonyms are what people write for a key, and no slip of the finger explains.
var synonyms = map[string]string{"variables": "vars", "variable": "vars", "expected": "expect", "expects": "expect"}

// isNearMiss reports whether one slip turns a known word into the written one. A word of two letters has too many neighbours.
func isNearMiss(written, known string) bool {
	if written == known || synonyms[written] == known {
		return true
	}
	swapsLetters := len(written) == len(known) && slices.Equal(slices.Sorted(strings.SplitSeq(written, "")), slices.Sorted(strings.SplitSeq(known, "")))
	return len(known) > 2 && (levenshtein.ComputeDistance(written, known) == 1 || swapsLetters)
}

func (r *Reader) task(number int, l line) Task {
	t := Task{Line: number, Goal: r.Defaults}
	goal := &t.Goal
	if text := strings.TrimSpace(cmp.Or(l.Goal, l.Task)); text != "" || l.Recipe != "" {
		if r.isForOneRecipe {
			return Task{Line: number, Err: errors.New("it has a goal or a recipe of its own, but every row here is for the same recipe: take that key out")}
		}
		goal.Text, goal.Recipe, goal.RecipeFile = text, nil, ""
	}
	goal.URL, goal.Vars = cmp.Or(strings.TrimSpace(l.URL), goal.URL), maps.Collect(maps.All(goal.Vars))
	if job, isText := l.Job.(string); isText {
		goal.Job = cmp.Or(strings.TrimSpace(job), goal.Job)
	}
	for name, value := range l.Vars {
		texts, err := textsOf(value)
		if _, isList := value.([]any); err != nil || isList || value == nil {
			return Task{Line: number, Err: fmt.Errorf("its variable %q must be a text or a number", name)}
		}
		goal.Vars[name] = strings.Join(texts, "")
	}
	if shape.Decode(l.Schema) != nil {
		goal.Schema = l.Schema
	}
	expected, badExpect := textsOf(l.Expect)
	goal.Expect = slices.Concat(goal.Expect, expected)
	if l.Recipe != "" {
		path := l.Recipe
		if beside := filepath.Join(filepath.Dir(r.Path), path); !filepath.IsAbs(path) && exists(beside) {
			path = beside
		}
		goal.RecipeFile, _ = filepath.Abs(path) // with no working folder, the file is not known
		goal.Recipe, t.Err = r.Recipe(path)
	} else if goal.Text == "" && goal.Recipe == nil {
		t.Err = errors.New(`it has no "goal" and no "recipe"`)
	}
	if badExpect != nil {
		t.Err = fmt.Errorf("its expect %w", badExpect)
	}
	if t.Err == nil {
		t.Err = checkEmpty(*goal)
	}
	if r.seen == nil {
		r.seen = map[string]int{}
	}
	// With no ID, a task is known by what it says, so lines can be added and moved.
	t.ID = strings.TrimSpace(fmt.Sprint(cmp.Or(l.ID, any(""))))
	if t.hasID = t.ID != ""; !t.hasID {
		id := digest(goal.Text, goal.URL, goal.Vars)
		if goal.Recipe != nil {
			id = digest(id, goal.Recipe.Goal)
		}
		t.ID = id
		for n := 2; r.seen[t.ID] > 0; n++ {
			t.ID = fmt.Sprint(id, "-", n)
		}
	}
	if first := r.seen[t.ID]; first > 0 {
		t.Err = fmt.Errorf("its id %q is that of line %d", t.ID, first)
	} else if t.Err == nil {
		r.seen[t.ID] = number
	}
	return t
}

// checkEmpty refuses a task whose empty values leave open whom it is about. With a model, that is a goal whose every variable is empty.
func checkEmpty(goal agent.Goal) error {
	if goal.Recipe != nil {
		return goal.Recipe.CheckVars(goal.Vars)
	}
	var empty string
	for _, name := range variablesOf(goal) {
		switch value, isGiven := goal.Vars[name]; {
		case strings.TrimSpace(value) != "":
			return nil
		case isGiven:
			empty = name
		}
	}
	if empty != "" {
		return fmt.Errorf("{{%s}} is empty, and the goal has no other value: give it one", empty)
	}
	return nil
}

// textsOf returns a JSON value, or each of a list, as text. A number stays as it was written.
func textsOf(value any) (texts []string, err error) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		return nil, errors.New("must be a text, or a list of texts")
	case []any:
		for _, item := range v {
			more, err := textsOf(item)
			if err != nil {
				return nil, err
			}
			texts = append(texts, more...)
		}
	default:
		texts = []string{fmt.Sprint(v)}
	}
	return texts, nil
}

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(shape.Encode(parts)))[:12] }
