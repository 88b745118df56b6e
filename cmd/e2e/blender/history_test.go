package blender

import (
	"fmt"
	"os"
)

// asArtist runs code outside any request, with or without the undo step that the interface would push.
func (s *studio) asArtist(code string, undoStep bool) {
	s.t.Helper()
	if undoStep {
		code += `; bpy.ops.ed.undo_push(message="Move")`
	}
	done := s.output("artist is done")
	_ = os.Remove(done)
	// The script only looks, as far as Patchbay can tell, so it leaves no step of its own.
	s.python(`get = eval; get(%q)`, fmt.Sprintf(`bpy.app.timers.register(lambda: exec(%q))`, fmt.Sprintf(`
with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
    %s; bpy.context.view_layer.update()
open(%q, "w").close()`, code, done)))
	s.waitFor(done)
}

func undoes(s *studio) {
	s.Call("blender_save_file", args{"path": s.output("empty.blend")})
	s.Call("blender_open_file", args{"path": s.output("empty.blend")})
	s.create("A")
	s.create("B")
	s.objectsAre("A", "B")
	s.Call("blender_undo_last_snapshot", nil).Has("Undid")
	s.objectsAre("A")
	s.Call("blender_undo_last_snapshot", nil).Has("Undid")
	s.objectsAre()
	s.Refused("blender_undo_last_snapshot", nil, "no edit to undo")
	if s.mode == headless {
		return
	}

	const place = `bpy.data.objects["A"].location.x`
	s.create("A")
	s.asArtist(place+" = 1", false)
	s.create("B")
	s.Call("blender_undo_last_snapshot", nil).Has("Undid")
	s.expect(place, "1.0") // Their earlier work stays, though no step of theirs held it.

	for _, work := range []string{place + " = 2", `bpy.context.scene["note"] = 1`} {
		s.create("B")
		s.asArtist(work, true)
		s.Call("blender_undo_last_snapshot", nil).Has("Nothing was changed", "the artist has done")
		s.objectsAre("A", "B")
		s.Call("blender_undo_last_snapshot", args{"confirm": true}).Has("before undo")
		s.objectsAre("A")
		s.expect(place, "1.0")
	}
	s.Call("blender_restore_checkpoint", args{"name": "before undo", "confirm": true})
	s.expect(`bpy.context.scene["note"]`, "1")
}

func rollsBackScripts(s *studio) {
	s.python(`box("Kept")`)
	fails := func(code string, options args, texts ...string) {
		s.t.Helper()
		options["code"] = script(code)
		s.artist.Refused("blender_execute_code", options, texts...)
	}
	fails(`box("New", color=(1, 0, 0)); D.objects.remove(D.objects["Kept"]); 1 / 0`, args{}, "ZeroDivisionError", "Rolled back")
	fails(`D.objects["Kept"].location.x = math.nan`, args{}, "'Kept' has a transform that is not a number", "Rolled back")
	fails(`D.meshes["Kept"].vertices[0].co.x = math.nan; D.meshes["Kept"].update()`, args{}, "vertices that are not numbers", "Rolled back")
	s.expect(`[bpy.data.meshes.keys(), len(bpy.data.materials), bpy.data.objects["Kept"].location.x]`, `[["Kept"], 0, 0.0]`)

	s.python(`C = bpy.context; C.view_layer.objects.active = bpy.data.objects["Kept"]; bpy.ops.object.mode_set(mode="EDIT")`)
	fails(`bpy.ops.mesh.select_all(action="SELECT"); bpy.ops.mesh.subdivide(); 1 / 0`, args{}, "Rolled back")
	s.expect(`[bpy.context.object.mode, len(bpy.data.meshes["Kept"].vertices)]`, `["EDIT", 8]`)
	s.python(`bpy.ops.object.mode_set(mode="OBJECT")`)

	fails(`box("Half"); 1 / 0`, args{"safe_mode": false}, "Not rolled back")
	s.objectsAre("Half", "Kept")
	s.artist.Call("blender_execute_code", args{"code": `bpy.data.objects["Half"].scale.x = 1e12`, "rollback_on_guard_fail": false}).Has("scene check failed")
	s.expect(`bpy.data.objects["Kept"].location.y = 1; "an earlier fault is not this script's"`, `"an earlier fault is not this script's"`)
}

func keepsCheckpoints(s *studio) {
	library, document := s.output("library.blend"), s.output("shot.blend")
	s.python(`
part = box("Linked"); D.libraries.write(%[1]q, {part}); D.objects.remove(part); D.meshes.remove(D.meshes["Linked"])
bpy.ops.wm.save_as_mainfile(filepath=%[2]q)
with D.libraries.load(%[1]q, link=True, relative=True) as (_, wanted): wanted.objects = ["Linked"]
C.scene.collection.objects.link(wanted.objects[0])
hero = box("Hero", (1, 2, 3), color=(1, 0, 0)); hero.shape_key_add(); hero.keyframe_insert("location"); hero.select_set(True)
box("Child").parent = hero
D.materials.new("Spare").use_fake_user = True
D.materials.new("Asset").asset_mark()
image = D.images.new("Wood", 4, 4); image.source, image.filepath, image.use_fake_user = "FILE", "//maps/wood.png", True
D.texts.new("Notes").write("keep"); D.scenes.new("Another"); C.scene.frame_end = 77`, library, document)
	const everything = `
D = bpy.data
[sorted([x.name, x.users, x.use_fake_user, bool(x.library), bool(x.asset_data)] for x in each)
 for each in (D.objects, D.meshes, D.materials, D.images, D.texts, D.actions, D.shape_keys, D.collections)] + [
 D.scenes.keys(), bpy.context.scene.name, bpy.context.scene.frame_end, D.filepath, [x.filepath for x in D.libraries],
 D.images["Wood"].filepath, D.objects["Child"].parent.name, D.objects["Hero"].select_get()]`
	before := s.value(everything)
	s.Call("blender_save_checkpoint", args{"name": "blocking / v1"})
	s.Call("blender_save_checkpoint", args{"name": "blocking / v1"}).Has("Nothing was changed", "replace")
	s.python(`D.objects.remove(D.objects["Child"]); box("Later"); C.scene.frame_end = 5`)

	s.Call("blender_restore_checkpoint", args{"name": "blocking / v1"}).Has("Nothing was changed")
	s.Refused("blender_restore_checkpoint", args{"name": "blocking v1", "confirm": true}, "valid: blocking / v1")
	s.Call("blender_restore_checkpoint", args{"name": "blocking / v1", "confirm": true})
	s.expect(everything, before)
	s.Call("blender_undo_last_snapshot", nil).Has(`Undid "Patchbay: Restore blocking`)
	s.objectsAre("Hero", "Later", "Linked")

	s.Call("blender_open_file", args{"path": document, "confirm": true})
	s.Call("blender_restore_checkpoint", args{"name": "before restore", "confirm": true})
	s.objectsAre("Hero", "Later", "Linked")
	s.Call("blender_delete_checkpoint", args{"name": "before restore", "confirm": true})
	var listed struct{ Checkpoints []struct{ Name string } }
	s.Call("blender_list_checkpoints", nil).Into(&listed)
	if fmt.Sprint(listed) != "{[{blocking / v1} {before restore 1}]}" {
		s.t.Fatal(listed)
	}
}
