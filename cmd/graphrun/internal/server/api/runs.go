package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/planner"
)

func (a *routes) addRuns() {
	start := operation(http.MethodPost, "/v1/runs", "start-run", "Start a goal or a recipe")
	start.Description = "Gives 202 and the run's ID and status. With wait, it gives 200 and the result if the run ends or asks in that time."
	start.DefaultStatus = http.StatusAccepted
	route(a, start, a.startRun)
	route(a, operation(http.MethodGet, "/v1/runs", "list-runs", "List runs, the latest first"), a.listRuns)
	route(a, operation(http.MethodGet, "/v1/runs/{id}", "get-run", "Get a run's result, or how far it has got"), a.getRun)
	route(a, operation(http.MethodDelete, "/v1/runs/{id}", "delete-run", "Delete a run that has ended"),
		func(ctx context.Context, in *ofRun) (*struct{}, error) { return nil, a.server.Remove(ctx, in.ID) })
}

// ofRun is the input of a route that takes nothing but a run.
type ofRun struct {
	ID string `path:"id"`
}

type startInput struct {
	Key  string `header:"Idempotency-Key" maxLength:"500" doc:"Requests with the same key are one run."`
	Wait string `query:"wait" example:"30s" doc:"How long to wait for an end or a question, up to 10m."`
	Body runRequest
}

type startOutput struct {
	Status   int
	Location string `header:"Location"`
	Body     agent.Result
}

func (a *routes) startRun(ctx context.Context, in *startInput) (*startOutput, error) {
	wait, err := parseWait(in.Wait)
	if err != nil {
		return nil, err
	}
	run, err := a.server.Submit(ctx, in.Body.plain(), in.Key)
	if err != nil {
		return nil, err
	}
	result, err := a.server.Result(ctx, run.RunID, wait)
	out := &startOutput{Status: http.StatusAccepted, Location: "/v1/runs/" + run.RunID, Body: result}
	if hasStopped := result.Status == planner.NeedsHumanReview || runs.Status(result.Status).HasEnded(); wait > 0 && hasStopped {
		out.Status = http.StatusOK
	}
	return out, err
}

type getInput struct {
	ID   string `path:"id"`
	Wait string `query:"wait" example:"30s" doc:"How long to wait for an end or a question, up to 10m."`
}

func (a *routes) getRun(ctx context.Context, in *getInput) (*reply[agent.Result], error) {
	wait, err := parseWait(in.Wait)
	if err != nil {
		return nil, err
	}
	return replyWith(a.server.Result(ctx, in.ID, wait))
}

type listInput struct {
	Status   string `query:"status" enum:"queued,running,paused,needs_human_review,passed,failed,cancelled"`
	Recipe   string `query:"recipe"`
	Schedule string `query:"schedule"`
	Search   string `query:"q" maxLength:"200" doc:"Words of the goal, the recipe's name, the address or the ID."`
	Before   int64  `query:"before" minimum:"0" doc:"The next of the page before."`
	Limit    int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type runList struct {
	Runs []server.Summary `json:"runs"`
	Next int64            `json:"next,omitempty" doc:"Give it as before, for the next page. The last page has none."`
}

func (a *routes) listRuns(ctx context.Context, in *listInput) (*reply[runList], error) {
	page, next, err := a.server.List(ctx, server.Filter{
		Status: planner.Status(in.Status), Recipe: in.Recipe, Schedule: in.Schedule, Search: in.Search, Before: in.Before, Limit: in.Limit,
	})
	return replyWith(runList{Runs: page, Next: next}, err)
}
