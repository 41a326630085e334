package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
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
	effort := x.config.ReasoningEffort
	if x.noThinking {
		effort = "none"
	}
	// Thinking counts against num_predict, so a model that may think gets the whole window.
	options := object{"num_ctx": x.config.ContextSize, "num_predict": x.config.ContextSize}
	if effort == "none" {
		options["num_predict"] = x.config.ContextSize / 4
	}
	if x.config.Temperature != nil {
		options["temperature"] = *x.config.Temperature
	}
	// Unless truncate is false, Ollama cuts a prompt that is too long, and does not say so.
	body := object{"model": x.name, "messages": turns, "stream": false, "truncate": false, "options": options}
	switch x.format {
	case formatSchema:
		body["format"], _ = x.dialect()
	case formatJSON:
		body["format"] = "json"
	}
	switch {
	case effort == "", x.cannotThink:
	case effort == "none":
		body["think"] = false
	default:
		body["think"] = effort
	}
	data, err := x.post(ctx, strings.TrimSuffix(strings.TrimSuffix(x.baseURL, "/v1"), "/api")+"/api/chat", body)
	if err != nil {
		return nil, err
	}
	var response struct {
		Message    struct{ Content, Thinking string }
		DoneReason string `json:"done_reason"`
		In         int    `json:"prompt_eval_count"`
		Out        int    `json:"eval_count"`
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, x.unreadable(err)
	}
	if response.DoneReason == "length" && response.Message.Content == "" && response.Message.Thinking != "" {
		text := fmt.Sprintf("%s spent all its tokens on thinking", x.Model)
		return nil, &Error{Status: http.StatusOK, complaint: thoughtTooLong, text: text}
	}
	return reply(response.Message.Content, response.DoneReason, tokens{in: response.In, out: response.Out}), nil
}
