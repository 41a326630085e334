package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner/provider"
)

// A Request asks for one run. All else about the run is as the server was started.
type Request struct {
	Goal        string            `json:"goal,omitempty"`
	Recipe      string            `json:"recipe,omitempty"` // a name in the server's folder
	URL         string            `json:"url,omitempty"`
	Vars        map[string]string `json:"vars,omitempty"`
	Schema      json.RawMessage   `json:"schema,omitempty"`
	Expect      []string          `json:"expect,omitempty"`
	Webhook     string            `json:"webhook,omitempty"`
	WebhookOn   string            `json:"webhook_on,omitempty"`
	Notify      []string          `json:"notify,omitempty"`
	Job         string            `json:"job,omitempty"`
	Timezone    string            `json:"timezone,omitempty"`
	Screenshots bool              `json:"screenshots,omitempty"`
	DryRun      bool              `json:"dry_run,omitempty"`
	Limit       int               `json:"limit,omitempty"`
}

// withoutSecrets returns the request as it is stored, with placeholders for the secrets' values.
func (r Request) withoutSecrets(secrets executor.Secrets) Request {
	stored := r
	stored.Goal, stored.URL, stored.Job = secrets.Redact(r.Goal), secrets.Redact(r.URL), secrets.Redact(r.Job)
	stored.Vars, stored.Expect = map[string]string{}, nil
	for name, value := range r.Vars {
		stored.Vars[name] = secrets.Redact(secrets.Literal(value))
	}
	for _, text := range r.Expect {
		stored.Expect = append(stored.Expect, secrets.Redact(text))
	}
	return stored
}

// asGiven returns a stored goal with its variables as they were given. The agent takes no value for a placeholder.
func asGiven(goal agent.Goal, secrets executor.Secrets) agent.Goal {
	vars := map[string]string{}
	for name, value := range goal.Vars {
		for _, secret := range secrets {
			value = strings.ReplaceAll(value, template.Of(secret.Name), secret.Value)
		}
		vars[name] = secrets.Plain(value)
	}
	goal.Vars = vars
	return goal
}

// goalOf checks a stored request, and returns its goal. That holds the recipe as it is now, so a later edit changes no queued run.
func (s *Server) goalOf(r Request) (agent.Goal, error) {
	goal := agent.Goal{Text: r.Goal, URL: r.URL, Vars: r.Vars, Schema: r.Schema, Expect: r.Expect, Settings: s.config.Settings, RecordingIfMended: true}
	goal.Timezone = r.Timezone
	goal.Job, goal.DryRun, goal.Limit = r.Job, r.DryRun, r.Limit
	if (strings.TrimSpace(r.Goal) == "") == (r.Recipe == "") {
		return goal, runs.Invalid.Because("give either goal, in plain words, or recipe, the name of a saved one")
	}
	if r.Webhook != "" && !isWebAddress(r.Webhook) {
		return goal, runs.Invalid.Because("the webhook must be an address that begins with http:// or https://")
	}
	if r.WebhookOn != "" && r.Webhook == "" {
		return goal, runs.Invalid.Because("webhook_on needs a webhook, the address that gets the result")
	}
	if err := checkNotify(r.Notify); err != nil {
		return goal, err
	}
	if r.Recipe != "" {
		var err error
		goal.Recipe, err = s.config.Recipes.Read(r.Recipe)
		if errors.Is(err, library.ErrNoSuchRecipe) {
			return goal, runs.NotFound.Because("%v: choose a saved recipe, or save this one first", err)
		}
		if err != nil {
			return goal, runs.Invalid.Because("%v", err)
		}
	}
	return goal, s.checkGoal(goal)
}

// checkGoal refuses a goal that could not start.
func (s *Server) checkGoal(goal agent.Goal) error {
	if err := checkStart(goal); err != nil {
		return err
	}
	err := agent.Check(s.config.Agent, asGiven(goal, s.config.Agent.Browser.Secrets))
	isForWorkers := s.config.IsFleet && (errors.Is(err, provider.ErrNoModel) || cause.Of(err).Kind == cause.MissingSecret)
	if err != nil && !isForWorkers {
		return runs.Invalid.Because("%s", advice.ServerError(err))
	}
	return nil
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != "" && (parsed.Scheme == "http" || parsed.Scheme == "https")
}

// checkStart refuses an address that is not of the web, or that holds a password, which would have to be stored.
func checkStart(goal agent.Goal) error {
	address := startOf(goal)
	scheme, _, hasScheme := strings.Cut(strings.ToLower(address), ":/")
	if hasScheme && !strings.Contains(scheme, "/") && scheme != "http" && scheme != "https" {
		return runs.Invalid.Because("the start must be an address of the web, which begins with http:// or https://")
	}
	_, user := weburl.CutUser(address)
	_, password, _ := strings.Cut(user, ":")
	if password != "" && len(template.Names(password)) == 0 {
		return runs.Invalid.Because("the start address holds a password: start the server with --secret NAME, and write {{NAME}} in its place")
	}
	return nil
}

// filled returns the goal with what its recipe gives, and with its variables' values in its text and address.
func filled(goal agent.Goal) (text, address string) {
	text, address = goal.Text, goal.URL
	vars := map[string]string{}
	if goal.Recipe != nil {
		text, address = cmp.Or(text, goal.Recipe.Goal), cmp.Or(address, goal.Recipe.URL)
		maps.Copy(vars, goal.Recipe.Vars)
	}
	maps.Copy(vars, goal.Vars)
	return template.Fill(text, vars, template.Verbatim), strings.TrimSpace(template.Fill(address, vars, template.Verbatim))
}

func startOf(goal agent.Goal) string {
	_, address := filled(goal)
	return address
}
