package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/executor"
)

// steps is the browser that lives between calls.
type steps struct {
	turn    sync.Mutex
	session agent.Session
}

const targets = ` A target is a ref of the last view, which stays with its row when the page changes, or a role and name such as 'option "Lisbon"'.`

func (s *Server) addStepTools() {
	for _, tool := range s.config.Agent.Browser.BuiltInTools() {
		description := strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(tool.Name, "browser_"), "_", " ")+": "+tool.Description, ": ") + "."
		traits := executor.TraitsOf(tool.Name)
		if bytes.Contains(bytes.ToLower(tool.Schema), []byte(`target"`)) {
			description += targets
		}
		reach := changesSites
		if traits.ReadsOnly {
			reach = readsOnly
		}
		s.add(tool.Name, description, string(tool.Schema), reach, s.inBrowser(func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			// After a call on an element no view is sent, so the client's refs stay as they were.
			return s.do(ctx, []executor.Call{{Tool: tool.Name, Args: request.GetArguments()}}, traits.Moves)
		}))
	}
	s.add("browser_snapshot", "Show the current page, with a ref for all that can be acted on.", noArguments, readsOnly,
		s.inBrowser(func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.do(ctx, nil, true)
		}))
	s.add("browser_batch", "Make several calls of the other tools in order, stop at the first that fails, and show the page."+targets,
		`{"type":"object","properties":{"calls":{"type":"array","items":{"type":"object","properties":{"tool":{"type":"string"},"args":{`+anyMembers+`}},"required":["tool"]}}},"required":["calls"]}`, changesSites,
		s.inBrowser(func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			var args struct{ Calls []executor.Call }
			if err := request.BindArguments(&args); err != nil {
				return nil, err
			}
			return s.do(ctx, args.Calls, true)
		}))
	s.add("browser_save_session", "Save the browser's cookies and storage to a file, for --storage-state.",
		`{"type":"object","properties":{"path":{"type":"string","description":"a .json file; by default that of --storage-state, or one in the state folder"}}}`, changesOurOwn, s.inBrowser(s.saveSession))
	s.add("browser_close", "Close the browser, and forget its steps. The next call opens a new one.", noArguments, changesOurOwn, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.waiting.abandon()
		return mcp.NewToolResultText("closed"), s.steps.close()
	})
}

// close closes the browser, if one is open.
func (s *steps) close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.session.Close()
}

// inBrowser gives a handler its turn in the one browser, and has the client's user answer its questions.
func (s *Server) inBrowser(handle handler) handler {
	return s.withQuestions(func(ctx context.Context, request mcp.CallToolRequest, ask askFunc) (*mcp.CallToolResult, error) {
		s.steps.turn.Lock()
		defer s.steps.turn.Unlock()
		if s.config.Agent.Approval.Ask == nil {
			s.steps.session.Config.Approval.Ask = ask
		}
		result, err := handle(ctx, request)
		if errors.Is(err, executor.ErrLost) {
			err = errors.Join(fmt.Errorf("%w; whether the call took effect is unknown, and the next one opens a new browser", err), s.steps.session.Close())
		}
		return result, err
	})
}

func (s *Server) do(ctx context.Context, calls []executor.Call, show bool) (*mcp.CallToolResult, error) {
	browser, err := s.steps.session.Browser(ctx)
	if err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{}
	var text strings.Builder
	for i, call := range calls {
		outcome, err := s.steps.session.Do(ctx, call, calls[i+1:]...)
		if errors.Is(err, executor.ErrLost) || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		if err != nil {
			result.IsError = true
			fmt.Fprintf(&text, "%s failed: %s; %d later calls were not made\n", call.Tool, advice.Error(err), len(calls)-i-1)
			break
		}
		fmt.Fprintf(&text, "%s\n", strings.TrimSpace(fmt.Sprintf("%s %s: %s\n%s", call.Tool, strings.Trim(fmt.Sprint(outcome.Targets), "[]"), outcome, outcome.Data)))
	}
	var view executor.View
	if show {
		if view, err = browser.View(ctx, executor.ViewOptions{Budget: s.config.Agent.ViewBudget}); err != nil {
			return nil, err
		}
		text.WriteString(view.String())
	}
	if result.Content = append(result.Content, mcp.NewTextContent(text.String())); view.Screenshot != nil {
		result.Content = append(result.Content, mcp.NewImageContent(base64.StdEncoding.EncodeToString(view.Screenshot), "image/jpeg"))
	}
	return result, nil
}

func (s *Server) saveSession(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	path := cmp.Or(request.GetString("path", ""), s.config.Agent.StorageFile, filepath.Join(s.config.Agent.StateDir, "session.json"))
	// A model names the file, so nothing but a session is overwritten.
	if old, err := os.ReadFile(path); err == nil && !strings.Contains(string(old), `"cookies"`) || path != s.config.Agent.StorageFile && filepath.Ext(path) != ".json" {
		return nil, fmt.Errorf("%s is not a saved session: name a new .json file", path)
	}
	if err := os.MkdirAll(s.config.Agent.StateDir, 0o700); err != nil {
		return nil, err
	}
	warnings, err := s.steps.session.SaveStorage(ctx, path)
	return mcp.NewToolResultText(strings.Join(append([]string{"saved to " + path}, warnings...), "\n")), err
}
