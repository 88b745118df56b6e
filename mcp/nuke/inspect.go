package nuke

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

var inspectTools = []tools.Tool{
	{
		Name: "nuke_get_script_info", Group: "script", Effect: tools.Reads, Everyday: true,
		Description: "The open Nuke script's name, frame range, fps, format, colour management and node count.",
		Keywords:    "project settings root overview",
		Handler:     tools.Handle(ScriptInfo.Result),
	},
	{
		Name: "nuke_get_script_digest", Group: "graph", Effect: tools.Reads, Everyday: true,
		Description: "The whole Nuke script in a line per node: class, inputs, errors, selection and only the knobs that were changed.",
		Keywords:    "overview summary explain comp graph tree",
		Handler:     tools.Handle(digest),
	},
	{
		Name: "nuke_get_node_info", Group: "graph", Effect: tools.Reads, Everyday: true,
		Description: "A Nuke node's class, position, inputs and knobs. Name one in a group as Group1.Blur1.",
		Keywords:    "inspect values keyframes expression",
		Handler:     tools.Handle(readNode.Result),
	},
	{
		Name: "nuke_describe_class", Group: "graph", Effect: tools.Reads, Everyday: true,
		Description: "Ask the live Nuke for a class's knobs, types, defaults and menu choices, or for those of an existing node.",
		Keywords:    "look up knob names help parameters gizmo",
		Handler:     tools.Handle(describeClass),
	},
	{
		Name: "nuke_list_classes", Group: "graph", Effect: tools.Reads,
		Description: "The node classes that this Nuke can make. Those under with_code are gizmos, plug-ins or run code, and need the installed_tools grant or a request.",
		Keywords:    "node types available look up",
		Handler:     tools.Handle(listClasses),
	},
	{
		Name: "nuke_find_nodes_by_type", Group: "batch", Effect: tools.Reads,
		Description: "Find Nuke nodes by class and name, inside groups too.",
		Keywords:    "search list all filter errors",
		Handler:     tools.Handle(findNodes),
	},
	{
		Name: "nuke_get_image_info", Group: "graph", Effect: tools.Reads,
		Description: "The format, frame range and channels that a Nuke node puts out.",
		Keywords:    "layers aovs passes resolution size",
		Handler:     tools.Handle(readImage.Result),
	},
	{
		Name: "nuke_get_selection", Group: "selection", Effect: tools.Reads,
		Description: "The nodes that the artist has selected in Nuke.",
		Keywords:    "selected this these current",
		Handler:     tools.Forward[inGroup](ID, "selection"),
	},
}

type oneNode struct {
	NodeName string `json:"node_name"`
}

type inGroup struct {
	Group string `json:"group,omitempty" doc:"Look inside this group"`
}

func briefGraph(ctx context.Context, call *tools.Call, group string) (graph.Graph, error) {
	return readBriefGraph.Call(ctx, call, briefGraphRequest{tools.GraphRequest{Path: group, Details: true}, true})
}

func digest(ctx context.Context, call *tools.Call, arguments inGroup) (tools.Result, error) {
	script, err := briefGraph(ctx, call, arguments.Group)
	return tools.Result{Text: graph.Digest(script)}, err
}

type classFacts struct {
	Class     string `json:"class"`
	MaxInputs int    `json:"max_inputs"`
	Knobs     map[string]struct {
		Type    string   `json:"type"`
		Label   string   `json:"label,omitempty"`
		Size    int      `json:"size,omitempty"`
		Value   any      `json:"value"`
		Choices []string `json:"choices,omitempty"`
		Needs   string   `json:"needs,omitempty"`
	} `json:"knobs"`
}

type classArguments struct {
	NodeClass string `json:"node_class,omitempty"`
	NodeName  string `json:"node_name,omitempty"`
}

const onEveryNode = " bookmark cached dope_sheet gl_color help hide_input icon indicators lifetimeEnd lifetimeStart note_font " +
	"note_font_color note_font_size postage_stamp postage_stamp_frame tile_color useLifetime "

func describeClass(ctx context.Context, call *tools.Call, arguments classArguments) (tools.Result, error) {
	if (arguments.NodeClass == "") == (arguments.NodeName == "") {
		return tools.Result{}, errors.New("give either node_class or node_name")
	}
	facts, err := readClass.Call(ctx, call, arguments)
	if err != nil {
		return tools.Result{}, err
	}
	lines := []string{fmt.Sprintf("%s takes up to %d inputs. Knobs:", facts.Class, facts.MaxInputs)}
	var withCode, common []string
	for _, name := range slices.Sorted(maps.Keys(facts.Knobs)) {
		knob := facts.Knobs[name]
		if knob.Needs != "" {
			withCode = append(withCode, name)
			continue
		}
		if strings.Contains(onEveryNode, " "+name+" ") {
			common = append(common, name)
			continue
		}
		value, _ := tools.JSON(knob.Value)
		line := name + " " + knob.Type
		if knob.Size > 0 {
			line += fmt.Sprintf("[%d]", knob.Size)
		}
		line += " = " + value.Text
		if knob.Label != "" {
			line += fmt.Sprintf(", labelled %q", knob.Label)
		}
		if knob.Choices != nil {
			line += ", one of: " + strings.Join(knob.Choices, " | ")
		}
		lines = append(lines, line)
	}
	return tools.Text("%s\nAs on other nodes: %s\nThese need raw-python: %s", strings.Join(lines, "\n"), strings.Join(common, ", "), strings.Join(withCode, ", ")), nil
}

func listClasses(ctx context.Context, call *tools.Call, arguments struct {
	Containing string `json:"containing,omitempty" doc:"Part of the name"`
}) (tools.Result, error) {
	lists, err := readClassNames.Call(ctx, call, struct{}{})
	if err != nil {
		return tools.Result{}, err
	}
	for key, names := range lists {
		lists[key] = slices.DeleteFunc(names, func(name string) bool {
			return !strings.Contains(strings.ToLower(name), strings.ToLower(arguments.Containing))
		})
	}
	return tools.JSON(lists)
}

func findNodes(ctx context.Context, call *tools.Call, arguments struct {
	nodeFilter
	tools.Cursor
}) (tools.Result, error) {
	nodes, err := readNodeList.Call(ctx, call, arguments.nodeFilter)
	if err != nil {
		return tools.Result{}, err
	}
	return tools.Page("nodes", nodes, arguments.Cursor)
}

var resources = []tools.Resource{
	scriptResource("info", "The open Nuke script's settings.", ScriptInfo, struct{}{}, "nuke_get_script_info"),
	scriptResource("nodes", "Every node of the open Nuke script, with its class.", readNodeList, nodeFilter{}, "nuke_get_script_digest", "nuke_find_nodes_by_type"),
	scriptResource("errors", "The nodes of the open Nuke script that have an error.", readNodeList, nodeFilter{ErrorsOnly: true}, "nuke_get_script_digest"),
}

func scriptResource[Params, Reply any](name, description string, method tools.Method[Params, Reply], params Params, sameAs ...string) tools.Resource {
	return tools.Resource{
		URI: "nuke://script/" + name, Name: "Nuke script " + name, Description: description, MIME: "application/json", Tools: sameAs,
		Read: func(ctx context.Context, call *tools.Call, _ map[string]string) (string, error) {
			result, err := method.Result(ctx, call, params)
			return result.Text, err
		},
	}
}
