package realwork

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func TestRemovingAndTakingBack(t *testing.T) {
	if testing.Short() {
		t.Skip("starts a Blender of its own")
	}
	each(t, func(d session) {
		d.subtest("the artist's", asksAboutTheArtistsWork)
		d.subtest("its own", removesItsOwnWorkUnasked)
		d.subtest("no effect", refusesWhatDoesNothing)
		d.in("several scenes", sparesALinkedCopy)
		d.in("many kinds", keepsReferencesToAMesh)
		d.in("overridden data", refusesWhatAnOverrideForgets)
		d.in("unkeyed poses", keepsTheRedo)
	})
	inWindows(t, func(d session) { d.in("unkeyed poses", keepsTheRedo) })
}

func unconfirmed(steps ...string) string { return `{"steps": [` + strings.Join(steps, ",") + `]}` }

// asks checks the whole question.
func (d session) asks(consequence string, steps ...string) {
	d.t.Helper()
	if said := d.Call("blender_edit_scene", unconfirmed(steps...)).Text; !strings.Contains(said, "This would "+consequence+". If") {
		d.t.Errorf("%s\nwant: %s\n got: %s", steps, consequence, said)
	}
}

func (d session) unasked(steps ...string) {
	d.t.Helper()
	if said := d.Call("blender_edit_scene", unconfirmed(steps...)).Text; strings.Contains(said, "This would") {
		d.t.Errorf("%s asked: %s", steps, said)
	}
}

func asksAboutTheArtistsWork(d session) {
	d.Run(stage + `
box.modifiers.new("Round", "BEVEL")
box.constraints.new("LIMIT_SCALE").name = "Limit"
box.data.uv_layers.new(name="Atlas")
box.data.vertices.add(1)
add("Lid", None).parent = twin
twin.keyframe_insert("location", index=0, frame=3)`)
	before := d.Dump()
	for _, each := range [][2]string{
		{`{"op": "join", "objects": ["Tile", "T*"]}`, "merge away 1 object: Twin"},
		{`{"op": "delete", "objects": "Tw*"}`, "delete 2 objects: Lid, Twin"},
		{`{"op": "delete_faces", "objects": "Box", "faces": "all"}`, "delete faces of 1 mesh: Box (all, 6 of 6)"},
		{`{"op": "clean", "objects": "Box"}`, "clean away parts of 1 mesh: Box (1 vertices, 0 edges, 0 faces)"},
		{`{"op": "unwrap", "objects": "Box"}`, "replace 1 UV map: Atlas of Box"},
		{`{"op": "nodes", "target": "material:Wood", "clear": true}`, "remove 3 nodes: Grain of material:Wood, Material Output of material:Wood, Principled BSDF of material:Wood"},
		{`{"op": "modifier", "objects": "Box", "name": "Round", "remove": true}`, "remove 1 modifier: Round of Box"},
		{`{"op": "modifier", "objects": "Box", "name": "Round", "apply": true}`, "apply 1 modifier: Round of Box; replace the shape of 1 mesh: Box (by Round)"},
		{`{"op": "constraint", "objects": "Box", "name": "Limit", "remove": true}`, "remove 1 constraint: Limit of Box"},
		{`{"op": "boolean", "object": "Box", "cutters": "Tile"}`, "replace the shape of 1 mesh: Box (by Boolean)"},
		{`{"op": "keyframes", "target": "Twin", "path": "location", "clear": true}`, "clear keys of 1 curve: location[0] of Twin (frames: 3)"},
		{`{"op": "keyframes", "target": "Twin", "path": "location", "keys": [[3, 5], [4, 5]]}`, "replace keys of 1 curve: location[0] of Twin (frames: 3)"},
		{`{"op": "driver", "target": "Box", "path": "scale[0]", "expression": "2"}`, "replace 1 driver: scale[0] of Box"},
		{setOn("Box", `["power"]`, "null"), `remove 1 custom property: ["power"] of Box`},
		// A copy that takes the mesh's place is still the artist's.
		{`{"op": "transform", "objects": "Tile", "apply": true}, {"op": "delete_faces", "objects": "Tile", "faces": "top"}, {"op": "delete", "objects": "Lid"}`,
			"delete 1 object: Lid; delete faces of 1 mesh: Tile (top, 1 of 6)"},
	} {
		d.asks(each[1], each[0])
	}
	d.same("asking", before)
	d.unasked(`{"op": "clean", "objects": "Tile"}`, `{"op": "keyframes", "target": "Twin", "path": "location[0]", "keys": [[9, 1]]}`)
}

func removesItsOwnWorkUnasked(d session) {
	d.Run(stage)
	cut := func(name string) string { return `{"op": "delete_faces", "objects": "` + name + `", "faces": [0]}` }
	const (
		rekey   = `{"op": "keyframes", "target": "A", "path": "location[0]", "keys": [[1, 2]], "clear": true}`
		unbevel = `{"op": "modifier", "objects": "Tile", "type": "BEVEL", "remove": true}`
		bevel   = `{"op": "modifier", "objects": "Tile", "type": "BEVEL"}`
	)
	d.Call("blender_create_objects", `{"objects": [{"type": "cube", "name": "A"}, {"type": "cube", "name": "B"}, {"type": "cube", "name": "C"}]}`)
	d.unasked(rekey, bevel, `{"op": "nodes", "target": "material:Wood", "nodes": [{"name": "Mine", "type": "ShaderNodeInvert"}]}`, setOn("B", "name", `"Bee"`))
	d.unasked(rekey, unbevel, `{"op": "nodes", "target": "material:Wood", "remove": ["Mine"]}`, `{"op": "join", "objects": ["C", "Bee"]}`)
	d.unasked(cut("A"), cut("C"), bevel)
	d.asks("delete 1 object: C", `{"op": "delete", "objects": "C"}`)
	d.artist.Call("blender_edit_scene", unconfirmed(cut("C"))).Has("This would delete faces")

	// The artist moves one thing, and works on two others.
	d.artist.Call("blender_execute_code", args{"code": `O = bpy.data.objects
O["Tile"].location.x = 1
O["C"].data.vertices[0].co.x = 3; O["C"].data.update()
O["A"].keyframe_insert("location", index=0, frame=5)`})
	d.asks("delete faces of 1 mesh: C (1 of 11)", cut("C"))
	d.asks("clear keys of 1 curve: location[0] of A (frames: 1, 5)", rekey)
	d.unasked(unbevel, cut("A"))

	// Undo brings the artist's mesh back under a name that was the client's.
	d.edit(`{"op": "delete", "objects": "Box"}`)
	d.edit(`{"op": "create", "type": "cube", "name": "Box"}`)
	d.Call("blender_undo_last_snapshot", nil)
	d.Call("blender_undo_last_snapshot", nil)
	d.asks("delete faces of 1 mesh: Box (1 of 6)", cut("Box"))
}

func refusesWhatDoesNothing(d session) {
	d.Run(stage + `box.data.uv_layers.new(name="Atlas"); bpy.context.view_layer.lightgroups.add(name="Key")`)
	const uvNode = `{"op": "nodes", "target": "material:Wood", "nodes": [{"name": "uv", "type": "ShaderNodeUVMap", "params": {"uv_map": %q}}]}`
	before := d.Dump()
	for step, says := range map[string]string{
		`{"op": "constraint", "objects": "Tile", "type": "IK", "target": "Box"}`:                   "only bones",
		`{"op": "constraint", "objects": "Tile", "type": "FOLLOW_PATH", "target": "Box"}`:          "would do nothing",
		`{"op": "modifier", "objects": "Tile", "type": "LATTICE", "apply": true}`:                  "until it has its object",
		`{"op": "modifier", "objects": "Box", "type": "UV_WARP", "props": {"uv_layer": "Atlass"}}`: "Nearest: Atlas",
		setOn("Box", "lightgroup", `"Kee"`):                                                        "Nearest: Key",
		fmt.Sprintf(uvNode, "Atlass"):                                                              "Nearest: Atlas",
	} {
		d.Refused("blender_edit_scene", batch(step), says)
	}
	d.same("refusing", before)
	d.quietly(setOn("Box", "lightgroup", `"Key"`), fmt.Sprintf(uvNode, "Atlas"))
	d.edit(`{"op": "modifier", "objects": "Tile", "type": "SHRINKWRAP"}`).Has("does nothing until it has its target")
	d.quietly(`{"op": "constraint", "objects": "Twin", "type": "COPY_LOCATION", "target": "Rig"}`)
	d.edit(`{"op": "transform", "objects": "Twin", "move_by": [1, 0, 0]}`).Has("location of Twin does not show")
}

func sparesALinkedCopy(d session) {
	const holds = `assert sorted(bpy.data.scenes[%q].objects.keys()) == [%s], bpy.data.scenes[%[1]q].objects.keys()`
	for _, each := range []struct{ tool, arguments, left string }{
		{"blender_clear_scene", `{"confirm": true}`, ""},
		{"blender_delete_objects", `{"object_names": ["Subject"], "confirm": true}`, `"Shot", "Sun"`},
		{"blender_edit_scene", batch(`{"op": "collection", "name": "Mine", "objects": "Subject"}`), `"Shot", "Subject", "Sun"`},
	} {
		before := d.Dump()
		d.Call(each.tool, each.arguments)
		d.Run(fmt.Sprintf(holds, "Scene", each.left))
		d.only(each.tool, before, d.Dump(), `scenes["Scene"]`, `collections["Mine"]`, `collections["Props.001"]`, "*].users:")
		d.Call("blender_undo_last_snapshot", nil)
		d.same("undoing "+each.tool, before)
	}
}

func keepsReferencesToAMesh(d session) {
	before := d.Dump()
	d.edit(`{"op": "transform", "objects": "Subject", "scale": 2, "apply": true}`)
	d.edit(`{"op": "modifier", "objects": "Subject", "type": "TRIANGULATE", "apply": true}`)
	d.only("applying", before, d.Dump(), `meshes["Subject"].vertices`, `meshes["Subject"].edges`, `meshes["Subject"].loops`,
		`meshes["Subject"].polygons`, `meshes["Subject"].attributes`, `meshes["Subject"].uv_layers`, `meshes["Subject"].texspace_`)
}

func refusesWhatAnOverrideForgets(d session) {
	before := d.Dump()
	for _, step := range []string{
		`{"op": "extrude", "objects": "Subject", "distance": 1}`,
		`{"op": "modifier", "objects": "Subject", "name": "Theirs", "remove": true}`,
		`{"op": "nodes", "target": "material:Paint", "nodes": [{"name": "n", "type": "ShaderNodeInvert"}]}`,
		setOn("Subject", "data.vertices[0].co", "[1, 2, 3]"),
		setOn("Subject", `["fixed"]`, "2"),
	} {
		d.Refused("blender_edit_scene", batch(step), "library")
	}
	d.same("refusing", before)
	d.quietly(setOn("Subject", "location", "[1, 2, 3]"), `{"op": "modifier", "objects": "Subject", "type": "WAVE"}`)
}

// undoAsArtist undoes between calls, where there is a window to do it in.
func (d session) undoAsArtist() {
	if !strings.HasSuffix(path.Dir(d.t.Name()), "window") {
		d.Call("blender_undo_last_snapshot", nil)
		return
	}
	before := d.Dump()
	d.Run(`def undo():
    ` + inWindow + `bpy.ops.ed.undo()
bpy.app.timers.register(undo)`)
	rig.Eventually(d.t, "the undo", func() bool { return d.Dump() != before })
}

func keepsTheRedo(d session) {
	d.edit(`{"op": "create", "type": "empty", "name": "Undone"}`)
	d.undoAsArtist()
	undone := d.Dump()
	d.Refused("blender_edit_scene", batch(`{"op": "render", "frame": 3, "engine": "CYCLES"}`,
		`{"op": "transform", "objects": "Skin", "apply": true}`, failing), "Step 3", "Nothing was changed")
	d.same("failing", undone)
	d.asks("delete 1 object: Subject", `{"op": "delete", "objects": "Subject"}`)
	d.Run(inWindow + `bpy.ops.ed.redo()
assert "Undone" in bpy.data.objects`)

	// Only undo takes back a lamp's first nodes. From 5.0 it always has them.
	const firstNodes = `{"op": "nodes", "target": "Sun", "nodes": [{"name": "n", "type": "ShaderNodeBlackbody"}]}`
	d.fail(firstNodes)
	d.edit(`{"op": "create", "type": "empty"}`)
	d.undoAsArtist()
	before := d.Dump()
	says := "Nothing was changed"
	if value(before, `lights["Sun"].node_tree`) == "None" {
		says = "can no longer be redone"
	}
	d.Refused("blender_edit_scene", batch(firstNodes, `{"op": "transform", "objects": "Nobody"}`), "Step 2", "Nothing was changed")
	d.Refused("blender_edit_scene", batch(firstNodes, failing), says)
	d.same("failing with a step to redo", before)
}
