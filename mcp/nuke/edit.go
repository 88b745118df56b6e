package nuke

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

var editTools = []tools.Tool{
	{
		Name: "nuke_edit_graph", Group: "graph", Effect: tools.Destroys, Everyday: true,
		Description: "Make many edits to a Nuke script as one undo step, all or nothing. New nodes are laid out for you. Deleting, or dropping the artist's keys or expressions, needs confirm. Steps: " +
			"{op:create,type,id?,name?,parent?,params?,inputs?:[node],position?} {op:set,node,params} {op:connect,source,node,input?} {op:disconnect,node,input?} " +
			`{op:move,node,position} {op:rename,node,name} {op:delete,node}. "@id" names a node made earlier in the call, "root" the project settings. ` +
			`A knob takes a value, a list, {"expression":"Blur1.size*2"}, {"keys":[[frame,value]]} or {"static":value} to drop animation.`,
		Keywords: "batch build wire rename disconnect modify",
		Handler:  tools.PlannedInHost(tools.Handle(editGraph)),
	},
	{
		Name: "nuke_create_node", Group: "graph", Effect: tools.Edits, Everyday: true,
		Description: "Add one Nuke node, wired only to the inputs given. Here and in nuke_edit_graph, a Read's file is a still, a movie, plate.####.exr or a folder, and its range is found.",
		Keywords:    "make new blur grade merge transform text roto",
		Handler:     tools.Handle(createNode),
	},
	{
		Name: "nuke_modify_node", Group: "graph", Effect: tools.Edits,
		Description: `Set knobs of a Nuke node. A knob takes a value, a list, {"expression":…}, {"keys":[[frame,value]]} or {"static":value} to drop animation.`,
		Keywords:    "change adjust parameter disable label link",
		Handler: tools.MayAsk(tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			NodeName string         `json:"node_name"`
			Knobs    map[string]any `json:"knobs"`
		}) (tools.Result, error) {
			return apply(ctx, call, "Change "+arguments.NodeName, graph.Set(arguments.NodeName, arguments.Knobs))
		})),
	},
	{
		Name: "nuke_delete_node", Group: "graph", Effect: tools.Destroys,
		Description: "Delete a Nuke node. What it fed is joined to its first input.",
		Keywords:    "remove erase",
		Handler: tools.PlannedInHost(tools.Handle(func(ctx context.Context, call *tools.Call, arguments oneNode) (tools.Result, error) {
			return apply(ctx, call, "Delete "+arguments.NodeName, graph.Step{Op: "delete", Node: arguments.NodeName})
		})),
	},
	{
		Name: "nuke_connect_nodes", Group: "graph", Effect: tools.Edits,
		Description: "Wire one Nuke node's output into an input of another. On a Merge, 0 is B, 1 is A and 2 is the mask.",
		Keywords:    "link pipe plug",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			OutputNode string `json:"output_node" doc:"Upstream"`
			InputNode  string `json:"input_node" doc:"Downstream"`
			InputIndex int    `json:"input_index" default:"0" min:"0"`
		}) (tools.Result, error) {
			return apply(ctx, call, "Connect "+arguments.InputNode, graph.Connect(arguments.OutputNode, arguments.InputNode, arguments.InputIndex))
		}),
	},
	{
		Name: "nuke_set_keyframes", Group: "animation", Effect: tools.Edits,
		Description: "Add keyframes to a knob of a Nuke node. Keys at other frames stay.",
		Keywords:    "animate curve fade over time",
		Handler:     tools.Handle(setKeyframes),
	},
	{
		Name: "nuke_batch_set_knob", Group: "batch", Effect: tools.Edits,
		Description: "Set one knob on many Nuke nodes, on all or on none.",
		Keywords:    "bulk multiple every disable",
		Handler: tools.MayAsk(tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			NodeNames []string `json:"node_names" min:"1"`
			KnobName  string   `json:"knob_name"`
			Value     any      `json:"value"`
		}) (tools.Result, error) {
			knobs := map[string]any{arguments.KnobName: unwrapped(arguments.Value)}
			return apply(ctx, call, "Set "+arguments.KnobName, each(arguments.NodeNames, func(node string) graph.Step { return graph.Set(node, knobs) })...)
		})),
	},
	{
		Name: "nuke_batch_reconnect", Group: "batch", Effect: tools.Edits,
		Description: "Feed the same input of many Nuke nodes from one node.",
		Keywords:    "bulk rewire swap source plate",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			NodeNames  []string `json:"node_names" min:"1"`
			NewInput   string   `json:"new_input"`
			InputIndex int      `json:"input_index" default:"0" min:"0"`
		}) (tools.Result, error) {
			return apply(ctx, call, "Reconnect to "+arguments.NewInput, each(arguments.NodeNames, func(node string) graph.Step {
				return graph.Connect(arguments.NewInput, node, arguments.InputIndex)
			})...)
		}),
	},
	{
		Name: "nuke_undo", Group: "graph", Effect: tools.Edits, Everyday: true, Needs: needsUndo,
		Description: "Undo the assistant's last step in Nuke. Refuses if the artist has done something since.",
		Keywords:    "revert take back",
		Handler:     tools.MayAsk(edit.Undo),
	},
	{
		Name: "nuke_execute_python", Group: "python", Effect: tools.RunsCode, Everyday: true,
		Description: "Run Python in Nuke as one undo step. Returns what it printed, any traceback, and the variable `result` or the last expression. Open no dialogs.",
		Keywords:    "script code",
		Handler: tools.Planned(func(ctx context.Context, call *tools.Call, arguments struct {
			pythonCode
			Confirm bool `json:"confirm,omitempty" doc:"Without it, nothing runs"`
		}) (tools.Plan, error) {
			return tools.Plan{
				Consequence: tools.Would("run %d lines of Python in Nuke, with all of the artist's rights", strings.Count(arguments.Code, "\n")+1),
				Run:         func() (tools.Result, error) { return tools.RunScript(ctx, call, executePython, arguments.pythonCode) },
			}, nil
		}),
	},
}

func needsUndo(info bridges.Info) error {
	if !info.Can(bridges.CanUndo) {
		return errors.New("a Nuke without a window keeps no undo history")
	}
	return nil
}

func apply(ctx context.Context, call *tools.Call, label string, steps ...graph.Step) (tools.Result, error) {
	return edit.Edit{Label: label, Steps: steps, LayOut: needsLayout(steps)}.Result(ctx, call)
}

func each[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// unwrapped takes a list or object out of the string that a free-form argument is published as.
func unwrapped(value any) any {
	var inner any
	if text, ok := value.(string); ok && strings.IndexAny(text, "[{") == 0 && json.Unmarshal([]byte(text), &inner) == nil {
		return inner
	}
	return value
}

func editGraph(ctx context.Context, call *tools.Call, arguments struct {
	Steps []map[string]any `json:"steps" min:"1" max:"100000"`
	Label string           `json:"label" default:"Edit graph" doc:"For the undo history"`
}) (tools.Result, error) {
	steps, err := stepsOf(arguments.Steps)
	if err != nil {
		return tools.Result{}, tools.Refuse(err)
	}
	for i, step := range steps {
		if step.Op == "create" {
			steps[i].Params = withFileFacts(call, step.Type, step.Params)
		}
	}
	return apply(ctx, call, arguments.Label, steps...)
}

// stepsOf forgives two slips that can mean only one thing: knobs for params, and an id given with its @.
func stepsOf(objects []map[string]any) ([]graph.Step, error) {
	for _, object := range objects {
		if knobs, given := object["knobs"]; given && object["params"] == nil {
			object["params"] = knobs
			delete(object, "knobs")
		}
	}
	steps, err := graph.Steps(objects)
	for i := range steps {
		steps[i].ID = strings.TrimPrefix(steps[i].ID, "@")
	}
	return steps, err
}

func createNode(ctx context.Context, call *tools.Call, arguments struct {
	NodeClass string         `json:"node_class"`
	Name      string         `json:"name,omitempty"`
	Knobs     map[string]any `json:"knobs,omitempty"`
	Inputs    []string       `json:"inputs,omitempty" doc:"Node names from input 0"`
	Position  *[2]float64    `json:"position,omitempty"`
}) (tools.Result, error) {
	nodes := &chain{}
	if len(arguments.Inputs) > 0 {
		nodes = chainFrom(arguments.Inputs[0], "")
	}
	node := nodes.add(arguments.Name, arguments.NodeClass, withFileFacts(call, arguments.NodeClass, arguments.Knobs), arguments.Inputs...)
	nodes.steps[0].Position = arguments.Position
	return nodes.edit("Create "+arguments.NodeClass, node).Result(ctx, call)
}

func setKeyframes(ctx context.Context, call *tools.Call, arguments struct {
	NodeName string      `json:"node_name"`
	KnobName string      `json:"knob_name"`
	Keys     []graph.Key `json:"keys" min:"1" max:"100000" doc:"A value is a number, or a list for a knob such as translate"`
}) (tools.Result, error) {
	for i, key := range arguments.Keys {
		arguments.Keys[i].Value = unwrapped(key.Value)
	}
	return apply(ctx, call, "Animate "+arguments.NodeName, graph.Step{Op: "animate", Node: arguments.NodeName, Param: arguments.KnobName, Keys: arguments.Keys})
}
