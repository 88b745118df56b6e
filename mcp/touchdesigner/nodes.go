package touchdesigner

import (
	"context"
	"errors"
	"maps"
	"slices"

	"patchbay/mcp/graph"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

var nodeTools = []tools.Tool{
	{
		Name: "td_create_node", Group: "edit", Effect: tools.Edits,
		Description: "Create one TouchDesigner operator in a free spot, with parameters and an input.",
		Keywords:    "add make new top chop sop dat comp",
		Handler:     tools.Handle(createNode),
	},
	{
		Name: "td_update_node_parameters", Group: "edit", Effect: tools.Edits,
		Description: "Set an operator's parameters, all or none, and read them back. A list sets a group such as t or color.",
		Keywords:    "change value adjust tweak",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Path       string `json:"path"`
			Parameters object `json:"parameters"`
			goingLive
		}) (tools.Result, error) {
			return apply(ctx, call, "Set parameters", graph.Set(arguments.Path, arguments.Parameters))
		}),
	},
	{
		Name: "td_set_parameter_expression", Group: "edit", Effect: tools.Edits,
		Description: "Give a parameter an expression or a bind, or switch its mode. Under the safe profile: arithmetic over absTime.seconds, " +
			"parent().par.Name, op('chop')['channel'] and math functions.",
		Keywords: "mode constant reset default reference formula drive",
		Handler:  tools.Handle(setExpression),
	},
	{
		Name: "td_pulse_parameter", Group: "edit", Effect: tools.Edits,
		Description: "Press a pulse parameter, such as a Feedback TOP's resetpulse. It cannot be undone.",
		Keywords:    "button trigger reset reload cue fire",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Path      string `json:"path"`
			Parameter string `json:"parameter"`
			goingLive
		}) (tools.Result, error) {
			return apply(ctx, call, "Pulse", pulse.Step(pulseParameter{arguments.Path, arguments.Parameter}))
		}),
	},
	{
		Name: "td_edit_node_metadata", Group: "edit", Effect: tools.Edits,
		Description: "Rename an operator, or set its flags, comment or colour.",
		Keywords:    "bypass lock render display viewer cooking name",
		Handler:     tools.MayAsk(tools.Handle(editMetadata)),
	},
	{
		Name: "td_delete_node", Group: "edit", Effect: tools.Destroys,
		Description: "Delete a TouchDesigner operator and everything inside it, as one undo step.",
		Keywords:    "remove destroy erase",
		Handler: tools.PlannedInHost(tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Path      string `json:"path"`
			Reconnect bool   `json:"reconnect,omitempty" doc:"Wire its input to whatever it fed"`
		}) (tools.Result, error) {
			return apply(ctx, call, "Delete", deleteNode.Step(nodeDeletion{arguments.Path, arguments.Reconnect}))
		})),
	},
	{
		Name: "td_connect_nodes", Group: "edit", Effect: tools.Edits,
		Description: "Wire one operator's output to another's input, and check that the wire holds.",
		Keywords:    "link join plug",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			SourcePath   string `json:"source_path"`
			TargetPath   string `json:"target_path"`
			SourceOutput int    `json:"source_output,omitempty" min:"0"`
			TargetInput  int    `json:"target_input,omitempty" min:"0"`
		}) (tools.Result, error) {
			step := graph.Connect(arguments.SourcePath, arguments.TargetPath, arguments.TargetInput)
			step.Output = arguments.SourceOutput
			return apply(ctx, call, "Connect", step)
		}),
	},
	{
		Name: "td_disconnect_nodes", Group: "edit", Effect: tools.Edits,
		Description: "Remove the wires into an operator: all of them, one input's, or those from one source.",
		Keywords:    "unplug unlink cut",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			TargetPath  string `json:"target_path"`
			TargetInput *int   `json:"target_input,omitempty" min:"0"`
			SourcePath  string `json:"source_path,omitempty"`
		}) (tools.Result, error) {
			return apply(ctx, call, "Disconnect", disconnect.Step(wiresToCut{Node: arguments.TargetPath, Input: arguments.TargetInput, Source: arguments.SourcePath}))
		}),
	},
	{
		Name: "td_set_dat_content", Group: "edit", Effect: tools.Edits,
		Description: "Replace a DAT's text or a table's rows. Python and shaders need the artist's permission.",
		Keywords:    "write cells data edit",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Path    string  `json:"path"`
			Text    *string `json:"text,omitempty"`
			Rows    [][]any `json:"rows,omitempty"`
			Confirm bool    `json:"confirm,omitempty" doc:"Needed to replace the artist's text, or if the DAT is synced to a file"`
		}) (tools.Result, error) {
			if (arguments.Text == nil) == (arguments.Rows == nil) {
				return tools.Result{}, errors.New("give either text or rows")
			}
			if arguments.Rows != nil {
				return apply(ctx, call, "Write DAT", WriteRows.Step(Rows{arguments.Path, arguments.Rows}))
			}
			return apply(ctx, call, "Write DAT", graph.Step{Op: "text", Node: arguments.Path, Text: arguments.Text})
		}),
	},
	{
		Name: "td_undo", Group: "edit", Effect: tools.Edits,
		Description: "Undo or redo Patchbay's last edit in TouchDesigner. The artist's own steps are left alone.",
		Keywords:    "revert take back",
		Handler:     tools.MayAsk(tools.Handle(undoOrRedo)),
	},
}

// goingLive is embedded in the arguments of tools that can start or redirect an output.
type goingLive struct {
	Confirm bool `json:"confirm,omitempty" doc:"Needed to replace the artist's expression, or to start or change a live output (OSC, DMX, NDI…)"`
}

func createNode(ctx context.Context, call *tools.Call, arguments struct {
	ParentPath string   `json:"parent_path,omitempty" doc:"Default /project1"`
	Type       string   `json:"type" doc:"Such as noiseTOP"`
	Name       string   `json:"name,omitempty"`
	Parameters object   `json:"parameters,omitempty"`
	Inputs     []string `json:"inputs,omitempty" doc:"Operators to wire in, in order"`
	NodeX      *float64 `json:"node_x,omitempty"`
	NodeY      *float64 `json:"node_y,omitempty"`
	Viewer     *bool    `json:"viewer,omitempty"`
	goingLive
}) (tools.Result, error) {
	node := styledNode{ID: "new", Type: arguments.Type, Name: arguments.Name, Params: arguments.Parameters, Viewer: arguments.Viewer}
	if (arguments.NodeX == nil) != (arguments.NodeY == nil) {
		return tools.Result{}, errors.New("give both node_x and node_y, or neither")
	} else if arguments.NodeX != nil {
		node.Position = &[2]float64{*arguments.NodeX, *arguments.NodeY}
	}
	steps := []graph.Step{createStyled.Step(node)}
	for index, input := range arguments.Inputs {
		steps = append(steps, graph.Connect(input, "@new", index))
	}
	return newEdit("Create "+arguments.Type, arguments.ParentPath, steps...).Result(ctx, call)
}

func setExpression(ctx context.Context, call *tools.Call, arguments struct {
	Path       string `json:"path"`
	Parameter  string `json:"parameter"`
	Expression string `json:"expression,omitempty" doc:"Without it, the one stored in the parameter"`
	Mode       string `json:"mode" enum:"expression,bind,constant,default" default:"expression"`
	goingLive
}) (tools.Result, error) {
	value := object{"mode": arguments.Mode}
	if arguments.Expression != "" {
		if arguments.Mode != "expression" && arguments.Mode != "bind" {
			return tools.Result{}, errors.New("an expression goes with the mode expression or bind")
		}
		value = object{arguments.Mode: arguments.Expression}
	}
	return apply(ctx, call, "Set expression", graph.Set(arguments.Path, object{arguments.Parameter: value}))
}

func editMetadata(ctx context.Context, call *tools.Call, arguments struct {
	Path    string          `json:"path"`
	Name    string          `json:"name,omitempty"`
	Flags   map[string]bool `json:"flags,omitempty" doc:"bypass, lock, render, display, viewer, cooking"`
	Comment *string         `json:"comment,omitempty"`
	Color   *[3]float64     `json:"color,omitempty"`
}) (tools.Result, error) {
	style := Style{Comment: arguments.Comment, Color: arguments.Color}
	flags := map[string]**bool{
		"bypass": &style.Bypass, "lock": &style.Lock, "render": &style.Render, "display": &style.Display, "viewer": &style.Viewer, "cooking": &style.Cooking,
	}
	for flag, on := range arguments.Flags {
		if flags[flag] == nil {
			return tools.Result{}, schema.Unknown("flag", flag, slices.Sorted(maps.Keys(flags)))
		}
		*flags[flag] = &on
	}
	if style == (Style{}) && arguments.Name == "" {
		return tools.Result{}, errors.New("give a name, a comment, a color or flags")
	}
	style.Node = arguments.Path
	steps := []graph.Step{SetStyle.Step(style)}
	if arguments.Name != "" {
		steps = append(steps, graph.Step{Op: "rename", Node: arguments.Path, Name: arguments.Name})
	}
	return apply(ctx, call, "Edit node", steps...)
}
