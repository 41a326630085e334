package provider

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A cacheMark is the field of a text part that asks a service to cache the prompt up to there.
// Writing to such a cache costs extra, so only what the next request will send again is marked, and never the page.
type cacheMark struct {
	field string
	value object
}

var (
	anthropicMark = &cacheMark{"cache_control", object{"type": "ephemeral"}}
	openAIMark    = &cacheMark{"prompt_cache_breakpoint", object{"mode": "explicit"}}
)

// cacheMark returns the mark that the model takes, or nil if its service caches by itself and for free.
func (x exchange) cacheMark() *cacheMark {
	isRouted := x.provider == "openrouter"
	switch {
	case x.noCacheMarks:
		return nil
	case x.provider == "anthropic", isRouted && strings.Contains(x.name, "anthropic/"):
		return anthropicMark
	case (x.isOpenAI() || isRouted) && chargesForCacheWrites(x.name):
		return openAIMark
	}
	return nil
}

var gptVersion = regexp.MustCompile(`(?i)\bgpt-(\d)(?:\.(\d+))?\b`)

// chargesForCacheWrites reports whether a model is GPT-5.6 or later.
func chargesForCacheWrites(name string) bool {
	found := gptVersion.FindStringSubmatch(name)
	if found == nil {
		return false
	}
	major, _ := strconv.Atoi(found[1])
	minor, _ := strconv.Atoi(found[2])
	return major > 5 || major == 5 && minor >= 6
}

// markForCache marks the system prompt of a request, and the lasting start of its user's message.
func (x exchange) markForCache(body object, messages []object) {
	mark := x.cacheMark()
	if mark == nil {
		return
	}
	if mark == openAIMark {
		body["prompt_cache_options"] = object{"mode": "explicit"} // or else the whole prompt is written, page and all
	}
	if system, _ := body["system"].(string); system != "" {
		body["system"] = []object{{"type": "text", "text": system, mark.field: mark.value}}
	}
	for i, message := range messages {
		switch parts := partsOf(message); {
		case len(parts) == 0:
		case i == 0 && message["role"] == "system":
			parts[len(parts)-1][mark.field] = mark.value
			message["content"] = parts
		case i == len(messages)-1:
			message["content"] = mark.split(parts, x.lasting)
		}
	}
}

// split moves the lasting start of the last part's text to the front, ahead of any picture, in parts of its own.
func (m *cacheMark) split(parts []object, lasting string) []object {
	// A request can have four marks, and the system prompt has one.
	const mostMarks = 3
	last := parts[len(parts)-1]
	text, _ := last["text"].(string)
	if !strings.HasPrefix(text, lasting) || text == lasting {
		return parts
	}
	var front []object
	blocks := wholeBlocks(lasting)
	for i, block := range blocks {
		part := object{"type": last["type"], "text": block}
		if i >= len(blocks)-mostMarks {
			part[m.field] = m.value
		}
		front, text = append(front, part), text[len(block):]
	}
	last["text"] = text
	return slices.Concat(front, parts)
}

// wholeBlocks cuts a text into blocks of whole lines, and leaves out the last lines if they do not fill one.
// A cache is found only at the end of a part. These blocks end where they did in the last request, however much has been added.
func wholeBlocks(text string) (blocks []string) {
	const leastBlock = 1000 // bytes
	for len(text) > leastBlock {
		lineEnd := strings.IndexByte(text[leastBlock:], '\n')
		if lineEnd < 0 {
			break
		}
		end := leastBlock + lineEnd + 1
		blocks, text = append(blocks, text[:end]), text[end:]
	}
	return blocks
}

// partsOf returns a message's content as parts, also where it is a bare text.
func partsOf(message object) []object {
	if text, isText := message["content"].(string); isText {
		return []object{{"type": "text", "text": text}}
	}
	return objectsIn(message["content"])
}

// objectsIn takes a list as we write it, or as it is decoded from the JSON that langchaingo wrote.
func objectsIn(list any) []object {
	objects, _ := list.([]object)
	decoded, _ := list.([]any)
	for _, item := range decoded {
		if o, isObject := item.(object); isObject {
			objects = append(objects, o)
		}
	}
	return objects
}
