package touchdesigner

import "testing"

// latestCopy returns the id of the newest copy of the whole project.
func (s session) latestCopy() string {
	s.t.Helper()
	var history struct{ Entries []struct{ Copy, Part string } }
	s.call("get_history", `{}`).Into(&history)
	for _, entry := range history.Entries {
		if entry.Copy != "" && entry.Part == "" {
			return entry.Copy
		}
	}
	s.t.Fatalf("no copy in %v", history)
	return ""
}

func TestGoingBackStartsNoDeviceUnasked(t *testing.T) {
	t.Parallel()
	s := open(t, true)
	const camera, sender = `here.op("cam").par.active.eval()`, `here.op("send").par.active.eval()`
	const restore = `{"action":"restore","name":"part","confirm":true}`
	remove := func(nodes ...string) {
		for _, node := range nodes {
			s.call("td_delete_node", `{"path":"~/`+node+`","confirm":true}`)
		}
	}
	s.python(`here.create(videodeviceinTOP, "cam").par.active = True; here.create(oscoutCHOP, "send").par.active = True`)
	s.call("td_manage_checkpoint", `{"action":"store","name":"part"}`)

	// What is running already goes on, under any name.
	s.edit(`{"op":"rename","node":"cam","name":"other"}`)
	s.call("td_undo", `{}`)
	s.call("td_manage_checkpoint", restore)
	s.is(camera, "true")
	s.is("ui.panes[0].owner.path", `"/project1"`)

	s.edit(set("cam", "active", "false"))
	s.refused("td_undo", `{}`, "capture_devices")
	// Asking by Python would add an undo step. That the camera starts only now shows that it was still off.
	s.artist.Call("td_undo", `{"confirm":true}`).Has("Now capturing: /project1/cam")
	remove("cam", "send")
	s.call("td_undo", `{}`, "Now live", "~/send")
	s.refused("td_undo", `{}`, "capture_devices")
	s.is(`here.op("cam") is None`, "true")

	remove("send")
	s.call("td_manage_checkpoint", restore, "Switched off", "~/cam", "Now live", "~/send")
	s.is(camera, "false")
	s.is(sender, "true")

	s.artist.Call("td_update_node_parameters", `{"path":"/project1/cam","parameters":{"active":true}}`)
	s.call("td_undo", `{"confirm":true}`)
	s.refused("td_undo", `{"redo":true}`, "capture_devices")
	s.artist.Call("td_undo", `{"redo":true}`).Has("Redid", "Now capturing")
	remove("cam") // A safety copy comes first.
	whole := s.latestCopy()
	remove("send")
	s.call("go_back", `{"to":"`+whole+`","confirm":true}`, "Switched off", "~/cam", "Now live", "~/send")
	s.is(camera, "false")
	remove("cam", "send")
	s.call("recover_copy", `{"copy":"`+whole+`","confirm":true}`, "Switched off", "~/cam", "Now live", "~/send")
	s.is(camera, "false")

	// With no switch to turn, the restore is refused whole.
	s.python(`here.create(syphonspoutinTOP, "shared")`)
	s.call("td_manage_checkpoint", `{"action":"store","name":"part","confirm":true}`)
	remove("shared")
	before := s.dump()
	s.refused("td_manage_checkpoint", restore, "capture_devices")
	s.unchanged(before)
	s.rig.Run("permissions", "allow", "capture_devices")
	s.call("td_manage_checkpoint", restore, "Now capturing: ~/shared")
}

func TestLoadingAComponent(t *testing.T) {
	t.Parallel()
	s := open(t, true)
	const load = `{"action":"load","file_path":"rig.tox","name":"loaded"}`
	s.python(`here.create(baseCOMP, "rig").create(oscoutCHOP, "send").par.active = True`)
	s.call("td_manage_component", `{"action":"save","comp_path":"~/rig","file_path":"rig.tox"}`)
	s.call("td_manage_component", load, "switched off: ~/loaded/send")
	s.is(`[here.op(name + "/send").par.active.eval() for name in ("rig", "loaded")].count(True)`, "1")
	s.refused("td_create_node", `{"type":"executeDAT"}`, "The type executeDAT")

	s.rig.Settings(`{"disabled": ["td_create_node"]}`)
	s.refused("td_manage_component", load, "td_create_node")
	s.refused("td_duplicate_network", `{"source_path":"~/rig"}`, "td_create_node")
	s.refused("td_edit_network", batch(`{"op":"copy","source":"rig"}`), "td_create_node")
	s.call("td_manage_component", `{"action":"save","comp_path":"~/rig","file_path":"again.tox"}`)
}
