package agenttest

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tmc/langchaingo/llms"
)

// A Model is an [llms.Model] that gives written replies. Give it to a run as Config.Planner.Model.
// It is safe for concurrent use, but each run should have its own, since a reply is given only once.
type Model struct {
	mu      sync.Mutex
	replies []Object
	prompts []string
	// failure is the first fault of the script. It answers every later prompt too, since a run goes on after a page that it could not read.
	failure error
}

// NewModel returns a model that gives these replies in order, one for each plan or judgement that it is asked for.
// Pages are read side by side, so an [Extraction] is given for the page that shows its evidence, wherever it stands among the replies.
//
// If it has no reply left, or one is malformed, the run ends with an error that says so and quotes the prompt.
func NewModel(replies ...Object) *Model { return &Model{replies: slices.Clone(replies)} }

// Prompts returns what the model has been sent so far, in order, without the system prompt.
// Each has the goal, what has been done, any refusal, and last the page.
func (m *Model) Prompts() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.prompts)
}

// Call implements [llms.Model].
func (m *Model) Call(ctx context.Context, prompt string, options ...llms.CallOption) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, m, prompt, options...)
}

// GenerateContent implements [llms.Model].
func (m *Model) GenerateContent(_ context.Context, messages []llms.MessageContent, _ ...llms.CallOption) (*llms.ContentResponse, error) {
	var system, prompt string
	for _, message := range messages {
		for _, part := range message.Parts {
			if text, _ := part.(llms.TextContent); message.Role == llms.ChatMessageTypeSystem {
				system += text.Text
			} else {
				prompt += text.Text
			}
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	var reply Object
	if m.failure == nil {
		reply, m.failure = m.replyTo(system, prompt)
	}
	if m.failure != nil {
		return nil, m.failure
	}
	text, err := json.Marshal(reply)
	return &llms.ContentResponse{Choices: []*llms.ContentChoice{{Content: string(text)}}}, err
}

var rejection = regexp.MustCompile(`\nYour last reply was rejected, and nothing of it was done: (.*)\. Reply again`)

func (m *Model) replyTo(system, prompt string) (Object, error) {
	if strings.HasPrefix(system, "You extract data from several") {
		return Object{"pages": []Object{}}, nil // each page is then asked about alone
	}
	m.prompts = append(m.prompts, prompt)
	if why := rejection.FindStringSubmatch(prompt); why != nil {
		return nil, fmt.Errorf("agenttest: a scripted reply was rejected: %s", why[1])
	}

	wanted, fits := "reply", func(reply Object) bool { return reply["evidence"] == nil }
	if strings.HasPrefix(system, "You extract") {
		wanted, fits = "Extraction with evidence from this page", func(reply Object) bool { return quotes(reply, prompt) }
	}
	i := slices.IndexFunc(m.replies, fits)
	if i < 0 {
		return nil, fmt.Errorf("agenttest: the scripted model has no %s left for prompt %d, which is:\n%s", wanted, len(m.prompts), prompt)
	}
	reply := m.replies[i]
	m.replies = slices.Delete(m.replies, i, i+1)
	return reply, nil
}

// quotes reports whether a reply is an extraction whose evidence is all on a prompt's page.
func quotes(reply Object, prompt string) bool {
	_, page, _ := strings.Cut(prompt, "<page url=")
	evidence, isExtraction := reply["evidence"].([]string)
	return isExtraction && !slices.ContainsFunc(evidence, func(quote string) bool { return !strings.Contains(page, quote) })
}
