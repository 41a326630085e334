package agent

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// nodeQuestion returns the first of the engine's open questions that a custom node has asked, or nil.
func nodeQuestion(open []graph.Question) *graph.Question {
	i := slices.IndexFunc(open, func(q graph.Question) bool { return q.Until.IsZero() && !slices.Equal(q.Path, []string{continueNode}) })
	if i < 0 {
		return nil
	}
	return &open[i]
}

// parkedOn returns a state as a caller is to see it while a node's question is open. The stored state stays as the node got it.
func parkedOn(s nodes.State, asked *graph.Question) nodes.State {
	if asked == nil {
		return s
	}
	question := nodes.Question{Kind: nodes.Tell, Key: asked.Key, URL: s.Memo.Address}
	if asked.Type == "bool" {
		question.Kind = nodes.Approve
	}
	if json.Unmarshal(asked.Value, &question.Text) != nil {
		question.Text = string(asked.Value)
	}
	s.Status, s.Reason, s.Cause, s.Question = planner.NeedsHumanReview, question.String(), nodes.Cause{}, &question
	s.Current, s.Notify = onlyIfBegun(s.Current), false
	return s
}

// onlyIfBegun keeps a task that still waits for its answer out of the history, where it would look done.
func onlyIfBegun(entry nodes.Entry) nodes.Entry {
	if len(entry.Calls)+len(entry.Notes) == 0 && entry.Error == "" {
		return nodes.Entry{}
	}
	return entry
}

// answerTo returns a reply as the type that the node has asked for.
func answerTo(asked *graph.Question, reply nodes.Reply) (any, error) {
	switch {
	case asked.Type == reflect.TypeOf(reply).String():
		return reply, nil
	case asked.Type == "bool":
		word := strings.ToLower(strings.TrimSpace(reply.Text))
		isClear := word == "" || word == "yes" || word == "no" && !reply.Yes
		if !isClear {
			return nil, cause.NeedsYesOrNo.Wrap(fmt.Errorf("it waits for a yes or a no: %s", asked.Value))
		}
		return reply.Yes || word == "yes", nil
	case reply.Text == "":
		return nil, cause.NeedsAnswer.Wrap(fmt.Errorf("it waits for an answer in words: %s", asked.Value))
	case asked.Type == "string", asked.Type == "interface", asked.Type == "": // an earlier release did not store the type
		return reply.Text, nil
	case !json.Valid([]byte(reply.Text)):
		return nil, cause.NeedsAnswer.Wrap(fmt.Errorf("it waits for an answer of the type %s, written as JSON: %s", asked.Type, asked.Value))
	}
	return json.RawMessage(reply.Text), nil
}
