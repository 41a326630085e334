package ledger

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner"
)

// Extracted is data that was retrieved from one page, or from the pages of one list.
type Extracted struct {
	// Task is the description of the task that read it, and Origin that task's step in a recipe.
	Task   string         `json:"task"`
	Origin planner.Origin `json:"origin,omitzero"`
	// Name is the one by which expressions use the data. It is empty if the task gave none.
	Name string `json:"name,omitempty"`
	// URL, Title and Language are those of the page. Its numbers and dates are read by that language.
	URL      string `json:"url"`
	Title    string `json:"title,omitempty"`
	Language string `json:"language,omitempty"`

	Data json.RawMessage `json:"data"`
	// Evidence has the words of the page that back what a model extracted. Code has found each of them there.
	Evidence []string `json:"evidence"`
	// Exact says that code read the data, and no model. Label is then the target and the column that it read.
	Exact bool   `json:"exact,omitempty"`
	Label string `json:"label,omitempty"`
	// Series is the same for the pages of one list. Its form is not public.
	Series string `json:"series,omitempty"`
	// Columns are the fields of a list that code has read, if the list has no items to show them.
	Columns []string `json:"columns,omitempty"`
	// Added names the fields that a loop has added to the items of the list.
	Added []string `json:"added,omitempty"`

	// Partial says that some of the page, or a further page, was not read. Cut says that it was some of the page itself.
	Partial bool `json:"partial"`
	Cut     bool `json:"cut,omitempty"`
	// Stopped says why a list could not be read to its end.
	Stopped string `json:"stopped,omitempty"`
	// MissingStart and MissingEnd say that a list has items before or after those that were read, and how to get them.
	// They are empty if the list is whole, or if only a part was asked for.
	MissingStart string `json:"missing_start,omitempty"`
	MissingEnd   string `json:"missing_end,omitempty"`
}

// Lack returns the error of a list that lacks items although all were wanted, or nil. The error says the way out.
func Lack(e Extracted) error {
	switch {
	case e.Stopped != "":
		return fmt.Errorf("the list at %s was not read to its end: %s", e.URL, e.Stopped)
	case e.MissingStart+e.MissingEnd != "":
		return fmt.Errorf("%s is only a part of the list at %s: %s", cmp.Or(e.Name, "what was read"), e.URL, cmp.Or(e.MissingEnd, e.MissingStart))
	}
	return nil
}

// Named returns the index of the latest data with a name, or -1.
func Named(all []Extracted, name string) int {
	for i, e := range slices.Backward(all) {
		if e.Name == name {
			return i
		}
	}
	return -1
}

// WithLacks returns what a call has read, with what the call's effects say that it lacks.
func WithLacks(e Extracted, effects []executor.Effect) Extracted {
	for _, effect := range effects {
		switch effect.Kind {
		case executor.ListBeganLate:
			e.MissingStart = effect.Text
		case executor.ListGoesOn:
			e.MissingEnd = effect.Text
		}
	}
	return e
}

// Flatten returns the strings in data, in order.
func Flatten(data json.RawMessage) string {
	var b strings.Builder
	shape.Rewrite(shape.Decode(data), func(text string) string {
		b.WriteString(text + " ")
		return text
	})
	return b.String()
}
