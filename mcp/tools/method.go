package tools

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/graph"
)

// Method is a function of a bridge, with the types that it takes and returns.
// Params is a struct, whose JSON fields are the function's keyword arguments.
type Method[Params, Reply any] struct{ name string }

// NewMethod declares a method of a host's adapter or, with no host, one that any bridge may have.
// A test holds each declaration to its Python signature, so make them in package variables.
func NewMethod[Params, Reply any](host, name string) Method[Params, Reply] {
	bridges.Declare(bridges.Signature{Host: host, Name: name, Params: reflect.TypeFor[Params]()})
	return Method[Params, Reply]{name}
}

// Name is the Python function's, which is also the capability of having it.
func (m Method[Params, Reply]) Name() string { return m.name }

// Call runs the method in the call's instance.
func (m Method[Params, Reply]) Call(ctx context.Context, call *Call, params Params) (Reply, error) {
	reply, _, err := m.Exchange(ctx, call, params)
	return reply, err
}

// Exchange is Call for a method that attaches bytes to its reply.
func (m Method[Params, Reply]) Exchange(ctx context.Context, call *Call, params Params) (reply Reply, attachments [][]byte, err error) {
	attachments, err = m.send(ctx, call, params, &reply)
	return reply, attachments, err
}

// Result returns the method's reply as a tool's result, as the bridge wrote it.
func (m Method[Params, Reply]) Result(ctx context.Context, call *Call, params Params) (Result, error) {
	var reply json.RawMessage
	_, err := m.send(ctx, call, params, &reply)
	return Result{Text: string(reply)}, err
}

// Halt stops work that the bridge gave to another process, even while the host is busy.
func (c *Call) Halt(name string) { c.instance.Halt(name) }

// Insist runs a method that ends work in the host, even after a cancellation. It waits out a stalled host in the background.
func (m Method[Params, Reply]) Insist(call *Call, params Params) {
	settled := func() bool {
		_, err := m.Call(context.Background(), call, params)
		return !errors.Is(err, bridges.ErrNotRun) || call.Instance().State == bridges.Gone
	}
	if !settled() {
		go func() {
			for !settled() {
				time.Sleep(250 * time.Millisecond)
			}
		}()
	}
}

func (m Method[Params, Reply]) send(ctx context.Context, call *Call, params Params, reply any) ([][]byte, error) {
	if err := call.maySend(m.name, params); err != nil {
		return nil, err
	}
	return call.exchange(ctx, m.name, params, reply)
}

// Forward is the handler of a tool whose arguments and result are those of a bridge method.
func Forward[Arguments any](host, method string) Handler {
	return Handle(NewMethod[Arguments, json.RawMessage](host, method).Result)
}

// GraphRequest names one network. An empty path is the host's main one.
type GraphRequest struct {
	Path string `json:"path"`
	// Details adds parameters, texts and inner networks.
	Details bool `json:"details"`
}

// ReadGraph reads a network of an instance that can graph.
var ReadGraph = NewMethod[GraphRequest, graph.Graph]("", bridges.CanGraph)

// Show is ReadGraph for a caller who is given the nodes, or a note of them.
func (r GraphRequest) Show(ctx context.Context, call *Call) (graph.Graph, error) {
	if err := call.May(ShowGraph); err != nil {
		return graph.Graph{}, err
	}
	return ReadGraph.Call(ctx, call, r)
}

// Graph reads one network of an instance for Patchbay itself, without its details.
func (c *Catalogue) Graph(ctx context.Context, instance, path string) (graph.Graph, error) {
	call, err := c.InternalCall(Caller{Ceiling: ReadOnly}, instance)
	if err != nil {
		return graph.Graph{}, err
	}
	return ReadGraph.Call(ctx, call, GraphRequest{Path: path})
}
