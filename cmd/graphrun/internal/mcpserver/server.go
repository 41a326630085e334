// Package mcpserver offers graphrun to MCP clients: whole goals, and the browser step by step.
package mcpserver

import (
	"context"
	"encoding/json"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
)

// Config says what a server's tools run with.
type Config struct {
	Agent agent.Config
	// Settings are stored with each run.
	Settings map[string][]string
	// RecipeDir holds the recipes that clients may run and save. With none, they can run only goals.
	RecipeDir string
	// Version is what the server tells its clients.
	Version string
}

// A Server has one browser for all its clients' steps, and opens another for each goal.
type Server struct {
	*server.MCPServer
	config  Config
	steps   steps
	waiting waitingCall
	keys    requestKeys

	background runs.Memory
	queue      *runs.Queue // of the runs in the background
	stopQueue  func()
}

// New returns a server. Close it to end its runs and close its browser.
func New(config Config) *Server {
	options := []server.ServerOption{server.WithRecovery(), server.WithElicitation(), server.WithInputSchemaValidation()}
	s := &Server{MCPServer: server.NewMCPServer("graphrun", config.Version, options...), config: config}
	s.steps.session.Config = config.Agent
	s.steps.session.Config.NoRecording = config.Agent.NoRecording || config.RecipeDir == "" // no recipe can be saved then
	s.queue = runs.NewQueue(runs.Config{Store: &s.background, Worker: runs.Local{}, Workers: mostRunning})
	s.stopQueue = s.queue.Start()
	s.addTaskTools()
	s.addBackgroundTools()
	s.addStepTools()
	s.addRecipeTools()
	return s
}

// Close stops the runs in the background, which can be resumed later, and closes the browser.
func (s *Server) Close() error {
	s.stopQueue()
	s.waiting.abandon()
	return s.steps.close()
}

type handler = server.ToolHandlerFunc

// A reach says how much a tool can change, from which a client decides what to confirm with its user.
type reach int

const (
	readsOnly     reach = iota
	changesOurOwn       // such as the browser's tabs, or a run's progress
	changesSites
)

// add offers a tool. The handler's error becomes a result that the client's model can read.
func (s *Server) add(name, description, schema string, reach reach, handle handler) {
	tool := mcp.NewToolWithRawSchema(name, description, json.RawMessage(schema))
	tool.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint:    new(reach == readsOnly),
		IdempotentHint:  new(reach == readsOnly),
		DestructiveHint: new(reach == changesSites),
		OpenWorldHint:   new(true),
	}
	s.AddTool(tool, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := handle(ctx, request)
		if err != nil {
			return mcp.NewToolResultError(advice.Error(err)), nil
		}
		return result, nil
	})
}

// Some models' services refuse a tool in which an object has no properties.
const (
	noArguments = `{"type":"object","properties":{}}`
	anyMembers  = `"type":"object","properties":{},"additionalProperties":true`
)
