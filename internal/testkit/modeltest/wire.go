package modeltest

import (
	"encoding/json"
	"slices"
	"strings"
)

// A request has the fields of Chat Completions, Anthropic's Messages and Ollama's chat.
type request struct {
	System []struct {
		Text         string
		CacheControl Object `json:"cache_control"`
	}
	Messages  []struct{ Content json.RawMessage }
	MaxTokens int `json:"max_tokens"`

	ResponseFormat struct {
		JSONSchema struct{ Schema Object } `json:"json_schema"`
	} `json:"response_format"`
	OutputConfig struct {
		Format struct{ Schema Object }
	} `json:"output_config"`
	Format  any
	Think   any
	Options *struct {
		NumPredict int `json:"num_predict"`
	}
}

// schema returns what the reply is held to, or nil.
func (r request) schema() Object {
	for _, schema := range []Object{r.ResponseFormat.JSONSchema.Schema, r.OutputConfig.Format.Schema, object(r.Format)} {
		if schema != nil {
			return schema
		}
	}
	return nil
}

func (r request) system() string {
	if len(r.System) > 0 {
		return r.System[0].Text
	}
	text, _ := readContent(r.Messages[0].Content)
	return text
}

func (r request) user() (text string, images int) {
	return readContent(r.Messages[len(r.Messages)-1].Content)
}

// cacheMarks counts the blocks that ask Anthropic to cache the prompt.
func (r request) cacheMarks() (count int) {
	for _, block := range r.System {
		if block.CacheControl != nil {
			count++
		}
	}
	for _, message := range r.Messages {
		count += strings.Count(string(message.Content), `"cache_control":`)
	}
	return count
}

func readContent(content json.RawMessage) (text string, images int) {
	if json.Unmarshal(content, &text) == nil {
		return text, 0
	}
	var parts []struct{ Type, Text string }
	_ = json.Unmarshal(content, &parts)
	for _, part := range parts {
		text += part.Text
		if strings.HasPrefix(part.Type, "image") {
			images++
		}
	}
	return text, images
}

// kind tells the four prompts apart as a model would, by the reply that each asks for.
func (r request) kind() string {
	switch system := r.system(); {
	case strings.Contains(system, `"holds": true or false`):
		return "judge"
	case strings.HasPrefix(system, "You extract"):
		return "extract"
	case strings.HasPrefix(system, "You write a recipe"):
		return "recipe"
	}
	return "plan"
}

// replyAt wraps a model's text as the API at path does.
func replyAt(path, text string) Object {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return Object{"type": "message", "content": []Object{{"type": "text", "text": text}}, "stop_reason": "end_turn", "usage": Object{"input_tokens": 100, "output_tokens": 10}}
	case strings.HasSuffix(path, "/api/chat"):
		return Object{"message": Object{"role": "assistant", "content": text}, "done_reason": "stop", "prompt_eval_count": 100, "eval_count": 10}
	}
	return Object{
		"choices": []Object{{"message": Object{"role": "assistant", "content": text}, "finish_reason": "stop"}},
		"usage":   Object{"prompt_tokens": 100, "completion_tokens": 10},
	}
}

// constrained returns what a model that means value writes when its decoding is held to the schema.
func constrained(value any, schema Object) any {
	if schema == nil {
		return value
	}
	if choices := list(schema["anyOf"]); choices != nil {
		isNull := func(choice any) bool { return object(choice)["type"] == "null" }
		if value == nil && slices.ContainsFunc(choices, isNull) {
			return nil
		}
		return constrained(value, object(slices.DeleteFunc(slices.Clone(choices), isNull)[0]))
	}
	switch schema["type"] {
	case nil: // a grammar reads an empty schema as any object
		return object(value)
	case "object":
		return constrainedObject(object(value), schema)
	case "array":
		items := []any{}
		for _, item := range list(value) {
			items = append(items, constrained(item, object(schema["items"])))
		}
		return items
	case "boolean":
		return value == true
	case "string":
		if _, isText := value.(string); isText {
			return value
		}
		if value == nil {
			return ""
		}
		text, _ := json.Marshal(value)
		return string(text)
	}
	return value
}

func constrainedObject(meant, schema Object) Object {
	written := Object{}
	if schema["additionalProperties"] != false {
		for name, value := range meant {
			written[name] = value
		}
	}
	for name, property := range object(schema["properties"]) {
		if meant[name] != nil || slices.Contains(list(schema["required"]), any(name)) {
			written[name] = constrained(meant[name], object(property))
		}
	}
	return written
}
