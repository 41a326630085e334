package runs

import (
	"cmp"
	"context"
	"log/slog"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

const (
	// mostHeld bounds the runs that keep a browser without taking a worker's place.
	mostHeld = 8
	// cancelGrace is how long a cancelled run may take to finish the call that it has begun.
	cancelGrace = 3 * time.Second
)

// A Store keeps a queue's runs. Its owner adds them, and then calls [Queue.Added].
type Store interface {
	Load(ctx context.Context, id string) (Run, error)
	// Save stores a change, with any message that its effects call for, all or none.
	Save(ctx context.Context, id string, change Change) error
	// Oldest returns the ID of the run that has been Queued or QueuedToPause the longest, or "".
	Oldest(ctx context.Context) (string, error)
	// Job returns the Goal and the Config of a run's job.
	Job(ctx context.Context, id string) (Job, error)
}

// A Change is what one event has done to a run.
type Change struct {
	Before, After Run
	Effects       []Effect
	// Outcome is set if the event was the end of a job.
	Outcome *Outcome
}

// Config says what a [Queue] works with.
type Config struct {
	Store  Store
	Worker Worker
	// Workers is how many runs are at work at a time. The default is one.
	Workers int
	// Hold is how long a run keeps its browser while it waits. The default is five minutes.
	Hold time.Duration
	Log  *slog.Logger
}

// A Queue gives runs to a worker, a few at a time, and applies every event to them. It is safe for concurrent use.
type Queue struct {
	Watchers
	config   Config
	mayStart Signal
	working  sync.WaitGroup

	mu     sync.Mutex // held from the loading of a run until its change has had its effects
	active map[string]*activeRun
}

// An activeRun is one that the worker has.
type activeRun struct {
	status    Status
	since     time.Time // when it got that status
	control   *agent.Control
	commands  Mailbox
	interrupt context.CancelFunc
	node      atomic.Value // the name of the node that is running
}

// NewQueue returns a queue, which starts nothing before [Queue.Work].
func NewQueue(config Config) *Queue {
	config.Workers, config.Hold = cmp.Or(config.Workers, 1), cmp.Or(config.Hold, 5*time.Minute)
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	return &Queue{config: config, mayStart: NewSignal(), active: map[string]*activeRun{}}
}

// Added tells the queue that its store has a new run.
func (q *Queue) Added() { q.mayStart.Send() }

// Work starts runs until the context ends. The runs that this cuts off keep their status, for [Restarted] to find.
func (q *Queue) Work(ctx context.Context) {
	q.mayStart.Repeat(ctx, q.config.Log, func() (time.Time, error) { return time.Time{}, q.startRuns(ctx) })
	q.working.Wait()
}

// Start has the queue [Queue.Work] in the background, until stop is called.
func (q *Queue) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var working sync.WaitGroup
	working.Go(func() { q.Work(ctx) })
	return func() {
		cancel()
		working.Wait()
	}
}

// Apply applies an event to a run, and returns the run as it then is.
func (q *Queue) Apply(ctx context.Context, id string, event Event) (Run, error) {
	change, err := q.change(ctx, id, event)
	return change.After, err
}

func (q *Queue) change(ctx context.Context, id string, event Event) (Change, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.changeLocked(ctx, id, event)
}

// changeLocked loads a run, applies an event, stores the change and carries out its effects. Every change goes through here.
func (q *Queue) changeLocked(ctx context.Context, id string, event Event) (Change, error) {
	storing := context.WithoutCancel(ctx) // a change that has begun is finished
	before, err := q.config.Store.Load(storing, id)
	if err != nil {
		return Change{}, err
	}
	if active := q.active[id]; event.Kind == Resume && active != nil && active.control.PersonActed() {
		event.Kind = HandBack
	}
	change := Change{Before: before}
	change.After, change.Effects, err = Apply(before, event)
	if err != nil {
		return Change{}, err
	}
	if change.After.Status == Ready && q.count(Status.isAtWork) < q.config.Workers { // a worker is free, so the run is never shown as queued
		change.After, _, _ = Apply(change.After, Event{Kind: Started})
	}
	if event.Outcome.Status != "" {
		change.Outcome = &event.Outcome
	}

	if !reflect.DeepEqual(before, change.After) {
		if err := q.config.Store.Save(storing, id, change); err != nil {
			return Change{}, err
		}
		q.Wake(id)
		q.mayStart.Send()
	}
	q.carryOut(ctx, id, change)
	return change, nil
}

// carryOut has the effects of a stored change take place. It needs the lock.
func (q *Queue) carryOut(ctx context.Context, id string, change Change) {
	for _, effect := range change.Effects {
		switch effect {
		case StartJob:
			q.startJob(ctx, id, change.After)
		case Interrupt:
			q.active[id].interrupt()
		case InterruptSoon:
			time.AfterFunc(cancelGrace, q.active[id].interrupt)
		case Discard:
			go q.persist(context.WithoutCancel(ctx), "ending the work on run "+id, func() error {
				return q.config.Worker.Discard(context.WithoutCancel(ctx), id)
			})
		case GiveReply, Notify: // Ask and the store see to these
		}
	}
	active := q.active[id]
	if active == nil || change.Outcome != nil {
		delete(q.active, id)
		return
	}
	if active.status != change.After.Status {
		active.status, active.since = change.After.Status, time.Now()
	}
	active.commands.Put(change.After.Commands())
}

// count returns how many active runs have a status of some kind. It needs the lock.
func (q *Queue) count(isOfKind func(Status) bool) (n int) {
	for _, active := range q.active {
		if isOfKind(active.status) {
			n++
		}
	}
	return n
}

func (q *Queue) startRuns(ctx context.Context) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ctx.Err() == nil {
		id, err := q.nextToStart(ctx)
		if id == "" || err != nil {
			return err
		}
		if _, err := q.changeLocked(ctx, id, Event{Kind: Started}); err != nil {
			return err
		}
	}
	return nil
}

// nextToStart returns the run that gets a free place, or "". One that has its browser open comes first.
func (q *Queue) nextToStart(ctx context.Context) (string, error) {
	if q.count(Status.isAtWork) >= q.config.Workers {
		return "", nil
	}
	var first string
	for id, active := range q.active {
		if active.status == Ready && (first == "" || active.since.Before(q.active[first].since)) {
			first = id
		}
	}
	if first != "" || len(q.active) >= q.config.Workers+mostHeld {
		return first, nil
	}
	return q.config.Store.Oldest(ctx)
}

// startJob has the worker take a run further, and applies the end of that job. It needs the lock.
func (q *Queue) startJob(ctx context.Context, id string, run Run) {
	jobContext, interrupt := context.WithCancel(ctx)
	halted := func() { _, _ = q.Apply(ctx, id, Event{Kind: Halted}) } // if the store fails, the run is paused all the same
	active := &activeRun{interrupt: interrupt, control: &agent.Control{Hold: q.config.Hold, OnStill: func() { go halted() }}}
	active.commands.Put(run.Commands())
	q.active[id] = active

	q.working.Go(func() {
		defer interrupt()
		var outcome Outcome
		job, err := q.config.Store.Job(jobContext, id)
		if err != nil {
			outcome = Outcome{Result: EmptyResult(id)}.Failing(err)
		} else {
			job.Next, job.Checkpoint = run.Next, run.Checkpoint
			job.Commands, job.Config.Control, job.Config.Extend = &active.commands, active.control, active.followNodes
			outcome = q.config.Worker.Work(jobContext, job)
		}
		if ctx.Err() != nil && outcome.Err != nil {
			return // the process is stopping, and the next one goes on with the run
		}
		q.persist(ctx, "storing the result of run "+id, func() error {
			run, err := q.Apply(ctx, id, endOfJob(outcome))
			if err == nil {
				q.config.Log.Info("run " + id + ": " + string(run.Status.Public()))
			}
			return err
		})
	})
}

// persist tries something until it succeeds or the context ends, since a run would otherwise stay running.
func (q *Queue) persist(ctx context.Context, what string, try func() error) {
	for err := try(); err != nil; err = try() {
		q.config.Log.Warn(what + " has failed, and is tried again: " + err.Error())
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryTime):
		}
	}
}

// Await returns a run once a condition holds for its status, or when the time is up.
func (q *Queue) Await(ctx context.Context, id string, wait time.Duration, holds func(Status) bool) (Run, error) {
	changed, stop := q.Watch(id)
	defer stop()
	timeUp := time.After(wait)
	for {
		run, err := q.config.Store.Load(ctx, id)
		if err != nil || holds(run.Status) {
			return run, err
		}
		select {
		case <-changed:
		case <-timeUp:
			return run, nil
		case <-ctx.Done():
			return run, ctx.Err()
		}
	}
}

// A View is an active run's browser, and the node of the graph that it is in.
type View struct {
	Control *agent.Control
	Node    string
}

// View returns that of a run, or false if the worker does not have the run.
func (q *Queue) View(id string) (View, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	active := q.active[id]
	if active == nil {
		return View{}, false
	}
	node, _ := active.node.Load().(string)
	return View{Control: active.control, Node: node}, true
}

func (a *activeRun) followNodes(b *graph.Builder[nodes.State]) {
	b.Use(func(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
		return func(ctx context.Context, s nodes.State) (nodes.State, error) {
			a.node.Store(node)
			return next(ctx, s)
		}
	})
}
