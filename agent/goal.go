package agent

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// A Goal is one thing to do. Only Text is required.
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
	// Settings are the caller's own, and are stored with the run.
	Settings map[string][]string `json:"settings,omitempty"`
}

var runIDForm = regexp.MustCompile(`^[\pL\pN_][\pL\pN._-]{0,99}$`)

// completed returns the goal with an ID, and with no secret's value in it.
func (g Goal) completed(secrets executor.Secrets) (Goal, error) {
	g.RunID = cmp.Or(g.RunID, time.Now().Format("20060102-150405-")+strings.ToLower(rand.Text()[:5]))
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

func (g Goal) fill(text string) string {
	var pairs []string
	for name, value := range g.Vars {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
