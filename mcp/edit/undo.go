package edit

import (
	"context"
	"fmt"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// Undone is the step that an undo took back.
type Undone struct {
	Label string `json:"label"`
	// Notes name anything else that went with it.
	Notes []string `json:"notes"`
}

var undo = tools.NewMethod[struct{}, Undone]("", bridges.CanUndo)

// UndoLatest takes back the last edit that Patchbay made.
func UndoLatest(ctx context.Context, call *tools.Call) (Undone, error) {
	return undo.Call(ctx, call, struct{}{})
}

// Undo is the handler of a tool that takes back the assistant's last edit.
// Where that would cost the artist's own work too, the bridge refuses or asks for confirm.
var Undo = tools.PlannedInHost(tools.Handle(func(ctx context.Context, call *tools.Call, _ struct{}) (tools.Result, error) {
	undone, err := UndoLatest(ctx, call)
	return tools.Text("%s", strings.Join(append([]string{fmt.Sprintf("Undid %q.", undone.Label)}, undone.Notes...), " ")), err
}))
