package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
)

// Use runs another tool as a part of this call: for the same caller, through the same gates, under the same confirm,
// and on this call's instance if it has one of that tool's host. The arguments are any value that is a JSON object.
func (c *Call) Use(ctx context.Context, tool string, arguments any) (Result, error) {
	part := &Call{catalogue: c.catalogue, invocation: c.invocation, started: c.started, job: c.job, confirmed: c.confirmed, consent: c.consent}
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return Result{}, err
	}
	given, err := Convert[map[string]any](json.RawMessage(encoded))
	if err != nil {
		return Result{}, err
	}
	part.invocation.Tool, part.invocation.Arguments = tool, c.aimed(tool, given)
	if err := part.admit(); err != nil {
		return Result{}, Refuse(err)
	}
	c.relyOnTool(part.tool)
	if err := part.findInstance(ctx); err != nil {
		return Result{}, Refuse(err)
	}
	result, err := part.runHandler(ctx)
	return result, cmp.Or(err, result.err())
}

// Invoke makes a call of its own for a program that runs within this one, with a ceiling that may be lower.
// It goes to this call's instance if the tool is for its host, and its result is not paged.
func (c *Call) Invoke(ctx context.Context, ceiling Profile, tool string, arguments map[string]any) Result {
	caller := c.Caller()
	caller.Ceiling = cmp.Or(ceiling, RawPython).LimitedTo(caller.Ceiling)
	return c.catalogue.Invoke(ctx, Invocation{Caller: caller, Tool: tool, Arguments: c.aimed(tool, arguments), Unpaged: true})
}

// aimed adds this call's instance to the arguments of a tool that can run on it.
func (c *Call) aimed(name string, given map[string]any) map[string]any {
	arguments, here := map[string]any{}, c.Instance()
	tool, err := c.catalogue.Tool(name)
	if err == nil && tool.input().Properties["instance"] != nil && cmp.Or(tool.Host(), here.Host) == here.Host {
		arguments["instance"] = here.ID
	}
	maps.Copy(arguments, given)
	return arguments
}
