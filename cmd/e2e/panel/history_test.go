package panel

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

func TestGoingBackAndRecoveringFromThePanelAndTheTray(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	j := &journey{T: t, r: rig.New(t)}
	j.tray = menuOf(t, j.r.StartBus(), j.r.Start(j.r.Patchbay("--background")))
	j.tray.shows("Quit")
	j.browser = browse.Chromium(t, j.r)
	window, _ := j.r.OpenBlender("3.4", "--window-geometry", "0", "0", "640", "400")
	j.client = j.r.Client()
	edit := func(steps string) { j.client.Call("blender_edit_scene", `{"steps": [`+steps+`]}`) }
	holds := func(name string) bool {
		return strings.Contains(j.client.Call("blender_get_scene_info", nil).Text, `"name":"`+name+`"`)
	}
	document := filepath.Join(j.r.Home, "output", "<shot> 10.blend")
	j.client.Call("blender_save_file", rig.Args{"path": document})
	saved, _ := os.ReadFile(document)

	edit(`{"op": "create", "type": "cone", "name": "Spire", "location": [2, 0, 0]}`)
	j.client.Call("blender_save_checkpoint", rig.Args{"name": "blocking"})
	edit(`{"op": "transform", "objects": "*", "move_by": [0, 0, 1]}`)
	j.client.Call("blender_get_viewport_screenshot", nil)
	edit(`{"op": "create", "type": "torus", "name": "Mistake"}`)

	// The artist's own buttons work whatever assistants may do.
	j.r.Run("profile", "read-only")
	j.tray.click("Undo the assistant's last edit")
	j.tray.shows("Undid “Create” in <shot> 10.blend")
	if holds("Mistake") {
		t.Fatal("the tray undid nothing")
	}
	j.browser.Click("History")
	j.browser.Sees("<shot> 10.blend", "Open")
	j.shoot("documents")
	j.browser.Click("<shot> 10.blend")
	j.browser.Sees("test client added Spire", "test client moved 4 objects", "Changed Cube, Light, Camera, Spire", "Undone", "You undid", `Checkpoint "blocking"`)
	rig.Eventually(t, "the step's picture", func() bool {
		return j.browser.Eval(`[...document.querySelectorAll(".moment img")].some(picture => picture.naturalWidth > 0)`) == "true"
	})
	j.shoot("history")
	rig.Eventually(t, "going back to the start", func() bool {
		j.browser.Eval(`String(document.querySelector(".moment:last-child button")?.click())`)
		return !holds("Spire")
	})
	j.browser.Sees("You went back to the safety copy", `Safety copy "before restore"`)

	j.r.Run("profile", "safe")
	edit(`{"op": "create", "type": "cube", "name": "Precious"}`)
	j.client.Call("blender_save_checkpoint", rig.Args{"name": "last"})
	window.Crash()
	j.tray.shows("Recover unsaved work")
	j.browser.Open("/")
	j.browser.Sees("Blender ended with unsaved work in <shot> 10.blend")
	j.shoot("crash")
	j.browser.Click("Open the copy")
	j.browser.Sees("Opens when you start Blender")
	j.r.StartBlender("--window-geometry", "0", "0", "640", "400")
	j.browser.Sees("<shot> 10 recovered")
	if now, _ := os.ReadFile(document); !holds("Precious") || !bytes.Equal(saved, now) {
		t.Error("the work is lost, or the artist's file has changed")
	}
	rig.Eventually(t, "the offer to end", func() bool { return !strings.Contains(j.browser.Text(), "ended with unsaved work") })
}
