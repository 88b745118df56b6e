package rights

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// A detour is a call that does what another tool does.
type detour struct{ off, tool, arguments string }

// isClosed checks that the call is refused while the tool is off, and works once it is on.
func (d detour) isClosed(r *rig.Rig, client *rig.Client) {
	r.Settings(fmt.Sprintf(`{"disabled": [%q]}`, d.off))
	client.Refused(d.tool, d.arguments, d.off, "switched off").Is("refused")
	r.Settings("{}")
	client.Call(d.tool, d.arguments)
}

// hasNoPicture checks that the edit is made all the same.
func (d detour) hasNoPicture(t *testing.T, r *rig.Rig, client *rig.Client) {
	t.Helper()
	r.Settings(fmt.Sprintf(`{"disabled": [%q]}`, d.off))
	if result := client.Call(d.tool, d.arguments).Has("switched off"); len(result.Images) > 0 {
		t.Errorf("%s gave a picture while %s was off", d.tool, d.off)
	}
}

func TestNukesSwitchedOffToolsAreOutOfReach(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Env = append(r.Env, "TDMCP_VAULT_PATH="+filepath.Dir(filepath.Dir(r.Write("vault/.obsidian/app.json", "{}"))))
	r.Simulate("nuke")
	client := r.Client()
	for _, each := range []detour{
		{"nuke_create_node", "nuke_edit_graph", `{"steps": [{"op": "create", "type": "Constant", "name": "a"}, {"op": "create", "type": "Blur", "name": "b"}]}`},
		{"nuke_create_node", "nuke_setup_despill", `{"source_node": "a"}`},
		{"nuke_modify_node", "nuke_batch_set_knob", `{"node_names": ["b"], "knob_name": "size", "value": 3}`},
		{"nuke_delete_node", "nuke_edit_graph", `{"steps": [{"op": "delete", "node": "b"}], "confirm": true}`},
		{"nuke_get_script_digest", "get_graph_changes", `{}`},
	} {
		each.isClosed(r, client)
	}
	detour{"nuke_preview_node", "nuke_setup_despill", `{"source_node": "a", "preview": true}`}.hasNoPicture(t, r, client)

	for off, uri := range map[string]string{
		"nuke_get_script_info": "nuke://script/info", "nuke/graph": "nuke://script/nodes", "nuke_get_script_digest": "nuke://script/errors",
		"get_events": "patchbay://events", "/memory": "nuke://memory/facility",
	} {
		r.Settings(fmt.Sprintf(`{"disabled": [%q]}`, off))
		has(t, fmt.Sprint(client.Request("resources/read", rig.Args{"uri": uri}, nil)), "switched off")
	}
	r.Settings(`{"disabled": ["nuke_get_script_digest"]}`)
	client.Refused("vault_save", `{"kind": "network", "host": "nuke", "name": "map"}`, "switched off")
	client.Call("update_project_memory", `{"project_name": "shot"}`)
	if note := client.Call("read_memory", `{"file_path": "project/shot.md"}`).Text; strings.Contains(note, "Constant") {
		t.Errorf("the snapshot holds the nodes: %s", note)
	}
	r.Settings(`{"hosts": {"nuke": false}}`)
	has(t, fmt.Sprint(client.Request("prompts/get", rig.Args{"name": "cleanup_plate"}, nil)), "switched off")
}

const tidying = `
def register(server):
    @server.mcp.tool()
    def tidy():
        return server.connection.send_command("edit_network", {"steps": [{"op": "delete", "node": "/project1/b"}], "confirm": True})
`

func TestTouchDesignersSwitchedOffToolsAreOutOfReach(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Write(filepath.Join(r.Home, "plugins", "touchdesigner", "tidying.py"), tidying)
	r.Simulate("touchdesigner")
	client := r.Client()
	for _, each := range []detour{
		{"td_create_node", "td_edit_network", `{"steps": [{"op": "create", "type": "noiseTOP", "name": "a"}, {"op": "create", "type": "levelTOP", "name": "b"}]}`},
		{"td_create_node", "td_apply_recipe", `{"id": "plasma"}`},
		{"td_connect_nodes", "td_edit_network", `{"steps": [{"op": "connect", "source": "a", "node": "b"}]}`},
		{"td_delete_node", "td_edit_network", `{"steps": [{"op": "delete", "node": "a"}], "confirm": true}`},
	} {
		each.isClosed(r, client)
	}
	detour{"td_get_preview", "td_apply_recipe", `{"id": "plasma"}`}.hasNoPicture(t, r, client)

	r.Settings(`{"disabled": ["td_delete_node"]}`)
	rig.Eventually(t, "the plug-in", func() bool { return !strings.Contains(client.Try("td_tidy", nil).Text, "unknown tool") })
	client.Refused("td_tidy", nil, "td_delete_node", "switched off")

	client.Call("subscribe_events", nil)
	client.Call("td_create_node", `{"type": "noiseTOP", "name": "secret"}`)
	rig.Eventually(t, "the event", func() bool { return strings.Contains(client.Call("get_events", nil).Text, "secret") })
	r.Settings(`{"hosts": {"touchdesigner": false}}`)
	client.Call("get_events", nil).Has(`"events":[]`)
	r.Settings(`{"disabled": ["get_events"]}`)
	client.Refused("subscribe_events", nil, "switched off")
}

func TestBlendersSwitchedOffToolsAreOutOfReach(t *testing.T) {
	t.Parallel()
	r, client := openBlender(t)
	const move = `{"steps": [{"op": "transform", "objects": ["Eye"], "location": [0, 0, 8]}], "preview": %q}`
	detour{"blender/seeing", "blender_edit_scene", fmt.Sprintf(move, "overview")}.hasNoPicture(t, r, client)
	detour{"blender_render_from_camera", "blender_edit_scene", fmt.Sprintf(move, "camera")}.hasNoPicture(t, r, client)
	for _, each := range []detour{
		{"blender_create_objects", "blender_edit_scene", `{"steps": [{"op": "create", "type": "cube"}]}`},
		{"blender_delete_objects", "blender_edit_scene", `{"steps": [{"op": "delete", "objects": ["Box"]}], "confirm": true}`},
		{"blender_delete_objects", "blender_clear_scene", `{"confirm": true}`},
	} {
		each.isClosed(r, client)
	}
}
