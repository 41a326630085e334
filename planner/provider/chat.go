package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"
)

type object = map[string]any

// chat speaks Chat Completions.
func (x exchange) chat(ctx context.Context, messages []llms.MessageContent) (*llms.ContentResponse, error) {
	r := &relay{exchange: x, address: x.endpoint("/chat/completions"), complete: x.completeChat}
	// The relay sets the real address and key; these only keep langchaingo from reading the environment.
	client, err := openai.New(openai.WithHTTPClient(r), openai.WithModel(x.name), openai.WithToken("-"), openai.WithBaseURL(x.baseURL))
	if err != nil {
		return nil, err
	}
	response, err := client.GenerateContent(ctx, imagesAsURLs(messages))
	if r.err != nil {
		return nil, r.err
	}
	if err != nil {
		return nil, x.unreadable(err)
	}
	var raw struct {
		Choices []struct{ Message struct{ Refusal string } }
		Usage   struct {
			In    int `json:"prompt_tokens"`
			Out   int `json:"completion_tokens"`
			Total int `json:"total_tokens"`
		}
	}
	if json.Unmarshal(r.reply, &raw) == nil && len(raw.Choices) > 0 && raw.Choices[0].Message.Refusal != "" {
		return nil, fmt.Errorf("%s refused: %s", x.Model, raw.Choices[0].Message.Refusal)
	}
	// Gemini can leave the model's thinking out of completion_tokens, and has it in the total.
	response.Choices[0].GenerationInfo["CompletionTokens"] = max(raw.Usage.Out, raw.Usage.Total-raw.Usage.In)
	return response, nil
}

func (x exchange) completeChat(body object) {
	x.markForCache(body, objectsIn(body["messages"]))
	switch x.format {
	case formatSchema:
		schema, strict := x.dialect()
		body["response_format"] = object{"type": "json_schema", "json_schema": object{"name": x.schemaName, "strict": strict, "schema": schema}}
	case formatJSON:
		body["response_format"] = object{"type": "json_object"}
	}
	switch effort := x.config.ReasoningEffort; {
	case effort == "":
	case x.provider == "openrouter":
		body["reasoning"] = object{"effort": effort}
	default:
		body["reasoning_effort"] = effort
	}
	if x.provider == "compat" && x.config.ContextSize > 0 {
		body["max_tokens"] = x.config.ContextSize / 4 // a small model may never stop by itself
	}
	if x.provider == "openrouter" {
		body["max_tokens"] = x.replyCap()
	}
}

// endpoint returns the address of an OpenAI-style route. Azure has a dated API
// with the deployment in the path, and a v1 API without.
func (x exchange) endpoint(route string) string {
	if x.provider != "azure" {
		return x.baseURL + route
	}
	root, _, _ := strings.Cut(x.baseURL, "/openai/")
	root = strings.TrimSuffix(root, "/openai") + "/openai"
	dated := strings.HasPrefix(x.apiVersion, "20") && !strings.HasSuffix(x.baseURL, "/openai/v1")
	if !dated || route == "/responses" {
		return root + "/v1" + route
	}
	return root + "/deployments/" + url.PathEscape(x.name) + route + "?api-version=" + url.QueryEscape(x.apiVersion)
}

func imagesAsURLs(messages []llms.MessageContent) []llms.MessageContent {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Parts = slices.Clone(messages[i].Parts)
		for j, part := range messages[i].Parts {
			if image, ok := part.(llms.BinaryContent); ok {
				messages[i].Parts[j] = llms.ImageURLPart(image.String())
			}
		}
	}
	return messages
}

func role(message llms.MessageContent) string {
	switch message.Role {
	case llms.ChatMessageTypeSystem:
		return "system"
	case llms.ChatMessageTypeAI:
		return "assistant"
	}
	return "user"
}
