package blender

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// The bridge starts this task by itself, in answer to an edit.
func init() {
	bridges.Declare(bridges.Signature{Host: ID, Name: "tasks.rehearse", IsOperation: true, Params: reflect.TypeFor[struct {
		Steps   []step         `json:"steps"`
		Profile string         `json:"profile"`
		Part    map[string]any `json:"part,omitempty"`
	}]()})
}

type rehearsalResult struct{ Refusal string }

type editOptions struct {
	Rehearsed bool `json:"rehearsed"`
}

// awaitRehearsal follows the second Blender's trial of an edit, which leaves the artist's free.
func awaitRehearsal(ctx context.Context, call *tools.Call, task string) (options any, err error) {
	work := &taskRun{taskID: taskID{task}, call: call}
	defer work.end()
	var result rehearsalResult
	switch err := work.wait(ctx, &result); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errCrashed):
		result.Refusal = "That edit crashed the second Blender, where it was tried first. Ask for less detail, or make it in smaller steps."
	case err != nil:
		result.Refusal = fmt.Sprintf("That edit could be heavy, and trying it first failed: %v", err)
	}
	if result.Refusal != "" {
		return nil, &bridges.Error{Kind: bridges.Refused, Message: result.Refusal + " Nothing was changed."}
	}
	return editOptions{Rehearsed: true}, nil
}
