package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/telegram"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/provider"
)

// agentFlags are those of every command that runs a goal.
type agentFlags struct {
	flags    *pflag.FlagSet
	browser  browserFlags
	model    modelFlags
	store    storeFlags
	config   agent.Config
	approval string
	telegram string
}

func (g *agentFlags) register(f *pflag.FlagSet) {
	g.flags, f.SortFlags = f, false
	c := &g.config
	f.IntVar(&c.MaxSteps, "max-steps", 60, "the most plans in a run")
	f.IntVar(&c.MaxTokens, "max-tokens", 0, "stop planning once a run has used this many `TOKENS`")
	f.DurationVar(&c.Timeout, "timeout", 0, "the longest time for a run, such as 5m")
	f.IntVar(&c.ViewBudget, "view-budget", 0, "the most `BYTES` of a page in one prompt (default: prompts stay under 40 kB)")
	f.BoolVar(&c.Judge, "judge", false, "have a second model call confirm a pass")
	f.StringVar(&g.approval, "approval", "ask", "before a risky action: ask, auto, deny or telegram")
	f.StringArrayVar(&c.Approval.Risky, "risky", nil, "a `PATTERN` for the names of more elements that need a yes (repeatable)")
	f.StringArrayVar(&c.Approval.Safe, "safe", nil, "a `PATTERN` for the names of elements, or the addresses of requests, that need none (repeatable)")
	f.StringVar(&g.telegram, "telegram-url", "", "another `URL` for Telegram's Bot API")
	f.BoolVar(&c.Screenshots, "screenshots", false, "keep a picture of each task, for the report")
	g.model.register(f)
	g.browser.register(f)
	g.store.register(f)
}

// resolve returns the config, with no model if there is none and none is needed.
func (g *agentFlags) resolve(ctx context.Context, a *app, needsModel bool) (config agent.Config, err error) {
	config = g.config
	const leastView = 500
	if config.MaxSteps < 1 || config.Timeout < 0 || config.MaxTokens < 0 || config.ViewBudget != 0 && config.ViewBudget < leastView {
		return config, fmt.Errorf("--max-steps must be at least 1, --view-budget at least %d, and --timeout and --max-tokens not negative", leastView)
	}
	if g.store.temporal != "" && !a.isWorker { // the model, the browser and the secrets are the worker's
		return config, g.store.resolve(ctx, a, &config)
	}
	if config.Planner, err = g.model.resolve(a); err != nil && (needsModel || !errors.Is(err, provider.ErrNoModel)) {
		return config, err
	}
	if config.Browser, err = g.browser.resolve(a); err != nil {
		return config, err
	}
	config.StorageFile, config.OnProgress, config.Approval.Mode = g.browser.storage, a.console.progress, nodes.ApprovalMode(g.approval)
	if a.terminal != nil {
		config.Approval.Ask = a.terminal.ask
	}
	switch config.Approval.Mode {
	case "", nodes.Ask, nodes.Auto, nodes.Deny:
	case "telegram":
		bot, err := a.telegramBot(g.telegram)
		if err != nil {
			return config, err
		}
		config.Approval.Mode, config.Approval.Ask = nodes.Ask, bot.Ask
	default:
		return config, fmt.Errorf("--approval %q is none of ask, auto, deny and telegram", g.approval)
	}
	if err := config.Approval.Validate(); err != nil {
		return config, err
	}
	return config, g.store.resolve(ctx, a, &config)
}

// telegramBot returns the process's one bot. Telegram serves one reader of a bot's updates, so a worker's runs must share it.
func (a *app) telegramBot(url string) (_ *telegram.Bot, err error) {
	a.botMu.Lock()
	defer a.botMu.Unlock()
	if a.bot == nil {
		a.bot, err = telegram.New(cmp.Or(url, a.env.get("TELEGRAM_API_URL")), a.env.get("TELEGRAM_BOT_TOKEN"), a.env.get("TELEGRAM_CHAT_ID"), slog.New(a.console))
	}
	return a.bot, err
}
