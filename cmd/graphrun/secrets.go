package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/secretcommand"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/template"
)

// secretCommandFlag names a program to run. So it is taken only from this process's command line and variables,
// and never from a stored or a submitted run: see settingsOf and applySettings.
const secretCommandFlag = "secret-command"

// secretFlags say which secrets a browser has. A secret is given as NAME or NAME@HOST.
type secretFlags struct {
	given []string
	// commands are written as NAME[@HOST]=COMMAND.
	commands []string
	timeout  time.Duration
}

// all returns the secrets of both flags. A command for NAME only gives the value, where --secret says which hosts get it.
func (s secretFlags) all() []string {
	all := slices.Clone(s.given)
	for _, command := range s.commands {
		secret, _, _ := strings.Cut(command, "=")
		isListed := slices.ContainsFunc(all, func(other string) bool { return other == secret || strings.HasPrefix(other, secret+"@") })
		if !isListed {
			all = append(all, secret)
		}
	}
	return all
}

// commandFor returns the command of a secret for its host, or else that of its name, or else "".
func (s secretFlags) commandFor(secret string) string {
	name, _, _ := strings.Cut(secret, "@")
	for _, wanted := range []string{secret, name} {
		for _, given := range slices.Backward(s.commands) {
			if command, isIt := strings.CutPrefix(given, wanted+"="); isIt {
				return command
			}
		}
	}
	return ""
}

func (s secretFlags) resolve(a *app) (secrets executor.Secrets, err error) {
	for _, given := range s.commands {
		secret, command, _ := strings.Cut(given, "=")
		if name, _, _ := strings.Cut(secret, "@"); !template.IsName(name) || strings.TrimSpace(command) == "" {
			return nil, errors.New("--secret-command takes a name and a command, as in --secret-command 'PASSWORD=pass show shop'")
		}
	}
	if len(s.commands) > 0 && s.timeout <= 0 {
		return nil, errors.New("--secret-timeout must be more than 0")
	}
	for _, given := range s.all() {
		name, host, _ := strings.Cut(given, "@")
		if strings.Contains(name, "=") {
			return nil, errors.New("--secret takes a variable's name, never a value: export NAME=value, then pass --secret NAME")
		}
		value := a.env.get(name)
		if command := s.commandFor(given); command != "" {
			value, err = a.secretFrom(secretcommand.Command{Line: command, Env: a.env.Environ(), Timeout: s.timeout})
		}
		switch {
		case errors.Is(err, secretcommand.ErrTimeout):
			return nil, fmt.Errorf("--secret-command %s: %w; if it waits to be unlocked, do that first, or raise --secret-timeout", given, err)
		case err != nil:
			return nil, fmt.Errorf("--secret-command %s: %w", given, err)
		case value == "":
			return nil, fmt.Errorf("--secret %s: that variable is not set; set it, or give --secret-command '%s=COMMAND'", name, name)
		}
		secrets = append(secrets, executor.Secret{Name: name, Host: host, Value: value})
	}
	return secrets, nil
}

// runningEachOnce returns a function that runs a command only the first time, since a password manager may ask its user each time.
func runningEachOnce(ctx context.Context) func(secretcommand.Command) (string, error) {
	var runs sync.Map
	return func(command secretcommand.Command) (string, error) {
		run, _ := runs.LoadOrStore(command.Line, sync.OnceValues(func() (string, error) { return command.Run(ctx) }))
		return run.(func() (string, error))()
	}
}
