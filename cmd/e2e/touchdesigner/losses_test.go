package touchdesigner

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

func TestTheArtistsWorkIsSafe(t *testing.T) {
	t.Parallel()
	s := open(t, false)
	s.run("removing", removingNeedsConfirm)
	s.run("references", referencesFollowOrAreTold)
	s.run("limits", hugeNumbersAreRefused)
	s.run("lasting", changesThatWillNotLastAreTold)
}

func confirmed(steps string) string { return `{"confirm":true,` + batch(steps)[1:] }

func (s session) asks(tool, arguments string, texts ...string) {
	s.t.Helper()
	before := s.dump()
	s.Try(tool, s.fill(arguments)[0]).Is("awaits_confirm").Has(s.fill(texts...)...)
	s.unchanged(before)
}

func removingNeedsConfirm(s session) {
	s.furnish("driven")
	s.python(`here.op("cells").text = "a\nb"; here.op("n1").lock = True`)
	s.artist.Call("td_manage_presets", s.fill(`{"comp_path":"~","action":"store","name":"look"}`)[0])
	s.asks("td_set_dat_content", `{"path":"~/cells","rows":[[1]]}`, "This would replace the text of ~/cells (2 lines).")
	s.asks("td_update_node_parameters", `{"path":"~/n3","parameters":{"vec1valuex":1}}`, "drop the expression 'absTime.seconds' of ~/n3.vec1valuex")
	s.asks("td_set_parameter_expression", `{"path":"~/n2","parameter":"resolutionw","expression":"2"}`, "'me.time.frame'")
	s.asks("td_animate_parameter", `{"targets":["~/n3.vec1valuex"]}`, "absTime.seconds")
	s.asks("td_edit_node_metadata", `{"path":"~/n1","flags":{"lock":false}}`, "locked in ~/n1")
	s.asks("td_edit_network", batch(`{"op":"text","node":"cells","text":""},{"op":"delete","node":"n0"},{"op":"create","type":"nullTOP","name":"n0"},
		{"op":"connect","source":"n0","node":"n1"},{"op":"delete_preset","node":".","bank":"presets","name":"look"}`),
		"This would delete ~/n0 (noiseTOP, feeds n1", "; replace the text of ~/cells (2 lines); delete the preset 'look' of ~, in an edit of 5 steps.")
	s.call("td_animate_parameter", `{"targets":["~/n3.vec1valuex"],"confirm":true}`)
	s.call("td_set_dat_content", `{"path":"~/cells","rows":[[1]],"confirm":true}`)

	// Its own work is a client's to remove, and nobody else's.
	own := set("n3", "vec1valuex", "1") + `,{"op":"text","node":"cells","rows":[[2]]}`
	s.artist.Try("td_edit_network", s.fill(batch(own))[0]).Is("awaits_confirm").Has("vec1valuex", "cells")
	s.edit(own)
	s.python(`here.op("cells").text += "\nmine"`)
	s.asks("td_set_dat_content", `{"path":"~/cells","rows":[[3]]}`, "2 lines")
}

func referencesFollowOrAreTold(s session) {
	s.furnish("driven")
	s.python(`inner = here.create(baseCOMP, "inner")
inner.create(selectTOP, "fetch").par.top = "../n0"
inner.create(blurTOP, "soft").par.size.expr = "op('../n0').width + parent(2).op('n0').height + (op('n0') is None)"
here.create(textDAT, "tools").text = "op('n0').cook()"`)
	before := s.dump()
	s.edit(`{"op":"rename","node":"n0","name":"seed"}`, "These follow it: ~/inner/fetch.top, ~/inner/soft.size, ~/n1.npasses.", "the text of ~/tools still names it")
	renamed := s.dump()
	s.call("td_undo", `{}`)
	s.unchanged(before)
	s.call("td_undo", `{"redo":true}`)
	s.unchanged(renamed)
	s.is(`[here.op("inner/fetch").par.top.val, here.op("inner/soft").par.size.expr, here.op("n1").par.npasses.eval()]`,
		`["../seed", "op('../seed').width + parent(2).op('seed').height + (op('n0') is None)", 2]`)
	s.edit(`{"op":"rename","node":"seed","name":"n0"}`)
	s.unchanged(before)
	s.asks("td_delete_node", `{"path":"~/n0"}`, "breaking ~/inner/fetch.top, ~/inner/soft.size, ~/n1.npasses, the text of ~/tools)")
	s.call("td_delete_node", `{"path":"~/n0","confirm":true}`, "~/n0 is no longer there, and ~/inner/soft.size still names it")
}

func hugeNumbersAreRefused(s session) {
	s.furnish("driven")
	s.edit(`{"op":"create","type":"gridSOP","name":"grid"},{"op":"text","node":"cells","rows":[[3]]},` + set(".", "Mystr", `"ab"`))
	for _, expression := range []string{
		"parent().par.Mystr * parent().par.Myint", "parent().par.Myint * parent().par.Mystr.eval()", "parent().par.Mystr * int(1e12)",
		"max(parent().par.Mystr.eval(), parent().par.Mystr.eval()) * absTime.frame", "parent().par.Mystr % 1",
		"op('cells')[0, 0] * parent().par.Myint", "op('cells')[0, 0] * 9999 * 9999",
	} {
		s.refused("td_edit_network", batch(set("n1", "size", fmt.Sprintf(`{"expression":%q}`, expression))), "Put float() around it")
	}
	s.refused("td_edit_network", batch(`{"op":"link","node":"n1","param":"size","expression":"a * b","sources":{"a":{"node":".","param":"Mystr"},"b":{"node":".","param":"Myint"}}}`), "float()")
	s.edit(set("n1", "size", `{"expression":"float(op('cells')[0, 0]) * parent().par.Myint + op('cells')[0, 0] * 2"}`), `"size":12`)
	for _, steps := range []string{set("n0", "resolutionw", "100000"), set("n0", "harmon", "5000"), set("grid", "rows", "90000") + "," + set("grid", "cols", "90000"), set(".", "Myint", "100000")} {
		s.artist.Refused("td_edit_network", s.fill(batch(steps))[0], "could freeze TouchDesigner")
	}
}

func changesThatWillNotLastAreTold(s session) {
	s.python(`here.create(baseCOMP, "master"); here.create(baseCOMP, "twin").par.clone = "master"; here.create(baseCOMP, "filed").par.externaltox = "a.tox"`)
	s.edit(`{"op":"create","type":"noiseTOP","parent":"twin"}`, "give way to ~/master")
	s.edit(`{"op":"create","type":"noiseTOP","parent":"filed"}`, "It loads from a.tox")
	s.edit(`{"op":"create","type":"noiseTOP","parent":"master"}`, `"problems":[]`)
}

var namedNode = regexp.MustCompile(`"(?:node|source)":"(\w+|\.)"`)

// A change to a wire, a bind or a path follows from a deletion or a new name.
var following = regexp.MustCompile(`:(wires|dock|par\.\w+\.(val|expr|bindExpr)): `)

func TestEditsChangeWhatTheyNameAndLast(t *testing.T) {
	t.Parallel()
	rig.Slow(t)
	s := open(t, false)
	s.python(`root.create(noiseTOP, "loose").outputConnectors[0].connect(root.create(nullTOP, "end").inputConnectors[0]); op("/local").create(tableDAT, "variables").text = "a"`)
	for seed, project := range awkwardProjects {
		s.run(project, func(s session) {
			s.furnish(project)
			random, first, made := rand.New(rand.NewPCG(6, uint64(seed))), s.dump(), 0
			s.refused("td_edit_network", batch(set("cells", "nothing", "1"))) // Its safety copy is the latest.
			s.unchanged(first)
			var history struct{ Entries []struct{ Copy string } }
			s.Call("get_history", `{}`).Into(&history)
			start := ""
			for _, each := range history.Entries {
				start = cmp.Or(start, each.Copy)
			}
			for round := range 8 {
				step, before := randomStep(random), s.dump()
				result := s.Try("td_edit_network", s.fill(confirmed(step))[0])
				if result.IsError {
					continue
				}
				made++
				after := s.dump()
				for _, change := range oracle.Diff(before, after) {
					path, _, _ := strings.Cut(change, ":")
					name, _, _ := strings.Cut(strings.TrimPrefix(path, s.network+"/"), "/")
					isNamed := strings.Contains(result.Text, s.network+"/"+name) || strings.Contains(result.Text, "bound to")
					for _, each := range namedNode.FindAllStringSubmatch(step, -1) {
						// What is docked to a node goes with it.
						isNamed = isNamed || name == each[1] || each[1] == "." && path == s.network || strings.HasPrefix(name, each[1]+"_") || name == "notes"
					}
					isMade := strings.Contains(step, `"copy"`) && strings.Contains(change, ": added")
					follows := (strings.Contains(step, `"delete"`) || strings.Contains(step, `"rename"`)) && following.MatchString(change)
					if !isNamed && !isMade && !follows {
						s.t.Fatalf("%s also changed %s", step, change)
					}
				}
				file := filepath.Join(s.rig.UserHome, fmt.Sprint(project, round, ".toe"))
				s.python(fmt.Sprintf("project.save(%q)", file))
				s.python(fmt.Sprintf("project.load(%q)", file))
				s.unchanged(after, step)
			}
			last := s.dump()
			s.Call("go_back", rig.Args{"to": start, "confirm": true})
			s.unchanged(first)
			s.call("td_undo", `{}`)
			s.unchanged(last)
			if made < 4 {
				s.t.Errorf("only %d edits were made", made)
			}
		})
		s.python(fmt.Sprintf("here.op(%q).destroy()", project))
	}
}

// The files in testdata/released are as version 1 wrote them, for a project in /tmp/artist and one that was not saved.
func TestTheReleasesCheckpointsAreRestored(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	stored := filepath.Join(r.Home, "checkpoints", "touchdesigner")
	files, _ := filepath.Glob("testdata/released/*")
	for _, file := range files {
		content, err := os.ReadFile(file)
		rig.Must(t, err)
		r.Write(filepath.Join(stored, filepath.Base(file)), strings.ReplaceAll(string(content), "/tmp/artist", r.UserHome))
		if strings.Contains(string(content), `"project":""`) { // It also took the start-up file for a project.
			tox, _ := os.ReadFile(strings.TrimSuffix(file, ".json") + ".tox")
			r.Write(filepath.Join(stored, "A.tox"), string(tox))
			r.Write(filepath.Join(stored, "A.json"), fmt.Sprintf(`{"name":"template","path":"/project1/effect","saved":"2026-01-01T10:00:00Z","project":%q}`,
				filepath.Join(r.UserHome, strings.TrimSuffix(startup, ".toe"))))
		}
	}
	r.Run("profile", "raw-python")
	r.Simulate("touchdesigner")
	s := session{r.Client("--profile", "safe"), r, r.Client(), t, "/project1/effect"}
	restores := func(name, nodes string) {
		t.Helper()
		s.Call("td_manage_checkpoint", rig.Args{"action": "restore", "name": name, "confirm": true})
		s.is(`sorted(each.name for each in here.children)`, nodes)
	}
	restores("unsaved", `["early"]`)
	restores("template", `["early"]`)
	show := r.Write(filepath.Join(r.Home, "output", "show.7.toe"), "")
	s.python(fmt.Sprintf("import shutil; project.save(%q); shutil.copy(project.folder + '/spare.toe', %[2]q); project.load(%[2]q)", filepath.Join(r.UserHome, "spare.toe"), show))
	s.python("None")
	restores("before restore", `["early", "late", "soft"]`)
	restores("Zoë 1/2", `["early", "soft"]`)
	s.is(`here.op("soft").par.size.eval()`, "12")
	if _, err := os.Stat(stored); err == nil {
		t.Error("the old folder is still there")
	}
}
