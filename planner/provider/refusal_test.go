package provider_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/planner/provider"
)

// logged returns the config of a provider at a service, and what its user is told.
func logged(name string, s *service) (provider.Config, *bytes.Buffer) {
	log := new(bytes.Buffer)
	return provider.Config{Name: name + ":m", BaseURL: s.URL, APIKey: "sk-secret", Logger: slog.New(slog.NewTextHandler(log, nil))}, log
}

const invalidArgument = `[{"error":{"code":400,"message":"Request contains an invalid argument."}}]`

func TestARefusedSchemaIsLeftOutFromThenOnAndNoOtherIs(t *testing.T) {
	for _, name := range []string{"gemini", "anthropic", "ollama", "openai"} {
		s := serve(t, refuse(400, invalidArgument))
		config, log := logged(name, s)
		model, err := provider.New(config)
		require.NoError(t, err)
		for _, schemaName := range []string{"plan", "plan", "judge"} {
			own := json.RawMessage(`{"type":"object","properties":{"marks_` + schemaName + `":{"type":"string"}}}`)
			_, err := llms.GenerateFromSinglePrompt(t.Context(), model.WithSchema(schemaName, own), "Hi")
			require.NoError(t, err)
		}
		sent := s.seen()
		require.Len(t, sent, 4)
		assert.Contains(t, sent[0].body, "marks_plan")
		assert.NotContains(t, sent[1].body+sent[2].body, "marks_plan")
		assert.Contains(t, sent[3].body, "marks_judge")
		assert.Regexp(t, `^[^\n]*refused the schema of the plan[^\n]*invalid argument[^\n]*\n$`, log.String())
	}
}

func TestA400ThatIsNotAboutTheSchemaCostsOneTryAndIsNotRemembered(t *testing.T) {
	s := serve(t, refuse(400, invalidArgument), refuse(400, `{"error":{"message":"the real cause"}}`))
	config, log := logged("gemini", s)
	model, err := provider.New(config)
	require.NoError(t, err)
	constrained := model.WithSchema("plan", json.RawMessage(schema))
	_, err = llms.GenerateFromSinglePrompt(t.Context(), constrained, "Hi")
	require.ErrorContains(t, err, "the real cause")
	_, err = llms.GenerateFromSinglePrompt(t.Context(), constrained, "Hi")
	require.NoError(t, err)
	assert.Contains(t, s.seen()[2].body, "json_schema")
	assert.Empty(t, log.String())
}

func TestAWaitIsHonouredAndAnnouncedWhereverTheServiceGivesIt(t *testing.T) {
	const retryInfo = `[{"error":{"code":429,"message":"Quota exceeded.","details":[{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"2s"}]}}]`
	for name, fault := range map[string]http.HandlerFunc{
		"in Gemini's details":   refuse(429, retryInfo),
		"in an upstream's body": refuse(429, `{"error":{"message":"Provider returned error","metadata":{"raw":`+strconv.Quote(retryInfo)+`}}}`),
		"in a sentence":         refuse(429, `{"error":{"message":"Rate limit reached. Please try again in 2.1s."}}`),
		"in Azure's sentence":   refuse(429, `{"error":{"message":"Please retry after 2 seconds."}}`),
		"beside the error":      refuse(429, `{"error":"Slow down","retry_after":2}`),
		"inside a choice":       refuse(200, `{"choices":[{"finish_reason":"error","error":{"code":429,"message":"Please try again in 2s."}}]}`),
		"as a time of reset in seconds": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Unix()+4))
			refuse(429, `{"error":"Slow down"}`)(w, r)
		},
		"as a time of reset": func(w http.ResponseWriter, r *http.Request) {
			reset := time.Now().Add(2100 * time.Millisecond).UnixMilli()
			refuse(429, fmt.Sprintf(`{"error":{"message":"Rate limit exceeded","metadata":{"headers":{"X-RateLimit-Reset":"%d"}}}}`, reset))(w, r)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serve(t, fault)
			config, log := logged("openrouter", s)
			_, err := ask(t, config)
			require.NoError(t, err)
			assert.GreaterOrEqual(t, s.seen()[1].at.Sub(s.seen()[0].at), 2*time.Second)
			assert.Regexp(t, `waiting .*HTTP 429`, log.String())
		})
	}
}

func TestAFailureShowsItsUpstreamCause(t *testing.T) {
	for want, c := range map[string]struct {
		provider string
		fault    http.HandlerFunc
	}{
		"Provider returned error \\(Acme: the key … is revoked\\)": {"openrouter",
			refuse(403, `{"error":{"message":"Provider returned error","metadata":{"provider_name":"Acme","raw":"{\"error\":{\"message\":\"the key sk-secret is revoked\"}}"}}}`)},
		"refused to answer: cyber: It looks harmful": {"anthropic",
			refuse(200, `{"content":[],"stop_reason":"refusal","stop_details":{"category":"cyber","explanation":"It looks harmful"}}`)},
		"asks for a wait of 1h0m0s":        {"gemini", refuse(429, `{"error":{"message":"Quota","details":[{"retryDelay":"3600s"}]}}`)},
		"only afford 12.*account's credit": {"openrouter", refuse(402, `{"error":{"message":"You requested up to 8192 tokens, but can only afford 12."}}`)},
	} {
		s := serve(t, c.fault)
		config, _ := logged(c.provider, s)
		_, err := ask(t, config)
		require.Error(t, err)
		assert.Regexp(t, want, err.Error())
		assert.Len(t, s.seen(), 1)
	}
}

func TestAGatewaysTimeoutIsTriedAgainAndAPromptThatIsTooLongIsNot(t *testing.T) {
	s := serve(t, refuse(504, "context deadline exceeded"), refuse(500, `{"error":"the request exceeds the available context size"}`))
	_, err := ask(t, openAI(s))
	require.ErrorContains(t, err, "context size")
	assert.Len(t, s.seen(), 2)
}

func TestAnOllamaModelThatThinksItsReplyAwayIsToldNotToThink(t *testing.T) {
	s := serve(t, refuse(200, `{"message":{"content":"","thinking":"Hm"},"done_reason":"length"}`))
	config, log := logged("ollama", s)
	response, err := ask(t, config)
	require.NoError(t, err)
	assert.Equal(t, "ok", response.Choices[0].Content)
	assert.Contains(t, s.seen()[1].body, `"think":false`)
	assert.Contains(t, log.String(), "thinking")
}

func TestARoutineTimeOfResetIsNoReasonToGiveUpOnAGatewaysError(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-RateLimit-Reset", fmt.Sprint(time.Now().Add(10*time.Hour).UnixMilli()))
		refuse(502, "Bad gateway")(w, r)
	})
	_, err := ask(t, openAI(s))
	require.NoError(t, err)
}

func TestEveryRunOf400sEndsInATryWithNoFormat(t *testing.T) {
	s := serve(t, refuse(400, `{"error":"Structured output is not enabled for this API key"}`), refuse(400, invalidArgument))
	model, err := provider.New(openAI(s))
	require.NoError(t, err)
	_, err = llms.GenerateFromSinglePrompt(t.Context(), model.WithSchema("plan", json.RawMessage(schema)), "Hi")
	require.NoError(t, err)
	assert.NotContains(t, s.seen()[2].body, "response_format")
}
