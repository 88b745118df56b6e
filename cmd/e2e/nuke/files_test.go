package nuke

import (
	"os"
	"path/filepath"
	"time"

	"patchbay/cmd/internal/rig"
)

func scripts(s session) {
	s.plate()
	s.call("setup_keyer", `{"source_node":"plate"}`)
	s.call("modify_node", `{"node_name":"matte_soften","knobs":{"size":{"keys":[[1,2],[9,4]]},"label":"two\nlines"}}`)
	s.call("save_script", `{"path":"v2/comp"}`, "SHOT/v2/comp.nk")
	s.call("save_script", `{"path":"SHOT/comp.nk"}`, "Nothing was changed", "SHOT/comp.nk, overwriting")
	s.call("save_script", `{}`, "overwriting")
	saved := s.dump()
	s.add("unsaved Blur", "")
	s.call("load_script", `{"path":"comp.nk"}`, "discard the unsaved changes")
	s.wired("unsaved", "Blur")
	s.refused("load_script", `{"path":"gone.nk","confirm":true}`, "no Nuke script at SHOT/v2/gone.nk")
	s.call("load_script", `{"path":"comp.nk","confirm":true}`, `"name":"SHOT/v2/comp.nk"`)
	s.unchanged(saved)

	s.write("windows.nk", "\uFEFF#! C:/Program Files/Nuke15.0v1/nuke-15.0.1.dll -nx\r\nversion 15.0 v1\r\nRoot {\r\n inputs 0\r\n fps 25\r\n}\r\nBlur {\r\n size 3\r\n label \"size\\n\\[value size]\"\r\n name soft\r\n}\r\n")
	s.call("load_script", `{"path":"SHOT/windows.nk","confirm":true}`, `"fps":25`, `"node_count":1`)
	s.write("comp.nk.autosave", "")
	rig.Must(s.t, os.Chtimes(filepath.Join(s.shot, "comp.nk.autosave"), time.Now(), time.Now().Add(time.Minute)))
	s.refused("load_script", `{"path":"comp.nk","confirm":true}`, "newer autosave")
	s.python("nuke.scriptClear()")
	s.refused("save_script", `{"confirm":true}`, "never been saved")
}

func toolsets(s session) {
	s.add("source Constant", "")
	s.add("soft Blur source", `"size":5`)
	s.add("look Grade soft", "")
	s.add("end NoOp look", "")
	s.call("select_nodes", `{"node_names":["source"]}`)
	const save = `{"node_names":["soft","look"],"name":"Studio/Soft look"`
	s.call("save_toolset", save+`}`, "which is new")
	s.call("list_toolsets", `{}`, `"total":0`)
	s.call("save_toolset", save+`,"confirm":true}`)
	s.call("save_toolset", save+`}`, "overwriting")
	s.call("list_toolsets", `{}`, `["Studio/Soft look"]`)
	s.refused("load_toolset", `{"name":"Soft look"}`, "Studio/Soft look")
	s.call("load_toolset", `{"name":"Studio/Soft look"}`, "soft1", "look1")
	s.wired("soft1", "Blur")
	s.wired("look1", "Grade soft1")
	s.call("get_selection", `{}`, `[{"name":"source","class":"Constant"}]`)
	s.hasNoOverlaps()
	s.call("undo", `{}`, "Load ToolSet")

	s.refused("create_live_group", `{"node_names":["soft","look"],"file_path":"comp.nk"}`, "exists already")
	s.call("create_live_group", `{"node_names":["soft","look"],"name":"shared","file_path":"live/look.nk"}`, `"published":true`)
	s.wired("shared", "LiveGroup source")
	s.wired("end", "NoOp shared")
}

func footage(s session) {
	s.frames("a/plate_v002.%04d.png", 999, 1000, 1002)
	for _, path := range []string{"a", "SHOT/a/", "a/plate_v002.1000.png", "a/plate_v002.####.png", `a\\plate_v002.%04d.png`} {
		s.call("read_footage", `{"path":"`+path+`"}`, `"first":999`, `"last":1002`, "missing on disk: 1001.")
	}
	s.is(`[n("Read1")[name].value() for name in ("file", "origfirst", "origlast")] + [n("Read1").width()]`, `["SHOT/a/plate_v002.####.png",999,1002,64]`)
	s.call("create_node", `{"node_class":"Read","knobs":{"file":"SHOT/a/plate_v002.####.png"}}`, `"first":999`, `"last":1002`)
	s.call("create_node", `{"node_class":"Read","knobs":{"file":"SHOT/a/plate_v002.####.png 1000-1002"}}`, `"first":1000`, `####.png"`)
	s.frames("stills/sky_v%03d.png", 1, 2)
	s.call("read_footage", `{"path":"stills/sky_v002.png","colorspace":"sRGB"}`, `"file":"SHOT/stills/sky_v002.png"`, `"colorspace":"sRGB"`)
	s.refused("read_footage", `{"path":"stills"}`, "holds 2", "sky_v001.png")
	s.refused("read_footage", `{"path":"a/other.####.png"}`, "no frames")
	s.refused("read_footage", `{"path":"b"}`, "no footage")
	s.hasNoOverlaps()
}

func audit(s session) {
	s.plate()
	s.call("audit_script", `{}`, `"total":0`)
	s.write("plate/plate.1002.png", "")
	s.add("empty Read", "")
	s.exr("cg.exr")
	s.add("cg Read", `"file":"SHOT/cg.exr","colorspace":"sRGB"`)
	s.add("out Write cg", `"file":"SHOT/cg.exr"`)
	s.call("find_broken_reads", `{}`, `"total":2`, "missing or empty frames: 1002", "it has no file")
	s.call("audit_script", `{}`, `"total":4`, "nearly always linear", "overwrite what cg reads")

	s.frames("moved/plate.%04d.png", 1001, 1002)
	const remap = `{"find":"/plate/","replace":"/moved/"`
	s.call("remap_paths", remap+`,"dry_run":true}`, "Would change the paths of 1", "frames: 1003")
	s.is(`n("plate")["file"].value()`, `"SHOT/plate/plate.####.png"`)
	s.call("remap_paths", remap+`}`)
	s.is(`[n("plate")[name].value() for name in ("file", "last")]`, `["SHOT/moved/plate.####.png",1003]`)
}

func rendering(s session) {
	s.plate()
	s.python(`import builtins; builtins.published = []; builtins.publish = lambda: published.append(1); nuke.addAfterRender(publish)`)
	defer s.python(`nuke.removeAfterRender(publish)`)
	s.call("setup_write_node", `{"source_node":"plate","name":"out","file_path":"renders/v1.####.jpg","colorspace":"sRGB"}`, `"file_type":"jpeg"`, "SHOT/renders/v1.####.jpg")
	s.call("setup_write_node", `{"source_node":"plate","file_path":"v1.%04d"}`, "v1.%04d.exr")
	s.refused("setup_write_node", `{"source_node":"plate","file_path":"v1.png","file_type":"exr"}`, "named as a png")
	const render = `{"write_node":"out","first_frame":1001,"last_frame":1002`
	s.call("render_frames", render+`}`, "Nothing was changed", "1001-1002", "overwriting 0")
	s.call("preview_node", `{"node_name":"out"}`)
	s.call("render_frames", render+`,"confirm":true}`, `"files":2`)
	s.call("render_frames", render+`}`, "overwriting 2")
	if !s.exists("renders/v1.1002.jpg") || s.exists("renders/v1.1003.jpg") {
		s.t.Error("the wrong frames were written")
	}
	s.call("export_frame", `{"node_name":"plate","file_path":"still.png"}`, "which is new")
	s.call("export_frame", `{"node_name":"plate","file_path":"still.png","confirm":true}`, `"width":64`)
	s.call("export_frame", `{"node_name":"plate","file_path":"still.png"}`, "overwriting")
	s.is("len(published)", "1")

	s.refused("render_frames", `{"write_node":"plate"}`, "not a Write")
	s.call("modify_node", `{"node_name":"out","knobs":{"file":"one.jpg"}}`)
	s.refused("render_frames", render+`}`, "no frame number")
	s.call("modify_node", `{"node_name":"out","knobs":{"file":"late.####.jpg"}}`)
	rig.Must(s.t, os.Remove(filepath.Join(s.shot, "plate", "plate.1002.png")))
	s.refused("render_frames", render+`,"confirm":true}`, "stopped after 1 of 2 frames")
	s.call("set_proxy_mode", `{"enabled":true}`)
	s.refused("render_frames", render+`}`, "proxy mode")
}

func cancelling(s session) {
	s.plate()
	s.call("setup_write_node", `{"source_node":"plate","name":"out","file_path":"long/#.png"}`)
	s.python(`n("out")["afterFrameRender"].setValue("import time; time.sleep(0.02)")`)
	job := rig.Args{"job_id": s.Try("nuke_render_frames", `{"write_node":"out","first_frame":1,"last_frame":9000,"confirm":true,"background":true}`).JobID()}
	rig.Eventually(s.t, "the third frame", func() bool { return s.exists("long/3.png") })
	s.Try("get_job", rig.Args{"job_id": job["job_id"], "wait_seconds": 0}).Has("of 9000 frames")
	s.Call("cancel_job", job)
	s.is(`import os; len(os.listdir("SHOT/long")) < 9000 and not nuke.executing()`, "true")
}

func checkpoints(s session) {
	s.build("grouped")
	s.python(`n("soft")["knobChanged"].setValue("pass")`)
	before, steps := s.dump(), s.python("nuke.Undo.undoSize()")
	s.call("save_checkpoint", `{"name":"good"}`)
	s.unchanged(before)
	s.is("nuke.Undo.undoSize()", steps)
	s.edit(`{"op":"delete","node":"soft"}`)
	after := s.dump()
	s.call("restore_checkpoint", `{"name":"good","confirm":true}`, "before restore")
	s.unchanged(before)
	s.call("restore_checkpoint", `{"name":"before restore","confirm":true}`)
	s.unchanged(after)
	s.call("delete_checkpoint", `{"name":"good","confirm":true}`)
	s.call("list_checkpoints", `{}`, `"before restore"`, `"before restore 1"`)
	s.refused("restore_checkpoint", `{"name":"good","confirm":true}`)
}
