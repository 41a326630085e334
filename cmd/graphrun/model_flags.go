package main

import (
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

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
	f.DurationVar(&m.model.Timeout, "model-timeout", 0, "the longest wait for one reply (default 2m; 10m for ollama and compat, and 10m or more for anthropic and openrouter)")
	f.StringVar(&m.planner.Instructions, "instructions", "", "`TEXT` to add to the system prompt")
	f.StringVar(&m.planner.ConversationDir, "save-conversation", "", "write each prompt and reply into this `DIR`")
}

func (m *modelFlags) resolve(a *app) (planner.Config, error) {
	config, primary := m.planner, m.model
	primary.Getenv, primary.Logger = a.env.get, slog.New(a.console)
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
