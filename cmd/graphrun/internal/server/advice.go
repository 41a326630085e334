package server

import (
	"context"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

// An advisingWorker gives each failure the way out that the server's users have, in place of the command line's.
type advisingWorker struct{ runs.Worker }

// Work is part of [runs.Worker].
func (w advisingWorker) Work(ctx context.Context, job runs.Job) runs.Outcome {
	outcome := w.Worker.Work(ctx, job)
	outcome.Result = advice.ServerResult(outcome.Result)
	return outcome
}
