package planner

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/internal/shape"
)

type reply struct {
	text string
	cut  bool // the model ran out of tokens
	// filtered is true if the service has withheld the reply, or a part of it.
	filtered bool
	usage    Usage
}

func readResponse(response *llms.ContentResponse) reply {
	r := reply{usage: Usage{ModelCalls: 1}}
	for _, choice := range response.Choices { // some adapters make one of each block
		r.text = cmp.Or(r.text, choice.Content)
		r.cut = r.cut || choice.StopReason == "length" || strings.EqualFold(choice.StopReason, "max_tokens")
		r.filtered = r.filtered || strings.HasPrefix(choice.StopReason, "content_filter")
		sum := func(keys ...string) (total int) {
			for _, key := range keys {
				count, _ := choice.GenerationInfo[key].(int)
				total += count
			}
			return total
		}
		r.usage.TokensIn = cmp.Or(sum("PromptTokens"), sum("InputTokens", "CacheReadInputTokens", "CacheCreationInputTokens"))
		r.usage.TokensOut = cmp.Or(sum("CompletionTokens"), sum("OutputTokens"))
		r.usage.TokensCached = cmp.Or(sum("PromptCachedTokens"), sum("CacheReadInputTokens"))
	}
	return r
}

var (
	errCut      = errors.New("it was cut off before its end; write less")
	errFiltered = errors.New("the service's content filter withheld the model's reply, for something in the goal or on the page: try another model, or set a fallback")
	thinkingEnd = regexp.MustCompile(`</think(ing)?>`)
	objectStart = regexp.MustCompile(`\{\s*["}]`)
)

// object returns the one JSON object in the reply, past any thinking, fence or prose.
func (r reply) object() (json.RawMessage, error) {
	text := strings.TrimSpace(r.text)
	if strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return json.RawMessage(text), nil
	}
	// Some servers drop the opening tag, so the closing one is what counts.
	if end := thinkingEnd.FindStringIndex(text); end != nil {
		text = text[end[1]:]
	} else if strings.HasPrefix(text, "<think") {
		return nil, errCut
	}
	var found json.RawMessage
	for {
		start := objectStart.FindStringIndex(text)
		if start == nil {
			break
		}
		text = text[start[0]:]
		length := objectLength(text)
		if length < 0 {
			return nil, errCut
		}
		object, err := hujson.Standardize([]byte(text[:length]))
		switch {
		case err != nil:
			return nil, fmt.Errorf("it is not valid JSON: %w", err)
		case found != nil && string(found) != string(object):
			return nil, errors.New("it holds more than one JSON object")
		}
		found, text = object, text[length:]
	}
	switch {
	case found != nil:
		return found, nil
	case r.cut:
		return nil, errCut
	case strings.TrimSpace(text) == "":
		return nil, errors.New("it was empty")
	}
	return nil, errors.New("it holds no JSON object")
}

// objectLength returns the length of the object that text starts with, or -1 if it does not end.
func objectLength(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && c == '{':
			depth++
		case !quoted && c == '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// openValue unwraps a value that travelled as a string of JSON, and returns nil for null.
// A string that spells a number stays a string: "007" is not 7.
func openValue(raw json.RawMessage) json.RawMessage {
	value := shape.Decode(raw)
	if text, ok := value.(string); ok && json.Valid([]byte(text)) && (strings.ContainsAny(strings.TrimSpace(text)[:1], `{["`) || text == "null") {
		value = shape.Decode([]byte(text))
	}
	if value == nil || value == "" {
		return nil
	}
	return shape.Encode(value)
}
