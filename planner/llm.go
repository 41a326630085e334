package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/internal/overflow"
	"github.com/graphrun/graphrun/planner/internal/reuse"
)

// Config says which model plans, and what it is told.
type Config struct {
	// Model is required. If it has the method
	// WithSchema(name string, schema json.RawMessage) llms.Model,
	// as the provider package's do, its replies are constrained through that.
	Model llms.Model
	// Fallback, if set, gets each request that Model fails on.
	Fallback llms.Model
	// Instructions are added to every system prompt.
	Instructions string
	// SystemPrompt replaces the built-in one for planning. The list of tools still follows it.
	SystemPrompt string
	// ConversationDir, if set, gets a file for each request with its reply.
	ConversationDir string
}

// New returns a planner that asks a language model.
func New(config Config) Planner { return &llm{config: config} }

type llm struct{ config Config }

// A question is one request, and what to do with the JSON that answers it.
type question struct {
	name         string
	schema       json.RawMessage
	system, user string // the page block follows the user's text
	lasting      string // comes before the user's text, and will open the next request too
	page         string
	image        []byte
	today        time.Time // the default is the system's
	asks         int       // how often one model is asked; the default is maxAsks
	accept       func(json.RawMessage) error
}

// maxAsks bounds how often one model is asked the same question.
const maxAsks = 3

func (p *llm) ask(ctx context.Context, q question) (Usage, error) {
	var usage Usage
	err := p.insist(ctx, p.config.Model, q, &usage)
	if err == nil || p.config.Fallback == nil || ctx.Err() != nil || errors.Is(err, ErrTooLong) {
		return usage, err
	}
	if again := p.insist(ctx, p.config.Fallback, q, &usage); again != nil {
		return usage, fmt.Errorf("%s; and the fallback: %w", err.Error(), again)
	}
	return usage, nil
}

// insist asks until the reply is accepted, each time naming what was wrong with the last.
func (p *llm) insist(ctx context.Context, model llms.Model, q question, usage *Usage) error {
	if constrainable, ok := model.(interface {
		WithSchema(string, json.RawMessage) llms.Model
	}); ok {
		model = constrainable.WithSchema(q.name, q.schema)
	}
	var fault error
	asks := cmp.Or(q.asks, maxAsks)
	lasting := "Today is " + cmp.Or(q.today, time.Now()).Format("Monday, 2006-01-02") + ".\n" + q.lasting
	ctx = reuse.With(ctx, lasting)
	for range asks {
		user := lasting + q.user
		if fault != nil {
			user += fmt.Sprintf("\nYour last reply was rejected, and nothing of it was done: %s. Reply again, with one JSON object.\n", words.Escape(fmt.Sprintf("%.600s", fault)))
		}
		user += "\n" + q.page
		parts := []llms.ContentPart{llms.TextPart(user)}
		if q.image != nil {
			parts = []llms.ContentPart{llms.BinaryPart("image/jpeg", q.image), llms.TextPart(user)}
		}
		response, err := model.GenerateContent(ctx, []llms.MessageContent{
			llms.TextParts(llms.ChatMessageTypeSystem, q.system),
			{Role: llms.ChatMessageTypeHuman, Parts: parts},
		})
		if err != nil && overflow.In(err.Error()) {
			err = cause.PromptTooLong.Wrap(fmt.Errorf("%w (%w)", ErrTooLong, err))
		}
		if err != nil {
			return errors.Join(err, p.save(q, user, "error: "+err.Error()))
		}
		r := readResponse(response)
		usage.Add(r.usage)
		if err := p.save(q, user, r.text); err != nil {
			return err
		}
		if r.filtered {
			return errFiltered
		}
		var object json.RawMessage
		if object, fault = r.object(); fault == nil {
			fault = q.accept(object)
		}
		if fault == nil {
			return nil
		}
	}
	return fmt.Errorf("%w in %d tries: %w", ErrBadReply, asks, fault)
}
