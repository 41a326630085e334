// Package api puts a [server.Server] on HTTP, with its OpenAPI description and its console.
package api

import (
	"context"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server/console"
)

const (
	largestBody = 1 << 20
	// mostStreams bounds the event streams and live views that are open at a time.
	mostStreams = 100
)

// Config says who may use the API.
type Config struct {
	Token string
	// Hosts are the names that the server answers to, besides those of loopback.
	Hosts []string
	// OnNetwork lets it answer to any IP address too, since it listens off loopback.
	OnNetwork bool
	Version   string
}

type routes struct {
	huma.API
	server  *server.Server
	streams chan struct{} // holds a place for each that is open
}

// New returns the handler of every route.
func New(s *server.Server, config Config) http.Handler {
	mux := http.NewServeMux()
	a := &routes{API: humago.New(mux, describe(config.Version)), server: s, streams: make(chan struct{}, mostStreams)}
	a.addRuns()
	a.addCommands()
	a.addEvents()
	a.addLiveView()
	a.addOutputs()
	a.addBatches()
	a.addItems()
	a.addRecipes()
	a.addSchedules()
	a.addJobs()
	a.addSignIns()
	a.addServer()
	console.AddTo(mux)
	return config.guard(withProblems(mux))
}

func describe(version string) huma.Config {
	config := huma.DefaultConfig("graphrun", version)
	config.Info.Description = "Runs goals and recipes in a real browser. Errors are RFC 9457 problems."
	config.CreateHooks = nil // they would add a $schema to each body
	config.DocsPath = ""     // that page loads from another host
	config.SchemasPath = ""
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	describeEnums(config.Components.Schemas)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}}
	config.Transformers = append(config.Transformers, withoutValues)
	return config
}

// withoutValues keeps a refusal from repeating the request, which may hold a password.
func withoutValues(_ huma.Context, _ string, reply any) (any, error) {
	if problem, isProblem := reply.(*huma.ErrorModel); isProblem {
		for _, detail := range problem.Errors {
			detail.Value = nil
		}
	}
	return reply, nil
}

// schemaName puts the package before the types of the browser and the graph, since their names repeat.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if strings.HasSuffix(t.PkgPath(), "/resolve") { // it has an Identity of its own
		return "Matcher" + name
	}
	if strings.Contains(t.PkgPath(), "/executor") {
		return "Browser" + name
	}
	return name
}

// A reply is a response with a JSON body.
type reply[T any] struct{ Body T }

func replyWith[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// route adds an operation, whose refusals become problems.
func route[In, Out any](a *routes, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	op.MaxBodyBytes = largestBody
	huma.Register(a, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, problemOf(err)
		}
		return out, nil
	})
}

func operation(method, path, id, summary string) huma.Operation {
	return huma.Operation{Method: method, Path: path, OperationID: id, Summary: summary}
}

// giving describes an operation's response that is not JSON.
func giving(contentType string, op huma.Operation) huma.Operation {
	op.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: map[string]*huma.MediaType{contentType: {}}}}
	return op
}

type health struct {
	Status string `json:"status"`
}

func (a *routes) addServer() {
	alive := operation(http.MethodGet, "/healthz", "check-health", "Check that the server is alive")
	alive.Security = []map[string][]string{{}}
	route(a, alive, func(context.Context, *struct{}) (*reply[health], error) { return replyWith(health{"ok"}, nil) })

	route(a, operation(http.MethodGet, "/v1/server", "get-server", "Get what this server can do"),
		func(ctx context.Context, _ *struct{}) (*reply[server.Abilities], error) {
			return replyWith(a.server.Abilities(ctx))
		})
}
