package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

type browserFlags struct {
	config   executor.Config
	headless bool
}

func (b *browserFlags) register(f *pflag.FlagSet) {
	c := &b.config
	f.BoolVar(&b.headless, "headless", false, "show no window; the default where there is no display")
	f.StringVar(&c.BrowserPath, "browser-path", "", "the `PROGRAM` of Chrome, Chromium or Edge")
	f.StringVar(&c.MCPURL, "mcp-url", "", "use the Playwright MCP server at this `URL`")
	f.StringVar(&c.Locale, "locale", "", "the browser's `LOCALE`, such as de-DE")
	f.StringVar(&c.Timezone, "timezone", "", "the browser's time `ZONE`, such as Europe/Berlin")
	f.BoolVar(&c.BlockMedia, "block-media", false, "load no images, fonts or video")
	f.BoolVar(&c.Vision, "vision", false, "send the model screenshots, and let it use coordinates")
	f.StringArrayVar(&c.Files, "file", nil, "a `FILE` that may be uploaded (repeatable)")
	f.StringArrayVar(&c.SearchURLs, "search-url", nil, "a search engine's `TEMPLATE`, with %s for the query (repeatable: tried in order)")
	f.StringVar(&c.SearchAPIURL, "search-api-url", "", "another `URL` for the Brave Search API, whose key is BRAVE_API_KEY")
}

func (b *browserFlags) resolve(a *app) executor.Config {
	c := b.config
	hasDisplay := runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	c.Headed = hasDisplay && !b.headless
	c.SearchAPIKey = a.env.get("BRAVE_API_KEY")
	c.Logger = slog.New(a.console)
	return c
}

type modelFlags struct {
	flags       *pflag.FlagSet
	model       provider.Config
	temperature float64
	fallback    string
	planner     planner.Config
}

func (m *modelFlags) register(f *pflag.FlagSet) {
	m.flags = f
	f.StringVar(&m.model.Name, "model", "", "`PROVIDER:NAME`, of openai, azure, anthropic, gemini, deepseek, openrouter, ollama or compat (default: by the key that is set)")
	f.StringVar(&m.model.BaseURL, "base-url", "", "the `URL` of the model's API")
	f.StringVar(&m.fallback, "fallback-model", "", "the `PROVIDER:NAME` to ask when the model fails")
	f.Float64Var(&m.temperature, "temperature", 0, "the sampling temperature (default: the model's own)")
	f.StringVar(&m.model.ReasoningEffort, "reasoning-effort", "", "a reasoning model's `EFFORT`, such as low or high")
	f.BoolVar(&m.model.ResponsesAPI, "responses-api", false, "use the Responses API of OpenAI or Azure")
	f.IntVar(&m.model.ContextSize, "context-size", 0, "the model's window in `TOKENS`; prompts shrink to fit")
	f.DurationVar(&m.model.Timeout, "model-timeout", 0, "the longest wait for one reply (default 2m, and 10m for ollama and compat)")
	f.StringVar(&m.planner.Instructions, "instructions", "", "`TEXT` to add to the system prompt")
	f.StringVar(&m.planner.ConversationDir, "save-conversation", "", "write each prompt and reply into this `DIR`")
}

func (m *modelFlags) resolve(a *app) (planner.Config, error) {
	config, primary := m.planner, m.model
	primary.Getenv = a.env.get
	if m.flags.Changed("temperature") {
		primary.Temperature = &m.temperature
	}
	if primary.ContextSize < 0 || primary.Timeout < 0 || m.temperature < 0 {
		return config, errors.New("--context-size, --model-timeout and --temperature cannot be negative")
	}
	model, err := provider.New(primary)
	if err != nil {
		return config, err
	}
	if config.Model = model; m.fallback == "" {
		return config, nil
	}
	second := primary
	second.Name = m.fallback
	// An address belongs to one provider, and another's key must not go there.
	if name, _, _ := strings.Cut(m.fallback, ":"); !strings.HasPrefix(model.String(), name+":") {
		second.BaseURL, second.ReasoningEffort = "", ""
	}
	fallback, err := provider.New(second)
	if err != nil {
		return config, fmt.Errorf("--fallback-model: %w", err)
	}
	config.Fallback = fallback
	return config, nil
}

// agentFlags are those of every command that runs a goal.
type agentFlags struct {
	browser browserFlags
	model   modelFlags
	config  agent.Config
	json    bool
}

func (g *agentFlags) register(f *pflag.FlagSet) {
	f.SortFlags = false
	f.BoolVar(&g.json, "json", false, "print the result as one JSON object")
	f.IntVar(&g.config.MaxSteps, "max-steps", 60, "the most plans in a run")
	f.DurationVar(&g.config.Timeout, "timeout", 0, "the longest time for a run, such as 5m")
	f.IntVar(&g.config.ViewBudget, "view-budget", 0, "the most `BYTES` of a page in one prompt (default: prompts stay under 40 kB)")
	f.StringVar(&g.config.StateDir, "state-dir", "", "the `DIR` where runs are kept (default: ~/.local/state/graphrun)")
	g.model.register(f)
	g.browser.register(f)
}

func (g *agentFlags) resolve(a *app) (config agent.Config, err error) {
	config = g.config
	const leastView = 500
	if config.MaxSteps < 1 || config.Timeout < 0 || config.ViewBudget != 0 && config.ViewBudget < leastView {
		return config, fmt.Errorf("--max-steps must be at least 1, --view-budget at least %d, and --timeout not negative", leastView)
	}
	if config.StateDir, err = stateDir(config.StateDir); err != nil {
		return config, err
	}
	config.Browser, config.OnProgress = g.browser.resolve(a), a.console.progress
	config.Planner, err = g.model.resolve(a)
	return config, err
}

func stateDir(given string) (string, error) {
	if given != "" {
		return given, nil
	}
	home, err := os.UserHomeDir()
	root := cmp.Or(os.Getenv("XDG_STATE_HOME"), os.Getenv("LOCALAPPDATA"))
	if root == "" && err != nil {
		return "", fmt.Errorf("no folder to keep runs in (%w): pass --state-dir", err)
	}
	return filepath.Join(cmp.Or(root, filepath.Join(home, ".local", "state")), "graphrun"), nil
}
