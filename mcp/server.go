// Package mcp serves the grounding checks as Model Context Protocol tools.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"plumbline/config"
	"plumbline/internal/openai"
	"plumbline/pipeline"
)

// Server offers the tools of one pipeline. Every field must be set.
type Server struct {
	Pipeline *pipeline.Pipeline
	Log      *slog.Logger
	Version  string
	// MaxBodyBytes bounds a request over HTTP.
	MaxBodyBytes int
}

// ServeStdio serves one client on standard input and output, until it leaves or ctx ends.
func (s Server) ServeStdio(ctx context.Context) error {
	return s.protocol(ctx, nil).Run(ctx, &sdk.StdioTransport{})
}

// Handler serves stateless streamable HTTP under the ceilings of the agent,
// which may be nil. The caller checks credentials, Host and Origin.
func (s Server) Handler(agent *config.Settings) http.Handler {
	return sdk.NewStreamableHTTPHandler(
		func(r *http.Request) *sdk.Server { return s.protocol(r.Context(), agent) },
		&sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: int64(s.MaxBodyBytes),
		})
}

// protocol returns a server whose calls end when life does.
func (s Server) protocol(life context.Context, agent *config.Settings) *sdk.Server {
	// The tools never change, so clients have nothing to subscribe to.
	options := &sdk.ServerOptions{Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}}
	server := sdk.NewServer(&sdk.Implementation{Name: "plumbline", Version: s.Version}, options)
	for method, tool := range signals {
		server.AddTool(tool, s.handle(life, func(ctx context.Context, arguments []byte) (any, error) {
			return s.Pipeline.Grounding(ctx, method, arguments)
		}))
	}
	server.AddTool(claimsTool, s.handle(life, func(ctx context.Context, arguments []byte) (any, error) {
		return s.Pipeline.GroundingClaims(ctx, agent, arguments)
	}))
	return server
}

func (s Server) handle(life context.Context, call func(context.Context, []byte) (any, error)) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (result *sdk.CallToolResult, err error) {
		// The SDK runs tools on goroutines of its own, where a panic would end the process.
		defer func() {
			if recovered := recover(); recovered != nil {
				result = s.failure(fmt.Errorf("panic: %v", recovered))
			}
		}()
		// For older protocol versions, the SDK does not pass on that the client left.
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(life, cancel)()
		arguments := request.Params.Arguments
		if len(arguments) == 0 {
			arguments = []byte("{}")
		}
		value, err := call(ctx, arguments)
		if err != nil {
			return s.failure(err), nil
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(encoded)}}, StructuredContent: json.RawMessage(encoded)}, nil
	}
}

// failure is a tool's error, which the calling model reads and can act on.
func (s Server) failure(err error) *sdk.CallToolResult {
	message := "Plumbline failed on this call; its log has the cause"
	var invalid *openai.RequestError
	switch {
	case errors.As(err, &invalid):
		message = invalid.Message
	case errors.Is(err, pipeline.ErrCeiling), errors.Is(err, context.Canceled):
		message = err.Error()
	default:
		s.Log.Error("tool call failed", "cause", err)
	}
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: "Nothing was checked: " + message}}}
}
