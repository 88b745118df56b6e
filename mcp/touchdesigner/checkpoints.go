package touchdesigner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/edit"
	"patchbay/mcp/history"
	"patchbay/mcp/history/historytools"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

const storedComponent = "component.tox"

// ComponentFile pairs a component with a .tox file.
type ComponentFile struct {
	Path string `json:"path"`
	File string `json:"file"`
}

// SavedComponent is the absolute path of a component, and the digests of the code in it.
type SavedComponent struct {
	Path string
	Code []string
}

// componentFacts are what the bridge needs to put one component back.
type componentFacts struct {
	Part string   `json:"part"`
	File string   `json:"file"`
	Code []string `json:"code"`
	// Session is the process in which version 1 took it, of a project that was not saved yet.
	Session int `json:"session,omitempty"`
}

func (f componentFacts) encoded() json.RawMessage {
	encoded, _ := json.Marshal(f)
	return encoded
}

var (
	// SaveCheckpoint does not check the folder, so the file must be of Patchbay's choosing, never the caller's.
	SaveCheckpoint = tools.NewMethod[ComponentFile, SavedComponent](ID, "save_checkpoint")
	nodeExists     = tools.NewMethod[pathRequest, bool](ID, "exists")
)

var checkpointTools = []tools.Tool{{
	Name: "td_manage_checkpoint", Group: "project", Effect: tools.Destroys,
	Description: "Keep a named copy of a TouchDesigner component before a risky change, restore it, or list or delete the copies.",
	Keywords:    "snapshot backup version roll back revert",
	Handler:     tools.Planned(manageCheckpoint),
}}

var saveNumber = regexp.MustCompile(`(?i)(\.\d+)?\.toe$`)

// projectOf is the same for every numbered save of a project.
func projectOf(path string) string { return saveNumber.ReplaceAllString(path, "") }

// checkpointsOf returns a project's, newest first. Unsaved projects share theirs, which so outlive a crash.
func checkpointsOf(call *tools.Call) []history.Copy {
	all := historytools.Named(call)
	for _, other := range call.History().Documents() {
		if other.Host != ID || other.Path != "" {
			continue
		}
		for _, each := range call.History().Copies(other.ID) {
			isTaken := slices.ContainsFunc(all, func(own history.Copy) bool { return own.Name == each.Name })
			if each.Checkpoint && each.Part != "" && !isTaken && isSharedWith(call.Instance(), each) {
				all = append(all, each)
			}
		}
	}
	slices.SortFunc(all, func(a, b history.Copy) int { return b.Time.Compare(a.Time) })
	return all
}

func isSharedWith(instance bridges.Info, unsaved history.Copy) bool {
	var facts componentFacts
	encoded, _ := unsaved.Facts()
	return instance.Document == "" || json.Unmarshal(encoded, &facts) == nil && facts.Session == instance.PID
}

func deleteCheckpoint(call *tools.Call, unwanted history.Copy) error {
	if owner, _, err := call.History().FindCopy(unwanted.ID); err == nil && owner.Path == "" {
		return call.History().Delete(owner.ID, unwanted.ID)
	}
	return historytools.Delete(call, unwanted)
}

func describeCheckpoint(each history.Copy) string {
	return fmt.Sprintf("%s: %s, %s", each.Name, cmp.Or(each.Part, "the whole project"), each.Time.Format(time.DateTime))
}

func takeComponent(ctx context.Context, call *tools.Call, wanted history.Copy, path string) (history.Copy, error) {
	return call.History().Keep(call.Instance().Greeting, wanted, func(folder string) (*bridges.Copied, error) {
		saved, err := SaveCheckpoint.Call(ctx, call, ComponentFile{path, filepath.Join(folder, storedComponent)})
		return &bridges.Copied{Part: saved.Path, Facts: componentFacts{Part: saved.Path, File: storedComponent, Code: saved.Code}.encoded()}, err
	})
}

func manageCheckpoint(ctx context.Context, call *tools.Call, arguments struct {
	Action   string `json:"action" enum:"store,restore,list,delete"`
	Name     string `json:"name,omitempty"`
	CompPath string `json:"comp_path,omitempty" doc:"What to store; default /project1"`
}) (tools.Plan, error) {
	all := checkpointsOf(call)
	var names, lines []string
	for _, each := range all {
		names, lines = append(names, each.Name), append(lines, describeCheckpoint(each))
	}
	index := slices.Index(names, arguments.Name)
	switch {
	case arguments.Action == "list":
		return tools.Plan{Run: func() (tools.Result, error) {
			return tools.Result{Text: cmp.Or(strings.Join(lines, "\n"), "This project has no checkpoints.")}, nil
		}}, nil
	case arguments.Name == "":
		return tools.Plan{}, fmt.Errorf("%s needs a name", arguments.Action)
	case index < 0 && arguments.Action != "store":
		return tools.Plan{}, schema.Unknown("checkpoint", arguments.Name, names)
	case arguments.Action == "restore":
		return tools.Plan{
			Consequence: tools.Would("replace %s with the checkpoint %s", cmp.Or(all[index].Part, "everything"), lines[index]),
			Run: func() (tools.Result, error) {
				outcome, err := restoreCheckpoint(ctx, call, all[index])
				if err != nil {
					return tools.Result{}, err
				}
				return outcome.Result()
			},
		}, nil
	}
	plan := tools.Plan{Run: func() (tools.Result, error) {
		if arguments.Action == "delete" {
			return tools.Text("Deleted the checkpoint %q.", arguments.Name), deleteCheckpoint(call, all[index])
		}
		taken, err := takeComponent(ctx, call, history.Copy{Checkpoint: true, Name: arguments.Name}, arguments.CompPath)
		if err == nil && index >= 0 {
			err = deleteCheckpoint(call, all[index])
		}
		return tools.Text("Stored %s as the checkpoint %q.", taken.Part, taken.Name), err
	}}
	if index >= 0 {
		plan.Consequence = tools.Would("discard the checkpoint %s", lines[index])
	}
	return plan, nil
}

// restoreCheckpoint keeps only the component that it replaces, so that going back again touches nothing else.
func restoreCheckpoint(ctx context.Context, call *tools.Call, wanted history.Copy) (edit.Outcome, error) {
	if wanted.Part == "" {
		return historytools.Restore(ctx, call, wanted)
	}
	exists, err := nodeExists.Call(ctx, call, pathRequest{wanted.Part})
	if err != nil {
		return edit.Outcome{}, err
	}
	if !exists {
		return historytools.Load(ctx, call, wanted)
	}
	outcome, err := historytools.RestoreKeeping(ctx, call, wanted, func(present history.Copy) (history.Copy, error) {
		return takeComponent(ctx, call, present, wanted.Part)
	})
	outcome.Notes = append(outcome.Notes, fmt.Sprintf("What was there is now the checkpoint %q.", history.BeforeRestore))
	return outcome, err
}
