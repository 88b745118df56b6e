// Package rescue is what the artist does with the history, from the panel and the tray. No profile or switch limits it.
package rescue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"patchbay/app/notices"
	"patchbay/bridges"
	"patchbay/mcp/edit"
	"patchbay/mcp/history"
	"patchbay/mcp/history/historytools"
	"patchbay/mcp/tools"
)

const (
	// waitsForHost is how long a copy that the artist asked for waits for them to start its host.
	waitsForHost = 15 * time.Minute
	noticeKey    = "recovery"
)

// Desk carries out the artist's own requests.
type Desk struct {
	Catalogue *tools.Catalogue
	Notices   *notices.Board

	mu      sync.Mutex
	waiting string
	since   time.Time
}

// UndoLatest takes back the last edit in the open document that was edited last. It never takes the artist's work.
func (d *Desk) UndoLatest(ctx context.Context) (string, error) {
	for _, document := range d.Catalogue.History().Documents() {
		info := historytools.InstanceWith(d.Catalogue, document.ID, "")
		if !info.Can(bridges.CanUndo) {
			continue
		}
		call, err := d.Catalogue.ArtistCall(info.ID, false)
		if err != nil {
			return "", err
		}
		undone, err := edit.UndoLatest(ctx, call)
		if bridges.KindOf(err) == bridges.Unconfirmed {
			return "", fmt.Errorf("you have worked in %s since, and an undo would take that too. The History page can go back, and keeps a copy first", document.Title())
		}
		return "Undid “" + strings.TrimPrefix(undone.Label, "Patchbay: ") + "” in " + document.Title(), err
	}
	return "No assistant has edited an open document", nil
}

// GoBack puts an open document back as it was at a step or a copy.
func (d *Desk) GoBack(ctx context.Context, id, instance string) (string, error) {
	place, err := historytools.Locate(d.Catalogue, id, instance)
	if err == nil {
		err = place.CheckGoBack()
	}
	if err != nil {
		return "", err
	}
	call, err := d.Catalogue.ArtistCall(place.Instance, true)
	if err != nil {
		return "", err
	}
	outcome, err := historytools.GoBack(ctx, call, place.Entry)
	said := "Went back. What you had just now is kept as “" + history.BeforeRestore + "”."
	for _, problem := range outcome.Problems {
		said += " " + problem.Message
	}
	return said, err
}

// Recover opens a copy as a new file. If its host has no window open, that happens once the artist starts it:
// only they know the launcher, the edition and the studio's settings that it needs.
func (d *Desk) Recover(ctx context.Context, id string) (string, error) {
	document, wanted, err := d.Catalogue.History().FindCopy(id)
	if err != nil {
		return "", err
	}
	host, err := d.Catalogue.Hosts().Named(document.Host)
	if err != nil {
		return "", err
	}
	d.Notices.Set(noticeKey, "")
	instance := d.windowFor(document.Host, wanted)
	if instance == "" {
		d.await(id)
		return "Start " + host.Title + ", or begin a new file in it, and the copy opens there.", nil
	}
	d.await("")
	call, err := d.Catalogue.ArtistCall(instance, false)
	if err != nil {
		return "", err
	}
	recovered, err := historytools.Recover(ctx, call, wanted)
	if bridges.KindOf(err) == bridges.Unconfirmed {
		return "", errors.New(host.Title + " has unsaved work open. Save or close that first")
	}
	return strings.Join(append([]string{"Opened the copy as " + recovered.Opened + "."}, recovered.Notes...), " "), err
}

// windowFor passes over a window in which the artist has another file open.
func (d *Desk) windowFor(host string, wanted history.Copy) string {
	open := d.Catalogue.Instances()
	for _, info := range slices.Backward(open) {
		isFree := info.Document == "" || info.Document == wanted.Path
		if info.Host == host && info.Mode == bridges.Windowed && info.Can(bridges.CanCopy) && isFree {
			return info.ID
		}
	}
	return ""
}

func (d *Desk) await(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.waiting, d.since = id, time.Now()
}

// Waiting returns the id of the copy that waits for its host, if one does.
func (d *Desk) Waiting() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.since) > waitsForHost {
		return ""
	}
	return d.waiting
}

// OpenWaiting opens that copy if its host has started. It reports whether the copy still waits.
func (d *Desk) OpenWaiting(ctx context.Context) (pending bool) {
	if d.Waiting() == "" {
		return false
	}
	document, wanted, err := d.Catalogue.History().FindCopy(d.Waiting())
	if err != nil || d.windowFor(document.Host, wanted) == "" {
		return false
	}
	_, err = d.Recover(ctx, wanted.ID)
	if errors.Is(err, bridges.ErrNotRun) { // It is still starting.
		d.await(wanted.ID)
		return true
	}
	d.Notices.SetError(noticeKey, "The copy was not opened: ", err)
	return false
}

// Dismiss ends the offer of a copy, which stays in the history.
func (d *Desk) Dismiss(id string) error {
	_, offered, err := d.Catalogue.History().FindCopy(id)
	if err != nil {
		return err
	}
	d.await("")
	d.Notices.Set(noticeKey, "")
	return d.Catalogue.History().Dismiss(offered)
}
