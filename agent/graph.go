package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

// The agent adds two nodes to those of the nodes package:
//
//	action ─end→ continue ─done→ End        any node ⇄ restart, when the browser is lost
//	                └─go on→ think
const (
	continueNode = "continue"
	restartNode  = "restart"
)

func (r *runner) compile() (*graph.Graph[nodes.State], error) {
	b := nodes.Wire(&r.nodes)
	if r.Screenshots {
		b.Use(r.photograph)
	}
	if r.Control != nil || r.outer != nil {
		b.Use(r.followVerdicts)
	}
	if r.Extend != nil {
		r.Extend(b)
	}
	b.InsertBefore(graph.End, continueNode, r.goOn)
	b.RemoveEdges(continueNode)
	b.AddConditionalEdges(continueNode, r.afterContinue, map[string]string{"go on": nodes.Think, "done": graph.End})
	b.AddDetour(restartNode, r.canRestart, r.restart)
	return b.Compile()
}

// goOn is the node "continue". It parks the run on its question until a person answers, or takes up a follow-up.
func (r *runner) goOn(ctx context.Context, s nodes.State) (nodes.State, error) {
	r.goesOn = s.Question != nil
	if s.Page != nil && !r.nodes.Resumed {
		if err := r.keepLastPicture(ctx); err != nil {
			return s, err
		}
	}
	if s.Question != nil {
		reply, err := graph.Ask[nodes.Reply](ctx, continueNode, s.Question)
		if err != nil {
			return s, err
		}
		return s.Answered(reply)
	}
	r.refreshStorageFile(context.WithoutCancel(ctx), s)
	if err := r.concludeJob(context.WithoutCancel(ctx), s); err != nil {
		return s, err
	}
	if r.FollowUp == nil {
		return s, nil
	}
	r.state = s
	text := r.FollowUp(ctx, r.result())
	if text == "" {
		return s, nil
	}
	s, err := r.follow(s, text)
	if err != nil {
		return s, err
	}
	r.configureNodes(s)
	r.goesOn = true
	return s, r.storeGoal(ctx)
}

// afterContinue does not go by the status, since a custom node may lead to the end without one.
func (r *runner) afterContinue(nodes.State) string {
	if r.goesOn {
		return "go on"
	}
	return "done"
}

// openQuestions returns those that a run has parked on. A node that only sleeps has asked none.
func openQuestions(err error) []graph.Question {
	interrupt, ok := errors.AsType[*graph.Interrupt](err)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(interrupt.Questions), func(q graph.Question) bool { return !q.Until.IsZero() })
}

// follow readies an ended run for another goal.
func (r *runner) follow(s nodes.State, text string) (nodes.State, error) {
	if r.Planner.Model == nil {
		return s, provider.ErrNoModel
	}
	r.job.IsFollowedUp = true
	r.only, r.goal.ItemsOf = nil, ""
	r.goal.Text, r.goal.Schema, r.goal.Expect, r.goal.Recipe = r.Browser.Secrets.Redact(text), nil, nil, nil
	return s.FollowedBy(r.goal.fill(r.goal.Text)), nil
}

// configureNodes sets the nodes up for the goal. Steps and tokens count from where the run stands.
func (r *runner) configureNodes(s nodes.State) {
	r.plans = s.Step
	r.nodes = nodes.Config{
		Browser: r.nodes.Browser, Resumed: r.nodes.Resumed,
		Planner: r.planner(), Policy: r.Policy, Approval: r.approval(), Schema: r.goal.Schema, Expect: r.goal.expected(), Judge: r.Judge, Vars: r.goal.Vars,
		Limit: r.goal.Limit, Only: r.only,
		MaxSteps: s.Step + cmp.Or(r.MaxSteps, 60), ContextSize: r.ContextSize, ViewBudget: r.ViewBudget,
		SignedIn:   r.StorageFile != "" && !r.makesStorageFile() || r.Browser.Storage != nil || r.Browser.ProfileDir != "",
		OnProgress: r.OnProgress, AfterCall: r.afterCall, SignIns: r.goal.signIns(), Job: r.jobForNodes(),
	}
	if r.goal.Recipe != nil {
		r.nodes.Notify = r.goal.Recipe.Notify
	}
	if r.goal.Timezone != "" {
		r.nodes.Timezone, _ = time.LoadLocation(r.goal.Timezone) // the goal has been checked
	}
	if r.proving != nil {
		r.nodes.Now = r.Browser.StandIn.Now
	} else {
		r.nodes.KeepPicture = r.keepItemPicture
	}
	if r.MaxTokens > 0 {
		r.nodes.MaxTokens = s.Usage.TokensIn + s.Usage.TokensOut + r.MaxTokens
	}
	if sized, ok := r.Planner.Model.(interface{ ContextSize() int }); ok {
		r.nodes.ContextSize = cmp.Or(r.ContextSize, sized.ContextSize())
	}
}

func (r *runner) planner() planner.Planner {
	if r.proving != nil {
		return recordedPlanner{r.goal.Recipe.Planner(r.goal.Vars, nil), r.Browser.StandIn}
	}
	var model planner.Planner
	if r.Planner.Model != nil {
		model = notingPlanner{droppable{planner.New(r.Planner), r}, r}
	}
	if r.goal.Recipe == nil {
		return model
	}
	return r.goal.Recipe.Planner(r.goal.Vars, model)
}

func (r *runner) approval() nodes.Approval {
	approval := r.Approval
	if approval.Ask != nil {
		approval.Ask = r.ask
	}
	return approval
}
