package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"patchbay/bridges"
)

// A handler never reads confirm. It says what is at stake, here or through the bridge's Request.confirm,
// and the call path decides whether to go on.

// Plan is a call that has been checked, and has yet to run.
type Plan struct {
	// Consequence completes "This would …". Where it is nil or returns nothing, no confirm is needed.
	// Only an unconfirmed call asks for it, since finding out may cost a question to the host.
	Consequence func() (string, error)
	Run         func() (Result, error)
}

// Would is a consequence that is known already.
func Would(format string, args ...any) func() (string, error) {
	return func() (string, error) { return fmt.Sprintf(format, args...), nil }
}

// Planned is Handle for a tool that may need confirm. Making the plan must change nothing.
func Planned[Arguments any](plan func(context.Context, *Call, Arguments) (Plan, error)) Handler {
	handler := Handle(func(ctx context.Context, call *Call, arguments Arguments) (Result, error) {
		planned, err := plan(ctx, call, arguments)
		if err != nil {
			return Result{}, Refuse(err)
		}
		if call.lookingAhead {
			planned.Run = func() (Result, error) { return Result{}, nil }
		}
		return call.carryOut(planned)
	})
	handler.planned, handler.plansFirst = true, true
	return handler
}

// lookAhead finds out what a call would do if it had the folders that it lacks, so that one question covers both.
// A handler that makes no plan cannot be tried. Its consequence gets a question of its own.
func (c *Call) lookAhead(ctx context.Context, needs []bridges.Need) ([]bridges.Need, string) {
	if !c.tool.Handler.plansFirst || c.confirmed || !slices.ContainsFunc(needs, isFolder) {
		return needs, ""
	}
	trial := *c
	trial.lookingAhead = true
	_, err := c.tool.Handler.Run(ctx, &trial, c.arguments)
	for _, further := range c.consent.takeUnmet() {
		if isFolder(further) && !slices.ContainsFunc(needs, func(need bridges.Need) bool { return need.Folder == further.Folder }) {
			needs = append(needs, further)
		}
	}
	return needs, consequenceOf(err)
}

// PlannedInHost marks a handler whose bridge methods call Request.confirm before they do anything that needs it.
func PlannedInHost(handler Handler) Handler {
	handler.planned = true
	return handler
}

// MayAsk gives confirm to a tool that is not destructive, but whose bridge asks before it removes someone else's work.
func MayAsk(handler Handler) Handler {
	handler.mayAsk = true
	return handler
}

// runHandler takes a destructive tool that makes no plan to be destructive every time.
func (c *Call) runHandler(ctx context.Context) (Result, error) {
	if err := c.admitCode(ctx); err != nil {
		return Result{}, err
	}
	plan := Plan{Run: func() (Result, error) { return c.tool.Handler.Run(ctx, c, c.arguments) }}
	if c.tool.Effect == Destroys && !c.tool.Handler.planned {
		plan.Consequence = Would("run %s, which is marked as destructive", c.tool.Name)
	}
	return c.carryOut(plan)
}

func (c *Call) carryOut(plan Plan) (Result, error) {
	if plan.Consequence != nil && !c.confirmed {
		consequence, err := plan.Consequence()
		if err != nil {
			return Result{}, err
		}
		if consequence != "" {
			return Result{}, &bridges.Error{Kind: bridges.Unconfirmed, Message: consequence}
		}
	}
	return plan.Run()
}

func (c *Call) awaitConfirm(consequence string) Result {
	return Result{
		Status: AwaitsConfirm, Consequence: "This would " + consequence + ".",
		Text: "Nothing was changed. This would " + consequence + ". If the artist wants that, call again with confirm: true.",
		// Callers expect the other tools to act at once, and must not take this for done.
		IsError: c.tool.Effect != Destroys && !c.tool.Handler.planned,
	}
}

// Unwrapped returns the call that an invocation comes to, past any call_tool.
// It names the instance if there is only one, so that the call cannot reach another document later.
func (c *Catalogue) Unwrapped(invocation Invocation) Invocation {
	tool, err := c.Tool(invocation.Tool)
	if err != nil {
		return invocation
	}
	if tool.Name == CallTool {
		checked, err := tool.input().Check(invocation.Arguments)
		if err != nil {
			return invocation
		}
		invocation.Tool, _ = checked["name"].(string)
		invocation.Arguments, _ = checked["arguments"].(map[string]any)
		return c.Unwrapped(invocation)
	}
	open := slices.DeleteFunc(c.options.Registry.Infos(), func(info bridges.Info) bool { return info.Host != tool.Host() })
	if named, _ := invocation.Arguments["instance"].(string); named == "" && tool.NeedsInstance() && len(open) == 1 {
		arguments := map[string]any{}
		maps.Copy(arguments, invocation.Arguments)
		arguments["instance"], invocation.Arguments = open[0].ID, arguments
	}
	return invocation
}
