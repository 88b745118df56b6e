package touchdesigner

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

const clean = `"problems":[]`

func TestToolsWithTheReferenceData(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	everyTool(open(t, true))
}

func TestToolsWithTheSimulatorsOwnTables(t *testing.T) {
	t.Parallel()
	everyTool(open(t, false))
}

func everyTool(s session) {
	s.run("nodes", nodes)
	s.run("wires", wires)
	s.run("bad values", badValues)
	s.run("modes", modes)
	s.run("dats", dats)
	s.run("errors", faults)
	s.run("previews", previews)
	s.run("layout", layout)
	s.run("controls", controls)
	s.run("motion", motion)
	s.run("outside", outside)
	s.run("presets", presets)
	s.run("files", files)
	s.run("checkpoints", checkpoints)
	s.run("python", pythonTools)
	s.t.Run("selftest", func(t *testing.T) {
		holds(t, s.rig.Run("doctor", "--selftest"), "ok      A failed edit changes nothing")
	})
}

func (s session) chain() {
	s.t.Helper()
	s.call("td_create_node_chain", `{"parent_path":"~","nodes":[{"type":"noiseTOP"},{"type":"Blur TOP"},{"type":"levelTOP"},{"type":"outTOP"}]}`, clean).Picture()
}

func nodes(s session) {
	s.call("td_create_node", `{"parent_path":"~","type":"noiseTOP","name":"seed","parameters":{"t":[1,2,3],"mono":"off","period":"2.5"}}`, "~/seed", clean)
	s.call("td_get_node_parameters", `{"path":"~/seed"}`, `"ty":2`, `"mono":false`, `"period":2.5`)
	s.call("td_create_node", `{"parent_path":"~","type":"blurTOP","name":"seed","inputs":["seed"]}`, "was taken", "~/seed1", clean)
	s.refused("td_edit_network", batch(`{"op":"create","type":"noiseTOP","name":"seed"},{"op":"set","node":"seed","params":{"tx":9}}`), "old node or the new one")
	s.refused("td_create_node", `{"type":"nosieTOP"}`, "Nearest: noiseTOP")
	s.refused("td_create_node", `{"type":"noiseTOP","name":"my noise"}`, "digits and _")
	s.refused("td_get_node_parameters", `{"path":"~/see*"}`, "Nearest: seed")
	s.call("td_find_nodes", `{"pattern":"SEED*","type":"blur","path_only":true}`, `"nodes":["~/seed1"]`)
	s.call("td_find_nodes", `{"parent_path":"~","limit":1}`, `"next_cursor":"1"`, `"total":2`)
	s.call("td_get_nodes", `{"parent_path":"~"}`, "noiseTOP", "blurTOP")
	s.call("td_get_topology", `{"path":"~"}`, "seed1 (blurTOP) <- seed")
	s.call("td_edit_node_metadata", `{"path":"~/seed1","name":"soft","flags":{"bypass":true},"comment":"Zoë's"}`)
	s.call("td_get_node_parameters", `{"path":"~/soft"}`, `"flags":["bypass"]`, "Zoë's")
	s.call("td_duplicate_network", `{"source_path":"~/seed","name":"twin"}`, "~/twin")
	s.is("here.op('twin').par.ty.eval()", "2.0")
	s.edit(`{"op":"create","id":"geo","type":"geometryCOMP"},{"op":"create","parent":"@geo","type":"boxSOP","render":true}`)
	s.is("[(n.name, n.render) for n in here.op('geometry1').children]", `[["box1", true]]`)
	s.hasNoOverlaps()

	s.python("op('/project1').op(here.name).selected = True")
	s.call("td_get_editor_context", `{}`, `"selected":["~"]`)
	s.call("td_get_info", `{}`, "2025.32460", "not saved yet")
	s.call("td_get_parameter_menu", `{"path":"~/soft","names":["extend"]}`, `"mirror"`, `"value":"hold"`)
	s.call("td_describe_operator", `{"type":"lfochop"}`, "lfoCHOP takes 0 to 3 inputs", "wavetype Menu = sin")
	s.is("op('/patchbay_scratch') is None", "true")
}

func wires(s session) {
	s.chain()
	s.edit(`{"op":"create","type":"lfoCHOP"},{"op":"create","type":"compositeTOP","name":"mix"},
		{"op":"connect","source":"noise1","node":"mix"},{"op":"connect","source":"blur1","node":"mix","input":1},
		{"op":"create","type":"baseCOMP"},{"op":"create","parent":"base1","type":"constantTOP"}`, clean)
	before := s.dump()
	s.refused("td_connect_nodes", `{"source_path":"~/base1/constant1","target_path":"~/blur1"}`, "different networks", "Select")
	s.refused("td_connect_nodes", `{"source_path":"~/lfo1","target_path":"~/blur1"}`, "one family", "choptoTOP")
	s.refused("td_connect_nodes", `{"source_path":"~/noise1","target_path":"~/blur1","target_input":1}`, "inputs are 0 to 0")
	s.refused("td_connect_nodes", `{"source_path":"~/noise1","target_path":"~/base1"}`, "each In operator")
	s.refused("td_disconnect_nodes", `{"target_path":"~/mix","source_path":"~/level1"}`, "~/blur1 at input 1")
	s.call("td_delete_node", `{"path":"~/blur1"}`, "Nothing was changed", "feeds level1")
	s.unchanged(before)

	s.call("td_delete_node", `{"path":"~/blur1","confirm":true}`, "Not enough sources")
	s.call("td_undo", `{}`, "Patchbay: Delete")
	s.unchanged(before)
	s.call("td_delete_node", `{"path":"~/blur1","reconnect":true,"confirm":true}`, clean)
	s.call("td_get_node_parameters", `{"path":"~/level1"}`, `"0":"~/noise1"`)
	s.call("td_connect_nodes", `{"source_path":"~/mix","target_path":"~/out1"}`, "replaced ~/level1")
	s.call("td_disconnect_nodes", `{"target_path":"~/mix"}`)
	s.is("len(here.op('mix').inputs)", "0")

	s.call("td_create_container", `{"parent_path":"~","name":"effect","inputs":["TOP"],"outputs":["TOP"]}`)
	s.call("td_connect_nodes", `{"source_path":"~/noise1","target_path":"~/effect"}`)
	s.call("td_get_preview", `{"node_path":"~/effect"}`, "~/effect/out1", "Mean brightness")
}

// TouchDesigner would take each of these without a word.
func badValues(s session) {
	s.chain()
	s.edit(`{"op":"create","type":"feedbackTOP"},{"op":"create","type":"lfoCHOP"}`)
	before := s.dump()
	for _, bad := range [][3]string{
		{"lfo1", `"wavetype":"sine"`, "Nearest: sin"},
		{"lfo1", `"wavetype":99`, "no choice"},
		{"noise1", `"monochrome":true`, "Nearest: mono"},
		{"noise1", `"mono":"maybe"`, "true or false"},
		{"noise1", `"harmon":2.7`, "whole number"},
		{"noise1", `"period":"fast"`, "takes a number"},
		{"noise1", `"period":null`, "takes one value"},
		{"noise1", `"t":[1,2,3,4]`, "3 parts"},
		{"noise1", `"period":{"expression":"op('gone').par.x"}`, "fails"},
		{"noise1", `"period":{"bind":"op('gone').par.x"}`, "can be bound to"},
		{"feedback1", `"top":"nobody"`, "cannot find"},
		{"feedback1", `"resetpulse":true`, "Pulse it"},
	} {
		s.refused("td_edit_network", batch(fmt.Sprintf(`{"op":"set","node":"level1","params":{"opacity":0.5}},{"op":"set","node":%q,"params":{%s}}`, bad[0], bad[1])), bad[2], "Nothing was changed")
	}
	s.refused("td_edit_network", batch(`{"op":"pulse","node":"feedback1","param":"resetpulse"},{"op":"explode"}`), "Step 2 of 2")
	s.unchanged(before)
	s.call("td_pulse_parameter", `{"path":"~/feedback1","parameter":"resetpulse"}`)
	s.is("here.op('feedback1').par.resetpulse.pulses", "1")
	s.refused("td_pulse_parameter", `{"path":"~/feedback1","parameter":"top"}`, "resetpulse")
}

func modes(s session) {
	s.chain()
	set := func(more string, texts ...string) {
		s.t.Helper()
		s.call("td_set_parameter_expression", `{"path":"~/level1","parameter":"opacity",`+more+`}`, texts...)
	}
	set(`"expression":"op('blur1').par.size / 14"`, `"opacity":0.5`)
	s.call("td_update_node_parameters", `{"path":"~/level1","parameters":{"opacity":0.2}}`, "no longer follows its expression")
	set(`"mode":"expression"`, `"opacity":0.5`)
	set(`"mode":"default"`, `"opacity":1`)
	set(`"mode":"bind","expression":"op('noise1').par.amp"`)
	s.call("td_update_node_parameters", `{"path":"~/level1","parameters":{"opacity":0.7}}`, "~/noise1.amp, which was set")
	s.call("td_get_node_parameters", `{"path":"~/level1"}`, `"value":0.7,"bind":"op('noise1').par.amp"`)
	s.call("td_undo", `{}`, "Set parameters")
	s.call("td_undo", `{}`, "Set expression")
	s.call("td_undo", `{"redo":true}`, "Set expression")
	s.python("ui.undo.endBlock(); ui.undo.startBlock('Move'); here.op('noise1').par.tx = 1")
	s.refused("td_undo", `{}`, "artist's own")
}

func dats(s session) {
	s.edit(`{"op":"create","type":"tableDAT","name":"songs"},{"op":"create","type":"textDAT","name":"notes"},{"op":"create","type":"constantCHOP","params":{"const2name":"z","const2value":4}}`)
	s.call("td_set_dat_content", `{"path":"~/songs","rows":[["title","bpm"],["Intro (loop)",120.5]]}`)
	s.call("td_get_dat_content", `{"path":"~/songs"}`, `[["title","bpm"],["Intro (loop)","120.5"]]`)
	s.refused("td_set_dat_content", `{"path":"~/songs","rows":[["a\tb"]]}`, "tab")
	s.call("td_set_dat_content", `{"path":"~/songs","text":"`+strings.Repeat(`a\tb\n`, 450)+`"}`)
	s.call("td_get_dat_content", `{"path":"~/songs","cursor":"200"}`, `"next_cursor":"400"`, `"total":450`)
	s.call("td_set_dat_content", `{"path":"~/notes","text":"\ufeffDoors at 8.\r\nZoë's set at 9."}`)
	equal(s.t, s.call("td_get_dat_content", `{"path":"~/notes"}`).Text, "Doors at 8.\nZoë's set at 9.")
	s.call("td_get_channel_values", `{"path":"~/constant1","pattern":"z"}`, `[{"name":"z","value":4`)
	s.refused("td_get_channel_values", `{"path":"~/notes"}`, "needs a CHOP")
}

func faults(s session) {
	s.python(`for n in range(3): here.create(blurTOP)
here.create(noiseTOP).par.tx.expr = "missing + 1"
here.create(glslTOP).par.pixeldat.eval().text = "#error no"
here.create(constantTOP, "heavy").cpuCookTime = 9.0`)
	s.call("td_get_node_errors", `{"path":"~"}`, `"total":5`, "expression of tx fails", "does not compile", "syntax error")
	s.call("td_summarize_errors", `{"path":"~"}`, `{"key":"error: Not enough sources specified","count":3`)
	s.call("td_summarize_errors", `{"path":"~","group_by":"type"}`, `{"key":"blurTOP","count":3`)
	s.call("td_get_performance", `{"path":"~","limit":1}`, `"slowest":[{"path":"~/heavy","cpu_ms":9`)
	if all := s.call("td_get_node_errors", `{"path":"/"}`).Text; strings.Contains(all, "/ui/") {
		s.t.Fatalf("TouchDesigner's own errors are listed: %s", all)
	}
}

func previews(s session) {
	s.edit(`{"op":"create","type":"constantTOP","params":{"color":"#204080"}}`)
	s.call("td_get_preview", `{"node_path":"~/constant1","sample_grid":4}`, "#204080 #204080\n", "simulator")
	for colour, verdict := range map[string]string{"0": "BLACK", "1": "BLOWN OUT", "0.5": "Mean brightness"} {
		s.call("td_update_node_parameters", `{"path":"~/constant1","parameters":{"outputresolution":"custom","resolution":[1280,720],"color":`+colour+`}}`)
		picture := s.call("td_get_preview", `{"node_path":"~/constant1","width":320,"height":320,"delay_frames":2}`, "1280×720", verdict).Picture()
		if size := picture.Bounds().Size(); size != image.Pt(320, 180) {
			s.t.Fatalf("the picture is %v", size)
		}
	}
	s.refused("td_get_preview", `{"node_path":"~"}`, "needs a TOP")
}

func layout(s session) {
	s.python(`last = here.create(noiseTOP)
for kind in (blurTOP, glslTOP, levelTOP):
    node = here.create(kind); node.inputConnectors[0].connect(last.outputConnectors[0]); last = node
for each in here.op("glsl1").docked: each.showDocked = False
here.create(lfoCHOP).nodeY = 2000`)
	s.call("td_manage_annotation", `{"parent_path":"~","title":"Clock","text":"Leave me","enclose":["lfo1"],"color":[1,0,0]}`, "~/annotate1")
	s.python("here.op('annotate1').utility = True")
	s.call("td_manage_annotation", `{"path":"~/annotate1","text":"Reworded"}`, "Reworded")
	s.call("td_arrange_network", `{"path":"~"}`, "Moved")
	s.hasNoOverlaps()
	s.is("[here.op(a).nodeX < here.op(b).nodeX for a, b in [('noise1', 'blur1'), ('blur1', 'glsl1'), ('glsl1', 'level1')]]", "[true, true, true]")
	s.is("here.op('lfo1').nodeY, here.op('glsl1_pixel').nodeX - here.op('glsl1').nodeX", "[2000, 0]")
	s.call("td_arrange_network", `{"path":"~","positions":{"blur1":[5,-900]}}`)
	s.is("here.op('blur1').nodeY", "-900")
}

func controls(s session) {
	s.chain()
	s.edit(`{"op":"create","type":"feedbackTOP"},{"op":"create","type":"constantTOP"},{"op":"create","type":"switchTOP"},{"op":"create","type":"textTOP"}`)
	before := s.dump()
	panel := `{"comp_path":"~","controls":[
		{"name":"blur size","type":"int","min":0,"max":30,"bind_to":["blur1.size"]},
		{"name":"tint","type":"rgb","default":"#ff8000","bind_to":["constant1.color"]},
		{"name":"edges","type":"menu","menu_items":["hold","mirror"],"default":"mirror","bind_to":["blur1.extend","switch1.index"]},
		{"name":"title","type":"string","default":"it's \"here\"","bind_to":["text1.text"]},
		{"name":"reset","type":"pulse","bind_to":["~/feedback1.%s"]}]}`
	s.refused("td_create_control_panel", fmt.Sprintf(panel, "top"), "a pulse pairs only with a pulse")
	s.unchanged(before)
	s.call("td_create_control_panel", fmt.Sprintf(panel, "resetpulse"), `"controls":["Blursize`, `"Reset (pulse)"]`, `"Blursize":7`)
	s.call("td_undo", `{}`)
	s.refused("td_get_node_parameters", `{"path":"~","names":["Tintr"]}`)
	s.call("td_undo", `{"redo":true}`)
	s.call("td_update_node_parameters", `{"path":"~","parameters":{"Blursize":12}}`)
	s.refused("td_update_node_parameters", `{"path":"~","parameters":{"Blursize":31}}`, "at most 30")
	s.call("td_pulse_parameter", `{"path":"~","parameter":"Reset"}`)
	s.is(`[here.op(n).par[p].eval() for n, p in [("blur1", "size"), ("constant1", "colorb"), ("blur1", "extend"), ("switch1", "index"), ("text1", "text")]], here.op("feedback1").par.resetpulse.pulses`,
		`[[12, 0.0, "mirror", 1.0, "it's \"here\""], 1]`)
	s.call("td_add_custom_parameters", `{"comp_path":"~","parameters":[{"name":"offset","type":"xyz","default":[1,2,3]}]}`, `"Offsetz":3`)
	s.refused("td_add_custom_parameters", `{"comp_path":"~","parameters":[{"name":"tint"}]}`, "already has a RGB")
}

func motion(s session) {
	s.chain()
	s.call("td_control_timeline_transport", `{"action":"pause","end":900,"bpm":90}`, `"playing":false`, `"range":[1,900]`, `"bpm":90`)
	s.refused("td_control_timeline_transport", `{"frame":901}`, "outside")
	defer s.call("td_control_timeline_transport", `{"action":"play"}`, `"playing":true`)
	overFourSeconds := func(parameter string) string {
		return fmt.Sprintf("values = []\nfor absTime.seconds in (0, 1, 2, 3): values.append(round(here.%s.eval(), 3))\nvalues", parameter)
	}
	for waveform, want := range map[string]string{"sine": "[4.0, 6.0, 4.0, 2.0]", "ramp": "[2.0, 3.0, 4.0, 5.0]", "triangle": "[4.0, 6.0, 4.0, 2.0]", "square": "[6.0, 6.0, 2.0, 2.0]", "pulse": "", "random": ""} {
		s.call("td_animate_parameter", `{"targets":["~/noise1.tz"],"min":2,"max":6,"waveform":"`+waveform+`"}`, clean)
		if want != "" {
			s.is(overFourSeconds("op('noise1').par.tz"), want)
		}
	}
	keys := `"keyframes":[{"time":2,"value":10,"easing":"constant"},{"time":0,"value":0,"easing":"linear"},{"time":2.5,"value":-1}]`
	s.call("td_create_keyframe_animation", `{"targets":["~/noise1.tx"],"loop":true,`+keys+`}`, clean)
	s.is(overFourSeconds("op('noise1').par.tx"), "[0.0, 5.0, 10.0, 2.5]")
	s.call("td_create_keyframe_animation", `{"targets":["~/noise1.ty"],`+keys+`}`, clean)
	s.call("td_control_timeline_transport", `{"frame":181}`)
	s.is("here.op('noise1').par.ty.eval()", "-1.0")

	s.edit(`{"op":"create","id":"b","type":"baseCOMP"},{"op":"create","parent":"@b","type":"constantCHOP","params":{"const0name":"it's","const0value":0.5}}`)
	s.call("td_bind_to_channel", `{"targets":["~/level1.opacity"],"source_chop":"~/base1/constant1","channel":"it's","scale":-1,"offset":0.75,"smooth_seconds":0.1}`, "~/base1/lag1", clean)
	s.is("here.op('level1').par.opacity.eval()", "0.25")
	s.call("td_bind_to_channel", `{"targets":["~/level1.invert"],"source_chop":"~/base1/constant1","channel":"kick"}`, "has no channel 'kick'", "it's")
	s.refused("td_bind_to_channel", `{"targets":["~/level1"],"source_chop":"~/base1/constant1"}`, "a node and a parameter")
	s.hasNoOverlaps()
}

func outside(s session) {
	s.rig.Run("permissions", "allow", "capture_devices")
	defer s.rig.Run("permissions", "revoke", "capture_devices")
	s.chain()
	s.edit(`{"op":"create","type":"lfoCHOP"}`)
	for kind := range strings.FieldsSeq("osc midi dmx artnet keyboard gamepad mouse audio_device video_device ndi syphon_spout") {
		s.call("td_create_external_io", `{"parent_path":"~","kind":"`+kind+`_in","universe":3,"device":"1","source_name":"Arena","keys":"a b"}`, clean)
	}
	for source, kinds := range map[string]string{"lfo1": "osc midi dmx artnet audio_device", "out1": "rtmp video_device ndi syphon_spout"} {
		for kind := range strings.FieldsSeq(kinds) {
			s.call("td_create_external_io", fmt.Sprintf(`{"parent_path":"~","kind":"%s_out","name":"to_%[1]s","source_path":"~/%s","url":"rtmp://127.0.0.1/live","universe":291}`, kind, source), clean, "It is off")
			s.is("here.op('to_"+kind+"').par.active.eval()", "false")
		}
	}
	s.is("[here.op('to_artnet').par[p].eval() for p in ('net', 'subnet', 'universe')]", "[1, 2, 3]")
	s.call("td_create_external_io", `{"parent_path":"~","kind":"osc_in","port":9000,"bind_to":[{"channel":"fader1","target":"blur1.size","scale":30}]}`, clean, "reads as 0 until")

	live := `{"parent_path":"~","kind":"osc_out","name":"live","source_path":"~/lfo1","active":true`
	s.call("td_create_external_io", live+`}`, "Nothing was changed")
	s.call("td_create_external_io", live+`,"confirm":true}`)
	s.is("here.op('live').par.active.eval()", "true")
	s.refused("td_update_node_parameters", `{"path":"~/live","parameters":{"port":1}}`, "confirm: true")
	s.call("td_update_node_parameters", `{"path":"~/live","parameters":{"port":7002,"active":false}}`)
	s.refused("td_set_parameter_expression", `{"path":"~/live","parameter":"active","expression":"1"}`, "confirm: true")
	s.hasNoOverlaps()
}

func presets(s session) {
	s.chain()
	s.call("td_create_control_panel", `{"comp_path":"~","controls":[{"name":"gain","default":0,"bind_to":["level1.opacity"]},{"name":"flash","type":"pulse"}]}`)
	presets := func(more string, texts ...string) {
		s.t.Helper()
		s.call("td_manage_presets", `{"comp_path":"~",`+more+`}`, texts...)
	}
	presets(`"action":"store","name":"dark","parameters":["Gain","blur1.size"]`)
	s.call("td_manage_cue", `{"comp_path":"~","action":"store","name":"one"}`)
	s.edit(`{"op":"set","node":".","params":{"Gain":1}},{"op":"set","node":"blur1","params":{"size":1}}`)
	s.call("td_manage_cue", `{"comp_path":"~","action":"store","name":"two","fade_seconds":3600}`)
	presets(`"action":"store","name":"dark"`, "Nothing was changed")
	presets(`"action":"recall","name":"dark"`, `"size":7`, `"Gain":0`)
	s.refused("td_manage_presets", `{"comp_path":"~","action":"recall","name":"drak"}`, "Nearest: dark")

	s.call("td_manage_cue", `{"comp_path":"~","action":"go"}`, "Recalled one")
	s.call("td_manage_cue", `{"comp_path":"~","action":"go"}`, "Recalled two")
	rig.Eventually(s.t, "the fade to begin", func() bool { return s.python("0 < here.par.Gain.eval() < 0.5") == "true" })
	s.refused("td_manage_cue", `{"comp_path":"~","action":"go"}`, "no cue")
	s.call("td_manage_cue", `{"comp_path":"~","action":"recall","name":"two","fade_seconds":0.05}`)
	rig.Eventually(s.t, "the fade to end", func() bool { return s.python("here.op('level1').par.opacity.eval()") == "1.0" })
	s.call("td_manage_cue", `{"comp_path":"~","action":"back"}`, `"Gain":0`)
	presets(`"action":"delete","name":"dark","confirm":true`)
	presets(`"action":"list"`, `"entries":[]`)
}

func files(s session) {
	s.chain()
	output := filepath.Join(s.rig.Home, "output")
	s.refused("td_save_project", `{}`, "never been saved")
	s.refused("td_save_project", fmt.Sprintf(`{"path":%q}`, filepath.Join(s.rig.UserHome, "elsewhere.toe")), "outside the folders")
	s.refused("td_save_project", `{"path":"start.py"}`, "must end in .toe")
	earlier := s.rig.Write(filepath.Join(output, "Mes scènes", "show.toe"), "an earlier show")
	s.call("td_save_project", `{"path":"Mes scènes/show"}`, "Nothing was changed", "replacing")
	s.call("td_save_project", `{"path":"Mes scènes/show","confirm":true}`, earlier)
	backup, _ := os.ReadFile(earlier + ".bak")
	equal(s.t, string(backup), "an earlier show")
	s.call("td_save_project", `{"confirm":true}`, earlier)

	s.call("td_manage_component", `{"action":"save","comp_path":"~","file_path":"look.tox"}`, filepath.Join(output, "Mes scènes", "look.tox"))
	s.artist.Call("td_manage_component", `{"action":"load","file_path":"look.tox","name":"loaded"}`)
	s.call("td_get_topology", `{"path":"/project1/loaded"}`, "out1 (outTOP) <- level1")

	movie := `{"node_path":"~","file":"take.mov","seconds":0.02`
	s.call("td_record_movie", movie+`}`, "Nothing was changed")
	s.call("td_record_movie", movie+`,"confirm":true}`, "Recorded")
	if info, err := os.Stat(filepath.Join(output, "Mes scènes", "take.mov")); err != nil || info.Size() == 0 {
		s.t.Fatalf("no movie: %v", err)
	}
	s.is("len(here.children)", "4")
}

func checkpoints(s session) {
	s.edit(`{"op":"create","type":"noiseTOP"}`)
	s.call("td_create_container", `{"parent_path":"~","name":"effect","inputs":["TOP"],"outputs":["TOP"]}`)
	s.edit(`{"op":"create","type":"nullTOP"},{"op":"connect","source":"noise1","node":"effect"},{"op":"connect","source":"effect","node":"null1"}`)
	s.python(`here.op("effect").create(textDAT, "tools").text = "print(1)"`)
	before := s.dump()
	s.call("td_manage_checkpoint", `{"action":"store","name":"good/1","comp_path":"~/effect"}`)
	s.edit(`{"op":"create","parent":"effect","type":"blurTOP"}`)
	after := s.dump()
	s.call("td_manage_checkpoint", `{"action":"restore","name":"good/1"}`, "Nothing was changed")
	s.call("td_manage_checkpoint", `{"action":"restore","name":"good/1","confirm":true}`, "before restore")
	s.unchanged(before)
	s.call("td_manage_checkpoint", `{"action":"restore","name":"before restore","confirm":true}`)
	s.unchanged(after)

	s.python(`here.op("effect/tools").destroy()`)
	s.refused("td_manage_checkpoint", `{"action":"restore","name":"good/1","confirm":true}`, "code which the project no longer has")
	s.call("td_manage_checkpoint", `{"action":"delete","name":"good/1","confirm":true}`)
	listed := s.call("td_manage_checkpoint", `{"action":"list"}`, "before restore: ~/effect", "before restore 1: ~/effect").Text
	if strings.Count(listed, "\n") != 1 {
		s.t.Fatalf("want only what the two restores kept: %s", listed)
	}
	s.artist.Call("td_manage_checkpoint", `{"action":"restore","name":"before restore 1","confirm":true}`)
	s.unchanged(after)
}

func pythonTools(s session) {
	s.Client = s.artist
	s.call("td_execute_python_script", `{"script":"print(ParMode.BIND.name); 6 * 7"}`, "result: 42", "BIND")
	s.refused("td_execute_python_script", `{"script":"raise SystemExit(3)"}`, "SystemExit")
	s.call("td_exec_node_method", `{"path":"~","method":"create","args":["noiseTOP"],"kwargs":{"name":"made"}}`)
	s.call("td_undo", `{}`, "Call create")
	s.refused("td_exec_node_method", `{"path":"~","method":"craete"}`, "Nearest: create")
	s.call("td_create_python_script", `{"parent_path":"~","dat_type":"execute","code":"def onFrameStart(frame):\n    pass"}`)
	s.call("td_get_node_parameters", `{"path":"~/execute1"}`, `"framestart":true`)
	s.call("td_create_python_script", `{"parent_path":"~","dat_type":"script","name":"rows","code":"def onCook(scriptOp): pass"}`)
	s.call("td_get_dat_content", `{"path":"~/rows_callbacks"}`, "def onCook(scriptOp): pass")
	for _, family := range []string{"CHOP", "DAT", "SOP", "TOP"} {
		s.call("td_author_script_operator", `{"parent_path":"~","family":"`+family+`","name":"own`+family+`","custom_params":[{"name":"count","type":"int","default":3}],"on_cook_body":"if 1:\n\tscriptOp.clear()"}`)
		s.call("td_get_node_parameters", `{"path":"~/own`+family+`"}`, `"Count":3`)
	}
	s.refused("td_author_script_operator", `{"family":"CHOP","on_cook_body":"if"}`, "Line 2", "not Python")
}
