package resolve

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// ErrAbsent means that nothing has the role and name, at least not yet.
var ErrAbsent = errors.New("is not on the page")

var (
	refForm   = regexp.MustCompile(`^(?:.*\[ref=|\[|ref=)?((?:f\d+)?e\d+)(?:\].*)?$`)
	namedForm = regexp.MustCompile(`(?s)^([a-z]+)(?:\s+(["'].*["']))?$`)
)

// A Target is what a model wrote to point at an element: a ref, or a role and a name.
type Target struct {
	Ref, Role, Name string
}

// ParseTarget reads `e12`, `option "Lisbon"` or `dialog`. Nothing else is a
// target, so no text of a model's is ever taken for a selector.
func ParseTarget(text string) (Target, error) {
	text = strings.TrimSpace(text)
	if m := namedForm.FindStringSubmatch(text); m != nil {
		name, err := strconv.Unquote(m[2])
		if err != nil && m[2] != "" {
			name = m[2][1 : len(m[2])-1]
		}
		return Target{Role: m[1], Name: name}, nil
	}
	if m := refForm.FindStringSubmatch(text); m != nil {
		return Target{Ref: m[1]}, nil
	}
	return Target{}, fmt.Errorf(`the target %q is neither a ref such as e12 nor a role and name such as button "Save"`, text)
}

// IsLabel reports whether the target names words that label a value, as `label "Price"` does, and no element to act on.
func (t Target) IsLabel() bool {
	return t.Name != "" && slices.Contains([]string{"label", "text", "row", "heading", "cell", "term"}, t.Role)
}

func (t Target) String() string {
	if t.Name == "" {
		return t.Ref + t.Role
	}
	return fmt.Sprintf("%s %q", t.Role, t.Name)
}

// Named finds the one element with t's role and name. The role "text" stands
// for whatever shows those words.
func Named(t Target, now *tree.Snapshot) (Match, error) {
	want := words.Fold(t.Name)
	ofRole := filter(now.Nodes, func(n *tree.Node) bool { return n.Role == t.Role || t.Role == "textbox" && n.Role == "searchbox" })
	found := filter(ofRole, func(n *tree.Node) bool { return t.Name == "" || n.Label() == t.Name })
	if len(found) == 0 {
		found = filter(ofRole, func(n *tree.Node) bool {
			return words.Fold(n.Label()) == want || words.Fold(badge.ReplaceAllString(n.Label(), "")) == want // a model may leave a count out
		})
	}
	if len(found) == 0 && t.Role == "option" {
		// A suggestion adds to the words that were typed: "Lisbon, Portugal".
		opens := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(t.Name) + `\s*[,(（，·–—-]`)
		found = filter(ofRole, func(n *tree.Node) bool { return opens.MatchString(n.Label()) })
	}
	if t.Role == "text" {
		for i, n := range found {
			found[i] = n.Parent
		}
		// Words that share their element with others cannot be hit alone.
		found = filter(found, func(n *tree.Node) bool { return len(n.Children) == 1 })
	}
	found = filter(found, func(n *tree.Node) bool { return n.Ref != "" })
	if dialog := now.Dialog(); dialog != nil && slices.ContainsFunc(found, dialog.Holds) {
		found = filter(found, dialog.Holds)
	}
	switch {
	case len(found) == 0:
		return Match{}, fmt.Errorf("%s %w", t, ErrAbsent)
	case len(found) > 1 && (!leadsAway(found[0]) || slices.ContainsFunc(found, func(n *tree.Node) bool { return n.URL != found[0].URL })):
		return Match{}, fmt.Errorf("%s %w: there are %d, so use a ref", t, ErrAmbiguous, len(found))
	}
	return Again(found[0], now, Watch{})
}
