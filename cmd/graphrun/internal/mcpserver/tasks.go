package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// addTaskTools offers the tools that answer once a whole run has ended.
func (s *Server) addTaskTools() {
	s.add("browser_run_task", "Carry out a goal, written in plain words, in a browser of its own, and return a checked result. "+
		"With the status needs_human_review and a question, ask your user and call browser_resume_task. "+
		"For work that may take over a minute, use browser_start_task.", s.goalSchema(), changesSites, s.runTask)
	s.add("browser_resume_task", "Go on with a run. Give approve or answer only as your user has decided.",
		`{"type":"object","properties":{"run_id":{"type":"string"},"approve":{"type":"boolean"},"answer":{"type":"string"},
		"goal":{"type":"string","description":"a follow-up to a run that has ended"},
		"background":{"type":"boolean","description":"return at once, as browser_start_task does"},`+keyProperty+`},"required":["run_id"]}`, changesSites, s.resumeOncePerKey)
}

// goalSchema is that of the arguments that start a run. Recipes are offered only if the server has a folder of them.
func (s *Server) goalSchema() string {
	const properties = `"goal":{"type":"string"},"url":{"type":"string","description":"where to start"},
		"dry_run":{"type":"boolean","description":"send no change, and return what would be sent"},
		"limit":{"type":"integer","minimum":1,"description":"work only on this many items of the loops"},
		"schema":{` + anyMembers + `,"description":"a JSON Schema for the result's data"},` + keyProperty
	if s.config.RecipeDir == "" {
		return `{"type":"object","properties":{` + properties + `},"required":["goal"]}`
	}
	about := shape.Encode("in place of a goal, the name of a recipe to replay with no model: " + listRecipes(s.config.RecipeDir))
	return `{"type":"object","properties":{` + properties + `,"recipe":{"type":"string","description":` + string(about) + `},
		"yaml":{"type":"string","description":"a text to run in place of that recipe's file, which need not exist yet; nothing is saved"},
		"job":{"type":"string","description":"a name for the memory of items done and of the last run's data; by default the recipe's own"},
		"vars":{"type":"object","properties":{},"additionalProperties":{"type":"string"},"description":"the value of each {{name}}"}}}`
}

func (s *Server) goalOf(request mcp.CallToolRequest) (agent.Goal, error) {
	var args struct {
		Goal, URL, Recipe, YAML, Job string
		Vars                         map[string]string
		Schema                       map[string]any
		DryRun                       bool `json:"dry_run"`
		Limit                        *int
	}
	if err := request.BindArguments(&args); err != nil {
		return agent.Goal{}, err
	}
	goal := agent.Goal{Text: args.Goal, URL: args.URL, Vars: args.Vars, Job: args.Job, Settings: s.config.Settings, RecordingIfMended: true}
	if args.Schema != nil {
		goal.Schema = shape.Encode(args.Schema)
	}
	if goal.DryRun = args.DryRun; args.Limit != nil {
		goal.Limit = *args.Limit
	}
	var err error
	switch {
	case args.Limit != nil && goal.Limit < 1:
		err = errors.New("limit must be 1 or more: to change nothing at all, give dry_run")
	case args.Recipe != "" && args.Goal != "":
		err = errors.New("give a goal or a recipe, not both")
	case args.YAML != "" && args.Recipe == "":
		err = errors.New("give the name that this yaml is to have as recipe, so that it has that job's memory")
	case args.YAML != "":
		goal.Recipe, err = s.checkText(args.Recipe, args.YAML)
		goal.Recording = !goal.DryRun // so that it can be saved as proven by this run
	case args.Recipe != "":
		goal.Recipe, err = readRecipe(s.config.RecipeDir, args.Recipe)
	case strings.TrimSpace(args.Goal) == "":
		err = errors.New("there is nothing to do: give a goal")
	}
	return goal, err
}

func (s *Server) runTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	goal, err := s.goalOf(request)
	if err != nil {
		return nil, err
	}
	return s.oncePerKey(ctx, request, goal, func(goal agent.Goal) (*mcp.CallToolResult, error) {
		return resultOfRun(runs.Local{}.Work(ctx, runs.Job{Goal: goal, Config: s.reporting(ctx, request)}))
	})
}

func (s *Server) resumeTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	runID := request.GetString("run_id", "")
	next := agent.Continuation{Goal: request.GetString("goal", "")}
	if args := request.GetArguments(); args["approve"] != nil || args["answer"] != nil {
		next.Reply = &nodes.Reply{Yes: request.GetBool("approve", false), Text: request.GetString("answer", "")}
	}
	if s.background.IsGoing(runID) {
		return nil, fmt.Errorf("the run %q is still going: follow it with browser_get_task", runID)
	}
	s.background.Forget(runID) // its result is about to be outdated
	job := runs.Job{Goal: agent.Goal{RunID: runID}, Next: &next}
	if request.GetBool("background", false) {
		return s.inBackground(ctx, job)
	}
	job.Config = s.reporting(ctx, request)
	return resultOfRun(runs.Local{}.Work(ctx, job))
}

// reporting returns the config of a run that tells the client of its progress, if the client asked.
func (s *Server) reporting(ctx context.Context, request mcp.CallToolRequest) agent.Config {
	config, count := s.config.Agent, 0
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		config.OnProgress = func(p nodes.Progress) {
			count++
			_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": count, "message": describe(p)})
		}
	}
	return config
}

func describe(p nodes.Progress) string { return string(p.Kind) + ": " + p.Text }

func resultOfRun(outcome runs.Outcome) (*mcp.CallToolResult, error) {
	if errors.Is(outcome.Err, agent.ErrNotStarted) || errors.Is(outcome.Err, runs.ErrUnavailable) {
		return nil, outcome.Err
	}
	return structured(outcome.Result), nil
}

func structured(value any) *mcp.CallToolResult {
	return mcp.NewToolResultStructured(value, string(shape.Encode(value)))
}
