package agent

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// A TextTool is langchaingo's tools.Tool, and either can be used as the other.
// It is declared here because importing that package would link a Starlark interpreter into your program.
type TextTool interface {
	Name() string
	Description() string
	Call(ctx context.Context, input string) (string, error)
}

// notInName matches what the name of a tool is written without.
var notInName = regexp.MustCompile(`[^\pL\pN_-]+`)

// LangChainTool makes a tool, for Config.Browser.Tools, of a langchaingo tool. Spaces and signs in its name become underscores.
//
// Such a tool does not say whether it changes anything. So a dry run does not call it, unless you set ReadOnly on the result.
// As with any tool, a call needs a yes if the name is a risky one such as send_mail, if Approval.Risky matches it, or if the model calls it risky.
func LangChainTool(tool TextTool) executor.Tool {
	type arguments struct {
		Input string `json:"input" jsonschema:"the tool's input, as its description asks for it"`
	}
	name := strings.Trim(notInName.ReplaceAllString(tool.Name(), "_"), "_")
	return NewTool(name, tool.Description(), func(ctx context.Context, in arguments) (string, error) {
		return tool.Call(ctx, in.Input)
	})
}

// AsTool returns graphrun as a tool for a langchaingo agent. Each call is a new run of the goal, with the call's input
// as the variable {{input}}. If the goal has no Text and no Recipe, the input is the text.
//
// Only a run that has passed and done all its work gives its answer. Any other gives a text that begins with "NOT DONE",
// and says why and what has been sent. That is no error, since an error would end the langchaingo agent. The error is that of [Run].
func AsTool(name, description string, config Config, goal Goal) TextTool {
	if goal.Text == "" && goal.Recipe == nil {
		goal.Text = template.Of(inputVariable)
	}
	goal.RunID = ""
	return agentTool{name: name, description: description, config: config, goal: goal}
}

const inputVariable = "input"

type agentTool struct {
	name, description string
	config            Config
	goal              Goal
}

func (t agentTool) Name() string        { return t.name }
func (t agentTool) Description() string { return t.description }

func (t agentTool) Call(ctx context.Context, input string) (string, error) {
	goal := t.goal
	if goal.Recipe == nil || goal.Recipe.Uses(inputVariable) {
		if strings.TrimSpace(input) == "" && (goal.Recipe != nil || strings.Contains(goal.Text, template.Of(inputVariable))) {
			return "NOT DONE: the input is empty. Call the tool again with one.", nil
		}
		goal.Vars = maps.Collect(maps.All(goal.Vars))
		goal.Vars[inputVariable] = input
	}
	result, err := Run(ctx, t.config, goal)
	if err != nil {
		return "", err
	}
	if result.Status != planner.Passed || result.IsPartial() {
		return notDone(result), nil
	}
	if goal.Schema != nil || goal.Recipe != nil && goal.Recipe.Schema != nil {
		return fmt.Sprintf("%s\n\nData: %s", result.Answer, result.Data), nil
	}
	return result.Answer, nil
}

// notDone words a run that has not done its work. It leaves the answer out, which may claim more than the run has shown.
func notDone(result Result) string {
	why := result.Reason
	switch {
	case result.Question != nil:
		why = fmt.Sprintf("the run %s waits for a person, and calling the tool again will not answer it: %s", result.RunID, result.Question)
	case result.Status == planner.Passed && result.DryRun != nil:
		why = "this was a dry run, so nothing was changed"
	case result.Status == planner.Passed:
		why = fmt.Sprintf("the run reached its limit, and left %d items", result.Left)
	}
	text := "NOT DONE: " + why
	for _, change := range result.Changes {
		if change.Ending != executor.Held {
			text += "\nThis was already sent, and another call may send it again: " + change.Request()
		}
	}
	return text
}
