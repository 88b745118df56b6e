package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchbay/cmd/internal/rig"
)

//go:embed heavy.py
var heavyScripts string

const direct = "Direct"

// heavyRow is one piece of work, as a call and as an expression over heavy.py. SIZE in a script is the scene's.
type heavyRow struct {
	name, tool string
	arguments  any
	script     string
	// prepare comes before each run of either.
	prepare string
	once    bool
}

func editRow(name, steps, script string) heavyRow {
	return heavyRow{name: name, tool: "blender_edit_scene", arguments: `{"steps":[` + steps + `]}`, script: script}
}

func (row heavyRow) after(prepare string) heavyRow { row.prepare = prepare; return row }
func (row heavyRow) slow() heavyRow                { row.once = true; return row }

const moveCube = `{"op":"transform","objects":"Cube","move_by":[0,0,0.01]}`

var commonRows = []heavyRow{
	editRow("move one object", moveCube, `move(D.objects["Cube"])`),
	editRow("place one object", `{"op":"place","objects":"Cube"}`, "drop()").after(`D.objects["Cube"].location.z = 5; drop()`),
	{name: "overview", tool: "blender_get_scene_info", script: "overview()"},
	editRow("create one object", `{"op":"create","type":"cube","location":[-9,-9,9]}`, "C.scene.collection.objects.link(D.objects.new('New', None))").slow(),
}

var groundRows = []heavyRow{
	editRow("aim at the ground", `{"op":"transform","objects":"Camera","look_at":"Ground"}`, "aim()"),
	editRow("scatter 100", `{"op":"scatter","object":"Cube","on":"Ground","count":100}`, "scatter(100)").slow(),
	editRow("give one face a material", `{"op":"material","name":"Paint","objects":"Ground","faces":[5]}`, "paint_face()").slow(),
	editRow("project UVs", `{"op":"unwrap","objects":"Ground","method":"cube"}`, "project_cube()").slow(),
	editRow("extrude one face", `{"op":"extrude","objects":"Ground","faces":[9],"distance":1}`, "reshape(extrude)").slow(),
}

func boxRows(count int) []heavyRow {
	return []heavyRow{
		editRow("move all", `{"op":"transform","objects":"Box*","move_by":[0,0,0.01]}`, "move(*boxes())"),
		editRow("set a property of all", `{"op":"set","objects":"Box*","props":{"color":[1,0,0,1]}}`, "colour(boxes())").slow(),
		{name: "clear", tool: "blender_clear_scene", arguments: rig.Args{"confirm": true}, script: "clear()", prepare: "len(D.objects) or make_boxes(SIZE)", once: true},
		{name: "create all", tool: "blender_create_objects", arguments: cubes(count), script: "make_boxes(SIZE)", prepare: "clear()", once: true},
	}
}

// heavy measures edits and looks in large scenes, and in a tenth of each.
func (b *bench) heavy() {
	for _, share := range []int{10, 1} {
		if share == 1 && b.onlyTenth {
			break
		}
		polygons, objects := 2_000_000/share, 20_000/share
		b.scoped(func() { b.heavyScene("polygons", polygons, "make_ground(SIZE)", groundRows) })
		b.scoped(func() { b.heavyScene("objects", objects, "make_boxes(SIZE)", boxRows(objects)) })
	}
}

// heavyBlender opens a window, and returns it with its client and a way to evaluate an expression over heavy.py.
func (b *bench) heavyBlender(size int) (*rig.Process, *rig.Client, func(string) string) {
	r := rig.New(b)
	r.Run("profile", "raw-python")
	blender, _ := r.OpenBlender(b.blender, "--window-geometry", "0", "0", "400", "300")
	client, folder := r.Client(), filepath.Dir(r.Write(filepath.Join(r.UserHome, "heavy.py"), heavyScripts))
	run := func(code string) string {
		code = fmt.Sprintf("import sys; sys.path.append(%q); from heavy import *; SIZE = %d\n%s", folder, size, code)
		return client.Call("blender_execute_code", rig.Args{"code": code, "validate_scene": false}).Text
	}
	run("begin()")
	return blender, client, run
}

func (b *bench) heavyScene(unit string, size int, build string, rows []heavyRow) {
	blender, client, run := b.heavyBlender(size)
	run(build)
	for _, row := range slices.Concat(commonRows, rows) {
		name, runs := fmt.Sprintf("%d %s: %s", size, unit, row.name), 5
		if row.once {
			runs = 1
		}
		prepare := func() {
			run(row.prepare)
			time.Sleep(100 * time.Millisecond)
		}
		ours, times := make([]float64, runs), make([]float64, runs)
		for i := range times {
			prepare()
			before := b.processorTime(blender.Pid)
			client.Call(row.tool, row.arguments)
			ours[i] = b.processorTime(blender.Pid) - before
			prepare()
			isEdit := map[bool]string{true: "True", false: "False"}[row.arguments != nil]
			_, err := fmt.Sscanf(run(fmt.Sprintf("timed(lambda: %s, %s)", row.script, isEdit)), "result: %g", &times[i])
			rig.Must(b, err)
		}
		b.median(name, overStdio, ours)
		b.median(name, direct, times)
	}
}

// processorTime is the milliseconds that a process has run for, in all its threads. Other work hardly changes it.
func (b *bench) processorTime(pid int) (total float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var nanoseconds float64
		text, err := os.ReadFile(thread)
		rig.Must(b, err)
		_, err = fmt.Sscan(string(text), &nanoseconds)
		rig.Must(b, err)
		total += nanoseconds / 1e6
	}
	return total
}
