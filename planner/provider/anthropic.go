package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/anthropic"
)

// anthropic speaks the Messages API.
func (x exchange) anthropic(ctx context.Context, messages []llms.MessageContent) (*llms.ContentResponse, error) {
	r := &relay{exchange: x, address: strings.TrimSuffix(x.baseURL, "/v1") + "/v1/messages", complete: x.completeMessages}
	client, err := anthropic.New(anthropic.WithHTTPClient(r), anthropic.WithModel(x.name), anthropic.WithToken("-"))
	if err != nil {
		return nil, err
	}
	_, err = client.GenerateContent(ctx, messages, llms.WithMaxTokens(x.replyCap()))
	if r.err != nil {
		return nil, r.err
	}
	if r.reply == nil {
		return nil, err
	}
	// langchaingo makes a choice of each block and fails on an empty reply, so the reply is read here.
	var response struct {
		Content     []struct{ Text string }
		StopReason  string                                 `json:"stop_reason"`
		StopDetails struct{ Category, Explanation string } `json:"stop_details"`
		Usage       struct {
			In      int `json:"input_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
			Out     int `json:"output_tokens"`
		}
	}
	if err := json.Unmarshal(r.reply, &response); err != nil {
		return nil, x.unreadable(err)
	}
	if response.StopReason == "refusal" {
		details := response.StopDetails
		return nil, fmt.Errorf("%s refused to answer: %s: %s", x.Model, cmp.Or(details.Category, "no category"), cmp.Or(details.Explanation, "no explanation"))
	}
	var text strings.Builder
	for _, block := range response.Content {
		text.WriteString(block.Text)
	}
	usage := response.Usage
	return reply(text.String(), response.StopReason, tokens{in: usage.In + usage.Read + usage.Written, cached: usage.Read, out: usage.Out}), nil
}

func (x exchange) completeMessages(body object) {
	x.markForCache(body, objectsIn(body["messages"]))
	output := object{}
	if x.format == formatSchema {
		schema, _ := x.dialect()
		output["format"] = object{"type": "json_schema", "schema": schema}
	}
	if x.config.ReasoningEffort != "" {
		output["effort"] = x.config.ReasoningEffort
	}
	if len(output) > 0 {
		body["output_config"] = output
	}
}
