package blender

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

func (e Editor) objectTools() []tools.Tool {
	return []tools.Tool{
		{
			Name: "blender_create_objects", Group: "objects", Effect: tools.Edits, Everyday: true,
			Description: "Add any number of shapes, lights and cameras to Blender, as one undo step.",
			Keywords:    "make new mesh box ball primitive empty cube sphere cylinder cone plane torus",
			Handler:     tools.Handler{Schema: schema.For[createArguments], Run: e.createObjects},
		},
		{
			Name: "blender_delete_objects", Group: "objects", Effect: tools.Destroys, Everyday: true,
			Description: "Delete Blender objects. Children go too, unless mode spares them.",
			Keywords:    "remove erase rid discard",
			Handler:     tools.Planned(e.planDelete).WithSchema(deleteSchema),
		},
		{
			Name: "blender_clear_scene", Group: "objects", Effect: tools.Destroys,
			Description: "Delete every object in the Blender scene, as one undo step. Materials, the world and settings stay.",
			Keywords:    "empty reset remove all start over",
			Handler:     tools.Planned(e.planClear),
		},
	}
}

type createArguments struct {
	Objects []struct {
		Type       string    `json:"type" enum:"cube,sphere,ico_sphere,cylinder,cone,torus,plane,circle,monkey,empty,camera,point_light,sun_light,spot_light,area_light"`
		Name       string    `json:"name,omitempty"`
		Size       float64   `json:"size,omitempty" doc:"Metres across; default 2"`
		Dimensions []float64 `json:"dimensions,omitempty"`
		Material   string    `json:"material,omitempty"`
		Location   []float64 `json:"location,omitempty"`
		Rotation   []float64 `json:"rotation,omitempty"`
		Scale      []float64 `json:"scale,omitempty"`
		Parent     string    `json:"parent,omitempty"`
	} `json:"objects" min:"1" max:"50000"`
}

func (e Editor) createObjects(ctx context.Context, call *tools.Call, arguments map[string]any) (tools.Result, error) {
	objects := arguments["objects"].([]any)
	create, _ := findOperation("create")
	steps := make([]graph.Step, len(objects))
	for i, object := range objects {
		var err error
		steps[i], err = create.check(object.(step))
		if err != nil {
			return tools.Result{}, fmt.Errorf("objects[%d]: %w", i, err)
		}
	}
	return e.apply(ctx, call, edit.Edit{Label: "Create " + count(len(steps)), Steps: steps})
}

type deleteArguments struct {
	ObjectNames   any    `json:"object_names"`
	Mode          string `json:"mode,omitempty" enum:"cascade,detach_keep_world,reparent_to_parent_keep_world"`
	NameMatchMode string `json:"name_match_mode,omitempty" enum:"exact,contains"`
	Strict        bool   `json:"strict" default:"true" doc:"contains must match just one"`
	IgnoreMissing bool   `json:"ignore_missing,omitempty"`
	DryRun        bool   `json:"dry_run,omitempty"`
}

// deleteSchema asks for a list of names, and also lets one text of several through.
func deleteSchema() *schema.Schema {
	input := schema.For[deleteArguments]()
	names := input.Properties["object_names"]
	names.Type, names.Items = "array", schema.For[string]()
	return input
}

// deleteChoice says which objects go. Objects is a list of names, or one text of several.
type deleteChoice struct {
	Objects       any    `json:"objects"`
	Mode          string `json:"mode,omitempty"`
	Contains      bool   `json:"contains"`
	Strict        bool   `json:"strict"`
	IgnoreMissing bool   `json:"ignore_missing"`
}

var (
	deleteOperation = edit.NewOperation[deleteChoice](ID, "delete")
	clearOperation  = edit.NewOperation[struct{}](ID, "clear")
	wouldDelete     = tools.NewMethod[deleteChoice, string](ID, "would_delete")
	wouldClear      = tools.NewMethod[struct{}, string](ID, "would_clear")
)

func (e Editor) planDelete(ctx context.Context, call *tools.Call, arguments deleteArguments) (tools.Plan, error) {
	given := step{"object_names": arguments.ObjectNames}
	if err := textOr[[]string](given, "object_names"); err != nil {
		return tools.Plan{}, err
	}
	if names, isList := given["object_names"].([]any); isList && len(names) == 0 || given["object_names"] == "" {
		return tools.Plan{}, errors.New("object_names is empty. blender_clear_scene deletes everything")
	}
	choice := deleteChoice{given["object_names"], arguments.Mode, arguments.NameMatchMode == "contains", arguments.Strict, arguments.IgnoreMissing}
	consequence := func() (string, error) { return wouldDelete.Call(ctx, call, choice) }
	if arguments.DryRun {
		text, err := consequence()
		return tools.Plan{Run: func() (tools.Result, error) { return tools.Text("Nothing was changed. This would %s.", text), nil }}, err
	}
	return tools.Plan{Consequence: consequence, Run: func() (tools.Result, error) {
		return e.apply(ctx, call, edit.Edit{Label: "Delete objects", Steps: []graph.Step{deleteOperation.Step(choice)}})
	}}, nil
}

func (e Editor) planClear(ctx context.Context, call *tools.Call, none struct{}) (tools.Plan, error) {
	return tools.Plan{
		Consequence: func() (string, error) { return wouldClear.Call(ctx, call, none) },
		Run: func() (tools.Result, error) {
			return e.apply(ctx, call, edit.Edit{Label: "Clear scene", Steps: []graph.Step{clearOperation.Step(none)}})
		},
	}, nil
}

func count(objects int) string {
	return fmt.Sprint(objects, " ", english.PluralWord(objects, "object", ""))
}
