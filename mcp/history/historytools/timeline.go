package historytools

import (
	"fmt"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/history"
)

// Entry is one moment of a document: a step, a copy, or a step and the copy that holds what it left.
type Entry struct {
	ID   string
	Time time.Time
	// Step and Copy are nil where it has none.
	Step *history.Step
	Copy *history.Copy
	// undoing holds the later steps, oldest first, if undoing them in the open document leads here.
	undoing []string
}

// Kind is "step", "checkpoint" or "safety copy".
func (e Entry) Kind() string {
	switch {
	case e.Step != nil:
		return "step"
	case e.Copy.Checkpoint:
		return "checkpoint"
	}
	return "safety copy"
}

// Text tells of it in the artist's words.
func (e Entry) Text() string {
	switch {
	case e.Step != nil:
		return e.Step.Sentence()
	case e.Copy.Checkpoint:
		return fmt.Sprintf("Checkpoint %q", e.Copy.Name)
	case e.Copy.Name != "":
		return fmt.Sprintf("Safety copy %q", e.Copy.Name)
	case e.Copy.ArtistsWork:
		return "Safety copy of the work so far"
	}
	return "Safety copy"
}

// CanGoBack reports whether the document can be put back as it was then.
func (e Entry) CanGoBack() bool { return e.Copy != nil || e.undoing != nil }

// Timeline returns a document's history, newest first. instance is the one that has it open, or a blank.
func Timeline(store *history.Store, document string, instance bridges.Info) (entries []Entry) {
	ofStep := map[string]int{}
	for _, step := range store.Steps(document) {
		ofStep[step.ID] = len(entries)
		entries = append(entries, Entry{ID: step.ID, Time: step.Time, Step: &step})
	}
	for _, each := range store.Copies(document) {
		index, follows := ofStep[each.AfterStep]
		if follows && each.Part == "" {
			entries[index].Copy = &each
		}
		if !follows || each.Name != "" {
			entries = append(entries, Entry{ID: each.ID, Time: each.Time, Copy: &each})
		}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return b.Time.Compare(a.Time) })
	if instance.Can(bridges.CanUndo) {
		findUndoing(entries, instance)
	}
	return entries
}

// undoReach is how many steps a host is counted on to undo. Blender keeps 32 by default.
const undoReach = 30

// findUndoing stops at the artist's own work, which an undo would not leave where it was.
func findUndoing(newestFirst []Entry, instance bridges.Info) {
	var later []string
	for i, entry := range newestFirst {
		step := entry.Step
		if step == nil {
			if entry.Copy.ArtistsWork && entry.Copy.AfterStep == "" && later != nil {
				return
			}
			continue
		}
		if step.Opening != instance.Opening || step.Process != instance.PID || len(later) > undoReach {
			return
		}
		if !step.Undone && step.Undid == "" {
			newestFirst[i].undoing = later
			later = append([]string{step.ID}, later...)
		}
		if step.NoUndo {
			return
		}
	}
}
