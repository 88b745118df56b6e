package main

import (
	"fmt"

	"patchbay/cmd/internal/rig"
)

// history measures what a safety copy adds, how soon a runaway is refused, and going back in large scenes.
func (b *bench) history() {
	b.scoped(b.smallEdits)
	b.scoped(func() {
		_, client, run := b.heavyBlender(0)
		run("methods.document.takes_copies = True")
		byHand := func() { run(`move(D.objects["Light"])`) }
		b.time("Small edit with its safety copy", overStdio, 21, byHand, func() { client.Call("blender_edit_scene", `{"steps":[`+moveCube+`]}`) })
		b.time("get_history", overStdio, 21, nil, func() { client.Call("get_history", nil) })
	})
	for _, objects := range []int{400, 4000} {
		b.scoped(func() { b.goingBack("objects", objects, "make_boxes(SIZE)") })
	}
	b.scoped(func() { b.goingBack("polygons", 2_000_000, "make_ground(SIZE)") })
}

func (b *bench) goingBack(unit string, size int, build string) {
	_, client, run := b.heavyBlender(size)
	run(build)
	name := func(work string) string { return fmt.Sprintf("%d %s: %s", size, unit, work) }
	edit := func() { client.Call("blender_edit_scene", `{"steps":[`+moveCube+`]}`) }
	b.time(name("undo"), overStdio, 3, edit, func() { client.Call("blender_undo_last_snapshot", nil) })
	times := make([]float64, 3)
	for i := range times {
		edit()
		_, err := fmt.Sscanf(run("timed(bpy.ops.ed.undo, False)"), "result: %g", &times[i])
		rig.Must(b, err)
	}
	b.median(name("undo"), direct, times)

	checkpoint := rig.Args{"name": "kept", "confirm": true}
	b.time(name("save a checkpoint"), overStdio, 3, nil, func() { client.Call("blender_save_checkpoint", checkpoint) })
	b.time(name("restore it, keeping the present"), overStdio, 3, nil, func() { client.Call("blender_restore_checkpoint", checkpoint) })
	b.time(name("restore it, keeping the present"), direct, 3, nil, func() {
		run("save_and_open()")
	})
}

// smallEdits measures what a rehearsal adds, and how soon a runaway is refused.
func (b *bench) smallEdits() {
	_, client, _ := b.heavyBlender(0)
	edit := func(steps string) func() {
		return func() { client.Call("blender_edit_scene", `{"steps":[`+steps+`]}`) }
	}
	remesh := `{"op":"modifier","objects":"Cube","type":"REMESH","props":{"mode":"BLOCKS","octree_depth":1}}`
	b.time("Small edit", overStdio, 21, pause, edit(moveCube))
	b.time("Small edit of a modifier", overStdio, 21, pause, edit(`{"op":"modifier","objects":"Cube","type":"BEVEL"}`))
	edit(remesh)()
	b.time("The same, rehearsed", overStdio, 21, pause, edit(remesh))
	for _, runaway := range [][2]string{
		{"Refusing by estimate", `{"op":"modifier","objects":"Cube","type":"REMESH","props":{"mode":"VOXEL","voxel_size":0.0005}}`},
		{"Refusing by rehearsal", `{"op":"nodes","target":"Cube","nodes":[{"name":"fine","type":"GeometryNodeMeshGrid",` +
			`"params":{"Vertices X":20000,"Vertices Y":20000}},{"name":"Group Output","in":{"Geometry":"fine"}}]}`},
	} {
		b.time(runaway[0], overStdio, 3, nil, func() { client.Refused("blender_edit_scene", `{"steps":[`+runaway[1]+`]}`, "could freeze") })
	}
}
