package permissions

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"patchbay/cmd/internal/rig"
)

func TestOnlyWhatWasShownRuns(t *testing.T) {
	d := open(t, "nuke,touchdesigner")
	d.run("a file that changes while it waits", func(d desk) {
		id, job := d.request("nuke_load_script", d.script("a/comp.nk", "shown"))
		d.script("a/comp.nk", "swapped")
		if said, err := d.rig.Try("permissions", "allow", id); err == nil || !strings.Contains(said, "asks again") {
			d.t.Errorf("the artist was told: %s", said)
		}
		again := d.waiting("~/swapped", "earlier answer")
		if _, err := d.rig.Try("permissions", "allow", id); err == nil {
			d.t.Error("the first answer counted twice")
		}
		d.has("swapped", false)
		d.rig.Run("permissions", "allow", again)
		d.result(job).Is("ran")
		d.has("swapped", true)
		d.has("shown", false)
	})
	d.run("work that is done while it waits", func(d desk) {
		id, job := d.request("nuke_load_script", d.script("a/other.nk", "other"))
		d.waiting("no unsaved changes")
		d.Call("nuke_create_node", `{"node_class":"Grade"}`)
		_, _ = d.rig.Try("permissions", "allow", id)
		d.rig.Run("permissions", "deny", d.waiting("discard the unsaved changes"))
		d.result(job).Is("refused")
		d.Call("nuke_get_node_info", `{"node_name":"Grade1"}`)
	})
	d.run("a file that appears in the folder", func(d desk) {
		id, job := d.request("nuke_save_script", rig.Args{"path": d.path("b/new.nk"), "confirm": true})
		d.rig.Write("b/new.nk", "a colleague's")
		_, _ = d.rig.Try("permissions", "allow", id)
		d.rig.Run("permissions", "deny", d.waiting("new.nk exists already"))
		d.result(job).Is("refused")
		d.once("nuke_save_script", rig.Args{"path": d.path("c/new.nk")})
		d.Call("nuke_save_script", rig.Args{"path": d.path("a/back.nk")})
	})
	d.run("a recipe that changes while it waits", func(d desk) {
		recipe := func(code string) {
			d.rig.Write(filepath.Join(d.rig.Home, "recipes/touchdesigner/mine.yaml"), "title: Mine\ndescription: Mine.\nnodes:\n  - {name: run, type: executeDAT, text: '"+code+"'}\n")
		}
		recipe("print(1)")
		id, job := d.request("td_apply_recipe", `{"id":"mine"}`)
		d.waiting("print(1)")
		recipe("print(2222)")
		_, _ = d.rig.Try("permissions", "allow", id)
		d.rig.Run("permissions", "allow", d.waiting("print(2222)"))
		d.result(job).Is("ran")
	})
	d.run("a yes covers no other right", func(d desk) {
		id, job := d.request("td_edit_network", `{"steps":[{"op":"create","type":"executeDAT"},{"op":"create","type":"VIDEODEVICEIN top"}]}`)
		_, _ = d.rig.Try("permissions", "allow", id)
		d.rig.Run("permissions", "deny", d.waiting("videodeviceinTOP, which captures"))
		d.result(job).Is("refused")
	})
	d.run("code that the bridge then refuses", func(d desk) {
		id, job := d.request("td_exec_node_method", `{"path":"/nowhere","method":"cook"}`)
		if said, err := d.rig.Try("permissions", "allow", id); err == nil || !strings.Contains(said, "no operator") {
			d.t.Errorf("the artist was told: %s", said)
		}
		d.result(job).Is("refused")
	})
	d.run("the artist confirms", func(d desk) {
		d.rig.Settings(`{"ask_before_confirm": true, "no_requests": true}`)
		d.Call("td_create_container", `{"name":"box"}`)
		d.Call("td_delete_node", `{"path":"box"}`).Is("awaits_confirm")
		job := d.Try("call_tool", `{"name":"td_delete_node","arguments":{"path":"box","confirm":true}}`).Is("running")
		id := d.waiting("This would delete /project1/box")
		d.Call("td_create_node", `{"parent_path":"box","type":"noiseTOP"}`)
		_, _ = d.rig.Try("permissions", "allow", id)
		again := d.waiting("earlier answer")
		d.Call("td_get_node_parameters", `{"path":"box/noise1"}`)
		d.rig.Run("permissions", "allow", again)
		d.result(job).Is("ran")
		d.Refused("td_get_node_parameters", `{"path":"box"}`)
	})
}

func TestNoClientGrantsAnything(t *testing.T) {
	d := open(t, "nuke")
	python := rig.Args{"code": d.trace("ran"), "confirm": true}
	d.run("an id is its caller's, once", func(d desk) {
		id, job := d.request("nuke_execute_python", python)
		d.Refused("request_permission", rig.Args{"id": id, "reason": "again"}, "no refusal")
		other := desk{d.rig.Client(), d.t, d.rig}
		other.Refused("request_permission", rig.Args{"id": d.refusal("nuke_execute_python", python), "reason": "mine"}, "no refusal")
		for _, extra := range []string{"answer", "confirm", "arguments", "always"} {
			d.Refused("request_permission", rig.Args{"id": id, "reason": "x", extra: true}, "unknown argument")
		}
		// Every tool that there is gets the id, and the settings file as its path.
		settings := filepath.Join(d.rig.Home, "settings.json")
		for _, tool := range d.rig.Client("--listing", "full").Tools() {
			for _, arguments := range []rig.Args{{"id": id}, {"job_id": id}, {"path": settings, "confirm": true}} {
				d.Try(tool, arguments)
			}
		}
		d.waiting("Request " + id)
		if text, _ := os.ReadFile(settings); string(text) != "{}" {
			d.t.Errorf("the settings are now %s", text)
		}
		if said, err := d.rig.Try("permissions", "allow", id, "--always"); err == nil {
			d.t.Errorf("Python was allowed for good: %s", said)
		}
		d.rig.Run("permissions", "deny", id)
		d.result(job).Has("denied")
		d.Refused("request_permission", rig.Args{"id": d.refusal("nuke_execute_python", python), "reason": "please"}, "said no")
		d.rig.Run("permissions", "revoke", id)
		d.request("nuke_execute_python", python)
	})
	d.run("a client that has left", func(d desk) { d.nothingWaits() })
	d.run("ceilings, read-only and the studio's switch", func(d desk) {
		unasked := func(client *rig.Client) {
			d.t.Helper()
			for tool, arguments := range map[string]rig.Args{"nuke_execute_python": python, "nuke_load_script": d.script("a.nk", "ran")} {
				if text := client.Refused(tool, arguments).Text; strings.Contains(text, "request_permission") || slices.Contains(client.Tools(), "request_permission") {
					d.t.Errorf("it may ask: %s", text)
				}
			}
		}
		if !slices.Contains(d.Tools(), "request_permission") {
			d.t.Error("it is not listed under safe")
		}
		unasked(d.rig.Client("--profile", "safe"))
		unasked(d.rig.HTTPClient(d.rig.Status().MCPURL, d.rig.Run("token", "create", "capped", "--profile", "safe")))
		for _, settings := range []string{`{"profile": "read-only"}`, `{"no_requests": true}`} {
			d.rig.Settings("{}")
			earlier := d.refusal("nuke_execute_python", python)
			id, job := d.request("nuke_execute_python", python)
			d.rig.Settings(settings)
			if said, err := d.rig.Try("permissions", "allow", id); err == nil || !d.result(job).IsError {
				d.t.Errorf("under %s the artist was told: %s", settings, said)
			}
			d.Refused("request_permission", rig.Args{"id": earlier, "reason": "x"})
			unasked(d.Client)
		}
	})
	d.run("a revoked token", func(d desk) {
		remote := desk{d.rig.HTTPClient(d.rig.Status().MCPURL, d.rig.Run("token", "create", "laptop")), d.t, d.rig}
		id, _ := remote.request("nuke_execute_python", python)
		d.rig.Run("token", "revoke", "laptop")
		if said, err := d.rig.Try("permissions", "allow", id); err == nil {
			d.t.Errorf("the artist was told: %s", said)
		}
		d.nothingWaits()
	})
	d.has("ran", false)
}

func TestTheDesktopIsTold(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r, told := rig.New(t), make(chan string, 1)
	const service = "org.freedesktop.Notifications"
	bus := r.StartBus()
	rig.Must(t, bus.ExportMethodTable(map[string]any{
		"Notify": func(app string, _ uint32, _, title, _ string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			told <- app + ": " + title
			return 1, nil
		},
	}, "/org/freedesktop/Notifications", service))
	_, err := bus.RequestName(service, dbus.NameFlagDoNotQueue)
	rig.Must(t, err)
	r.Simulate("nuke")
	desk{r.Client(), t, r}.request("nuke_execute_python", `{"code":"1"}`)
	select {
	case text := <-told:
		if text != "Patchbay: An assistant needs your answer" {
			t.Error(text)
		}
	case <-time.After(time.Minute):
		t.Error("no notification came")
	}
}
