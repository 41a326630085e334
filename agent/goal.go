package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Goal is one thing to do. Only Text, or a Recipe, is required.
type Goal struct {
	Text string `json:"text"`
	// URL is where to start. The default is a blank tab.
	URL string `json:"url,omitempty"`
	// Vars fill each {{name}} in Text, URL and Expect. A value is never taken for a secret's placeholder.
	Vars map[string]string `json:"vars,omitempty"`
	// Schema is a JSON Schema that the data of a passed run must fit.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Expect is text that the last page of a passed run must show.
	Expect []string `json:"expect,omitempty"`
	// RunID names the run. The default is made of the time and a random part.
	RunID string `json:"run_id,omitempty"`
	// Recipe, if set, is replayed, and gives what is left empty here. A model is
	// needed only where the recipe says so, and takes over if a step no longer fits.
	Recipe *recipe.Recipe `json:"recipe,omitempty"`
	// Recording steers the model to steps that [Record] can keep without a model.
	Recording bool `json:"recording,omitempty"`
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
		return g, errors.New(`no goal: pass one, as in --goal "search X, summarise top 2 articles"`)
	}
	if g.Schema != nil {
		if _, err := shape.Compile(g.Schema); err != nil {
			return g, fmt.Errorf("the schema: %w", err)
		}
	}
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
	r, vars := g.Recipe, maps.Collect(maps.All(g.Recipe.Vars))
	for name, value := range g.Vars {
		if _, known := r.Vars[name]; !known {
			return fmt.Errorf("the recipe has no variable %q; it has %q", name, slices.Sorted(maps.Keys(r.Vars)))
		}
		vars[name] = value
	}
	for _, name := range r.Secrets {
		if !slices.ContainsFunc(secrets, func(s executor.Secret) bool { return s.Name == name }) {
			return fmt.Errorf("the recipe needs a secret: set the variable %s, and pass --secret %[1]s", name)
		}
	}
	if g.Text, g.URL, g.Vars = cmp.Or(g.Text, r.Goal), cmp.Or(g.URL, r.URL), vars; g.Schema == nil && r.Schema != nil {
		g.Schema = shape.Encode(r.Schema)
	}
	return nil
}

func (g Goal) fill(text string) string {
	var pairs []string
	for name, value := range g.Vars {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
