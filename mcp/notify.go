package mcp

import (
	"context"
	"slices"

	"patchbay/mcp/events"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const (
	eventsNotification = "notifications/patchbay/events"
	eventsPerNotice    = 100
)

// trackListeners notes who subscribes to the events resource, in either revision's way.
func (e *Endpoint) trackListeners(hooks *server.Hooks) {
	listen := func(ctx context.Context, session server.ClientSession, wanted bool) {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.listeners[session] = ctx
		if !wanted || session == nil {
			delete(e.listeners, session)
		}
	}
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcpgo.SubscribeRequest, _ *mcpgo.EmptyResult) {
		if request.Params.URI == events.URI {
			listen(context.WithoutCancel(ctx), server.ClientSessionFromContext(ctx), true)
		}
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcpgo.UnsubscribeRequest, _ *mcpgo.EmptyResult) {
		if request.Params.URI == events.URI {
			listen(ctx, server.ClientSessionFromContext(ctx), false)
		}
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, _ any, request *mcpgo.SubscriptionsListenRequest) {
		listen(ctx, server.ClientSessionFromContext(ctx), slices.Contains(request.Params.Notifications.ResourceSubscriptions, events.URI))
	})
	hooks.AddOnUnregisterSession(func(ctx context.Context, session server.ClientSession) { listen(ctx, session, false) })
}

// SendEvents notifies subscribers of what happened since it was last called. A client that cannot
// take a notification still finds the events with get_events.
func (e *Endpoint) SendEvents() {
	for session, page := range e.events.Unsent() {
		extra := max(0, len(page.Events)-eventsPerNotice)
		_ = e.server.SendNotificationToClient(session, eventsNotification,
			map[string]any{"events": page.Events[extra:], "dropped": page.Dropped + uint64(extra), "last": page.Last})
	}

	e.mu.Lock()
	defer e.mu.Unlock()
	last := e.events.Last()
	if last == e.notified {
		return
	}
	e.notified = last
	for session, ctx := range e.listeners {
		if ctx.Err() != nil {
			delete(e.listeners, session)
		} else if e.events.Gate(callerOf(ctx)) == nil {
			_ = e.server.SendNotificationToClient(ctx, mcpgo.MethodNotificationResourceUpdated, map[string]any{"uri": events.URI})
		}
	}
}
