package oracle

import (
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"patchbay/cmd/internal/rig"
)

//go:embed blender/*.py
var scripts embed.FS

// Scenes are the awkward scenes of blender/scenes.py.
var Scenes = []string{
	"rig", "unkeyed poses", "shape keys with drivers", "shared data", "linked data and overrides", "several scenes",
	"hidden and excluded", "orphans and assets", "unsaved paint", "imperial units", "odd transforms",
	"translated interface", "edit mode", "armature edit mode", "curve edit mode", "pose mode", "sculpt mode",
	"weight paint mode", "vertex paint mode", "texture paint mode",
}

// ScenesForEdits are more of them, which matter only to edits.
var ScenesForEdits = []string{"many kinds", "overridden data", "weight paint on a rig"}

// Blender reaches the document of a rig's Blender.
type Blender struct {
	t      rig.T
	artist *rig.Client
	folder string
}

// InBlender needs a client with the raw-python profile.
func InBlender(t rig.T, r *rig.Rig, artist *rig.Client) Blender {
	t.Helper()
	folder := filepath.Join(r.UserHome, "oracle")
	if _, err := os.Stat(folder); err != nil {
		rig.Must(t, os.CopyFS(folder, scripts))
	}
	return Blender{t, artist.For(t), filepath.Join(folder, "blender")}
}

// Dump returns every value of the open document, but for those that blender/left_out.py lists. It changes nothing.
func (b Blender) Dump() string {
	b.t.Helper()
	file := filepath.Join(b.folder, "dump.txt")
	b.Run(fmt.Sprintf("import dump; dump.write(%q)", file))
	text, err := os.ReadFile(file)
	rig.Must(b.t, err)
	return string(text)
}

// Build opens one of the Scenes as scene.blend in a folder.
func (b Blender) Build(scene, folder string) {
	b.t.Helper()
	rig.Must(b.t, os.MkdirAll(folder, 0o700))
	b.Run(fmt.Sprintf("import scenes; scenes.build(%q, %q)", scene, folder))
}

// Run runs Python, with bpy imported. Patchbay takes it for a script that only looks, so unless the scene is
// evaluated again it neither leaves the artist's mode nor pushes an undo step.
func (b Blender) Run(code string) {
	b.t.Helper()
	b.artist.Call("blender_execute_code", rig.Args{"code": fmt.Sprintf(`import sys
if %[1]q not in sys.path: sys.path.append(%[1]q)
get = exec
get(%[2]q, {"bpy": bpy})`, b.folder, code)})
}

// Property is one that the open document has, with a step of an edit that gives it another value.
type Property struct {
	// Name is as in Object.location. Kind is its type of value. Holder is its data-block's path in a dump.
	Name, Kind, Holder string
	Step               json.RawMessage
}

// Settable lists each property once, wherever it first occurs. The seed chooses among the other values.
func (b Blender) Settable(seed uint64) (found []Property) {
	b.t.Helper()
	file := filepath.Join(b.folder, "settable.json")
	b.Run(fmt.Sprintf("import settable; settable.write(%q, %d)", file, seed))
	text, err := os.ReadFile(file)
	rig.Must(b.t, err)
	rig.Must(b.t, json.Unmarshal(text, &found))
	return found
}
