package graph

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

const (
	valueShown = 120
	typesShown = 12
)

// Digest describes a network in few words: a summary, then a line for each node, sources first.
func Digest(g Graph) string {
	var text strings.Builder
	counts, errors := map[string]int{}, 0
	for _, node := range g.Nodes {
		counts[node.Type]++
		if node.Error != "" {
			errors++
		}
	}
	types := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(types, func(a, b string) int { return counts[b] - counts[a] })
	fmt.Fprintf(&text, "%s: %s, %d with errors.", strings.TrimSpace("Network "+g.Path), english.Plural(len(g.Nodes), "node", ""), errors)
	for _, name := range types[:min(len(types), typesShown)] {
		fmt.Fprintf(&text, " %s×%d", name, counts[name])
	}
	text.WriteString("\nname (type) <- input:source, then what differs from the defaults\n")
	writeNodes(&text, g, "")
	return text.String()
}

func writeNodes(text *strings.Builder, g Graph, indent string) {
	inputs := inputsOf(g)
	for _, node := range sourcesFirst(g) {
		fmt.Fprintf(text, "%s%s (%s)", indent, node.Name, node.Type)
		if wires := inputs[node.Name]; wires != nil {
			text.WriteString(" <- " + describeWires(wires))
		}
		for _, name := range slices.Sorted(maps.Keys(node.Params)) {
			text.WriteString(" " + name + "=" + short(node.Params[name]))
		}
		for _, remark := range [][2]string{{"label", node.Label}, {"text", node.Text}, {"ERROR", node.Error}} {
			if remark[1] != "" {
				text.WriteString(" [" + remark[0] + " " + short(remark[1]) + "]")
			}
		}
		if node.Disabled {
			text.WriteString(" [disabled]")
		}
		if node.Selected {
			text.WriteString(" [selected]")
		}
		text.WriteByte('\n')
		if node.Inside != nil {
			writeNodes(text, *node.Inside, indent+"  ")
		}
	}
}

// sourcesFirst keeps each branch together.
func sourcesFirst(g Graph) []Node {
	inputs, waiting := inputsOf(g), nodesByName(g)
	ordered := make([]Node, 0, len(g.Nodes))
	var visit func(name string)
	visit = func(name string) {
		if node := waiting[name]; node != nil {
			delete(waiting, name)
			for _, wire := range inputs[name] {
				visit(wire.Source)
			}
			ordered = append(ordered, *node)
		}
	}
	for _, node := range g.Nodes {
		visit(node.Name)
	}
	return ordered
}

func nodesByName(g Graph) map[string]*Node {
	named := make(map[string]*Node, len(g.Nodes))
	for i, node := range g.Nodes {
		named[node.Name] = &g.Nodes[i]
	}
	return named
}

// inputsOf leaves out references, which show as parameters.
func inputsOf(g Graph) map[string][]Wire {
	inputs := make(map[string][]Wire, len(g.Nodes))
	for _, wire := range g.Wires {
		if !wire.Reference {
			inputs[wire.Node] = append(inputs[wire.Node], wire)
		}
	}
	return inputs
}

func describeWires(wires []Wire) string {
	if len(wires) == 0 {
		return "nothing"
	}
	parts := make([]string, len(wires))
	for i, wire := range wires {
		parts[i] = wire.Source
		if output := portName(wire.Output); output != "0" {
			parts[i] += "." + output
		}
		if input := portName(wire.Input); input != "0" || len(wires) > 1 {
			parts[i] = input + ":" + parts[i]
		}
	}
	return strings.Join(parts, ", ")
}

func short(value any) string {
	if value == nil {
		return "default"
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return cut(strings.TrimSpace(encoded.String()), valueShown)
}

func cut(text string, letters int) string {
	if kept := fmt.Sprintf("%.*s", letters, text); len(kept) < len(text) {
		return kept + "…"
	}
	return text
}

// Diff lists what changed, a line each: + added, - removed, ~ changed. Moves and selection do not count.
func Diff(before, after Graph) []string { return diff(before, after, "") }

func diff(before, after Graph, prefix string) (changes []string) {
	old, now := nodesByName(before), nodesByName(after)
	oldInputs, inputs := inputsOf(before), inputsOf(after)
	for _, node := range before.Nodes {
		if kept := now[node.Name]; kept == nil || kept.Type != node.Type {
			changes = append(changes, fmt.Sprintf("- %s%s (%s)", prefix, node.Name, node.Type))
		}
	}
	for _, node := range after.Nodes {
		was, wires := old[node.Name], describeWires(inputs[node.Name])
		if was == nil || was.Type != node.Type {
			changes = append(changes, strings.TrimSuffix(fmt.Sprintf("+ %s%s (%s) <- %s", prefix, node.Name, node.Type, wires), " <- nothing"))
			continue
		}
		compare := func(what string, from, to any) {
			if !reflect.DeepEqual(from, to) {
				changes = append(changes, fmt.Sprintf("~ %s%s %s: %s -> %s", prefix, node.Name, what, short(from), short(to)))
			}
		}
		compare("inputs", describeWires(oldInputs[node.Name]), wires)
		names := slices.AppendSeq(slices.Collect(maps.Keys(was.Params)), maps.Keys(node.Params))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			compare(name, was.Params[name], node.Params[name])
		}
		compare("label", was.Label, node.Label)
		compare("text", was.Text, node.Text)
		compare("disabled", was.Disabled, node.Disabled)
		compare("error", was.Error, node.Error)
		if was.Inside != nil || node.Inside != nil {
			changes = append(changes, diff(inside(*was), inside(node), prefix+node.Name+"/")...)
		}
	}
	return changes
}

func inside(node Node) Graph {
	if node.Inside == nil {
		return Graph{}
	}
	return *node.Inside
}
