package provider_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/planner/provider"
)

const (
	schema         = `{"type":"object","properties":{"b":{"type":"string","maxLength":9},"a":{}},"required":["b"]}`
	openValue      = `{"type":"string","description":"any JSON value, written as a string"}`
	strictSchema   = `{"type":"object","properties":{"b":{"type":"string"},"a":{"anyOf":[` + openValue + `,{"type":"null"}]}},"required":["b","a"],"additionalProperties":false}`
	explicitSchema = `{"type":"object","properties":{"b":{"type":"string","maxLength":9},"a":{"type":["object","array","string","number","boolean","null"]}},"required":["b"]}`
	closedSchema   = `{"type":"object","properties":{"b":{"type":"string"},"a":` + openValue + `},"required":["b"],"additionalProperties":false}`

	chatMessages = `"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/jpeg;base64,AQ=="}},{"type":"text","text":"Hi"}]}]`
	strictFormat = `"response_format":{"type":"json_schema","json_schema":{"name":"plan","strict":true,"schema":` + strictSchema + `}}`
	openFormat   = `"response_format":{"type":"json_schema","json_schema":{"name":"plan","strict":false,"schema":` + explicitSchema + `}}`
	closedFormat = `"response_format":{"type":"json_schema","json_schema":{"name":"plan","strict":false,"schema":` + closedSchema + `}}`
	responses    = `{"model":"m","store":false,"reasoning":{"effort":"low"},"text":{"format":{"type":"json_schema","name":"plan","strict":true,"schema":` + strictSchema + `}},
		"input":[{"role":"system","content":[{"type":"input_text","text":"Be brief."}]},{"role":"user","content":[{"type":"input_image","image_url":"data:image/jpeg;base64,AQ=="},{"type":"input_text","text":"Hi"}]}]}`
)

var replies = map[string]string{
	"completions": `{"choices":[{"message":{"role":"assistant","content":"ok"},"finish_reason":"stop"}],"usage":{"prompt_tokens":12,"prompt_tokens_details":{"cached_tokens":10},"completion_tokens":3}}`,
	"responses":   `{"status":"completed","error":null,"output":[{"type":"reasoning"},{"type":"message","content":[{"type":"output_text","text":"ok"}]}],"usage":{"input_tokens":12,"input_tokens_details":{"cached_tokens":10},"output_tokens":3}}`,
	"messages":    `{"type":"message","content":[{"type":"thinking","thinking":"","signature":"s"},{"type":"text","text":"ok"}],"stop_reason":"end_turn","usage":{"input_tokens":2,"cache_read_input_tokens":10,"output_tokens":3}}`,
	"chat":        `{"message":{"role":"assistant","content":"ok"},"done":true,"done_reason":"stop","prompt_eval_count":12,"eval_count":3}`,
}

type request struct {
	uri, body string
	header    http.Header
	at        time.Time
}

// A service answers with each of its faults in turn, and after them as the route's API does.
type service struct {
	*httptest.Server
	mu       sync.Mutex
	requests []request
}

func serve(t *testing.T, faults ...http.HandlerFunc) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		n := len(s.requests)
		s.requests = append(s.requests, request{r.URL.RequestURI(), string(body), r.Header, time.Now()})
		s.mu.Unlock()
		if n < len(faults) {
			faults[n](w, r)
			return
		}
		fmt.Fprint(w, replies[r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:]])
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) seen() []request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

func refuse(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

// variables makes a Getenv of NAME=value pairs, with @ for the service's address.
func variables(pairs, address string) func(string) string {
	return func(name string) string {
		for pair := range strings.FieldsSeq(pairs) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return strings.ReplaceAll(value, "@", address)
			}
		}
		return ""
	}
}

func ask(t *testing.T, config provider.Config) (*llms.ContentResponse, error) {
	t.Helper()
	model, err := provider.New(config)
	require.NoError(t, err)
	return model.WithSchema("plan", json.RawMessage(schema)).GenerateContent(t.Context(), []llms.MessageContent{
		llms.TextParts(llms.ChatMessageTypeSystem, "Be brief."),
		{Role: llms.ChatMessageTypeHuman, Parts: []llms.ContentPart{llms.BinaryPart("image/jpeg", []byte{1}), llms.TextPart("Hi")}},
	})
}

func TestEachRequestIsAsTheServiceDocumentsIt(t *testing.T) {
	zero := 0.0
	for name, c := range map[string]struct {
		config                 provider.Config
		env, uri, header, body string
	}{
		"openai": {provider.Config{Name: "openai:m", ReasoningEffort: "low"}, "OPENAI_API_KEY=k OPENAI_BASE_URL=@/v1",
			"/v1/chat/completions", "Authorization: Bearer k", `{"model":"m","reasoning_effort":"low",` + chatMessages + `,` + strictFormat + `}`},
		"openai responses": {provider.Config{Name: "openai:m", ReasoningEffort: "low", ResponsesAPI: true}, "OPENAI_API_KEY=k OPENAI_BASE_URL=@/v1",
			"/v1/responses", "Authorization: Bearer k", responses},
		"azure": {provider.Config{Name: "azure:m"}, "AZURE_OPENAI_API_KEY=k AZURE_OPENAI_ENDPOINT=@/ OPENAI_API_KEY=other",
			"/openai/v1/chat/completions", "Api-Key: k", `{"model":"m",` + chatMessages + `,` + strictFormat + `}`},
		"azure in openai's variables": {provider.Config{}, "OPENAI_API_KEY=k OPENAI_API_BASE=@ OPENAI_API_VERSION=2024-10-21 AZURE_OPENAI_DEPLOYMENT=m",
			"/openai/deployments/m/chat/completions?api-version=2024-10-21", "Api-Key: k", `{"model":"m",` + chatMessages + `,` + strictFormat + `}`},
		"azure responses": {provider.Config{Name: "azure:m", ReasoningEffort: "low", ResponsesAPI: true}, "OPENAI_API_KEY=k OPENAI_API_BASE=@/openai/v1",
			"/openai/v1/responses", "Api-Key: k", responses},
		"anthropic": {provider.Config{Name: "anthropic:m", ReasoningEffort: "low"}, "ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL=@",
			"/v1/messages", "X-Api-Key: k", `{"model":"m","max_tokens":16000,"system":[{"type":"text","text":"Be brief.","cache_control":{"type":"ephemeral"}}],
			"messages":[{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/jpeg","data":"AQ=="}},{"type":"text","text":"Hi"}]}],
			"output_config":{"effort":"low","format":{"type":"json_schema","schema":` + closedSchema + `}}}`},
		"gemini": {provider.Config{Name: "gemini:m"}, "GOOGLE_API_KEY=k GEMINI_BASE_URL=@/v1beta/openai/",
			"/v1beta/openai/chat/completions", "Authorization: Bearer k", `{"model":"m",` + chatMessages + `,` + closedFormat + `}`},
		"deepseek": {provider.Config{Name: "deepseek:m", Temperature: &zero}, "DEEPSEEK_API_KEY=k DEEPSEEK_BASE_URL=@",
			"/chat/completions", "Authorization: Bearer k", `{"model":"m","temperature":0,` + chatMessages + `,"response_format":{"type":"json_object"}}`},
		"openrouter": {provider.Config{Name: "openrouter:a/m:free", ReasoningEffort: "low"}, "OPENROUTER_API_KEY=k OPENROUTER_BASE_URL=@/api/v1",
			"/api/v1/chat/completions", "Authorization: Bearer k", `{"model":"a/m:free","max_tokens":8000,"reasoning":{"effort":"low"},` + chatMessages + `,` + strictFormat + `}`},
		"ollama": {provider.Config{Name: "ollama:m:8b", ReasoningEffort: "none"}, "OLLAMA_HOST=@ OPENAI_API_KEY=other",
			"/api/chat", "Authorization: ", `{"model":"m:8b","stream":false,"truncate":false,"think":false,"options":{"num_ctx":16384,"num_predict":4096},"format":` + explicitSchema + `,
			"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Hi","images":["AQ=="]}]}`},
		"compat": {provider.Config{Name: "compat:m"}, "COMPAT_BASE_URL=@/v1 OPENAI_API_KEY=other",
			"/v1/chat/completions", "Authorization: ", `{"model":"m",` + chatMessages + `,` + openFormat + `}`},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t)
			c.config.Getenv = variables(c.env, s.URL)
			response, err := ask(t, c.config)
			require.NoError(t, err)
			require.Len(t, s.seen(), 1)
			sent := s.seen()[0]
			header, _, _ := strings.Cut(c.header, ":")
			assert.Equal(t, c.uri, sent.uri)
			assert.Equal(t, c.header, header+": "+sent.header.Get(header))
			assert.JSONEq(t, c.body, sent.body)
			assert.NotContains(t, fmt.Sprint(sent.header), "other")
			assert.NotRegexp(t, `"properties":\{"a"`, sent.body, "a model writes fields in the schema's order")

			choice := response.Choices[0]
			assert.Equal(t, []any{"ok", 12, 3}, []any{choice.Content, choice.GenerationInfo["PromptTokens"], choice.GenerationInfo["CompletionTokens"]})
			if !strings.HasPrefix(c.config.Name, "ollama:") { // which does not count them
				assert.Equal(t, 10, choice.GenerationInfo["PromptCachedTokens"])
			}
		})
	}
}

func TestSettingsThatWouldFailOrLeakAKeyAreRefused(t *testing.T) {
	const azure = "OPENAI_API_KEY=k OPENAI_API_BASE=https://x.openai.azure.com"
	for want, c := range map[string]struct{ name, baseURL, env string }{
		"no model set":             {},
		`unknown provider "gpt-5"`: {name: "gpt-5"},
		"set ANTHROPIC_API_KEY":    {name: "anthropic", env: "OPENAI_API_KEY=k"},
		"needs an address":         {name: "compat:m"},
		"ollama:NAME":              {name: "ollama"},
		"must look like":           {name: "compat:m", baseURL: "localhost:8080"},
		"an address needs a model": {baseURL: "http://127.0.0.1:1", env: "OPENAI_API_KEY=k"},
		"set up for Azure":         {name: "openai:m", baseURL: "http://127.0.0.1:1", env: azure},
		"set AZURE_OPENAI_API_KEY": {name: "azure:m", env: "OPENAI_API_KEY=k AZURE_OPENAI_ENDPOINT=http://127.0.0.1:1"},
		"azure needs a key":        {name: "azure:m", baseURL: "http://127.0.0.1:1", env: azure},
	} {
		_, err := provider.New(provider.Config{Name: c.name, BaseURL: c.baseURL, Getenv: variables(c.env, "")})
		assert.ErrorContains(t, err, want)
	}
}

func openAI(s *service) provider.Config {
	return provider.Config{Name: "openai:m", BaseURL: s.URL, Getenv: variables("OPENAI_API_KEY=sk-secret", ""), Timeout: 2 * time.Second}
}

func TestRateLimitsServerErrorsAndStallsAreTriedAgain(t *testing.T) {
	stall := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	s := serve(t, refuse(429, `{"error":{"message":"slow down"}}`, "Retry-After", "2"), stall, refuse(502, ""), refuse(200, `{"error":{"message":"upstream","code":503}}`))
	_, err := ask(t, openAI(s))
	require.NoError(t, err)
	require.Len(t, s.seen(), 5)
	assert.GreaterOrEqual(t, s.seen()[1].at.Sub(s.seen()[0].at), 2*time.Second)
}

func TestALastingRefusalStopsAtOnceAndSaysWhatToCheck(t *testing.T) {
	elsewhere := serve(t)
	for want, fault := range map[string]http.HandlerFunc{
		"Incorrect key …; check OPENAI_API_KEY": refuse(401, `{"error":{"message":"Incorrect key sk-secret"}}`),
		"API key not valid; check OPENAI_API":   refuse(400, `[{"error":{"code":400,"message":"API key not valid"}}]`),
		"check the model's name":                refuse(404, `{"error":"no such model"}`),
		"credit":                                refuse(429, `{"error":{"message":"quota","code":"insufficient_quota"}}`),
		"refused: I cannot":                     refuse(200, `{"choices":[{"message":{"refusal":"I cannot"}}]}`),
		"another host is not followed":          refuse(307, "", "Location", elsewhere.URL),
	} {
		s := serve(t, fault)
		_, err := ask(t, openAI(s))
		require.ErrorContains(t, err, want)
		assert.Len(t, s.seen(), 1)
	}
	assert.Empty(t, elsewhere.seen())
}

func TestARequestAdaptsToWhatTheServiceSaysItNeeds(t *testing.T) {
	noFormat := refuse(400, `{"error":{"message":"response_format is not supported"}}`)
	s := serve(t, noFormat, noFormat, refuse(404, `{"error":{"message":"This model is only supported in v1/responses"}}`))
	_, err := ask(t, openAI(s))
	require.NoError(t, err)
	assert.Contains(t, s.seen()[1].body, `"json_object"`)
	assert.NotContains(t, s.seen()[2].body, "response_format")
	assert.Equal(t, "/responses", s.seen()[3].uri)
}
