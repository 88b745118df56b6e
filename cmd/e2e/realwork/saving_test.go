package realwork

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func TestSaving(t *testing.T) {
	rig.Slow(t)
	all := func(d session) {
		d.from("orphaned work", keepsOrphanedWork)
		d.from("own and deleted work", letsOtherOrphansGo)
		d.from("restores", keepsEveryStateBeforeARestore)
		d.from("save as", keepsCheckpointsThroughSaveAs)
		d.from("changed on disk", asksAboutAChangedFile)
	}
	sharedOut(t, func(d session) {
		all(d)
		d.from("stale work", setsStaleWorkAside)
		d.from("crash", remembersTheFileThroughACrash)
		d.from("failed keeping", saysWhenWorkIsNotKept)
	}, func(d session) {
		all(d)
		d.from("work by hand", keepsWorkByHand)
	})
}

// from runs a check on a saved file in which Hero and Extra each have a material and an action of their own.
func (d session) from(name string, check func(session)) {
	d.subtest(name, func(d session) {
		rig.Must(d.t, os.MkdirAll(d.folder(), 0o700))
		d.Run(fmt.Sprintf(`D = bpy.data
D.batch_remove([*D.objects, *D.meshes, *D.materials, *D.actions, *D.cameras, *D.lights])
for name in ("Hero", "Extra"):
    obj = D.objects.new(name, D.meshes.new(name))
    obj.data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [], [(0, 1, 2)])
    obj.data.materials.append(D.materials.new(name + "Paint"))
    obj.keyframe_insert("scale")
    obj.animation_data.action.name = name + "Clip"
    bpy.context.scene.collection.objects.link(obj)
bpy.context.scene.world = D.worlds.new("Sky")
bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)`, d.document()))
		d.open(d.document())
		check(d)
	})
}

func (d session) document() string { return filepath.Join(d.folder(), "scene.blend") }

func (d session) save() rig.Result { return d.Call("blender_save_file", args{"confirm": true}) }

func (d session) add(name string) rig.Result {
	return d.edit(fmt.Sprintf(`{"op": "create", "type": "empty", "name": %q}`, name))
}

func (d session) holds(kind string, names ...string) {
	d.t.Helper()
	d.Run(fmt.Sprintf(`found = " ".join(sorted(bpy.data.%s.keys())); assert found == %q, found`, kind, strings.Join(names, " ")))
}

func (d session) read(path string) []byte {
	data, err := os.ReadFile(path)
	rig.Must(d.t, err)
	return data
}

func keepsOrphanedWork(d session) {
	steps := []string{
		`{"op": "set", "target": "Hero", "props": {"animation_data.action": "ExtraClip"}}`,
		`{"op": "material", "name": "New", "objects": "Hero"}`,
	}
	before := d.Dump()
	d.fail(steps...)
	d.edit(steps...).Has("fake user", "HeroClip", "HeroPaint")
	d.Call("blender_undo_last_snapshot", nil)
	d.same("undoing", before)

	d.edit(`{"op": "join", "objects": ["Hero", "Extra"]}`).Has("fake user", "ExtraClip")
	d.edit(steps...)
	d.artist.Call("blender_execute_code", args{"code": `bpy.context.scene.world = None`}).Has("fake user", "Sky")
	d.save()
	d.open(d.document())
	d.holds("actions", "ExtraClip", "HeroClip")
	d.holds("materials", "ExtraPaint", "HeroPaint", "New")
	d.holds("worlds", "Sky")
}

func letsOtherOrphansGo(d session) {
	d.Run(`bpy.data.materials.new("Discarded")`)
	d.checkpoint()
	d.edit(`{"op": "material", "name": "Discarded", "objects": "Hero"}`)
	d.restore()
	for _, name := range []string{"First", "Second"} {
		d.edit(fmt.Sprintf(`{"op": "material", "name": %q, "objects": "Hero"}`, name))
	}
	d.edit(`{"op": "delete", "objects": "Extra"}`, `{"op": "set", "target": "material:HeroPaint", "props": {"use_fake_user": false}}`)
	d.save().Has("left_out_as_unused", "Discarded", "First", "ExtraPaint", "ExtraClip", "HeroPaint")
	d.open(d.document())
	d.holds("actions", "HeroClip")
	d.holds("meshes", "Hero")
	d.Run(`assert not any(each.use_fake_user for each in bpy.data.materials)`)
}

func keepsEveryStateBeforeARestore(d session) {
	d.checkpoint()
	d.add("Precious")
	d.restore()
	d.restore().Has("before restore 1")
	for range 35 {
		d.restore()
	}
	var listed struct{ Checkpoints []struct{ Name string } }
	d.Call("blender_list_checkpoints", nil).Into(&listed)
	if len(listed.Checkpoints) > 33 {
		d.t.Errorf("want kept, the latest, the first and at most 30 that only repeat, not %v", listed)
	}
	d.Call("blender_restore_checkpoint", args{"name": "before restore 1", "confirm": true})
	d.holds("objects", "Extra", "Hero", "Precious")
}

func keepsCheckpointsThroughSaveAs(d session) {
	d.checkpoint()
	d.add("Later")
	next := filepath.Join(d.folder(), "next.blend")
	d.Call("blender_save_file", args{"path": next})
	d.open(next)
	d.restore()
	d.holds("objects", "Extra", "Hero")
	// Replacing the copy's checkpoint leaves the original's alone.
	d.add("Other")
	d.checkpoint()
	d.open(d.document())
	d.restore()
	d.holds("objects", "Extra", "Hero")
}

// byHand changes a material between calls, as the artist would.
func (d session) byHand(material, roughness string) {
	d.Run(fmt.Sprintf(`bpy.app.timers.register(lambda: setattr(bpy.data.materials[%q], "roughness", %s))`, material, roughness))
	rig.Eventually(d.t, "the artist's change", func() bool { return value(d.Dump(), "materials["+quoted(material)+"].roughness") == roughness })
}

func keepsWorkByHand(d session) {
	for _, roughness := range []string{"0.25", "0.75"} {
		d.add("Ours")
		d.byHand("HeroPaint", roughness)
		d.Call("blender_undo_last_snapshot", args{"confirm": true})
	}
	d.Call("blender_restore_checkpoint", args{"name": "before undo 1", "confirm": true})
	d.has(`materials["HeroPaint"].roughness`, "0.25")

	d.edit(`{"op": "material", "name": "Tuned", "objects": "Hero"}`)
	d.byHand("Tuned", "0.25")
	d.edit(`{"op": "material", "name": "Next", "objects": "Hero"}`).Has("fake user", "Tuned")
}

// savedElsewhere returns a step that writes the document as another Blender would, with the object Theirs added.
func (d session) savedElsewhere() (save func() []byte) {
	copied := filepath.Join(d.folder(), "theirs.blend")
	d.add("Theirs")
	d.Call("blender_save_file", args{"path": copied})
	d.open(d.document())
	return func() []byte {
		rig.Must(d.t, os.Rename(copied, d.document()))
		return d.read(d.document())
	}
}

func asksAboutAChangedFile(d session) {
	saveElsewhere := d.savedElsewhere()
	d.add("Ours")
	d.Run(`bpy.ops.wm.save_mainfile()`) // The artist's own save in this Blender is no cause to ask.
	d.save().Is("ran")
	theirs := saveElsewhere()
	d.Run(fmt.Sprintf(`bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)`, d.document()+" copy.blend"))
	d.save().Has("Nothing was changed", "changed on disk")
	if !bytes.Equal(theirs, d.read(d.document())) {
		d.t.Fatal("the newer file was replaced unasked")
	}
	d.save().Has("scene.replaced-1.blend")
	if !bytes.Equal(theirs, d.read(filepath.Join(d.folder(), "scene.replaced-1.blend"))) {
		d.t.Error("the newer file was not kept")
	}
	d.save().Is("ran")
}

func setsStaleWorkAside(d session) {
	saveElsewhere := d.savedElsewhere()
	d.add("Ours")
	d.Call("blender_stop_headless", nil)
	d.Call("blender_launch_headless", nil).Has(`"resumed_unsaved_work":true`)
	d.Call("blender_stop_headless", nil)
	saveElsewhere()
	var launched struct {
		Aside string `json:"earlier_unsaved_work_kept_in"`
	}
	d.Call("blender_launch_headless", nil).Has("saved from elsewhere").Into(&launched)
	d.holds("objects", "Extra", "Hero", "Theirs")
	d.open(launched.Aside)
	d.holds("objects", "Extra", "Hero", "Ours")

	// The first release noted nothing about the document's file.
	d.open(d.document())
	d.add("Ours")
	d.Call("blender_stop_headless", nil)
	notes := filepath.Join(d.rig.Home, "blender", "headless", "work.json")
	var facts map[string]any
	rig.Must(d.t, json.Unmarshal(d.read(notes), &facts))
	delete(facts, "on_disk")
	released, _ := json.Marshal(facts)
	d.rig.Write(notes, string(released))
	d.Call("blender_launch_headless", nil).Has(`"resumed_unsaved_work":true`)
	d.Call("blender_stop_headless", nil)
	d.rig.Write(d.document(), string(d.read(d.document())))
	d.Call("blender_launch_headless", nil).Has("saved from elsewhere")
}

// A restart in mid-conversation goes on with the same scene, so it is the save that must ask.
func remembersTheFileThroughACrash(d session) {
	saveElsewhere := d.savedElsewhere()
	d.add("Ours")
	rig.Eventually(d.t, "the work to be kept", func() bool {
		_, err := os.Stat(filepath.Join(d.rig.Home, "blender", "headless", "pending"))
		return err != nil
	})
	saveElsewhere()
	crashing := d.rig.Status().Instances[0].PID
	blender, err := os.FindProcess(crashing)
	rig.Must(d.t, err)
	rig.Must(d.t, blender.Kill())
	rig.Eventually(d.t, "another Blender", func() bool {
		instances := d.rig.Status().Instances
		return len(instances) == 1 && instances[0].PID != crashing
	})
	d.holds("objects", "Extra", "Hero", "Ours")
	d.save().Has("Nothing was changed", "changed on disk")
}

func saysWhenWorkIsNotKept(d session) {
	// Blender writes to this name first, and cannot while it is a folder.
	obstacle := filepath.Join(d.rig.Home, "blender", "headless", "work.blend@")
	d.rig.Write(filepath.Join(obstacle, "file"), "")
	d.add("Ours")
	rig.Eventually(d.t, "a warning", func() bool {
		return strings.Contains(d.edit(`{"op": "transform", "objects": "Ours", "scale": 2}`).Text, "only in memory")
	})
	d.Call("blender_stop_headless", nil).Has("Nothing was changed", "failed to keep")
	rig.Must(d.t, os.RemoveAll(obstacle))
	d.Call("blender_stop_headless", args{"confirm": true}).Has("goes on with its work")
	d.Call("blender_launch_headless", nil)
	d.holds("objects", "Extra", "Hero", "Ours")

	d.rig.Write(filepath.Join(obstacle, "file"), "")
	d.add("Lost")
	d.Call("blender_stop_headless", args{"confirm": true}).Has("not kept its last edits")
	d.Call("blender_launch_headless", nil).Has("not kept its last edits")
}

func TestAFileFromANewerBlender(t *testing.T) {
	rig.Slow(t)
	newer, d := newSession(t, "5.2", false), newSession(t, "4.5", false)
	newer.Call("blender_save_file", args{"path": newer.document()})
	original := newer.read(newer.document())
	d.rig.Write(d.document(), string(original))

	d.Call("blender_stop_headless", nil)
	d.Call("blender_launch_headless", args{"file": d.document()}).Has("Blender 5.2, and this is 4.5")
	d.Call("blender_open_file", args{"path": d.document()}).Has("Blender 5.2, and this is 4.5")
	d.add("Ours")
	d.Call("blender_undo_last_snapshot", nil)
	d.Call("blender_save_file", nil).Has("Nothing was changed", "Blender 5.2")
	d.save().Has("Blender 5.2", "scene.replaced-1.blend")
	if !bytes.Equal(original, d.read(filepath.Join(d.folder(), "scene.replaced-1.blend"))) {
		t.Error("the newer file was not kept")
	}
	if again := d.save().Text; strings.Contains(again, "replaced") {
		t.Errorf("the file is now this version's own, but: %s", again)
	}
}
