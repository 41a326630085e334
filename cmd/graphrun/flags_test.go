package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/mcpserver"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/promisetest"
)

func TestTheCommandsAndFlagsAreThoseThatWerePromised(t *testing.T) {
	lines := map[string]bool{}
	var list func(*cobra.Command)
	list = func(cmd *cobra.Command) {
		lines[cmd.CommandPath()] = true
		cmd.InitDefaultVersionFlag()
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines[fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type())] = true
		})
		for _, sub := range cmd.Commands() {
			list(sub)
		}
	}
	list(new(app).rootCommand())
	for field := range reflect.TypeFor[batch.Line]().Fields() {
		lines[strings.TrimSpace(fmt.Sprintf("graphrun batch writes %s %s", field.Type, field.Tag.Get("json")))] = true
	}
	promisetest.Keep(t, "../../api/command-line.txt", slices.Collect(maps.Keys(lines)))
}

// Recipes and MCP clients name the tools and their arguments.
func TestTheToolsAreThoseThatWerePromised(t *testing.T) {
	server := mcpserver.New(mcpserver.Config{Agent: agent.Config{Browser: executor.Config{AllowEval: true, Vision: true}}})
	defer server.Close()
	var lines []string
	for name, tool := range server.ListTools() {
		var schema struct {
			Properties map[string]struct{ Type any }
			Required   []string
		}
		require.NoError(t, json.Unmarshal(tool.Tool.RawInputSchema, &schema))
		lines = append(lines, fmt.Sprintf("%s needs %v", name, schema.Required))
		for argument, property := range schema.Properties {
			lines = append(lines, fmt.Sprintf("%s takes %s %v", name, argument, property.Type))
		}
	}
	promisetest.Keep(t, "../../api/tools.txt", lines)
}

func TestTheVersionIsPrinted(t *testing.T) {
	assert.Regexp(t, `^graphrun version \S+\n$`, newUserWithNoBrowser(t).run(0, "--version").out.String())
}

func TestTheShellCompletesCommandsAndFlags(t *testing.T) {
	u := newUserWithNoBrowser(t)
	assert.Contains(t, u.run(0, "completion", "bash").out.String(), "complete -o default")
	assert.True(t, strings.HasPrefix(u.run(0, "__complete", "rep").out.String(), "replay\t"))
	assert.True(t, strings.HasPrefix(u.run(0, "__complete", "batch", "--work").out.String(), "--workers\t"))
}
