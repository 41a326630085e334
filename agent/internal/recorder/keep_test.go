package recorder

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestAMendedRecipeKeepsItsOnceAndItsSaveAs(t *testing.T) {
	type steps = []recipe.Step
	loop, export := recipe.Step{ForEach: "orders"}, recipe.Step{Did: &recipe.Did{File: true}}
	replayed := &recipe.Recipe{Steps: steps{{ForEach: "orders", Once: "item.Number"}, {SaveAs: "{{today}}.csv"}}}

	mended := &recipe.Recipe{Steps: steps{{When: "true", Steps: steps{loop}}, export}}
	require.NoError(t, Keep(replayed, mended))
	assert.Equal(t, "item.Number", mended.Steps[0].Steps[0].Once)
	assert.Equal(t, "{{today}}.csv", mended.Steps[1].SaveAs)
	require.NoError(t, Keep(replayed, mended))

	require.ErrorContains(t, Keep(replayed, &recipe.Recipe{Steps: steps{{ForEach: "rows"}, export}}), "once: item.Number")
	assert.ErrorContains(t, Keep(replayed, &recipe.Recipe{Steps: steps{loop, export, export}}), "save_as: {{today}}.csv")
}
