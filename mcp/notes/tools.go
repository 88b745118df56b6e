// Package notes offers the memory folder to assistants: its tools, resources and project snapshots.
package notes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"patchbay/bridges"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
	"patchbay/memory"
)

const (
	group = "memory"
	// briefingPatience keeps a shared drive that is asleep from holding up a client's start.
	briefingPatience = 100 * time.Millisecond
	// correctionsShown and namesShown keep the overview short.
	correctionsShown = 3000
	namesShown       = 40
	keptReadings     = 10_000
)

// Memory is the tools' state.
type Memory struct {
	catalogue *tools.Catalogue
	registry  *bridges.Registry
	// notes returns the folder that is in use now.
	notes func() *memory.Notes
	// seen holds the version of each note that each caller last read.
	seen *lru.Cache[reading, string]
	// snapshotted holds the document of each instance's last snapshot, and saved the instances that have saved since.
	snapshotted map[string]string
	saved       sync.Map
	lastEvent   uint64
}

// New reads nothing until it is used.
func New(catalogue *tools.Catalogue, registry *bridges.Registry, notes func() *memory.Notes) *Memory {
	seen, _ := lru.New[reading, string](keptReadings)
	return &Memory{catalogue: catalogue, registry: registry, notes: notes, seen: seen}
}

// isOff reports whether the artist switched the tools off.
func (m *Memory) isOff() bool { return m.catalogue.SwitchedOff("read_memory") != nil }

type reading struct{ caller, name string }

// Toolset declares the tools.
func (m *Memory) Toolset() tools.Toolset {
	return tools.Toolset{Briefing: m.briefing, Tools: []tools.Tool{
		{
			Name: "read_memory", Group: group, Effect: tools.Reads, Everyday: true,
			Description: "Read a saved note. With no file_path: the studio's conventions, past corrections and the other notes' names. Do that before you first edit.",
			Keywords:    "recall facility preferences",
			Handler:     tools.Handle(m.read),
		},
		{
			Name: "write_memory", Group: group, Effect: tools.Destroys, Everyday: true,
			Description: "Save a Markdown note for later sessions; facility.md holds conventions. Only replacing one needs confirm. For a mistake of yours, use log_correction.",
			Keywords:    "remember store forget always never preference rule",
			Handler:     tools.Planned(m.write),
		},
		{
			Name: "list_memory", Group: group, Effect: tools.Reads,
			Description: "List the saved notes, with sizes and dates.",
			Handler:     tools.Handle(m.list),
		},
		{
			Name: "search_memory", Group: group, Effect: tools.Reads,
			Description: "Search the saved notes, corrections and project snapshots by plain words.",
			Keywords:    "find recall remember",
			Handler:     tools.Handle(m.search),
		},
		{
			Name: "log_correction", Group: group, Effect: tools.Edits,
			Description: "Record that the artist corrected you, so that later sessions do not repeat the mistake.",
			Keywords:    "remember wrong learn feedback memory",
			Handler:     tools.Handle(m.logCorrection),
		},
		{
			Name: "update_project_memory", Group: group, Effect: tools.Edits,
			Description: "Save a snapshot of the open script, project or scene in project/<name>.md. What people wrote in that note is kept.",
			Keywords:    "remember summary",
			Handler:     tools.Handle(m.updateProject),
		},
	}}
}

// Resources offers the notes at addresses that start with a prefix.
func (m *Memory) Resources(prefix string) (resources []tools.Resource) {
	for _, each := range [][3]string{
		{"facility", "Facility notes", "The studio's conventions: colour, naming, paths and preferred tools."},
		{"corrections", "Corrections", "What the artist has corrected before."},
		{"{+file_path}", "Memory note", "Any saved note, such as project/shot_010."},
	} {
		resources = append(resources, tools.Resource{
			URI: prefix + each[0], Name: each[1], Description: each[2], MIME: "text/markdown", Tools: []string{"read_memory"},
			Read: func(_ context.Context, call *tools.Call, variables map[string]string) (string, error) {
				if name, given := variables["file_path"]; given {
					return m.text(call, name)
				}
				return m.text(call, each[0])
			},
		})
	}
	return resources
}

// briefing gives the facility notes whole if they fit, and otherwise sends the model to read them.
func (m *Memory) briefing(room int) string {
	if m.isOff() {
		return ""
	}
	const ask = "Before you first edit, call read_memory: it has the studio's conventions and past corrections."
	found := make(chan string, 1)
	go func() {
		facility, _ := m.notes().Read(memory.Facility)
		corrections, _ := m.notes().Read(memory.Corrections)
		text := "The studio's conventions (facility.md):\n" + strings.TrimSpace(facility.Text)
		if corrections.Text != "" {
			text = ask + "\n" + text
		}
		switch {
		case facility.Text+corrections.Text == "":
			found <- ""
		case facility.Text == "" || len(text) > room:
			found <- ask
		default:
			found <- text
		}
	}()
	select {
	case text := <-found:
		return text
	case <-time.After(briefingPatience):
		return ask
	}
}

// text counts the two standing notes as empty until they are written.
func (m *Memory) text(call *tools.Call, name string) (string, error) {
	note, err := m.notes().Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		if note.Name == memory.Facility || note.Name == memory.Corrections {
			return "Nothing is noted yet.", nil
		}
		names, _ := m.names()
		return "", schema.Unknown("note", note.Name, names)
	}
	if err == nil {
		m.seen.Add(reading{call.Caller().ID, strings.ToLower(note.Name)}, note.Version())
	}
	return note.Text, err
}

func (m *Memory) names() (names []string, err error) {
	entries, err := m.notes().List()
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	return names, err
}

func (m *Memory) read(_ context.Context, call *tools.Call, arguments struct {
	FilePath string `json:"file_path,omitempty"`
}) (tools.Result, error) {
	if arguments.FilePath != "" {
		text, err := m.text(call, arguments.FilePath)
		return tools.Result{Text: text}, err
	}
	names, err := m.names()
	if err != nil {
		return tools.Result{}, err
	}
	section := func(name string) string {
		text, err := m.text(call, name)
		if err != nil {
			return "It cannot be read: " + err.Error()
		}
		return strings.TrimSpace(text)
	}
	corrections := section(memory.Corrections)
	if len(corrections) > correctionsShown {
		_, latest, _ := strings.Cut(corrections[len(corrections)-correctionsShown:], "\n")
		corrections = "(Earlier ones are in the file.)\n" + latest
	}
	return tools.Text("# facility.md\n%s\n\n# corrections.md\n%s\n\n# Notes (%d; see search_memory)\n%s",
		section(memory.Facility), corrections, len(names), strings.Join(names[:min(len(names), namesShown)], "\n")), nil
}

func (m *Memory) write(_ context.Context, call *tools.Call, arguments struct {
	FilePath string `json:"file_path"`
	Content  string `json:"content"`
	Append   bool   `json:"append,omitempty" doc:"Add to the end"`
}) (tools.Plan, error) {
	if arguments.Append {
		return tools.Plan{Run: func() (tools.Result, error) {
			note, err := m.notes().Append(arguments.FilePath, arguments.Content)
			return tools.Text("Added to %s.", note.Name), err
		}}, nil
	}
	old, err := m.notes().Read(arguments.FilePath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return tools.Plan{}, err
	}
	plan := tools.Plan{Run: func() (tools.Result, error) { return m.replace(call, old, arguments.Content) }}
	if old.Text != "" {
		plan.Consequence = tools.Would("replace all %d bytes of %s (append: true keeps them)", len(old.Text), old.Name)
	}
	return plan, nil
}

// replace refuses a note that has changed since the caller read it.
func (m *Memory) replace(call *tools.Call, old memory.Note, content string) (tools.Result, error) {
	key, version := reading{call.Caller().ID, strings.ToLower(old.Name)}, old.Version()
	if seen, wasRead := m.seen.Get(key); wasRead && old.Text != "" {
		version = seen
	}
	note, err := m.notes().Replace(old.Name, content, version)
	if errors.Is(err, memory.ErrChanged) {
		return tools.Result{}, tools.Refuse(fmt.Errorf("%w. Read it again, then write what both of you meant", err))
	} else if err != nil {
		return tools.Result{}, err
	}
	m.seen.Add(key, note.Version())
	if note.Text == "" {
		return tools.Text("Removed %s.", note.Name), nil
	}
	return tools.Text("Saved %s.", note.Name), nil
}

func (m *Memory) list(_ context.Context, _ *tools.Call, cursor tools.Cursor) (tools.Result, error) {
	entries, err := m.notes().List()
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Page("notes", entries, cursor)
}

func (m *Memory) search(_ context.Context, _ *tools.Call, arguments struct {
	Query string `json:"query"`
	Limit int    `json:"limit" default:"8" min:"1" max:"25"`
}) (tools.Result, error) {
	matches, err := m.notes().Search(arguments.Query, arguments.Limit)
	if err != nil {
		return tools.Result{}, err
	}
	return tools.JSON(map[string]any{"matches": matches})
}

func (m *Memory) logCorrection(_ context.Context, _ *tools.Call, arguments struct {
	Wrong   string `json:"what_was_wrong"`
	Correct string `json:"what_is_correct"`
	Context string `json:"context,omitempty" doc:"The application, show or task"`
}) (tools.Result, error) {
	if strings.TrimSpace(arguments.Correct) == "" {
		return tools.Result{}, errors.New("what_is_correct is empty")
	}
	heading := strings.Join(strings.Fields(time.Now().Format(time.DateOnly)+" "+arguments.Context), " ")
	_, err := m.notes().Append(memory.Corrections, fmt.Sprintf("## %s\n- Wrong: %s\n- Right: %s", heading, arguments.Wrong, arguments.Correct))
	return tools.Text("Noted in %s.", memory.Corrections), err
}
