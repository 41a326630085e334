package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

const yamlType = "application/yaml"

func (a *routes) addRecipes() {
	route(a, operation(http.MethodGet, "/v1/recipes", "list-recipes", "List the recipes"),
		func(context.Context, *struct{}) (*reply[recipeList], error) {
			return replyWith(recipeList{a.server.Recipes()}, nil)
		})
	route(a, giving(yamlType, operation(http.MethodGet, "/v1/recipes/{name}", "get-recipe", "Get a recipe's YAML")), a.getRecipe)
	route(a, operation(http.MethodPut, "/v1/recipes/{name}", "put-recipe", "Save a recipe's YAML, if it has no mistake"), a.putRecipe)
	route(a, operation(http.MethodDelete, "/v1/recipes/{name}", "delete-recipe", "Delete a recipe"),
		func(ctx context.Context, in *ofRecipe) (*struct{}, error) {
			return nil, a.server.RemoveRecipe(ctx, in.Name)
		})
	route(a, operation(http.MethodGet, "/v1/runs/{id}/recipe", "draft-recipe", "Make a recipe of a run that has passed"),
		func(ctx context.Context, in *ofRun) (*reply[server.Draft], error) {
			return replyWith(a.server.Draft(ctx, in.ID))
		})
}

type recipeList struct {
	Recipes []server.RecipeSummary `json:"recipes"`
}

type ofRecipe struct {
	Name string `path:"name"`
}

func (a *routes) getRecipe(_ context.Context, in *ofRecipe) (*file, error) {
	text, err := a.server.RecipeText(in.Name)
	return &file{ContentType: yamlType, Disposition: "inline", Body: text}, err
}

type putRecipeInput struct {
	Name        string `path:"name"`
	IfNoneMatch string `header:"If-None-Match" doc:"With *, a recipe of that name is not replaced."`
	RawBody     []byte `contentType:"application/yaml"`
}

type putRecipeOutput struct {
	Status int
	Body   server.RecipeSummary
}

func (a *routes) putRecipe(ctx context.Context, in *putRecipeInput) (*putRecipeOutput, error) {
	summary, isNew, err := a.server.PutRecipe(ctx, in.Name, in.RawBody, in.IfNoneMatch != "*")
	if isNew {
		return &putRecipeOutput{Status: http.StatusCreated, Body: summary}, err
	}
	return &putRecipeOutput{Status: http.StatusOK, Body: summary}, err
}
