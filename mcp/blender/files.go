package blender

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

var fileTools = []tools.Tool{
	{
		Name: "blender_open_file", Group: "files", Effect: tools.Destroys,
		Description: "Open a .blend file in place of the open one, with its scripts off. Needs confirm only if that discards unsaved work.",
		Keywords:    "load document project scene reopen revert",
		Handler:     tools.PlannedInHost(tools.Handle(openFile)),
	},
	{
		Name: "blender_save_file", Group: "files", Effect: tools.Destroys,
		Description: "Save the open .blend file, or save it under a new path. Needs confirm only to replace a file.",
		Keywords:    "write document project scene store",
		Handler:     tools.PlannedInHost(tools.Handle(saveFile)),
	},
	{
		Name: "blender_export_scene", Group: "files", Effect: tools.Destroys,
		Description: "Export Blender objects, or all that is visible, as GLB, glTF, FBX, OBJ, STL or PLY. Needs confirm only to replace files.",
		Keywords:    "write model mesh game engine 3d print",
		Handler:     tools.Planned(planExport),
	},
}

// modelKinds names the importer and exporter for each extension.
var modelKinds = map[string]string{".glb": "gltf", ".gltf": "gltf", ".fbx": "fbx", ".obj": "obj", ".stl": "stl", ".ply": "ply"}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func stemOf(path string) string {
	return strings.Trim(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), `./\`)
}

func isOnDisk(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// writablePath is Call.Writable for a file, and takes Blender's // for the document's folder.
func writablePath(call *tools.Call, path string) (string, error) {
	resolved, err := call.Writable(strings.TrimPrefix(path, "//"))
	if found, _ := os.Stat(resolved); err == nil && found != nil && found.IsDir() {
		return "", fmt.Errorf("%s is a folder", resolved)
	}
	return resolved, err
}

// readablePath finds a file. A relative path starts where it would for writing.
func readablePath(call *tools.Call, path string) (string, error) {
	path = strings.TrimPrefix(strings.Trim(strings.TrimSpace(path), `"`), "//")
	start := call.OutputFolder()
	if document := call.Instance().Document; document != "" {
		start = filepath.Dir(document)
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		start, _ = os.UserHomeDir()
		path = rest
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(start, path)
	}
	switch found, err := os.Stat(path); {
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("there is no file %s", path)
	case err != nil:
		return "", err
	case !found.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file", path)
	case found.Size() == 0:
		return "", fmt.Errorf("%s is empty", path)
	}
	return path, nil
}

type openArguments struct {
	Path       string `json:"path"`
	RunScripts *bool  `json:"run_scripts,omitempty" doc:"Let its Python drivers and registered texts run. Default: only from a trusted folder"`
}

type saveRequest struct {
	Path string `json:"path"`
}

var (
	openDocument = tools.NewMethod[openArguments, json.RawMessage](ID, "open_file")
	saveDocument = tools.NewMethod[saveRequest, json.RawMessage](ID, "save_file")
	findCodeTask = newTask[saveRequest, struct{ Code []bridges.Excerpt }]("find_code")
)

func openFile(ctx context.Context, call *tools.Call, arguments openArguments) (tools.Result, error) {
	path, err := readablePath(call, arguments.Path)
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	result, err := openDocument.Result(ctx, call, openArguments{path, arguments.RunScripts})
	if bridges.KindOf(err) == bridges.Forbidden {
		work, found, searchErr := findCodeTask.run(ctx, call, saveRequest{path})
		work.end()
		if searchErr != nil {
			found.Code = []bridges.Excerpt{{Name: "Its code could not be read", Text: searchErr.Error()}}
		}
		call.Show(found.Code)
	}
	return result, err
}

func saveFile(ctx context.Context, call *tools.Call, arguments struct {
	Path string `json:"path,omitempty" doc:"Default: where it was last saved"`
}) (tools.Result, error) {
	path := cmp.Or(arguments.Path, call.Instance().Document)
	if path == "" {
		return tools.Result{}, tools.Refuse(errors.New("this file has never been saved, so pass a path"))
	}
	if extensionOf(path) != ".blend" {
		path += ".blend"
	}
	path, err := writablePath(call, path)
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	return saveDocument.Result(ctx, call, saveRequest{path})
}

type exportChoices struct {
	ObjectNames    []string `json:"object_names,omitempty" doc:"With their children; default: all that is visible"`
	ApplyModifiers bool     `json:"apply_modifiers" default:"true" doc:"false keeps shape keys"`
	Animation      bool     `json:"animation" default:"true"`
}

type exportRequest struct {
	FileName string `json:"file_name"`
	Kind     string `json:"kind"`
	exportChoices
}

type stagedExport struct {
	Objects int
	// Files are sizes in bytes, by name.
	Files map[string]int64
	Notes []string
}

var exportTask = newTask[exportRequest, stagedExport]("export")

func planExport(ctx context.Context, call *tools.Call, arguments struct {
	Path string `json:"path" doc:"Its extension picks the format: .glb, .gltf, .fbx, .obj, .stl or .ply"`
	exportChoices
}) (tools.Plan, error) {
	extension := extensionOf(arguments.Path)
	if modelKinds[extension] == "" {
		return tools.Plan{}, fmt.Errorf("%.200q must end in .glb, .gltf, .fbx, .obj, .stl or .ply", arguments.Path)
	}
	path, err := writablePath(call, arguments.Path)
	if err != nil {
		return tools.Plan{}, err
	}
	// Some exporters add their extension unless it is there in lower case.
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + extension
	request := exportRequest{name, modelKinds[extension], arguments.exportChoices}
	plan := tools.Plan{Run: func() (tools.Result, error) { return export(ctx, call, request, path) }}
	if isOnDisk(path) {
		plan.Consequence = tools.Would("replace %s", path)
	}
	return plan, nil
}

// export writes a model file and any that go with it. Those are known only afterwards, so the bridge asks about them.
func export(ctx context.Context, call *tools.Call, request exportRequest, path string) (tools.Result, error) {
	work, staged, err := exportTask.run(ctx, call, request)
	defer work.end()
	if err != nil {
		return tools.Result{}, err
	}
	files, size, destinations := []string{path}, int64(0), map[string]string{request.FileName: path}
	for _, name := range slices.Sorted(maps.Keys(staged.Files)) {
		size += staged.Files[name]
		if name != request.FileName {
			destinations[name] = filepath.Join(filepath.Dir(path), name)
			files = append(files, destinations[name])
		}
	}
	if err := work.deliver(ctx, destinations); err != nil {
		return tools.Result{}, err
	}
	return tools.JSON(struct {
		Files   []string `json:"files"`
		Bytes   int64    `json:"bytes"`
		Objects int      `json:"objects"`
		Notes   []string `json:"notes,omitempty"`
	}{files, size, staged.Objects, staged.Notes})
}
