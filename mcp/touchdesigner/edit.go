package touchdesigner

import (
	"context"
	"fmt"
	"strings"

	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// newEdit lays out its new nodes. base is where they go and where relative paths start; empty is the main network.
func newEdit(label, base string, steps ...graph.Step) edit.Edit {
	return edit.Edit{Label: label, Base: base, Steps: steps, LayOut: true}
}

func apply(ctx context.Context, call *tools.Call, label string, steps ...graph.Step) (tools.Result, error) {
	return newEdit(label, "", steps...).Result(ctx, call)
}

type redone struct {
	Label string
	Notes []string
}

var redo = tools.NewMethod[struct{}, redone](ID, "redo")

func undoOrRedo(ctx context.Context, call *tools.Call, arguments struct {
	Redo bool `json:"redo,omitempty"`
}) (tools.Result, error) {
	if !arguments.Redo {
		return edit.Undo.Run(ctx, call, nil)
	}
	step, err := redo.Call(ctx, call, struct{}{})
	return tools.Result{Text: strings.Join(append([]string{fmt.Sprintf("Redid %q.", step.Label)}, step.Notes...), " ")}, err
}
