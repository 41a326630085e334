package server

import (
	"context"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/nodes"
)

// Job returns a run's goal, with the config that ties the agent to this server: its progress becomes events, and its questions go to the queue.
func (s queueStore) Job(ctx context.Context, id string) (runs.Job, error) {
	r, err := s.record(ctx, id)
	if err != nil {
		return runs.Job{}, err
	}
	if r.Refusal != "" {
		return runs.Job{}, runs.Invalid.Because("%s", r.Refusal)
	}
	if err := s.noteJobOfRun(ctx, r); err != nil {
		return runs.Job{}, err
	}
	config := s.config.Agent
	config.Screenshots = config.Screenshots || r.Screenshots
	if config.StorageFile, err = s.signInFor(ctx, r); err != nil {
		return runs.Job{}, err
	}
	config.OnProgress = func(p nodes.Progress) { s.addProgress(ctx, id, p) }
	if config.Approval.Ask == nil {
		config.Approval.Ask = func(ctx context.Context, q nodes.Question) (nodes.Reply, error) { return s.ask(ctx, id, q) }
	}
	return runs.Job{Goal: asGiven(r.Goal, config.Browser.Secrets), Config: config}, nil
}

// ask puts a run's question into the inbox, with a picture and without the run's passwords.
func (s *Server) ask(ctx context.Context, id string, q nodes.Question) (nodes.Reply, error) {
	s.keepQuestionPicture(ctx, id)
	r, err := s.record(context.WithoutCancel(ctx), id)
	if err != nil {
		return nodes.Reply{}, err
	}
	return s.queue.Ask(ctx, id, conceal.Rewrite(q, r.Passwords.outOfText(r.Goal.Vars)))
}

// View returns a run's browser and its place in the graph, or false if the run is not active on this machine.
func (s *Server) View(id string) (runs.View, bool) {
	view, isActive := s.queue.View(id)
	return view, isActive && !s.config.IsFleet
}
