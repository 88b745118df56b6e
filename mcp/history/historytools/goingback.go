package historytools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/edit"
	"patchbay/mcp/history"
	"patchbay/mcp/tools"
)

// GoBack puts the document in the call's instance back as it was at an entry. The call must be confirmed.
func GoBack(ctx context.Context, call *tools.Call, to Entry) (edit.Outcome, error) {
	if to.Copy != nil {
		return Restore(ctx, call, *to.Copy)
	}
	present, err := Take(ctx, call, history.Copy{Name: history.BeforeRestore})
	if err != nil {
		return edit.Outcome{}, tools.Refuse(fmt.Errorf("the present state could not be kept first, so nothing was undone: %w", err))
	}
	undone, notes, err := undoAll(ctx, call, to.undoing)
	if err == nil {
		outcome := edit.Outcome{Problems: []edit.Problem{}, Notes: append(notes, fmt.Sprintf("The later steps were undone: %d.", undone))}
		outcome.AddDetail("previous_state_kept_as", history.BeforeRestore)
		return outcome, nil
	}
	var reloaded edit.Outcome
	if undone > 0 {
		var failure error
		reloaded, failure = Load(context.WithoutCancel(ctx), call, present)
		if failure != nil {
			return edit.Outcome{}, fmt.Errorf("going back stopped part of the way: %s. The checkpoint %q has the document as it just was", err.Error(), history.BeforeRestore)
		}
	}
	if bridges.KindOf(err) == bridges.Forbidden && undone == 0 {
		return edit.Outcome{}, err
	}
	said := append([]string{"that step cannot be reached by undoing, so go back to a copy instead. The document is as it was."}, reloaded.Notes...)
	return edit.Outcome{}, tools.Refuse(errors.New(strings.Join(append(said, "The undo said:", err.Error()), " ")))
}

// undoAll takes back steps, given oldest first, and returns how many it undid.
func undoAll(ctx context.Context, call *tools.Call, steps []string) (undone int, notes []string, err error) {
	for {
		latest, err := edit.UndoLatest(ctx, call)
		if err != nil {
			return undone, notes, err
		}
		undone, notes = undone+1, append(notes, latest.Notes...)
		switch slices.Index(steps, call.History().Latest(call.Instance().Greeting).Undid) {
		case 0:
			return undone, notes, nil
		case -1:
			return undone, notes, errors.New("its own undo history has changed since")
		}
	}
}

// Place is an entry, its document and, if that is open, the instance that has it.
type Place struct {
	Entry
	Document history.Document
	Instance string
}

// Locate finds a step or a copy in any document. Where documents share it, an open one comes first.
func Locate(catalogue *tools.Catalogue, id, instance string) (found Place, err error) {
	for _, document := range catalogue.History().Documents() {
		open := InstanceWith(catalogue, document.ID, instance)
		if found.ID != "" && open.ID == "" {
			continue
		}
		for _, entry := range Timeline(catalogue.History(), document.ID, open) {
			if entry.ID == id || entry.Copy != nil && entry.Copy.ID == id && entry.Copy.Name == "" {
				if found.Instance != "" {
					return found, fmt.Errorf("both %s and %s have that in their history, so pass instance", found.Instance, open.ID)
				}
				found = Place{entry, document, open.ID}
			}
		}
	}
	if found.ID == "" {
		return found, fmt.Errorf("no step or copy has the id %.60q; get_history lists them", id)
	}
	return found, nil
}

// CheckGoBack says why a place cannot be gone back to now.
func (p Place) CheckGoBack() error {
	switch {
	case p.Instance == "":
		return fmt.Errorf("%s is not open. Open it first, or use recover_copy, which opens a copy as a new file", p.Document.Title())
	case !p.CanGoBack():
		return errors.New("no copy holds that moment, and undoing would not lead to it. Choose an entry that has can_go_back")
	}
	return nil
}
