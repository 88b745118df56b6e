package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"patchbay/bridges"
)

// Call is one running call, as a tool's handler sees it.
type Call struct {
	catalogue  *Catalogue
	invocation Invocation
	started    time.Time
	tool       *Tool
	policy     Policy
	arguments  map[string]any
	instance   *bridges.Instance
	job        *job
	confirmed  bool
	byArtist   bool
	wording    Wording
	consent    *consent
	// codeAllowed is set once the artist has read the code in its arguments.
	codeAllowed bool
	// lookingAhead is set while a plan is made only to be shown. It never runs.
	lookingAhead bool
}

// Caller is who made the call.
func (c *Call) Caller() Caller { return c.invocation.Caller }

// Profile is the lower of the global profile and the caller's ceiling, as they are now.
func (c *Call) Profile() Profile {
	if c.byArtist {
		return Safe
	}
	caller, _ := c.catalogue.asNow(c.Caller())
	return c.catalogue.Policy().Profile.LimitedTo(c.policy.Profile).LimitedTo(caller.Ceiling)
}

// Host is that of the call's instance. It is nil for a call that has none.
func (c *Call) Host() *Host {
	host, _ := c.catalogue.Hosts().Named(c.Instance().Host)
	return host
}

// Instance describes the host that the call is for. It is zero for a tool that needs none.
func (c *Call) Instance() bridges.Info {
	if c.instance == nil {
		return bridges.Info{}
	}
	return c.instance.Info()
}

// Progress reports how far the work is, from 0 to 1.
func (c *Call) Progress(fraction float64, message string) { c.job.progress(fraction, message) }

// Detach makes the call a job now, for work that is known to be long.
func (c *Call) Detach() {
	select {
	case c.job.detach <- struct{}{}:
	default:
	}
}

// On returns the same call aimed at an instance of a host, for tools that span hosts.
// An empty id means the only one open.
func (c *Call) On(ctx context.Context, hostID, id string) (*Call, error) {
	host, err := c.catalogue.Hosts().Named(hostID)
	if err != nil {
		return nil, err
	}
	switchedOff := func(policy Policy) error {
		if policy.Enables(host) {
			return nil
		}
		return fmt.Errorf("%s is switched off on the Tools page of Patchbay's panel", host.Title)
	}
	if err := switchedOff(c.policy); err != nil {
		return nil, err
	}
	c.RelyOn("host "+host.ID, switchedOff)
	aimed := *c
	aimed.instance, err = c.catalogue.resolve(ctx, &Tool{host: host}, id)
	return &aimed, err
}

// OnAny is On for an instance of whichever host.
func (c *Call) OnAny(ctx context.Context, id string) (*Call, error) {
	open := slices.DeleteFunc(c.catalogue.options.Registry.Infos(), func(info bridges.Info) bool { return id != "" && info.ID != id })
	if len(open) != 1 {
		return nil, fmt.Errorf("%d instances match, and this works on one. Pass an instance from list_instances", len(open))
	}
	return c.On(ctx, open[0].Host, open[0].ID)
}

// exchange runs a method of the instance's bridge, decodes its result unless that is nil, and returns its attachments.
func (c *Call) exchange(ctx context.Context, method string, params, result any) ([][]byte, error) {
	request := bridges.Request{Method: method, Params: params, Confirmed: c.confirmed, OnProgress: c.Progress, Writable: c.Writable, OnRely: c.relyOnGrant}
	request.Caller, request.Client = c.Caller().ID, c.Caller().Name
	request.Profile, request.Grants, request.Permits, request.Trusted = string(c.sentProfile()), c.grants(), c.permitKeys(), c.relyOnTrust
	reply, err := c.send(ctx, request)
	if len(reply.Steps) > 0 {
		c.consent.noteChange()
	}
	if reported, ok := errors.AsType[*bridges.Error](err); ok && reported.Kind != bridges.Failed {
		c.noteNeeds(reported.Needs, params)
		if yes, denial := c.askMidway(ctx); yes {
			return c.exchange(ctx, method, params, result)
		} else if denial != nil {
			return nil, denial
		}
	}
	if err == nil && result != nil && reply.Body != nil {
		err = json.Unmarshal(reply.Body, result)
	}
	return reply.Attachments, err
}
