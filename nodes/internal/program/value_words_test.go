package program

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAFailedCheckShowsItsValuesWithoutJSON(t *testing.T) {
	ann := map[string]any{"Name": "Ann", "Tags": []any{"a", "b"}}
	for want, value := range map[string]any{
		`"0"`:                     0.0,
		`"Ann"`:                   "Ann",
		"an empty list":           []any{},
		"a list of 2: Ann, Bob":   []string{"Ann", "Bob"},
		"(Name: Ann, Tags: a, b)": ann,
		"a list of 2: (Name: Ann, Tags: a, b), (Name: Bob)": []any{ann, map[string]any{"Name": "Bob"}},
	} {
		assert.Equal(t, want, valueInWords(value))
	}
}
