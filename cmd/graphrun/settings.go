package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Flags that a resumed run has again. Its guards above all must not lapse.
var (
	lastingFlags = strings.Fields(`model base-url fallback-model temperature reasoning-effort responses-api context-size model-timeout instructions
		max-steps max-tokens timeout view-budget judge approval risky safe telegram-url screenshots headless browser-path mcp-url cdp proxy ignore-https-errors browser-arg
		client-cert-host allow-local-network
		allow-domain read-only secret allow-eval locale timezone block-media vision search-url search-api-url`)
	lastingPaths = strings.Fields(`file downloads profile ca-cert client-cert client-key storage-state save-recipe recipes`)
)

func settingsOf(flags *pflag.FlagSet) map[string][]string {
	settings := map[string][]string{}
	flags.Visit(func(flag *pflag.Flag) {
		values := valuesOf(flag)
		switch {
		case flag.Name == "proxy" && strings.Contains(values[0], "@"):
			settings[flag.Name] = nil // its password is not stored, so it must be given again
		case slices.Contains(lastingFlags, flag.Name):
			settings[flag.Name] = values
		case slices.Contains(lastingPaths, flag.Name):
			for _, path := range values {
				whole, _ := filepath.Abs(path)
				settings[flag.Name] = append(settings[flag.Name], whole)
			}
		}
	})
	if flags.Changed(secretCommandFlag) { // a resumed run must be given the command again, and only the secret's name and host are stored
		settings["secret"] = secretFlags{given: settings["secret"], commands: valuesOf(flags.Lookup(secretCommandFlag))}.all()
	}
	return settings
}

func valuesOf(flag *pflag.Flag) []string {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// applySettings gives a run its flags again. Lists add up, so that a host can be added to the fence.
func applySettings(flags *pflag.FlagSet, settings map[string][]string) (err error) {
	otherModel := flags.Changed("model")
	for name, values := range settings {
		flag := flags.Lookup(name)
		if flag == nil || name == "base-url" && otherModel && !slices.Contains(settings["model"], flags.Lookup("model").Value.String()) {
			continue // an address belongs to its model
		}
		if name == secretCommandFlag {
			continue // whoever can write to a store must not choose what runs on this machine
		}
		if values == nil && !flag.Changed {
			return fmt.Errorf("the run had --%s with a password, which is not stored: give it again", name)
		}
		if (name == "approval" || name == "read-only") && flag.Annotations[fromVariable] != nil {
			flag.Changed = false // a general setting must not loosen this run's
		}
		list, isList := flag.Value.(pflag.SliceValue)
		for _, value := range values {
			if isList && !slices.Contains(list.GetSlice(), value) || !isList && !flag.Changed {
				err = errors.Join(err, flags.Set(name, value))
			}
		}
	}
	return err
}
