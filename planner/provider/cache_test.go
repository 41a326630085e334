package provider_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

// cachedPrefixes returns the whole text of a request, and that text up to each of its marks. A picture counts as a word.
func cachedPrefixes(t *testing.T, body, mark string) (whole string, prefixes []string) {
	type message struct{ Content json.RawMessage }
	var sent struct {
		System          json.RawMessage
		Messages, Input []message
	}
	require.NoError(t, json.Unmarshal([]byte(body), &sent))
	for _, m := range append(append([]message{{sent.System}}, sent.Messages...), sent.Input...) {
		var parts []map[string]any
		_ = json.Unmarshal(m.Content, &parts)
		for _, part := range parts {
			text, isText := part["text"].(string)
			if !isText {
				text = "PICTURE"
			}
			if whole += text; part[mark] != nil {
				prefixes = append(prefixes, whole)
			}
		}
	}
	return whole, prefixes
}

func planAfter(t *testing.T, config provider.Config, tasks int) {
	model, err := provider.New(config)
	require.NoError(t, err)
	var history []string
	for i := range tasks {
		history = append(history, fmt.Sprintf("%d. Opened the page of order %d, and read what its customer had written.", i, i))
	}
	view := executor.View{URL: "https://example.org/PAGE", Screenshot: []byte{1}}
	_, _, _ = planner.New(planner.Config{Model: model}).Plan(t.Context(), planner.PlanRequest{Goal: "Read the orders", History: strings.Join(history, "\n"), Notes: "NOTES", View: view})
}

func TestWhatOneRequestWritesToTheCacheTheNextOneReadsAndThePageIsNeverWritten(t *testing.T) {
	for _, c := range []struct {
		name, mark string
		responses  bool
	}{
		{"anthropic:m", "cache_control", false},
		{"openrouter:anthropic/m", "cache_control", false},
		{"openai:gpt-5.6-sol", "prompt_cache_breakpoint", false},
		{"openai:gpt-6", "prompt_cache_breakpoint", true},
		{"azure:our-gpt-5.10", "prompt_cache_breakpoint", false},
		{"openrouter:openai/gpt-5.6", "prompt_cache_breakpoint", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			var bodies []string
			for _, tasks := range []int{90, 100} {
				s := serve(t)
				planAfter(t, provider.Config{Name: c.name, BaseURL: s.URL, APIKey: "k", ResponsesAPI: c.responses}, tasks)
				bodies = append(bodies, s.seen()[0].body)
			}
			_, written := cachedPrefixes(t, bodies[0], c.mark)
			whole, read := cachedPrefixes(t, bodies[1], c.mark)
			require.Len(t, written, 4)
			assert.Contains(t, written[3], "order 70,")
			assert.Contains(t, read, written[3])
			assert.NotRegexp(t, "PAGE|PICTURE|NOTES", read[3])
			assert.Equal(t, 100, strings.Count(whole, "Opened the page"))
			assert.Equal(t, c.mark != "cache_control", strings.Contains(bodies[0], `"prompt_cache_options":{"mode":"explicit"}`))
		})
	}
}

func TestAModelThatTakesNoCacheMarksGetsNone(t *testing.T) {
	for _, name := range []string{"openai:gpt-5.5", "openai:gpt-4o", "openai:gpt-oss-120b", "azure:gpt-35-turbo", "compat:gpt-5.6", "openrouter:google/m", "gemini:m"} {
		s := serve(t)
		planAfter(t, provider.Config{Name: name, BaseURL: s.URL, APIKey: "k"}, 90)
		assert.NotRegexp(t, "prompt_cache|cache_control", s.seen()[0].body, name)
	}
}

func TestAGatewayThatRefusesCacheMarksGetsTheRequestWithoutThemButWithItsSchema(t *testing.T) {
	s := serve(t, refuse(400, `{"error":{"message":"Unknown parameter: 'prompt_cache_options'."}}`))
	_, err := ask(t, provider.Config{Name: "openai:gpt-5.6", BaseURL: s.URL, APIKey: "k"})
	require.NoError(t, err)
	assert.NotContains(t, s.seen()[1].body, "prompt_cache")
	assert.Contains(t, s.seen()[1].body, "json_schema")
}
