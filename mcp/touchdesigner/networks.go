package touchdesigner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"

	"patchbay/mcp/edit"

	"patchbay/mcp/graph"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

var networkTools = []tools.Tool{
	{
		Name: "td_edit_network", Group: "edit", Effect: tools.Destroys, Everyday: true,
		Description: "Any number of TouchDesigner edits as one undo step, all or nothing; laid out and checked for errors. Each step has op and: " +
			"create(type, id?, name?, parent?, params?), set(node, params), connect(source, node, input?), disconnect(node, input?), " +
			"delete(node), rename(node, name), move(node, position), text(node, text|rows), pulse(node, param), style(node, bypass|render|display). " +
			`"@id" is a node made earlier. A value may be {"node":"@id"} or {"expression":"absTime.seconds*2"}. confirm is for deleting, replacing the artist's text or expressions, and live outputs.`,
		Keywords: "batch operations build create wire set parameters",
		Handler: tools.PlannedInHost(tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Steps      []object `json:"steps" min:"1" max:"50000"`
			ParentPath string   `json:"parent_path,omitempty" doc:"Where relative paths start"`
		}) (tools.Result, error) {
			steps, err := graph.Steps(arguments.Steps)
			if err != nil {
				return tools.Result{}, tools.Refuse(err)
			}
			return newEdit("Edit network", arguments.ParentPath, steps...).Result(ctx, call)
		})),
	},
	{
		Name: "td_create_node_chain", Group: "blocks", Effect: tools.Edits,
		Description: "Create a row of operators, each wired to the next, all or nothing. Previews the last if it is a TOP.",
		Keywords:    "pipeline series sequence effects",
		Handler:     tools.Handle(createChain),
	},
	{
		Name: "td_create_container", Group: "blocks", Effect: tools.Edits,
		Description: "Create a component to build in, with In and Out operators for its connectors.",
		Keywords:    "base comp group subnetwork module",
		Handler:     tools.Handle(createContainer),
	},
	{
		Name: "td_duplicate_network", Group: "blocks", Effect: tools.Edits,
		Description: "Copy an operator or a whole component. One that holds Python needs the artist's permission.",
		Keywords:    "clone paste variation",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			SourcePath string `json:"source_path"`
			Name       string `json:"name,omitempty"`
			ParentPath string `json:"parent_path,omitempty" doc:"Default: beside the original"`
		}) (tools.Result, error) {
			if err := call.May(creating); err != nil {
				return tools.Result{}, err
			}
			return apply(ctx, call, "Duplicate", copyNode.Step(nodeCopy{Source: arguments.SourcePath, Name: arguments.Name, Parent: arguments.ParentPath}))
		}),
	},
	{
		Name: "td_arrange_network", Group: "blocks", Effect: tools.Edits,
		Description: "Lay a TouchDesigner network out from left to right. It only moves nodes; those in annotations stay.",
		Keywords:    "tidy layout organise clean overlap",
		Handler:     tools.Handle(arrange),
	},
	{
		Name: "td_manage_annotation", Group: "blocks", Effect: tools.Edits,
		Description: "Put a titled note or box around operators in a TouchDesigner network, or reword one.",
		Keywords:    "comment label document group backdrop",
		Handler:     tools.MayAsk(tools.Handle(annotate)),
	},
}

func createChain(ctx context.Context, call *tools.Call, arguments struct {
	ParentPath string `json:"parent_path,omitempty"`
	Nodes      []struct {
		Type       string `json:"type"`
		Name       string `json:"name,omitempty"`
		Parameters object `json:"parameters,omitempty"`
	} `json:"nodes" min:"1" max:"10000"`
	ConnectSequentially bool   `json:"connect_sequentially" default:"true"`
	SourcePath          string `json:"source_path,omitempty" doc:"Feeds the first"`
	goingLive
}) (tools.Result, error) {
	build := Build{Label: "Create chain", Base: arguments.ParentPath}
	previous := arguments.SourcePath
	for i, node := range arguments.Nodes {
		step := graph.Step{Op: "create", ID: strconv.Itoa(i), Type: node.Type, Name: node.Name, Params: node.Parameters}
		build.Steps, build.Output = append(build.Steps, step), graph.Ref(step.ID)
		if previous != "" && (i == 0 || arguments.ConnectSequentially) {
			build.Steps = append(build.Steps, graph.Connect(previous, build.Output, nil))
		}
		previous = build.Output
	}
	return build.Run(ctx, call)
}

func createContainer(ctx context.Context, call *tools.Call, arguments struct {
	ParentPath string   `json:"parent_path,omitempty"`
	Name       string   `json:"name,omitempty"`
	Kind       string   `json:"kind" enum:"base,container" default:"base" doc:"A container has a panel"`
	Inputs     []string `json:"inputs,omitempty" enum:"TOP,CHOP,SOP,POP,DAT,MAT" max:"9"`
	Outputs    []string `json:"outputs,omitempty" enum:"TOP,CHOP,SOP,POP,DAT,MAT" max:"9"`
}) (tools.Result, error) {
	steps := []graph.Step{{Op: "create", ID: "comp", Type: arguments.Kind + "COMP", Name: arguments.Name}}
	for column, side := range []string{"in", "out"} {
		for i, family := range [][]string{arguments.Inputs, arguments.Outputs}[column] {
			port := graph.Create(side+strconv.Itoa(i+1), side+family, nil)
			port.Parent, port.Position = "@comp", &[2]float64{float64(column) * 800, float64(i) * -140}
			steps = append(steps, port)
			if side == "out" && i < len(arguments.Inputs) && arguments.Inputs[i] == family {
				steps = append(steps, graph.Connect("@in"+strconv.Itoa(i+1), graph.Ref(port.ID), nil))
			}
		}
	}
	return newEdit("Create container", arguments.ParentPath, steps...).Result(ctx, call)
}

func arrange(ctx context.Context, call *tools.Call, arguments struct {
	Path            string                `json:"path,omitempty"`
	Recursive       bool                  `json:"recursive,omitempty"`
	AnnotationAware bool                  `json:"annotation_aware" default:"true"`
	Names           []string              `json:"names,omitempty" doc:"Only these nodes"`
	Positions       map[string][2]float64 `json:"positions,omitempty" doc:"By name, instead of a layout"`
}) (tools.Result, error) {
	var moves []graph.Step
	for _, name := range slices.Sorted(maps.Keys(arguments.Positions)) {
		moves = append(moves, graph.Step{Op: "move", Node: edit.Within(arguments.Path, name), Position: new(arguments.Positions[name])})
	}
	for waiting := []string{arguments.Path}; len(waiting) > 0 && arguments.Positions == nil; waiting = waiting[1:] {
		network, err := Network(ctx, call, waiting[0], false)
		if err != nil {
			return tools.Result{}, err
		}
		chosen, err := named(network, arguments.Names)
		if err != nil {
			return tools.Result{}, err
		}
		backdrops := slices.DeleteFunc(slices.Clone(network.Nodes), func(node graph.Node) bool { return !node.Backdrop })
		names := []string{}
		for _, node := range chosen {
			if !arguments.AnnotationAware || !slices.ContainsFunc(backdrops, func(box graph.Node) bool { return encloses(box, node) }) {
				names = append(names, node.Name)
			}
		}
		for _, move := range graph.Layout(network, names, Host.Graph) {
			move.Node = path.Join(network.Path, move.Node)
			moves = append(moves, move)
		}
		if arguments.Recursive && arguments.Names == nil {
			waiting = append(waiting, network.Networks...)
		}
	}
	if len(moves) == 0 {
		return tools.Text("Nothing needed to move."), nil
	}
	_, err := newEdit("Arrange", "", moves...).Apply(ctx, call)
	return tools.Text("Moved %d nodes.", len(moves)), err
}

func encloses(box, node graph.Node) bool {
	x, y := node.X+node.Width/2, node.Y+node.Height/2
	return box.X <= x && x <= box.X+box.Width && box.Y <= y && y <= box.Y+box.Height
}

// named picks nodes by name or path, or all for nil.
func named(network graph.Graph, names []string) ([]graph.Node, error) {
	if names == nil {
		return network.Nodes, nil
	}
	byName := map[string]graph.Node{}
	for _, node := range network.Nodes {
		byName[node.Name] = node
	}
	var nodes []graph.Node
	for _, name := range names {
		node, ok := byName[path.Base(name)]
		if !ok || path.IsAbs(name) && path.Dir(name) != network.Path {
			return nil, schema.Unknown("operator in "+network.Path, name, slices.Sorted(maps.Keys(byName)))
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

func annotate(ctx context.Context, call *tools.Call, arguments struct {
	ParentPath string      `json:"parent_path,omitempty"`
	Path       string      `json:"path,omitempty" doc:"An annotation to change; without it one is made"`
	Title      *string     `json:"title,omitempty"`
	Text       *string     `json:"text,omitempty"`
	Enclose    []string    `json:"enclose,omitempty" doc:"Names of operators"`
	Color      *[3]float64 `json:"color,omitempty"`
}) (tools.Result, error) {
	params := object{}
	for name, text := range map[string]*string{"Titletext": arguments.Title, "Bodytext": arguments.Text} {
		if text != nil {
			params[name] = *text
		}
	}
	if arguments.Color != nil {
		params["Backcolor"] = arguments.Color
	}
	if len(params) == 0 && arguments.Enclose == nil {
		return tools.Result{}, errors.New("give a title, a text, a color or operators to enclose")
	}
	if arguments.Path != "" {
		arguments.ParentPath = path.Dir(edit.Within(arguments.ParentPath, arguments.Path))
	}
	var corner, size *[2]float64
	if len(arguments.Enclose) > 0 {
		network, err := Network(ctx, call, arguments.ParentPath, false)
		if err != nil {
			return tools.Result{}, err
		}
		nodes, err := named(network, arguments.Enclose)
		if err != nil {
			return tools.Result{}, fmt.Errorf("enclose: %w", err)
		}
		corner, size = boxAround(nodes)
	}
	if arguments.Path == "" {
		note := createStyled.Step(styledNode{ID: "note", Type: "annotateCOMP", Params: params, Position: corner, Size: size})
		return newEdit("Annotate", arguments.ParentPath, note).Result(ctx, call)
	}
	name := path.Base(arguments.Path)
	steps := []graph.Step{graph.Set(name, params)}
	if corner != nil {
		steps = append(steps, graph.Step{Op: "move", Node: name, Position: corner}, SetStyle.Step(Style{Node: name, Size: size}))
	}
	return newEdit("Annotate", arguments.ParentPath, steps...).Result(ctx, call)
}

func boxAround(nodes []graph.Node) (corner, size *[2]float64) {
	const margin, heading = 25, 70
	left, bottom, right, top := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, node := range nodes {
		left, bottom = min(left, node.X), min(bottom, node.Y)
		right, top = max(right, node.X+node.Width), max(top, node.Y+node.Height)
	}
	return &[2]float64{left - margin, bottom - margin}, &[2]float64{right - left + 2*margin, top - bottom + 2*margin + heading}
}
