package panel

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

// journey is one artist's first day, in Chromium beside a real Blender.
type journey struct {
	*testing.T
	r       *rig.Rig
	browser *browse.Browser
	tray    menu
	client  *rig.Client
	model   *model
}

func TestFromAnEmptyHomeToWorkingInBlender(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	j := &journey{T: t, r: rig.New(t), model: startModel(t)}
	j.r.OfferBlender("3.4")
	j.r.Write(".cursor/mcp.json", "{}")
	j.tray = menuOf(t, j.r.StartBus(), j.r.Start(j.r.Patchbay("--background")))
	j.tray.shows("Quit")
	j.browser = browse.Chromium(t, j.r)

	j.setUpEverything()
	j.flipTheProfile()
	j.createAndRevokeAToken()
	j.reviewCode()
	j.chat()
	j.checkEveryPage()

	j.r.Run("quit")
	j.browser.Sees("Patchbay is not running")
}

func (j *journey) setUpEverything() {
	j.browser.Sees("1 of 5 done", "No app is connected")
	j.browser.Click("Set up everything")
	j.browser.Sees("Install the Blender bridge", "~/.config/blender/3.4/scripts/startup", "Connect Cursor")
	if _, err := os.Stat(filepath.Join(j.r.UserHome, ".config", "blender")); err == nil {
		j.Fatal("showing the plan changed something")
	}
	j.shoot("setup")
	j.browser.Click("Make these changes")
	j.browser.Sees("Here is what changed", "3 of 5 done")
	j.shoot("changed")
	j.browser.Click("Done")

	j.r.StartBlender()
	j.browser.Sees("4 of 5 done", "Unsaved · 3.4", "Connected")
	j.tray.shows("Blender 3.4")
	j.shoot("four")
	j.client = j.r.Client()
	j.browser.Sees("Everything is connected")
}

func (j *journey) flipTheProfile() {
	j.browser.Click("Tools")
	j.browser.Click("Read-only")
	j.browser.Sees("Profile: read-only")
	j.client.Refused("blender_create_objects", `{"objects":[{"type":"cube"}]}`, "needs the safe profile")
	j.browser.Click("Raw Python")
	j.browser.Sees("Profile: raw-python")
	if !slices.Contains(j.client.Tools(), "blender_execute_code") {
		j.Fatal("raw-python did not list the Python tool")
	}
}

func (j *journey) createAndRevokeAToken() {
	j.browser.Click("Security")
	j.browser.Sees("Allowed folders")
	j.browser.Type("name", "Studio ")
	// What is being typed, and the focus, outlive a live update.
	j.r.Run("token", "create", "made elsewhere")
	j.browser.Sees("made elsewhere")
	j.r.Run("token", "revoke", "made elsewhere")
	j.browser.Type("name", "laptop\r")
	j.browser.Sees("Your new token", "Studio laptop")
	j.shoot("token")
	secret, url := tokenText.FindString(j.browser.Text()), j.r.Status().MCPURL
	j.browser.Click("Done")
	j.r.HTTPClient(url, secret).Call("blender_get_scene_info", nil).Has("Cube")
	j.browser.Sees("last used")
	j.browser.Click("Revoke")
	j.browser.Sees("The token is revoked")
	if status, _ := send(j.T, http.DefaultClient, "POST", url, "{}", "Authorization", "Bearer "+secret); status != http.StatusUnauthorized {
		j.Errorf("a revoked token gave %d", status)
	}
	if strings.Contains(j.browser.Eval("document.body.innerHTML"), secret) {
		j.Error("the token is still in the page")
	}
}

func (j *journey) reviewCode() {
	j.browser.Click("Ask before running Python")
	rig.Eventually(j, "the switch", func() bool {
		return j.browser.Eval(`document.querySelector("[aria-label='Ask before running Python']").ariaChecked`) == "true"
	})
	calm, results := j.tray.icon(), make(chan rig.Result)
	run := func(name string) {
		code := fmt.Sprintf("import bpy  # \u202e%s\nbpy.data.objects['Cube'].name = %q", markup, name)
		go func() { results <- j.client.Finish(j.client.Try("blender_execute_code", rig.Args{"code": code})) }()
	}

	j.browser.Click("Activity")
	run("Denied")
	j.tray.shows("Review: test client")
	if j.tray.icon() == calm {
		j.Error("the tray's icon did not change")
	}
	j.browser.Sees("test client needs your answer", `\u202e`+markup, `.name = "Denied"`)
	j.shoot("approval")
	j.browser.Click("Don't allow")
	(<-results).Has("denied")
	j.client.Call("blender_get_object_info", `{"object_name":"Cube"}`)

	run("Approved")
	j.browser.Sees(`.name = "Approved"`)
	j.browser.Click("Allow once")
	<-results
	j.client.Call("blender_get_object_info", `{"object_name":"Approved"}`)
}

func (j *journey) chat() {
	j.browser.Click("Chat")
	j.browser.Sees("ollama pull")
	j.shoot("chat-empty")
	j.browser.Click("Model settings")
	j.browser.Type("url", j.model.URL+"\r")
	j.browser.Sees("Chat will use stand-in:1b")

	j.model.will(
		calls("blender_create_objects", `{"objects":[{"type":"torus","name":"Halo","location":[0,0,2]}]}`, "blender_get_viewport_screenshot", `{"max_size":500}`),
		says("I put a torus named Halo above the cube."))
	j.browser.Type("message", "Give the cube a halo\r")
	j.browser.Sees("Give the cube a halo", "blender_create_objects", "I put a torus named Halo")
	j.client.Call("blender_get_object_info", `{"object_name":"Halo"}`)
	j.seesPicture("#transcript img")

	// The model's own confirm counts for nothing, however it is wrapped.
	for _, answer := range []string{"Don't allow", "Allow"} {
		j.model.will(calls("call_tool", `{"name":"blender_delete_objects","arguments":"{\"object_names\":[\"Halo\"],\"confirm\":\"true\"}"}`), says("You said: "+answer))
		j.browser.Type("message", "Remove it")
		j.browser.Click("Send")
		j.browser.Sees("Patchbay chat needs your answer", "This would delete")
		j.client.Call("blender_get_object_info", `{"object_name":"Halo"}`)
		j.shoot("chat")
		j.browser.Click(answer)
		j.browser.Sees("You said: " + answer)
		if told := j.model.lastAsked().lastMessage(); strings.Contains(told, "did not allow") != (answer != "Allow") {
			j.Errorf("after %q the model was told: %s", answer, told)
		}
	}
	j.client.Refused("blender_get_object_info", `{"object_name":"Halo"}`, "Halo")

	j.model.will(stalls("Let me think"))
	j.browser.Type("message", "Surprise me")
	j.browser.Click("Send")
	j.browser.Sees("Let me think")
	j.browser.Click("Stop")
	j.browser.Sees("Stopped.")
	j.browser.Type("message", "  ")
	j.browser.Click("Send")
	j.browser.Sees("Write a message")
	if kept := j.browser.Eval(`document.querySelector("textarea").value`); kept != "  " {
		j.Errorf("a refused message came back as %q", kept)
	}

	j.browser.Click("Activity")
	j.browser.Sees("Patchbay chat", "blender_get_viewport_screenshot")
	j.seesPicture(".call img")
}

func (j *journey) seesPicture(selector string) {
	rig.Eventually(j, "a picture in "+selector, func() bool {
		return j.browser.Eval(fmt.Sprintf("[document.querySelector(%q)].some(e => (e.scrollIntoView(), e.naturalWidth > 100))", selector)) == "true"
	})
}

func (j *journey) checkEveryPage() {
	paths := strings.Split(j.browser.Eval(`[...document.querySelectorAll("nav a")].map(a => a.pathname)`), ",")
	for _, path := range append(paths, "/instance?id="+j.r.Status().Instances[0].ID, "/chat/model") {
		j.browser.Look(360, 700, "dark")
		j.browser.Open(path)
		for fault, script := range map[string]string{
			"scrolls sideways in a narrow window": "document.documentElement.scrollWidth > innerWidth",
			"has an inline style or script":       `document.querySelector("[style], style, script:not([src])") != null`,
			"has a control with no name": `[...document.querySelectorAll("button:not([hidden]), input:not([type=hidden]), select, textarea")]
				.some(e => !e.ariaLabel && !e.labels.length && !(e.tagName == "BUTTON" && e.textContent.trim()))`,
		} {
			if j.browser.Eval(script) != "false" {
				j.Errorf("%s %s", path, fault)
			}
		}
		j.shoot("page" + strings.NewReplacer("/", "-", "?", "-").Replace(path))
	}
}

// shoot saves the page in both themes and a narrow window, if PATCHBAY_TEST_SHOTS names a folder.
func (j *journey) shoot(name string) {
	folder := os.Getenv("PATCHBAY_TEST_SHOTS")
	if folder == "" {
		return
	}
	for _, look := range []struct {
		width int64
		theme string
	}{{400, "light"}, {1120, "dark"}, {1120, "light"}} {
		j.browser.Look(look.width, 760, look.theme)
		j.browser.Screenshot(filepath.Join(folder, fmt.Sprintf("%s-%s-%d.png", name, look.theme, look.width)))
	}
}
