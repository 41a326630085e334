package recorder

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes"
)

// aim returns the identity of a call's target. It tells the step of the page that it was on, and of the data that it pins.
// The executor has chosen that identity and checked it with the matcher, while it had the page: see [executor.Outcome.Sightings].
func (r *recorder) aim(s *step, call nodes.CallRecord, i int) *executor.Identity {
	var seen executor.Sighting
	if i < len(call.Sightings) {
		seen = call.Sightings[i]
	}
	s.page = seen.URL
	if name, isReplayed := r.replayedTarget(call, i); isReplayed {
		return r.asReplayed(s, name, call.Args[name])
	}
	if seen.Target == nil {
		sends := len(call.Changes) > 0 && !call.Read // what a read sends only turns its pages
		id := r.identity(call.Targets[i], sends || call.Approval != "")
		s.pins = append(s.pins, slices.DeleteFunc(slices.Clone(id.Context), r.values.HasVariable)...)
		return id
	}
	id := executor.Identity(*seen.Target)
	s.pins = append(s.pins, seen.Pins...)
	switch {
	case seen.Ambiguous:
		s.warning = fmt.Sprintf("will not replay: nothing on its page tells %s from another like it", id)
	case seen.BeyondVariables:
		s.warning = fmt.Sprintf("needs more than its variables to tell its row from another, so it holds only for rows like the recorded one: %s", id)
	}
	return &id
}

// replayedTarget returns the name of the argument in which a recipe's own step gave its target. Such a call has no sightings.
func (r *recorder) replayedTarget(call nodes.CallRecord, i int) (name string, isReplayed bool) {
	names := executor.TraitsOf(call.Tool).Targets
	if r.Replayed == nil || len(call.Sightings) > 0 || i >= len(names) {
		return "", false
	}
	target := call.Args[names[i]]
	return names[i], target != nil && !hasRef.Match(shape.Encode(map[string]any{"target": target}))
}

// asReplayed keeps a target as its recipe had it, since it has just worked. One that is written as a text stays among the arguments.
func (r *recorder) asReplayed(s *step, name string, target any) *executor.Identity {
	if text, isText := target.(string); isText {
		s.Args[name] = r.values.Text(text)
		return nil
	}
	var id executor.Identity
	_ = json.Unmarshal(shape.Encode(target), &id) // a replay wrote it
	for _, text := range []*string{&id.Name, &id.Section, &id.Beside, &id.Option} {
		*text = r.values.Text(*text)
	}
	for i, text := range id.Context {
		id.Context[i] = r.values.Text(text)
	}
	return &id
}

// identity writes a target with no page to check it on: for a retrieval's link, or for a call that an older release stored.
// It keeps the row's texts that have a variable, or else all that last. A call that commits something also keeps its section.
func (r *recorder) identity(was executor.Identity, commits bool) *executor.Identity {
	id := &executor.Identity{Role: was.Role, Name: r.values.Shown(was.Name), Frame: was.Frame}
	section := r.values.Shown(was.Section)
	switch inDialog, _ := sight.CutSection(was.Section); {
	case commits || r.values.HasVariable(section):
		id.Section = section
	case inDialog:
		id.Section = sight.Section(true, "")
	}

	var all, withVariable, lasting []string
	for _, text := range was.Context {
		all = append(all, cells.Split(r.values.Shown(text))...)
	}
	for _, text := range all {
		switch {
		case r.values.HasVariable(text):
			withVariable = append(withVariable, text)
		case !generalise.IsAge(text) && !generalise.IsCount(text) && (commits || !generalise.IsPrice(text)):
			lasting = append(lasting, text)
		}
	}
	switch {
	case len(withVariable) > 0 || r.values.HasVariable(id.Name):
		id.Context = withVariable
	case len(lasting) > 0:
		id.Context = lasting
	default:
		id.Context = all
	}
	return id
}

// passedOver returns the identity of an optional step whose element was not there.
func (r *recorder) passedOver(s *step, call nodes.CallRecord) *executor.Identity {
	return r.asReplayed(s, "target", call.Args["target"])
}

var labelForm = regexp.MustCompile(`^(label|text|row|heading|cell|term) `)

// labelOf returns the label by which a call read a value. The label is what finds the value again.
func labelOf(call nodes.CallRecord) (string, bool) {
	text, _ := call.Args["target"].(string)
	isWritten := call.Tool == "read_text" && labelForm.MatchString(text) || call.Tool == "read_state" && text != "" && len(call.Targets) == 0
	return text, isWritten && !strings.Contains(text, "[ref=")
}

func (r *recorder) aimByLabel(s *step, call nodes.CallRecord, label string) {
	label = r.values.Text(label)
	s.Args["target"] = label
	if len(call.Sightings) == 0 { // a recipe's own step keeps what it had
		for _, name := range []string{"rowColumn", "opened"} {
			if value, has := call.Args[name]; has {
				s.Args[name] = value
			}
		}
		return
	}
	seen := call.Sightings[0]
	s.page = seen.URL
	if strings.HasPrefix(label, "row ") && r.values.HasVariable(label) && seen.Column != "" {
		s.Args["rowColumn"] = seen.Column
	}
}
