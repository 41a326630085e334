package agent

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEachRecipeOfASessionIsMadeOfItsOwnJobsCalls(t *testing.T) {
	var parts sessionParts
	for _, save := range []struct {
		why, name     string
		now, from, to int
	}{
		{"the first has all calls", "close", 5, 0, 5},
		{"the same name takes in newer ones", "close", 7, 0, 7},
		{"a new name with no new call is the same job", "shut", 7, 0, 7},
		{"a new name has the calls since then", "export", 9, 7, 9},
		{"an earlier name keeps its own", "close", 11, 0, 7},
		{"and leaves the later ones alone", "export", 12, 7, 12},
	} {
		var own part
		parts, own = parts.with(save.name, moment{calls: save.now})
		assert.Equal(t, []int{save.from, save.to}, []int{own.from.calls, own.to.calls}, save.why)
	}
}
