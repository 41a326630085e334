// Package mcpserver offers graphrun to MCP clients: whole goals, and the browser step by step.
package mcpserver

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// A Server has one browser for all its clients' steps, and opens another for each goal.
type Server struct {
	*server.MCPServer
	config   agent.Config
	settings map[string][]string
	steps    steps
}

// New returns a server. Settings are stored with each run. Close it to close its browser.
func New(config agent.Config, settings map[string][]string, version string) *Server {
	s := &Server{MCPServer: server.NewMCPServer("graphrun", version, server.WithRecovery(), server.WithElicitation()), config: config, settings: settings}
	s.add("browser_run_task", "Carry out a goal, written in plain words, in a browser of its own, and return a checked result. "+
		"With the status needs_human_review and a question, ask your user and call browser_resume_task.",
		`{"type":"object","properties":{"goal":{"type":"string"},"url":{"type":"string","description":"where to start"},
		"schema":{"type":"object","description":"a JSON Schema for the result's data"}},"required":["goal"]}`, s.runTask)
	s.add("browser_resume_task", "Go on with a run. Give approve or answer only as your user has decided.",
		`{"type":"object","properties":{"run_id":{"type":"string"},"approve":{"type":"boolean"},"answer":{"type":"string"},
		"goal":{"type":"string","description":"a follow-up to a run that has ended"}},"required":["run_id"]}`, s.resumeTask)
	s.addSteps()
	return s
}

type handler = func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)

// add validates the arguments, which the library does not, and makes an error a result that the model can read.
func (s *Server) add(name, description, schema string, handle handler) {
	compiled, err := shape.Compile([]byte(schema))
	if err != nil {
		panic(err)
	}
	s.AddTool(mcp.NewToolWithRawSchema(name, description, json.RawMessage(schema)), func(ctx context.Context, request mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
		if request.Params.Arguments == nil {
			request.Params.Arguments = map[string]any{}
		}
		if err = compiled.Validate(shape.Encode(request.Params.Arguments)); err == nil {
			result, err = handle(ctx, request)
		}
		if err != nil {
			return mcp.NewToolResultError(err.Error()), nil
		}
		return result, nil
	})
}

func (s *Server) runTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	goal := agent.Goal{Text: request.GetString("goal", ""), URL: request.GetString("url", ""), Settings: s.settings}
	if schema := request.GetArguments()["schema"]; schema != nil {
		goal.Schema = shape.Encode(schema)
	}
	return structured(agent.Run(ctx, s.reporting(ctx, request), goal))
}

func (s *Server) resumeTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	next := agent.Continuation{Goal: request.GetString("goal", "")}
	if args := request.GetArguments(); args["approve"] != nil || args["answer"] != nil {
		next.Reply = &nodes.Reply{Yes: request.GetBool("approve", false), Text: request.GetString("answer", "")}
	}
	return structured(agent.Resume(ctx, s.reporting(ctx, request), request.GetString("run_id", ""), next))
}

// reporting returns the config of a run that tells the client of its progress, if the client asked.
func (s *Server) reporting(ctx context.Context, request mcp.CallToolRequest) agent.Config {
	config, count := s.config, 0
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		config.OnProgress = func(p nodes.Progress) {
			count++
			_ = s.SendNotificationToClient(ctx, "notifications/progress", map[string]any{"progressToken": meta.ProgressToken, "progress": count, "message": string(p.Kind) + ": " + p.Text})
		}
	}
	return config
}

func structured(result agent.Result, err error) (*mcp.CallToolResult, error) {
	if errors.Is(err, agent.ErrNotStarted) {
		return nil, err
	}
	return mcp.NewToolResultStructured(result, string(shape.Encode(result))), nil
}

// IsLoopback reports whether a host, with or without a port, is this machine alone.
func IsLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}

// Handler serves the server over HTTP. It refuses a request that a web page of
// another origin has made, and one without the token, unless that is empty.
func (s *Server) Handler(token string) http.Handler {
	inner := server.NewStreamableHTTPServer(s.MCPServer)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		switch {
		// A page on loopback may be the very one that the agent is reading, so its port must be ours too.
		case err != nil || r.Header.Get("Origin") != "" && origin.Host != r.Host, token == "" && !IsLoopback(r.Host):
			http.Error(w, "requests from other origins are refused", http.StatusForbidden)
		case token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1:
			http.Error(w, "send the server's token as Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			inner.ServeHTTP(w, r)
		}
	})
}
