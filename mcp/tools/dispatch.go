package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"patchbay/bridges"
)

// Invocation is a request to run a tool, from any face of Patchbay.
type Invocation struct {
	Caller    Caller         `json:"caller"`
	Tool      string         `json:"tool"`
	Arguments map[string]any `json:"arguments"`
	// OnProgress, if set, receives progress until the call returns or becomes a job.
	OnProgress func(fraction float64, message string) `json:"-"`
	// Unpaged returns a long result in one piece, for a caller that is a program.
	Unpaged bool `json:"-"`

	request *request
}

// Invoke is the one call path: policy, gate, validate, instance, confirm or ask, run, activity log.
// Work that outlasts Options.JobAfter goes on as a job.
func (c *Catalogue) Invoke(ctx context.Context, invocation Invocation) Result {
	call := &Call{catalogue: c, invocation: invocation, started: time.Now(), consent: newConsent(invocation.request)}
	if err := call.admit(); err != nil {
		if needs := call.consent.takeUnmet(); needs != nil {
			err = call.offer(err, needs)
		}
		return call.finish(refusal(err))
	}
	if call.tool.Name == CallTool {
		invocation.Tool, _ = call.arguments["name"].(string)
		invocation.Arguments, _ = call.arguments["arguments"].(map[string]any)
		return c.Invoke(ctx, invocation)
	}
	if call.tool.Name == RequestPermission {
		refused, err := call.claim()
		if err != nil {
			return call.finish(refusal(err))
		}
		return c.Invoke(ctx, refused)
	}

	call.start(ctx, "")
	defer context.AfterFunc(ctx, call.job.cancel)()
	patience := time.NewTimer(c.options.JobAfter)
	defer patience.Stop()
	select {
	case <-call.job.done:
		return call.job.result
	case <-patience.C:
	case <-call.job.detach:
	}
	c.jobs.add(call.job)
	c.options.OnChange()
	return call.job.report()
}

// start gives the work a context of its own, so that it can outlive the request as a job.
func (c *Call) start(ctx context.Context, jobID string) {
	work, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	c.job = &job{id: jobID, call: c, stop: stop, done: make(chan struct{}), detach: make(chan struct{}, 1)}
	done, open := c.catalogue.work.begin(c.job)
	if !open {
		stop(nil)
		c.job.end(c.finish(refusal(errors.New("Patchbay is stopping, so the call did not run"))))
		return
	}
	go func() {
		defer done()
		defer stop(nil)
		c.job.end(c.finish(explainStop(work, c.run(work))))
	}()
}

// newCall is a call that no client made by a tool's name.
func (c *Catalogue) newCall(caller Caller, tool *Tool) *Call {
	call := &Call{catalogue: c, invocation: Invocation{Caller: caller, Tool: tool.Name}, started: time.Now(), tool: tool, policy: c.Policy(), consent: newConsent(nil)}
	call.job = &job{call: call}
	return call
}

// InternalCall is Patchbay's own way into an instance. What it asks leaves no entry in the activity log.
func (c *Catalogue) InternalCall(caller Caller, id string) (*Call, error) {
	call := c.newCall(caller, &Tool{})
	call.instance = c.options.Registry.Find(id)
	if call.instance == nil {
		return nil, fmt.Errorf("there is no instance %.60q; list_instances shows those that are open", id)
	}
	return call, nil
}

// admit checks the arguments and that the caller may use the tool.
func (c *Call) admit() (err error) {
	c.tool, err = c.catalogue.Tool(c.invocation.Tool)
	if err != nil {
		return err
	}
	c.policy = c.catalogue.Policy()
	// A host that is enabled only by connecting may still be looking for this hub.
	for !c.policy.Enables(c.tool.host) && c.catalogue.options.Registry.Age() < AnyConnectedAfter {
		time.Sleep(10 * time.Millisecond)
		c.policy = c.catalogue.Policy()
	}
	// A gate comes before bad arguments, so that no call is wasted on mending those.
	if err := c.catalogue.gate(c.tool, c.gatedBy(c.policy, c.tool), c.Caller()); err != nil {
		return c.gateRefusal(err)
	}
	c.arguments, err = c.tool.input().Check(c.invocation.Arguments)
	if err != nil {
		return fmt.Errorf("%s: %w", c.tool.Name, err)
	}
	c.confirmed = c.confirmed || c.arguments["confirm"] == true
	return nil
}

func (c *Call) run(ctx context.Context) (result Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a tool panicked", "tool", c.tool.Name, "cause", cause, "stack", string(debug.Stack()))
			result = failure(fmt.Errorf("%s hit a fault in Patchbay; its log has the details", c.tool.Name))
		}
	}()
	if err := c.findInstance(ctx); err != nil {
		return refusal(err)
	}
	result, err := c.runAsking(ctx)
	reported, _ := errors.AsType[*bridges.Error](err)
	switch {
	case bridges.KindOf(err) == bridges.Unconfirmed:
		return c.awaitConfirm(reported.Message)
	case errors.Is(err, context.Canceled):
		return failure(errors.New("cancelled"))
	case bridges.ChangedNothing(err):
		result = refusal(err)
		result.Denied = errors.Is(err, ErrDenied)
		return result
	case err != nil:
		return failure(err)
	case result.IsError:
		result.Status = cmp.Or(result.Status, Failed)
	}
	result.Status = cmp.Or(result.Status, Ran)
	return result
}

func (c *Call) findInstance(ctx context.Context) (err error) {
	if c.tool.NeedsInstance() {
		id, _ := c.arguments["instance"].(string)
		c.instance, err = c.catalogue.resolve(ctx, c.tool, id)
	}
	return err
}

func (c *Call) finish(result Result) Result {
	result.Text = c.withCrashOffer(result.Text)
	if !c.invocation.Unpaged {
		result.Text = c.catalogue.pages.first(result.Text)
	}
	c.illustrate(result)
	return c.record(result)
}

func (c *Call) record(result Result) Result {
	c.catalogue.activity.add(c, result)
	c.catalogue.options.OnChange()
	return result
}
