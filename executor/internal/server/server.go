// Package server starts the pinned Playwright MCP server, or reaches a running
// one, and runs code in it.
package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/internal/safely"
)

// ErrLost means that the server died or stopped answering.
var ErrLost = errors.New("lost the browser")

// ErrNotAttached means that the running browser could not be reached, or refused.
var ErrNotAttached = errors.New("cannot attach")

// Options say how to start a server and its browser.
type Options struct {
	BrowserPath               string
	CacheDir                  string
	CDPURL, ProfileDir, Proxy string
	Args                      []string
	IgnoreHTTPSErrors         bool
	Certificates              Certificates
	Headed                    bool
	Locale, Timezone          string
	Logger                    *slog.Logger
}

// A Server is a connection to Playwright MCP.
type Server struct {
	client  *client.Client
	process *process // nil if the server is someone else's
}

// Connect reaches a server that is already running.
func Connect(ctx context.Context, url string) (*Server, error) {
	s := &Server{}
	var err error
	if strings.HasSuffix(url, "/sse") {
		s.client, err = client.NewSSEMCPClient(url)
	} else {
		s.client, err = client.NewStreamableHttpClient(url)
	}
	if err == nil {
		err = s.greet(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("no Playwright MCP server answers at %s: %w; start one with `npx @playwright/mcp@%s --port 8931`, whose address ends in /mcp", url, err, Version)
	}
	return s, nil
}

func (s *Server) greet(ctx context.Context) error {
	// The connection outlives the context that it was made under.
	if err := s.client.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: "graphrun", Version: "1"}
	_, err := s.client.Initialize(ctx, hello)
	if err != nil {
		_ = s.client.Close()
	}
	return err
}

// Run calls a JavaScript function of the server's current page, and returns its result as JSON.
func (s *Server) Run(ctx context.Context, function string) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	check := time.AfterFunc(pulse, func() { cancel(safely.Call(func() error { return s.checkPulse(ctx) })) })
	defer check.Stop()
	return s.call(ctx, "browser_run_code_unsafe", map[string]any{"code": function})
}

// pulse is how often a long call is checked on, and how long the check may take.
const pulse = 15 * time.Second

// checkPulse returns once a call waits on a hung server or browser, as opposed to a slow page, or has ended.
func (s *Server) checkPulse(ctx context.Context) error {
	for ctx.Err() == nil {
		check, cancel := context.WithTimeout(ctx, pulse)
		_, err := s.call(check, "browser_run_code_unsafe", map[string]any{"code": "(page) => page.context().cookies('http://graphrun.invalid')"})
		<-check.Done()
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("%w: it hangs", ErrLost)
		}
	}
	return nil
}

func (s *Server) call(ctx context.Context, tool string, args map[string]any) ([]byte, error) {
	var request mcp.CallToolRequest
	request.Params.Name = tool
	// A reply as JSON cannot be confused by page text that looks like its headings.
	args["_meta"] = map[string]bool{"json": true}
	request.Params.Arguments = args
	if s.process != nil {
		// A write to a stalled server ignores the context.
		deadline, _ := ctx.Deadline()
		_ = s.process.stdin.SetWriteDeadline(deadline)
	}
	result, err := s.client.CallTool(ctx, request)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, fmt.Errorf("%w: %w%s", ErrLost, err, s.process.lastWords())
	case len(result.Content) == 0:
		return nil, fmt.Errorf("%w: Playwright MCP sent an empty reply", ErrLost)
	}
	text := mcp.GetTextFromContent(result.Content[0])
	var reply struct{ Result, Error string }
	if json.Unmarshal([]byte(text), &reply) != nil {
		reply.Error = strings.TrimPrefix(text, "### Error\n")
	}
	if reply.Result == "" {
		return nil, fmt.Errorf("%w: %s", ErrLost, Plain(reply.Error))
	}
	return []byte(reply.Result), nil
}

// Close ends the connection, and the server and its browser if they are ours.
func (s *Server) Close() error {
	if s.process == nil {
		return s.client.Close()
	}
	defer s.client.Close()
	return s.process.stop()
}

var noise = regexp.MustCompile(`(?s)\x1b\[[0-9;]*m|^(?:Error: )?(?:\w+\.)+\w+: |\s*Call log:.*`)

// Plain strips Playwright's colours, method name and call log from an error's text.
func Plain(message string) string { return strings.TrimSpace(noise.ReplaceAllString(message, "")) }
