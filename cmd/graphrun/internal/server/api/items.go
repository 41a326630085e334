package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addItems() {
	route(a, operation(http.MethodGet, "/v1/runs/{id}/items", "list-items", "List the items of a run that has stopped"), a.listItems)
	route(a, giving("text/csv", operation(http.MethodGet, "/v1/runs/{id}/items.csv", "get-items", "Get a run's items as a table, with how each ended")), a.getItems)

	starting := func(verb, id, summary string) (op huma.Operation) {
		op = operation(http.MethodPost, "/v1/runs/{id}/"+verb, id, summary)
		op.DefaultStatus = http.StatusAccepted
		return op
	}
	route(a, starting("again", "run-again", "Start a new run with this one's values"),
		func(ctx context.Context, in *againInput) (*startedRun, error) {
			return startedAs(a.server.Again(ctx, in.ID, server.RecipeChoice(in.RecipeQuery), in.Key))
		})
	route(a, starting("retry", "retry-run", "Start a run for what a recipe's run has left undone"),
		func(ctx context.Context, in *retryInput) (*startedRun, error) {
			return startedAs(a.server.Retry(ctx, in.ID, server.RecipeChoice(in.RecipeQuery)))
		})
	route(a, starting("for-real", "run-for-real", "Start the real run for the items that a dry run has shown"),
		func(ctx context.Context, in *ofRun) (*startedRun, error) {
			return startedAs(a.server.ForReal(ctx, in.ID))
		})
}

// RecipeQuery is exported since huma sees the fields of no other embedded struct.
type RecipeQuery struct {
	Version string `query:"recipe_version" maxLength:"100" doc:"One of the two in the run's details. By default the recipe is taken as it is now."`
	Seen    string `query:"current_recipe_version" maxLength:"100" doc:"As in the run's details. If the recipe has changed since, the answer is 409."`
}

type retryInput struct {
	RecipeQuery
	ID string `path:"id"`
}

type againInput struct {
	RecipeQuery
	ID  string `path:"id"`
	Key string `header:"Idempotency-Key" maxLength:"500" doc:"Requests with the same key are one run."`
}

type startedRun struct {
	Location string `header:"Location"`
	Body     server.Summary
}

func startedAs(run server.Summary, err error) (*startedRun, error) {
	return &startedRun{Location: "/v1/runs/" + run.RunID, Body: run}, err
}

// ItemQuery is exported since huma sees the fields of no other embedded struct.
type ItemQuery struct {
	ID     string `path:"id"`
	Status string `query:"status" enum:"passed,failed,needs_human_review,skipped,not_run,held"`
	Search string `query:"q" maxLength:"200" doc:"Words of an item's values, reason or changes."`
}

type itemsInput struct {
	ItemQuery
	After int `query:"after" minimum:"0" doc:"The next of the page before."`
	Limit int `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type itemList struct {
	Items []server.ItemRow `json:"items" nullable:"false"`
	Next  int              `json:"next,omitempty" doc:"Give it as after, for the next page. The last page has none."`
}

func (a *routes) listItems(ctx context.Context, in *itemsInput) (*reply[itemList], error) {
	page, next, err := a.server.Items(ctx, in.ID, server.ItemFilter{Status: in.Status, Search: in.Search, After: in.After, Limit: in.Limit})
	return replyWith(itemList{Items: page, Next: next}, err)
}

func (a *routes) getItems(ctx context.Context, in *ItemQuery) (*file, error) {
	rows, _, err := a.server.Items(ctx, in.ID, server.ItemFilter{Status: in.Status, Search: in.Search})
	return &file{ContentType: "text/csv; charset=utf-8", Disposition: attachment(in.ID + "-items.csv"), Body: server.ItemTable(rows).CSV()}, err
}
