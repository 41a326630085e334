package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/internal/shape"
)

// A Model is an [llms.Model] for text and images. It is safe for concurrent use.
type Model struct {
	config              Config
	provider, name      string
	baseURL, apiVersion string
	key, keyName        string
	learned             *learned

	schemaName string
	schema     json.RawMessage
}

func (m *Model) String() string { return m.provider + ":" + m.name }

// ContextSize returns the model's window in tokens, or 0 if it is not known to be small.
func (m *Model) ContextSize() int { return m.config.ContextSize }

// WithSchema returns a model whose replies are JSON, held to the schema as far
// as the service can. Where it needs closed objects, open values come as strings of JSON.
func (m *Model) WithSchema(name string, schema json.RawMessage) llms.Model {
	constrained := *m
	constrained.schemaName, constrained.schema = name, schema
	return &constrained
}

// Call implements [llms.Model].
func (m *Model) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

const (
	maxTries    = 5
	longestWait = 2 * time.Minute
)

// retry sends a request until it succeeds, or fails for a reason that will not pass.
func (m *Model) retry(ctx context.Context, messages []llms.MessageContent, replyCap int) (*llms.ContentResponse, error) {
	var last error
	tries := 0
	announce := func(_ error, wait time.Duration) {
		m.config.Logger.Warn(fmt.Sprintf("waiting %v, since %v", wait.Round(100*time.Millisecond), last))
	}
	response, err := backoff.Retry(ctx, func() (*llms.ContentResponse, error) {
		response, err := m.adapt(ctx, messages, replyCap)
		failure, ok := errors.AsType[*Error](err)
		last = err
		switch tries++; {
		case err == nil:
			return response, nil
		case !ok || !failure.passing || failure.Status == 0 && tries == 3:
			return nil, backoff.Permanent(err)
		case failure.retryAfter > 0:
			return nil, &backoff.RetryAfterError{Duration: failure.retryAfter}
		}
		return nil, err
	}, backoff.WithMaxTries(maxTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(announce))
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	return nil, last
}

func (m *Model) isOpenAI() bool { return m.provider == "openai" || m.provider == "azure" }

// An exchange is one request to a service.
type exchange struct {
	*Model
	format       format
	responses    bool
	noThinking   bool
	cannotThink  bool
	noCacheMarks bool
	affordable   int
	// wantedCap is the bound on the reply's tokens, if the balance allows it.
	wantedCap int
	// lasting is the start of the user's message that the next request will have too.
	lasting string
}

func (x exchange) generate(ctx context.Context, messages []llms.MessageContent) (*llms.ContentResponse, error) {
	switch {
	case x.provider == "ollama":
		return x.ollama(ctx, messages)
	case x.provider == "anthropic":
		return x.anthropic(ctx, messages)
	case x.responses:
		return x.respond(ctx, messages)
	}
	return x.chat(ctx, messages)
}

// dialect returns the schema in the form that the service takes, and whether that is OpenAI's strict one.
func (x exchange) dialect() (schema json.RawMessage, strict bool) {
	strict = x.isOpenAI() || x.provider == "openrouter"
	if strict || x.provider == "anthropic" || x.provider == "gemini" {
		return shape.Encode(shape.Closed(shape.Decode(x.schema), strict)), strict
	}
	return shape.Encode(shape.Explicit(shape.Decode(x.schema))), false
}

// tokens are what a service counts for one request. The cached ones are among those that went in.
type tokens struct{ in, cached, out int }

// reply is a response of one choice, with usage under the keys of langchaingo's OpenAI client.
func reply(text, stopReason string, used tokens) *llms.ContentResponse {
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{
		Content: text, StopReason: stopReason,
		GenerationInfo: map[string]any{"PromptTokens": used.in, "PromptCachedTokens": used.cached, "CompletionTokens": used.out},
	}}}
}

func (m *Model) unreadable(err error) error {
	return &Error{Status: http.StatusOK, text: fmt.Sprintf("%s sent a reply that cannot be read (%v): check that %s is its API", m, err, m.baseURL), passing: true}
}
