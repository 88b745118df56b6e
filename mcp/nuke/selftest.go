package nuke

import (
	"bytes"
	"image"
	"path/filepath"
	"regexp"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/selftest"
	"patchbay/mcp/tools"
)

// In these checks, ~ stands for the scratch group and FOLDER for the scratch folder.
func inScratch(t *selftest.T, text string) string {
	return strings.NewReplacer("~", t.Scratch, "FOLDER", filepath.ToSlash(t.Folder)).Replace(text)
}

func expect(t *selftest.T, tool, arguments string, texts ...string) tools.Result {
	return t.Expect(tool, inScratch(t, arguments), each(texts, func(text string) string { return inScratch(t, text) })...)
}

func refuse(t *selftest.T, tool, arguments string, texts ...string) {
	t.Refuse(tool, inScratch(t, arguments), texts...)
}

func steps(list string) string { return `{"confirm":true,"steps":[` + list + `]}` }

func skipIfLimited(t *selftest.T) {
	if t.Instance().Can(bridges.RationsLookUps) {
		t.Skip("the checks would use up the ten node look-ups that this licence allows")
	}
}

func skipWithout(t *selftest.T, class string) {
	if !t.Instance().Can("class:" + class) {
		t.Skip("this Nuke cannot make a %s", class)
	}
}

// emptyScript has the scratch group, and at most a Viewer beside it.
var emptyScript = regexp.MustCompile(`"node_count":[12]\b`)

// Selftest works inside one new Group.
var Selftest = selftest.Suite{
	Prepare: func(t *selftest.T) {
		skipIfLimited(t)
		expect(t, "nuke_create_node", `{"node_class":"Group","name":"~"}`)
	},
	CleanUp: func(t *selftest.T) {
		skipIfLimited(t)
		expect(t, "nuke_delete_node", `{"node_name":"~","confirm":true}`)
	},
	Checks: []selftest.Check{
		{Name: "Nodes are made, set and wired, and a Merge puts input 1 over input 0", Run: func(t *selftest.T) {
			expect(t, "nuke_edit_graph", steps(`
				{"op":"create","parent":"~","type":"Constant","name":"red","params":{"color":[1,0,0,1],"channels":"rgba","format":"HD_720"}},
				{"op":"create","parent":"~","type":"Constant","name":"green","params":{"color":[0.25,0.75,0.25,1],"channels":"rgba","format":"HD_720"}},
				{"op":"create","parent":"~","type":"Blur","name":"soft","params":{"size":[2,3],"filter":"box"}},
				{"op":"connect","source":"~.red","node":"~.soft"}`), `"size":[2,3]`, `"filter":"box"`)
			expect(t, "nuke_setup_basic_comp", `{"fg_node":"~.soft","bg_node":"~.green","preview":false}`)
			expect(t, "nuke_sample_pixel", `{"node_name":"~.fg_over_bg","x":99,"y":99}`, `"rgba.red":1`)
			expect(t, "nuke_get_script_digest", `{"group":"~"}`, `filter="box" size=[2,3]`)
		}},
		{Name: "A failed edit changes nothing", Run: func(t *selftest.T) {
			refuse(t, "nuke_edit_graph", steps(`{"op":"set","node":"~.soft","params":{"size":9}},{"op":"disconnect","node":"~.soft"},
				{"op":"move","node":"~.soft","position":[7777,7777]},{"op":"rename","node":"~.soft","name":"softer"},
				{"op":"create","parent":"~","type":"Merge2","name":"wrong","params":{"operation":"ovr"}}`), "Nearest: over")
			if soft := expect(t, "nuke_get_node_info", `{"node_name":"~.soft"}`, `"size":[2,3]`, `["~.red"]`); strings.Contains(soft.Text, "7777") {
				t.Fail("the node stayed where it was moved to")
			}
			refuse(t, "nuke_get_node_info", `{"node_name":"~.wrong"}`)
		}},
		{Name: "An edit is one undo step, with a Write too", Run: func(t *selftest.T) {
			if !t.Instance().Can(bridges.CanUndo) {
				t.Skip("a Nuke without a window has no undo")
			}
			expect(t, "nuke_edit_graph", steps(`{"op":"set","node":"~.soft","params":{"size":9}},{"op":"create","parent":"~","type":"Write","name":"gone"}`))
			expect(t, "nuke_undo", `{}`, "Edit graph")
			expect(t, "nuke_get_node_info", `{"node_name":"~.soft"}`, `"size":[2,3]`)
			refuse(t, "nuke_get_node_info", `{"node_name":"~.gone"}`)
		}},
		{Name: "Keys and expressions are read back, and follow a new name", Run: func(t *selftest.T) {
			expect(t, "nuke_edit_graph", steps(`
				{"op":"create","parent":"~","type":"Transform","name":"slide","params":{"translate":{"keys":[[1,[0,0]],[9,[40,20],"linear"]]}}},
				{"op":"create","parent":"~","type":"Grade","name":"pulse","params":{"mix":{"expression":"slide.rotate * 2"}}}`), `[9,20,"linear"]`)
			expect(t, "nuke_edit_graph", steps(`{"op":"rename","node":"~.slide","name":"drift"}`))
			expect(t, "nuke_get_node_info", `{"node_name":"~.pulse"}`, "drift.rotate")
			expect(t, "nuke_modify_node", `{"node_name":"~.drift","knobs":{"translate":{"static":[1,2]}}}`, `"translate":[1,2]`)
		}},
		{Name: "A question names the expressions that a deletion would break", Run: func(t *selftest.T) {
			expect(t, "nuke_delete_node", `{"node_name":"~.drift"}`, "Nothing was changed", "breaking ~.pulse.mix")
		}},
		{Name: "A failed edit is rehearsed while there is something to redo, and gives a new name back", Run: func(t *selftest.T) {
			if t.Instance().Can(bridges.CanUndo) {
				expect(t, "nuke_modify_node", `{"node_name":"~.pulse","knobs":{"white":2}}`)
				expect(t, "nuke_undo", `{}`)
			}
			refuse(t, "nuke_edit_graph", steps(`{"op":"rename","node":"~.drift","name":"wander"},{"op":"set","node":"~.soft","params":{"size":1e9}}`), "freeze")
			expect(t, "nuke_get_node_info", `{"node_name":"~.pulse"}`, "drift.rotate")
		}},
		{Name: "A copy leaves the script as it is and, if that is new and empty, can be restored", Run: func(t *selftest.T) {
			before := expect(t, "nuke_get_script_info", `{}`).Text
			expect(t, "nuke_save_checkpoint", `{"name":"~"}`)
			defer expect(t, "nuke_delete_checkpoint", `{"name":"~","confirm":true}`)
			expect(t, "nuke_get_script_info", `{}`, before)
			if !emptyScript.MatchString(before) || t.Instance().Document != "" {
				return // A restore would clear the artist's undo history.
			}
			expect(t, "nuke_modify_node", `{"node_name":"~.soft","knobs":{"size":9}}`)
			expect(t, "nuke_restore_checkpoint", `{"name":"~","confirm":true}`)
			expect(t, "nuke_get_node_info", `{"node_name":"~.soft"}`, `"size":[2,3]`)
			expect(t, "nuke_get_script_info", `{}`, `"name":"untitled"`, `"unsaved_changes":true`)
		}},
		{Name: "Deleting a node joins its neighbours", Run: func(t *selftest.T) {
			expect(t, "nuke_delete_node", `{"node_name":"~.soft","confirm":true}`)
			expect(t, "nuke_get_node_info", `{"node_name":"~.fg_over_bg"}`, `["~.green","~.red"]`)
		}},
		{Name: "A preview has the right size and colour", Run: func(t *selftest.T) {
			result := expect(t, "nuke_preview_node", `{"node_name":"~.red","max_size":160}`)
			picture, _, err := image.Decode(bytes.NewReader(result.Images[0].Data))
			if err != nil {
				t.Fail("%v", err)
			}
			if red, green, _, _ := picture.At(80, 60).RGBA(); picture.Bounds().Dx() != 160 || red < 2*green || red == 0 {
				t.Fail("a red picture 160 wide came as %v, %v", picture.At(80, 60), picture.Bounds())
			}
		}},
		{Name: "Frames are rendered, and read again with their range and format", Run: func(t *selftest.T) {
			expect(t, "nuke_setup_write_node", `{"source_node":"~.red","name":"out","file_path":"FOLDER/red.####.png"}`)
			expect(t, "nuke_render_frames", `{"write_node":"~.out","first_frame":11,"last_frame":12,"confirm":true}`, `"files":2`)
			expect(t, "nuke_edit_graph", steps(`{"op":"create","parent":"~","type":"Read","name":"back","params":{"file":"FOLDER/red.####.png"}}`))
			expect(t, "nuke_get_image_info", `{"node_name":"~.back"}`, `"first_frame":11,"last_frame":12`, `"width":1280`)
		}},
		{Name: "A despill removes spill", Run: func(t *selftest.T) {
			expect(t, "nuke_setup_despill", `{"source_node":"~.green","preview":false}`)
			expect(t, "nuke_sample_pixel", `{"node_name":"~.despill","x":99,"y":99}`, `"rgba.green":0.25`)
		}},
		{Name: "Keyers and a light wrap are built", Run: func(t *selftest.T) {
			for _, keyer := range []string{"IBKGizmo", "Keylight", "ChromaKeyer"} {
				expect(t, "nuke_setup_keyer", `{"source_node":"~.green","preview":false,"keyer_type":"`+keyer+`"}`)
			}
			expect(t, "nuke_setup_light_wrap", `{"fg_node":"~.red","bg_node":"~.green","preview":false}`)
		}},
		{Name: "A projection and a deep stream are wired in Nuke's order", Run: func(t *selftest.T) {
			skipWithout(t, "Project3D2")
			expect(t, "nuke_edit_graph", steps(`{"op":"create","parent":"~","type":"Camera3","name":"camera"}`))
			expect(t, "nuke_setup_projection", `{"source_node":"~.red","camera_node":"~.camera"}`)
			expect(t, "nuke_convert_to_deep", `{"source_node":"~.red","z":5}`)
			expect(t, "nuke_setup_deep_pipeline", `{"read_node":"~.to_deep","color_node":"~.green"}`)
		}},
		{Name: "A Tracker takes tracks", Run: func(t *selftest.T) {
			skipWithout(t, "Tracker4")
			expect(t, "nuke_create_tracker", `{"source_node":"~.back","points":[[200,200],[400,300]],"frame":11}`)
			expect(t, "nuke_setup_stabilize", `{"source_node":"~.back","tracker_node":"~.tracker"}`)
		}},
		{Name: "The safe profile refuses code", Run: func(t *selftest.T) {
			refuse(t, "nuke_modify_node", `{"node_name":"~.red","knobs":{"label":"[value name]"}}`, "raw-python")
			refuse(t, "nuke_modify_node", `{"node_name":"~.red","knobs":{"knobChanged":"pass"}}`, "raw-python")
		}},
		{Name: "A class's knobs are read from this Nuke", Run: func(t *selftest.T) {
			expect(t, "nuke_describe_class", `{"node_class":"Grade"}`, "white AColor[4] = 1")
		}},
	},
}
