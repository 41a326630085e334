package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/promisetest"
)

func TestTheCommandsAndFlagsAreThoseThatWerePromised(t *testing.T) {
	lines := map[string]bool{}
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines[cmd.CommandPath()] = true
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines[fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type())] = true
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(new(app).rootCommand())
	promisetest.Keep(t, "../../api/command-line.txt", slices.Collect(maps.Keys(lines)))
}

func TestTheShellCompletesCommandsAndFlags(t *testing.T) {
	u := newUser(t)
	assert.Contains(t, u.run(0, "completion", "bash").out.String(), "complete -o default")
	assert.True(t, strings.HasPrefix(u.run(0, "__complete", "rep").out.String(), "replay\t"))
	assert.True(t, strings.HasPrefix(u.run(0, "__complete", "batch", "--work").out.String(), "--workers\t"))
}
