// Package edit is the one way that tools change a document, in any host: lay out, apply, read back, preview.
//
// The bridge's half is patchbay_bridge/batch.py, which makes each batch all or nothing and one undo step.
package edit

import (
	"context"

	"patchbay/bridges"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// Edit is one undo step.
type Edit struct {
	// Label names it in the artist's undo history.
	Label string
	Steps []graph.Step
	// Base is the network where relative names start, in a host whose names are paths. Empty is the main one.
	Base string
	// Options is a struct of the host's own, for its Batch.
	Options any
	// LayOut gives each new node that has no position one that keeps clear of the artist's nodes.
	LayOut bool
	// Output is the node that later work goes on from, as a step would name it.
	Output string
	// Preview, if set, asks for a picture afterwards. Its subject defaults to Output, and may be an "@id".
	Preview *tools.View
	// Notes tell the model what to do next.
	Notes []string
}

type batchRequest struct {
	Label   string       `json:"label"`
	Steps   []graph.Step `json:"steps"`
	Base    string       `json:"base,omitempty"`
	Options any          `json:"options,omitempty"`
}

type batchReply struct {
	Outcome
	// Rehearsal, if set, is a task that tries the edit elsewhere. Nothing has changed yet.
	Rehearsal string `json:"rehearsal"`
}

var batch = tools.NewMethod[batchRequest, batchReply]("", "batch")

func (e Edit) send(ctx context.Context, call *tools.Call) (Outcome, error) {
	reply, err := batch.Call(ctx, call, batchRequest{e.Label, e.Steps, e.Base, e.Options})
	if err != nil || reply.Rehearsal == "" {
		return reply.Outcome, err
	}
	if e.Options, err = call.Host().AwaitRehearsal(ctx, call, reply.Rehearsal); err != nil {
		return Outcome{}, err
	}
	return e.send(ctx, call)
}

// Apply makes the edit, and returns what the host then holds. Once the edit stands, nothing turns it into an error.
func (e Edit) Apply(ctx context.Context, call *tools.Call) (Outcome, error) {
	mayLook := !call.Instance().Can(bridges.RationsLookUps)
	if e.LayOut && mayLook {
		if err := e.layOut(ctx, call); err != nil {
			return Outcome{}, err
		}
	}
	call.Word(wording(call.Host(), e.Steps))
	outcome, err := e.send(ctx, call)
	if err != nil {
		return Outcome{}, err
	}
	outcome.Output, outcome.Notes = outcome.Name(e.Output), append(outcome.Notes, e.Notes...)
	if e.Preview != nil && mayLook {
		outcome.AddPreview(ctx, call, *e.Preview)
	}
	return outcome, nil
}

// Result is Apply, worded for a model.
func (e Edit) Result(ctx context.Context, call *tools.Call) (tools.Result, error) {
	outcome, err := e.Apply(ctx, call)
	if err != nil {
		return tools.Result{}, err
	}
	return outcome.Result()
}
