package rights

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

// A longWork writes into a folder until it is stopped.
type longWork struct {
	host, tool string
	arguments  func(folder string) rig.Args
	// skip leaves out the first ways to lose a right, where starting the work is slow.
	skip int
	// idle reports, once the work has ended, that the host writes no more.
	idle func(artist *rig.Client, folder string) bool
}

func filesIn(folder string) int {
	files, _ := os.ReadDir(folder)
	return len(files)
}

// stopsWhenRightsFall starts the work under each right in turn, and takes that right away.
func (w longWork) stopsWhenRightsFall(t *testing.T, r *rig.Rig) {
	top := filepath.Join(r.UserHome, "renders")
	allowed := fmt.Sprintf(`"allowed_folders": [%q]`, top)
	settings := func(text string) func() { return func() { r.Settings("{" + text + "}") } }
	tokens := filepath.Join(r.Home, "tokens.json")
	watcher, token := r.Client(), ""
	for i, fall := range []struct {
		why  string
		take func()
	}{
		{"limits it to read-only", func() { r.Write(tokens, strings.ReplaceAll(read(t, tokens), `"safe"`, `"read-only"`)) }},
		{"tools are off", settings(allowed + fmt.Sprintf(`, "hosts": {%q: false}`, w.host))},
		{w.tool + " is switched off", settings(allowed + fmt.Sprintf(`, "disabled": [%q]`, w.tool))},
		{"wants to confirm", settings(allowed + `, "ask_before_confirm": true`)},
		{"Patchbay is set to read-only", func() { r.Run("profile", "read-only") }},
		{"token was revoked", func() { r.Run("token", "revoke", token) }},
		{"no longer in an allowed folder", settings("")},
	}[w.skip:] {
		settings(allowed)()
		token = fmt.Sprint(i)
		folder := filepath.Join(top, token)
		client := r.HTTPClient(r.Status().MCPURL, r.Run("token", "create", token, "--profile", "safe"))
		arguments := w.arguments(folder)
		started := make(chan rig.Result, 1)
		go func() { started <- client.Try(w.tool, arguments) }()
		rig.Eventually(t, "the first file", func() bool { return filesIn(folder) > 0 })
		fall.take()
		// A revoked client gets no answer to its open request.
		if result := watcher.Finish(<-started); !strings.Contains(fall.why, "revoked") || result.Status != "" {
			result.Has("Stopped", fall.why)
		}
		settings(`"profile": "raw-python"`)()
		if !w.idle(watcher, folder) {
			t.Fatalf("it went on after: %s", fall.why)
		}
	}
}

func openNuke(t *testing.T) (*rig.Rig, *rig.Client, longWork) {
	r := rig.New(t)
	r.Run("profile", "raw-python")
	r.Simulate("nuke")
	artist := r.Client()
	artist.Call("nuke_execute_python", rig.Args{"confirm": true, "code": `
import time
nuke.nodes.Write(name="out").setInput(0, nuke.nodes.Constant())
nuke.root()["format"].setValue(nuke.addFormat("8 8 tiny"))
nuke.addAfterFrameRender(lambda: time.sleep(0.02))`})
	return r, artist, longWork{
		host: "nuke", tool: "nuke_render_frames",
		arguments: func(folder string) rig.Args {
			artist.Call("nuke_modify_node", rig.Args{"node_name": "out", "knobs": rig.Args{"file": folder + "/#.png"}})
			return rig.Args{"write_node": "out", "first_frame": 1, "last_frame": 9000, "confirm": true, "background": true}
		},
		idle: func(artist *rig.Client, folder string) bool {
			return strings.Contains(artist.Call("nuke_execute_python", `{"code": "nuke.executing()", "confirm": true}`).Text, "false") && filesIn(folder) < 9000
		},
	}
}

func TestANukeRenderStopsWhenRightsFall(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r, _, render := openNuke(t)
	render.stopsWhenRightsFall(t, r)
}

func TestARenderOutlastsChangesThatStillAdmitIt(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r, artist, render := openNuke(t)
	folder := filepath.Join(r.UserHome, "renders", "a")
	r.Settings(`{"profile": "raw-python", "allowed_folders": ["~/renders/a"], "custom_shaders": true}`)
	job := rig.Args{"job_id": artist.Try(render.tool, render.arguments(folder)).JobID(), "wait_seconds": 0.5}
	rig.Eventually(t, "the first frame", func() bool { return filesIn(folder) > 0 })
	r.Settings(`{"allowed_folders": ["~/renders"], "disabled": ["nuke_delete_node"], "hosts": {"blender": false}}`)
	artist.Try("get_job", job).Is("running")
	delete(job, "wait_seconds")
	r.Client("--profile", "read-only").Refused("cancel_job", job, "only its own")
	artist.Call("cancel_job", job)
}

func TestATouchDesignerRecordingStopsWhenRightsFall(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Simulate("touchdesigner")
	r.Client().Call("td_create_node", `{"type": "noiseTOP"}`)
	longWork{
		host: "touchdesigner", tool: "td_record_movie",
		arguments: func(folder string) rig.Args {
			return rig.Args{"node_path": "/project1/noise1", "file": folder + "/take.mov", "seconds": 600, "confirm": true}
		},
		idle: func(artist *rig.Client, _ string) bool {
			rig.Eventually(t, "the recorder to go", func() bool {
				return !strings.Contains(artist.Call("td_execute_python_script", `{"script": "result = [o.OPType for o in op('/project1').children]"}`).Text, "moviefileout")
			})
			return true
		},
	}.stopsWhenRightsFall(t, r)
}

func openBlender(t *testing.T) (*rig.Rig, *rig.Client) {
	rig.Slow(t)
	r := rig.New(t)
	r.OfferBlender(rig.NewestBlender)
	r.Serve()
	client := r.Client()
	client.Call("blender_launch_headless", nil)
	client.Call("blender_create_objects", `{"objects": [{"type": "cube", "name": "Box"}, {"type": "camera", "name": "Eye", "location": [0, 0, 9]}]}`)
	return r, client
}

func longRender(folder string) rig.Args {
	return rig.Args{"path": folder + "/a.png", "camera_name": "Eye", "frame_end": 999, "engine": "cycles", "samples": 1, "width": 8, "height": 8, "confirm": true}
}

func TestABlenderRenderStopsWhenRightsFall(t *testing.T) {
	t.Parallel()
	r, artist := openBlender(t)
	render := longWork{
		host: "blender", tool: "blender_render", skip: 4,
		arguments: longRender,
		idle: func(artist *rig.Client, folder string) bool {
			written := filesIn(folder)
			artist.Call("blender_execute_code", `{"code": "import time; time.sleep(0.5)"}`)
			return filesIn(folder) == written
		},
	}
	render.stopsWhenRightsFall(t, r)

	// Blender's main thread is held from before the folder is removed until after the render must have stopped.
	r.Settings(`{"profile": "raw-python", "allowed_folders": ["~/renders"]}`)
	folder := filepath.Join(r.UserHome, "renders", "busy")
	artist.Try(render.tool, render.arguments(folder)).Is("running")
	rig.Eventually(t, "the first frame", func() bool { return filesIn(folder) > 0 })
	artist.Call("blender_execute_code", rig.Args{"code": fmt.Sprintf(`
import os, pathlib, time
from patchbay_bridge.blender import background
(task,) = background._running.values()
pathlib.Path(%q).write_text('{"profile": "raw-python"}')
while task.worker.alive and "result" not in task.worker.report:
    time.sleep(0.05)
result = task.worker.alive`, filepath.Join(r.Home, "settings.json"))}).Has("result: false")
}

func TestWorkStopsWithTheRightToItsCode(t *testing.T) {
	t.Parallel()
	r, artist := openBlender(t)
	const rawPython = `{"profile": "raw-python"}`
	r.Settings(rawPython)
	artist.Call("blender_execute_code", rig.Args{"code": `
import bpy, os
bpy.context.scene.render.use_freestyle = True
bpy.context.view_layer.freestyle_settings.mode = "SCRIPT"
os.makedirs(os.path.expanduser("~/shot"))
bpy.ops.wm.save_as_mainfile(filepath=os.path.expanduser("~/shot/a.blend"))`})
	for i, change := range []struct{ before, after, why string }{
		{`{"trusted_folders": ["~/shot"]}`, `{}`, "no longer in a trusted folder"},
		{rawPython, `{}`, "its profile is now safe"},
	} {
		r.Settings(change.before)
		folder := filepath.Join(r.Home, "output", fmt.Sprint(i))
		job := artist.Try("blender_render", longRender(folder)).Is("running")
		rig.Eventually(t, "the first frame", func() bool { return filesIn(folder) > 0 })
		r.Settings(change.after)
		artist.Try("get_job", rig.Args{"job_id": job.JobID()}).Has("Stopped", change.why)
	}

	r.Settings(rawPython)
	artist.Refused("blender_execute_code", rig.Args{"code": fmt.Sprintf(`
import pathlib, time
pathlib.Path(%q).write_text('{"profile": "raw-python", "ask_before_python": true}')
for _ in range(600):
    time.sleep(0.05)`, filepath.Join(r.Home, "settings.json"))}, "Stopped", "asked first")
}

func TestARevokedTokensCodeCannotBeApproved(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Settings(`{"profile": "raw-python", "ask_before_python": true}`)
	r.Simulate("touchdesigner")
	artist, client := browse.SignIn(t, r), r.HTTPClient(r.Status().MCPURL, r.Run("token", "create", "intern"))
	go client.Try("td_execute_python_script", `{"script": "unread_code = 1"}`)
	artist.Await("/security", "unread_code")
	r.Run("token", "revoke", "intern")
	rig.Eventually(t, "the card to go", func() bool { return !artist.Get("/security").Holds("unread_code") })
	artist.Await("/activity", "token was revoked")
}
