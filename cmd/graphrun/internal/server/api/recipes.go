package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

const yamlType = "application/yaml"

func (a *routes) addRecipes() {
	route(a, operation(http.MethodGet, "/v1/recipes", "list-recipes", "List the recipes"), a.listRecipes)
	route(a, giving(yamlType, operation(http.MethodGet, "/v1/recipes/{name}", "get-recipe", "Get a recipe's YAML")),
		func(_ context.Context, in *ofRecipe) (*recipeFile, error) {
			return recipeFileOf(a.server.RecipeText(in.Name))
		})
	route(a, operation(http.MethodPut, "/v1/recipes/{name}", "put-recipe", "Save a recipe's YAML, if it has no mistake"), a.putRecipe)
	route(a, operation(http.MethodDelete, "/v1/recipes/{name}", "delete-recipe", "Delete a recipe"),
		func(ctx context.Context, in *deleteRecipeInput) (*struct{}, error) {
			return nil, a.server.RemoveRecipe(ctx, in.Name, server.Precondition{IfMatch: in.IfMatch})
		})
	route(a, operation(http.MethodGet, "/v1/runs/{id}/recipe", "draft-recipe", "Make a recipe of a run that has passed"),
		func(ctx context.Context, in *ofRun) (*reply[server.Draft], error) {
			return replyWith(a.server.Draft(ctx, in.ID))
		})
	a.addRecipeChecks()
	a.addRecipeVersions()
}

type recipeList struct {
	Recipes []server.RecipeSummary `json:"recipes"`
	Deleted []string               `json:"deleted" nullable:"false" doc:"The names of deleted recipes whose versions are kept, the latest first."`
}

func (a *routes) listRecipes(ctx context.Context, _ *struct{}) (*reply[recipeList], error) {
	recipes, err := a.server.Recipes(ctx)
	if err != nil {
		return nil, err
	}
	deleted, err := a.server.DeletedRecipes(ctx)
	return replyWith(recipeList{Recipes: recipes, Deleted: deleted}, err)
}

type ofRecipe struct {
	Name string `path:"name"`
}

type recipeFile struct {
	ContentType string `header:"Content-Type"`
	ETag        string `header:"ETag"`
	Body        []byte
}

func recipeFileOf(text []byte, err error) (*recipeFile, error) {
	return &recipeFile{ContentType: yamlType, ETag: server.ETag(text), Body: text}, err
}

type putRecipeInput struct {
	Name        string `path:"name"`
	IfMatch     string `header:"If-Match" doc:"The ETag of the text that was edited. If the recipe has another one by now, nothing is saved."`
	IfNoneMatch string `header:"If-None-Match" doc:"With *, a recipe of that name is not replaced."`
	RawBody     []byte `contentType:"application/yaml"`
}

type putRecipeOutput struct {
	Status int
	ETag   string `header:"ETag"`
	Body   server.RecipeSummary
}

func (a *routes) putRecipe(ctx context.Context, in *putRecipeInput) (*putRecipeOutput, error) {
	summary, isNew, err := a.server.PutRecipe(ctx, in.Name, in.RawBody, server.Precondition{IfMatch: in.IfMatch, IfNoneMatch: in.IfNoneMatch})
	if isNew {
		return &putRecipeOutput{Status: http.StatusCreated, ETag: summary.ETag, Body: summary}, err
	}
	return &putRecipeOutput{Status: http.StatusOK, ETag: summary.ETag, Body: summary}, err
}

type deleteRecipeInput struct {
	Name    string `path:"name"`
	IfMatch string `header:"If-Match" doc:"The ETag of the text that was seen. If the recipe has another one by now, it stays."`
}
