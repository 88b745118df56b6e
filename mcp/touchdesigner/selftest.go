package touchdesigner

import (
	"os"
	"path/filepath"
	"strings"

	"patchbay/mcp/selftest"
	"patchbay/mcp/tools"
)

// The scratch component is at the root, which every project has. In these checks, ~ stands for its path.
func inScratch(t *selftest.T, text string) string {
	return strings.ReplaceAll(text, "~", "/"+t.Scratch)
}

func expect(t *selftest.T, tool, arguments string, texts ...string) tools.Result {
	for i := range texts {
		texts[i] = inScratch(t, texts[i])
	}
	return t.Expect(tool, inScratch(t, arguments), texts...)
}

func steps(list string) string { return `{"parent_path":"~","confirm":true,"steps":[` + list + `]}` }

// Selftest works inside one new component.
var Selftest = selftest.Suite{
	Prepare: func(t *selftest.T) { t.Expect("td_create_container", object{"parent_path": "/", "name": t.Scratch}) },
	CleanUp: func(t *selftest.T) { expect(t, "td_delete_node", `{"path":"~","confirm":true}`) },
	Checks: []selftest.Check{
		{Name: "Nodes are made, set and wired, and cook", Run: func(t *selftest.T) {
			expect(t, "td_create_node_chain", `{"parent_path":"~","nodes":[
				{"type":"constantTOP","name":"red","parameters":{"color":[1,0,0]}},{"type":"nullTOP","name":"end"}]}`, `"problems":[]`)
			expect(t, "td_get_node_parameters", `{"path":"~/end"}`, `"0":"~/red"`)
		}},
		{Name: "Small and large previews have the right colour", Run: func(t *selftest.T) {
			expect(t, "td_get_preview", `{"node_path":"~/end","sample_grid":4}`, "#ff0000")
			expect(t, "td_update_node_parameters", `{"path":"~/red","parameters":{"outputresolution":"custom","resolutionw":1280,"resolutionh":720,"color":[0,0,0]}}`)
			expect(t, "td_get_preview", `{"node_path":"~/end","delay_frames":2}`, "1280×720", "BLACK")
		}},
		{Name: "A failed edit changes nothing", Run: func(t *selftest.T) {
			t.Refuse("td_edit_network", inScratch(t, steps(`{"op":"set","node":"end","params":{"npasses":2}},{"op":"delete","node":"red"},
				{"op":"create","type":"lfoCHOP","name":"wave","params":{"wavetype":"sine"}}`)), "Nearest: sin")
			expect(t, "td_get_node_parameters", `{"path":"~/end","names":["npasses"]}`, `"0":"~/red"`, `"npasses":1`)
			t.Refuse("td_get_node_parameters", inScratch(t, `{"path":"~/wave"}`))
		}},
		{Name: "An edit is one undo step, with its flags, text and controls", Run: func(t *selftest.T) {
			expect(t, "td_edit_network", steps(`{"op":"create","type":"tableDAT","name":"cells"},{"op":"text","node":"cells","rows":[["a",1]]}`))
			expect(t, "td_edit_network", steps(`{"op":"style","node":"end","bypass":true},{"op":"text","node":"cells","rows":[["b",2]]},
				{"op":"expose","node":".","control":{"name":"gone","type":"number"}}`))
			t.Expect("td_undo", `{}`, "Patchbay: Edit network")
			expect(t, "td_get_dat_content", `{"path":"~/cells"}`, `[["a","1"]]`)
			t.Refuse("td_get_node_parameters", inScratch(t, `{"path":"~","names":["Gone"]}`))
			if state := expect(t, "td_get_node_parameters", `{"path":"~/end"}`); strings.Contains(state.Text, "bypass") {
				t.Fail("the bypass flag outlived its undo: %s", state.Text)
			}
		}},
		{Name: "A control drives its targets, and presets recall it", Run: func(t *selftest.T) {
			expect(t, "td_create_control_panel", `{"comp_path":"~","controls":[{"name":"green","default":0.25,"bind_to":["red.colorg"]}]}`)
			expect(t, "td_manage_presets", `{"comp_path":"~","action":"store","name":"dim"}`)
			expect(t, "td_update_node_parameters", `{"path":"~","parameters":{"Green":0.5}}`)
			expect(t, "td_get_node_parameters", `{"path":"~/red"}`, `"value":0.5,"bind":"parent().par.Green"`)
			expect(t, "td_manage_presets", `{"comp_path":"~","action":"recall","name":"dim"}`, `"Green":0.25`)
		}},
		{Name: "References follow a new name, and a question names those that a deletion would break", Run: func(t *selftest.T) {
			expect(t, "td_edit_network", steps(`{"op":"create","type":"noiseTOP","name":"old"},
				{"op":"create","type":"selectTOP","name":"fetch","params":{"top":{"node":"old"},"npasses":{"expression":"op('old').par.npasses"}}}`))
			expect(t, "td_edit_network", steps(`{"op":"rename","node":"old","name":"new"}`))
			expect(t, "td_get_node_parameters", `{"path":"~/fetch"}`, "op('new')")
			expect(t, "td_delete_node", `{"path":"~/new"}`, "Nothing was changed", "~/fetch.top", "~/fetch.npasses")
		}},
		{Name: "A failed edit leaves what can be redone", Run: func(t *selftest.T) {
			expect(t, "td_edit_network", steps(`{"op":"set","node":"new","params":{"period":7}}`))
			t.Expect("td_undo", `{}`)
			t.Refuse("td_edit_network", inScratch(t, steps(`{"op":"disconnect","node":"end"},{"op":"set","node":"new","params":{"harmon":5000}}`)))
			expect(t, "td_get_node_parameters", `{"path":"~/end"}`, `"0":"~/red"`)
			t.Expect("td_undo", `{"redo":true}`)
			expect(t, "td_get_node_parameters", `{"path":"~/new"}`, `"period":7`)
		}},
		{Name: "A component's checkpoint is restored", Run: func(t *selftest.T) {
			expect(t, "td_manage_checkpoint", `{"action":"store","name":"~","comp_path":"~"}`)
			defer expect(t, "td_manage_checkpoint", `{"action":"delete","name":"~","confirm":true}`)
			expect(t, "td_update_node_parameters", `{"path":"~/new","parameters":{"period":3}}`)
			expect(t, "td_manage_checkpoint", `{"action":"restore","name":"~","confirm":true}`)
			defer expect(t, "td_manage_checkpoint", `{"action":"delete","name":"before restore","confirm":true}`)
			expect(t, "td_get_node_parameters", `{"path":"~/new"}`, `"period":7`)
		}},
		{Name: "A safety copy of the whole project comes before a deletion", Run: func(t *selftest.T) {
			if result := expect(t, "td_delete_node", `{"path":"~/fetch","confirm":true}`); strings.Contains(result.Text, "No safety copy") {
				t.Skip("a show is running")
			}
		}},
		{Name: "A sequence grows, and a channel drives a parameter", Run: func(t *selftest.T) {
			expect(t, "td_create_node", `{"parent_path":"~","type":"constantCHOP","name":"levels","parameters":{"const1name":"blue","const1value":0.25}}`)
			expect(t, "td_bind_to_channel", `{"targets":["~/red.colorb"],"source_chop":"~/levels","channel":"blue","scale":3}`)
			expect(t, "td_get_node_parameters", `{"path":"~/red","names":["colorb"]}`, `"value":0.75`)
		}},
		{Name: "Errors and broken expressions are seen", Run: func(t *selftest.T) {
			expect(t, "td_create_node", `{"parent_path":"~","type":"blurTOP","name":"alone"}`, `"severity":"error"`)
			t.Refuse("td_set_parameter_expression", inScratch(t, `{"path":"~/alone","parameter":"size","expression":"op('nobody').par.size"}`), "fails")
			t.Refuse("td_connect_nodes", inScratch(t, `{"source_path":"~/levels","target_path":"~/alone"}`), "family")
		}},
		{Name: "The safe profile refuses code", Run: func(t *selftest.T) {
			t.Refuse("td_create_node", inScratch(t, `{"parent_path":"~","type":"executeDAT"}`), "raw-python")
			t.Refuse("td_update_node_parameters", inScratch(t, `{"path":"~/cells","parameters":{"cellexpr":"1"}}`), "raw-python")
		}},
		{Name: "An annotation is made and found again", Run: func(t *selftest.T) {
			expect(t, "td_manage_annotation", `{"parent_path":"~","title":"Selftest","enclose":["red"]}`)
			expect(t, "td_find_nodes", `{"parent_path":"~","type":"annotateCOMP"}`, `"total":1`)
		}},
		{Name: "A type's parameters are read from this build", Run: func(t *selftest.T) {
			t.Expect("td_describe_operator", `{"type":"noiseTOP"}`, "mono Toggle", "simplex3d")
		}},
		{Name: "A component is saved", Run: func(t *selftest.T) {
			file := filepath.Join(t.Folder, "scratch.tox")
			t.Expect("td_manage_component", object{"action": "save", "comp_path": "/" + t.Scratch, "file_path": file})
			if _, err := os.Stat(file); err != nil {
				t.Fail("%v", err)
			}
		}},
	},
}
