// Package historytools takes copies of documents and goes back to them, for tools and for the artist.
package historytools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"patchbay/bridges"
	"patchbay/mcp/edit"
	"patchbay/mcp/history"
	"patchbay/mcp/tools"
)

type saveRequest struct {
	Folder      string `json:"folder"`
	IfLeftAlone bool   `json:"if_left_alone,omitempty"`
}

type restoreRequest struct {
	Folder string          `json:"folder"`
	Facts  json.RawMessage `json:"facts"`
	Label  string          `json:"label"`
}

var (
	saveCopy    = tools.NewMethod[saveRequest, *bridges.Copied]("", bridges.CanCopy)
	restoreCopy = tools.NewMethod[restoreRequest, edit.Outcome]("", "restore_copy")
)

// Take stores a copy of the whole document in the call's instance. Of wanted, it takes Checkpoint and Name.
func Take(ctx context.Context, call *tools.Call, wanted history.Copy) (history.Copy, error) {
	return call.History().Keep(call.Instance().Greeting, wanted, func(folder string) (*bridges.Copied, error) {
		return saveCopy.Call(ctx, call, saveRequest{Folder: folder})
	})
}

// Copies returns those of the document in the call's instance, oldest first.
func Copies(call *tools.Call) []history.Copy {
	document, _ := call.History().Of(call.Instance().Greeting)
	return call.History().Copies(document.ID)
}

// Delete takes a copy out of the history of the call's document.
func Delete(call *tools.Call, unwanted history.Copy) error {
	document, _ := call.History().Of(call.Instance().Greeting)
	return call.History().Delete(document.ID, unwanted.ID)
}

// Restore puts a copy back, after keeping the present as history.BeforeRestore.
func Restore(ctx context.Context, call *tools.Call, wanted history.Copy) (edit.Outcome, error) {
	return RestoreKeeping(ctx, call, wanted, func(present history.Copy) (history.Copy, error) { return Take(ctx, call, present) })
}

// RestoreKeeping is Restore for a caller that stores the present in its own way.
func RestoreKeeping(ctx context.Context, call *tools.Call, wanted history.Copy, keep func(history.Copy) (history.Copy, error)) (edit.Outcome, error) {
	defer call.History().Hold(wanted.ID)()
	if _, err := wanted.Facts(); err != nil {
		return edit.Outcome{}, tools.Refuse(err)
	}
	earlier := Copies(call)
	present, err := keep(history.Copy{Name: history.BeforeRestore})
	if err != nil {
		return edit.Outcome{}, tools.Refuse(fmt.Errorf("the present state could not be kept first, so nothing was restored: %w", err))
	}
	outcome, err := Load(ctx, call, wanted)
	if bridges.ChangedNothing(err) {
		_ = call.History().Unname(present.ID)
	}
	if err != nil {
		return outcome, err
	}
	outcome.AddDetail("previous_state_kept_as", history.BeforeRestore)
	outcome.Notes = append(outcome.Notes, renamings(earlier, Copies(call))...)
	return outcome, nil
}

// Load puts a copy back, and keeps nothing first.
func Load(ctx context.Context, call *tools.Call, wanted history.Copy) (edit.Outcome, error) {
	facts, err := wanted.Facts()
	if err != nil {
		return edit.Outcome{}, tools.Refuse(err)
	}
	label := "Restore " + wanted.Name
	if wanted.Name == "" {
		label = "Restore a safety copy"
	}
	call.Word(tools.Wording{Restored: &wanted})
	defer call.Word(tools.Wording{})
	return restoreCopy.Call(ctx, call, restoreRequest{wanted.Folder, facts, label})
}

// renamings says what became of the named copies that a new one has displaced.
func renamings(before, after []history.Copy) (notes []string) {
	for _, old := range before {
		index := slices.IndexFunc(after, func(each history.Copy) bool { return each.ID == old.ID })
		switch {
		case old.Name == "":
		case index < 0:
			notes = append(notes, fmt.Sprintf("%q was among the oldest safety copies, and made way.", old.Name))
		case after[index].Name != old.Name:
			notes = append(notes, fmt.Sprintf("The earlier %q is now %q.", old.Name, after[index].Name))
		}
	}
	return notes
}
