package blender

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchbay/bridges/atomicfile"
)

const keptSessions = 10

// keptWork is what the headless Blender's bridge noted beside its work.
type keptWork struct {
	Document string
	Unsaved  bool
	// OnDisk is the time in nanoseconds and the size that the document's file had when the work began from it.
	OnDisk []int64 `json:"on_disk"`
	// Warning is what opening the document had to say.
	Warning string

	lacksNotes bool
}

func (h *Headless) keptWork() (work keptWork) {
	noted, _ := os.ReadFile(h.file("work.json"))
	if json.Unmarshal(noted, &work) != nil && isOnDisk(h.file("work.blend")) {
		return keptWork{Unsaved: true, lacksNotes: true}
	}
	return work
}

// isStale reports whether the document has been saved from elsewhere since the unsaved work began from it.
func (h *Headless) isStale(work keptWork) bool {
	document, err := os.Stat(work.Document)
	if err != nil || !work.Unsaved {
		return false
	}
	if len(work.OnDisk) > 0 {
		return !slices.Equal(work.OnDisk, []int64{document.ModTime().UnixNano(), document.Size()})
	}
	kept, err := os.Stat(h.file("work.blend")) // The first release noted nothing about the file.
	return err == nil && document.ModTime().After(kept.ModTime())
}

// review sets stale work aside, and says how the next launch will differ from the work as it was left.
func (h *Headless) review() (session Session, err error) {
	if lost := h.lost(); lost != "" {
		session.Warnings = append(session.Warnings, HeadlessTitle+" was started again. "+lost)
	}
	switch work := h.keptWork(); {
	case work.lacksNotes:
		session.Aside, err = h.beginWith("")
		session.Warnings = append(session.Warnings, "The notes on the headless Blender's earlier work are damaged, so it begins afresh. That work is in "+session.Aside+".")
	case h.isStale(work):
		session.Aside, err = h.beginWith(work.Document)
		session.Warnings = append(session.Warnings, fmt.Sprintf(
			"%s has been saved from elsewhere, so it was opened as it is now. The headless Blender's earlier unsaved work is in %s.", work.Document, session.Aside))
	case work.Document != "" && !isOnDisk(work.Document):
		session.Warnings = append(session.Warnings, work.Document+" is no longer there, so the headless Blender's document is untitled.")
	}
	return session, err
}

// passOverDamage follows a failed start. If Blender was opening earlier work, the next start goes without it.
func (h *Headless) passOverDamage(session *Session) (tryAgain bool) {
	work := h.keptWork()
	if !isOnDisk(h.file("resuming")) || !work.Unsaved && work.Document == "" {
		return false
	}
	damaged, next := work.Document, ""
	if work.Unsaved {
		next = work.Document
	}
	aside, err := h.beginWith(next)
	if aside != "" {
		session.Aside, damaged = aside, "its unsaved work, which is now in "+aside
	}
	session.Warnings = append(session.Warnings, HeadlessTitle+" could not open "+damaged+". The document's history may have a recent copy.")
	return err == nil
}

// beginWith makes the next launch begin with a file, or with none. It returns where any unsaved work went.
func (h *Headless) beginWith(document string) (aside string, err error) {
	if h.keptWork().Unsaved {
		aside = h.file("unsaved-" + time.Now().Format("20060102-150405.000") + ".blend")
		if err := os.Rename(h.file("work.blend"), aside); err != nil && !errors.Is(err, os.ErrNotExist) {
			return "", err
		}
		earlier, _ := os.ReadDir(h.file(""))
		earlier = slices.DeleteFunc(earlier, func(e os.DirEntry) bool { matched, _ := filepath.Match("unsaved-*", e.Name()); return !matched })
		for _, old := range earlier[:max(0, len(earlier)-keptSessions)] {
			_ = os.Remove(h.file(old.Name()))
		}
	}
	noted, _ := json.Marshal(map[string]any{"version": 1, "document": document})
	return aside, errors.Join(os.MkdirAll(h.file(""), 0o700), atomicfile.Write(h.file("work.json"), noted))
}
