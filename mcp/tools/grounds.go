package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"patchbay/bridges"
)

// A ground is one thing that admitted a call. It says why it no longer would, under the policy as it is now.
type ground func(Policy) error

// grounds are all that a call has relied on so far, besides the gate of its tool.
type grounds struct {
	mu    sync.Mutex
	byKey map[string]ground
}

// RelyOn has the call stopped as soon as lapsed returns an error. The first check under each key is kept.
func (c *Call) RelyOn(key string, lapsed func(Policy) error) {
	g := &c.job.grounds
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.byKey == nil {
		g.byKey = map[string]ground{}
	}
	if g.byKey[key] == nil {
		g.byKey[key] = lapsed
	}
}

// relyOnTool is for a tool that runs as a part of the call.
func (c *Call) relyOnTool(tool *Tool) {
	c.RelyOn("tool "+tool.Name, func(now Policy) error { return c.catalogue.permit(tool, c.gatedBy(now, tool), c.Caller()) })
}

// relyOnGrant is for a right that only the bridge knows the call to need.
func (c *Call) relyOnGrant(grant bridges.Grant) {
	if c.codeAllowed { // The artist's yes admitted it.
		return
	}
	c.RelyOn("grant "+string(grant), func(now Policy) error {
		switch {
		case slices.Contains(now.Grants, grant) || c.runsCodeUnasked(now):
			return nil
		case grant != "":
			return fmt.Errorf("it needs the %s grant, which is off", grant)
		case c.Profile() == RawPython:
			return errors.New("it runs code, and the artist now wants to be asked first")
		}
		return fmt.Errorf("it runs code, and its profile is now %s", c.Profile())
	})
}

func (c *Call) runsCodeUnasked(now Policy) bool {
	return c.Profile() == RawPython && !now.AskBeforePython
}

// modelConfirms is the ground of a call that went ahead on its own confirm argument.
func modelConfirms(now Policy) error {
	if now.AskBeforeConfirm {
		return errors.New("the artist now wants to confirm such work themselves")
	}
	return nil
}

// lapsed says why the job would not be admitted now. Nil means that it would.
func (j *job) lapsed() error {
	call := j.call
	now := call.catalogue.Policy()
	if err := call.catalogue.permit(call.tool, call.gatedBy(now, call.tool), call.Caller()); err != nil {
		return err
	}
	j.grounds.mu.Lock()
	all := slices.Collect(maps.Values(j.grounds.byKey))
	j.grounds.mu.Unlock()
	for _, lapsed := range all {
		if err := lapsed(now); err != nil {
			return err
		}
	}
	return nil
}

// cancel ends the job's context. If its rights have fallen, that is the cause: a revoked token also ends its request.
func (j *job) cancel() { j.stop(j.lapsed()) }

// StopUnpermitted stops every call and job that would no longer be admitted. Call it when rights may have fallen.
func (c *Catalogue) StopUnpermitted() {
	for _, j := range c.work.underWay() {
		if why := j.lapsed(); why != nil {
			j.stop(why)
		}
	}
}

// explainStop puts the reason before the result of work that was cut short because its rights fell.
func explainStop(work context.Context, result Result) Result {
	why := context.Cause(work)
	if why == nil || errors.Is(why, context.Canceled) || !result.IsError {
		return result
	}
	result.Text = fmt.Sprintf("Stopped, because it is no longer allowed: %v.\nThe work: %s", why, result.Text)
	return result
}
