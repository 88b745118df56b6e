// Package mcp speaks the Model Context Protocol in front of the catalogue. The packages below it hold the tools.
package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"patchbay/mcp/events"
	"patchbay/mcp/tools"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// MaxMessageBytes bounds one request from a client.
const MaxMessageBytes = 16 << 20

// statusKey is the field of a result's _meta that holds its tools.Status.
const statusKey = "patchbay/status"

// Endpoint speaks MCP, in every revision, over HTTP and over relays' streams.
type Endpoint struct {
	catalogue *tools.Catalogue
	events    *events.Subscriptions
	server    *server.MCPServer
	http      *server.StreamableHTTPServer
	onClient  func(name string)

	mu        sync.Mutex
	announced toolList
	// listeners are the sessions that subscribed to the events resource, and notified is the last event that they heard of.
	listeners map[server.ClientSession]context.Context
	notified  uint64
}

// NewEndpoint serves a catalogue. onClient hears the name of each client that connects.
func NewEndpoint(catalogue *tools.Catalogue, subscriptions *events.Subscriptions, version string, onClient func(name string)) *Endpoint {
	e := &Endpoint{catalogue: catalogue, events: subscriptions, onClient: onClient, listeners: map[server.ClientSession]context.Context{}}
	e.server = server.NewMCPServer("patchbay", version,
		server.WithToolCapabilities(true), server.WithResourceCapabilities(true, false), server.WithPromptCapabilities(false),
		server.WithHooks(e.hooks()))
	e.server.AddTool(mcpgo.NewTool(tools.CallTool), e.callTool)
	for _, toolset := range catalogue.Toolsets() {
		for _, resource := range toolset.Resources {
			e.addResource(toolset.Host, resource)
		}
		for _, prompt := range toolset.Prompts {
			e.addPrompt(toolset.Host, prompt)
		}
	}
	e.http = server.NewStreamableHTTPServer(e.server,
		server.WithSessionIdleTTL(time.Hour), server.WithMaxRequestBodyBytes(MaxMessageBytes))
	e.announced = e.toolList()
	return e
}

// hooks put the catalogue in the place of mcp-go's tool table, which cannot
// hold a tool that is callable but unlisted, or say why one is gated.
func (e *Endpoint) hooks() *server.Hooks {
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, _ *mcpgo.InitializeRequest, result *mcpgo.InitializeResult) {
		result.Instructions = e.catalogue.Instructions()
		e.onClient(callerOf(ctx).Name)
	})
	hooks.AddAfterDiscover(func(ctx context.Context, _ any, _ *mcpgo.DiscoverRequest, result *mcpgo.DiscoverResult) {
		result.Instructions = e.catalogue.Instructions()
	})
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *mcpgo.ListToolsRequest, result *mcpgo.ListToolsResult) {
		caller := callerOf(ctx)
		result.Tools = []mcpgo.Tool{}
		for _, tool := range e.catalogue.Listed(caller) {
			result.Tools = append(result.Tools, definition(tool))
		}
		e.onClient(caller.Name)
	})
	hooks.AddBeforeCallTool(func(_ context.Context, _ any, request *mcpgo.CallToolRequest) {
		request.Params.Arguments = map[string]any{"name": request.Params.Name, "arguments": request.Params.Arguments}
		request.Params.Name = tools.CallTool
	})
	e.trackListeners(hooks)
	e.adjustTemplates(hooks)
	return hooks
}

func (e *Endpoint) callTool(ctx context.Context, request mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
	invocation := tools.Invocation{Caller: callerOf(ctx), Tool: tools.CallTool, Arguments: request.GetArguments()}
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		invocation.OnProgress = func(fraction float64, message string) {
			_ = e.server.SendNotificationToClient(ctx, "notifications/progress",
				map[string]any{"progressToken": meta.ProgressToken, "progress": fraction, "total": 1, "message": message})
		}
	}
	result := e.catalogue.Invoke(ctx, invocation)
	// No structured content: some clients drop pictures that come with it.
	content := []mcpgo.Content{mcpgo.NewTextContent(result.Text)}
	for _, picture := range result.Images {
		content = append(content, mcpgo.NewImageContent(base64.StdEncoding.EncodeToString(picture.Data), picture.MIME))
	}
	answer := &mcpgo.CallToolResult{Content: content, IsError: result.IsError}
	answer.Meta = &mcpgo.Meta{AdditionalFields: map[string]any{statusKey: result.Status}}
	return answer, nil
}

func definition(tool *tools.Tool) mcpgo.Tool {
	input, _ := json.Marshal(tool.Input())
	definition := mcpgo.NewToolWithRawSchema(tool.Name, tool.Description, input)
	effect, online := tool.Effect, tool.Online
	if tool.Name == tools.CallTool || tool.Name == tools.RequestPermission { // Clients approve by these hints, and these can reach any tool.
		effect, online = tools.RunsCode, true
	}
	definition.Annotations = mcpgo.ToolAnnotation{ReadOnlyHint: new(effect == tools.Reads), OpenWorldHint: new(online)}
	if effect != tools.Reads {
		definition.Annotations.DestructiveHint = new(effect >= tools.Destroys)
	}
	return definition
}

// Announce tells clients to list tools again, if the list may have changed.
func (e *Endpoint) Announce() {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := e.toolList()
	if now.listing != e.announced.listing || !slices.Equal(now.usable, e.announced.usable) {
		e.announced = now
		e.server.SendNotificationToAllClients(mcpgo.MethodNotificationToolsListChanged, nil)
	}
}

// toolList is all that a client's list depends on. A reloaded plug-in's tools are new values, so they differ too.
type toolList struct {
	listing tools.Listing
	usable  []*tools.Tool
}

func (e *Endpoint) toolList() toolList {
	return toolList{e.catalogue.Policy().Listing, e.catalogue.Listed(tools.Caller{Listing: tools.Full})}
}

// ServeHTTP serves Streamable HTTP to a caller whose token, Host and Origin have been checked.
// The caller's id is its token's. Each session under that token counts as a caller of its own.
func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request, caller tools.Caller) {
	session := r.Header.Get(server.HeaderKeySessionID)
	caller.ID = fmt.Sprintf("%s/%.128s", caller.ID, session)
	if r.Method == http.MethodDelete && session != "" {
		defer e.events.Forget(caller.ID)
		defer e.catalogue.Leave(caller.ID)
	}
	// Modern requests have no session, so one client's request id could cancel another's call.
	// They cancel by closing the response instead.
	if mcpgo.IsModernProtocol(r.Header.Get(mcpgo.HeaderProtocolVersion)) && r.Method == http.MethodPost {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxMessageBytes))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		var message struct {
			Method string `json:"method"`
		}
		if json.Unmarshal(body, &message) == nil && message.Method == "notifications/cancelled" {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	e.http.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
}

// Close ends the HTTP sessions.
func (e *Endpoint) Close(ctx context.Context) error { return e.http.Shutdown(ctx) }

type callerKey struct{}

// callerOf names a caller after its token, or else as the client names itself.
func callerOf(ctx context.Context) tools.Caller {
	caller, ok := ctx.Value(callerKey{}).(tools.Caller)
	if !ok {
		return tools.Caller{Ceiling: tools.ReadOnly}
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok && caller.Name == "" {
		caller.Name = fmt.Sprintf("%.64s", cmp.Or(session.GetClientInfo().Name, "unnamed client"))
	}
	return caller
}
