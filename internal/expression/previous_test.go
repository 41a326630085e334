package expression_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/expression"
)

func TestAFirstRunIsToldHowToGuardPreviousAndThatGuardWorks(t *testing.T) {
	after := func(data string) expression.Scope {
		valueOf := func(string) (any, bool) { return expression.PreviousOf([]byte(data)), true }
		return expression.Scope{Names: []string{expression.Previous}, ValueOf: valueOf}
	}
	const fell = "8 < number(previous.price)"
	_, err := after("").Holds(fell)
	assert.ErrorContains(t, err, "guard it: previous.price != [] && ")
	_, err = after(`{"price": "sold out"}`).Holds(fell)
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "guard")

	for data, want := range map[string]bool{"": false, `{"price": "10"}`: true, `{"price": 10}`: true, `{"price": "7"}`: false} {
		got, err := after(data).Holds("previous.price != [] && " + fell)
		require.NoError(t, err, data)
		assert.Equal(t, want, got, data)
	}
}
