package expression

import (
	"fmt"
	"maps"
	"slices"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

// Previous names the data of a job's last run. A variable or a read that is called so comes first.
const Previous = "previous"

// earlierData is the value of [Previous]. A name that it lacks is an empty list.
type earlierData map[string]any

// PreviousOf returns the value of [Previous] for a JSON object of data by name, which may be nil.
func PreviousOf(data []byte) any {
	named, _ := FromJSON(data).(map[string]any)
	return earlierData(named)
}

func (d earlierData) withNames(names []string) map[string]any {
	all := map[string]any{}
	for _, name := range names {
		all[name] = []any{}
	}
	maps.Copy(all, d)
	return all
}

// adviceOn returns what to add to the error of an expression that uses these names, if one of them has no earlier data.
func (d earlierData) adviceOn(names []string) string {
	for _, name := range names {
		if _, has := d[name]; has {
			continue
		}
		written := Previous + "." + name
		if !IsName(name) {
			written = fmt.Sprintf("%s[%q]", Previous, name)
		}
		return fmt.Sprintf(" (%s is an empty list until a run of the job has passed; if that is the cause, guard it: %[1]s != [] && …)", written)
	}
	return ""
}

// ListIn returns the first of the names that a loop's for_each has, or else its whole text. So a loop
// over filter(orders, .Paid) is one over orders, whatever its filter says.
func ListIn(forEach string, names []string) string {
	tokens, _ := lexer.Lex(file.NewSource(forEach)) // a name with spaces need not parse
	for _, token := range tokens {
		if token.Kind == lexer.Identifier && slices.Contains(names, token.Value) && !slices.Contains(names, forEach) {
			return token.Value
		}
	}
	return forEach
}
