package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/executor"
)

// in returns the call as a tool call, aimed at its ref in a view or a snapshot.
func (c call) in(view string) executor.Call {
	args := map[string]any{"target": ""}
	if m := regexp.MustCompile(fmt.Sprintf(`%s %q.*?\[ref=(\w+)\]`, c.Role, c.Name)).FindStringSubmatch(view); m != nil {
		args["target"] = m[1]
	}
	if c.Text == "" {
		return executor.Call{Tool: "browser_click", Args: args}
	}
	args["text"] = c.Text
	return executor.Call{Tool: "browser_type", Args: args}
}

// drive looks at each page once and then makes its calls, as an agent that plans in batches does.
func drive(schedule []scenario, look func() (string, error), do func(...executor.Call) error) error {
	for _, s := range schedule {
		if err := do(executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": s.URL}}); err != nil {
			return err
		}
		for _, page := range s.Pages {
			view, err := look()
			var calls []executor.Call
			for _, c := range page {
				calls = append(calls, c.in(view))
			}
			if err := errors.Join(err, do(calls...)); err != nil {
				return err
			}
		}
	}
	return nil
}

func graphrun(ctx context.Context, schedule []scenario) error {
	started := time.Now()
	browser, err := executor.Open(ctx, executor.Config{})
	if err != nil {
		return err
	}
	defer browser.Close()
	fmt.Printf("graphrun starts its server and browser in %.2f s\n", time.Since(started).Seconds())
	defer func() {
		status, _ := os.ReadFile("/proc/self/status")
		if m := regexp.MustCompile(`VmHWM:\s*(.*)`).FindSubmatch(status); m != nil {
			fmt.Printf("the Go process's peak memory is %s\n", m[1])
		}
	}()
	return drive(schedule, func() (string, error) {
		view, err := browser.View(ctx, executor.ViewOptions{})
		return view.Text, err
	}, func(calls ...executor.Call) error {
		for i, c := range calls {
			if _, err := browser.Do(ctx, c, &executor.CallOptions{Next: calls[i+1:]}); err != nil {
				return err
			}
		}
		return nil
	})
}

type peer struct{ browser, python string }

// modules returns the Node.js packages that graphrun has installed.
func modules() string {
	cache, _ := os.UserCacheDir()
	found, _ := filepath.Glob(filepath.Join(cache, "graphrun", "playwright-mcp-*", "node_modules"))
	return found[len(found)-1]
}

func (p peer) mcp(ctx context.Context, schedule []scenario) error {
	return p.withMCP(ctx, func(use func(executor.Call) (string, error)) error {
		look := func() (string, error) { return use(executor.Call{Tool: "browser_snapshot", Args: map[string]any{}}) }
		return drive(schedule, look, func(calls ...executor.Call) error {
			for _, c := range calls {
				if _, err := use(c); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// withMCP gives work a Playwright MCP server with its defaults.
func (p peer) withMCP(ctx context.Context, work func(use func(executor.Call) (string, error)) error) error {
	output, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(output)
	server, err := client.NewStdioMCPClient("node", nil, filepath.Join(modules(), "@playwright/mcp/cli.js"),
		"--headless", "--isolated", "--no-sandbox", "--executable-path", p.browser, "--output-dir", output)
	if err != nil {
		return err
	}
	defer server.Close()
	if _, err := server.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "bench", Version: "1"}}}); err != nil {
		return err
	}
	use := func(c executor.Call) (string, error) {
		result, err := server.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: c.Tool, Arguments: c.Args}})
		if err != nil {
			return "", err
		}
		text := mcp.GetTextFromContent(result.Content[0])
		if result.IsError {
			return "", errors.New(text)
		}
		return text, nil
	}
	return work(use)
}

var (
	//go:embed playwright.js
	playwrightScript string
	//go:embed browser_use_peer.py
	browserUseScript string
)

func (p peer) playwright(ctx context.Context, schedule []scenario) error {
	return feed(exec.CommandContext(ctx, "node", "-e", playwrightScript, p.browser), schedule, "NODE_PATH="+modules())
}

func (p peer) browserUse(ctx context.Context, schedule []scenario) error {
	return feed(exec.CommandContext(ctx, p.python, "-c", browserUseScript, p.browser), schedule,
		"ANONYMIZED_TELEMETRY=false", "BROWSER_USE_CLOUD_SYNC=false", "BROWSER_USE_VERSION_CHECK=false", "BROWSER_USE_LOGGING_LEVEL=result")
}

func feed(cmd *exec.Cmd, schedule []scenario, env ...string) error {
	input, err := json.Marshal(schedule)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stderr, cmd.Env = bytes.NewReader(input), os.Stderr, append(os.Environ(), env...)
	return cmd.Run()
}
