package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner"
)

func (s Step) reads() bool {
	return s.Retrieve != "" || s.As != "" || executor.TraitsOf(s.Tool).Reads
}

func (s Step) isInDialog() bool {
	return s.Target != nil && strings.HasPrefix(s.Target.Section, "dialog")
}

// filled returns the step with the variables' values. A value stays text: it is
// no wildcard where it is looked for, and it is escaped where it is part of an address.
func (s Step) filled(vars map[string]string) Step {
	asPhrase := func(text string) string { return template.Fill(text, vars, template.Literal) }
	asText := func(text string) string { return template.Fill(text, vars, template.Verbatim) }
	asAddress := func(text string) string {
		if _, isWhole := template.Whole(text); isWhole {
			return asText(text)
		}
		return template.Fill(text, vars, weburl.Escape)
	}
	inQuotes := func(text string) string {
		return template.Fill(text, vars, strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace)
	}

	s.Target, s.To, s.Links = rewritten(s.Target, asPhrase), rewritten(s.To, asPhrase), rewritten(s.Links, asPhrase)
	s.As, s.Retrieve, s.URLs = asText(s.As), asText(s.Retrieve), rewritten(s.URLs, asAddress)
	if s.Check != nil {
		s.Check = &executor.Condition{Text: asPhrase(s.Check.Text), TextGone: asPhrase(s.Check.TextGone), URL: asText(s.Check.URL)}
	}
	traits, args := executor.TraitsOf(s.Tool), map[string]any{}
	for name, value := range s.Args {
		_, isText := value.(string)
		fill := asText
		switch {
		case slices.Contains(traits.Addresses, name):
			fill = asAddress
		case slices.Contains(traits.Targets, name) && isText:
			fill = inQuotes
		case slices.Contains(traits.Targets, name), slices.Contains(traits.Phrases, name):
			fill = asPhrase
		}
		args[name] = rewritten(value, fill)
	}
	s.Args = args
	return s
}

// rewritten returns a copy of a value with each text in it changed.
func rewritten[T any](value T, change func(string) string) (changed T) {
	_ = json.Unmarshal(shape.Encode(shape.Rewrite(shape.Decode(shape.Encode(value)), change)), &changed) // it has its own shape
	return changed
}

func (s Step) task(number int) planner.Task {
	var task planner.Task
	title := s.Retrieve
	switch {
	case s.Check != nil:
		task, title = planner.Task{Type: planner.Check, Expect: *s.Check}, "check"
	case s.Retrieve != "":
		task = planner.Task{Type: planner.Retrieval, Links: slices.Clone(s.URLs), Whole: s.Whole}
		for _, link := range s.Links {
			task.Links = append(task.Links, string(shape.Encode(link)))
		}
	default:
		task, title = planner.Task{Type: planner.Action, Calls: []executor.Call{s.call()}, Risky: s.Risky}, s.title()
	}
	task.Origin = planner.Origin{Step: number, Title: title}
	task.Description = fmt.Sprintf("recipe step %d (%s)", number, title)
	return task
}

func (s Step) title() string {
	if text, ok := s.Args["target"].(string); ok && s.As == "" {
		return s.Tool + " " + text
	}
	if s.As != "" || s.Target == nil {
		return cmp.Or(s.As, s.Tool)
	}
	return s.Tool + " " + s.Target.String()
}

// call gives the step's target and its "to" to the tool's first and second arguments that take one.
func (s Step) call() executor.Call {
	call := executor.Call{Tool: s.Tool, Args: maps.Collect(maps.All(s.Args)), Optional: s.Optional}
	names := targetNames(s.Tool)
	for i, id := range []*executor.Identity{s.Target, s.To} {
		if id != nil {
			var object map[string]any
			_ = json.Unmarshal(shape.Encode(id), &object) // a struct is an object
			call.Args[names[i]] = object
		}
	}
	return call
}

func targetNames(tool string) []string {
	names := []string{"target", "endTarget"}
	copy(names, executor.TraitsOf(tool).Targets)
	return names
}
