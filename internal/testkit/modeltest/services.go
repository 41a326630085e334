package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// A Service is a provider's API, with the limits that its documents and its users' reports give.
type Service struct {
	// Provider is graphrun's name for it, and Variables are those that it needs beside its address.
	Provider  string
	Variables []string
	// refuse returns the status and the body with which the service refuses a request, or 0.
	refuse func(request) (int, any)
}

// Services returns a strict mock of each provider.
func Services() []Service {
	return []Service{
		{"openai", []string{"OPENAI_API_KEY=k"}, refuseAsOpenAI},
		{"azure", []string{"AZURE_OPENAI_API_KEY=k"}, refuseAsOpenAI},
		{"anthropic", []string{"ANTHROPIC_API_KEY=k"}, refuseAsAnthropic},
		{"gemini", []string{"GEMINI_API_KEY=k"}, refuseAsGemini},
		{"deepseek", []string{"DEEPSEEK_API_KEY=k"}, refuseAsDeepSeek},
		{"openrouter", []string{"OPENROUTER_API_KEY=k"}, refuseAsOpenRouter},
		{"ollama", nil, refuseAsLlamaCpp},
		{"compat", nil, refuseAsLlamaCpp},
	}
}

func errorBody(message string) Object { return Object{"error": Object{"message": message}} }

// nodes returns a schema with every schema inside it.
func nodes(schema Object) []Object {
	if schema == nil {
		return nil
	}
	all := []Object{schema}
	inner := slices.Clone(list(schema["anyOf"]))
	inner = append(inner, schema["items"])
	for _, group := range []string{"properties", "$defs"} {
		for _, member := range object(schema[group]) {
			inner = append(inner, member)
		}
	}
	for _, member := range inner {
		all = append(all, nodes(object(member))...)
	}
	return all
}

func object(value any) Object {
	o, _ := value.(Object)
	return o
}

func list(value any) []any {
	l, _ := value.([]any)
	return l
}

// Complexity counts a schema's optional parameters and its unions, as Anthropic does.
func Complexity(schema Object) (optional, unions int) {
	for _, node := range nodes(schema) {
		optional += len(object(node["properties"])) - len(list(node["required"]))
		if node["anyOf"] != nil || len(list(node["type"])) > 1 {
			unions++
		}
	}
	return optional, unions
}

// firstOpenValue names what a service that takes only closed objects refuses in a schema, or returns "".
func firstOpenValue(schema Object) string {
	for _, node := range nodes(schema) {
		switch {
		case node["type"] == nil && node["anyOf"] == nil && node["$ref"] == nil:
			return "schema must have a 'type' key"
		case node["type"] == "object" && (node["properties"] == nil || node["additionalProperties"] != false):
			return "an object needs 'properties', and 'additionalProperties' must be false"
		case node["maxItems"] != nil, node["default"] != nil:
			return "'maxItems' and 'default' are not permitted"
		}
	}
	return ""
}

func refuseAsOpenAI(r request) (int, any) {
	if fault := firstOpenValue(r.schema()); fault != "" {
		return http.StatusBadRequest, errorBody("Invalid schema for response_format: " + fault)
	}
	if optional, _ := Complexity(r.schema()); optional > 0 {
		return http.StatusBadRequest, errorBody("Invalid schema for response_format: 'required' must include every key in properties")
	}
	return 0, nil
}

func anthropicFault(schema Object) string {
	optional, unions := Complexity(schema)
	if optional > 24 || unions > 16 {
		return fmt.Sprintf("Schemas contain too many optional parameters (%d) or union types (%d)", optional, unions)
	}
	return firstOpenValue(schema)
}

func refuseAsAnthropic(r request) (int, any) {
	if fault := anthropicFault(r.schema()); fault != "" {
		return http.StatusBadRequest, errorBody("output_config.format.schema: " + fault)
	}
	if marks := r.cacheMarks(); marks > 4 {
		return http.StatusBadRequest, errorBody(fmt.Sprintf("A maximum of 4 blocks with cache_control may be provided. Found %d.", marks))
	}
	if object(r.schema()["properties"])["thought"] != nil || strings.Contains(r.system(), `"thought"`) {
		return http.StatusOK, Object{"type": "message", "content": []any{}, "stop_reason": "refusal", "stop_details": Object{"category": "reasoning_extraction"}}
	}
	return 0, nil
}

func refuseAsGemini(r request) (int, any) {
	for _, node := range nodes(r.schema()) {
		tooComplex := node["maxItems"] != nil && object(node["items"])["anyOf"] != nil
		if tooComplex || node["type"] == "object" && len(object(node["properties"])) == 0 {
			return http.StatusBadRequest, []Object{{"error": Object{"code": 400, "message": "Request contains an invalid argument.", "status": "INVALID_ARGUMENT"}}}
		}
	}
	return 0, nil
}

func refuseAsDeepSeek(r request) (int, any) {
	if r.schema() != nil {
		return http.StatusBadRequest, errorBody("This response_format type is unavailable now")
	}
	return 0, nil
}

// refuseAsOpenRouter has a small balance, and Anthropic behind it.
func refuseAsOpenRouter(r request) (int, any) {
	const affordable, modelsMost = 3395, 65536
	reserved := modelsMost
	if r.MaxTokens > 0 {
		reserved = r.MaxTokens
	}
	if reserved > affordable {
		return http.StatusPaymentRequired, errorBody(fmt.Sprintf(
			"This request requires more credits, or fewer max_tokens. You requested up to %d tokens, but can only afford %d.", reserved, affordable))
	}
	if fault := anthropicFault(r.schema()); fault != "" {
		raw, _ := json.Marshal(errorBody(fault))
		return http.StatusBadRequest, Object{"error": Object{"code": 400, "message": "Provider returned error", "metadata": Object{"raw": string(raw), "provider_name": "Anthropic"}}}
	}
	return 0, nil
}

// refuseAsLlamaCpp stands for Ollama too, where the model thinks at length unless it is told not to.
func refuseAsLlamaCpp(r request) (int, any) {
	for _, node := range nodes(r.schema()) {
		if node["type"] == "object" && node["properties"] == nil {
			return http.StatusBadRequest, errorBody("object schema missing properties")
		}
	}
	const thinking = 5000
	if r.Options != nil && r.Think != false && r.Options.NumPredict < thinking {
		return http.StatusOK, Object{"message": Object{"content": "", "thinking": "Hm."}, "done_reason": "length"}
	}
	return 0, nil
}
