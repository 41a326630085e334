package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addSchedules() {
	add := operation(http.MethodPost, "/v1/schedules", "add-schedule", "Start a run again and again")
	add.DefaultStatus = http.StatusCreated
	route(a, add, a.addSchedule)
	route(a, operation(http.MethodGet, "/v1/schedules", "list-schedules", "List the schedules, with their latest runs"), a.listSchedules)
	route(a, operation(http.MethodGet, "/v1/schedules/{id}", "get-schedule", "Get a schedule, with its latest runs"),
		func(ctx context.Context, in *ofSchedule) (*reply[server.Schedule], error) {
			return replyWith(a.server.Schedule(ctx, in.ID))
		})
	route(a, operation(http.MethodPut, "/v1/schedules/{id}", "change-schedule", "Change or pause a schedule, and keep its runs"), a.changeSchedule)
	route(a, operation(http.MethodDelete, "/v1/schedules/{id}", "delete-schedule", "Delete a schedule"),
		func(ctx context.Context, in *ofSchedule) (*struct{}, error) {
			return nil, a.server.RemoveSchedule(ctx, in.ID)
		})
	run := operation(http.MethodPost, "/v1/schedules/{id}/run", "run-schedule", "Start a schedule's run now")
	run.DefaultStatus = http.StatusAccepted
	route(a, run, a.runSchedule)
}

type ofSchedule struct {
	ID string `path:"id"`
}

type newSchedule struct {
	Cron     string     `json:"cron" maxLength:"200" example:"0 7 * * 1-5" doc:"Five fields of cron, or such as @daily and @every 10m."`
	Timezone string     `json:"timezone,omitempty" maxLength:"100" example:"Europe/Berlin" doc:"The default is UTC."`
	Run      runRequest `json:"run"`
	Paused   bool       `json:"paused,omitempty"`
}

type addScheduleInput struct {
	Key  string `header:"Idempotency-Key" maxLength:"500" doc:"Requests with the same key are one schedule."`
	Body newSchedule
}

func (a *routes) addSchedule(ctx context.Context, in *addScheduleInput) (*reply[server.Schedule], error) {
	run := in.Body.Run.plain()
	wanted := server.ScheduleChange{Cron: in.Body.Cron, Timezone: in.Body.Timezone, Run: &run, Paused: &in.Body.Paused}
	return replyWith(a.server.AddSchedule(ctx, wanted, in.Key))
}

// scheduleChange leaves as it is what it does not have.
type scheduleChange struct {
	Cron       string      `json:"cron,omitempty" minLength:"1" maxLength:"200"`
	Timezone   string      `json:"timezone,omitempty" maxLength:"100"`
	Run        *runRequest `json:"run,omitempty" doc:"It replaces the whole run. A password or an address that is sent back as it was shown keeps its value."`
	Paused     *bool       `json:"paused,omitempty" doc:"The times that go by in a pause are not made up for."`
	KeepMemory bool        `json:"keep_memory,omitempty" doc:"Go on with the same memory, although the new run has other variables or another address."`
	Revision   *int        `json:"revision,omitempty" doc:"The revision that was edited. If the schedule has another one by now, the answer is 412."`
}

type changeScheduleInput struct {
	ID   string `path:"id"`
	Body scheduleChange
}

func (a *routes) changeSchedule(ctx context.Context, in *changeScheduleInput) (*reply[server.Schedule], error) {
	sent := in.Body
	change := server.ScheduleChange{Cron: sent.Cron, Timezone: sent.Timezone, Paused: sent.Paused, KeepMemory: sent.KeepMemory, Revision: sent.Revision}
	if sent.Run != nil {
		change.Run = new(sent.Run.plain())
	}
	return replyWith(a.server.ChangeSchedule(ctx, in.ID, change))
}

type scheduleRun struct {
	DryRun bool `json:"dry_run,omitempty" doc:"Send no change. Such a run is not counted among the schedule's runs."`
}

type runScheduleInput struct {
	ID   string `path:"id"`
	Key  string `header:"Idempotency-Key" maxLength:"500" doc:"Requests with the same key are one run."`
	Body *scheduleRun
}

type runScheduleOutput struct {
	Location string `header:"Location"`
	Body     server.Summary
}

func (a *routes) runSchedule(ctx context.Context, in *runScheduleInput) (*runScheduleOutput, error) {
	run, err := a.server.RunSchedule(ctx, in.ID, in.Body != nil && in.Body.DryRun, in.Key)
	return &runScheduleOutput{Location: "/v1/runs/" + run.RunID, Body: run}, err
}

type scheduleList struct {
	Schedules []server.Schedule `json:"schedules"`
}

func (a *routes) listSchedules(ctx context.Context, _ *struct{}) (*reply[scheduleList], error) {
	all, err := a.server.Schedules(ctx)
	return replyWith(scheduleList{all}, err)
}
