package realwork

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

var (
	files  = flag.String("files", "", "a folder of .blend files to put through the journey")
	frames = flag.String("frames", "", "a folder in which to keep the rendered frames")
)

func TestRiggedCharacter(t *testing.T) {
	each(t, func(d session) {
		d.Build("rig", d.folder())
		d.Run(`bpy.ops.wm.read_homefile()`)
		d.open(filepath.Join(d.folder(), "scene.blend"))
		d.Call("blender_get_object_info", args{"object_name": "Rig"}).Has(`"leg.L"`, "Idle")
		rest := d.render("rest")
		d.journey()
		if moved := differing(rest, d.render("posed")); moved < 0.02 {
			d.t.Errorf("the edit shows in only %.3f of the frame", moved)
		}
	})
}

func TestAwkwardScenes(t *testing.T) {
	all := func(d session) {
		// A version that has a window shares the scenes between it and headless. Those in a mode go to the window.
		version, inWindow := strings.CutSuffix(filepath.Base(d.t.Name()), "_window")
		for _, scene := range oracle.Scenes {
			if slices.Contains(windowed(), version) && inWindow != strings.HasSuffix(scene, " mode") && scene != "unkeyed poses" {
				continue
			}
			if !testing.Short() || scene == "unkeyed poses" {
				d.in(scene, session.journey)
			}
		}
	}
	each(t, all)
	inWindows(t, all)
}

func TestPublicFiles(t *testing.T) {
	if *files == "" {
		t.Skip("-files names no folder")
	}
	each(t, func(d session) {
		rig.Must(d.t, os.CopyFS(d.folder(), os.DirFS(*files)))
		found, _ := filepath.Glob(filepath.Join(d.folder(), "*.blend"))
		if len(found) == 0 {
			d.t.Fatalf("%s holds no .blend file", *files)
		}
		for _, file := range found {
			d.subtest(strings.TrimSuffix(filepath.Base(file), ".blend"), func(d session) {
				d.open(file)
				d.journey()
				d.render("posed")
			})
		}
	})
}

func (d session) open(path string) {
	d.t.Helper()
	d.Call("blender_open_file", args{"path": path, "confirm": true})
}

// journey does a day's jobs in the open document, and leaves the edited file open.
func (d session) journey() {
	start := d.Dump()
	document := strings.Trim(value(start, "filepath"), `"`)
	job := d.describe(start)
	d.same("describing", start)
	d.Call("blender_save_checkpoint", args{"name": "start", "confirm": true})
	d.same("saving a checkpoint", start)

	for _, steps := range job.attempts() {
		d.failFrom(start, steps...)
	}
	if !d.failFrom(start, job.steps...) {
		d.t.Error("the edit was refused")
	}
	d.edit(job.steps...)
	d.only("the edit", start, d.Dump(), job.changes...)
	d.Call("blender_undo_last_snapshot", nil).Has("Undid")
	d.same("undoing", start)

	d.edit(job.steps...)
	edited := d.Dump()
	restore := func() rig.Result { return d.Call("blender_restore_checkpoint", args{"name": "start", "confirm": true}) }
	wasOpened := strings.Contains(restore().Text, "was opened")
	d.only("restoring", start, d.Dump(), traces...)
	d.Call("blender_undo_last_snapshot", nil).Has("Undid")
	d.only("undoing the restore", edited, d.Dump(), unusedCurves...)
	if wasOpened {
		restore()
	} else {
		d.Call("blender_undo_last_snapshot", nil).Has("Undid")
	}

	// Blender's own save drops orphans and unkeyed poses, so the edited file is held against the artist's own save.
	theirs := document + " as it was.blend"
	d.Run(fmt.Sprintf(`bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)`, theirs))
	d.edit(job.steps...)
	edited = d.Dump()
	d.Call("blender_save_file", args{"confirm": true})
	d.same("saving", edited)
	d.open(theirs)
	start = d.Dump()
	d.open(document)
	d.only("the saved edit", start, d.Dump(), append(job.changes, "filepath")...)
	d.Run(fmt.Sprintf("scene = bpy.context.scene; scene.frame_set(%d); O = scene.objects\n%s", lastKey, job.proof))
}

// Blender gives a brush or a paint mode that has never had these curves their defaults, whenever it reads one.
var unusedCurves = []string{"*cavity_curve", "brushes[*].curve_random_"}

// traces are what a restore cannot put back, because Python cannot set them.
var traces = append([]string{
	// Blender notes which file each data-block was appended from.
	"*].library_weak_reference",
	// From 4.3 the texture brush must be picked again.
	"scenes[*].tool_settings.image_paint.brush: Brush",
}, unusedCurves...)

const lastKey = 12

// job is an edit that suits a document, the values that it may change, and Python that asserts its effect.
type job struct {
	subject        string
	steps, changes []string
	proof          string
}

func (d session) describe(dump string) (j job) {
	var scene struct{ Objects []struct{ Name, Type string } }
	d.Call("blender_get_scene_info", nil).Into(&scene)
	j.steps = []string{
		`{"op": "create", "type": "sphere", "name": "Added", "segments": 8, "size": 0.3, "location": [1, 0, 1], "collection": "Added"}`,
		fmt.Sprintf(`{"op": "keyframes", "target": "Added", "path": "location[2]", "keys": [[1, 1], [%d, 0.5]]}`, lastKey),
	}
	j.changes = []string{`*["Added`, `scenes[*].collection.children:`, `scenes[*].collection.collection_children[`, `scenes[*].layer_collection.children:`}
	j.proof = `assert O["Added"].matrix_world.translation.z == 0.5` + "\n"
	figure := ""
	for _, obj := range scene.Objects[:min(len(scene.Objects), 30)] {
		d.Call("blender_get_object_info", args{"object_name": obj.Name})
		if obj.Type == "MESH" && (j.subject == "" || obj.Name == "Subject") {
			j.subject = obj.Name
		} else if obj.Type == "ARMATURE" {
			figure = obj.Name
		}
	}
	if j.subject != "" {
		j.steps = append(j.steps, fmt.Sprintf(`{"op": "transform", "objects": %s, "move_by": [0.25, 0, 0]}`, quoted(j.subject)))
		j.changes = append(j.changes, "objects["+quoted(j.subject)+"].location:")
	}
	if figure != "" {
		j.animate(dump, figure)
	}
	return j
}

// animate poses one bone and keys another, by preference a leg.
func (j *job) animate(dump, figure string) {
	obj := "objects[" + quoted(figure) + "]"
	bones := regexp.MustCompile(`"(\\.|[^"])*"`).FindAllString(value(dump, obj+".pose.bones"), -1)
	if len(bones) == 0 {
		return
	}
	leg := max(0, slices.IndexFunc(bones, regexp.MustCompile(`leg|thigh`).MatchString))
	keyed, posed := "pose.bones["+bones[leg]+"]", "pose.bones["+bones[len(bones)-1]+"]"
	j.steps = append(j.steps,
		fmt.Sprintf(`{"op": "keyframes", "target": %s, "path": %s, "keys": [[1, [0, 0, 0]], [%d, [0, 0, 1.2]]]}`, quoted(figure), quoted(keyed+".rotation_euler"), lastKey),
		fmt.Sprintf(`{"op": "set", "target": %s, "props": {%s: 1.25}}`, quoted(figure), quoted(posed+".scale")))
	j.changes = append(j.changes, obj+"."+keyed+".rotation_", obj+"."+posed+".scale:", "actions[*"+keyed+".rotation_",
		"actions[*].groups["+bones[leg], "actions[*].groups:", "actions[*].fcurves:", "actions[*frame_range:", obj+".override_library.properties")
	if value(dump, obj+".animation_data.action") == "None" || value(dump, obj+".animation_data") == "None" {
		j.changes = append(j.changes, obj+".animation_data", `actions["`+figure+`Action`)
	} else if name, _, linked := strings.Cut(value(dump, obj+".animation_data.action"), `", "`); linked {
		j.changes = append(j.changes, obj+".animation_data.action", "actions["+strings.TrimPrefix(name, "Action "))
	}
	j.proof += fmt.Sprintf("assert abs(O[%s].%s.matrix_basis.to_euler().z - 1.2) < 1e-4\n", quoted(figure), keyed)
}

// attempts are edits to fail. A document may refuse any of their steps, which must change nothing either.
func (j job) attempts() [][]string {
	attempts := [][]string{
		{`{"op": "render", "frame": 15, "resolution": [64, 64]}`},
		{`{"op": "keyframes", "target": "Shot", "path": "lens", "keys": [[3, 20]]}`},
		{`{"op": "keyframes", "target": "scene", "path": "gravity", "keys": [[3, 2]]}`, `{"op": "world", "color": "#345"}`},
		{`{"op": "delete", "objects": "*"}`},
	}
	for _, step := range []string{
		`{"op": "keyframes", "target": %s, "path": "location", "keys": [[1, [1, 2, 3]], [9, [0, 0, 0]]], "repeat": true}`,
		`{"op": "keyframes", "target": %s, "path": "color", "keys": [[4, "#f00"]], "clear": true}`,
		`{"op": "driver", "target": %s, "path": "scale", "expression": "frame"}`,
		`{"op": "duplicate", "object": %s, "count": 2}`,
		`{"op": "transform", "objects": %s, "scale": 2, "apply": true}`,
		`{"op": "subdivide", "objects": %s}`,
		`{"op": "modifier", "objects": %s, "type": "BEVEL"}`,
		`{"op": "material", "name": "Tried", "objects": %s, "color": "#f00"}`,
		`{"op": "collection", "name": "Tried", "objects": %s}`,
		`{"op": "place", "objects": %s}`,
	} {
		if j.subject != "" {
			attempts = append(attempts, []string{fmt.Sprintf(step, quoted(j.subject))})
		}
	}
	return attempts
}

// render makes a final frame, through a new camera if the scene has none.
func (d session) render(name string) image.Image {
	if !strings.Contains(d.Dump(), `"].camera = Object`) {
		d.edit(`{"op": "create", "type": "camera", "location": [2, -4, 1.6], "look_at": [0, 0, 0.9]}`, `{"op": "create", "type": "sun_light", "rotation": [1, 0, 0.3]}`)
	}
	before, path := d.Dump(), filepath.Join(d.folder(), name+".png")
	d.Call("blender_render", args{"path": path, "engine": "cycles", "samples": 2, "width": 160, "height": 120, "frame_start": lastKey, "file_outputs": false, "confirm": true})
	d.same("rendering", before)
	written, _ := filepath.Glob(filepath.Join(d.folder(), name+"*.png"))
	if len(written) != 1 {
		d.t.Fatalf("the render wrote %q", written)
	}
	data, err := os.ReadFile(written[0])
	rig.Must(d.t, err)
	if *frames != "" {
		rig.Must(d.t, os.WriteFile(filepath.Join(*frames, strings.ReplaceAll(d.t.Name(), "/", " ")+" "+name+".png"), data, 0o600))
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	rig.Must(d.t, err)
	return picture
}

// differing is the share of pixels that plainly differ.
func differing(a, b image.Image) (share float64) {
	size := a.Bounds().Size()
	for i := range size.X * size.Y {
		_, one, _, _ := a.At(i%size.X, i/size.X).RGBA()
		_, other, _, _ := b.At(i%size.X, i/size.X).RGBA()
		if max(one, other)-min(one, other) > 0x3000 {
			share++
		}
	}
	return share / float64(size.X*size.Y)
}
