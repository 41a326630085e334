package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A claim is what an agent says of its own run.
type claim struct {
	Passed bool `json:"passed"`
	// Concluded is false for a run that a bound or unusable replies cut short.
	Concluded bool          `json:"concluded"`
	Answer    string        `json:"answer"`
	Data      string        `json:"data,omitempty"`
	Usage     planner.Usage `json:"usage"`
	Bytes     int64         `json:"bytes,omitempty"` // sent to the model, where -base-url lets them be counted
	// Downloads are the paths of the files that the agent downloaded, in order.
	Downloads []string `json:"downloads,omitempty"`
	// Plans counts the plans of graphrun's model. It is nil for another agent, and for a replay.
	Plans *planCount `json:"plans,omitempty"`

	// saveRecipe makes a recipe of the run. It is nil if the agent has no recipes.
	saveRecipe func(context.Context) savedRecipe
}

// A contender runs an episode, and keeps its transcript in dir. When the context
// ends it returns what it has. An error is the set-up's fault, and no score.
type contender func(ctx context.Context, e *episode, dir string) (claim, error)

func graphrun(o options, model llms.Model, browser *executor.Browser) contender {
	return func(ctx context.Context, e *episode, dir string) (claim, error) {
		site, _ := url.Parse(e.url)
		config := agent.Config{
			Planner:  planner.Config{Model: model, ConversationDir: dir},
			Browser:  executor.Config{Within: browser, Secrets: e.secrets, AllowDomains: []string{site.Host}, SearchURLs: []string{"http://" + site.Host + "/no-engine?q=%s"}},
			Approval: nodes.Approval{Mode: nodes.Auto}, MaxSteps: o.steps, ContextSize: o.contextSize, Store: new(graph.MemoryStore),
		}
		var events []nodes.Progress
		watched := config
		watched.OnProgress = func(event nodes.Progress) { events = append(events, event) }
		result, err := agent.Run(ctx, watched, agent.Goal{Text: e.goal, URL: e.url, Vars: e.vars, Recording: e.tomorrow != nil})
		if ctx.Err() != nil {
			err = nil
		}
		transcripts, unread := planTranscripts(dir)
		c := claimOf(result)
		c.Plans = countPlans(result, events, transcripts)
		c.saveRecipe = func(ctx context.Context) savedRecipe { return saveRecipe(ctx, config, result.RunID, dir) }
		return c, cmp.Or(err, unread, writeJSON(filepath.Join(dir, "run.json"), result))
	}
}

func claimOf(result agent.Result) claim {
	c := claim{Passed: result.Status == planner.Passed, Answer: cmp.Or(result.Answer, result.Reason), Data: string(result.Data), Usage: result.Usage}
	c.Downloads = result.Downloads
	if c.Data == "null" {
		c.Data = ""
	}
	c.Concluded = result.Status == planner.NeedsHumanReview || result.Answer != ""
	return c
}

//go:embed browser_use_agent.py
var browserUseAgent string

func browserUse(o options, browserPath string) contender {
	service, model, _ := strings.Cut(o.model, ":")
	return func(ctx context.Context, e *episode, dir string) (claim, error) {
		secrets := map[string]string{}
		for _, secret := range e.secrets {
			secrets[secret.Name] = secret.Value
		}
		job, _ := json.Marshal(map[string]any{
			"goal": e.filledGoal(), "url": e.url, "secrets": secrets, "steps": o.steps, "stop_at_end": o.stopAtEnd, "flash": o.agent == "browser-use-flash",
			"model": model, "key_name": strings.ToUpper(service) + "_API_KEY", "base_url": o.baseURL, "browser": browserPath, "dir": dir,
		})
		var out, log bytes.Buffer
		peer := exec.CommandContext(ctx, o.python, "-c", browserUseAgent)
		peer.Stdin, peer.Stdout, peer.Stderr = bytes.NewReader(job), &out, &log
		peer.Env = append(os.Environ(), "ANONYMIZED_TELEMETRY=false", "BROWSER_USE_CLOUD_SYNC=false", "BROWSER_USE_VERSION_CHECK=false")
		peer.Cancel, peer.WaitDelay = func() error { return peer.Process.Signal(os.Interrupt) }, time.Minute
		ended := peer.Run()
		logFile := filepath.Join(dir, "log")
		if err := os.WriteFile(logFile, log.Bytes(), 0o600); err != nil {
			return claim{}, err
		}
		var c struct {
			claim
			Outage bool
		}
		if err := json.Unmarshal(out.Bytes(), &c); err != nil || c.Usage.ModelCalls == 0 || c.Outage {
			return c.claim, errors.Join(fmt.Errorf("browser-use did not reach the model: see %s", logFile), ended)
		}
		return c.claim, nil
	}
}
