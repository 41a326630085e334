package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/agreement"
)

const quoted = `"(?:[^"\\]|\\.)*"|'[^']*'`

var (
	refForm   = regexp.MustCompile(`^(?:.*\[ref=|\[|ref=)?((?:f\d+)?e\d+)(?:\].*)?$`)
	inForm    = regexp.MustCompile(`(?s)^([a-z]+)(?:\s+(` + quoted + `))?\s+in\s+(` + quoted + `)$`)
	namedForm = regexp.MustCompile(`(?s)^([a-z]+)(?:\s+(["'].*["']))?()$`)
)

// A Target is what a model wrote to point at an element: a ref, or a role and a name.
type Target struct {
	Ref, Role, Name string
	In              string // words of the element's row, card or dialog
	Unnamed         bool   // its name was given as ""
	Exact           bool   // each of those words must be a whole text of the row
	// Item is the loop's item, if the target was written with its texts.
	Item *agreement.Item
}

// ParseTarget reads `e12`, `option "Lisbon"`, `button "Edit" in "Ann"` or `dialog`. Nothing else
// is a target, so no text of a model's is ever taken for a selector.
func ParseTarget(text string) (Target, error) {
	text = strings.TrimSpace(text)
	for _, form := range []*regexp.Regexp{inForm, namedForm} {
		if m := form.FindStringSubmatch(text); m != nil {
			return Target{Role: m[1], Name: unquote(m[2]), In: unquote(m[3]), Unnamed: len(m[2]) == len(`""`)}, nil
		}
	}
	if m := refForm.FindStringSubmatch(text); m != nil {
		return Target{Ref: m[1]}, nil
	}
	return Target{}, fmt.Errorf(`the target %q is neither a ref such as e12 nor a role and name such as button "Save"`, text)
}

func unquote(text string) string {
	if plain, err := strconv.Unquote(text); err == nil || text == "" {
		return plain
	}
	return text[1 : len(text)-1]
}

// IsLabel reports whether a read takes the target for words that label a value, as `label "Price"` does.
func (t Target) IsLabel() bool {
	return t.Name != "" && slices.Contains([]string{"label", "text", "row", "heading", "cell", "term"}, t.Role)
}

func (t Target) String() string {
	text := t.Ref + t.Role
	if t.Name != "" || t.Unnamed {
		text += fmt.Sprintf(" %q", t.Name)
	}
	if t.In != "" {
		text += fmt.Sprintf(" in %q", t.In)
	}
	return text
}
