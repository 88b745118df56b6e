package vault

import (
	"image/color"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

func fenced(language, code string) string { return "```" + language + "\n" + code + "\n```\n" }

func (d *desk) holds(name string, texts ...string) {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(d.file(name), text) {
			d.t.Fatalf("want %q in %s:\n%s", text, name, d.file(name))
		}
	}
}

func TestWithTouchDesigner(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	d := newDesk(t)
	d.rig.Env = append(d.rig.Env, "PATCHBAY_TD_OPERATORS="+rig.Shared(t, "reference/data/touchdesigner-2025-operators.json"))
	d.rig.Run("profile", "raw-python")
	d.rig.Simulate("touchdesigner")
	d.Client = d.rig.Client("--profile", "safe")
	artist := d.rig.Client()
	python := func(d *desk, code string) string {
		d.t.Helper()
		return strings.TrimPrefix(artist.For(d.t).Call("td_execute_python_script", rig.Args{"script": code}).Text, "result: ")
	}
	const children = "len(op('/project1').children)"
	python(d, "project.cookRate = 500")
	d.Call("vault_scaffold", nil)

	d.run("the starter set list is staged", func(d *desk) {
		d.Call("vault_load", `{"note":"First set"}`).Has("1. Soft glow: {", `"container":"/project1/Soft_glow"`, "2. Deep sea", "ink_flow", `3. feedback_tunnel`).Picture()
		before := python(d, children)
		d.put("Setlists/Typo.md", "---\ntracks:\n  - plasma\n  - {title: Two, recipe: plazma}\n---\n")
		d.Refused("vault_load", `{"note":"Typo"}`, "nothing was built", "track 2", "plasma")
		equal(d.t, python(d, children), before)
	})
	d.run("a set list that stops half way says what is built", func(d *desk) {
		d.put("Code/Live.md", "---\nexample: true\n---\n"+fenced("yaml", "nodes: [{name: send, type: oscoutCHOP, params: {active: true}}]"))
		d.put("Setlists/Half.md", "---\nexample: true\n---\n- `aurora`\n- [[Live]]\n")
		d.Refused("vault_load", `{"note":"Half"}`, "track 2", "needs confirm", "The 1 before it are built")
	})
	d.run("a recipe comes back as it was saved", func(d *desk) {
		python(d, "op('/project1/Soft_glow').par.Softness = 5")
		d.Call("vault_save", `{"kind":"recipe","name":"Haze: one","path":"/project1/Soft_glow","description":"Milky haze","based_on":["Soft glow"]}`).Has("Recipes/Haze one.md").Picture()
		d.holds("Recipes/Haze one.md", "patchbay: 1", "![[Attachments/Haze one.", "- noise", "[[Recipes/Soft glow]]")
		d.Call("vault_load", `{"note":"Haze one"}`).Has(`"problems":[]`)
		equal(d.t, python(d, "[float(op('/project1/Haze_one/soften').par.size.eval()), op('/project1/Haze_one/soften').inputs[0].name]"), `[5.0, "drift"]`)
		d.Call("vault_read", `{"note":"Soft glow"}`).Has("Made from it: Recipes/Haze one.md")
	})
	d.run("saving again keeps the artist's edits", func(d *desk) {
		edited := d.file("Recipes/Haze one.md") + "\nUse in the second half.\n"
		d.put("Recipes/Haze one.md", edited)
		d.Call("vault_save", `{"kind":"recipe","name":"haze ONE","path":"/project1/Haze_one"}`).Has("Recipes/haze ONE v2.md")
		equal(d.t, d.file("Recipes/Haze one.md"), edited)
		d.Call("vault_load", `{"note":"Haze one","inputs":{"Softness":2}}`).Has("newer version: Recipes/haze ONE v2.md")
		d.Call("vault_save", `{"kind":"index","name":"Library"}`)
		d.holds("Index/Library.md", `\|160]] | [[Recipes/Haze one]] | noise | Milky haze |`, "## Lineage", "-.->")
	})
	d.run("a network is mapped, recalled and learnt from", func(d *desk) {
		d.Call("vault_save", `{"kind":"network","name":"Tunnel","path":"/project1/feedback_tunnel"}`).Picture()
		d.holds("Networks/Tunnel.md", "```mermaid\nflowchart LR", "<br>feedbackTOP", " --> ", "(feedbackTOP) <-", "- feedback")
		d.finds(`{"path":"/project1/feedback_tunnel","limit":1}`, "Networks/Tunnel.md")
		d.finds(`{"like_note":"Haze one","kind":"recipe","limit":1}`, "Recipes/haze ONE v2.md")
		d.Call("write_memory", `{"file_path":"conventions","content":"Never use pink."}`)
		d.Call("vault_learn", nil).Has("(3 nodes)", "noiseTOP ×1", "snake_case ×2")
		d.Call("vault_learn", `{"path":"/project1/Soft_glow"}`).Has("left to right ×2")
		d.Call("read_memory", `{"file_path":"conventions"}`).Has("Never use pink.", "seen in the vault", "/project1/Soft_glow")
	})
	d.run("presets and cues travel without changing the look", func(d *desk) {
		d.Refused("vault_save", `{"kind":"presets","name":"Looks","path":"/project1/Soft_glow"}`, "has no presets")
		d.Call("td_manage_presets", `{"action":"store","comp_path":"/project1/Soft_glow","name":"calm","parameters":["Softness","drift.period"]}`)
		d.Call("td_manage_cue", `{"action":"store","comp_path":"/project1/Soft_glow","name":"one","fade_seconds":3}`)
		d.Call("vault_save", `{"kind":"presets","name":"Looks","path":"/project1/Soft_glow"}`)
		d.Call("vault_save", `{"kind":"setlist","name":"Cues","path":"/project1/Soft_glow"}`)
		d.put("Presets/Looks.md", strings.Replace(d.file("Presets/Looks.md"), "Softness: 5", "Softness: 21\n    drift.tz: 4", 1))
		d.Call("vault_load", `{"note":"Looks"}`).Has("Nothing was changed", "calm")
		d.Call("vault_load", `{"note":"Looks","target":"/project1/Haze_one"}`).Has("drift.tz is driven")
		const state = "[op('/project1/Haze_one').par.Softness.eval(), op('/project1/Haze_one/drift').par.tz.mode.name]"
		equal(d.t, python(d, state), `[5.0, "EXPRESSION"]`)
		d.Call("td_manage_presets", `{"action":"recall","comp_path":"/project1/Haze_one","name":"calm"}`)
		equal(d.t, python(d, state), `[21.0, "EXPRESSION"]`)
		d.Call("vault_load", `{"note":"Cues","target":"/project1/Haze_one"}`)
		d.Call("td_manage_cue", `{"action":"list","comp_path":"/project1/Haze_one"}`).Has(`{"name":"one","seconds":3,"values":{"Softness":5}}`)

		d.Call("vault_save", `{"kind":"presets","name":"Wild","path":"/project1/Soft_glow","variations":30,"spread":1}`)
		d.Call("vault_load", `{"note":"Wild"}`).Has("variation 30") // TouchDesigner would refuse a value past the control's limits.
		if values := regexp.MustCompile(`Softness: \d+\.\d+`).FindAllString(d.file("Presets/Wild.md"), -1); len(values) < 2 || values[0] == values[1] {
			d.t.Fatalf("the variations are %v", values)
		}
	})
	d.run("a mood board gives its colours", func(d *desk) {
		d.put("Mood boards/rust.png", flat(color.RGBA{204, 51, 0, 255}))
		d.put("Mood boards/Rust.md", "#mellow\r\nPlasma, slowly.\r\n![](rust.png)\r\n")
		d.Call("vault_load", `{"note":"Rust"}`).Has("/project1/plasma")
		equal(d.t, python(d, "[round(p.eval(), 2) for p in op('/project1/plasma').pars('Colora[rgb]')]"), "[0.8, 0.2, 0.0]")
		d.put("Cells.md", "---\ntype: mood-board\ntechnique: Voronoi\nspeed: 0.5\npalette:\n  - #0000ff\n---\n")
		d.Call("vault_load", `{"note":"Cells"}`)
		equal(d.t, python(d, "[op('/project1/voronoi').par.Colorab.eval(), op('/project1/voronoi').par.Speed.eval()]"), "[1.0, 0.5]")
	})
	d.run("a note has no more rights than its reader", func(d *desk) {
		d.Call("vault_save", `{"kind":"component","name":"Glow","path":"/project1/Soft_glow"}`)
		d.put("Code/Script.md", fenced("yaml", "nodes:\n  - {name: run, type: executeDAT, text: 'print(1)'}"))
		d.put("Code/Expression.md", fenced("yaml", `nodes: [{name: a, type: noiseTOP, params: {tx: {expression: "open('x')"}}}]`))
		d.put("Code/Python.md", "import os\nos.getcwd()\n")
		d.put("Presets/Clone.md", fenced("yaml", "- {name: a, values: {externaltox: x.tox}}"))
		d.put("Foreign.tox", "not saved by Patchbay")
		d.put("Foreign.md", "---\ntype: component\n---\n[[Foreign.tox]]\n")
		d.put("Setlists/Sly.md", "- [[Script]]\n")
		before := python(d, children)
		for _, arguments := range []string{
			`{"note":"Colour waves"}`, `{"note":"Foreign"}`, `{"note":"Script"}`, `{"note":"Expression"}`, `{"note":"Python","as":"text"}`,
			`{"note":"Clone","target":"/project1/Soft_glow"}`, `{"note":"Sly"}`, `{"note":"Patchbay","as":"text","live":true}`,
		} {
			d.Refused("vault_load", arguments, "raw-python")
		}
		equal(d.t, python(d, children), before)
		d.Call("vault_load", `{"note":"Glow","name":"again"}`)
		equal(d.t, python(d, "op('/project1/again').par.Softness.eval()"), "5.0")
	})
	d.run("a shader keeps its uniforms", func(d *desk) {
		artist.For(d.t).Call("vault_load", `{"note":"Colour waves"}`).Picture()
		python(d, "op('/project1/Colour_waves').par.Uscale = 9")
		d.Call("vault_save", `{"kind":"shader","name":"Tight waves","path":"/project1/Colour_waves/glsl"}`).Picture()
		d.holds("Shaders/Tight waves.md", "uniforms: {uScale: [9]}", "resolution: [1280, 720]", "```glsl\nuniform float uTime;")
		artist.For(d.t).Call("vault_load", `{"note":"Tight waves"}`)
		equal(d.t, python(d, "op('/project1/Tight_waves').par.Uscale.eval()"), "9.0")
	})
	d.run("any note becomes text", func(d *desk) {
		d.put("歌詞.md", "---\ntags: [song]\n---\n夜の街を 走る\nall night long\n")
		d.Refused("vault_load", `{"note":"歌詞"}`, "nothing to build")
		d.Call("vault_load", `{"note":"歌詞","as":"text"}`)
		equal(d.t, python(d, `op('/project1/note').text == "夜の街を 走る\nall night long"`), "true")
		artist.For(d.t).Call("vault_load", `{"note":"歌詞","as":"text","live":true,"name":"lyrics"}`)
		equal(d.t, python(d, "op('/project1/lyrics').par.file.eval() == '"+filepath.Join(d.folder, "歌詞.md")+"'"), "true")
	})
	d.run("doubtful notes are refused by name", func(d *desk) {
		for content, cause := range map[string]string{
			"---\npatchbay: 2\n---\n":                 "newer Patchbay",
			"---\nhost: houdini\n---\n":               "unknown host",
			"---\npalette: [#ff0000, #00ff00]\n---\n": "quotes",
			"":           "is empty",
			"only words": "it has 0",
			fenced("yaml", "nodes: [{name: a, tipe: blurTOP}]"): "tipe",
		} {
			d.put("Recipes/Odd.md", content)
			d.Refused("vault_load", `{"note":"Odd"}`, "Recipes/Odd.md", cause)
		}
	})
	d.run("a night is logged in one note", func(d *desk) {
		d.Call("vault_log", `{"title":"Berlin","notes":"Doors","path":"/project1/Soft_glow"}`).Picture()
		name := strings.TrimSuffix(strings.TrimPrefix(d.Call("vault_log", `{"title":"Berlin","notes":"Encore","path":"/project1/Soft_glow"}`).Text, "Logged in "), ".")
		d.holds(name, time.Now().Format("2006"), "Doors", "Encore", "3 nodes, 0 with errors", "fps", "![[Attachments/")
		d.Refused("vault_log", `{"kind":"gallery","path":"/project1/nothing"}`, "nothing")
	})
	d.run("the artist sees a note's code before it runs", func(d *desk) {
		d.rig.Settings(`{"profile":"raw-python","ask_before_python":true}`)
		go artist.Try("vault_load", `{"note":"Script"}`)
		browse.SignIn(d.t, d.rig).Await("/security", "print(1)")
	})
}

func TestWithBlender(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	for _, version := range rig.Blenders {
		t.Run(version, func(t *testing.T) {
			d := newDesk(t)
			d.rig.OfferBlender(version)
			d.Client = d.rig.Client()
			d.Call("blender_launch_headless", nil)
			d.put("Marble.md", "---\nhost: Blender\n---\n"+fenced("yaml", `nodes:
  - {name: veins, type: ShaderNodeTexNoise, params: {Scale: 7}}
  - {name: surface, type: ShaderNodeBsdfDiffuse, in: {Color: "veins:Color"}}
  - {name: out, type: ShaderNodeOutputMaterial, in: {Surface: surface}}`))
			d.Refused("vault_load", `{"note":"Marble"}`, "give target")
			d.Call("vault_load", `{"note":"Marble","target":"material:Marble"}`)
			d.Call("vault_save", `{"kind":"recipe","name":"Stone","host":"blender","path":"material:Marble"}`)
			d.Call("vault_load", `{"note":"Stone","target":"material:Material"}`).Has("Nothing was changed")
			d.Call("vault_load", `{"note":"Stone","target":"material:Stone"}`)
			stone := d.Call("blender_get_node_tree", `{"target":"material:Stone"}`).Has(`"Scale":7`, "veins:Color")
			equal(t, stone.Text, d.Call("blender_get_node_tree", `{"target":"material:Marble"}`).Text)
			d.Refused("vault_save", `{"kind":"shader","name":"x","host":"blender"}`, "only TouchDesigner")
		})
	}
}

func TestWithNuke(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.rig.Simulate("nuke")
	d.Client = d.rig.Client()
	d.Call("nuke_edit_graph", `{"steps":[{"op":"create","id":"a","type":"Constant"},{"op":"create","id":"b","type":"Blur","name":"BG_soft","params":{"size":7}},
		{"op":"connect","source":"@a","node":"@b"}]}`)
	d.Call("vault_save", `{"kind":"network","name":"Comp","host":"nuke"}`).Picture()
	d.holds("Networks/Comp.md", "host: nuke", "flowchart TD", "BG_soft (Blur)")
	d.Call("vault_save", `{"kind":"recipe","name":"Soften","host":"nuke"}`)
	d.Call("vault_load", `{"note":"Soften"}`)
	d.Call("vault_learn", `{"from":"network","host":"nuke"}`).Has("(4 nodes)", "BG_ ×2", "Blur size=7 ×2", "vertically ×2")

	d.put("Callback.md", "---\nhost: nuke\n---\n"+fenced("yaml", "nodes: [{name: a, type: Blur, params: {knobChanged: 'print(1)'}}]"))
	d.Refused("vault_load", `{"note":"Callback"}`, "raw-python")
	d.put("Delete.md", "---\nhost: nuke\n---\n"+fenced("yaml", "inputs: [{name: old, type: node, default: BG_soft}]\nnodes: [{name: a, type: Blur}]\nsteps: [{op: delete, node: $old}]"))
	d.Call("vault_load", `{"note":"Delete"}`).Has("Nothing was changed")
	d.Call("vault_load", `{"note":"Delete","confirm":true}`).Has(`"deleted":["BG_soft"]`)
}
