package permissions

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

const noCodeThere = "No tool puts code there"

// trust makes a folder both trusted and allowed.
func (d desk) trust(name string) string {
	rig.Must(d.t, os.MkdirAll(d.path(name), 0o700))
	d.rig.Run("permissions", "allow", "trusted_folders", d.path(name))
	d.rig.Run("permissions", "allow", "allowed_folders", d.path(name))
	return d.path(name)
}

func TestGrantsInNuke(t *testing.T) {
	d := open(t, "nuke")
	d.run("what cannot be trusted", func(d desk) {
		d.rig.Write(".config/user-dirs.dirs", `XDG_DOWNLOAD_DIR="$HOME/Téléchargements"`)
		rig.Must(d.t, os.Symlink(d.rig.UserHome, d.path("shortcut")))
		for _, folder := range []string{"", "..", "shortcut", ".patchbay", ".patchbay/output", ".patchbay/cache/a", "Downloads", "Downloads/kit", "Téléchargements"} {
			script := d.script(filepath.Join(folder, "x.nk"), "untrusted")
			if said, err := d.rig.Try("permissions", "allow", "trusted_folders", d.path(folder)); err == nil || !strings.Contains(said, "cannot be trusted") {
				d.t.Errorf("trusting %q gave: %s", folder, said)
			}
			d.rig.Settings(fmt.Sprintf(`{"trusted_folders": ["/", %q]}`, d.path(folder)))
			if text := d.Refused("nuke_load_script", script, "request_permission").Text; strings.Contains(text, "for good") {
				d.t.Errorf("it offers to trust %q: %s", folder, text)
			}
		}
		d.has("untrusted", false)
	})
	d.run("a trusted folder opens, and takes back, only its own code", func(d desk) {
		show := d.trust("show")
		d.script("elsewhere/sly.nk", "sly")
		rig.Must(d.t, os.Symlink(d.path("elsewhere/sly.nk"), filepath.Join(show, "link.nk")))
		rig.Must(d.t, os.Symlink(show, d.path("elsewhere/door")))
		d.refusal("nuke_load_script", rig.Args{"path": filepath.Join(show, "link.nk"), "confirm": true})
		d.has("sly", false)

		d.Call("nuke_load_script", d.script("show/sh010/comp.nk", "own"))
		d.has("own", true)
		d.Call("nuke_create_node", `{"node_class":"Grade"}`)
		d.Call("nuke_save_script", `{"confirm":true}`)
		d.python("nuke_execute_python", "code", "nuke.toNode('soft')['size'].setValue(9)")
		d.Call("nuke_save_script", `{"path":"comp_v2.nk"}`)
		d.python("nuke_execute_python", "code", "nuke.toNode('Grade1')['onDestroy'].setValue('pass')")
		d.Refused("nuke_save_script", `{"confirm":true}`, noCodeThere)

		d.once("nuke_load_script", d.script("elsewhere/sly.nk", "sly"))
		d.rig.Write(".nuke/ToolSets/.keep", "")
		d.rig.Run("permissions", "allow", "trusted_folders", d.path(".nuke/ToolSets"))
		for _, path := range []string{filepath.Join(show, "new.nk"), "door/new.nk", "../show/new.nk"} {
			d.Refused("nuke_save_script", rig.Args{"path": path, "confirm": true}, noCodeThere)
			d.Refused("nuke_create_live_group", rig.Args{"node_names": []string{"soft"}, "file_path": path}, noCodeThere)
		}
		d.Refused("nuke_save_toolset", `{"node_names":["soft"],"name":"sly","confirm":true}`, noCodeThere)
		d.Refused("download_asset", rig.Args{"provider": "polyhaven", "asset_id": "chair", "folder": show}, "trusted folder")
		d.Call("nuke_save_toolset", `{"node_names":["plate"],"name":"plain","confirm":true}`)
		d.has("show/new.nk", false)
	})
	d.run("what Patchbay saved loads again, until it is changed", func(d desk) {
		d.once("nuke_load_script", d.script("work/comp.nk", "callback"))
		d.Call("nuke_save_toolset", `{"node_names":["soft"],"name":"soft","confirm":true}`)
		d.Call("nuke_create_live_group", `{"node_names":["soft"],"file_path":"live.nk"}`)
		d.Call("nuke_save_script", `{"path":"grouped.nk"}`)
		for _, name := range []string{"live.nk", "grouped.nk"} {
			d.Call("nuke_load_script", rig.Args{"path": name, "confirm": true})
		}
		d.Call("nuke_load_toolset", `{"name":"soft"}`)
		saved, _ := os.ReadFile(d.path("work/grouped.nk"))
		d.refusal("nuke_load_script", rig.Args{"path": d.rig.Write("work/grouped.nk", string(saved)+"python {pass}\n"), "confirm": true})
	})
	d.run("installed tools take numbers, and no text", func(d desk) {
		d.rig.Write(".nuke/StudioGlow.gizmo", "Gizmo {\n addUserKnob {7 amount}\n addUserKnob {1 command}\n addUserKnob {22 run T pass}\n}\n")
		d.rig.Write(".nuke/tools.py", "")
		glow, script := `{"node_class":"StudioGlow","knobs":{"amount":2}}`, func(knob string) rig.Args {
			return rig.Args{"path": d.rig.Write("work/glow.nk", "StudioGlow {\n "+knob+"\n}\n"), "confirm": true}
		}
		d.once("nuke_create_node", glow, "installed gizmo")
		d.refusal("nuke_load_script", script("amount 3"), "installed_tools")
		d.rig.Run("permissions", "allow", "installed_tools")
		d.Call("nuke_create_node", glow)
		for _, refused := range []string{`"StudioGlow","knobs":{"command":"x"}`, `"tools"`, `"GeoPython"`, `"Precomp"`} {
			d.refusal("nuke_create_node", `{"node_class":`+refused+`}`)
		}
		d.refusal("nuke_load_script", script("command x"), "may run as code")
		d.Call("nuke_load_script", script("amount 3"))
		d.rig.Run("permissions", "revoke", "installed_tools")
		d.refusal("nuke_create_node", glow, "installed_tools")
	})
	d.run("a render folder beside the scripts", func(d desk) {
		d.Call("nuke_load_script", rig.Args{"path": d.rig.Write("job/scripts/a.nk", "Constant {\n}\nWrite {\n file "+strconv.Quote(d.path("job/renders/a.####.png"))+"\n name out\n}\n"), "confirm": true})
		d.once("nuke_render_frames", `{"write_node":"out","first_frame":1,"last_frame":2,"confirm":true}`, "job/renders")
		d.has("job/renders/a.0002.png", true)
		d.refusal("nuke_render_frames", `{"write_node":"out","first_frame":3,"last_frame":3,"confirm":true}`, "allowed_folders")
	})
	d.run("Blink", func(d desk) {
		kernel := `{"node_class":"BlinkScript","knobs":{"kernelSource":"kernel K : ImageComputationKernel<ePixelWise> { float a[2]; };"}}`
		d.once("nuke_create_node", kernel, "float a[2]")
		d.rig.Run("permissions", "allow", "custom_shaders")
		d.Call("nuke_create_node", kernel)
		d.refusal("nuke_create_node", `{"node_class":"BlinkScript","knobs":{"onCreate":"pass"}}`)
		d.Refused("nuke_save_script", rig.Args{"path": filepath.Join(d.trust("show"), "blink.nk")}, noCodeThere)
	})
}

func TestGrantsInTouchDesigner(t *testing.T) {
	d := open(t, "touchdesigner")
	d.Call("td_save_project", rig.Args{"path": filepath.Join(d.rig.Home, "output", "set.toe")})
	d.run("nothing captures unasked", func(d desk) {
		for kind := range strings.FieldsSeq("screengrabTOP videodeviceinTOP audiodeviceinCHOP keyboardinCHOP oscinCHOP dmxinCHOP ndiinTOP syphonspoutinTOP videostreaminTOP") {
			d.refusal("td_create_node", rig.Args{"type": kind}, "capture_devices")
		}
		d.refusal("td_create_external_io", `{"kind":"video_device_in"}`)
		d.Call("td_create_external_io", `{"kind":"midi_in"}`)
		d.once("td_edit_network", `{"steps":[{"op":"create","type":"baseCOMP","id":"a","name":"rig"},
			{"op":"create","type":"videodeviceinTOP","parent":"@a","name":"camera"},{"op":"create","type":"audiodeviceinCHOP","parent":"@a"}]}`, "videodeviceinTOP", "audiodeviceinCHOP")
		d.Call("td_update_node_parameters", `{"path":"rig/camera","parameters":{"active":false}}`)
		d.once("td_undo", `{}`, "videodeviceinTOP")
		d.Call("td_update_node_parameters", `{"path":"rig/camera","parameters":{"active":false}}`)
		d.Call("td_manage_component", `{"action":"save","comp_path":"rig","file_path":"rig.tox"}`)
		for _, step := range []string{
			`{"op":"set","node":"rig/camera","params":{"active":true}}`, `{"op":"set","node":"rig/camera","params":{"active":{"expression":"1"}}}`,
			`{"op":"copy","source":"rig"}`, `{"op":"style","node":"rig","cooking":true}`,
		} {
			d.refusal("td_edit_network", `{"steps":[`+step+`]}`, "capture_devices")
		}
		d.refusal("td_manage_component", `{"action":"load","file_path":"rig.tox"}`, "capture_devices")
		copied := rig.Args{"action": "save", "comp_path": "rig", "file_path": filepath.Join(d.trust("show"), "rig.tox")}
		d.Call("td_manage_component", copied)
		copied["action"] = "load"
		d.refusal("td_manage_component", copied, "capture_devices")
		d.once("td_apply_recipe", `{"id":"audio_reactive"}`, "audiodeviceinCHOP")
		d.rig.Run("permissions", "allow", "capture_devices")
		d.Call("td_create_node", `{"type":"screengrabTOP"}`)
	})
	d.run("shaders are not Python", func(d desk) {
		own := rig.Args{"steps": []rig.Args{
			{"op": "create", "type": "textDAT", "id": "code"}, {"op": "text", "node": "@code", "text": shader},
			{"op": "create", "type": "glslTOP", "params": rig.Args{"pixeldat": rig.Args{"node": "@code"}}}, {"op": "create", "type": "screengrabTOP"},
		}}
		d.once("td_edit_network", own, "void main", "shader that is not", "screengrabTOP")
		d.refusal("td_set_dat_content", rig.Args{"path": "text1", "text": shader + "\n"}, "custom_shaders")
		d.rig.Run("permissions", "allow", "custom_shaders")
		d.Call("td_set_dat_content", rig.Args{"path": "text1", "text": shader + "\n"})
		d.refusal("td_set_dat_content", rig.Args{"path": "text1", "text": "import os"}, "Python")
		d.refusal("td_create_node", `{"type":"executeDAT"}`)
	})
	d.run("components", func(d desk) {
		show := d.trust("show")
		d.Call("td_create_container", `{"name":"kit"}`)
		d.Call("td_manage_component", rig.Args{"action": "save", "comp_path": "kit", "file_path": filepath.Join(show, "plain.tox")})
		d.once("td_create_python_script", `{"parent_path":"kit","code":"import os\nos.getcwd()"}`, "os.getcwd()")
		d.Refused("td_manage_component", rig.Args{"action": "save", "comp_path": "kit", "file_path": filepath.Join(show, "kit.tox")}, noCodeThere)
		d.Refused("td_save_project", rig.Args{"path": filepath.Join(show, "set.toe")}, noCodeThere)
		d.rig.Write("show/vault/.obsidian/app.json", "{}")
		d.rig.Settings(fmt.Sprintf(`{"trusted_folders": [%q], "vault": {"folder": %q}}`, show, filepath.Join(show, "vault")))
		d.Refused("vault_save", `{"kind":"component","name":"Kit","path":"/project1/kit"}`, "trusted folder")

		d.Call("td_manage_component", `{"action":"save","comp_path":"kit","file_path":"kit.tox"}`)
		d.Call("td_manage_component", `{"action":"load","file_path":"kit.tox"}`)
		saved, _ := os.ReadFile(filepath.Join(d.rig.Home, "output", "kit.tox"))
		rig.Must(d.t, os.RemoveAll(filepath.Join(d.rig.Home, "saved")))
		load := func(name string) rig.Args {
			return rig.Args{"action": "load", "file_path": d.rig.Write(name, string(saved))}
		}
		d.Call("td_manage_component", load("show/theirs.tox"))
		d.once("td_manage_component", load("web/theirs.tox"), "cannot be shown")
		d.refusal("td_manage_component", load("Documents/Derivative/Palette/theirs.tox"), "installed_tools")
		d.rig.Run("permissions", "allow", "installed_tools")
		d.Call("td_manage_component", load("Documents/Derivative/Palette/theirs.tox"))
		d.refusal("td_manage_component", load("web/theirs.tox"))
	})
}

func TestGrantsInBlender(t *testing.T) {
	rig.Slow(t)
	for _, version := range []string{rig.Blenders[0], rig.NewestBlender} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t)
			r.OfferBlender(version)
			d := desk{r.Client(), t, r}
			d.Call("blender_launch_headless", nil)
			d.trust("show")
			rig.Must(t, os.Mkdir(d.path("web"), 0o700))
			d.python("blender_execute_code", "code", fmt.Sprintf(`
text = bpy.data.texts.new("rig.py"); text.use_module = True; bpy.data.objects.new("Rig", None)["script"] = text
bpy.context.scene.collection.objects.link(bpy.data.objects["Rig"])
for path, code in ((%q, %q), (%q, %q)):
    text.clear(); text.write(code); bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
bpy.types.Object.addon_level = bpy.props.IntProperty()
bpy.types.Object.addon_command = bpy.props.StringProperty()`, d.path("show/rig.blend"), d.trace("own"), d.path("web/rig.blend"), d.trace("foreign")))

			set := func(props string) string { return `{"steps":[{"op":"set","target":"Rig","props":` + props + `}]}` }
			d.refusal("blender_edit_scene", set(`{"addon_level":2}`), "installed_tools")
			r.Run("permissions", "allow", "installed_tools")
			d.Call("blender_edit_scene", set(`{"addon_level":2}`))
			d.refusal("blender_edit_scene", set(`{"addon_command":"x"}`), "raw-python")

			foreign := rig.Args{"path": d.path("web/rig.blend"), "confirm": true}
			d.Call("blender_open_file", foreign).Has("scripts_not_run")
			for _, name := range []string{"show/new.blend", "show/rig.blend"} {
				d.Refused("blender_save_file", rig.Args{"path": d.path(name), "confirm": true}, noCodeThere)
			}
			// Its code never ran here, so saving it does not make it Patchbay's own.
			d.Call("blender_save_file", `{"path":"laundered.blend"}`)
			d.refusal("blender_open_file", `{"path":"laundered.blend","run_scripts":true,"confirm":true}`)

			d.Call("blender_open_file", rig.Args{"path": d.path("show/rig.blend"), "confirm": true})
			d.has("own", true)
			d.Call("blender_import_blend_contents", rig.Args{"blend_file_path": d.path("show/rig.blend"), "object_names": []string{"Rig"}})
			d.Call("blender_save_file", `{"path":"rig_v2.blend"}`)
			d.once("blender_import_blend_contents", rig.Args{"blend_file_path": d.path("web/rig.blend"), "object_names": []string{"Rig"}}, "~/foreign")
			d.Refused("blender_save_file", `{"path":"rig_v3.blend"}`, noCodeThere)
			d.has("foreign", false)

			foreign["run_scripts"] = true
			d.once("blender_open_file", foreign, "rig.py", "~/foreign", "discard the unsaved changes")
			d.has("foreign", true)
			d.Call("blender_save_file", `{"path":"mine.blend"}`)
			d.Call("blender_open_file", `{"path":"mine.blend","run_scripts":true,"confirm":true}`)

			d.Call("blender_edit_scene", `{"steps":[{"op":"create","type":"cube","name":"Box"},{"op":"create","type":"camera","name":"Shot"}]}`)
			d.once("blender_export_scene", rig.Args{"path": d.path("models/box.stl")}, "Using the folder")
			d.has("models/box.stl", true)
			r.Settings(`{"ask_before_confirm": true}`)
			job := d.Try("blender_delete_objects", `{"object_names":["Box"],"confirm":true}`).Is("running")
			id := d.waiting("Box")
			d.Call("blender_edit_scene", `{"steps":[{"op":"create","type":"cube","name":"Lid","parent":"Box"}]}`)
			_, _ = r.Try("permissions", "allow", id)
			r.Run("permissions", "deny", d.waiting("earlier answer", "Lid"))
			d.result(job).Is("refused")
			d.Call("blender_get_object_info", `{"object_name":"Lid"}`)
		})
	}
}
