package notes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/memory"
)

const (
	linesKept = 150
	valueKept = 600
)

func (m *Memory) updateProject(ctx context.Context, call *tools.Call, arguments struct {
	ProjectName string `json:"project_name,omitempty" doc:"Default: the document's name"`
	Instance    string `json:"instance,omitempty" doc:"Needed only if several applications are open"`
}) (tools.Result, error) {
	call, err := call.OnAny(ctx, arguments.Instance)
	if err != nil {
		return tools.Result{}, err
	}
	note, err := m.snapshot(ctx, call.Instance(), arguments.ProjectName)
	return tools.Text("Saved %s.", note.Name), err
}

// NoteSaves reads the hosts' new events, and reports whether a document was saved.
func (m *Memory) NoteSaves() (saved bool) {
	events, _ := m.registry.Events.Since(m.lastEvent)
	for _, event := range events {
		m.lastEvent = event.Number
		if slices.ContainsFunc(m.catalogue.Hosts(), func(host *tools.Host) bool { return host.SavedEvent == event.Name }) {
			m.saved.Store(event.Instance, true)
			saved = true
		}
	}
	return saved
}

// SnapshotChanged takes a snapshot of each document that was opened or saved since it was last called,
// and reports whether one must wait for its host. wanted says which instances may be looked at unasked.
func (m *Memory) SnapshotChanged(ctx context.Context, wanted func(bridges.Info) bool) (pending bool) {
	policy, done := m.catalogue.Policy(), map[string]string{}
	for _, info := range m.registry.Infos() {
		_, saved := m.saved.LoadAndDelete(info.ID)
		allowed := policy.Profile != tools.ReadOnly && slices.Contains(policy.Hosts, info.Host) && m.catalogue.SwitchedOff("read_memory", "update_project_memory") == nil && wanted(info)
		switch {
		case !saved && m.snapshotted[info.ID] == info.Document:
		case !allowed || !filepath.IsAbs(info.Document) || info.Can(bridges.RationsLookUps):
			continue
		case info.State != bridges.Ready:
			pending = true
			continue
		default:
			if _, err := m.snapshot(ctx, info, ""); err != nil {
				slog.Warn("no project snapshot was saved", "instance", info.ID, "error", err)
			}
		}
		done[info.ID] = info.Document
	}
	m.snapshotted = done
	return pending
}

func (m *Memory) snapshot(ctx context.Context, info bridges.Info, project string) (memory.Note, error) {
	file := filepath.Base(cmp.Or(info.Document, "untitled"))
	if project == "" && info.Document == "" {
		return memory.Note{}, errors.New("the document has never been saved, so pass project_name")
	}
	var text strings.Builder
	application := strings.TrimSpace(info.Host + " " + info.Version + " " + info.Edition)
	if info.Simulated {
		application += " (simulated)"
	}
	fmt.Fprintf(&text, "## %s\n\n- application: %s\n", file, application)
	call, err := m.catalogue.InternalCall(tools.Caller{Ceiling: tools.ReadOnly}, info.ID)
	if err != nil {
		return memory.Note{}, err
	}
	overview, err := call.Use(ctx, call.Host().OverviewTool, struct{}{})
	if err != nil {
		return memory.Note{}, err
	}
	writeFacts(&text, overview.Text)
	if info.Can(bridges.CanGraph) {
		// A scene need not have a main network.
		if network, err := (tools.GraphRequest{}).Show(ctx, call); err == nil && len(network.Nodes) > 0 {
			lines := strings.SplitAfterN(strings.TrimSpace(graph.Digest(network)), "\n", linesKept+1)
			if len(lines) > linesKept {
				lines[linesKept] = "…"
			}
			text.WriteString("\n    " + strings.Join(lines, "    "))
		}
	}
	name := memory.ProjectNote(cmp.Or(project, strings.TrimSuffix(file, filepath.Ext(file))))
	return m.notes().Snapshot(name, cmp.Or(info.Document, file), text.String())
}

// writeFacts lists a JSON object's fields, with only the names of the things in its lists.
func writeFacts(text *strings.Builder, object string) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte(object), &fields)
	delete(fields, "next_cursor")
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := string(fields[key])
		var things []struct{ Name string }
		if json.Unmarshal(fields[key], &value) != nil && json.Unmarshal(fields[key], &things) == nil && len(things) > 0 && things[0].Name != "" {
			value = things[0].Name
			for _, thing := range things[1:] {
				value += ", " + thing.Name
			}
		}
		fmt.Fprintf(text, "- %s: %.*s\n", key, valueKept, strings.Join(strings.Fields(value), " "))
	}
}
