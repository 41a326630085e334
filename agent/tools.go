package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/executor"
)

func schemaOf[T any]() (json.RawMessage, error) {
	schema, err := jsonschema.For[T](nil)
	if err != nil {
		return nil, fmt.Errorf("%T has no JSON Schema: %w", *new(T), err)
	}
	return json.Marshal(schema)
}

// NewTool makes a tool, for Config.Browser.Tools, of a function whose argument is
// a struct. A field's `jsonschema` tag describes it to the model. What the function
// returns is retrieved data, and its error an observation. It panics if In has no JSON Schema.
func NewTool[In, Out any](name, description string, run func(context.Context, In) (Out, error)) executor.Tool {
	schema, err := schemaOf[In]()
	if err != nil {
		panic(err)
	}
	return executor.Tool{Name: name, Description: description, Schema: schema, Run: func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
		var in In
		if err := json.Unmarshal(args, &in); err != nil {
			return nil, err
		}
		out, err := run(ctx, in)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out)
	}}
}

// MCPTools returns the tools of an MCP server, for Config.Browser.Tools. The
// client must be started and initialised, and stay open while they are in use.
func MCPTools(ctx context.Context, server client.MCPClient) ([]executor.Tool, error) {
	listed, err := server.ListTools(ctx, mcp.ListToolsRequest{})
	if err != nil {
		return nil, fmt.Errorf("list the MCP server's tools: %w", err)
	}
	var tools []executor.Tool
	for _, tool := range listed.Tools {
		schema, err := json.Marshal(tool.InputSchema)
		if err != nil {
			return nil, err
		}
		onlyReads := tool.Annotations.ReadOnlyHint != nil && *tool.Annotations.ReadOnlyHint
		tools = append(tools, executor.Tool{Name: tool.Name, Description: tool.Description, Schema: schema, ReadOnly: onlyReads, Run: callOn(server, tool.Name)})
	}
	return tools, nil
}

func callOn(server client.MCPClient, name string) func(context.Context, json.RawMessage) (json.RawMessage, error) {
	return func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
		result, err := server.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: args}})
		if err != nil {
			return nil, err
		}
		var texts []string
		for _, content := range result.Content {
			if text, ok := mcp.AsTextContent(content); ok {
				texts = append(texts, text.Text)
			}
		}
		switch {
		case result.IsError:
			return nil, errors.New(strings.Join(texts, "\n"))
		case result.StructuredContent != nil:
			return json.Marshal(result.StructuredContent)
		}
		return json.Marshal(strings.Join(texts, "\n"))
	}
}
