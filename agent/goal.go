package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Goal is one thing to do. Only Text, or a Recipe, is required.
type Goal struct {
	Text string `json:"text"`
	// URL is where to start. The default is a blank tab. With user:password@ it signs in by basic
	// authentication, and that password becomes the secret URL_PASSWORD.
	URL string `json:"url,omitempty"`
	// Vars fill each {{name}} in Text, URL, Expect and Job. A value is never taken for a secret's placeholder.
	Vars map[string]string `json:"vars,omitempty"`
	// Schema is a JSON Schema that the data of a passed run must fit.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Expect is text that the last page of a passed run must show.
	Expect []string `json:"expect,omitempty"`
	// Timezone, such as "Europe/Berlin", is the zone of the run's browser and of a program's today. The default is that of the browser's config.
	// A browser that was already running keeps its own.
	Timezone string `json:"timezone,omitempty"`
	// RunID names the run. The default is made of the time and a random part.
	RunID string `json:"run_id,omitempty"`
	// Job names the job whose memory the run uses for once and previous. By default that is
	// the name of its recipe, or a digest of its text, with its variables and its start address.
	Job string `json:"job,omitempty"`
	// Recipe, if set, is replayed, and gives what is left empty here. A model is
	// needed only where the recipe says so, and takes over if a step no longer fits.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	// RecipeFile is the absolute path of the file that Recipe was read from, so that two files of one name do not share a job unawares.
	// With no Recipe, it is the file as which the run is to be saved. The run then goes on with that recipe's job.
	RecipeFile string `json:"recipe_file,omitempty"`
	// Recording keeps what the site answers also in a replay, so that [Compile] can prove a recipe of it. Any other run keeps that anyway.
	Recording bool `json:"recording,omitempty"`
	// RecordingIfMended is Recording for a recipe that is replayed often. The replay is recorded only if there is a model that
	// could mend it, and the recording is removed again if it passes with nothing but its recipe's steps.
	RecordingIfMended bool `json:"recording_if_mended,omitempty"`
	// DryRun tries the goal, and lets no change leave the browser. The result says what would have been sent.
	DryRun bool `json:"dry_run,omitempty"`
	// Limit, unless it is 0, is the most items that the run's loops work on. The others are not run, and the run can pass without them.
	Limit int `json:"limit,omitempty"`
	// Retries is the ID of an earlier run of this goal. What that run has sent is sent again only on a person's yes.
	Retries string `json:"retries,omitempty"`
	// ItemsOf is the ID of an earlier run of this Recipe, to whose items the run is limited: those that it has shown if it was a dry run,
	// and else those that it has not done. An item that may have been changed is sent again only on a person's yes.
	ItemsOf string `json:"items_of,omitempty"`
	// Settings are the caller's own, and are stored with the run.
	Settings map[string][]string `json:"settings,omitempty"`
}

// completed returns the goal with an ID, and with no secret's value in it.
func (g Goal) completed(secrets executor.Secrets) (Goal, error) {
	g.RunID = cmp.Or(g.RunID, runid.New())
	if g.Recipe != nil {
		if err := g.takeRecipe(secrets); err != nil {
			return g, err
		}
	}
	if strings.TrimSpace(g.Text) == "" {
		return g, cause.NoGoal.Wrap(errors.New("there is no goal"))
	}
	if g.ItemsOf != "" && (g.Recipe == nil || g.DryRun) {
		return g, errors.New("only a real run of a recipe can be limited to the items of an earlier run")
	}
	if g.Limit < 0 {
		return g, fmt.Errorf("the limit is %d: give a number of items, 1 or more", g.Limit)
	}
	if _, err := time.LoadLocation(g.Timezone); err != nil {
		return g, fmt.Errorf("there is no time zone %q: give one such as Europe/Berlin or UTC", g.Timezone)
	}
	if g.Schema != nil {
		if _, err := shape.Compile(g.Schema); err != nil {
			return g, fmt.Errorf("the schema: %w", err)
		}
	}
	g.Job = secrets.Redact(strings.TrimSpace(g.Job))
	vars, expect := map[string]string{}, []string(nil)
	for name, value := range g.Vars {
		vars[name] = secrets.Redact(secrets.Literal(value))
	}
	for _, text := range g.Expect {
		expect = append(expect, secrets.Redact(text))
	}
	g.Text, g.URL, g.Vars, g.Expect = secrets.Redact(g.Text), secrets.Redact(g.URL), vars, expect
	return g, nil
}

func (g *Goal) takeRecipe(secrets executor.Secrets) error {
	var given []string
	for _, secret := range secrets {
		given = append(given, secret.Name)
	}
	g.Recipe = g.Recipe.Upgraded(given...)
	r, vars := g.Recipe, maps.Collect(maps.All(g.Recipe.Vars))
	needed := slices.Clone(r.Secrets)
	for name, value := range g.Vars {
		// A password that was a variable when it was recorded can still be given as one, as each row of a batch may have its own.
		if i := slices.Index(needed, name); i >= 0 && needSecrets([]string{name}, secrets) != nil {
			vars[name], needed = value, slices.Delete(needed, i, i+1)
			continue
		}
		if _, known := r.Vars[name]; !known {
			return fmt.Errorf("the recipe has no variable %q; it has %q", name, slices.Sorted(maps.Keys(r.Vars)))
		}
		vars[name] = value
		if value != r.Vars[name] && !r.Uses(name) && !strings.Contains(g.URL+strings.Join(g.Expect, ""), template.Of(name)) {
			return fmt.Errorf("no step of the recipe uses %s, so it would act on %q and not on %q: put the variable into a step, or record the recipe again", template.Of(name), r.Vars[name], value)
		}
	}
	if err := cmp.Or(needSecrets(needed, secrets), r.CheckVars(vars)); err != nil {
		return fmt.Errorf("the recipe: %w", err)
	}
	g.Text, g.URL, g.Vars = cmp.Or(g.Text, r.Goal), cmp.Or(g.URL, r.URL), vars
	if g.Schema == nil && r.Schema != nil {
		g.Schema = shape.Encode(r.Schema)
	}
	return nil
}

func needSecrets(names []string, secrets executor.Secrets) error {
	for _, name := range names {
		if !slices.ContainsFunc(secrets, func(s executor.Secret) bool { return s.Name == name }) {
			return cause.MissingSecret.About(name).Wrap(fmt.Errorf("it needs the secret %s", name))
		}
	}
	return nil
}

func (g Goal) fill(text string) string { return template.Fill(text, g.Vars, template.Verbatim) }

// expected returns Expect with the variables' values, which are no wildcards.
func (g Goal) expected() (texts []string) {
	for _, text := range g.Expect {
		texts = append(texts, template.Fill(text, g.Vars, template.Literal))
	}
	return texts
}

// start returns the address to start at. In a recipe's, a value stays one part of the path or the query.
func (g Goal) start() string {
	if g.Recipe == nil || !strings.Contains(g.URL, "://") {
		return g.fill(g.URL)
	}
	origin := weburl.Origin(g.URL)
	path, query, hasQuery := strings.Cut(g.URL[len(origin):], "?")
	inPath := func(value string) string { return strings.ReplaceAll(weburl.Escape(value), "%2F", "/") }
	address := g.fill(origin) + template.Fill(path, g.Vars, inPath)
	if hasQuery {
		address += "?" + template.Fill(query, g.Vars, weburl.Escape)
	}
	return address
}

// urlPassword is the name of the secret that a password in the start address becomes.
const urlPassword = "URL_PASSWORD"

// withoutPassword returns the goal with a placeholder for the password in its address, and the secrets with that password.
func (g Goal) withoutPassword(secrets executor.Secrets) (Goal, executor.Secrets) {
	written := g.URL
	if written == "" && g.Recipe != nil {
		written = g.Recipe.URL
	}
	bare, user := weburl.CutUser(strings.TrimSpace(g.fill(written)))
	name, password, _ := strings.Cut(user, ":")
	if password == "" || len(template.Names(password)) > 0 {
		return g, secrets
	}
	if unfilled, user := weburl.CutUser(strings.TrimSpace(written)); user != "" {
		bare = unfilled
	}
	g.URL = weburl.WithUser(bare, name+":"+template.Of(urlPassword))
	if g.Recipe != nil {
		replayed := *g.Recipe
		replayed.URL, g.Recipe = g.URL, &replayed
	}
	others := slices.DeleteFunc(slices.Clone(secrets), func(s executor.Secret) bool { return s.Name == urlPassword })
	return g, append(others, executor.Secret{Name: urlPassword, Value: weburl.Decoded(password), Host: weburl.Host(g.fill(bare))})
}
