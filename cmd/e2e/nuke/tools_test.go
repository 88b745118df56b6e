package nuke

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func TestEveryTool(t *testing.T) {
	t.Parallel()
	onBothTables(t, func(s session) {
		for _, part := range []struct {
			name string
			test func(session)
		}{
			{"editing", editing}, {"shorthand", shorthand}, {"knob values", knobValues}, {"rollback", rollback}, {"undo", undo}, {"groups", groups},
			{"matrices", matrices}, {"unreadable knobs", unreadableKnobs}, {"recipes", recipes},
			{"looking", looking}, {"paging", paging}, {"arranging", arranging}, {"settings", settings},
			{"scripts", scripts}, {"toolsets", toolsets}, {"footage", footage}, {"audit", audit}, {"rendering", rendering},
			{"cancelling", cancelling}, {"keying", keying}, {"merging", merging}, {"passes", passes}, {"tracking", tracking},
			{"three dimensions", threeDimensions}, {"deep", deep}, {"learning", learning},
			{"events", events}, {"guidance", guidance}, {"checkpoints", checkpoints}, {"selftest", selftest}, {"headless", headless},
		} {
			s.run(part.name, part.test)
		}
		for _, tool := range s.artist.Tools() {
			if strings.HasPrefix(tool, "nuke_") && !s.worked[tool] && !s.t.Failed() {
				s.t.Errorf("no test has run %s", tool)
			}
		}
	})
}

func editing(s session) {
	s.call("create_node", `{"node_class":"Constant","name":"source","position":[10,20]}`, `"position":[10,20]`)
	s.python(`n("source").setSelected(True)`)
	s.call("create_node", `{"node_class":"Merge"}`, `"output":"Merge1"`, `"class":"Merge2"`)
	s.wired("Merge1", "Merge2")
	s.call("get_selection", `{}`, `[{"name":"source","class":"Constant"}]`)
	s.call("create_node", `{"node_class":"Blur","name":"source"}`, `"output":"source1"`)
	s.refused("create_node", `{"node_class":"Blurr"}`, "Nearest: Blur")
	s.refused("create_node", `{"node_class":"Blur","name":"soft edge"}`, "letters, digits and _")
	s.refused("create_node", `{"node_class":"FrameHold","knobs":{"first_frame":2}}`, "firstFrame")

	s.call("connect_nodes", `{"output_node":"source","input_node":"source1"}`)
	s.call("connect_nodes", `{"output_node":"source1","input_node":"Merge1","input_index":1}`)
	s.wired("Merge1", "Merge2 - source1")
	s.refused("connect_nodes", `{"output_node":"Merge1","input_node":"source1"}`, "loop")
	s.refused("connect_nodes", `{"output_node":"source","input_node":"source1","input_index":2}`, "inputs 0 to 1")
	s.refused("connect_nodes", `{"output_node":"sorce","input_node":"source1"}`, "Nearest: source")

	s.call("delete_node", `{"node_name":"source1"}`, "Nothing was changed", "feeds Merge1")
	s.call("edit_graph", `{"steps":[{"op":"delete","node":"source1"}]}`, "Nothing was changed")
	s.wired("Merge1", "Merge2 - source1")
	s.call("delete_node", `{"node_name":"source1","confirm":true}`)
	s.wired("Merge1", "Merge2 - source")

	s.edit(`{"op":"create","type":"Blur","id":"a","name":"a"},{"op":"create","type":"Blur","name":"b"},{"op":"connect","source":"@a","node":"Merge1","input":"B"}`)
	s.call("batch_set_knob", `{"node_names":["a","b"],"knob_name":"size","value":"[3, 4]"}`)
	s.refused("batch_set_knob", `{"node_names":["a","Merge1"],"knob_name":"size","value":9}`, "Nothing was changed")
	s.is(`[n(name)["size"].value() for name in "ab"]`, "[[3.0,4.0],[3.0,4.0]]")
	s.call("batch_reconnect", `{"node_names":["a","b"],"new_input":"source"}`)
	s.wired("b", "Blur source")
	s.edit(`{"op":"delete","node":"a"},{"op":"create","type":"Grade","name":"a"},{"op":"connect","source":"b","node":"a"}`)
	s.wired("a", "Grade b")
	s.wired("Merge1", "Merge2 source source")
	s.hasNoOverlaps()
}

// shorthand is what models write unprompted.
func shorthand(s session) {
	s.frames("plate/plate.%04d.png", 7, 8)
	s.edit(`{"op":"create","type":"Read","name":"plate","knobs":{"file":"plate"}},{"op":"create","type":"Roto","id":"@shape"},
		{"op":"create","type":"Grade","id":"look","inputs":["plate"],"params":{"gain":2,"lift.r":0.5}},{"op":"connect","source":"@shape","node":"look","input":"mask"},
		{"op":"create","type":"Transform","name":"slide","inputs":["@look"],"params":{"translate.x":3,"translate.y":4}},
		{"op":"create","type":"Merge","name":"over","inputs":[null,"slide"]},{"op":"set","node":"Root","params":{"fps":25}},
		{"op":"create","type":"Write","inputs":["over"],"params":{"file":"out.####.exr","datatype":"32 bit float"}}`,
		`plate.####.png"`, `"first":7`, `"white":2`, `"black":[0.5,0,0,0]`, `"translate":[3,4]`, `"fps":25`, `"file_type":"exr"`)
	s.wired("Grade1", "Grade plate Roto1")
	s.wired("over", "Merge2 - slide")
	s.is(`[n(name).xpos() == n("plate").xpos() for name in ("Grade1", "slide")], n("plate").ypos() < n("Grade1").ypos() < n("slide").ypos()`, "[[true,true],true]")
	s.hasNoOverlaps()
	s.edit(`{"op":"create","type":"Blur","id":"slide"},{"op":"set","node":"slide","params":{"rotate":9}}`, `"name":"slide"`)
	s.refused("edit_graph", batch(`{"op":"create","type":"Blur","inputs":"plate"}`), "list of node names")
	s.refused("modify_node", `{"node_name":"slide","knobs":{"translate.z":1}}`, "translate.z")
}

func knobValues(s session) {
	s.add("look Grade", "")
	s.add("slide Transform", "")
	s.add("over Merge2", "")
	set := func(node, knobs string) string { return fmt.Sprintf(`{"node_name":%q,"knobs":{%s}}`, node, knobs) }
	s.call("modify_node", set("look", `"white":[1,2,3],"mix":"0.5","disable":true,"tile_color":"#ff8000","channels":"alpha","label":"Zoë's (warm) look"`),
		`"white":[1,2,3,1]`, `"mix":0.5`, `"disable":true`, `"tile_color":"#ff8000"`, `"channels":"alpha"`, "Zoë's (warm) look")
	s.call("modify_node", set("over", `"operation":"PLUS"`), `"operation":"plus"`)
	s.call("modify_node", set("slide", `"filter":"Nearest"`), `"filter":"impulse"`)
	for knobs, cause := range map[string]string{
		`"mix":"half"`: "takes a number", `"white":[1,2]`: "list of 4", `"disable":"maybe"`: "true or false",
		`"channels":"rbg"`: "rgb", `"mixx":1`: "Nearest: mix", `"mix":{"keys":[]}`: "each [frame, value]",
		`"selected":true`: "nuke_select_nodes",
	} {
		s.refused("modify_node", set("look", knobs), cause)
	}
	s.refused("modify_node", set("over", `"operation":"ovr"`), "Nearest: over")

	s.call("set_keyframes", `{"node_name":"slide","knob_name":"translate","keys":[{"frame":1,"value":[0,0],"interpolation":"linear"},{"frame":11,"value":[100,50]}]}`)
	s.is(`n("slide")["translate"].valueAt(6)`, "[50.0,25.0]")
	s.refused("modify_node", set("slide", `"translate":[1,1]`), "is animated", "static")
	s.call("modify_node", set("slide", `"translate":{"static":[1,2]}`), `"translate":[1,2]`)
	s.call("modify_node", set("look", `"mix":{"expression":"slide.rotate > 0 ? sin(frame / 10) : 1"}`))
	s.edit(`{"op":"rename","node":"slide","name":"drift"}`)
	s.call("get_node_info", `{"node_name":"look","changed_only":true}`, "drift.rotate > 0")
}

func rollback(s session) {
	s.edit(`{"op":"create","type":"Constant","name":"a"},{"op":"create","type":"Blur","name":"b","params":{"size":{"keys":[[1,2],[5,9]]}}},
		{"op":"create","type":"Grade","name":"c","params":{"mix":{"expression":"b.size"}}},{"op":"create","type":"Merge2","name":"d"},
		{"op":"connect","source":"a","node":"b"},{"op":"connect","source":"b","node":"c"},{"op":"connect","source":"c","node":"d","input":1}`)
	s.python(`n("c").setSelected(True); nuke.scriptSave()`)
	before, history := s.dump(), s.python("nuke.Undo.undoSize()")
	const everyKindOfStep = `{"op":"set","node":"b","params":{"size":{"static":4},"label":"new"}},{"op":"rename","node":"b","name":"z"},
		{"op":"set","node":"root","params":{"fps":30,"format":"HD_720"}},{"op":"move","node":"a","position":[900,900]},
		{"op":"animate","node":"c","param":"white","keys":[{"frame":3,"value":2}]},{"op":"disconnect","node":"d"},{"op":"delete","node":"c"},
		{"op":"create","type":"Group","id":"g","name":"c"},{"op":"create","type":"Write","parent":"@g"},
		{"op":"create","type":"Blur","id":"new"},{"op":"connect","source":"@new","node":"z"},`
	for _, last := range []string{
		`{"op":"set","node":"a","params":{"colour":1}}`, `{"op":"connect","source":"z","node":"@new"}`,
		`{"op":"set","node":"a","params":{"label":"[date]"}}`, `{"op":"explode"}`, `{"op":"move","node":"a"}`,
	} {
		s.refused("edit_graph", batch(everyKindOfStep+last), "Step 12 of 12", "Nothing was changed")
		s.unchanged(before)
	}
	s.is("nuke.Undo.undoSize()", history)
}

func undo(s session) {
	s.refused("undo", `{}`, "nothing to undo")
	s.python(`nuke.nodes.Constant(name="theirs")`)
	before := s.dump()
	s.call("setup_keyer", `{"source_node":"theirs"}`)
	s.call("setup_write_node", `{"source_node":"premult","file_path":"out.####.exr"}`)
	s.call("undo", `{}`, "Add a Write")
	s.call("undo", `{}`, "Keyer")
	s.unchanged(before)
	s.refused("undo", `{}`, "is the artist's")
	s.unchanged(before)
}

func groups(s session) {
	s.edit(`{"op":"create","type":"Group","id":"g","name":"tools"},{"op":"create","type":"Input","id":"in","name":"picture","parent":"@g"},
		{"op":"create","type":"Blur","id":"b","name":"soft","parent":"@g"},{"op":"connect","source":"@in","node":"@b"},{"op":"create","type":"Blur","name":"soft"}`)
	s.call("setup_grade_chain", `{"source_node":"tools.soft","grades":[{"gain":2}]}`, `"output":"tools.grade_1"`)
	s.call("modify_node", `{"node_name":"tools.soft","knobs":{"size":7}}`)
	s.is(`[n(name)["size"].value() for name in ("soft", "tools.soft")]`, "[0.0,7.0]")
	s.call("get_script_digest", `{}`, "tools (Group)", "  soft (Blur) <- picture size=7")
	s.call("find_nodes_by_type", `{"node_class":"blur"}`, `"total":2`, `"tools.soft"`)
	s.refused("connect_nodes", `{"output_node":"soft","input_node":"tools.soft"}`, "group's edge")
	s.call("delete_node", `{"node_name":"tools"}`, "Group of 3 nodes")
	s.edit(`{"op":"set","node":"tools.soft","params":{"size":1}},{"op":"create","type":"Dot","parent":"tools"},
		{"op":"connect","source":"tools","node":"soft"},{"op":"delete","node":"tools"}`, `"deleted":["tools"]`, `"problems":[]`)
}

func looking(s session) {
	s.plate()
	s.add("look Grade plate", `"white":2,"disable":true`)
	s.call("create_node", `{"node_class":"Read","name":"lost","knobs":{"file":"SHOT/nowhere.exr"}}`, `"problems":[{"path":"lost"`, "nuke_find_broken_reads")
	s.python(`nuke.scriptSave()`)
	before := s.dump()
	s.call("get_script_info", `{}`, `"name":"SHOT/comp.nk"`, `"node_count":3`, `"nuke":"NukeX 17.0v1"`, `"simulated":true`, `"fps":24`)
	s.call("get_script_digest", `{}`, "3 nodes, 1 with errors", "look (Grade) <- plate white=2 [disabled]\n")
	s.call("get_node_info", `{"node_name":"look"}`, `"changed_knobs":{`, `"inputs":["plate"]`, `"black_clamp":true`)
	s.call("get_image_info", `{"node_name":"look"}`, `"width":64`, `"first_frame":1001`, "rgba.alpha")
	s.call("find_nodes_by_type", `{"errors_only":true}`, `"total":1`, "lost")
	s.call("describe_class", `{"node_class":"Merge"}`, "Merge2 takes", `operation Enumeration = "over", one of: `, "need raw-python: autolabel")
	s.call("describe_class", `{"node_name":"look"}`, "white AColor[4] = 2")
	s.call("list_classes", `{"containing":"blink"}`, `"classes":[]`, `"with_code":["BlinkScript"`)
	picture := s.call("preview_node", `{"node_name":"look","max_size":32,"frame":1002}`, "frame 1002", "64×36", "simulated").Picture()
	equal(s.t, picture.Bounds().Size().String(), "(32,18)")
	s.call("preview_node", `{"node_name":"look","layer":"alpha"}`).Picture()
	s.refused("preview_node", `{"node_name":"look","layer":"depth"}`, "no layer")
	s.refused("preview_node", `{"node_name":"lost"}`, "could not render lost")
	for uri, want := range map[string]string{"info": `"node_count":3`, "nodes": `{"name":"look","class":"Grade"}`, "errors": `[{"name":"lost","class":"Read"}]`} {
		if text := s.Read("nuke://script/" + uri); !strings.Contains(text, want) {
			s.t.Errorf("%s lacks %s: %s", uri, want, text)
		}
	}
	s.unchanged(before)
}

func paging(s session) {
	const count = 700
	s.python(fmt.Sprintf(`for _ in range(%d): nuke.nodes.Blur()`, count))
	seen, pages := map[string]bool{}, 0
	for cursor := ""; pages == 0 || cursor != ""; pages++ {
		var page struct {
			Nodes      []struct{ Name string }
			NextCursor string `json:"next_cursor"`
		}
		s.call("find_nodes_by_type", encode(rig.Args{"cursor": cursor}), fmt.Sprint(`"total":`, count)).Into(&page)
		for _, node := range page.Nodes {
			seen[node.Name] = true
		}
		cursor = page.NextCursor
	}
	if len(seen) != count || pages < 2 {
		s.t.Errorf("%d nodes came in %d pages", len(seen), pages)
	}
	s.Try("nuke_get_script_digest", nil).Has("read_more")
	equal(s.t, fmt.Sprint(strings.Count(s.call("get_script_digest", `{}`).Text, "(Blur)")), fmt.Sprint(count))
}

func arranging(s session) {
	s.python(`bg, fg, apart = (nuke.nodes.Constant(name=name) for name in ("bg", "fg", "apart"))
nuke.nodes.Blur(name="end", inputs=[nuke.nodes.Merge2(name="over", inputs=[bg, nuke.nodes.Grade(name="look", inputs=[fg])])])`)
	s.call("position_node", `{"node_name":"apart","x":-500,"y":40}`)
	s.call("create_backdrop", `{"node_names":["apart"],"label":"Kept","name":"box"}`)
	s.is(`b = n("box"); b.xpos() < -500 < -420 < b.xpos() + b["bdwidth"].value() and b.ypos() < 40 < 112 < b.ypos() + b["bdheight"].value()`, "true")
	s.call("auto_layout", `{}`)
	s.hasNoOverlaps()
	s.is(`n("apart").xpos(), n("apart").ypos()`, "[-500,40]")
	s.is(`n("bg").xpos() == n("over").xpos() == n("end").xpos() and n("fg").ypos() < n("look").ypos() < n("over").ypos() < n("end").ypos()`, "true")
	s.call("auto_layout", `{}`, "Moved 0")
	s.refused("auto_layout", `{"node_names":["ovr"]}`, "over")

	s.call("select_nodes", `{"node_names":["fg"]}`)
	s.call("select_nodes", `{"node_names":["bg"]}`)
	s.call("select_nodes", `{"node_names":["end"],"add":true}`)
	s.is(`sorted(it.name() for it in nuke.selectedNodes())`, `["bg","end"]`)
	s.call("view_node", `{"node_name":"end","frame":7}`, `"frame":7`)
	s.wired("Viewer1", "Viewer end")
	s.call("create_annotation", `{"text":"Check the edge","color":[1,0,0],"position":[300,0]}`, `"tile_color":"#ff0000"`)
	s.call("list_annotations", `{}`, `"text":"Check the edge"`, `"total":1`)
}

func settings(s session) {
	s.call("set_project_settings", `{"fps":23.976,"resolution":"1920x1080","colorspace":"ACES"}`)
	s.call("set_frame_range", `{"first":1001,"last":1050}`)
	s.call("set_proxy_mode", `{"enabled":true}`)
	s.call("get_script_info", `{}`, `"fps":23.976`, `"name":"HD_1080"`, `"colorManagement":"OCIO"`, `"aces_1.2"`, `"first_frame":1001,"last_frame":1050`, `"proxy":true`)
	s.call("set_project_settings", `{"resolution":[1998,1080]}`, "size_1998_1080")
	s.add("flat Constant", "")
	s.call("preview_node", `{"node_name":"flat","max_size":16}`, "1998×1080")
	s.refused("set_project_settings", `{"resolution":"HD1080"}`, "HD_1080")
	s.refused("set_project_settings", `{}`, "at least one")
	s.refused("set_frame_range", `{"first":9,"last":1}`, "after")
}
