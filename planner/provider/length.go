package provider

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tmc/langchaingo/llms"
)

// Two services need a bound on a reply's tokens, and count the model's reasoning against it. Anthropic's API requires one.
// With none, OpenRouter reserves the price of the model's longest reply, which a small balance cannot pay.
var firstReplyCap = map[string]int{"anthropic": 16_000, "openrouter": 8_000}

const highestReplyCap = 64_000

// replyCap returns the bound to send, or 0 if the service needs none.
func (x exchange) replyCap() int {
	return min(x.wantedCap, cmp.Or(x.affordable, x.wantedCap))
}

// timeout gives a long reply the time that Anthropic's SDK allows, unless the user has set one.
func (x exchange) timeout() time.Duration {
	const tokensAnHour = 128_000
	switch {
	case x.config.Timeout > 0:
		return x.config.Timeout
	case x.wantedCap > 0, x.provider == "ollama", x.provider == "compat":
		return max(10*time.Minute, time.Hour*time.Duration(x.replyCap())/tokensAnHour)
	}
	return 2 * time.Minute
}

// GenerateContent implements [llms.Model]. It tries again after a rate limit, a server's error or a stall.
// It asks again with more room as long as the reply is cut off by our own bound, and returns the reply that was cut
// if the service will not give more. The model's Config decides on sampling, not the options.
func (m *Model) GenerateContent(ctx context.Context, messages []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	wanted := max(firstReplyCap[m.provider], int(m.learned.replyCap.Load()))
	response, err := m.retry(ctx, messages, wanted)
	for err == nil && isCut(response) && wanted > 0 && wanted < highestReplyCap && m.learned.affordable.Load() == 0 {
		m.config.Logger.Warn(fmt.Sprintf("the reply of %s was cut off at %d tokens, so it is asked again with more room", m, wanted))
		wanted = min(2*wanted, highestReplyCap)
		longer, refusal := m.retry(ctx, messages, wanted)
		if refusal != nil {
			return response, ctx.Err()
		}
		m.learned.replyCap.Store(int64(wanted))
		addUsage(longer, response)
		response = longer
	}
	return response, err
}

func isCut(response *llms.ContentResponse) bool {
	reason := response.Choices[0].StopReason
	return reason == "length" || reason == "max_tokens"
}

// addUsage counts the tokens of an earlier try too, since they were paid for.
func addUsage(response, earlier *llms.ContentResponse) {
	for _, key := range []string{"PromptTokens", "PromptCachedTokens", "CompletionTokens"} {
		now, _ := response.Choices[0].GenerationInfo[key].(int)
		before, _ := earlier.Choices[0].GenerationInfo[key].(int)
		response.Choices[0].GenerationInfo[key] = now + before
	}
}
