package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

type versionList struct {
	Versions []server.RecipeVersion `json:"versions" nullable:"false"`
}

type ofVersion struct {
	Name   string `path:"name"`
	Number int64  `path:"number"`
}

func (a *routes) addRecipeVersions() {
	route(a, operation(http.MethodGet, "/v1/recipes/{name}/versions", "list-recipe-versions", "List a recipe's versions, the latest first"),
		func(ctx context.Context, in *ofRecipe) (*reply[versionList], error) {
			versions, err := a.server.RecipeVersions(ctx, in.Name)
			return replyWith(versionList{versions}, err)
		})
	route(a, giving(yamlType, operation(http.MethodGet, "/v1/recipes/{name}/versions/{number}", "get-recipe-version", "Get a version's YAML")),
		func(ctx context.Context, in *ofVersion) (*recipeFile, error) {
			return recipeFileOf(a.server.RecipeVersionText(ctx, in.Name, in.Number))
		})
	route(a, operation(http.MethodDelete, "/v1/recipes/{name}/versions", "forget-recipe-versions", "Forget a recipe's versions, and leave its file"),
		func(ctx context.Context, in *ofRecipe) (*struct{}, error) {
			return nil, a.server.ForgetRecipeVersions(ctx, in.Name)
		})
	route(a, operation(http.MethodPost, "/v1/differences", "compare-texts", "Compare two texts of a recipe, line by line"), compareTexts)
}

type twoTexts struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

type difference struct {
	Parts []differencePart `json:"parts" nullable:"false" doc:"Each has changed lines, with a few that stay around them. Equal texts have none."`
}

type differencePart struct {
	Lines []differenceLine `json:"lines" nullable:"false"`
}

type differenceLine struct {
	Kind string `json:"kind" enum:"same,removed,added"`
	Text string `json:"text"`
}

var lineKinds = map[udiff.OpKind]string{udiff.Equal: "same", udiff.Delete: "removed", udiff.Insert: "added"}

func compareTexts(_ context.Context, in *struct{ Body twoTexts }) (*reply[difference], error) {
	before, after := withLastLineEnd(in.Body.Before), withLastLineEnd(in.Body.After)
	unified, err := udiff.ToUnifiedDiff("before", "after", before, udiff.Lines(before, after), udiff.DefaultContextLines)
	found := difference{Parts: []differencePart{}}
	for _, hunk := range unified.Hunks {
		var part differencePart
		for _, line := range hunk.Lines {
			part.Lines = append(part.Lines, differenceLine{Kind: lineKinds[line.Kind], Text: strings.TrimSuffix(line.Content, "\n")})
		}
		found.Parts = append(found.Parts, part)
	}
	return replyWith(found, err)
}

// withLastLineEnd keeps a last line from being shown as changed when only its end is.
func withLastLineEnd(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}
