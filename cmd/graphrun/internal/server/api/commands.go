package api

import (
	"context"
	"net/http"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
)

func (a *routes) addCommands() {
	plain := func(verb, summary string, do func(context.Context, string) (server.Summary, error)) {
		route(a, operation(http.MethodPost, "/v1/runs/{id}/"+verb, verb+"-run", summary),
			func(ctx context.Context, in *ofRun) (*reply[server.Summary], error) {
				return replyWith(do(ctx, in.ID))
			})
	}
	plain("pause", "Pause a run before its next call", a.server.Pause)
	plain("resume", "Let a paused run go on, or try a failed one again", a.server.Resume)
	plain("cancel", "End a run for good", a.server.Cancel)
	plain("take-over", "Pause a run in an open browser, for a person to work in", a.server.TakeOver)
	route(a, operation(http.MethodPost, "/v1/runs/{id}/answer", "answer-run", "Answer a run's question"), a.answer)
	route(a, operation(http.MethodPost, "/v1/runs/{id}/steer", "steer-run", "Drop a run's plan, and add words to its goal"), a.steer)
}

type answerInput struct {
	ID   string `path:"id"`
	Body struct {
		Approve *bool  `json:"approve,omitempty" doc:"For a question of the kind approve or repeat."`
		Answer  string `json:"answer,omitempty" maxLength:"4000" doc:"For a question of the kind tell."`
		Key     string `json:"key,omitempty" doc:"The question's key, or its text if it has no key. With it, no other question can get this answer."`
	}
}

func (a *routes) answer(ctx context.Context, in *answerInput) (*reply[server.Summary], error) {
	return replyWith(a.server.Answer(ctx, in.ID, server.Answer{Approve: in.Body.Approve, Text: in.Body.Answer, Key: in.Body.Key}))
}

type steerInput struct {
	ID   string `path:"id"`
	Key  string `header:"Idempotency-Key" maxLength:"500" doc:"Requests with the same key steer the run once."`
	Body struct {
		Text string `json:"text" maxLength:"4000"`
	}
}

func (a *routes) steer(ctx context.Context, in *steerInput) (*reply[server.Summary], error) {
	return replyWith(a.server.Steer(ctx, in.ID, in.Body.Text, in.Key))
}
