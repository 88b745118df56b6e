package touchdesigner

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

var controlTools = []tools.Tool{
	{
		Name: "td_create_control_panel", Group: "blocks", Effect: tools.Edits,
		Description: "Add knobs, toggles, menus, colours and buttons to a component, each driving parameters of the nodes that it is bound to.",
		Keywords:    "expose sliders perform ui interface",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			CompPath string    `json:"comp_path"`
			Page     string    `json:"page" default:"Controls"`
			Controls []control `json:"controls" min:"1" max:"500"`
			goingLive
		}) (tools.Result, error) {
			return addControls(ctx, call, arguments.CompPath, arguments.Page, arguments.Controls)
		}),
	},
	{
		Name: "td_add_custom_parameters", Group: "blocks", Effect: tools.Edits,
		Description: "Add a page of custom parameters to a component.",
		Keywords:    "settings options pars",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			CompPath   string    `json:"comp_path"`
			Page       string    `json:"page" default:"Custom"`
			Parameters []control `json:"parameters" min:"1" max:"500"`
			goingLive
		}) (tools.Result, error) {
			return addControls(ctx, call, arguments.CompPath, arguments.Page, arguments.Parameters)
		}),
	},
	{
		Name: "td_animate_parameter", Group: "blocks", Effect: tools.Edits,
		Description: "Move parameters between two values for ever, with an LFO or smooth noise.",
		Keywords:    "oscillate wobble modulate breathe sine spin pulse loop time",
		Handler:     tools.Handle(animateParameter),
	},
	{
		Name: "td_bind_to_channel", Group: "blocks", Effect: tools.Edits,
		Description: "Drive parameters from a CHOP channel, as channel × scale + offset, smoothed if asked.",
		Keywords:    "react audio midi osc link map follow export",
		Handler:     tools.Handle(bindToChannel),
	},
	{
		Name: "td_create_keyframe_animation", Group: "blocks", Effect: tools.Edits,
		Description: "Animate parameters through values at given times, with easing, along the timeline or in a loop.",
		Keywords:    "keys curve tween fade move over time",
		Handler:     tools.Handle(createKeyframes),
	},
}

type control struct {
	Name      string   `json:"name"`
	Type      string   `json:"type" enum:"float,int,toggle,menu,rgb,xyz,pulse,string,file,op" default:"float"`
	Label     string   `json:"label,omitempty"`
	Min       *float64 `json:"min,omitempty"`
	Max       *float64 `json:"max,omitempty"`
	Default   any      `json:"default,omitempty" doc:"Without it, what its first target has now"`
	MenuItems []string `json:"menu_items,omitempty"`
	BindTo    []string `json:"bind_to,omitempty" doc:"Such as blur1.size, inside the component, or /project1/blur1.size"`
}

func addControls(ctx context.Context, call *tools.Call, component, page string, controls []control) (tools.Result, error) {
	types := map[string]string{"float": "number", "int": "integer", "menu": "choice", "rgb": "color", "xyz": "vector", "string": "text", "op": "node"}
	build := Build{Label: "Add controls", Base: component, Container: component}
	for _, each := range controls {
		driven, err := targets(each.BindTo)
		if err != nil {
			return tools.Result{}, err
		}
		build.Steps = append(build.Steps, graph.Step{Op: "expose", Node: ".", Targets: driven, Control: &graph.Control{
			Name: each.Name, Type: cmp.Or(types[each.Type], each.Type), Label: each.Label, Page: page,
			Value: each.Default, Min: each.Min, Max: each.Max, Choices: each.MenuItems,
		}})
	}
	return build.Run(ctx, call)
}

// links makes each target follow a formula of x, a channel.
func links(driven []graph.Target, formula, chop, channel string) (steps []graph.Step) {
	for _, each := range driven {
		steps = append(steps, graph.Step{
			Op: "link", Node: each.Node, Param: each.Param, Expression: formula,
			Sources: map[string]graph.Source{"x": {Node: chop, Channel: channel}},
		})
	}
	return steps
}

func scaledBy(scale, offset float64) string {
	formula := "x"
	if scale != 1 {
		formula += " * " + strconv.FormatFloat(scale, 'g', -1, 64)
	}
	if offset != 0 {
		formula += " + " + strconv.FormatFloat(offset, 'g', -1, 64)
	}
	return formula
}

func animateParameter(ctx context.Context, call *tools.Call, arguments struct {
	Targets       []string `json:"targets" min:"1" doc:"Such as /project1/blur1.size"`
	Waveform      string   `json:"waveform" enum:"sine,triangle,ramp,square,pulse,random" default:"sine"`
	Min           float64  `json:"min" default:"0"`
	Max           float64  `json:"max" default:"1"`
	PeriodSeconds float64  `json:"period_seconds" default:"4" min:"0.001"`
	ContainerPath string   `json:"container_path,omitempty" doc:"Where the CHOP goes; default beside the first target"`
	Name          string   `json:"name,omitempty"`
	goingLive
}) (tools.Result, error) {
	driven, err := targets(arguments.Targets)
	if err != nil {
		return tools.Result{}, err
	}
	low, high := arguments.Min, arguments.Max
	// Ramps and pulses run from 0 to 1, the others from -1 to 1.
	params := object{"channelname": "value", "amp": (high - low) / 2, "offset": (high + low) / 2}
	if arguments.Waveform == "ramp" || arguments.Waveform == "pulse" {
		params["amp"], params["offset"] = high-low, low
	}
	source := graph.Step{Op: "create", ID: "wave", Type: "lfoCHOP", Name: arguments.Name, Params: params, Parent: cmp.Or(arguments.ContainerPath, path.Dir(driven[0].Node))}
	formula := "x"
	if arguments.Waveform == "random" {
		source.Type, params["type"], params["period"], params["timeslice"] = "noiseCHOP", "hermite", arguments.PeriodSeconds, true
		formula = fmt.Sprintf("clamp(x, %g, %g)", min(low, high), max(low, high))
	} else {
		params["wavetype"] = cmp.Or(map[string]string{"sine": "sin", "triangle": "tri"}[arguments.Waveform], arguments.Waveform)
		params["frequency"] = 1 / arguments.PeriodSeconds
	}
	return apply(ctx, call, "Animate", append([]graph.Step{source}, links(driven, formula, "@wave", "value")...)...)
}

func bindToChannel(ctx context.Context, call *tools.Call, arguments struct {
	Targets       []string `json:"targets" min:"1" doc:"Such as /project1/blur1.size"`
	SourceChop    string   `json:"source_chop"`
	Channel       string   `json:"channel,omitempty" doc:"A name or an index; default the first"`
	Scale         float64  `json:"scale" default:"1"`
	Offset        float64  `json:"offset,omitempty"`
	SmoothSeconds float64  `json:"smooth_seconds,omitempty" min:"0"`
	goingLive
}) (tools.Result, error) {
	driven, err := targets(arguments.Targets)
	if err != nil {
		return tools.Result{}, err
	}
	var steps []graph.Step
	source := arguments.SourceChop
	if lag := arguments.SmoothSeconds; lag > 0 {
		smooth := graph.Step{Op: "create", ID: "smooth", Type: "lagCHOP", Parent: path.Dir(source), Params: object{"lag1": lag, "lag2": lag}}
		steps, source = []graph.Step{smooth, graph.Connect(source, "@smooth", nil)}, "@smooth"
	}
	return apply(ctx, call, "Bind to channel", append(steps, links(driven, scaledBy(arguments.Scale, arguments.Offset), source, arguments.Channel)...)...)
}

func createKeyframes(ctx context.Context, call *tools.Call, arguments struct {
	Targets   []string `json:"targets" min:"1" doc:"Such as /project1/level1.opacity"`
	Keyframes []struct {
		Time   float64 `json:"time" min:"0" doc:"Seconds"`
		Value  float64 `json:"value"`
		Easing string  `json:"easing" enum:"smooth,linear,constant,ease_in,ease_out" default:"smooth" doc:"On the way to the next key"`
	} `json:"keyframes" min:"2" max:"100"`
	Loop bool `json:"loop,omitempty" doc:"Repeat for ever, instead of following the timeline"`
	goingLive
}) (tools.Result, error) {
	driven, err := targets(arguments.Targets)
	if err != nil {
		return tools.Result{}, err
	}
	var keys []timedKey
	for _, key := range arguments.Keyframes {
		keys = append(keys, timedKey{key.Time, key.Value, key.Easing})
	}
	var steps []graph.Step
	for _, each := range driven {
		steps = append(steps, animateInSeconds.Step(timedAnimation{each.Node, each.Param, keys, arguments.Loop}))
	}
	return apply(ctx, call, "Add keyframes", steps...)
}
