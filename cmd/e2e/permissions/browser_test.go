package permissions

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

// shoot saves the page in both themes and a narrow window, if PATCHBAY_TEST_SHOTS names a folder.
func shoot(browser *browse.Browser, name string) {
	if folder := os.Getenv("PATCHBAY_TEST_SHOTS"); folder != "" {
		for _, look := range [][2]any{{int64(400), "light"}, {int64(1200), "dark"}, {int64(1200), "light"}} {
			browser.Look(look[0].(int64), 860, look[1].(string))
			browser.Screenshot(filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", name, look[1], look[0])))
		}
	}
}

func TestARefusedClientAsksAndTheArtistClicks(t *testing.T) {
	d := open(t, "nuke,touchdesigner")
	browser := browse.Chromium(t, d.rig)
	press := func(label string) {
		x, y := browser.Find(label)
		browser.Press(x, y, 1)
	}

	d.run("a script with callbacks", func(d desk) {
		_, job := d.request("nuke_load_script", d.script("shots/a/comp.nk", "opened"), "trusted_folders")
		browser.Sees("test client needs your answer", "Line 6", d.trace("opened"), "It is <b>needed</b> for the shot", "This would close untitled", "Always allow")
		shoot(browser, "script")
		d.has("opened", false)
		press("Allow once")
		d.result(job).Is("ran").Has("comp.nk")
		d.has("opened", true)
		browser.Sees("Allowed once")
		d.refusal("nuke_load_script", d.script("shots/a/comp.nk", "opened"))
	})
	d.run("a shader", func(d desk) {
		browser.Click("Activity")
		_, job := d.request("td_create_glsl_shader", rig.Args{"code": shader}, "custom_shaders")
		browser.Sees(shader)
		shoot(browser, "shader")
		press("Always allow")
		d.result(job).Is("ran").Picture()
		d.Call("td_create_glsl_shader", rig.Args{"code": shader})
		browser.Click("Security")
		press("Custom shaders")
		rig.Eventually(d.t, "the grant to end", func() bool { return d.Try("td_create_glsl_shader", rig.Args{"code": shader}).IsError })
	})
	d.run("a folder", func(d desk) {
		frame := rig.Args{"node_name": "plate", "file_path": d.path("shots/renders/plate.png"), "confirm": true}
		_, job := d.request("nuke_export_frame", frame, d.path("shots/renders")+" in allowed_folders")
		browser.Sees("Using the folder " + d.path("shots/renders"))
		press("Always allow")
		d.result(job).Is("ran")
		d.has("shots/renders/plate.png", true)
		browser.Type("trusted", "~/shots/a\r")
		browser.Sees("Stop trusting", "Remove")
		_, job = d.request("td_create_node", `{"type":"screengrabTOP"}`)
		press("Don't allow")
		d.result(job).Has("denied")
		browser.Sees("You said no to td_create_node")
		shoot(browser, "security")
		d.Call("nuke_load_script", d.script("shots/a/comp.nk", "opened"))
		press("Stop trusting")
		rig.Eventually(d.t, "the trust to end", func() bool { return d.Try("nuke_load_script", d.script("shots/a/comp.nk", "opened")).IsError })
	})
	d.run("Python, where no stray click allows the next", func(d desk) {
		ask := func(name string) (string, rig.Result) {
			return d.request("nuke_execute_python", rig.Args{"code": d.trace(name)})
		}
		browser.Open("/memory")
		_, first := ask("first")
		_, second := ask("second")
		third, job := ask("third")
		browser.Sees(d.trace("third"))
		shoot(browser, "python")
		x, y := browser.Find("Allow once")
		// Each click comes as soon as the page has put another card's button under the pointer.
		clickOn := func(next string, count int) {
			rig.Eventually(d.t, next+" to move up", func() bool {
				return browser.Eval(fmt.Sprintf(`document.elementFromPoint(%g, %g).closest(".asking").innerText.includes(%q)`, x, y, "~/"+next)) == "true"
			})
			browser.Press(x, y, count)
		}
		browser.Eval("settleMs = 3000") // A busy computer may take longer to click than a person does.
		browser.Press(x, y, 1)
		clickOn("second", 2)
		d.result(first).Is("ran")
		d.Call("cancel_job", rig.Args{"job_id": second.JobID()})
		clickOn("third", 1)
		browser.Find("Allow once")
		browser.Press(x, y, 2)
		d.waiting("Request " + third)
		d.has("second", false)
		d.has("third", false)
		browser.Press(x, y, 1)
		d.result(job).Is("ran")
		d.has("third", true)
	})
}
