package provider

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/tmc/langchaingo/llms"
)

// ollama speaks /api/chat. Only that route can set the context's size, and
// langchaingo's client for it hides errors and sends a schema as a string.
func (x exchange) ollama(ctx context.Context, messages []llms.MessageContent) (*llms.ContentResponse, error) {
	type message struct {
		Role    string   `json:"role"`
		Content string   `json:"content"`
		Images  [][]byte `json:"images,omitempty"`
	}
	turns := make([]message, len(messages))
	for i, m := range messages {
		turns[i].Role = role(m)
		for _, part := range m.Parts {
			switch part := part.(type) {
			case llms.TextContent:
				turns[i].Content += part.Text
			case llms.BinaryContent:
				turns[i].Images = append(turns[i].Images, part.Data)
			}
		}
	}
	options := object{"num_ctx": x.config.ContextSize, "num_predict": x.config.ContextSize / 4}
	if x.config.Temperature != nil {
		options["temperature"] = *x.config.Temperature
	}
	body := object{"model": x.name, "messages": turns, "stream": false, "options": options}
	switch x.format {
	case formatSchema:
		body["format"] = x.schema
	case formatJSON:
		body["format"] = "json"
	}
	switch effort := x.config.ReasoningEffort; effort {
	case "":
	case "none":
		body["think"] = false
	default:
		body["think"] = effort
	}
	data, err := x.post(ctx, strings.TrimSuffix(strings.TrimSuffix(x.baseURL, "/v1"), "/api")+"/api/chat", body)
	if err != nil {
		return nil, err
	}
	var response struct {
		Message    message
		DoneReason string `json:"done_reason"`
		In         int    `json:"prompt_eval_count"`
		Out        int    `json:"eval_count"`
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, x.unreadable(err)
	}
	return reply(response.Message.Content, response.DoneReason, response.In, response.Out), nil
}
