package mcp

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net"
	"sync"

	"patchbay/mcp/tools"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
)

// maxConcurrentRequests bounds what one relay has under way.
const maxConcurrentRequests = 256

// ServeStream serves one relay: a line with its Caller, then JSON-RPC lines as on stdio.
// mcp-go's own stdio server has one global session and five workers, so it cannot do this.
func (e *Endpoint) ServeStream(conn net.Conn) {
	defer conn.Close()
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, MaxMessageBytes+1)
	var caller tools.Caller
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &caller) != nil {
		return
	}
	caller.ID = rand.Text()
	defer e.events.Forget(caller.ID)
	defer e.catalogue.Leave(caller.ID)
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), callerKey{}, caller))
	defer cancel()
	s := &stream{id: caller.ID, conn: conn, notifications: make(chan mcpgo.JSONRPCNotification, 256)}
	if e.server.RegisterSession(ctx, s) != nil {
		return
	}
	defer e.server.UnregisterSession(ctx, s.id)
	go s.forwardNotifications(ctx)

	ctx = e.server.WithContext(ctx, s)
	slots := make(chan struct{}, maxConcurrentRequests)
	for lines.Scan() {
		s.dispatch(ctx, e, slots, append([]byte(nil), lines.Bytes()...))
	}
}

// stream is a relay's session.
type stream struct {
	id            string
	conn          net.Conn
	notifications chan mcpgo.JSONRPCNotification
	// running maps request ids to cancel functions. It is filled in the order that
	// lines arrive, so a cancellation cannot overtake its request.
	running sync.Map

	mu           sync.Mutex
	initialized  bool
	modern       bool
	client       mcpgo.Implementation
	capabilities mcpgo.ClientCapabilities
	filter       mcpgo.SubscriptionFilter
	listenID     mcpgo.RequestId
}

func (s *stream) dispatch(ctx context.Context, e *Endpoint, slots chan struct{}, line []byte) {
	var message struct {
		ID     mcpgo.RequestId `json:"id"`
		Method mcpgo.MCPMethod `json:"method"`
		Params struct {
			RequestID mcpgo.RequestId `json:"requestId"`
			Meta      *mcpgo.Meta     `json:"_meta"`
		} `json:"params"`
	}
	_ = json.Unmarshal(line, &message) // mcp-go words the error.
	if message.Method == "notifications/cancelled" {
		if cancel, ok := s.running.Load(message.Params.RequestID.String()); ok {
			cancel.(context.CancelFunc)()
		}
		return
	}
	s.mu.Lock()
	s.modern = s.modern || mcpgo.IsModernProtocol(message.Params.Meta.ProtocolVersion())
	if message.Method == mcpgo.MethodSubscriptionsListen {
		s.listenID = message.ID
	}
	s.mu.Unlock()

	ctx, cancel := context.WithCancel(ctx)
	s.running.Store(message.ID.String(), cancel)
	handle := func() {
		response := e.server.HandleMessage(ctx, line)
		s.running.Delete(message.ID.String())
		if response != nil && ctx.Err() == nil {
			s.write(response)
		}
		cancel()
		<-slots
	}
	slots <- struct{}{}
	if message.Method == mcpgo.MethodInitialize {
		handle() // What follows needs the client's name.
	} else {
		go handle()
	}
}

func (s *stream) forwardNotifications(ctx context.Context) {
	for {
		select {
		case notification := <-s.notifications:
			s.mu.Lock()
			if s.modern && notification.Method != "notifications/progress" {
				meta := map[string]any{mcpgo.MetaKeySubscriptionID: s.listenID}
				maps.Copy(meta, notification.Params.Meta)
				notification.Params.Meta = meta
			}
			s.mu.Unlock()
			s.write(notification)
		case <-ctx.Done():
			return
		}
	}
}

// write sends one line. A connection's Write is safe for concurrent use and never interleaves.
func (s *stream) write(message any) {
	if json.NewEncoder(s.conn).Encode(message) != nil {
		s.conn.Close()
	}
}

func locked[T any](s *stream, field *T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *field
}

func setLocked[T any](s *stream, field *T, value T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*field = value
}

// The rest is mcp-go's session interfaces.

func (s *stream) SessionID() string                                     { return s.id }
func (s *stream) NotificationChannel() chan<- mcpgo.JSONRPCNotification { return s.notifications }
func (s *stream) Initialize()                                           { setLocked(s, &s.initialized, true) }
func (s *stream) Initialized() bool                                     { return locked(s, &s.initialized) }
func (s *stream) GetClientInfo() mcpgo.Implementation                   { return locked(s, &s.client) }
func (s *stream) SetClientInfo(client mcpgo.Implementation)             { setLocked(s, &s.client, client) }
func (s *stream) GetClientCapabilities() mcpgo.ClientCapabilities       { return locked(s, &s.capabilities) }
func (s *stream) SetClientCapabilities(c mcpgo.ClientCapabilities)      { setLocked(s, &s.capabilities, c) }
func (s *stream) SetSubscriptionFilter(f mcpgo.SubscriptionFilter)      { setLocked(s, &s.filter, f) }

// SubscriptionFilter is always active for a modern client, which gets only what it asked for.
func (s *stream) SubscriptionFilter() (mcpgo.SubscriptionFilter, bool) {
	return locked(s, &s.filter), locked(s, &s.modern)
}
