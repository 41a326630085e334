package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
)

// An askFunc puts a question to the client's user, and not to its model.
type askFunc func(context.Context, nodes.Question) (nodes.Reply, error)

// An askingHandler is a tool that may need the user's yes on its way.
type askingHandler func(context.Context, mcp.CallToolRequest, askFunc) (*mcp.CallToolResult, error)

var (
	errCannotAsk = errors.New("the client cannot ask its user")
	errLapsed    = errors.New("the question has lapsed, so the call was not made")
)

// patience is how long a call waits for the client to come back with its user's answer.
const patience = 10 * time.Minute

// withQuestions gives a handler the way to ask that the client's protocol has.
//
// Before 2026-07-28 a server sends a request of its own. Since then it answers the
// call with its question, and the client calls again with the answer. The handler
// then waits in a goroutine between the two, so that nothing is done twice.
func (s *Server) withQuestions(handle askingHandler) handler {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if request.Params.RequestState != "" {
			return s.waiting.answer(ctx, request)
		}
		s.waiting.abandon()
		switch {
		case !canElicit(ctx):
			return handle(ctx, request, func(context.Context, nodes.Question) (nodes.Reply, error) { return nodes.Reply{}, errCannotAsk })
		case server.IsModernRequest(ctx):
			return s.waiting.follow(ctx, startCall(ctx, request, handle))
		}
		return handle(ctx, request, s.elicit)
	}
}

func canElicit(ctx context.Context) bool {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
		return info.ClientCapabilities != nil && takesForms(*info.ClientCapabilities)
	}
	session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo)
	return ok && takesForms(session.GetClientCapabilities())
}

// takesForms is false for a client that can only send its user to an address. One that names no mode takes forms.
func takesForms(client mcp.ClientCapabilities) bool {
	modes := client.Elicitation
	return modes != nil && (modes.Form != nil || modes.URL == nil)
}

func (s *Server) elicit(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
	answer, err := s.RequestElicitation(ctx, mcp.ElicitationRequest{Params: elicitation(q)})
	return replyIn(answer), err
}

func elicitation(q nodes.Question) mcp.ElicitationParams {
	return mcp.ElicitationParams{Message: q.String(), RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}}}
}

func replyIn(answer *mcp.ElicitationResult) nodes.Reply {
	return nodes.Reply{Yes: answer != nil && answer.Action == mcp.ElicitationResponseActionAccept}
}

// A longCall is a tool's call that lasts over several of a client's requests.
type longCall struct {
	cancel    context.CancelFunc
	questions chan nodes.Question
	replies   chan nodes.Reply // closed when no reply will come

	ended  chan struct{} // closed once result and err are set
	result *mcp.CallToolResult
	err    error
}

func startCall(ctx context.Context, request mcp.CallToolRequest, handle askingHandler) *longCall {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	call := &longCall{cancel: cancel, questions: make(chan nodes.Question, 1), replies: make(chan nodes.Reply, 1), ended: make(chan struct{})}
	go func() {
		defer close(call.ended)
		defer cancel()
		call.err = safely.Call(func() (err error) {
			call.result, err = handle(ctx, request, call.ask)
			return err
		})
	}()
	return call
}

func (c *longCall) ask(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
	select {
	case c.questions <- q:
	case <-ctx.Done():
		return nodes.Reply{}, errLapsed
	}
	select {
	case reply, answered := <-c.replies:
		if answered {
			return reply, nil
		}
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return nodes.Reply{}, errLapsed
}

// A waitingCall is the call whose question is with a client. There is one at most, since it holds the browser.
type waitingCall struct {
	mu    sync.Mutex
	call  *longCall
	token string // names this one question, so that an answer cannot be used twice
}

const questionID = "approval"

// follow returns a call's result, or its next question.
func (w *waitingCall) follow(ctx context.Context, call *longCall) (*mcp.CallToolResult, error) {
	select {
	case <-call.ended:
		return call.result, call.err
	case <-ctx.Done():
		call.cancel()
		return nil, ctx.Err()
	case q := <-call.questions:
		w.mu.Lock()
		defer w.mu.Unlock()
		w.call, w.token = call, rand.Text()
		return server.NewInputRequestBuilder(w.token).Elicit(questionID, elicitation(q)).ToolResult(), nil
	}
}

func (w *waitingCall) answer(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	w.mu.Lock()
	call := w.call
	if call == nil || w.token != request.Params.RequestState {
		w.mu.Unlock()
		return nil, errLapsed
	}
	w.call = nil
	w.mu.Unlock()
	call.replies <- replyIn(server.ElicitationResponse(request.Params.InputResponses, questionID))
	return w.follow(ctx, call)
}

// abandon ends the waiting call, if there is one, without making it. A client may never come back with its answer.
func (w *waitingCall) abandon() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.call != nil {
		close(w.call.replies)
		w.call = nil
	}
}
