package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// This file keeps the recording of a run, against which [Prove] replays a recipe.

// isRecorded reports whether a recipe may be made of the run. That takes a store and a browser of our own.
// A job that is replayed each day would fill the store, so a replay is recorded only if that is asked for.
func (r *runner) isRecorded() bool {
	isStored := r.StateDir != "" || r.Store != nil
	mayBeMended := r.goal.RecordingIfMended && r.Planner.Model != nil
	return !r.NoRecording && isStored && (r.isAlwaysRecorded() || mayBeMended) && r.Browser.CDPURL+r.Browser.MCPURL == "" && r.Browser.InMemory == nil
}

// isAlwaysRecorded is false for a replay that keeps a recording only if it is mended, and for one that keeps none.
func (r *runner) isAlwaysRecorded() bool { return r.goal.Recipe == nil || r.goal.Recording }

// withRecorder returns the config of a browser that records, if the run is recorded. A run that goes on adds to its recording.
func (r *runner) withRecorder(ctx context.Context, s nodes.State, config executor.Config) executor.Config {
	if r.recorder = nil; !r.isRecorded() {
		return config
	}
	log := &recordingLog{ctx: context.WithoutCancel(ctx), store: r.store, run: r.id}
	earlier, err := log.read()
	if err != nil || earlier.IsOverLimit || earlier.Start == nil && s.Step > 0 {
		return config // a recording that lacks its beginning proves nothing
	}
	r.recorder, r.recordingLog = recording.NewRecorder(earlier, log), log
	if earlier.Start == nil {
		r.recorder.Begin(startOf(config))
	}
	config.Recorder, config.Tools = r.recorder, notingTools(r.recorder, config.Tools)
	return config
}

func startOf(config executor.Config) recording.Start {
	return recording.Start{Time: time.Now(), Locale: config.Locale, Timezone: config.Timezone, Storage: string(config.Storage)}
}

// afterCall stores what a call has brought.
func (r *runner) afterCall(ctx context.Context) error {
	err := r.keepSession(ctx)
	if r.recorder == nil {
		return err
	}
	if r.Browser.ProfileDir != "" { // a profile's storage can be read only once a page of its site is open
		r.recorder.NoteStorage(string(r.storage))
	}
	r.recorder.FlushIfDue()
	return err
}

func (r *runner) finishRecording() {
	if r.recorder == nil {
		return
	}
	_, err := r.recorder.Finish()
	if !r.isAlwaysRecorded() && r.state.Status == planner.Passed && r.result().KeptToRecipe() {
		_ = r.recordingLog.Clear() // a recording that stays only takes room
		return
	}
	if err != nil {
		r.warn(r.state.Step, "what the site answered could not be kept, so no recipe of this run can be proven: "+err.Error())
	}
}

// notingTools returns tools that also put what they return into the recording.
func notingTools(recorder *recording.Recorder, tools []executor.Tool) []executor.Tool {
	tools = slices.Clone(tools)
	for i, tool := range tools {
		if tool.Run == nil {
			continue
		}
		tools[i].Run = func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
			output, err := tool.Run(ctx, args)
			if err == nil {
				recorder.Note(recording.Result{Tool: tool.Name, Input: string(args), Output: string(output)})
			}
			return output, err
		}
	}
	return tools
}

// A notingPlanner also puts what it extracts into the recording.
type notingPlanner struct {
	planner.Planner
	runner *runner
}

func (p notingPlanner) Extract(ctx context.Context, request planner.ExtractRequest) (planner.Extraction, planner.Usage, error) {
	extraction, usage, err := p.Planner.Extract(ctx, request)
	if recorder := p.runner.recorder; recorder != nil && err == nil {
		recorder.Note(recording.Result{Input: request.View.URL, Task: request.Task, Output: string(shape.Encode(extraction))})
	}
	return extraction, usage, err
}

// A recordingLog keeps the parts of a recording as the checkpoints of "RUN/recording". They have the run's cookies, so they are sealed as those are.
type recordingLog struct {
	ctx   context.Context //nolint:containedctx // the recorder writes in the background
	store *runStore
	run   string
	parts int
}

type storedRecording struct {
	Plain  []byte `json:"plain,omitempty"`
	Sealed []byte `json:"sealed,omitempty"`
}

func (l *recordingLog) name() string { return l.run + "/recording" }

func (l *recordingLog) Append(part *recording.Recording) error {
	stored := storedRecording{Plain: part.Encode()}
	if l.store.key != "" {
		stored = storedRecording{Sealed: l.store.cipher().Seal(nil, nil, stored.Plain, []byte(l.name()))}
	}
	l.parts++
	return l.store.Store.Save(l.ctx, graph.Checkpoint{
		Format: graph.FormatVersion, Run: l.name(), Step: l.parts, Revision: l.parts, Time: time.Now().UTC(), State: shape.Encode(stored),
	})
}

func (l *recordingLog) Clear() error {
	l.parts = 0
	return l.store.Prune(l.ctx, l.name(), 0)
}

// read returns an empty recording for a run that has none.
func (l *recordingLog) read() (whole recording.Recording, _ error) {
	history, err := l.store.History(l.ctx, l.name())
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return whole, err
	}
	for _, checkpoint := range history {
		var stored storedRecording
		if err := json.Unmarshal(checkpoint.State, &stored); err != nil {
			return whole, fmt.Errorf("it is damaged: %w", err)
		}
		if stored.Sealed != nil {
			if stored.Plain, err = l.store.cipher().Open(nil, nil, stored.Sealed, []byte(l.name())); err != nil {
				return whole, errors.New("it is encrypted with another key")
			}
		}
		part, err := recording.Decode(stored.Plain)
		if err != nil {
			return whole, err
		}
		whole.Append(part)
		l.parts = checkpoint.Revision
	}
	return whole, nil
}
