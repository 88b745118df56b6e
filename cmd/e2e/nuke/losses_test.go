package nuke

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

func TestTheArtistsWorkIsSafe(t *testing.T) {
	t.Parallel()
	s := open(t, false)
	s.run("removing", removingNeedsConfirm)
	s.run("dangling", danglingNamesAreTold)
	s.run("limits", hugeNumbersAreRefused)
	if !testing.Short() {
		s.run("redo", aFailedEditKeepsTheRedo)
		s.onAwkwardScripts("editing", editsChangeWhatTheyNameAndLast)
	}
}

func (s session) asks(tool, arguments string, texts ...string) {
	s.t.Helper()
	before := s.dump()
	s.Try("nuke_"+tool, arguments).Is("awaits_confirm").Has(texts...)
	s.unchanged(before)
}

func removingNeedsConfirm(s session) {
	s.build("animated")
	s.asks("modify_node", `{"node_name":"slide","knobs":{"translate":{"static":1}}}`, "This would drop the keys of slide.translate.")
	s.asks("batch_set_knob", `{"node_names":["slide"],"knob_name":"translate.x","value":{"expression":"frame"}}`, "the keys of slide.translate")
	s.asks("edit_graph", `{"steps":[{"op":"link","node":"soft","param":"size","expression":"frame"},{"op":"text","node":"soft","text":"x"},{"op":"delete","node":"key"}]}`,
		"This would delete key (Keyer); drop the expression 'slide.rotate + renamed.size' of soft.size; drop the text 'size [value size]", "of soft.label, in an edit of 3 steps.")
	s.call("set_keyframes", `{"node_name":"slide","knob_name":"translate.x","keys":[{"frame":50,"value":1}]}`)
	s.asks("modify_node", `{"node_name":"slide","knobs":{"translate":{"static":1}}}`, "the keys")
	s.call("modify_node", `{"node_name":"slide","knobs":{"translate":{"static":1}},"confirm":true}`)

	// Its own work is a client's to remove, and nobody else's.
	s.call("modify_node", `{"node_name":"slide","knobs":{"translate":{"keys":[[1,2]]},"scale":{"expression":"frame"}}}`)
	flat := `{"node_name":"slide","knobs":{"translate":{"static":1},"scale":{"static":1}}}`
	s.artist.Try("nuke_modify_node", flat).Is("awaits_confirm").Has("slide.translate", "slide.scale")
	s.call("modify_node", flat)

	s.build("delivered")
	s.artist.Try("nuke_modify_node", `{"node_name":"shape","knobs":{"curves":""}}`).Is("awaits_confirm").Has("the contents of shape.curves")
	s.artist.Try("nuke_modify_node", `{"node_name":"tracker","knobs":{"tracks":"{ 1 31 0 } { }"}}`).Is("awaits_confirm").Has("tracker.tracks")
}

func danglingNamesAreTold(s session) {
	s.build("grouped")
	s.python(`n("outer.inner.soft")["mix"].setExpression("root.look.mix"); n("soft")["label"].setValue("[value look.mix], not plate.color")`)
	s.asks("delete_node", `{"node_name":"look"}`, "breaking outer.inner.soft.mix, soft.label)")
	s.asks("delete_node", `{"node_name":"outer.soft"}`, "breaking outer.size)")
	s.edit(`{"op":"rename","node":"look","name":"grade"}`, "Its label still names look")
	s.call("undo", `{}`)
	s.is(`n("outer.inner.soft").hasError()`, "false")
	s.edit(`{"op":"delete","node":"look"}`, `"path":"outer.inner.soft"`, "Its mix still names look")
	s.is(`n("outer.inner.soft").hasError()`, "true")
	s.edit(`{"op":"delete","node":"plate"}`, `"problems":[]`)
	s.python(`nuke.nodes.LiveGroup(name="shared", file="/lost.nk").__enter__(); nuke.nodes.Blur(name="soft"); n("root.shared").__exit__()`)
	s.refused("modify_node", `{"node_name":"shared.soft","knobs":{"size":2}}`, "would not last")
}

func aFailedEditKeepsTheRedo(s session) {
	s.build("animated")
	s.python(`n("key")["invert"].setValue(True)`)
	done := s.dump()
	s.python(`nuke.Undo.undo()`)
	failedEditsChangeNothing(s)
	s.asks("delete_node", `{"node_name":"key"}`)
	s.python(`nuke.Undo.redo()`)
	s.unchanged(done)
	s.python(`nuke.Undo.undo()`)
	undoGivesAllBack(s)
}

func hugeNumbersAreRefused(s session) {
	for kind, knobs := range map[string][]string{
		"Blur":     {`"size":1e9`, `"size":[1,-1e9]`, `"size":{"keys":[[1,0],[9,1e9]]}`, `"size":{"expression":"pow(10, 12)"}`},
		"Reformat": {`"box_width":1e7`, `"scale":5000`},
		"Defocus":  {`"defocus":1e6`},
	} {
		for _, knob := range knobs {
			s.refused("create_node", `{"node_class":"`+kind+`","knobs":{`+knob+`}}`, "could freeze Nuke", "Nothing was changed")
		}
	}
	s.refused("edit_graph", batch(`{"op":"set","node":"root","params":{"last_frame":2e9}}`), "could freeze Nuke")
	s.add("wide Blur", `"size":2000`)
}

var expressionLine = regexp.MustCompile(`\.expression: |\.inputs\[|\.clones: `)

func editsChangeWhatTheyNameAndLast(s session) {
	random, nodes, first, made := rand.New(rand.NewPCG(5, 6)), s.nodes(), s.dump(), 0
	s.call("save_checkpoint", `{"name":"start"}`)
	s.unchanged(first)
	for range 40 {
		steps := randomSteps(random, nodes)[:1]
		step, before := steps[0], s.dump()
		result := s.Try("nuke_edit_graph", rig.Args{"steps": steps, "confirm": true})
		if result.IsError {
			continue
		}
		made++
		after := s.dump()
		named, _ := step["node"].(string)
		own := "root/" + strings.ReplaceAll(named, ".", "/")
		// A knob may be a clone's too, or a link to one inside. A new name is in the result.
		for _, change := range oracle.Diff(before, after) {
			path, _, _ := strings.Cut(change, ".")
			isNamed := path == own || strings.HasPrefix(path, own+"/") || path == named || path == "script"
			isNew := step["op"] == "create" && strings.Contains(change, ": added") || step["op"] == "rename" && strings.Contains(change, ": added")
			follows := slices.Contains([]any{"rename", "delete"}, step["op"]) && expressionLine.MatchString(change)
			if !isNamed && !isNew && !follows && !strings.Contains(result.Text, "its clones changed") {
				s.t.Fatalf("%s also changed %s", encode(step), change)
			}
		}
		s.python(`nuke.scriptSave(); nuke.scriptClear(); nuke.scriptOpen("SHOT/comp.nk")`)
		s.unchanged(after, "script.modified")
		s.call("restore_checkpoint", `{"name":"start","confirm":true}`)
		s.unchanged(first, "script.modified")
	}
	if made < 15 {
		s.t.Errorf("only %d edits were made", made)
	}
}

// These editions can fetch no node to look for expressions, and without a window nothing can be undone.
func TestAFailedRenameChangesNothingOnIndie(t *testing.T) {
	t.Parallel()
	rig.Slow(t)
	r := computer(t, false)
	offerNuke(r, "17.0v1")
	r.Serve()
	s := join(t, r)
	s.call("launch_headless", `{"edition":"Indie"}`)
	s.python(helper("awkward.py", "animated") + "()")
	before := s.dump()
	const rename = `{"op":"rename","node":"slide","name":"renamed"}`
	s.refused("edit_graph", batch(rename+`,{"op":"set","node":"root","params":{"fps":"fast"}}`), "Nothing was changed")
	s.unchanged(before)
	s.call("save_checkpoint", `{"name":"start"}`)
	s.edit(rename)
	if !strings.Contains(s.dump(), "'renamed.rotate + renamed.size'") {
		t.Error("the expression did not follow the new name")
	}
	s.call("restore_checkpoint", `{"name":"start","confirm":true}`)
	s.unchanged(before)
}
