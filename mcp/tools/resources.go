package tools

import (
	"cmp"
	"context"
)

// Resource is text that a client reads by URI. Reading one passes the same gates as a tool that Reads.
type Resource struct {
	// URI may be a template, whose variables Read receives.
	URI         string
	Name        string
	Description string
	MIME        string
	// Offline resources of a host need no instance of it.
	Offline bool
	// Tools are those that tell the same. While one is switched off, so is the resource.
	Tools []string
	Gate  func() error
	Read  func(ctx context.Context, call *Call, variables map[string]string) (string, error)
}

// Prompt is a ready-made request that a person picks in their client.
type Prompt struct {
	Name        string
	Description string
	Arguments   []PromptArgument
	// Text stands each argument's value in for its {name}.
	Text string
}

// PromptArgument is required unless it has a default.
type PromptArgument struct{ Name, Description, Default string }

// Read returns the text of a resource, which is for a host or for none.
func (c *Catalogue) Read(ctx context.Context, caller Caller, host *Host, resource Resource, variables map[string]string) Result {
	tool := &Tool{Name: resource.URI, Effect: Reads, Offline: resource.Offline, Gate: resource.Gate, host: host}
	tool.Handler.Run = func(ctx context.Context, call *Call, _ map[string]any) (Result, error) {
		text, err := resource.Read(ctx, call, variables)
		return Result{Text: text}, err
	}
	call := c.newCall(caller, tool)
	call.arguments = map[string]any{"instance": variables["instance"]}
	if err := cmp.Or(c.gate(tool, call.policy, caller), c.SwitchedOff(resource.Tools...)); err != nil {
		return call.record(refusal(err))
	}
	return call.record(call.run(ctx))
}
