package realwork

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"patchbay/cmd/internal/rig"
)

func TestHistory(t *testing.T) {
	rig.Slow(t)
	all := func(d session) {
		d.from("steps", goesBackToAStep)
		d.from("another client", asksBeforeUndoingAnothersEdit)
		d.from("discarding", keepsWhatOpeningDiscards)
		d.from("large file", opensALargeCopy)
		d.from("never saved", staysUnsaved)
		d.from("missing library", restoresPastAMissingLibrary)
		d.from("hand work", asksOrTellsAboutHandWork)
	}
	sharedOut(t, func(d session) {
		all(d)
		d.from("damaged work", passesOverDamagedWork)
	}, func(d session) {
		all(d)
		d.from("paint", keepsPaintThatAnUndoTakes)
	})
}

type entry struct {
	ID, Kind, What, Copy string
	CanGoBack            bool `json:"can_go_back"`
}

// history returns the open document's entries, newest first.
func (d session) history() []entry {
	var listed struct{ Entries []entry }
	d.Call("get_history", nil).Into(&listed)
	return listed.Entries
}

func (d session) entry(what string) entry {
	d.t.Helper()
	entries := d.history()
	index := slices.IndexFunc(entries, func(each entry) bool { return strings.Contains(each.What, what) })
	if index < 0 {
		d.t.Fatalf("no %q in %+v", what, entries)
	}
	return entries[index]
}

// step makes an edit without confirm, which would force a copy.
func (d session) step(steps ...string) {
	d.t.Helper()
	d.Call("blender_edit_scene", `{"steps": [`+strings.Join(steps, ",")+`]}`)
}

func goesBackToAStep(d session) {
	start, file := d.Dump(), d.read(d.document())
	d.step(`{"op": "create", "type": "cube", "name": "Crate"}`)
	d.step(`{"op": "transform", "objects": "*", "move_by": [0, 0, 1]}`)
	moved := d.Dump()
	d.step(`{"op": "world", "color": "#345"}`)
	d.step(`{"op": "create", "type": "empty", "name": "Last"}`)
	d.entry("test client added Crate")
	d.entry("test client changed the world")

	last, target := d.Dump(), d.entry("test client moved 3 objects")
	d.Call("go_back", args{"to": target.ID}).Is("awaits_confirm").Has("moved 3 objects")
	d.Call("go_back", args{"to": target.ID, "confirm": true}).Has("before restore")
	d.only("going back", moved, d.Dump(), traces...)
	d.Call("go_back", args{"to": d.entry("client added Last").ID, "confirm": true})
	d.only("going forward again", last, d.Dump(), traces...)
	entries := d.history()
	d.Call("go_back", args{"to": entries[len(entries)-1].ID, "confirm": true})
	d.only("going back to the start", start, d.Dump(), traces...)

	rig.Eventually(d.t, "a copy after a pause", func() bool {
		d.checkpoint() // On a busy computer the last copy may have been too slow, so time another.
		d.step(`{"op": "transform", "objects": "Hero", "move_by": [0, 0, 1]}`)
		time.Sleep(2500 * time.Millisecond)
		return d.entry("moved Hero").Copy != ""
	})
	d.Refused("go_back", args{"to": "nothing", "confirm": true}, "get_history lists them")
	if !bytes.Equal(file, d.read(d.document())) {
		d.t.Error("the file on disk changed")
	}
}

func asksBeforeUndoingAnothersEdit(d session) {
	d.add("Theirs")
	other := d.rig.Client("--profile", "safe").For(d.t)
	other.Call("blender_undo_last_snapshot", nil).Is("awaits_confirm").Has("test client")
	d.holds("objects", "Extra", "Hero", "Theirs")
	other.Call("blender_undo_last_snapshot", args{"confirm": true})
	d.holds("objects", "Extra", "Hero")
	d.Call("get_history", nil).Has(`"undone":true`, "undid")
}

func keepsWhatOpeningDiscards(d session) {
	d.step(`{"op": "create", "type": "empty", "name": "Unsaved"}`)
	d.open(d.document())
	d.holds("objects", "Extra", "Hero")
	var recovered struct{ Opened string }
	d.Call("recover_copy", args{"copy": d.entry("added Unsaved").Copy}).Into(&recovered)
	d.holds("objects", "Extra", "Hero", "Unsaved")
	if filepath.Dir(recovered.Opened) != d.folder() || !strings.Contains(recovered.Opened, "scene recovered") {
		d.t.Errorf("it opened as %s", recovered.Opened)
	}
	d.open(recovered.Opened)
	d.holds("objects", "Extra", "Hero", "Unsaved")
}

// Such a copy is opened in the document's place, which must keep its path, its textures and its compression.
func opensALargeCopy(d session) {
	d.Run(fmt.Sprintf(`for i in range(1001): bpy.data.cameras.new("").use_fake_user = True
image = bpy.data.images.new("wood", 2, 2); image.filepath_raw = "//wood.png"; image.save(); image.use_fake_user = True
bpy.ops.wm.save_as_mainfile(filepath=%q, compress=True)`, d.document()))
	check := func(document, texture string) {
		d.t.Helper()
		d.holds("objects", "Extra", "Hero")
		d.Run(fmt.Sprintf(`found = bpy.data.filepath, bpy.data.images["wood"].filepath; assert found == (%q, %q), found`, document, texture))
	}
	d.checkpoint()
	d.add("Later")
	d.restore().Has("was opened")
	check(d.document(), "//wood.png")
	d.Run(`assert bpy.data.is_dirty, "Quit would not ask"`)
	d.Call("blender_open_file", args{"path": d.document()}).Is("awaits_confirm")
	d.Call("blender_undo_last_snapshot", nil).Has("Undid")
	d.holds("objects", "Extra", "Hero", "Later")
	d.save().Is("ran")
	if bytes.HasPrefix(d.read(d.document()), []byte("BLENDER")) {
		d.t.Error("the file is no longer compressed")
	}

	deeper := filepath.Join(d.folder(), "v2", "scene.blend")
	d.Call("blender_save_file", args{"path": deeper})
	d.restore()
	check(deeper, "//../wood.png")
	if files, _ := os.ReadDir(filepath.Dir(deeper)); len(files) != 1 {
		d.t.Errorf("the document's folder holds %v", files)
	}
}

func staysUnsaved(d session) {
	d.Run(`bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)
for i in range(1001): bpy.data.cameras.new("").use_fake_user = True`)
	d.add("First")
	d.checkpoint()
	d.add("Later")
	d.restore().Has("was opened")
	if d.rig.Status().Instances[0].Mode == "headless" {
		for range 2 {
			d.step(`{"op": "transform", "objects": "First", "move_by": [1, 0, 0]}`)
			d.Call("blender_stop_headless", nil)
			d.Call("blender_launch_headless", nil).Has(`"resumed_unsaved_work":true`)
		}
	}
	d.holds("objects", "First")
	d.Run(`assert not bpy.data.filepath, bpy.data.filepath`)
}

func restoresPastAMissingLibrary(d session) {
	library := filepath.Join(d.folder(), "library.blend")
	d.rig.Write(library, string(d.read(d.document())))
	d.checkpoint()
	d.Run(fmt.Sprintf(`with bpy.data.libraries.load(%q, link=True) as (_, wanted): wanted.materials = ["HeroPaint"]`, library))
	rig.Must(d.t, os.Remove(library))
	d.restore()
	d.holds("libraries")
}

func asksOrTellsAboutHandWork(d session) {
	d.Run(`D = bpy.data
image = D.images.new("Canvas", 2, 2); image.pixels[0] = 1
D.meshes["Hero"].edges[0].use_edge_sharp = True
bpy.context.view_layer.update()
D.objects["Hero"].scale.x = 3`)
	d.Refused("blender_edit_scene", batch(`{"op": "set", "target": "image:Canvas", "props": {"colorspace_settings.is_data": true}}`), "unsaved paint")
	d.Call("blender_edit_scene", `{"steps": [{"op": "smooth", "objects": "Hero"}]}`).Is("awaits_confirm").Has("Hero (1 marked)")
	d.edit(`{"op": "set", "target": "Hero", "props": {"animation_data.action": "ExtraClip"}}`).Has("reset values of Hero")
	d.Run(`bpy.data.images.remove(bpy.data.images["Canvas"])`)
}

func keepsPaintThatAnUndoTakes(d session) {
	d.add("Ours")
	d.Run(`def paint():
    image = bpy.data.images.new("Canvas", 2, 2); image.pixels[0] = 1; image.use_fake_user = True
    bpy.data.materials["HeroPaint"].roughness = 0.25
bpy.app.timers.register(paint)`)
	rig.Eventually(d.t, "the artist's paint", func() bool { return value(d.Dump(), `materials["HeroPaint"].roughness`) == "0.25" })
	d.Call("blender_undo_last_snapshot", args{"confirm": true}).Has("before undo")
	d.Call("blender_restore_checkpoint", args{"name": "before undo", "confirm": true})
	d.Run(`image = bpy.data.images["Canvas"]; assert image.is_dirty and image.pixels[:2] == (1, 0), image.pixels[:]`)
}

func passesOverDamagedWork(d session) {
	for _, damaged := range []string{"work.blend", "work.json"} {
		d.open(d.document())
		d.add("Ours")
		d.Call("blender_stop_headless", nil)
		d.rig.Write(filepath.Join(d.rig.Home, "blender", "headless", damaged), "BLEN")
		said := d.Call("blender_launch_headless", nil).Has("unsaved-", "warnings")
		if strings.Contains(said.Text, "Traceback") {
			d.t.Error(said.Text)
		}
		if damaged == "work.blend" {
			d.holds("objects", "Extra", "Hero")
		}
	}
}
