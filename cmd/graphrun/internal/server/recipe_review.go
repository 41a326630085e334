package server

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/planner/recipe"
)

// A RecipeReview is what can be said of a recipe's text without a browser. If the text has mistakes, it has nothing else.
type RecipeReview struct {
	Mistakes []RecipeMistake    `json:"mistakes" nullable:"false"`
	Goal     string             `json:"goal,omitempty"`
	Steps    []recipe.PlainStep `json:"steps" nullable:"false"`
	Summary  []string           `json:"summary" nullable:"false" doc:"What it reads, changes and needs, as graphrun check says it."`
	Warnings []string           `json:"warnings" nullable:"false"`
	Proof    *RecipeProof       `json:"proof,omitempty" doc:"What came of the last proof of this text. Its comments and its layout do not count."`
	// RecordedRun is what [Server.ProveRecipe] takes if it is given no run.
	RecordedRun string `json:"recorded_run,omitempty" doc:"The last run that it can be proven against."`
}

// A RecipeMistake keeps a text from being saved.
type RecipeMistake struct {
	Line int    `json:"line,omitempty" doc:"Absent if the mistake is in another file, or is about the whole text."`
	Text string `json:"text"`
}

// ReviewRecipe checks a text that is meant for the recipe of a name, and saves nothing.
func (s *Server) ReviewRecipe(ctx context.Context, name string, sent []byte) (RecipeReview, error) {
	review := RecipeReview{Mistakes: []RecipeMistake{}, Steps: []recipe.PlainStep{}, Summary: []string{}, Warnings: []string{}}
	r, text, mistakes := s.checkRecipe(name, sent)
	if mistakes != nil {
		review.Mistakes = mistakesIn(mistakes)
		return review, nil
	}
	review.Goal, review.Steps = r.Goal, append(review.Steps, r.Outline(text)...)
	for _, line := range r.Summary() {
		if warning, isWarning := strings.CutPrefix(line, "warning: "); isWarning {
			review.Warnings = append(review.Warnings, warning)
		} else {
			review.Summary = append(review.Summary, line)
		}
	}
	var err error
	if review.Proof, err = s.proofOf(ctx, r); err != nil {
		return review, err
	}
	recorded, err := s.recordedRunFor(ctx, r)
	review.RecordedRun = recorded.run
	return review, err
}

var mistakeAtLine = regexp.MustCompile(`^line (\d+): (.*)`)

// mistakesIn divides the parser's error, which has a line for each mistake.
func mistakesIn(err error) (mistakes []RecipeMistake) {
	for text := range strings.SplitSeq(err.Error(), "\n") {
		mistake := RecipeMistake{Text: text}
		if parts := mistakeAtLine.FindStringSubmatch(text); parts != nil {
			mistake.Line, _ = strconv.Atoi(parts[1]) // they are digits
			mistake.Text = parts[2]
		}
		mistakes = append(mistakes, mistake)
	}
	return mistakes
}
