package expression_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/expression"
)

func TestOnlyAnExpressionThatPicksFromAListsStartCanDoWithoutItsEnd(t *testing.T) {
	for source, needsAll := range map[string]bool{
		`rows[0].url`:                   false,
		`first(rows).url`:               false,
		`rows[:3]`:                      false,
		`take(rows, 2)`:                 false,
		`find(rows, .id == "7").title`:  false,
		`len(others)`:                   false,
		`rows`:                          true,
		`len(rows)`:                     true,
		`rows[-1].url`:                  true,
		`rows[1:]`:                      true,
		`rows[:4]`:                      true,
		`sortBy(rows, .price)[0].title`: true,
		`find(rows, .id == "7") == nil`: true,
		`find(rows, .id == "7")?.title`: true,
		`rows[0].id + len(rows)`:        true,
	} {
		e, err := expression.Compile(source, []string{"rows", "others"})
		require.NoError(t, err)
		assert.Equal(t, needsAll, e.NeedsAll("rows", 3), source)
	}
}
