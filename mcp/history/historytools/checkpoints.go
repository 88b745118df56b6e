package historytools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/mcp/history"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

const (
	maxCheckpoints = 20
	maxName        = 100
)

// Checkpoints returns a host's tools for named copies. document is its word for one, as "Blender file".
func Checkpoints(host *tools.Host, document string) []tools.Tool {
	return []tools.Tool{
		{
			Name: host.ToolName("save_checkpoint"), Group: "history", Effect: tools.Destroys,
			Description: "Keep a named copy of the whole " + document + " to return to, even after a restart. Needs confirm only to reuse a name.",
			Keywords:    "snapshot backup version bookmark restore point",
			Handler: tools.Planned(func(ctx context.Context, call *tools.Call, arguments named) (tools.Plan, error) {
				return PlanSave(call, arguments.Name, func(wanted history.Copy) (tools.Result, error) {
					taken, err := Take(ctx, call, wanted)
					if err != nil {
						return tools.Result{}, err
					}
					saved := summary(taken)
					saved["saved"] = taken.Name
					return tools.JSON(saved)
				})
			}),
		},
		{
			Name: host.ToolName("list_checkpoints"), Group: "history", Effect: tools.Reads,
			Description: "List the checkpoints of the open " + document + ".",
			Keywords:    "snapshots backups versions",
			Handler:     tools.Handle(list),
		},
		{
			Name: host.ToolName("restore_checkpoint"), Group: "history", Effect: tools.Destroys,
			Description: "Put the whole " + document + " back as it was at a checkpoint, and keep the present as another. The file on disk is not touched.",
			Keywords:    "snapshot backup version revert return",
			Handler:     tools.Planned(planRestore),
		},
		{
			Name: host.ToolName("delete_checkpoint"), Group: "history", Effect: tools.Destroys,
			Description: "Delete a checkpoint of the open " + document + ".",
			Keywords:    "snapshot remove",
			Handler:     tools.Planned(planDelete),
		},
	}
}

type named struct {
	Name string `json:"name"`
}

// Named returns the copies of the call's document that have a name, oldest first.
func Named(call *tools.Call) []history.Copy {
	return slices.DeleteFunc(Copies(call), func(each history.Copy) bool { return each.Name == "" })
}

// Find returns the one with a name, or says which are nearest.
func Find(call *tools.Call, name string) (history.Copy, error) {
	var names []string
	for _, each := range Named(call) {
		if each.Name == name {
			return each, nil
		}
		names = append(names, each.Name)
	}
	return history.Copy{}, schema.Unknown("checkpoint", name, names)
}

// PlanSave checks a new checkpoint's name. take stores it, and then any that it replaces is deleted.
func PlanSave(call *tools.Call, name string, take func(wanted history.Copy) (tools.Result, error)) (tools.Plan, error) {
	if strings.TrimSpace(name) == "" || len(name) > maxName {
		return tools.Plan{}, fmt.Errorf("name must hold from 1 to %d characters", maxName)
	}
	replaced, missing := Find(call, name)
	others := slices.DeleteFunc(Named(call), func(each history.Copy) bool { return !each.Checkpoint })
	if missing != nil && len(others) >= maxCheckpoints {
		return tools.Plan{}, fmt.Errorf("a document keeps %d checkpoints. Delete one, or reuse its name", maxCheckpoints)
	}
	plan := tools.Plan{Run: func() (tools.Result, error) {
		result, err := take(history.Copy{Checkpoint: true, Name: name})
		if err == nil && missing == nil {
			err = Delete(call, replaced)
		}
		return result, err
	}}
	if missing == nil {
		plan.Consequence = tools.Would("replace %s", replaced.Title())
	}
	return plan, nil
}

// summary is what the bridge has to say of a copy, such as its count of objects and anything left out.
func summary(of history.Copy) map[string]any {
	facts, _ := of.Facts()
	told := struct{ Summary map[string]any }{map[string]any{}}
	_ = json.Unmarshal(facts, &told)
	return told.Summary
}

func list(_ context.Context, call *tools.Call, _ struct{}) (tools.Result, error) {
	listed := []map[string]any{}
	for _, each := range Named(call) {
		told := summary(each)
		told["name"], told["time"], told["bytes"] = each.Name, each.Time.Format(time.DateTime), each.Bytes
		listed = append(listed, told)
	}
	return tools.JSON(map[string]any{"checkpoints": listed})
}

func planRestore(ctx context.Context, call *tools.Call, arguments named) (tools.Plan, error) {
	wanted, err := Find(call, arguments.Name)
	return tools.Plan{
		Consequence: tools.Would("replace everything in the open file, the artist's later work too, with %s", wanted.Title()),
		Run: func() (tools.Result, error) {
			outcome, err := Restore(ctx, call, wanted)
			if err != nil {
				return tools.Result{}, err
			}
			outcome.AddDetail("restored", wanted.Name)
			return outcome.Result()
		},
	}, err
}

func planDelete(_ context.Context, call *tools.Call, arguments named) (tools.Plan, error) {
	wanted, err := Find(call, arguments.Name)
	return tools.Plan{
		Consequence: tools.Would("delete %s", wanted.Title()),
		Run: func() (tools.Result, error) {
			if err := Delete(call, wanted); err != nil {
				return tools.Result{}, err
			}
			return tools.JSON(map[string]string{"deleted": wanted.Name})
		},
	}, err
}
