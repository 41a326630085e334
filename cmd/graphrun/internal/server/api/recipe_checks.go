package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

type checkRecipeInput struct {
	Name    string `path:"name" doc:"The recipe that the text is meant for, which need not exist."`
	RawBody []byte `contentType:"application/yaml"`
}

type proveRecipeInput struct {
	Name    string `path:"name" doc:"The recipe that the text is meant for, which need not exist."`
	Run     string `query:"run" doc:"By default, the recipe's last run that has a recording."`
	RawBody []byte `contentType:"application/yaml"`
}

type dismissRepairInput struct {
	Name string `path:"name"`
	Run  string `query:"run" required:"true" doc:"The run that the repair is from."`
}

func (a *routes) addRecipeChecks() {
	route(a, operation(http.MethodPost, "/v1/recipes/{name}/check", "check-recipe", "Find a text's mistakes, or say what it does, and save nothing"),
		func(ctx context.Context, in *checkRecipeInput) (*reply[server.RecipeReview], error) {
			return replyWith(a.server.ReviewRecipe(ctx, in.Name, in.RawBody))
		})
	route(a, operation(http.MethodPost, "/v1/recipes/{name}/prove", "prove-recipe", "Replay a text against a run's recording, and send nothing to the site"),
		func(ctx context.Context, in *proveRecipeInput) (*reply[*server.RecipeProof], error) {
			return replyWith(a.server.ProveRecipe(ctx, in.Name, in.RawBody, in.Run))
		})
	route(a, operation(http.MethodGet, "/v1/recipes/{name}/repair", "get-repair", "Get the recipe as a model has mended it"),
		func(ctx context.Context, in *ofRecipe) (*reply[server.Repair], error) {
			return replyWith(a.server.Repair(ctx, in.Name))
		})
	route(a, operation(http.MethodDelete, "/v1/recipes/{name}/repair", "dismiss-repair", "Dismiss a model's repair"),
		func(ctx context.Context, in *dismissRepairInput) (*struct{}, error) {
			return nil, a.server.DismissRepair(ctx, in.Name, in.Run)
		})
}
