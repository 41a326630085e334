package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"

	"github.com/mark3labs/mcp-go/server"
	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/mcpserver"
	"github.com/graphrun/graphrun/internal/weburl"
)

func (a *app) mcpCommand() *cobra.Command {
	var flags agentFlags
	var address, token, recipes string
	var hosts []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve whole goals and single steps to an MCP client",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			a.terminal = nil // standard input is the client's
			config, err := flags.resolve(ctx, a, false)
			if err != nil {
				return err
			}
			if _, err := os.ReadDir(recipes); err != nil && recipes != "" && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("--recipes takes a folder of recipes: %w", err)
			}
			s := mcpserver.New(mcpserver.Config{Agent: config, Settings: settingsOf(cmd.Flags()), RecipeDir: recipes, Version: version()})
			defer s.Close()
			if address != "" {
				return a.serveMCP(ctx, s, address, token, hosts)
			}
			if err := server.NewStdioServer(s.MCPServer).Listen(ctx, os.Stdin, a.stdout); ctx.Err() == nil {
				return err
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&address, "http", "", "serve HTTP at this `ADDRESS`, such as 127.0.0.1:8930, in place of standard input and output")
	cmd.Flags().StringVar(&token, "token", "", "the bearer `TOKEN` that HTTP clients must send; better set as GRAPHRUN_TOKEN")
	cmd.Flags().StringVar(&recipes, "recipes", "", "the `DIR` of recipes that clients may run by name, and save theirs in")
	cmd.Flags().StringArrayVar(&hosts, "allow-host", nil, "a host `NAME` that HTTP clients reach the server by, as through a proxy; needs a token (repeatable)")
	flags.register(cmd.Flags())
	return cmd
}

func (a *app) serveMCP(ctx context.Context, s *mcpserver.Server, address, token string, hosts []string) error {
	if token == "" && !weburl.IsLoopback(address) {
		return errors.New("off loopback the server needs a token: set GRAPHRUN_TOKEN, or pass --http 127.0.0.1:PORT")
	}
	if token == "" && len(hosts) > 0 {
		return errors.New("with --allow-host the server needs a token, since whoever reaches that host could use the browser: set GRAPHRUN_TOKEN")
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	a.console.say("serving MCP at http://%s/mcp", listener.Addr())
	return serveHTTP(ctx, listener, s.Handler(token, hosts))
}
