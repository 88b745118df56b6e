package touchdesigner

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"

	"patchbay/mcp/tools"
)

var projectTools = []tools.Tool{
	{
		Name: "td_control_timeline_transport", Group: "project", Effect: tools.Edits,
		Description: "Play, pause or seek TouchDesigner's timeline, or set its range, frame rate or tempo.",
		Keywords:    "stop start rewind frame bpm fps length",
		Handler:     tools.Handle(controlTimeline),
	},
	{
		Name: "td_save_project", Group: "project", Effect: tools.Destroys,
		Description: "Save the TouchDesigner project, or save it as another .toe file.",
		Keywords:    "write file store",
		Handler:     tools.Planned(planSave),
	},
	{
		Name: "td_manage_component", Group: "project", Effect: tools.Destroys,
		Description: "Save a component as a .tox file, or load one. A .tox can run code, so one that Patchbay did not save needs a trusted folder or a request.",
		Keywords:    "export import reuse share palette",
		Handler:     tools.Planned(manageComponent),
	},
}

type timelineRequest struct {
	Play  *bool    `json:"play,omitempty"`
	Frame *float64 `json:"frame,omitempty"`
	Start *int     `json:"start,omitempty"`
	End   *int     `json:"end,omitempty"`
	FPS   *float64 `json:"fps,omitempty"`
	BPM   *float64 `json:"bpm,omitempty"`
}

var (
	setTimeline   = tools.NewMethod[timelineRequest, json.RawMessage](ID, "set_timeline")
	projectFile   = tools.NewMethod[struct{}, string](ID, "project_file")
	saveProject   = tools.NewMethod[pathRequest, string](ID, "save_project")
	saveComponent = tools.NewMethod[ComponentFile, string](ID, "save_component")
)

func controlTimeline(ctx context.Context, call *tools.Call, arguments struct {
	Action string   `json:"action,omitempty" enum:"play,pause"`
	Frame  *float64 `json:"frame,omitempty" doc:"Go there"`
	Start  *int     `json:"start,omitempty" min:"1"`
	End    *int     `json:"end,omitempty" min:"2"`
	FPS    *float64 `json:"fps,omitempty" min:"1" max:"1000"`
	BPM    *float64 `json:"bpm,omitempty" min:"1" max:"1000"`
}) (tools.Result, error) {
	request := timelineRequest{Frame: arguments.Frame, Start: arguments.Start, End: arguments.End, FPS: arguments.FPS, BPM: arguments.BPM}
	if arguments.Action != "" {
		request.Play = new(arguments.Action == "play")
	}
	return setTimeline.Result(ctx, call, request)
}

func planSave(ctx context.Context, call *tools.Call, arguments struct {
	Path string `json:"path,omitempty" doc:"Save as; without it, the project's own file"`
}) (plan tools.Plan, err error) {
	// A project that was saved a moment ago may not have been announced yet.
	file, err := projectFile.Call(ctx, call, struct{}{})
	if err != nil {
		return plan, err
	}
	replacing := ", over its last save"
	if arguments.Path != "" {
		file, replacing, err = fileToWrite(call, arguments.Path, ".toe")
		if err != nil {
			return plan, err
		}
		arguments.Path = file
	} else if file == "" {
		return plan, errors.New("the project has never been saved, so give a path")
	}
	if replacing != "" {
		plan.Consequence = tools.Would("save the project to %s%s", file, replacing)
	}
	plan.Run = func() (tools.Result, error) {
		saved, err := saveProject.Call(ctx, call, pathRequest{arguments.Path})
		return tools.Text("Saved %s.", saved), err
	}
	return plan, nil
}

func manageComponent(ctx context.Context, call *tools.Call, arguments struct {
	Action     string `json:"action" enum:"save,load"`
	FilePath   string `json:"file_path"`
	CompPath   string `json:"comp_path,omitempty" doc:"What to save"`
	ParentPath string `json:"parent_path,omitempty" doc:"Where to load"`
	Name       string `json:"name,omitempty"`
}) (plan tools.Plan, err error) {
	if arguments.Action == "load" {
		if err := call.May(creating); err != nil {
			return plan, err
		}
		file := arguments.FilePath
		if !filepath.IsAbs(file) {
			file, err = call.Writable(file) // It starts where a save would have.
		}
		step := loadComponent.Step(componentFile{File: file, Parent: arguments.ParentPath, Name: arguments.Name})
		plan.Run = func() (tools.Result, error) { return apply(ctx, call, "Load component", step) }
		return plan, err
	}
	if arguments.CompPath == "" {
		return plan, errors.New("save needs comp_path")
	}
	file, replacing, err := fileToWrite(call, arguments.FilePath, ".tox")
	if replacing != "" {
		plan.Consequence = tools.Would("save %s to %s%s", arguments.CompPath, file, replacing)
	}
	plan.Run = func() (tools.Result, error) {
		_, err := saveComponent.Call(ctx, call, ComponentFile{arguments.CompPath, file})
		return tools.Text("Saved %s to %s.", arguments.CompPath, file), err
	}
	return plan, err
}
