package api

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

// runRequest is a [server.Request] as clients write it.
type runRequest struct {
	Goal        string           `json:"goal,omitempty" maxLength:"20000" doc:"What to do, in plain words. Give this or recipe."`
	Recipe      string           `json:"recipe,omitempty" maxLength:"200" doc:"The name of a saved recipe."`
	URL         string           `json:"url,omitempty" maxLength:"8000" doc:"Where to start."`
	Vars        map[string]value `json:"vars,omitempty" doc:"The values of each {{name}}."`
	Schema      json.RawMessage  `json:"schema,omitempty" doc:"A JSON Schema that the data must fit."`
	Expect      texts            `json:"expect,omitempty" doc:"Text that the last page must show."`
	Webhook     string           `json:"webhook,omitempty" maxLength:"2000" doc:"An address that gets the result, when the run ends or needs a person."`
	WebhookOn   string           `json:"webhook_on,omitempty" enum:"end" doc:"With end, the webhook is sent only once, when the run has passed, failed or been cancelled. That suits an address that works once."`
	Notify      texts            `json:"notify,omitempty" doc:"Addresses of mail or chat, such as slack://…, that get a notice if the run fails, needs a person, or passes with its recipe's notify true. They are never shown again."`
	Job         string           `json:"job,omitempty" maxLength:"200" doc:"The job whose memory once and previous use. By default it is the recipe with its variables and start address."`
	Timezone    string           `json:"timezone,omitempty" maxLength:"100" example:"Europe/Berlin" doc:"The zone of the browser and of today. The default is that of the run's schedule, or else the server's."`
	Screenshots bool             `json:"screenshots,omitempty" doc:"Keep a picture of each task."`
	DryRun      bool             `json:"dry_run,omitempty" doc:"Send no change, ask nothing and remember nothing. The result's dry_run says what would be sent."`
	Limit       int              `json:"limit,omitempty" minimum:"1" doc:"Work only on this many of the items that the loops do not skip."`
}

func (r runRequest) plain() server.Request {
	vars := map[string]string{}
	for name, given := range r.Vars {
		vars[name] = string(given)
	}
	if string(r.Schema) == "null" {
		r.Schema = nil
	}
	return server.Request{
		Goal: r.Goal, Recipe: r.Recipe, URL: r.URL, Vars: vars, Schema: r.Schema, Expect: r.Expect, Webhook: r.Webhook, Screenshots: r.Screenshots,
		WebhookOn: r.WebhookOn, Job: r.Job, Timezone: r.Timezone, Notify: r.Notify, DryRun: r.DryRun, Limit: r.Limit,
	}
}

// A value is a text. A number or a boolean counts as it is written.
type value string

func (v *value) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		*v = value(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(v))
}

func (value) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeNumber}, {Type: huma.TypeBoolean}}}
}

// texts is a list, which may be written as its only text.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(t))
	}
	*t = texts{""}
	return json.Unmarshal(data, &(*t)[0])
}

func (texts) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}}}}
}

const longestWait = 10 * time.Minute

// parseWait takes a bare number for seconds.
func parseWait(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > longestWait {
		return 0, invalid("wait takes a time such as 30s, up to 10m")
	}
	return wait, nil
}
