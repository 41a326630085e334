package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner/recipe"
)

// proofFlags are those of `graphrun check --run`.
type proofFlags struct {
	run   string
	store storeFlags
	given browserFlags
}

// proofSettings are the flags of a run that its proof has again. The others are about the model, or about reaching the site.
var proofSettings = strings.Fields(`browser-path allow-domain allow-eval block-media vision file search-url`)

func (p *proofFlags) register(f *pflag.FlagSet) {
	f.StringVar(&p.run, "run", "", "also prove the recipe against the recording of this `RUN`, in a browser that sends nothing to the site")
	f.StringVar(&p.given.config.BrowserPath, "browser-path", "", "the `PROGRAM` of Chrome, Chromium or Edge")
	f.StringArrayVar(&p.given.secrets.given, "secret", nil, "`NAME`: the variable NAME holds one of the run's secrets, in place of a made-up value (repeatable)")
	p.store.registerPlace(f)
}

// prove prints the verdict, and exits with 1 unless the recipe is proven.
func (p *proofFlags) prove(ctx context.Context, a *app, r *recipe.Recipe) error {
	var config agent.Config
	if err := p.store.resolve(ctx, a, &config); err != nil {
		return err
	}
	stored, err := agent.Load(ctx, config, p.run)
	if err != nil {
		return err
	}
	var browser browserFlags
	flags, settings := pflag.NewFlagSet("", pflag.ContinueOnError), map[string][]string{}
	browser.register(flags)
	for _, name := range proofSettings {
		if values := stored.Goal.Settings[name]; values != nil {
			settings[name] = values
		}
	}
	if err := applySettings(flags, settings); err != nil {
		return err
	}
	browser.secrets, browser.config.BrowserPath = p.given.secrets, cmp.Or(p.given.config.BrowserPath, browser.config.BrowserPath)
	if config.Browser, err = browser.resolve(a); err != nil {
		return err
	}
	config.Approval.Safe = stored.Goal.Settings["safe"]

	proof, err := agent.Prove(ctx, config, p.run, r)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, printable(strings.TrimSpace(fmt.Sprintf("It is %s against the run %s. %s", proof.Verdict, p.run, proof.Reason))))
	if proof.Verdict != agent.Proven {
		return exit(exitFailed)
	}
	return nil
}
