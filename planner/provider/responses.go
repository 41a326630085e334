package provider

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tmc/langchaingo/llms"
)

// respond speaks OpenAI's Responses API, which langchaingo does not.
func (x exchange) respond(ctx context.Context, messages []llms.MessageContent) (*llms.ContentResponse, error) {
	body := object{"model": x.name, "input": responsesInput(messages), "store": false}
	x.markForCache(body, objectsIn(body["input"]))
	switch x.format {
	case formatSchema:
		schema, strict := x.dialect()
		body["text"] = object{"format": object{"type": "json_schema", "name": x.schemaName, "strict": strict, "schema": schema}}
	case formatJSON:
		body["text"] = object{"format": object{"type": "json_object"}}
	}
	if x.config.ReasoningEffort != "" {
		body["reasoning"] = object{"effort": x.config.ReasoningEffort}
	}
	if x.config.Temperature != nil {
		body["temperature"] = *x.config.Temperature
	}
	data, err := x.post(ctx, x.endpoint("/responses"), body)
	if err != nil {
		return nil, err
	}
	var response struct {
		Status     string
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Output     []struct {
			Content []struct{ Type, Text, Refusal string }
		}
		Usage struct {
			In      int `json:"input_tokens"`
			Out     int `json:"output_tokens"`
			Details struct {
				Cached int `json:"cached_tokens"`
			} `json:"input_tokens_details"`
		}
	}
	if err := json.Unmarshal(data, &response); err != nil {
		return nil, x.unreadable(err)
	}
	text, stop := "", "stop"
	for _, item := range response.Output {
		for _, part := range item.Content {
			switch part.Type {
			case "refusal":
				return nil, fmt.Errorf("%s refused: %s", x.Model, part.Refusal)
			case "output_text":
				text = part.Text // an earlier message is commentary
			}
		}
	}
	switch {
	case response.Incomplete.Reason == "content_filter":
		stop = "content_filter"
	case response.Status == "incomplete":
		stop = "length"
	}
	usage := response.Usage
	return reply(text, stop, tokens{in: usage.In, cached: usage.Details.Cached, out: usage.Out}), nil
}

func responsesInput(messages []llms.MessageContent) []object {
	var input []object
	for _, message := range messages {
		textType := "input_text"
		if message.Role == llms.ChatMessageTypeAI {
			textType = "output_text"
		}
		var content []object
		for _, part := range message.Parts {
			switch part := part.(type) {
			case llms.TextContent:
				content = append(content, object{"type": textType, "text": part.Text})
			case llms.BinaryContent:
				content = append(content, object{"type": "input_image", "image_url": part.String()})
			}
		}
		input = append(input, object{"role": role(message), "content": content})
	}
	return input
}
