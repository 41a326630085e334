package recorder

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner/recipe"
)

func TestOnlyARecipeThatSaysJustWhatItsGoalSaysNeedsNoReader(t *testing.T) {
	page := "heading \"Requests\"\nrow: Ann | 120 | In stock | button \"Approve\"\ntextbox \"Note\""
	approve := recipe.Step{Tool: "browser_click", Target: &executor.Identity{Role: "button", Name: "Approve", Context: []string{"Ann"}}}
	note := func(text string) recipe.Step {
		return recipe.Step{Tool: "browser_type", Target: &executor.Identity{Role: "textbox", Name: "Note"}, Args: map[string]any{"text": text}}
	}
	open := recipe.Step{Tool: "browser_navigate", Args: map[string]any{"url": "/edit?pick=11,14"}}
	for _, test := range []struct {
		goal     string
		steps    []recipe.Step
		isMirror bool
	}{
		{"Approve Ann", []recipe.Step{approve}, true},
		{"Please approve {{who}}", []recipe.Step{approve}, true},
		{"Approve Ann with the note Thank you", []recipe.Step{note("Thank you"), approve}, true},
		{"Approve Ann with the note {{note}}", []recipe.Step{note("{{note}}"), approve}, true},

		{"Approve Ann under 500", []recipe.Step{approve}, false},
		{"Approve Ann's requests", []recipe.Step{approve}, false},
		{"Approve Ann while there is stock", []recipe.Step{approve}, false},
		{"在庫があればAnnを承認", []recipe.Step{approve}, false},
		{"Approve Ann with a note of the sum", []recipe.Step{note("120"), approve}, false},
		{"Approve Ann with a kind note", []recipe.Step{note("Thank you"), approve}, false},
		{"Approve Ann", []recipe.Step{open, approve}, false},
	} {
		run := Run{Goal: test.goal, Pages: []string{page}}
		assert.Equal(t, test.isMirror, MirrorsGoal(&recipe.Recipe{Steps: test.steps}, run), test.goal)
	}
}
