package studio

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
	"patchbay/mcp/touchdesigner/studio"
)

const softNoise = `title: Soft noise
description: Zoë's wobbling haze.
inputs:
  - {name: size, type: number, default: 9, control: true}
nodes:
  - {name: seed, type: noiseTOP}
  - {name: soft, type: blurTOP, in: [seed], params: {size: $size}}
  - {name: glow, use: vignette, in: [soft]}
output: glow
`

func TestTheArtistsOwnRecipes(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	s := open(t, true).withSources()
	s.run("folder", folder)
	s.run("saved networks", savedNetworks)
	s.run("saving", saving)
	s.run("shaders under safe", shadersUnderSafe)
}

func folder(s session) {
	s.writeRecipe("Shows/Haze à deux.YML", "\ufeff"+strings.ReplaceAll(softNoise, "\n", "\r\n"))
	s.writeRecipe("broken.yaml", "title: [")
	s.writeRecipe("future.yaml", "version: 2\nwires: []\n"+softNoise)
	s.Call("td_list_recipes", nil).Has("yours: Haze à deux", "recipe broken", "newer Patchbay")
	s.Call("td_list_recipes", `{"query":"wobbling haze"}`).Has("size: number, default 9")
	s.holds(s.build("td_apply_recipe", `{"id":"haze à deux","inputs":{"size":3}}`).Container, `c.op("soft").par.size == 3`)

	// A changed copy of a shipped recipe takes its place, but not in the tool of that name.
	glitch, err := studio.New(s.rig.Home).Get("glitch")
	rig.Must(s.t, err)
	original, err := glitch.YAML()
	rig.Must(s.t, err)
	s.writeRecipe("glitch.yaml", strings.Replace(string(original), "default: 18", "default: 5", 1))
	s.holds(s.build("td_apply_recipe", `{"id":"glitch"}`).Container, `c.par.Blocks == 5`)
	s.holds(s.build("td_create_glitch", nil).Container, `c.par.Blocks == 18`)
}

// comesBack saves a component, builds the recipe, and expects the same again. It deletes both.
func (s session) comesBack(path string) {
	s.t.Helper()
	s.Call("td_save_recipe", rig.Args{"path": path, "id": "again", "confirm": true}).Has(`"left_out":[]`)
	s.python(`op("/project1").time.play = False`)
	defer s.python(`op("/project1").time.play = True`)
	again := s.inspect(s.build("td_apply_recipe", `{"id":"again","warm_frames":0}`).Container)
	original := s.inspect(path)
	if len(again) != len(original) {
		s.t.Fatalf("%s had %d nodes, and came back with %d", path, len(original), len(again))
	}
	unplaced := func(each operator) string {
		each.X, each.Y = 0, 0
		text, _ := json.Marshal(each)
		return string(text)
	}
	for i := range original {
		if want, got := unplaced(original[i]), unplaced(again[i]); got != want {
			s.t.Errorf("%s came back as\n%.1500s, not\n%.1500s", path, got, want)
		}
	}
	s.hasNoOverlaps(again)
}

func savedNetworks(s session) {
	for id := range strings.FieldsSeq("audio_reactive crossfade flow_field l_system led_mapping lower_third pop_particles projection_mapping show_output slit_scan") {
		s.run(id, func(s session) {
			s.comesBack(s.build("td_apply_recipe", rig.Args{"id": id, "warm_frames": 0}).Container)
		})
	}

	// Components in a component, with the same names inside them, one driving another.
	s.Call("td_create_container", `{"name":"set"}`)
	for _, id := range []string{"plasma", "kaleidoscope", "tempo_sync", "particle_system"} {
		s.build("td_apply_recipe", rig.Args{"id": id, "parent_path": "set", "warm_frames": 0})
	}
	s.Call("td_edit_network", `{"parent_path":"set","steps":[
		{"op":"connect","source":"plasma","node":"kaleidoscope"},
		{"op":"create","id":"out","type":"outTOP"},{"op":"connect","source":"kaleidoscope","node":"@out"},
		{"op":"style","node":"plasma/pattern","bypass":true},{"op":"set","node":"particle_system/camera","params":{"tz":0}},
		{"op":"set","node":"plasma","params":{"Scale":{"expression":"2 + op('tempo_sync/out1')['pulse']"}}},
		{"op":"expose","node":".","control":{"name":"pace","type":"number","value":3,"page":"Show"},"targets":[{"node":"plasma","param":"Speed"}]}]}`)
	s.comesBack("/project1/set")
}

func saving(s session) {
	s.Call("td_create_container", `{"name":"hand"}`)
	s.Refused("td_save_recipe", `{"path":"hand","id":"hand"}`, "empty")
	s.Call("td_create_node_chain", `{"parent_path":"hand","nodes":[{"type":"inTOP"},{"type":"levelTOP","parameters":{"invert":1}},{"type":"outTOP"}]}`)
	s.Call("td_create_node", `{"parent_path":"hand","type":"selectTOP","parameters":{"top":"../next"}}`)
	s.python(`op("/project1/hand").create(rampTOP).par.dat.eval().text = "pos\tr\n0\t0.25"`)
	s.Refused("td_save_recipe", `{"path":"hand","id":"../hand"}`, "letters, digits")
	var saved struct{ File string }
	s.Call("td_save_recipe", `{"path":"hand","id":"negative","description":"Turns a picture inside out."}`).Into(&saved)
	if text, _ := os.ReadFile(saved.File); !strings.HasPrefix(string(text), "version: 1\n") {
		s.t.Errorf("the file has no version:\n%s", text)
	}
	s.Call("td_save_recipe", `{"path":"hand","id":"negative"}`).Has("Nothing was changed")
	s.Call("td_list_recipes", `{"query":"negative"}`).Has("inside out", "source: operator path", "Was /project1/next")
	s.Call("td_apply_recipe", `{"id":"negative","inputs":{"source":"background","source_2":"fallback"}}`)
	s.holds("/project1/negative", `len(c.inputConnectors) == 1 and c.inputs[0].name == "background" and c.op("select1").par.top.eval().name == "fallback"`)
	s.holds("/project1/negative", `c.op("ramp1").par.dat.eval()[1, "r"] == 0.25`)
}

// A shipped shader in the artist's recipe must not carry another past the safe profile.
func shadersUnderSafe(s session) {
	const start = "title: Own\nnodes:\n  - {name: fine, use: plasma}\n  - {name: loop, type: textDAT, text: 'void main() { for (;;) {} }'}\n"
	for _, rest := range []string{
		"  - {name: top, type: glslTOP, text: 'void main() { for (;;) {} }'}",
		"  - {name: top, type: glslTOP, params: {pixeldat: {node: loop}}}",
		"steps: [{op: set, node: fine, params: {vertexdat: {node: loop}}}]",
		"  - {name: by, type: selectDAT, params: {dat: {bind: \"op('fine_pattern').par.vertexdat\"}}}\nsteps: [{op: set, node: by, params: {dat: loop}}]",
	} {
		s.writeRecipe("own.yaml", start+rest)
		s.Refused("td_apply_recipe", `{"id":"own"}`, "raw-python")
	}
}
