package nuke

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// onAwkwardScripts runs a test on each of them.
func (s session) onAwkwardScripts(name string, test func(session)) {
	for _, script := range awkwardScripts {
		s.run(name+" "+script, func(s session) {
			s.build(script)
			test(s)
		})
	}
}

func openHeadless(t *testing.T, withReference bool) session {
	r := computer(t, withReference)
	offerNuke(r, "17.0v1")
	r.Serve()
	s := join(t, r)
	s.call("launch_headless", `{"edition":"NukeX"}`)
	return s
}

func TestAwkwardScriptsComeToNoHarm(t *testing.T) {
	t.Parallel()
	t.Run("with undo", func(t *testing.T) {
		t.Parallel()
		s := open(t, false)
		s.onAwkwardScripts("looking at", looksLeaveNoTrace)
		s.onAwkwardScripts("failing on", failedEditsChangeNothing)
		s.onAwkwardScripts("undoing on", undoGivesAllBack)
	})
	t.Run("without undo", func(t *testing.T) {
		t.Parallel()
		openHeadless(t, false).onAwkwardScripts("failing on", failedEditsChangeNothing)
	})
}

// scriptNode is a node's full name, and the names of its knobs that are not at their defaults.
type scriptNode struct {
	Name  string
	Knobs []string
}

func (s session) nodes() (nodes []scriptNode) {
	s.value(`[dict(name=it.fullName(), knobs=it.writeKnobs(nuke.WRITE_NON_DEFAULT_ONLY).split()) for it in nuke.allNodes(recurseGroups=True)]`, &nodes)
	return nodes
}

func looksLeaveNoTrace(s session) {
	before := s.dump()
	for _, tool := range []string{"get_script_info", "get_script_digest", "audit_script", "find_broken_reads", "get_selection"} {
		s.call(tool, `{}`)
	}
	s.call("describe_class", `{"node_class":"Write"}`)
	for _, node := range s.nodes() {
		s.call("get_node_info", encode(rig.Args{"node_name": node.Name}))
		s.call("describe_class", encode(rig.Args{"node_name": node.Name}))
		s.Try("nuke_preview_node", rig.Args{"node_name": node.Name, "max_size": 8}) // Some have no picture.
	}
	s.unchanged(before)
}

// randomSteps are a few edits of those nodes. Some of them cannot be made.
func randomSteps(random *rand.Rand, nodes []scriptNode) (steps []rig.Args) {
	pick := func() scriptNode { return nodes[random.IntN(len(nodes))] }
	for range 1 + random.IntN(5) {
		node := pick()
		knob := append(node.Knobs, "label")[random.IntN(len(node.Knobs)+1)]
		group, _ := strings.CutSuffix(node.Name[:strings.LastIndexByte(node.Name, '.')+1], ".")
		choices := []rig.Args{
			{"op": "set", "params": rig.Args{knob: rig.Args{"static": random.IntN(2)}}},
			{"op": "set", "params": rig.Args{knob: rig.Args{"expression": "frame / 3"}}},
			{"op": "set", "params": rig.Args{"label": "new", "tile_color": "#102030"}},
			{"op": "animate", "param": knob, "keys": []rig.Args{{"frame": 2, "value": 1, "interpolation": "linear"}}},
			{"op": "rename", "name": []string{"renamed", "soft", "plate"}[random.IntN(3)]},
			{"op": "move", "position": []int{random.IntN(99), 0}},
			{"op": "connect", "source": pick().Name},
			{"op": "disconnect"},
			{"op": "delete"},
			{"op": "link", "param": knob, "expression": "time * 2"},
			{"op": "text", "text": "note"},
			{"op": "set", "node": "root", "params": rig.Args{"first_frame": 7, "format": "640x360", "proxy": false}},
			{"op": "create", "type": "Blur", "name": "soft", "parent": group, "inputs": []string{node.Name}},
		}
		step := choices[random.IntN(len(choices))]
		if step["op"] != "create" && step["node"] == nil {
			step["node"] = node.Name
		}
		steps = append(steps, step)
	}
	return steps
}

func rounds() int {
	if testing.Short() {
		return 25
	}
	return 300
}

func failedEditsChangeNothing(s session) {
	random, nodes, before := rand.New(rand.NewPCG(1, 2)), s.nodes(), s.dump()
	history, reachedTheEnd := s.python("nuke.Undo.undoSize()"), 0
	var steps []rig.Args
	defer func() { s.t.Log("the last edit:", encode(steps)) }()
	for range rounds() {
		steps = append(randomSteps(random, nodes), rig.Args{"op": "set", "node": "root", "params": rig.Args{"fps": "fast"}})
		if strings.Contains(s.Refused("nuke_edit_graph", rig.Args{"steps": steps, "confirm": true}, "Nothing was changed").Text, "fast") {
			reachedTheEnd++
		}
		s.unchanged(before)
	}
	s.is("nuke.Undo.undoSize()", history)
	if reachedTheEnd < rounds()/5 {
		s.t.Errorf("only %d edits came to their last step", reachedTheEnd)
	}
}

func undoGivesAllBack(s session) {
	random, nodes, before, made := rand.New(rand.NewPCG(3, 4)), s.nodes(), s.dump(), 0
	var steps []rig.Args
	defer func() { s.t.Log("the last edit:", encode(steps)) }()
	for round := range rounds() {
		// The last step makes sure that there is something to undo.
		steps = append(randomSteps(random, nodes), rig.Args{"op": "set", "node": "root", "params": rig.Args{"label": fmt.Sprint(round)}})
		if !s.Try("nuke_edit_graph", rig.Args{"steps": steps, "confirm": true}).IsError {
			made++
			s.call("undo", `{}`)
		}
		s.unchanged(before, "script.modified")
	}
	if made < rounds()/5 {
		s.t.Errorf("only %d edits were made", made)
	}
}
