package blender

import (
	"bytes"
	"image"
	"maps"
	"os"
	"slices"
	"strings"

	"patchbay/cmd/internal/rig"
)

const redAndBlue = `
box("Red", (-1.2, 0, 0), color=(1, 0, 0)).select_set(True)
box("Blau ü", (1.2, 0, 0), color=(0, 0, 1))
box("Behind", (-1.5, 2, 0), (0.3, 0.3, 0.3))
camera()
`

const sceneState = `
s, r = bpy.context.scene, bpy.context.scene.render
[len(x) for x in (bpy.data.objects, bpy.data.cameras, bpy.data.lights, bpy.data.worlds, bpy.data.scenes, bpy.data.images)] + [
 s.camera.name, list(s.camera.location), [o.name for o in s.objects if o.select_get()], r.engine, r.resolution_x, r.filepath,
 r.image_settings.file_format, s.frame_current, s.frame_end, bpy.data.is_dirty, bpy.data.filepath]`

func takesScreenshots(s *studio) {
	if s.mode == headless {
		s.Refused("blender_get_viewport_screenshot", nil, "needs an application with a window")
		return
	}
	s.python(`box("Red", size=(4, 4, 4), color=(1, 0, 0)).active_material.diffuse_color = (1, 0, 0, 1)`)
	picture := s.Call("blender_get_viewport_screenshot", args{"max_size": 200}).Picture()
	share, _ := coverage(picture, reddish)
	s.within("red", share, 0.02, 0.9)
	s.within("width", float64(picture.Bounds().Dx()), 200, 200)
}

func takesPreviews(s *studio) {
	s.Refused("blender_render_from_camera", nil, "no camera")
	s.python(redAndBlue)
	before := s.value(sceneState)

	shot := s.Call("blender_render_from_camera", args{"max_size": 96}).Has("lit for this picture only", "96×54")
	share, across := coverage(shot.Picture(), reddish)
	s.within("red", share, 0.04, 0.1)
	s.within("red's place", across, 0.25, 0.33)
	_, across = coverage(shot.Picture(), bluish)
	s.within("blue's place", across, 0.67, 0.75)

	labelled := s.Call("blender_render_from_camera", args{"max_size": 96, "mode": "annotated"}).Has("Red", "Blau ü")
	if strings.Contains(labelled.Text, "Behind") || bytes.Equal(labelled.Images[0], shot.Images[0]) {
		s.t.Fatalf("want labels drawn, and only for what can be seen: %s", labelled.Text)
	}
	s.Refused("blender_render_from_camera", args{"camera_name": "Shoot"}, "Nearest: Shot")

	// A vast floor must not shrink the rest to specks, and a light of the scene's own is respected.
	s.python(`box("Floor", (0, 0, -1), (500, 500, 1)); D.lights.new("Sun", "SUN").energy = 3; add("Sun", D.lights["Sun"]).rotation_euler = (0.6, 0, 0)`)
	overview := s.Call("blender_observe_scene_global", args{"max_size": 256}).Has("Four views")
	share, _ = coverage(overview.Picture(), reddish)
	s.within("red in the overview", share, 0.02, 0.2)
	if strings.Contains(overview.Text, "lit for") {
		s.t.Fatal(overview.Text)
	}
	s.artist.Call("blender_undo_last_snapshot", nil).Has("Undid")
	s.expect(sceneState, before)
}

func movesTheWorkCamera(s *studio) {
	s.Call("blender_observe_scene_global", args{"max_size": 64}).Has("no visible geometry")
	s.python(redAndBlue)
	red := func(tool string, arguments args) (share, across float64) {
		arguments["max_size"] = 64
		return coverage(s.Call(tool, arguments).Picture(), reddish)
	}
	near, across := red("blender_render_from_objects", args{"object_names": []string{"Red"}, "azimuth": 0, "elevation": 0})
	s.within("a framed cube", near, 0.5, 0.65)
	s.within("its place", across, 0.47, 0.52)
	far, _ := red("blender_camera_act", args{"action": "zoom", "direction": "out", "step_scale": 2})
	s.within("zoomed out", far, 0.08, 0.2)
	s.Call("blender_camera_act", args{"action": "move", "direction": "right", "max_size": 32}).Has("azimuth 20, elevation 0")
	s.Refused("blender_camera_act", args{"action": "move", "direction": "in"}, "left, right, up or down")

	_, across = red("blender_camera_set_pose", args{"location": []int{0, 8, 0}, "rotation_euler": []float64{1.5708, 0, 3.1416}})
	s.within("red from behind", across, 0.65, 0.76)
	s.Call("blender_camera_act", args{"action": "move", "direction": "up", "max_size": 32}).Has("180, elevation 20")

	hidden := args{"object_names": []string{"Behind"}, "azimuth": 5, "elevation": 0, "focal_length": 400, "max_size": 32}
	s.Call("blender_render_from_objects", hidden).Has("behind something")
	hidden["isolate"] = true
	share, _ := red("blender_render_from_objects", hidden)
	s.within("red when isolated", share, 0, 0)
	s.Call("blender_camera_observe", args{"object_names": []string{"Red"}, "max_size": 64}).Has("Four views", "[-1.7 -0.5 -0.5]")
	s.Refused("blender_render_from_objects", args{"object_names": []string{"Rde"}}, "Nearest: Red")
	s.Refused("blender_render_from_objects", args{"object_names": []string{"Shot"}}, "no geometry")
	s.Refused("blender_camera_observe", args{"focal_length": "long"}, "telephoto")

	s.python(`kit = D.collections.new("Kit"); part = box("Part", color=(1, 0, 0)); kit.objects.link(part); C.scene.collection.objects.unlink(part)
copy = add("Copy", None, (50, 0, 0)); copy.instance_type, copy.instance_collection = "COLLECTION", kit`)
	s.Call("blender_render_from_objects", args{"object_names": []string{"Copy"}, "mode": "annotated", "max_size": 32}).Has("In view: 1 Copy")
}

func quickRender(path string, more args) args {
	all := args{"path": path, "engine": "cycles", "samples": 1, "width": 48, "confirm": true}
	maps.Copy(all, more)
	return all
}

const movingRed = redAndBlue + `
add("Sun", D.lights.new("Sun", "SUN")).rotation_euler = (1.2, 0, 0); D.lights["Sun"].energy = 3
red = D.objects["Red"]; red.keyframe_insert("location", frame=1); red.location.x = 0; red.keyframe_insert("location", frame=3)
C.scene.frame_end = 3; C.scene.frame_set(1)`

func renders(s *studio) {
	s.python(movingRed)
	before := s.value(sceneState)
	s.Call("blender_render", args{"path": s.output("shot.png"), "animation": true}).Has("Nothing was changed", "frames 1 to 3", "shot_0001.png")
	s.Refused("blender_render", quickRender(s.rig.UserHome+"/shot.png", nil), "outside the folders")
	s.Refused("blender_render", quickRender("shot.gif", nil), "use .png")

	s.Call("blender_render", quickRender(s.output("shot.png"), args{"animation": true})).Has(`"count":3`, `"size":[48,27]`).Picture()
	for name, want := range map[string]float64{"shot_0001.png": 0.28, "shot_0003.png": 0.49} {
		content, err := os.ReadFile(s.output(name))
		rig.Must(s.t, err)
		picture, _, err := image.Decode(bytes.NewReader(content))
		rig.Must(s.t, err)
		_, across := coverage(picture, reddish)
		s.within(name, across, want-0.04, want+0.04)
	}
	s.Call("blender_render", args{"path": s.output("shot_####.png"), "frame_start": 2}).Has("replacing 1")

	long := s.Try("blender_render", quickRender(s.output("long.png"), args{"frame_end": 5000}))
	rig.Eventually(s.t, "progress", func() bool {
		return strings.Contains(s.Try("get_job", args{"job_id": long.JobID(), "wait_seconds": 0}).Text, "of 5000")
	})
	s.expect(sceneState, before) // Blender answers meanwhile.
	s.Call("cancel_job", args{"job_id": long.JobID()}).Has("cancelled")
	written, _ := os.ReadDir(s.output(""))
	s.Call("blender_render_from_camera", args{"max_size": 32})
	if later, _ := os.ReadDir(s.output("")); len(later) != len(written) {
		s.t.Fatal("the render went on after it was cancelled")
	}
}

func rendersLayersAndMovies(s *studio) {
	s.python(movingRed)
	s.Call("blender_render", quickRender(s.output("beauty.##.exr"), args{"frame_end": 2, "passes": []string{"depth", "normal", "vector"}})).Picture()
	layers, err := os.ReadFile(s.output("beauty.02.exr"))
	rig.Must(s.t, err)
	if slices.ContainsFunc([]string{"Combined.R", "Depth.Z", "Normal.X", "Vector.X"}, func(channel string) bool { return !bytes.Contains(layers, []byte(channel)) }) {
		s.t.Fatal("the EXR lacks a pass")
	}
	s.Call("blender_render", quickRender(s.output("turn.mp4"), nil)).Has(`"count":1`)
	if movie, _ := os.ReadFile(s.output("turn.mp4")); !bytes.Contains(movie, []byte("avc1")) {
		s.t.Fatal("want an H.264 movie")
	}
}

// reportsSamples waits for progress inside the one frame of a render that would take hours.
func reportsSamples(s *studio) {
	s.python(movingRed + `; scene.cycles.use_adaptive_sampling = False`)
	job := args{"job_id": s.Try("blender_render", quickRender(s.output("slow.png"), args{"samples": 65536, "width": 160})).JobID()}
	defer s.Call("cancel_job", job)
	rig.Eventually(s.t, "some samples", func() bool {
		var state struct{ Progress float64 }
		s.Try("get_job", args{"job_id": job["job_id"], "wait_seconds": 0}).Into(&state)
		return state.Progress > 0 && state.Progress < 1
	})
}
