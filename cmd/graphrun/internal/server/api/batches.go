package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addBatches() {
	add := operation(http.MethodPost, "/v1/recipes/{name}/batches", "add-batch", "Read a file of rows for a recipe, and start nothing")
	add.Description = "The body is a CSV, an Excel workbook or JSON Lines, of up to 1 MB and 1,000 rows."
	add.DefaultStatus = http.StatusCreated
	route(a, add, func(ctx context.Context, in *addBatchInput) (*reply[server.Batch], error) {
		return replyWith(a.server.AddBatch(ctx, in.Name, in.File, in.RawBody))
	})
	route(a, operation(http.MethodGet, "/v1/recipes/{name}/batches", "list-batches", "List a recipe's latest files of rows"),
		func(ctx context.Context, in *ofRecipe) (*reply[batchList], error) {
			batches, err := a.server.Batches(ctx, in.Name)
			return replyWith(batchList{batches}, err)
		})
	route(a, operation(http.MethodGet, "/v1/batches/{id}", "get-batch", "Get a file's rows, with their runs and what a start would do"),
		func(ctx context.Context, in *getBatchInput) (*reply[server.Batch], error) {
			return replyWith(a.server.Batch(ctx, in.ID, server.Repeat(in.Repeat)))
		})
	route(a, operation(http.MethodPost, "/v1/batches/{id}/start", "start-batch", "Queue a run for each row that will run, all or none"),
		func(ctx context.Context, in *startBatchInput) (*reply[server.Batch], error) {
			return replyWith(a.server.StartBatch(ctx, in.ID, in.Body.Plan, server.Repeat(in.Body.Repeat), in.Body.DryRun))
		})
	route(a, operation(http.MethodPost, "/v1/batches/{id}/cancel", "cancel-batch", "Cancel the rows that wait for their turn"),
		func(ctx context.Context, in *ofBatch) (*reply[server.Batch], error) {
			return replyWith(a.server.CancelBatch(ctx, in.ID))
		})
	route(a, giving("text/csv", operation(http.MethodGet, "/v1/batches/{id}/results.csv", "get-batch-results", "Get the results beside the file's own columns")),
		func(ctx context.Context, in *ofBatch) (*file, error) {
			table, err := a.server.BatchResults(ctx, in.ID)
			return &file{ContentType: "text/csv; charset=utf-8", Disposition: attachment(in.ID + ".csv"), Body: table.CSV()}, err
		})
}

type addBatchInput struct {
	Name    string `path:"name"`
	File    string `query:"file" default:"rows" maxLength:"255" doc:"The file's name, for lists and messages."`
	RawBody []byte `contentType:"application/octet-stream"`
}

type batchList struct {
	Batches []server.BatchSummary `json:"batches"`
}

type ofBatch struct {
	ID string `path:"id"`
}

type getBatchInput struct {
	ID     string `path:"id"`
	Repeat string `query:"repeat" enum:"none,failed,all" default:"none" doc:"Which of the rows that had a run before would get another."`
}

type batchStart struct {
	Plan   string `json:"plan" doc:"That of the batch as it was shown. If a start would now do something else, the answer is 409. The same start twice is one."`
	Repeat string `json:"repeat,omitempty" enum:"none,failed,all" default:"none" doc:"The same as when the plan was shown."`
	DryRun bool   `json:"dry_run,omitempty"`
}

type startBatchInput struct {
	ID   string `path:"id"`
	Body batchStart
}
