package recorder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
)

// aim returns the identity of a call's target, and tells the step of the page that it was on.
func (r *recorder) aim(s *step, call nodes.CallRecord, i int) *executor.Identity {
	var seen executor.Sighting
	if i < len(call.Sightings) { // runs of format 1 have none
		seen = call.Sightings[i]
	}
	sends := len(call.Changes) > 0 && !call.Read // what a read sends only turns its pages
	id, context := r.identity(call.Targets[i], seen, call.Approval != "", sends)
	s.page = seen.URL
	switch {
	case context.Ambiguous:
		s.warning = fmt.Sprintf("will not replay: nothing on its page tells %s from another like it", id)
	case context.Pinned:
		s.warning = fmt.Sprintf("needs more than its variables to tell its row from another, so it holds only for rows like the recorded one: %s", id)
	}
	return id
}

// identity keeps what says which element is meant, and checks that it fits no other of the recorded page.
// It keeps the section for a risky step, for one that sends something to a record that the section
// names, and wherever nothing else tells the element apart.
func (r *recorder) identity(was executor.Identity, seen executor.Sighting, risky, sends bool) (*executor.Identity, generalise.Context) {
	id := &executor.Identity{Role: was.Role, Frame: was.Frame}
	id.Name = r.values.WithoutRead(r.values.Text(cmp.Or(seen.Name, template.Literal(was.Name))), template.AnyText)
	if id.Name == template.AnyText {
		id.Name = r.values.Shown(was.Name) // a name that is nothing but a wildcard would fit any element
	}
	target := generalise.Target{Element: seen, Texts: was.Context, NamedByValue: r.values.HasVariable(id.Name), Risky: risky}
	if target.NamedByValue {
		id.Column = seen.Column
	}

	section := r.values.Text(cmp.Or(seen.Section, template.Literal(was.Section)))
	if strings.HasPrefix(section+" ", "dialog ") {
		id.Section = "dialog"
		target.Rivals = slices.DeleteFunc(slices.Clone(target.Rivals), func(rival sight.Rival) bool { return !rival.Dialog })
	}
	context := r.values.Context(target)
	if risky || sends && r.namesRecord(section, seen) || r.values.HasVariable(section) || context.Ambiguous || context.Pinned {
		id.Section = section
		target.Rivals = slices.DeleteFunc(slices.Clone(target.Rivals), func(rival sight.Rival) bool { return !rival.Section })
		context = r.values.Context(target)
	}
	if context.Ambiguous && seen.Column != "" {
		id.Column = seen.Column
		target.Rivals = slices.DeleteFunc(slices.Clone(target.Rivals), func(rival sight.Rival) bool { return rival.OtherColumn })
		context = r.values.Context(target)
	}
	// The words around a table, or beside a title, may be counts that change every day.
	switch {
	case risky || sends || len(seen.Words) == 0:
	case isOnlyTable(was, seen):
		context = r.onlyOfTheGoal(context)
		if len(seen.Rivals) > 0 {
			id.Section = section
		}
	case r.isNamedTitle(was, seen):
		context = r.onlyOfTheGoal(context)
	}
	id.Context = context.Texts
	if len(seen.Words) > 0 {
		id.Columns = context.Columns
	}
	return id, context
}

// isOnlyTable reports whether an element is the one table of its name under its heading.
func isOnlyTable(was executor.Identity, seen executor.Sighting) bool {
	hasRival := slices.ContainsFunc(seen.Rivals, func(rival sight.Rival) bool { return rival.Section })
	return slices.Contains([]string{"table", "grid", "treegrid"}, was.Role) && !hasRival
}

// isNamedTitle reports whether an element is a link that is its row's title, is like no other, and is named in the goal.
func (r *recorder) isNamedTitle(was executor.Identity, seen executor.Sighting) bool {
	isTitle := was.Role == "link" && was.Name != "" && seen.Leads && len(seen.Rivals) == 0
	return isTitle && template.Compile(template.Literal(was.Name)).In(r.Goal)
}

func (r *recorder) onlyOfTheGoal(all generalise.Context) (kept generalise.Context) {
	for i, text := range all.Texts {
		if r.values.HasVariable(text) || template.Compile(strings.Trim(text, "#()")).In(r.Goal) {
			kept.Texts, kept.Columns = append(kept.Texts, text), append(kept.Columns, all.Columns[i])
		}
	}
	return kept
}

// namesRecord reports whether a section is likely to say which record is meant. With variables, it may
// well differ from value to value, so then it counts only if the goal has its words.
func (r *recorder) namesRecord(section string, seen executor.Sighting) bool {
	hasNumber := strings.ContainsAny(section, "0123456789")
	isInGoal := section != "" && template.Compile(section).In(r.Goal)
	return (hasNumber || seen.OneOfSections) && (isInGoal || len(r.Vars) == 0)
}

// passedOver returns the identity of an optional step whose element was not there.
func (r *recorder) passedOver(call nodes.CallRecord) *executor.Identity {
	var id executor.Identity
	_ = json.Unmarshal(shape.Encode(shape.Rewrite(shape.Decode(shape.Encode(call.Args["target"])), r.values.Text)), &id) // a replay wrote it
	return &id
}

var labelForm = regexp.MustCompile(`^(label|text|row|heading|cell|term) `)

// labelOf returns the label by which a call read a value. The label is what finds the value again.
func labelOf(call nodes.CallRecord) (string, bool) {
	text, _ := call.Args["target"].(string)
	return text, call.Tool == "read_text" && labelForm.MatchString(text) && !strings.Contains(text, "[ref=")
}

func (r *recorder) aimByLabel(s *step, call nodes.CallRecord, label string) {
	label = r.values.Text(label)
	s.Args["target"] = label
	if len(call.Sightings) == 0 {
		return
	}
	seen := call.Sightings[0]
	s.page = seen.URL
	if strings.HasPrefix(label, "row ") && r.values.HasVariable(label) && seen.Column != "" {
		s.Args["rowColumn"] = seen.Column
	}
}
