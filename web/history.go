package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"patchbay/mcp/history"
	"patchbay/mcp/history/historytools"
)

const entriesOnPage = 50

func init() {
	addPage(page{
		path: "/history", title: "History", order: 25, icon: "M4 12a8 8 0 1 0 2.6-5.9M4 4v4.5h4.5M12 8v4.5l3 1.5",
		intro: "What assistants did to each document, and the copies that Patchbay keeps of it.",
		view:  historyPage,
		actions: map[string]action{
			"back": func(v *visit) (string, error) {
				return v.hub.Rescue.GoBack(v.hub.Context(), v.FormValue("id"), v.FormValue("instance"))
			},
			"recover": func(v *visit) (string, error) { return v.hub.Rescue.Recover(v.hub.Context(), v.FormValue("id")) },
			"dismiss": func(v *visit) (string, error) {
				return "The copy stays in the document's history.", v.hub.Rescue.Dismiss(v.FormValue("id"))
			},
			"delete": func(v *visit) (string, error) {
				return "Deleted the checkpoint.", v.hub.Catalogue.History().Delete(v.FormValue("document"), v.FormValue("id"))
			},
		},
		files: map[string]func(*visit) error{"picture": func(v *visit) error {
			for _, step := range v.hub.Catalogue.History().Steps(v.QueryParam("document")) {
				if step.ID == v.QueryParam("step") && step.Picture != "" {
					return v.File(step.Picture)
				}
			}
			return echo.ErrNotFound
		}},
	})
}

func historyPath(document string) string { return withQuery("/history", "document", document) }

func historyPage(v *visit) (component, error) {
	store := v.hub.Catalogue.History()
	documents := store.Documents()
	index := slices.IndexFunc(documents, func(each history.Document) bool { return each.ID == v.QueryParam("document") })
	if index < 0 {
		return documentsView(v, documents), nil
	}
	document := documents[index]
	instance := historytools.InstanceWith(v.hub.Catalogue, document.ID, "")
	entries := historytools.Timeline(store, document.ID, instance)
	from, _ := strconv.Atoi(v.QueryParam("from"))
	from = min(max(from, 0), len(entries))
	older := ""
	if from+entriesOnPage < len(entries) {
		older = withQuery("/history", "document", document.ID, "from", strconv.Itoa(from+entriesOnPage))
	}
	return timelineView(v, document, instance.ID, entries[from:min(from+entriesOnPage, len(entries))], older), nil
}

// changesOf names what a step reached, unless its sentence does.
func changesOf(step *history.Step) string {
	if step == nil || step.CreatedCount <= 1 && step.ChangedCount <= 1 && step.DeletedCount <= 1 {
		return ""
	}
	list := func(verb string, names []string, count int) string {
		names = names[:min(len(names), 8)]
		if len(names) == 0 {
			return ""
		}
		more := ""
		if count > len(names) {
			more = fmt.Sprintf(" and %d more", count-len(names))
		}
		return verb + " " + strings.Join(names, ", ") + more
	}
	return dotted(list("Added", step.Created, step.CreatedCount), list("Changed", step.Changed, step.ChangedCount), list("Deleted", step.Deleted, step.DeletedCount))
}

// moment leaves out the date of today.
func moment(at time.Time) string {
	if at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Format(time.TimeOnly)
	}
	return at.Format("2 Jan 2006, 15:04")
}
