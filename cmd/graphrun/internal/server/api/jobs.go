package api

import (
	"context"
	"net/http"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addJobs() {
	route(a, operation(http.MethodGet, "/v1/jobs", "list-jobs", "List the jobs, first those that need attention"),
		func(ctx context.Context, _ *struct{}) (*reply[jobList], error) {
			jobs, err := a.server.Jobs(ctx)
			return replyWith(jobList{jobs}, err)
		})
	route(a, operation(http.MethodGet, "/v1/memories/{id}", "get-memory", "Get a page of the items that a job remembers"),
		func(ctx context.Context, in *memoryInput) (*reply[server.MemoryPage], error) {
			return replyWith(a.server.Memory(ctx, in.ID, in.Search, in.Offset, in.Limit))
		})
	route(a, operation(http.MethodPost, "/v1/memories/{id}/settle", "settle-item", "Note an item as done, or forget it"),
		func(ctx context.Context, in *settleInput) (*struct{}, error) {
			return nil, a.server.SettleItem(ctx, in.ID, in.Body.Key, in.Body.Done, in.Body.Time)
		})
	route(a, operation(http.MethodDelete, "/v1/memories/{id}", "forget-memory", "Forget all that a job remembers"),
		func(ctx context.Context, in *ofMemory) (*struct{}, error) {
			return nil, a.server.ForgetMemory(ctx, in.ID)
		})
}

type jobList struct {
	Jobs []server.Job `json:"jobs" nullable:"false"`
}

type ofMemory struct {
	ID string `path:"id"`
}

type memoryInput struct {
	ID     string `path:"id"`
	Search string `query:"q" maxLength:"300" doc:"Words that the key must all have."`
	Offset int    `query:"offset" minimum:"0"`
	Limit  int    `query:"limit" minimum:"1" maximum:"1000" default:"50"`
}

type settlement struct {
	Key  string    `json:"key" maxLength:"300"`
	Done bool      `json:"done" doc:"With true, no run does the item. With false it is forgotten, and the next run does it."`
	Time time.Time `json:"time,omitzero" required:"false" doc:"The item's time as it was listed. If it has another one by now, the answer is 409."`
}

type settleInput struct {
	ID   string `path:"id"`
	Body settlement
}
