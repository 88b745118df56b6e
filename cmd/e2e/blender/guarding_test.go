package blender

import (
	_ "embed"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

func (s *studio) dump() string {
	s.t.Helper()
	return oracle.InBlender(s.t, s.rig, s.artist).Dump()
}

func (s *studio) changesSince(before string) string {
	s.t.Helper()
	changes := oracle.Diff(before, s.dump())
	return strings.Join(changes[:min(len(changes), 25)], "\n")
}

func rollsBack(s *studio) {
	grey := s.texture("grey.png", plain(128, 128, 128))
	s.edit(`{"op":"material","name":"Old","color":"#123456"},{"op":"world","color":"#222"},
		{"op":"nodes","target":"material:Old","nodes":[{"name":"ramp","type":"ShaderNodeValToRGB"},{"name":"Principled BSDF","in":{"Roughness":"ramp"}}]},
		{"op":"create","type":"cube","name":"A","material":"Old","collection":"Set"},{"op":"create","type":"cube","name":"B","parent":"A","location":[0,0,3]},
		{"op":"create","type":"cube","name":"C","scale":[1,2,3]},{"op":"duplicate","object":"C","name":"D","linked":true,"offset":[1,0,0]},
		{"op":"create","type":"plane","name":"E"},{"op":"create","type":"point_light","name":"Lamp"},{"op":"create","type":"camera","name":"Eye"},
		{"op":"modifier","objects":"B","type":"BEVEL"},{"op":"modifier","objects":"B","type":"ARRAY"},
		{"op":"constraint","objects":"Eye","type":"TRACK_TO","target":"A"},
		{"op":"nodes","target":"E","expose":[{"name":"Old","type":"number","value":1}]},{"op":"nodes","target":"compositor"},
		{"op":"keyframes","target":"Lamp","path":"location","keys":[[1,[0,0,0]],[9,[1,2,3]]]},
		{"op":"driver","target":"Lamp","path":"energy","expression":"frame * 3"},{"op":"render","format":"OPEN_EXR"}`)
	s.python(`O["A"].select_set(True); O["C"].hide_set(True); bpy.context.view_layer.objects.active = O["A"]`)
	steps := fmt.Sprintf(`{"op":"create","type":"monkey","name":"New","parent":"A","collection":"Fresh"},{"op":"create","type":"text","text":"x"},
		{"op":"transform","objects":"A","scale":3,"rotation":[1,0,0],"origin":"bottom","apply":true},{"op":"place","objects":"C","on":"A"},
		{"op":"duplicate","object":"A","count":2},{"op":"duplicate","object":"Lamp"},{"op":"scatter","object":"New","on":"E","count":3},
		{"op":"parent","objects":"C","to":"E"},{"op":"collection","name":"Set","objects":"D","parent":"Fresh"},
		{"op":"modifier","objects":"B","type":"ARRAY","remove":true},{"op":"modifier","objects":"B","type":"BEVEL","props":{"width":0.4},"apply":true},
		{"op":"modifier","objects":"C","type":"PARTICLE_SYSTEM"},{"op":"modifier","objects":"E","type":"NODES","props":{"Old":5}},
		{"op":"constraint","objects":"Eye","type":"TRACK_TO","remove":true},{"op":"constraint","objects":"D","type":"COPY_SCALE","target":"A"},
		{"op":"inset","objects":"C","thickness":0.1},{"op":"extrude","objects":"C","faces":"last","distance":1},{"op":"bevel","objects":"D","width":0.01},
		{"op":"subdivide","objects":"E"},{"op":"smooth","objects":"C"},{"op":"unwrap","objects":"C"},{"op":"clean","objects":"C"},
		{"op":"material","name":"Old","objects":"C","alpha":0.5,"textures":{"color":%s,"roughness":%[1]s}},{"op":"material","name":"New","objects":"E","faces":[0]},
		{"op":"world","hdri":%s},{"op":"nodes","target":"Lamp"},
		{"op":"set","target":"material:Old","props":{"node_tree.nodes[\"ramp\"].color_ramp.elements[0].position":1}},
		{"op":"nodes","target":"material:Old","remove":["ramp"]},{"op":"nodes","target":"compositor","clear":true},{"op":"nodes","target":"D"},
		{"op":"nodes","target":"E","expose":[{"name":"More","type":"integer","value":2}],"nodes":[{"name":"n","type":"Mesh Line"},{"name":"Group Output","in":{"0":"n"}}]},
		{"op":"keyframes","target":"Lamp","path":"location[0]","keys":[[1,7],[5,8]],"repeat":true},{"op":"keyframes","target":"Lamp","path":"location[1]","clear":true},
		{"op":"keyframes","target":"Lamp","path":"scale","keys":[[1,2]]},{"op":"keyframes","target":"Eye","path":"lens","keys":[[1,20]]},
		{"op":"driver","target":"Lamp","path":"energy","expression":"7"},{"op":"driver","target":"C","path":"scale","expression":"2"},
		{"op":"render","engine":"WORKBENCH","format":"JPEG","frame_range":[900,950],"frame":5,"output":"x"},
		{"op":"set","target":"Lamp","props":{"data.type":"AREA","data.size":3,"[\"mine\"]":1,"name":"Renamed"}},
		{"op":"boolean","object":"A","cutters":["D"]},{"op":"join","objects":["B","D"],"name":"Joined"},
		{"op":"delete","objects":["A","Eye"],"mode":"detach_keep_world"},{"op":"create","type":"camera","name":"Eye"}`, grey, s.sky())
	// A lamp's nodes, once made, can only be switched off again.
	s.python(`O["Lamp"].data.use_nodes = True; O["Lamp"].data.use_nodes = False`)
	before := s.dump()
	s.editRefused(steps+`,{"op":"transform","objects":"Nobody"}`, "Nobody", "Nothing was changed")
	if left := s.changesSince(before); left != "" {
		s.t.Fatalf("the failed edit changed:\n%s", left)
	}

	// Without the last step it all happens, and one undo takes it all back.
	s.edit("%s", steps)
	s.object("Joined")
	s.Call("blender_undo_last_snapshot", nil)
	s.want("the objects after undo", len(s.objects(args{})), 7)
}

//go:embed testdata/changes.py
var changesScript string

var everyProperty = flag.Bool("every-property", false, "put back every property, and not a sample")

// rollsBackAnyProperty makes one of every modifier, constraint and node, and gives each of their properties a random value.
func rollsBackAnyProperty(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Box"},{"op":"create","type":"spot_light","name":"Lamp"},{"op":"create","type":"camera","name":"Eye"},
		{"op":"create","type":"curve","name":"Path","points":[[0,0,0],[1,1,1]]},{"op":"material","name":"Paint"},{"op":"world","color":"#123"},
		{"op":"nodes","target":"node_group:Geometry"},{"op":"nodes","target":"compositor"}`)
	steps := func(function string) []string {
		file := filepath.Join(s.rig.UserHome, "steps.json")
		s.python("%s\nwith open(%s, 'w') as file:\n    file.writelines(json.dumps(step) + chr(10) for step in %s())", changesScript, quoted(file), function)
		text, err := os.ReadFile(file)
		rig.Must(s.t, err)
		return slices.Collect(strings.Lines(string(text)))
	}
	s.edit("%s", strings.Join(s.tryAndTakeBack(steps("one_of_everything")), ","))
	s.python("%s\nwire_at_random()", changesScript)
	// 3.4 miscounts a font's users until an undo counts them again.
	s.edit(`{"op":"create","type":"empty"}`)
	s.Call("blender_undo_last_snapshot", nil)
	changes, before := steps("random_changes"), s.dump()
	if !*everyProperty { // Most are rehearsed, so each version tries its own tenth.
		changes = slices.DeleteFunc(changes, func(step string) bool { return crc32.ChecksumIEEE([]byte(s.version+step))%10 != 0 })
	}
	accepted := len(s.tryAndTakeBack(changes))
	if left := s.changesSince(before); left != "" || accepted < len(changes)*3/4 {
		s.t.Errorf("%d of %d changes ran. They left:\n%s", accepted, len(changes), left)
	}
}

// tryAndTakeBack runs steps in edits that fail at their end, and returns those that were accepted.
func (s *studio) tryAndTakeBack(steps []string) (accepted []string) {
	for len(steps) > 0 {
		some := steps[:min(len(steps), 25)]
		text := s.Try("blender_edit_scene", batch(`%s,{"op":"delete","objects":"Nobody"}`, strings.Join(some, ","))).Text
		var failed int
		if _, err := fmt.Sscanf(text, "Step %d", &failed); err != nil || strings.Contains(text, "Error(") || strings.Contains(text, "taken back") {
			s.t.Fatalf("%s: %s", some, text)
		}
		accepted, steps = append(accepted, some[:failed-1]...), steps[min(failed, len(some)):]
	}
	return accepted
}

func refusesCode(s *studio) {
	proof := filepath.Join(s.rig.UserHome, "ran")
	code := fmt.Sprintf("open(%s, 'w').close() or 1", quoted(proof))
	s.edit(`{"op":"create","type":"cube","name":"Box"},{"op":"driver","target":"Box","path":"location[0]","expression":"frame"},
		{"op":"modifier","objects":"Box","type":"CLOTH"},{"op":"material","name":"Paint"},{"op":"nodes","target":"material:Paint","nodes":[{"name":"frame","type":"NodeFrame"}]}`)
	s.python(`
bpy.context.preferences.filepaths.use_scripts_auto_execute = True
bpy.data.texts.new("hook.py").write(%s)
scene.view_layers[0].freestyle_settings.modules.new()
bpy.data.materials["Paint"].node_tree.nodes.new("ShaderNodeScript").name = "osl"
bpy.types.Object.addon_command = bpy.props.StringProperty(update=lambda self, context: exec(self.addon_command))
bpy.types.Object.addon_go = bpy.props.BoolProperty(update=lambda self, context: exec(bpy.data.texts["hook.py"].as_string()))`, quoted(code))
	set := func(target, path, value string) string {
		return fmt.Sprintf(`{"op":"set","target":%q,"props":{%s:%s}}`, target, quoted(path), value)
	}
	drive := func(expression string) string {
		return `{"op":"driver","target":"Box","path":"location[1]","expression":` + quoted(expression) + `}`
	}
	for steps, want := range map[string]string{
		`{"op":"operator","name":"wm.context_set_value"}`:                                "unknown op",
		set("Box", code, "1"):                                                            "not a data path",
		set("Box", "__class__.__init__", "1"):                                            "not a data path",
		set("Box", "location[len('a')]", "1"):                                            "not a data path",
		set("Box", "id_data.name", `"x"`):                                                "no property",
		set("Box", "rna_type.name", `"x"`):                                               "no property",
		set("Box", "addon_command", quoted(code)):                                        "raw-python",
		set("Box", "addon_go", "true"):                                                   "raw-python",
		set("Box", `["addon_command"]`, quoted(code)):                                    "custom property",
		set("preferences", "filepaths.use_scripts_auto_execute", "true"):                 "no target",
		set("text:hook.py", "use_module", "true"):                                        "no target",
		set("Box", "animation_data.drivers[0].driver.expression", quoted(code)):          "raw-python",
		set("Box", "animation_data.drivers[0].driver.use_self", "true"):                  "raw-python",
		set("Box", "animation_data.drivers[0].data_path", `"x"`):                         "raw-python",
		set("Box", "modifiers[0].point_cache.name", `"../../x"`):                         "raw-python",
		set("scene", "view_layers[0].freestyle_settings.mode", `"script"`):               "raw-python",
		set("scene", "view_layers[0].freestyle_settings.modules[0].use", "true"):         "raw-python",
		set("scene", "view_layers[0].freestyle_settings.modules[0].script", `"hook.py"`): "cannot be set",
		set("scene", "cycles.shading_system", "true"):                                    "raw-python",
		set("material:Paint", `node_tree.nodes["osl"].mode`, `"EXTERNAL"`):               "raw-python",
		set("material:Paint", `node_tree.nodes["frame"].text`, `"hook.py"`):              "cannot be set",
		drive(code):                        "raw-python",
		drive("__import__('os').getpid()"): "raw-python",
		drive("frame.__class__"):           "raw-python",
		`{"op":"driver","target":"Box","path":"location[1]","expression":"1","variables":{"a=exec":{"target":"Box","path":"location[0]"}}}`: "variable's name",
		`{"op":"keyframes","target":"scene","path":"view_layers[0].freestyle_settings.mode","keys":[[1,"SCRIPT"]]}`:                         "mode",
		`{"op":"driver","target":"scene","path":"view_layers[0].freestyle_settings.mode","expression":"0"}`:                                 "mode",
		`{"op":"nodes","target":"material:Paint","nodes":[{"name":"s","type":"ShaderNodeScript"}]}`:                                         "raw-python",
		`{"op":"nodes","target":"material:Paint","nodes":[{"name":"s","type":"script"}]}`:                                                   "raw-python",
	} {
		s.editRefused(steps, want)
	}
	s.Refused("blender_look_up", `{"target":"Box","path":"addon_command"}`, "add-on")
	s.python(`scene.view_layers[0].freestyle_settings.mode = "SCRIPT"`)
	s.editRefused(set("scene", "render.use_freestyle", "true"), "raw-python")
	s.edit(`{"op":"render","frame":2}`)
	if _, err := os.Stat(proof); err == nil {
		s.t.Fatal("the code ran under safe")
	}

	// The same step does run its code for a caller who may, so the check above can fail.
	s.artist.Call("blender_edit_scene", batch("%s", set("Box", "addon_command", quoted(code))))
	s.artist.Call("blender_edit_scene", batch("%s", drive("noise.random()")))
	_, err := os.Stat(proof)
	rig.Must(s.t, err)
	s.python(`
bpy.data.objects.remove(O["Box"])
del bpy.types.Object.addon_command, bpy.types.Object.addon_go
bpy.data.texts.remove(bpy.data.texts["hook.py"])
scene.view_layers[0].freestyle_settings.mode = "EDITOR"
bpy.context.preferences.filepaths.use_scripts_auto_execute = False`)
}
