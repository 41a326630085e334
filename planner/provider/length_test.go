package provider_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

var cutReplies = map[string]string{
	"anthropic":  `{"type":"message","content":[{"type":"thinking","thinking":"Hm"}],"stop_reason":"max_tokens","usage":{"input_tokens":12,"output_tokens":1000}}`,
	"openrouter": `{"choices":[{"message":{"role":"assistant","content":""},"finish_reason":"length"}],"usage":{"prompt_tokens":12,"completion_tokens":1000}}`,
}

func capsSent(t *testing.T, s *service) (caps []int) {
	for _, r := range s.seen() {
		var body struct {
			Cap int `json:"max_tokens"`
		}
		require.NoError(t, json.Unmarshal([]byte(r.body), &body))
		caps = append(caps, body.Cap)
	}
	return caps
}

func TestAReplyThatIsCutByOurOwnBoundGetsMoreRoomFromThenOnAndEveryTryIsCounted(t *testing.T) {
	for name, want := range map[string][]int{"anthropic": {16000, 32000, 64000, 64000}, "openrouter": {8000, 16000, 32000, 32000}} {
		s := serve(t, refuse(200, cutReplies[name]), refuse(200, cutReplies[name]))
		config, _ := logged(name, s)
		model, err := provider.New(config)
		require.NoError(t, err)
		response, err := model.GenerateContent(t.Context(), []llms.MessageContent{llms.TextParts(llms.ChatMessageTypeHuman, "Hi")})
		require.NoError(t, err)
		assert.Equal(t, "ok", response.Choices[0].Content)
		assert.Equal(t, 2003, response.Choices[0].GenerationInfo["CompletionTokens"])
		_, err = model.Call(t.Context(), "Hi")
		require.NoError(t, err)
		assert.Equal(t, want, capsSent(t, s))
	}
}

func TestAModelThatHasNoMoreRoomKeepsItsFirstBound(t *testing.T) {
	s := serve(t, refuse(200, cutReplies["anthropic"]), refuse(400, `{"error":{"message":"max_tokens: 32000 > 16384, which is the maximum allowed number of output tokens"}}`))
	config, _ := logged("anthropic", s)
	model, err := provider.New(config)
	require.NoError(t, err)
	for range 2 {
		_, err = model.Call(t.Context(), "Hi")
		require.NoError(t, err)
	}
	assert.Equal(t, []int{16000, 32000, 16000}, capsSent(t, s))
}

func TestThinkingThatOnlyTheTotalHasIsCounted(t *testing.T) {
	s := serve(t, refuse(200, `{"choices":[{"message":{"content":"ok"}}],"usage":{"prompt_tokens":12,"completion_tokens":3,"total_tokens":515}}`))
	config, _ := logged("gemini", s)
	response, err := ask(t, config)
	require.NoError(t, err)
	assert.Equal(t, 503, response.Choices[0].GenerationInfo["CompletionTokens"])
}

func TestAReplyThatAContentFilterWithheldIsNotAskedForAgain(t *testing.T) {
	for body, responsesAPI := range map[string]bool{
		`{"choices":[{"message":{"role":"assistant"},"finish_reason":"content_filter"}]}`:      false,
		`{"status":"incomplete","incomplete_details":{"reason":"content_filter"},"output":[]}`: true,
	} {
		s := serve(t, refuse(200, body))
		config, _ := logged("azure", s)
		config.ResponsesAPI = responsesAPI
		model, err := provider.New(config)
		require.NoError(t, err)
		_, _, err = planner.New(planner.Config{Model: model}).Plan(t.Context(), planner.PlanRequest{Goal: "Read"})
		require.ErrorContains(t, err, "content filter")
		assert.Len(t, s.seen(), 1)
	}
}

func TestOllamaIsNotToldHowToThinkForAModelThatCannot(t *testing.T) {
	s := serve(t, refuse(400, `{"error":"\"m\" does not support thinking"}`))
	config, log := logged("ollama", s)
	config.ReasoningEffort = "low"
	_, err := ask(t, config)
	require.NoError(t, err)
	assert.NotContains(t, s.seen()[1].body, `"think"`)
	assert.Contains(t, s.seen()[1].body, `"format"`)
	assert.Contains(t, log.String(), "the reasoning effort is left out")
}
