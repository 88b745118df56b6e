package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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
	approved   bool
	confirmed  bool
	byArtist   bool
	wording    Wording
}

// Approval is a question for the artist: may this code run?
type Approval struct {
	Client, Tool, Instance string
	// Arguments are all of the call's, since code can hide in any of them.
	Arguments map[string]any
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
	request := bridges.Request{Method: method, Params: params, Confirmed: c.confirmed, OnProgress: c.Progress, Writable: c.Writable}
	request.Caller, request.Client = c.Caller().ID, c.Caller().Name
	// Only the bridge knows whether a call carries code. So it is first sent as safe,
	// and the artist is asked if the bridge then refuses.
	profile := c.Profile()
	mustAsk := c.policy.AskBeforePython && !c.approved && profile == RawPython
	request.Profile = string(profile)
	if mustAsk {
		request.Profile = string(Safe)
	}
	reply, err := c.send(ctx, request)
	if mustAsk && bridges.KindOf(err) == bridges.Forbidden {
		if err := c.askArtist(ctx); err != nil {
			return nil, Refuse(err)
		}
		return c.exchange(ctx, method, params, result)
	}
	if err == nil && result != nil && reply.Body != nil {
		err = json.Unmarshal(reply.Body, result)
	}
	return reply.Attachments, err
}

func (c *Call) askArtist(ctx context.Context) error {
	approve := c.catalogue.options.Approve
	if approve == nil {
		return errors.New("the artist must approve code, and cannot be asked; nothing ran")
	}
	c.Progress(0, "Waiting for the artist to approve the code in Patchbay")
	err := approve(ctx, Approval{Client: c.Caller().Name, Tool: c.tool.Name, Instance: c.Instance().ID, Arguments: maps.Clone(c.arguments)})
	c.approved = err == nil
	return err
}
