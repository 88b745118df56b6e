package touchdesigner

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// forbids checks that each batch is refused for its profile, even when confirmed, and changes nothing.
func (s session) forbids(batches ...string) {
	s.t.Helper()
	before := s.dump()
	for _, steps := range batches {
		s.refused("td_edit_network", `{"confirm":true,`+batch(steps)[1:], "raw-python")
	}
	s.unchanged(before)
}

func set(node, parameter, value string) string {
	return fmt.Sprintf(`{"op":"set","node":%q,"params":{%q:%s}}`, node, parameter, value)
}

func TestSafeAddsNoCode(t *testing.T) {
	t.Parallel()
	s := open(t, true)
	s.run("expressions", func(s session) {
		s.edit(`{"op":"create","type":"noiseTOP"},{"op":"create","type":"constantCHOP"},{"op":"create","type":"tableDAT"},{"op":"text","node":"table1","rows":[["a",2]]}`)
		for _, expression := range []string{
			"print(1)", "__import__('os')", "me.destroy()", "op('table1').run()", "op('table1').module.x", "mod.x", "me.par.tx.expr",
			"(1).__class__", "[x for x in 'a']", "(lambda: 1)()", "f'{1}'", "'a' * 9", "9 ** 9 ** 9", "round(1, -99999999)", "me.par.type.eval() * 99999 * 99999", "1 << 99", "min(1, key=print)",
			"me.par.tx.pulse()", "me.ext.Foo", "me.Foo", "op(me.name).width", "op('`ls`').width", "eval('1')", "1; 2", "math.factorial(9)",
			"op('server').par.password", strings.Repeat("(", 300) + "1" + strings.Repeat(")", 300), "1\x00",
		} {
			s.forbids(set("noise1", "tx", `{"expression":`+quoted(expression)+`}`), set("noise1", "tx", `{"bind":`+quoted(expression)+`}`))
		}
		for _, expression := range []string{
			"math.sin(absTime.seconds * 2) ** 2", "1 if me.time.frame > 3 and me.par.type == 'sparse' else -1", "op('constant1')['chan1'][0]",
			"tdu.remap(op('table1')['a', 1], 0, 1, 2, 3)", "parent().op('noise1').width / max(1, me.par.type.menuIndex)",
		} {
			s.edit(set("noise1", "tx", `{"expression":`+quoted(expression)+`}`), clean)
		}
		s.python("par = here.op('noise1').par.ty; par.expr = par.bindExpr = 'print(1)'; par.mode = ParMode.CONSTANT")
		s.forbids(set("noise1", "ty", `{"mode":"expression"}`), set("noise1", "ty", `{"mode":"bind"}`))
		s.refused("td_edit_network", batch(`{"op":"link","node":"noise1","param":"tx","expression":"print(1)"}`), "no function")
		s.refused("td_edit_network", batch(set("noise1", "tx", `{"enableExpr":"print(1)"}`)), "takes a value")
		s.edit(`{"op":"link","node":"noise1","param":"tx","expression":"x","sources":{"x":{"node":"constant1","channel":"'] or print(1) or ['"}}}`, "has no channel", clean)
	})

	s.run("operators", func(s session) {
		for kind := range strings.FieldsSeq(`executeDAT chopexecuteDAT datexecuteDAT opexecuteDAT panelexecuteDAT parameterexecuteDAT
			pargroupexecuteDAT scriptCHOP scriptDAT scriptSOP scriptTOP evaluateDAT expressionCHOP cplusplusTOP cplusplusCHOP cplusplusDAT
			cplusplusSOP cplusplusPOP engineCOMP audiovstCHOP webrenderTOP pipeinCHOP pipeoutCHOP replicatorCOMP clipblenderCHOP examineDAT
			jsonDAT serialCHOP fileoutDAT fileinDAT moviefileoutTOP audiofileoutCHOP webclientDAT webserverDAT tcpipDAT laserdeviceCHOP`) {
			s.forbids(`{"op":"create","type":"` + kind + `"}`)
		}
		s.refused("td_create_node_chain", `{"parent_path":"~","nodes":[{"type":"textDAT"},{"type":"EXECUTE dat"}]}`, "raw-python")
		for _, tool := range []string{"td_execute_python_script", "td_exec_node_method", "td_create_python_script", "td_author_script_operator"} {
			s.refused(tool, `{}`, "raw-python")
		}
		s.rig.Write(filepath.Join(s.rig.Home, "output", "any.tox"), "someone else's")
		s.refused("td_manage_component", `{"action":"load","file_path":"any.tox"}`, "raw-python")
	})

	// Every parameter of the real build that is named like code, on nodes that the artist made.
	s.run("parameters", func(s session) {
		var reference map[string]struct {
			Pars map[string]struct {
				Kind     string
				ReadOnly bool
			}
		}
		data, err := os.ReadFile(rig.Shared(t, referenceData))
		rig.Must(s.t, err)
		rig.Must(s.t, json.Unmarshal(data, &reference))
		code := regexp.MustCompile(`^((row|col|cell|dat|fills0|replace0|expr0)expr|exprs|tscript|aend|script|customformatting|script0callback|allowscripts|` +
			`callbacks|(drag|drop|dropdest|droptype)script|dragdropcallbacks|ext0object|externaltox|clone|syncfile|loadonstart|reinitextensions)$`)
		s.python("for kinds in families.values():\n  for kind in kinds: here.create(kind, kind.__name__).name = kind.__name__")
		routes := []string{set("groupSOP", "filter", `"1"`), set("deleteSOP", "filter", `"1"`), set("examineDAT", "expression", `"1"`), set("jsonDAT", "expression", `"1"`),
			set("textDAT", "file", `"a.py"`), set("baseCOMP", "ext3object", `"1"`), set("tableDAT", "fills2expr", `"1"`), set("baseCOMP", "opshortcut", `"TDResources"`),
			set("executeDAT", "start", "true"), set("glslTOP", "pixeldat", `"textDAT"`), set("textTOP", "text", quoted("`ls`")), set("moviefileinTOP", "file", `"http://127.0.0.1/a.mov"`),
			set("noiseTOP", "resolutionw", "30000"), set("noiseTOP", "npasses", "1000"), set("moviefileoutTOP", "record", "true"), set("midioutCHOP", "file", `"a.mid"`)}
		for kind, operator := range reference {
			for name, parameter := range operator.Pars {
				if code.MatchString(name) && parameter.Kind == "pulse" && !parameter.ReadOnly {
					routes = append(routes, fmt.Sprintf(`{"op":"pulse","node":%q,"param":%q}`, kind, name))
				} else if code.MatchString(name) && parameter.Kind != "unknown" && !parameter.ReadOnly {
					routes = append(routes, set(kind, name, `"1"`))
				}
			}
		}
		for _, route := range routes {
			s.refused("td_edit_network", batch(route), "raw-python")
		}
		s.edit(set("noiseTOP", "resolutionw", `{"expression":"99999"}`), `"resolutionw":8192`)
		s.python("here.destroy()")
	})

	s.run("texts", func(s session) {
		s.python(`here.create(timerCHOP); here.create(glslTOP); here.create(tableDAT, "fed"); here.create(textDAT, "plain"); here.create(textDAT, "target")
here.create(evaluateDAT).inputConnectors[0].connect(here.op("fed").outputConnectors[0])
here.create(textDAT, "picked"); here.create(selectDAT, "picker").par.dat = "picked"
here.create(moviefileinTOP, "a").par.callbacks = "picker"
here.create(moviefileinTOP, "b").par.callbacks = "dangling"
here.create(moviefileinTOP, "c").par.callbacks = "target"
here.create(textDAT, "tools").text = "import helpers\nmod.other.go()"
here.create(tableDAT, "synced").par.file = "a.tsv"
here.create(executeDAT).bypass = True`)
		write := func(node, text string) string {
			return fmt.Sprintf(`{"op":"text","node":%q,"text":%s}`, node, quoted(text))
		}
		for node := range strings.FieldsSeq("timer1_callbacks glsl1_pixel fed picked target tools synced execute1") {
			s.forbids(write(node, "hello"))
		}
		for name := range strings.FieldsSeq("os json helpers other dangling") {
			s.forbids(`{"op":"create","type":"textDAT","name":"`+name+`"}`, `{"op":"rename","node":"plain","name":"`+name+`"}`)
		}
		s.forbids(write("plain", "import os"), write("plain", "\uFEFF# a note\r\nprint(1)"), `{"op":"text","node":"plain","rows":[["print(1)"]]}`,
			`{"op":"connect","source":"plain","node":"target"}`, `{"op":"connect","source":"plain","node":"execute1"}`, set("picker", "dat", `"plain"`),
			`{"op":"style","node":"execute1","bypass":false}`, `{"op":"callbacks","node":"timer1","code":"1"}`, `{"op":"copy","source":"."}`)
		s.edit(write("plain", "Import the logo at 9."))
	})

	s.run("recipes", func(s session) {
		for i, node := range []string{
			`{name: a, type: executeDAT}`,
			`{name: a, type: textDAT, text: "print(1)"}`,
			`{name: a, type: tableDAT, params: {cellexpr: "1"}}`,
			`{name: a, type: baseCOMP, params: {ext0object: "1"}}`,
			`{name: a, type: noiseTOP, params: {tx: {expression: "print(1)"}}}`,
			`{name: b, type: textDAT, text: "void main() { for (;;) {} }"}, {name: a, type: glslTOP, params: {pixeldat: {node: b}}}`,
		} {
			id := fmt.Sprint("own", i)
			s.rig.Write(filepath.Join(s.rig.Home, "recipes", "touchdesigner", id+".yaml"), "title: Own\ndescription: Holds code.\nnodes: ["+node+"]\n")
			s.refused("td_apply_recipe", `{"parent_path":"~","id":"`+id+`"}`, "raw-python")
		}
		s.is("len(here.children)", "0")
	})

	s.run("detours", func(s session) {
		s.python(`page = here.appendCustomPage("Own"); page.appendStr("Rule"); page.appendInt("Size")
here.create(selectDAT).par.rowexpr.bindExpr = "parent().par.Rule"
here.create(noiseTOP).par.resolutionw.bindExpr = "parent().par.Size"
tool = here.create(baseCOMP, "tool"); tool.appendCustomPage("Own").appendPulse("Run"); tool.create(parameterexecuteDAT)
here.create(baseCOMP, "patchbay").create(executeDAT, "patchbay_loader")
here.create(tableDAT)`)
		s.forbids(set(".", "Rule", `"1"`), set(".", "Size", "30000"), `{"op":"pulse","node":"tool","param":"Run"}`, `{"op":"copy","source":"tool"}`,
			`{"op":"expose","node":".","control":{"name":"cell","type":"text"},"targets":[{"node":"table1","param":"cellexpr"}]}`,
			`{"op":"link","node":"table1","param":"cellexpr","expression":"1"}`,
			`{"op":"delete","node":"patchbay"}`, `{"op":"rename","node":"patchbay/patchbay_loader","name":"x"}`,
			`{"op":"create","parent":"/local","type":"textDAT"}`, `{"op":"delete","node":"/sys/TDResources"}`, `{"op":"load","file":"`+s.rig.Write("a.tox", "someone else's")+`"}`)
		s.call("td_manage_presets", `{"comp_path":"~","action":"store","name":"kept"}`)
		s.refused("td_manage_presets", `{"comp_path":"~","action":"recall","name":"kept"}`, "raw-python")
		s.refused("td_edit_network", `{"shipped_shaders":true,"steps":[{"op":"create","type":"glslTOP"}]}`, "unknown argument")
		s.refused("td_edit_network", batch(`{"op":"_restore","path":"~","file":"a.tox","code":[]}`), "no operation")
	})
}
