//go:build server

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/planner"
)

func TestInTheServerARecipeIsEditedInTwoTabsProvenRepairedAndRestored(t *testing.T) {
	u, site, fitting := newMender(t)
	s := u.serve()
	s.call(201, "PUT /v1/recipes/fitting", fitting)
	s.call(201, "PUT /v1/recipes/outdated", outdated(fitting))
	replay, mended := s.submit(object{"recipe": "fitting"}), s.submit(object{"recipe": "outdated"})
	s.ends(replay, planner.Passed)
	s.ends(mended, planner.Passed)

	s.visit("recipes.js")

	assert.Equal(t, []string{"name=Ann", "name=Ann"}, site.Did(), "no proof has reached the site")
	assert.Contains(t, s.call(200, "GET /v1/recipes/outdated", nil), "name: Save")
	assert.Equal(t, fitting, s.call(200, "GET /v1/recipes/fitting", nil))
}
