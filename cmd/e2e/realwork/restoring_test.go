package realwork

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/cmd/internal/rig"
)

const move = `{"op": "transform", "objects": "Subject", "move_by": [1, 0, 0]}`

func TestRestoring(t *testing.T) {
	if testing.Short() {
		t.Skip("restarts Blender many times")
	}
	each(t, func(d session) {
		for _, scene := range []string{"linked data and overrides", "unkeyed poses", "several scenes"} {
			d.in(scene, resumes)
		}
		d.in("linked data and overrides", keepsOverrides)
		d.in("linked data and overrides", followsLinks)
		d.in("linked data and overrides", keepsWhatALibraryGained)
	})
}

func (d session) checkpoint() {
	d.Call("blender_save_checkpoint", args{"name": "kept", "confirm": true})
}

func (d session) restore() rig.Result {
	return d.Call("blender_restore_checkpoint", args{"name": "kept", "confirm": true})
}

func resumes(d session) {
	d.edit(move)
	before := d.Dump()
	d.Call("blender_stop_headless", nil)
	d.Call("blender_launch_headless", nil)
	d.only("resuming", before, d.Dump(), unusedCurves...)
}

// An override that has lost its records looks right until the file is next opened.
func keepsOverrides(d session) {
	before := d.Dump()
	d.checkpoint()
	d.edit(move, `{"op": "set", "target": "Skin", "props": {"modifiers[\"Added here\"].show_render": false}}`)
	d.restore()
	d.same("restoring", before)
	d.has(`objects["Skin"].modifiers["Added here"].is_override_data`, "False")
	d.Call("blender_save_file", args{"confirm": true})
	d.open(filepath.Join(d.folder(), "scene.blend"))
	d.only("restoring, saving and opening", before, d.Dump(), traces...)
}

func keepsWhatALibraryGained(d session) {
	d.checkpoint()
	d.open(filepath.Join(d.folder(), "library.blend"))
	d.edit(`{"op": "create", "type": "cube", "name": "Pebble", "collection": "Set"}`, `{"op": "create", "type": "cube", "name": "Spare"}`)
	d.Call("blender_save_file", args{"confirm": true})
	d.open(filepath.Join(d.folder(), "scene.blend"))
	d.Call("blender_import_blend_contents", args{"blend_file_path": "library.blend", "object_names": []string{"Spare"}, "link": true})
	d.restore()
	d.has(`objects["Pebble", "library.blend"].name`, `"Pebble"`)
	d.has(`objects["Spare", "library.blend"].name`, "")
}

func followsLinks(d session) {
	before, library := d.Dump(), filepath.Join(d.folder(), "library.blend")
	d.checkpoint()
	d.Run(`bpy.data.libraries.remove(bpy.data.libraries[0])`)
	d.restore()
	d.only("restoring a library", before, d.Dump(), traces...)

	// The library goes missing while the file is open, as when a share is down.
	rig.Must(d.t, os.Rename(library, library+".away"))
	d.Refused("blender_restore_checkpoint", args{"name": "kept", "confirm": true}, "library.blend cannot be reached")
	rig.Must(d.t, os.Rename(library+".away", library))
	d.Call("blender_save_file", args{"confirm": true})
	d.open(filepath.Join(d.folder(), "scene.blend"))
	d.only("refusing to restore without the library", before, d.Dump(), traces...)
}
