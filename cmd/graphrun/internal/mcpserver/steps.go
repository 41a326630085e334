package mcpserver

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/risk"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/nodes"
)

// steps is the browser that lives between calls.
type steps struct {
	turn     sync.Mutex
	browser  *executor.Browser
	ask      askFunc             // of the request whose turn it is
	approved bool                // the last call was, so a dialog that it opened is too
	doubts   []executor.Identity // risky calls whose request was never answered
}

const targets = ` A target is a ref of the last view, which stays with its row when the page changes, or a role and name such as 'option "Lisbon"'.`

func (s *Server) addStepTools() {
	for _, tool := range s.config.Agent.Browser.BuiltInTools() {
		description := strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(tool.Name, "browser_"), "_", " ")+": "+tool.Description, ": ") + "."
		if strings.Contains(strings.ToLower(string(tool.Schema)), `target"`) {
			description += targets
		}
		// After a call on an element no view is sent, so the client's refs stay as they were.
		shows := slices.Contains([]string{"browser_navigate", "browser_navigate_back", "browser_tabs", "search", "find", "scroll"}, tool.Name)
		reach := changesSites
		if slices.Contains([]string{"find", "read_text", "read_table", "browser_wait_for"}, tool.Name) {
			reach = readsOnly
		}
		s.add(tool.Name, description, string(tool.Schema), reach, s.inBrowser(func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return s.do(ctx, []executor.Call{{Tool: tool.Name, Args: request.GetArguments()}}, shows)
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
	s.add("browser_close", "Close the browser. The next call opens a new one.", noArguments, changesOurOwn, func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.waiting.abandon()
		return mcp.NewToolResultText("closed"), s.steps.close()
	})
}

// close closes the browser, if one is open.
func (s *steps) close() error {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.closeBrowser()
}

func (s *steps) closeBrowser() error {
	browser := s.browser
	if s.browser = nil; browser == nil {
		return nil
	}
	return browser.Close()
}

func (s *Server) inBrowser(handle handler) handler {
	return s.withQuestions(func(ctx context.Context, request mcp.CallToolRequest, ask askFunc) (_ *mcp.CallToolResult, err error) {
		s.steps.turn.Lock()
		defer s.steps.turn.Unlock()
		s.steps.ask = ask
		if s.steps.browser == nil {
			config := s.config.Agent.Browser
			config.DownloadDir = filepath.Join(s.config.Agent.StateDir, "downloads")
			if config.Storage, err = textfile.Read(s.config.Agent.StorageFile); err != nil && !errors.Is(err, os.ErrNotExist) {
				return nil, err
			}
			if s.steps.browser, err = executor.Open(ctx, config); err != nil {
				return nil, err
			}
		}
		result, err := handle(ctx, request)
		if errors.Is(err, executor.ErrLost) {
			err = errors.Join(fmt.Errorf("%w; whether the call took effect is unknown, and the next one opens a new browser", err), s.steps.closeBrowser())
		}
		return result, err
	})
}

func (s *Server) do(ctx context.Context, calls []executor.Call, show bool) (*mcp.CallToolResult, error) {
	browser, result := s.steps.browser, &mcp.CallToolResult{}
	var text strings.Builder
	browser.Announce(calls)
	for i, call := range calls {
		var risky *executor.Identity
		outcome, err := browser.Do(ctx, call, func(ctx context.Context, resolved executor.Resolved) (err error) {
			risky, err = s.gate(ctx, resolved)
			return err
		})
		lost := errors.Is(err, executor.ErrLost) || ctx.Err() != nil
		if risky != nil && (lost || slices.ContainsFunc(outcome.Effects, func(e executor.Effect) bool { return e.Kind == executor.Unanswered })) {
			s.steps.doubts = append(s.steps.doubts, *risky)
		}
		if lost {
			return nil, cmp.Or(err, ctx.Err())
		}
		if result.IsError = err != nil; result.IsError {
			fmt.Fprintf(&text, "%s failed: %v; %d later calls were not made\n", call.Tool, err, len(calls)-i-1)
			break
		}
		fmt.Fprintf(&text, "%s\n", strings.TrimSpace(fmt.Sprintf("%s %s: %s\n%s", call.Tool, strings.Trim(fmt.Sprint(outcome.Targets), "[]"), outcome, outcome.Data)))
	}
	var view executor.View
	if show {
		var err error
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

// gate holds a step to the approval of a run, and returns what it sets off if that is risky.
func (s *Server) gate(ctx context.Context, call executor.Resolved) (*executor.Identity, error) {
	approval := s.config.Agent.Approval
	judge, err := risk.New(approval.Risky, approval.Safe)
	q := nodes.Question{Kind: nodes.Approve, Text: judge.Why(call, false), URL: call.URL, Element: call.Hit.String(), Form: call.Form}
	confirms, repeats := s.steps.approved && call.Hit.Role == "dialog", func(id executor.Identity) bool { return id.String() == q.Element }
	if s.steps.approved = false; slices.ContainsFunc(s.steps.doubts, repeats) {
		q.Kind, q.Text = nodes.Repeat, risk.Doubt
	}
	switch {
	case err != nil || q.Text == "":
		return nil, err
	case q.Kind == nodes.Approve && approval.Mode == nodes.Deny:
		return nil, risk.DryRun(q.Text)
	case q.Kind == nodes.Approve && (confirms || approval.Mode == nodes.Auto):
	default:
		if approval.Ask == nil {
			approval.Ask = s.steps.ask
		}
		if reply, err := approval.Ask(ctx, q); err != nil {
			return nil, fmt.Errorf("%s\nNobody could be asked (%w): the user can start the server with --safe PATTERN or --approval auto", q, err)
		} else if !reply.Yes {
			return nil, risk.ErrRefused
		}
	}
	s.steps.approved, s.steps.doubts = true, slices.DeleteFunc(s.steps.doubts, repeats)
	return &call.Hit, nil
}

func (s *Server) saveSession(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	path := cmp.Or(request.GetString("path", ""), s.config.Agent.StorageFile, filepath.Join(s.config.Agent.StateDir, "session.json"))
	// A model names the file, so nothing but a session is overwritten.
	if old, err := os.ReadFile(path); err == nil && !strings.Contains(string(old), `"cookies"`) || path != s.config.Agent.StorageFile && filepath.Ext(path) != ".json" {
		return nil, fmt.Errorf("%s is not a saved session: name a new .json file", path)
	}
	storage, err := s.steps.browser.Storage(ctx)
	if err == nil {
		err = errors.Join(os.MkdirAll(s.config.Agent.StateDir, 0o700), textfile.Write(path, storage))
	}
	return mcp.NewToolResultText("saved to " + path), err
}
