package planner

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// A RewriteRequest asks a model to write a recipe again, now that it knows how the job is done.
type RewriteRequest struct {
	// Draft is the recipe as YAML. Problem says what code has found wrong with it, if anything.
	Draft, Problem string
	// Rejected is the model's last version, if there was one, and Rejection says why it was not taken.
	Rejected, Rejection string
	// History says what the run did, and Result what it answered.
	History, Result string
	// Pages are views of the pages that the run saw, the latest last.
	Pages []string
	Tools []executor.Tool
	// Today is a time on the run's day.
	Today time.Time
}

// A Rewritten is a model's answer to a [RewriteRequest]. It is empty if the model finds the draft right.
type Rewritten struct {
	// Flaw says on what kind of day the draft would not do the job.
	Flaw string
	// Recipe is the model's version, as YAML.
	Recipe string
}

// WithRecipeLanguage puts the rules for writing a recipe in the place of a prompt's line "<language>".
// The model that rewrites a draft and a coding agent that writes a recipe of its own are taught by the same words.
func WithRecipeLanguage(text string) string {
	return strings.Replace(text, "<language>\n", prompt("language"), 1)
}

// Rewrite has a model read a draft, and write it again if it is not right. It asks once, and does not check the recipe.
func Rewrite(ctx context.Context, config Config, request RewriteRequest) (Rewritten, Usage, error) {
	p := &llm{config: config}
	var written Rewritten
	usage, err := p.ask(ctx, question{
		name: "recipe", schema: schema("recipe"), today: request.Today, asks: 1,
		system: p.system(WithRecipeLanguage(prompt("recipe")) + "\nTools (? marks an optional argument):\n" + toolList(request.Tools)),
		user: sections(
			"What the run did", request.History,
			"Its result", request.Result,
			"The draft", request.Draft,
			"What a test found", request.Problem,
			"Your last version", request.Rejected,
			"Why that was not taken", request.Rejection) + "\nThe pages that the run saw, in order:",
		page: strings.Join(request.Pages, "\n"),
		accept: func(object json.RawMessage) error {
			written.Flaw, _ = field(object, "flaw").(string)
			switch value := field(object, "recipe").(type) {
			case string:
				written.Recipe = strings.TrimSpace(value)
			case shape.Object: // JSON is YAML too
				written.Recipe = string(shape.Encode(value))
			default:
				if field(object, "steps") == nil {
					return errors.New(`it has no "recipe"`)
				}
				written.Recipe = string(object)
			}
			return nil
		},
	})
	return written, usage, err
}
