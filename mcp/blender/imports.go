package blender

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"patchbay/assets"
	"patchbay/mcp/edit"
	"patchbay/mcp/tools"
)

func (o Options) importTools() []tools.Tool {
	return []tools.Tool{
		{
			Name: "blender_import_glb_model", Group: "files", Effect: tools.Edits, Online: true,
			Description: "Import a GLB, glTF, FBX, OBJ, STL or PLY model, or a zip of one, into Blender from a path or link. " +
				"One undo step; textures are packed, and one root object moves the whole model.",
			Keywords: "load add mesh file download url asset",
			Handler:  tools.Handle(o.importModel),
		},
		{
			Name: "blender_import_blend_contents", Group: "files", Effect: tools.Edits,
			Description: "Append or link collections, objects, materials, worlds or node groups from another .blend file, as one undo step.",
			Keywords:    "load library asset merge",
			Handler:     tools.Handle(o.importBlend),
		},
	}
}

// Placement says how large an imported model is, and where it goes.
type Placement struct {
	TargetSize float64     `json:"target_size,omitempty" min:"0.0001" max:"100000" doc:"Metres along its longest side; default: as in the file"`
	OnGround   bool        `json:"on_ground,omitempty" doc:"Stand it on location, centred"`
	Location   *[3]float64 `json:"location,omitempty"`
}

// Model is what ImportModel brings in.
type Model struct {
	// Paths are local files, which together make one model. A .blend file gives all its objects but lights and cameras.
	Paths []string
	// Name is the root object's. The default is the first file's.
	Name string
	Placement
	// Properties are stored on every object.
	Properties map[string]string
}

type modelRequest struct {
	// Files are pairs of a path and its kind.
	Files [][2]string `json:"files"`
	Name  string      `json:"name"`
	Placement
	Properties map[string]string `json:"properties,omitempty"`
}

type blendRequest struct {
	Path      string              `json:"path"`
	Mode      string              `json:"mode"`
	Names     map[string][]string `json:"names"`
	Link      bool                `json:"link"`
	StripCode bool                `json:"strip_code"`
}

type finishRequest struct {
	taskID
	Label string `json:"label"`
}

var (
	importModelTask = newTask[modelRequest, struct{}]("import_model")
	importBlendTask = newTask[blendRequest, struct{}]("import_blend")
	finishImport    = tools.NewMethod[finishRequest, edit.Outcome](ID, "finish_import")
)

// runImport has the second Blender read a file, and then the first take in what it read.
func runImport[Request any](ctx context.Context, call *tools.Call, label string, read task[Request, struct{}], request Request) (edit.Outcome, error) {
	work, _, err := read.run(ctx, call, request)
	defer work.end()
	if err != nil {
		return edit.Outcome{}, err
	}
	return finishImport.Call(ctx, call, finishRequest{work.taskID, label})
}

// ImportModel adds a model to the scene as one undo step, with its textures packed and without any code.
func ImportModel(ctx context.Context, call *tools.Call, model Model) (edit.Outcome, error) {
	var files [][2]string
	for _, path := range model.Paths {
		kind := modelKinds[extensionOf(path)]
		if extensionOf(path) == ".blend" {
			kind = "blend"
		} else if kind == "" {
			return edit.Outcome{}, fmt.Errorf("cannot import %s: the formats are GLB, glTF, FBX, OBJ, STL, PLY and .blend, or a zip of one", filepath.Base(path))
		}
		files = append(files, [2]string{path, kind})
		model.Name = cmp.Or(model.Name, stemOf(path))
	}
	return runImport(ctx, call, "Import "+model.Name, importModelTask, modelRequest{files, model.Name, model.Placement, model.Properties})
}

func (e Editor) importBlend(ctx context.Context, call *tools.Call, arguments struct {
	Path        string   `json:"blend_file_path"`
	Mode        string   `json:"import_mode" enum:"auto,collections,objects" default:"auto" doc:"What to take if no names are given; auto takes both"`
	Collections []string `json:"collection_names,omitempty"`
	Objects     []string `json:"object_names,omitempty"`
	Materials   []string `json:"material_names,omitempty"`
	Worlds      []string `json:"world_names,omitempty"`
	NodeGroups  []string `json:"node_group_names,omitempty"`
	Link        bool     `json:"link,omitempty" doc:"Refer to that file instead of copying"`
	StripCode   bool     `json:"strip_code,omitempty" doc:"Leave out Python drivers and scripts, which need a trusted folder or a request"`
}) (tools.Result, error) {
	path, err := readablePath(call, arguments.Path)
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	outcome, err := runImport(ctx, call, "Import from "+filepath.Base(path), importBlendTask, blendRequest{
		Path: path, Mode: arguments.Mode, Link: arguments.Link, StripCode: arguments.StripCode,
		Names: map[string][]string{
			"collections": arguments.Collections, "objects": arguments.Objects, "materials": arguments.Materials,
			"worlds": arguments.Worlds, "node_groups": arguments.NodeGroups,
		},
	})
	if err != nil {
		return tools.Result{}, err
	}
	return e.Result(ctx, call, outcome)
}

func (e Editor) addModel(ctx context.Context, call *tools.Call, model Model) (tools.Result, error) {
	outcome, err := ImportModel(ctx, call, model)
	if err != nil {
		return tools.Result{}, err
	}
	return e.Result(ctx, call, outcome)
}

func (o Options) importModel(ctx context.Context, call *tools.Call, arguments struct {
	ModelURL   string `json:"model_url" doc:"A path on this computer, or an https link"`
	ObjectName string `json:"object_name,omitempty" doc:"Default: the file's name"`
	Placement
}) (tools.Result, error) {
	model, source := Model{Name: arguments.ObjectName, Placement: arguments.Placement}, strings.TrimSpace(arguments.ModelURL)
	if link, err := url.Parse(source); err == nil && link.Scheme == "file" {
		source = link.Path
		if filepath.VolumeName(strings.TrimPrefix(source, "/")) != "" {
			source = source[1:]
		}
	} else if strings.Contains(source, "://") {
		asset, err := o.Assets.DownloadModel(ctx, source)
		if err != nil {
			return tools.Result{}, err
		}
		model.Paths, model.Name = joinAll(asset.Folder, asset.Files), cmp.Or(model.Name, stemOf(asset.Title))
		return o.addModel(ctx, call, model)
	}
	path, err := readablePath(call, source)
	if err != nil {
		return tools.Result{}, err
	}
	model.Paths = []string{path}
	if extensionOf(path) == ".zip" {
		folder, err := o.scratchFolder()
		if err != nil {
			return tools.Result{}, err
		}
		defer os.RemoveAll(folder)
		names, err := assets.Unzip(path, folder)
		if err != nil {
			return tools.Result{}, err
		}
		model.Paths = joinAll(folder, assets.ChooseFiles(assets.Model, names))
		if model.Paths == nil {
			return tools.Result{}, fmt.Errorf("%s holds no model", path)
		}
	}
	return o.addModel(ctx, call, model)
}

func (o Options) scratchFolder() (string, error) {
	if err := os.MkdirAll(o.Scratch, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(o.Scratch, "")
}

func joinAll(folder string, names []string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}
