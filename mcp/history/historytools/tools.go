package historytools

import (
	"context"
	"errors"
	"slices"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/history"
	"patchbay/mcp/tools"
)

// Toolset returns the tools that serve every host's history.
func Toolset(catalogue *tools.Catalogue) tools.Toolset {
	t := toolset{catalogue}
	return tools.Toolset{Tools: []tools.Tool{
		{
			Name: "get_history", Group: "history", Effect: tools.Reads,
			Description: "List a document's steps, checkpoints and safety copies, newest first: who did what, and what can be gone back to. Needs no open app.",
			Keywords:    "log timeline changes earlier versions backups crash lost work autosave",
			Handler:     tools.Handle(t.get),
		},
		{
			Name: "go_back", Group: "history", Effect: tools.Destroys,
			Description: "Put an open document back as it was at a step or copy of get_history. The present is kept as a copy, and the file on disk is not touched.",
			Keywords:    "revert rewind roll back earlier state timeline safety copy",
			Handler:     tools.Planned(t.planGoBack),
		},
		{
			Name: "recover_copy", Group: "history", Effect: tools.Destroys,
			Description: "Open a safety copy or checkpoint as a new file, as after a crash. The document's own file is untouched. Needs confirm only to close unsaved work.",
			Keywords:    "crashed killed lost work autosave backup rescue",
			Handler:     tools.PlannedInHost(tools.Handle(t.recover)),
		},
	}}
}

type toolset struct{ catalogue *tools.Catalogue }

// InstanceWith returns the instance that has a document open, or a blank. An id, if given, is the only one to consider.
func InstanceWith(catalogue *tools.Catalogue, document, id string) bridges.Info {
	for _, info := range catalogue.Instances() {
		if open, _ := catalogue.History().Of(info.Greeting); open.ID == document && (id == "" || id == info.ID) {
			return info
		}
	}
	return bridges.Info{}
}

type listedDocument struct {
	Document string `json:"document"`
	Host     string `json:"host"`
	Path     string `json:"path,omitempty"`
	Changed  string `json:"changed"`
	Copies   int    `json:"copies"`
	OpenIn   string `json:"open_in,omitempty"`
	Recover  string `json:"crashed_with_copy,omitempty"`
}

type listedEntry struct {
	ID        string   `json:"id"`
	Time      string   `json:"time"`
	Kind      string   `json:"kind"`
	What      string   `json:"what"`
	Created   []string `json:"created,omitempty"`
	Changed   []string `json:"changed,omitempty"`
	Deleted   []string `json:"deleted,omitempty"`
	Undone    bool     `json:"undone,omitempty"`
	Part      string   `json:"part,omitempty"`
	Copy      string   `json:"copy,omitempty"`
	CanGoBack bool     `json:"can_go_back,omitempty"`
}

func (t toolset) get(_ context.Context, _ *tools.Call, arguments struct {
	Document string `json:"document,omitempty" doc:"A path or an id. Default: the one that is open, or else a list of all"`
	Instance string `json:"instance,omitempty" doc:"Instead: the document that this has open"`
	All      bool   `json:"all,omitempty" doc:"List the documents that have a history"`
	tools.Cursor
}) (tools.Result, error) {
	documents := t.documents()
	open := slices.DeleteFunc(slices.Clone(documents), func(each listedDocument) bool {
		return InstanceWith(t.catalogue, each.Document, arguments.Instance).ID == ""
	})
	switch {
	case arguments.All:
	case arguments.Document != "":
		found, err := t.catalogue.History().Find(arguments.Document)
		index := slices.IndexFunc(documents, func(each listedDocument) bool { return each.Document == found.ID })
		if err != nil || index < 0 {
			return tools.Result{}, tools.Refuse(errors.New("that document has no history; all: true lists those that do"))
		}
		return t.entries(documents[index], len(documents), arguments.Cursor)
	case len(open) == 1:
		return t.entries(open[0], len(documents), arguments.Cursor)
	case arguments.Instance != "":
		return tools.Result{}, tools.Refuse(errors.New("no such instance has a document with a history yet; all: true lists those that do"))
	case len(documents) == 1 && len(t.catalogue.Instances()) == 0:
		return t.entries(documents[0], 1, arguments.Cursor)
	}
	return tools.Page("documents", documents, arguments.Cursor)
}

// documents leaves out those of hosts that are switched off.
func (t toolset) documents() (listed []listedDocument) {
	crashes, policy := t.catalogue.Crashes(), t.catalogue.Policy()
	for _, each := range t.catalogue.History().Documents() {
		if host, err := t.catalogue.Hosts().Named(each.Host); err != nil || policy.SwitchesOff(host) {
			continue
		}
		document := listedDocument{each.ID, each.Host, each.Path, each.Changed.Format(time.DateTime), each.Copies, InstanceWith(t.catalogue, each.ID, "").ID, ""}
		if index := slices.IndexFunc(crashes, func(crash history.Crash) bool { return crash.Document.ID == each.ID }); index >= 0 {
			document.Recover = crashes[index].Copy.ID
		}
		listed = append(listed, document)
	}
	return listed
}

func (t toolset) entries(document listedDocument, documents int, cursor tools.Cursor) (tools.Result, error) {
	offset, err := cursor.Offset()
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	var listed []listedEntry
	for _, entry := range Timeline(t.catalogue.History(), document.Document, InstanceWith(t.catalogue, document.Document, "")) {
		item := listedEntry{ID: entry.ID, Time: entry.Time.Format(time.DateTime), Kind: entry.Kind(), What: entry.Text(), CanGoBack: entry.CanGoBack()}
		if step := entry.Step; step != nil {
			item.Created, item.Changed, item.Deleted, item.Undone = step.Created, step.Changed, step.Deleted, step.Undone
		}
		if entry.Copy != nil {
			item.Copy, item.Part = entry.Copy.ID, entry.Copy.Part
		}
		listed = append(listed, item)
	}
	fields, _ := tools.Convert[map[string]any](document)
	if documents > 1 {
		fields["other_documents"] = documents - 1
	}
	return tools.List[listedEntry]{Fields: fields, Key: "entries", Items: listed[min(offset, len(listed)):], Offset: offset, Total: len(listed)}.Result()
}

func (t toolset) planGoBack(ctx context.Context, call *tools.Call, arguments struct {
	To       string `json:"to" doc:"An entry's id"`
	Instance string `json:"instance,omitempty" doc:"Needed only if several have it open"`
}) (tools.Plan, error) {
	place, err := Locate(t.catalogue, arguments.To, arguments.Instance)
	if err == nil {
		err = place.CheckGoBack()
	}
	if err == nil {
		call, err = call.On(ctx, place.Document.Host, place.Instance)
	}
	if err != nil {
		return tools.Plan{}, err
	}
	return tools.Plan{
		Consequence: tools.Would("put %s back as it was at %s (%s), in place of all later work, the artist's too",
			place.Document.Title(), place.Time.Format(time.DateTime), place.Text()),
		Run: func() (tools.Result, error) {
			outcome, err := GoBack(ctx, call, place.Entry)
			if err != nil {
				return tools.Result{}, err
			}
			outcome.AddDetail("went_back_to", place.Text())
			return outcome.Result()
		},
	}, nil
}

func (t toolset) recover(ctx context.Context, call *tools.Call, arguments struct {
	Copy     string `json:"copy" doc:"Its id, from get_history"`
	Instance string `json:"instance,omitempty" doc:"Needed only if several are open"`
}) (tools.Result, error) {
	document, wanted, err := t.catalogue.History().FindCopy(arguments.Copy)
	if err == nil {
		call, err = call.On(ctx, document.Host, arguments.Instance)
	}
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	recovered, err := Recover(ctx, call, wanted)
	if err != nil {
		return tools.Result{}, err
	}
	return tools.JSON(recovered)
}
