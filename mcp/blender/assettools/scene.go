package assettools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"patchbay/assets"
	"patchbay/mcp/blender"
	"patchbay/mcp/edit"
	"patchbay/mcp/tools"
)

type placement struct {
	TargetSize float64     `json:"target_size,omitempty" min:"0.0001" doc:"Of a model: metres along its longest side; default: its own size"`
	Location   *[3]float64 `json:"location,omitempty" doc:"Of the middle of a model's base"`
}

type namedPlacement struct {
	ObjectName string `json:"object_name,omitempty"`
	placement
}

func (n namedPlacement) destination() destination {
	return destination{name: n.ObjectName, placement: n.placement}
}

// destination is where an asset goes in the scene.
type destination struct {
	// name is the new object's or material's.
	name string
	// object, if set, gets a material.
	object string
	placement
}

type step = map[string]any

// addToScene brings an asset in as one undo step, with its textures packed and its credit stored.
func (t assetTools) addToScene(ctx context.Context, call *tools.Call, asset assets.Asset, where destination) (tools.Result, error) {
	if where.object != "" && asset.Kind != assets.Material {
		return tools.Result{}, fmt.Errorf("%s is a %s, not a texture", asset.Title, asset.Kind)
	}
	call.Progress(0.97, "Importing")
	add := where.importModel
	switch asset.Kind {
	case assets.Material:
		add = where.makeMaterial
	case assets.HDRI:
		add = lightWorld
	}
	outcome, err := add(ctx, call, asset)
	if err != nil {
		return tools.Result{}, err
	}
	outcome.AddDetail("credit", asset.Credit)
	if asset.Note != "" {
		outcome.Notes = append(outcome.Notes, asset.Note)
	}
	return t.editor.Result(ctx, call, outcome)
}

func (d destination) importModel(ctx context.Context, call *tools.Call, asset assets.Asset) (edit.Outcome, error) {
	model := blender.Model{
		Name: cmp.Or(d.name, fmt.Sprintf("%.50s", asset.Title)), Properties: creditProperties(asset.Credit, "%s"),
		TargetSize: cmp.Or(d.TargetSize, asset.Metres), OnGround: true, Location: d.Location,
	}
	for _, file := range asset.Files {
		model.Paths = append(model.Paths, filepath.Join(asset.Folder, file))
	}
	return blender.ImportModel(ctx, call, model)
}

type surfaceRequest struct {
	Name       string `json:"name"`
	ObjectName string `json:"object_name"`
}

type surfaceFacts struct {
	// Name is free, so that no material of the artist's is rewired.
	Name string
	// Metres is how far one unit of the object's UVs reaches.
	Metres float64
}

var materialSurface = tools.NewMethod[surfaceRequest, surfaceFacts](blender.ID, "material_surface")

func (d destination) makeMaterial(ctx context.Context, call *tools.Call, asset assets.Asset) (edit.Outcome, error) {
	textures := map[string]string{}
	for role, file := range asset.Maps {
		textures[role] = filepath.Join(asset.Folder, file)
	}
	surface, err := materialSurface.Call(ctx, call, surfaceRequest{cmp.Or(d.name, asset.Title), d.object})
	if err != nil {
		return edit.Outcome{}, err
	}
	material := step{"op": "material", "name": surface.Name, "textures": textures, "pack": true, "props": creditProperties(asset.Credit, `["%s"]`)}
	if d.object != "" {
		material["objects"] = []string{d.object}
	}
	if asset.Metres > 0 {
		material["tiling"] = surface.Metres / asset.Metres
	}
	outcome, err := apply(ctx, call, "Add "+surface.Name, material)
	outcome.AddDetail("material", surface.Name)
	if asset.Metres > 0 {
		outcome.AddDetail("texture_metres", asset.Metres)
	}
	return outcome, err
}

func lightWorld(ctx context.Context, call *tools.Call, asset assets.Asset) (edit.Outcome, error) {
	outcome, err := apply(ctx, call, "Light with "+asset.Title,
		step{"op": "world", "hdri": filepath.Join(asset.Folder, asset.Files[0]), "pack": true},
		step{"op": "set", "target": "world", "props": creditProperties(asset.Credit, `["%s"]`)})
	outcome.AddDetail("world", "lit by "+asset.Title)
	return outcome, err
}

func apply(ctx context.Context, call *tools.Call, label string, written ...step) (edit.Outcome, error) {
	steps, err := blender.Steps(written...)
	if err != nil {
		return edit.Outcome{}, err
	}
	return edit.Edit{Label: label, Steps: steps}.Apply(ctx, call)
}

// creditProperties names the custom properties that hold a credit, each name through a format.
func creditProperties(credit assets.Credit, format string) map[string]string {
	properties := map[string]string{}
	for name, value := range map[string]string{"title": credit.Title, "author": credit.Author, "licence": credit.Licence, "source": credit.Source} {
		properties[fmt.Sprintf(format, "credit_"+name)] = value
	}
	return properties
}

var creditTools = []tools.Tool{{
	Name: "blender_get_credits", Group: "asset libraries", Effect: tools.Reads,
	Description: "List the title, author, licence and source of every downloaded or generated asset in the Blender file.",
	Keywords:    "attribution license copyright",
	Handler:     tools.Forward[struct{}](blender.ID, "credits"),
}}
