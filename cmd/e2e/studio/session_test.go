// Package studio tests TouchDesigner's recipes and artist tools through MCP, against the real bridge on a simulator.
package studio

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
	"patchbay/mcp/graph"
	"patchbay/mcp/touchdesigner"
)

// session is a simulated TouchDesigner, an assistant under safe, and the artist, who may run Python.
type session struct {
	*rig.Client
	artist *rig.Client
	rig    *rig.Rig
	t      *testing.T
}

func open(t *testing.T, withReference bool, args ...string) session {
	r := rig.New(t)
	if withReference {
		r.Env = append(r.Env, "PATCHBAY_TD_OPERATORS="+rig.Shared(t, "reference/data/touchdesigner-2025-operators.json"))
	}
	r.Settings(`{"profile": "raw-python", "capture_devices": true}`)
	r.Simulate("touchdesigner", args...)
	s := session{r.Client("--profile", "safe"), r.Client("--listing", "full"), r, t}
	s.python("project.cookRate = 1000") // Calls wait for a frame.
	return s
}

func (s session) run(name string, test func(session)) {
	s.t.Run(name, func(t *testing.T) { test(session{s.For(t), s.artist.For(t), s.rig, t}) })
}

// python returns the last value, as JSON.
func (s session) python(script string) string {
	s.t.Helper()
	return strings.TrimPrefix(s.artist.Call("td_execute_python_script", rig.Args{"script": script}).Text, "result: ")
}

func (s session) is(expression, want string) {
	s.t.Helper()
	if got := s.python(expression); got != want {
		s.t.Fatalf("%s is %s, want %s", expression, got, want)
	}
}

func (s session) writeRecipe(file, text string) {
	s.rig.Write(filepath.Join(s.rig.Home, "recipes", "touchdesigner", file), text)
}

type built struct {
	Container, Output string
	Controls, Notes   []string
	Problems          []any
}

// build calls a builder, which must leave no problem, give controls and show any picture that it makes.
func (s session) build(tool string, arguments any) (made built) {
	s.t.Helper()
	result := s.Call(tool, arguments)
	rig.Must(s.t, json.NewDecoder(strings.NewReader(result.Text)).Decode(&made))
	// Only a MIDI channel can be missing, since none exists before its first message.
	if len(made.Problems) > 0 || len(made.Controls) == 0 || strings.Contains(result.Text, "no preview") ||
		strings.Contains(result.Text, "has no channel") && tool != "td_create_midi_map" {
		s.t.Fatalf("%s %v gave %s", tool, arguments, result.Text)
	}
	if strings.Contains(result.Text, "×") {
		result.Picture()
	}
	return made
}

// operator is what the simulator holds for one node. Paths in it are relative to the inspected component.
type operator struct {
	graph.Node
	Network, Flags string
	Inputs         []string
	// Values are those of the parameters that are not at their defaults, and Bound the masters of its buttons.
	Values map[string]any
	Bound  map[string]string
	Shader string
}

// inspect reads everything in a component past the product's own tools, and then deletes it.
func (s session) inspect(path string) (operators []operator) {
	s.t.Helper()
	s.python(fmt.Sprintf(`import json, os
top = op(%q)
local = lambda value: value.path.replace(top.path, "~", 1) if hasattr(value, "path") else round(value, 4) if type(value) is float else value
def describe(n):
    changed = [p for p in n.par.made.values() if (p.isCustom or not p.isDefault) and p.name != "pageindex"]
    steady = lambda p: "moving" if "Time" in p.expr or "me.time" in p.expr else local(p.eval())
    return dict(name=local(n), type=n.OPType, x=n.nodeX, y=n.nodeY, width=n.nodeWidth, height=n.nodeHeight, network=local(n.parent()),
        flags=str([n.render, n.display, n.bypass]), inputs=[local(each) for each in n.inputs],
        values={p.name: steady(p) for p in changed if not p.isPulse}, bound={p.name: p.bindExpr for p in n.par.made.values() if p.isPulse and p.bindMaster is not None},
        shader=n.par.pixeldat.eval().text if n.type.startswith("glsl") else "")
with open(os.path.expanduser("~/inspected"), "w") as file:
    file.write(json.dumps([describe(n) for n in sorted(top.family_tree(), key=str) if n.dock is None]))
top.destroy()`, path))
	data, err := os.ReadFile(filepath.Join(s.rig.UserHome, "inspected"))
	rig.Must(s.t, err)
	rig.Must(s.t, json.Unmarshal(data, &operators))
	return operators
}

func (s session) hasNoOverlaps(operators []operator) {
	s.t.Helper()
	networks := map[string][]graph.Node{}
	for _, each := range operators {
		networks[each.Network] = append(networks[each.Network], each.Node)
	}
	for _, nodes := range networks {
		if overlaps := graph.Overlaps(graph.Graph{Nodes: nodes}, touchdesigner.Host.Graph); len(overlaps) > 0 {
			s.t.Errorf("these overlap: %v", overlaps)
		}
	}
}

// prelude is what TouchDesigner puts before a pixel shader, as far as Patchbay's use it.
const prelude = `#version 460
#define TD_NUM_2D_INPUTS %d
in vec3 vUV;
struct TDTexInfo { vec4 res; vec4 depth; };
uniform TDTexInfo uTDOutputInfo;
#if TD_NUM_2D_INPUTS > 0
uniform sampler2D sTD2DInputs[TD_NUM_2D_INPUTS];
uniform TDTexInfo uTD2DInfos[TD_NUM_2D_INPUTS];
#endif
vec4 TDOutputSwizzle(vec4 color) { return color; }
`

// shaders collects whole sources, each with the name of a node that has it.
type shaders map[string]string

var uniformLine = regexp.MustCompile(`(?m)^uniform \w+ ([^;]+);`)

// add also checks that each uniform is fed and each fed one is declared, which TouchDesigner only warns about.
func (all shaders) add(t *testing.T, operators []operator) {
	t.Helper()
	for _, top := range operators {
		if top.Shader == "" {
			continue
		}
		all[fmt.Sprintf(prelude, len(top.Inputs))+top.Shader] = top.Name
		sides := map[any]int{}
		for _, line := range uniformLine.FindAllStringSubmatch(top.Shader, -1) {
			for name := range strings.SplitSeq(line[1], ", ") {
				sides[name]++
			}
		}
		for parameter, name := range top.Values {
			if strings.HasPrefix(parameter, "vec") && strings.HasSuffix(parameter, "name") {
				sides[name]++
			}
		}
		for name, count := range sides {
			if count != 2 {
				t.Errorf("%s: the uniform %s is not both declared and fed", top.Name, name)
			}
		}
	}
}

func (all shaders) compile(s session) {
	s.t.Helper()
	files := []string{"--quiet"}
	for source, node := range all {
		files = append(files, s.rig.Write(fmt.Sprintf("shaders/%d-%s.frag", len(files), filepath.Base(node)), source))
	}
	if log, err := s.rig.Command(rig.Program(s.t, "glslangValidator"), files...).CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %s", err, log)
	}
}
