package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
)

func (p *llm) Plan(ctx context.Context, request PlanRequest) (Plan, Usage, error) {
	var plan Plan
	usage, err := p.ask(ctx, question{
		name:   "plan",
		today:  request.Today,
		schema: planSchema(request.Tools, request.Schema),
		system: p.system(cmp.Or(p.config.SystemPrompt, prompt("plan")) + "\nTools (? marks an optional argument):\n" + toolList(request.Tools)),
		lasting: sections(
			"Goal", request.Goal,
			"The finish's data must fit this JSON Schema", string(shape.Encode(shape.Decode(request.Schema))),
			"Done so far", request.History),
		user: sections(
			"Retrieved so far", request.Data,
			"Your notes", request.Notes,
			"Take note", strings.Join(request.Notices, "\n")),
		page:  request.View.String(),
		image: request.View.Screenshot,
		accept: func(object json.RawMessage) (err error) {
			plan, err = parsePlan(object, request.Tools)
			if err == nil {
				plan.Tasks = nested(plan.Tasks, request.Names)
				err = plan.check(request.Names)
			}
			return err
		},
	})
	if err != nil {
		return Plan{}, usage, err
	}
	return plan, usage, nil
}

func parsePlan(object json.RawMessage, tools []executor.Tool) (Plan, error) {
	var written struct {
		Summary string
		Notes   string
		Thought string // a custom system prompt may ask for the summary under this name
		Finish  *Finish
		Tasks   []struct {
			Task
			Calls []struct {
				Tool   string
				Args   json.RawMessage
				SaveAs string `json:"save_as"`
			} `json:"calls"`
			SaveAs string `json:"save_as"`
		}
	}
	if err := json.Unmarshal(object, &written); err != nil {
		return Plan{}, misfit(err)
	}
	plan := Plan{Thought: cmp.Or(written.Summary, written.Thought), Notes: written.Notes, Finish: written.Finish}
	for i, w := range written.Tasks {
		task := w.Task
		task.Origin, task.Steps, task.Else, task.Place, task.Did = Origin{}, nil, nil, 0, nil
		task.ItemName, task.With, task.Opens, task.Given, task.Used, task.Refusal = "", nil, false, nil, nil, ""
		for _, call := range w.Calls {
			args, err := parseArgs(call.Args)
			for _, name := range executor.TraitsOf(call.Tool).Targets {
				if _, isIdentity := args[name].(map[string]any); isIdentity {
					err = errors.New("must give the target as a string")
				}
			}
			if err != nil {
				return Plan{}, fmt.Errorf("task %d: the args of %s %w", i+1, call.Tool, err)
			}
			// Any tool takes save_as among its args, which keeps the plan's schema small. A model may also write it as a recipe does.
			if name, isText := args["save_as"].(string); isText {
				call.SaveAs = name
				delete(args, "save_as")
			}
			task.Calls = append(task.Calls, executor.Call{Tool: call.Tool, Args: args, SaveAs: call.SaveAs})
		}
		if w.SaveAs != "" {
			return Plan{}, fmt.Errorf(`task %d: save_as belongs in the args of the call that downloads`, i+1)
		}
		if err := task.Validate(tools); err != nil {
			return Plan{}, fmt.Errorf("task %d: %w", i+1, err)
		}
		plan.Tasks = append(plan.Tasks, task)
	}
	if f := plan.Finish; f != nil && f.Status == "" && f.Answer == "" {
		plan.Finish = nil
	}
	switch f := plan.Finish; {
	case f == nil && len(plan.Tasks) == 0:
		return Plan{}, errors.New("it has neither tasks nor a finish")
	case f == nil:
	case !slices.Contains([]Status{Passed, Failed, NeedsHumanReview}, f.Status):
		return Plan{}, fmt.Errorf("the finish's status %q is none of passed, failed and needs_human_review", f.Status)
	default:
		f.Data, f.Checked = openValue(f.Data), false
	}
	return plan, nil
}

func (p Plan) check(names []string) error {
	names, err := CheckProgram(p.Tasks, names, nil)
	if err == nil && p.Finish != nil {
		_, err = expression.Scope{Names: names}.In(p.Finish.Answer)
	}
	return err
}

func parseArgs(raw json.RawMessage) (map[string]any, error) {
	var args map[string]any
	if json.Unmarshal(shape.Encode(shape.Unwrapped(shape.Decode(openValue(raw)), nil)), &args) != nil {
		return nil, errors.New("are not an object")
	}
	return args, nil
}

func misfit(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	return err
}

// Validate returns what keeps the task from running with these tools.
func (t Task) Validate(tools []executor.Tool) error {
	switch {
	case !slices.Contains([]TaskType{Action, Retrieval, Check}, t.Type):
		return fmt.Errorf("its type %q is none of action, retrieval and check", t.Type)
	case t.Type == Action && len(t.Calls) == 0:
		return errors.New("an action needs calls")
	case t.Type == Check && t.Expect == executor.Condition{} && t.Description == "":
		return errors.New("a check needs expect or a description")
	case !slices.Contains([]Status{"", Failed, NeedsHumanReview}, t.Otherwise):
		return fmt.Errorf("otherwise is %q, and must be failed or needs_human_review", t.Otherwise)
	}
	for _, call := range t.Calls {
		i := slices.IndexFunc(tools, func(tool executor.Tool) bool { return tool.Name == call.Tool })
		if i < 0 {
			return fmt.Errorf("there is no tool %q", call.Tool)
		}
		if err := validateArgs(tools[i], call.Args); err != nil {
			return fmt.Errorf("wrong arguments for %s: %w", signature(tools[i]), err)
		}
	}
	return nil
}

func validateArgs(tool executor.Tool, args map[string]any) error {
	schema, err := shape.Compile(tool.Schema)
	if err != nil {
		return err
	}
	args = maps.Collect(maps.All(args))
	traits := executor.TraitsOf(tool.Name)
	for _, name := range traits.Targets {
		if _, isIdentity := args[name].(map[string]any); isIdentity {
			args[name] = ""
		}
	}
	if err := schema.Validate(shape.Encode(args)); err != nil {
		return err
	}
	properties, listed := field(tool.Schema, "properties").(shape.Object)
	for name := range args {
		if listed && properties.Get(name) == nil && !slices.Contains(traits.Unlisted, name) && field(tool.Schema, "additionalProperties") == nil {
			return fmt.Errorf("it has no argument %q", name)
		}
	}
	return nil
}

func field(object json.RawMessage, key string) any {
	members, _ := shape.Decode(object).(shape.Object)
	return members.Get(key)
}
