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
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Task is one line of the file. If the line is bad, it has only its number and Err.
type Task struct {
	Line int
	ID   string
	Goal agent.Goal
	Err  error
}

// longestLine is in bytes.
const longestLine = 1 << 20

var errLongLine = fmt.Errorf("it is over the limit of %d MB", longestLine>>20)

// A Reader makes tasks of a file's lines.
type Reader struct {
	Path string
	// Defaults gives what a line leaves out.
	Defaults agent.Goal
	// Secrets are the names in a goal that no column fills.
	Secrets []string
	// Recipe loads the recipe that a line names.
	Recipe func(path string) (*recipe.Recipe, error)

	seen map[string]int // the line that had each ID
}

type line struct {
	ID                      any
	Goal, Task, URL, Recipe string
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
		return Task{Line: number, Err: errLongLine}, true
	case !utf8.Valid(text):
		return Task{Line: number, Err: errors.New("it is not UTF-8: save the file as UTF-8")}, true
	case !json.Valid(text) || text[0] != '{':
		return Task{Line: number, Err: errors.New(`it is not one JSON object, such as {"id": "1", "goal": "…"}`)}, true
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](decoder.Decode(&l)); ok {
		return Task{Line: number, Err: fmt.Errorf("its %s cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)}, true
	}
	// A variable may also stand beside the other keys, as a CSV's column does.
	members, _ := shape.Decode(text).(shape.Object)
	for _, m := range members {
		for _, name := range r.variables() {
			if _, given := l.Vars[name]; fold(name) == fold(m.Key) && !given {
				l.Vars = maps.Collect(maps.All(l.Vars))
				l.Vars[name] = m.Value
			}
		}
	}
	return r.task(number, l), true
}

var variable = regexp.MustCompile(`\{\{([^{}]+)\}\}`)

func (r *Reader) task(number int, l line) Task {
	t := Task{Line: number, Goal: r.Defaults}
	goal := &t.Goal
	if text := strings.TrimSpace(cmp.Or(l.Goal, l.Task)); text != "" || l.Recipe != "" {
		goal.Text, goal.Recipe = text, nil
	}
	goal.URL, goal.Vars = cmp.Or(strings.TrimSpace(l.URL), goal.URL), maps.Collect(maps.All(goal.Vars))
	for name, value := range l.Vars {
		goal.Vars[name] = fmt.Sprint(cmp.Or(value, any("")))
	}
	if shape.Decode(l.Schema) != nil {
		goal.Schema = l.Schema
	}
	shape.Rewrite(l.Expect, func(text string) string {
		goal.Expect = append(goal.Expect[:len(goal.Expect):len(goal.Expect)], text)
		return text
	})
	if l.Recipe != "" {
		path := l.Recipe
		if beside := filepath.Join(filepath.Dir(r.Path), path); !filepath.IsAbs(path) && exists(beside) {
			path = beside
		}
		goal.Recipe, t.Err = r.Recipe(path)
	} else if goal.Text == "" && goal.Recipe == nil {
		t.Err = errors.New(`it has no "goal" and no "recipe"`)
	}
	if r.seen == nil {
		r.seen = map[string]int{}
	}
	// With no ID, a task is known by what it says, so lines can be added and moved.
	if t.ID = strings.TrimSpace(fmt.Sprint(cmp.Or(l.ID, any("")))); t.ID == "" {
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

func digest(parts ...any) string { return fmt.Sprintf("%x", sha256.Sum256(shape.Encode(parts)))[:12] }
