// Package nodes is the agent's graph: its [State], and the four nodes that work on it.
//
//	Start → think → action ─tool→ tool_execution → report ─next task→ action
//	          ↑       ├─think→ think                  └─plan again→ think
//	          │       └─end→ End
//
// A loop is the cycle through action, tool_execution and report, with a checkpoint at each turn.
//
// [New] returns the graph uncompiled, so that nodes of your own can be put in:
//
//	b := nodes.New(nodes.Config{Browser: browser, Planner: planner})
//	b.InsertAfter(nodes.Report, "audit", audit)
//	g, err := b.Compile()
//	final, err := g.Run(ctx, nodes.State{Goal: "…"})
//
// The agent package does this, and opens the browser, in one call.
package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// The names of the standard nodes.
const (
	Think         = "think"
	Action        = "action"
	ToolExecution = "tool_execution"
	Report        = "report"
)

// Config holds what the nodes depend on. Browser and Planner are required.
type Config struct {
	Browser *executor.Browser
	Planner planner.Planner
	// MaxSteps bounds the number of plans. The default is 60.
	MaxSteps int
	// Limit, unless it is 0, is the most items that the run's loops work on. The run can pass without the others.
	Limit int
	// Only, unless it is nil, limits the loops to the work that an earlier run has left. No model then takes over from a recipe.
	Only *Selection
	// Schema is a JSON Schema that the data of a passed run must fit.
	Schema json.RawMessage
	// Expect is text that the last page of a passed run must show.
	Expect []string
	// Notify is an expression over the run's data. Its value at the end of a run that passes becomes the state's Notify.
	Notify string
	// ContextSize is the model's window in tokens. By default prompts stay under 40 kB.
	ContextSize int
	// ViewBudget is the most bytes of a page in one prompt. By default it follows from ContextSize.
	ViewBudget int
	// MaxTokens bounds the tokens of a run, in and out. By default there is no bound.
	MaxTokens int
	// Judge makes a second model call on a claim to have passed, which can veto it.
	Judge bool
	// Policy, if set, sees each call before approval does. Its error refuses the call, and the planner is told.
	Policy executor.Gate
	// Approval says what happens before a risky call.
	Approval Approval
	// Vars are the variables that a program's expressions can use.
	Vars map[string]string
	// Job is the memory that a program's once and previous use.
	Job Job
	// Timezone is the zone in which a program's today is the date. The default is the browser's.
	Timezone *time.Location
	// Now is the clock that now() reads in the expressions of a program's tasks. The default is the system's.
	Now func() time.Time
	// SignedIn says that the browser starts with a saved sign-in, so that a sign-in page means that it has expired.
	SignedIn bool
	// SignIns run by themselves when their sites ask for a sign-in. The run then goes on where it was.
	SignIns []SignIn
	// Resumed says that the browser is not the one that the state was made in.
	Resumed bool
	// AfterCall, if set, runs when a page has opened or a call may have signed in or out, after each task, and before the end.
	// Its error ends the run.
	AfterCall func(context.Context) error
	// KeepPicture, if set, is called on the page where an item has failed, with the number that is that item's Picture.
	KeepPicture func(ctx context.Context, number int) error
	// OnProgress, if set, hears of each plan, task and call, one at a time.
	OnProgress func(Progress)
}

// A ProgressKind says what a [Progress] reports. Later releases may add kinds.
type ProgressKind string

// The kinds of [Progress].
const (
	Planned      ProgressKind = "planned"
	TaskStarted  ProgressKind = "task_started"
	CallFinished ProgressKind = "call_finished"
	TaskFinished ProgressKind = "task_finished"
	ItemFinished ProgressKind = "item_finished"
	Warned       ProgressKind = "warned"
)

// Progress is one thing that a run has just done, in words for a person.
type Progress struct {
	Kind    ProgressKind
	Step    int
	Text    string
	Outcome string
	Failed  bool
	Elapsed time.Duration
	Cause   Cause // of a failure, where it is known
	// RecipeStep is the number of the step that a task replays, or 0.
	RecipeStep int

	passwords *[]string // behind a pointer, so that printing a Progress does not show them
}

// run holds one run's dependencies, and what it keeps outside the state.
type run struct {
	*Config
	// Approval is the config's, whose questions are put without the session's tokens.
	Approval Approval

	// The node that is running: its context, under which the journal is kept, and its state.
	node  context.Context
	state *State

	gate          *approval.Gate   // of the last call, whose requests may come late
	row           *executor.Item   // the loop's item, if the task in hand aims at its row
	written       *planner.Task    // the task in hand before its values were filled in, or nil
	pages         []*executor.Page // that retrievals have read, to check evidence against
	firstNewPage  int              // the first of them that was read after the last action
	window        proof.Window     // what the page has shown since that action
	beforeTimers  executor.Sight   // the page before its timers were run early for a verdict
	shown         executor.Sight   // the page as the last plan saw it, until a call is made
	unsafeAddress string           // the last one that must not be opened again
	justSignedIn  []string         // the sites that have been signed in to since the last task
	clearedHints  string           // the last page, with its hints of a guest, on which the session was found to be alive

	// refusedOnResume says that a node has refused a task since the run was resumed, so a replay must not try that step again.
	refusedOnResume bool

	tabs           map[int]executor.Tabs // in a dry run, those that each open frame began with
	hasReadNothing bool                  // the last read was empty

	cache program.Cache
}

// New returns the agent's graph for one run at a time.
func New(config Config) *graph.Builder[State] { return Wire(&config) }

// Wire is [New] for a config that a node of your own may change as the run goes on,
// to give it another goal's bounds, or another Browser together with Resumed.
func Wire(config *Config) *graph.Builder[State] {
	r := &run{Config: config, tabs: map[int]executor.Tabs{}}
	b := graph.New[State]()
	b.Use(r.heed)
	b.AddNode(Think, r.asNode(r.think))
	b.AddNode(Action, r.asNode(r.action))
	b.AddNode(ToolExecution, r.asNode(r.toolExecution))
	b.AddNode(Report, r.asNode(r.report))

	b.AddEdge(graph.Start, Think)
	b.AddEdge(Think, Action)
	b.AddConditionalEdges(Action, afterAction, map[string]string{"tool": ToolExecution, "think": Think, "end": graph.End})
	b.AddEdge(ToolExecution, Report)
	b.AddConditionalEdges(Report, afterReport, map[string]string{"next task": Action, "plan again": Think})
	return b
}

// asNode lets a node change its own copy of the state in place.
func (r *run) asNode(work func(context.Context, *State) error) graph.NodeFunc[State] {
	return func(ctx context.Context, s State) (State, error) {
		r.node, r.state = ctx, &s
		r.Approval = r.Config.Approval.concealing(&s.Memo.Secrets)
		s.Memo.Program, s.Memo.IsDryRun = s.Memo.Program.Clone(), s.Memo.IsDryRun || r.isDry()
		r.bindGate()
		if r.Browser != nil {
			r.Browser.UseSecretMemory(&s.Memo.Secrets)
		}
		err := work(ctx, &s)
		return s, err
	}
}

// machine returns the interpreter for a state. If it is told to change anything, [run.takeBack] must follow.
func (r *run) machine(s *State) *program.Machine {
	return &program.Machine{
		Memory: &s.Memo.Program, Cache: &r.cache,
		Env: program.Env{
			Vars: r.Vars, Secrets: r.Browser.Secrets(), Locale: r.Browser.Locale(), Today: r.today(s), Now: r.Now,
			Job: r.jobForMachine(s), Previous: r.Job.Previous,
		},
		Goal: s.Goal, Step: s.Step, Address: s.Memo.Address, Interruption: s.Memo.Interruption, Limit: r.Limit,
		Selection: r.Only.forMachine(), KeepsPictures: r.KeepPicture != nil && !r.Resumed,
		Tasks: s.Tasks, Ledger: s.Ledger, Extracted: s.Extracted, Items: s.Items,
	}
}

// takeBack writes into the state what the interpreter has changed.
func (r *run) takeBack(s *State, m *program.Machine) {
	s.Tasks, s.Ledger, s.Extracted, s.Items = m.Tasks, m.Ledger, m.Extracted, m.Items
	r.bindGate()
}

// today returns noon of the run's day, since a clock that is put forward may skip midnight.
func (r *run) today(s *State) time.Time {
	zone := cmp.Or(r.Timezone, r.Browser.Timezone())
	s.Memo.Today = cmp.Or(s.Memo.Today, time.Now().In(zone).Format(time.DateOnly))
	noon, _ := time.ParseInLocation(time.DateTime, s.Memo.Today+" 12:00:00", zone) // it was written just so
	return noon
}

func (r *run) maxSteps() int { return cmp.Or(r.MaxSteps, 60) }

func (r *run) progress(p Progress) {
	if r.OnProgress != nil {
		p.Step = r.state.Step
		r.OnProgress(p.concealed(r.state.Memo.Secrets))
	}
}

func afterAction(s State) string {
	switch {
	case s.Status != "":
		return "end"
	case len(s.Tasks) > 0:
		return "tool"
	}
	return "think"
}

func afterReport(s State) string {
	if len(s.Tasks) > 0 || s.Finish != nil || s.Status != "" || s.inLoop() {
		return "next task"
	}
	return "plan again"
}
