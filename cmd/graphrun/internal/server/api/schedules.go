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
	route(a, operation(http.MethodDelete, "/v1/schedules/{id}", "delete-schedule", "Delete a schedule"),
		func(ctx context.Context, in *ofSchedule) (*struct{}, error) {
			return nil, a.server.RemoveSchedule(ctx, in.ID)
		})
}

type ofSchedule struct {
	ID string `path:"id"`
}

type scheduleInput struct {
	Body struct {
		Cron     string     `json:"cron" maxLength:"200" example:"0 7 * * 1-5" doc:"Five fields of cron, or such as @daily and @every 10m."`
		Timezone string     `json:"timezone,omitempty" maxLength:"100" example:"Europe/Berlin" doc:"The default is UTC."`
		Run      runRequest `json:"run"`
	}
}

func (a *routes) addSchedule(ctx context.Context, in *scheduleInput) (*reply[server.Schedule], error) {
	return replyWith(a.server.AddSchedule(ctx, in.Body.Cron, in.Body.Timezone, in.Body.Run.plain()))
}

type scheduleList struct {
	Schedules []server.Schedule `json:"schedules"`
}

func (a *routes) listSchedules(ctx context.Context, _ *struct{}) (*reply[scheduleList], error) {
	all, err := a.server.Schedules(ctx)
	return replyWith(scheduleList{all}, err)
}
