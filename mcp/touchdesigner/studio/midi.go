package studio

import (
	"context"
	"fmt"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
)

func (s *Studio) midiTools() []tools.Tool {
	return []tools.Tool{{
		Name: "td_create_midi_map", Group: group, Effect: tools.Edits,
		Description: "Listens to a MIDI controller and lets its knobs, faders and keys drive parameters. " +
			"To learn a knob's channel, map nothing, have the artist turn it, and read the output with td_get_channel_values.",
		Keywords: "controller learn cc note apc launchpad",
		Handler:  tools.MayAsk(tools.Handle(s.midiMap)),
	}}
}

func (s *Studio) midiMap(ctx context.Context, call *tools.Call, arguments struct {
	Mappings []struct {
		Channel string  `json:"channel" doc:"As TouchDesigner names it, such as ch1ctrl7 or ch1n60"`
		Target  string  `json:"target" doc:"Such as /project1/blur1.size"`
		Min     float64 `json:"min" default:"0"`
		Max     float64 `json:"max" default:"1"`
	} `json:"mappings,omitempty" max:"256"`
	DeviceID  string  `json:"device_id" default:"1" doc:"Its ID in TouchDesigner's MIDI Device Mapper"`
	Smoothing float64 `json:"smoothing" default:"0.05" min:"0" max:"2" doc:"Seconds"`
	Placement
}) (tools.Result, error) {
	recipe, err := s.shipped.Get("midi_input")
	if err != nil {
		return tools.Result{}, err
	}
	build, err := s.Compile(recipe, map[string]any{"device_id": arguments.DeviceID, "smoothing": arguments.Smoothing}, arguments.Placement)
	if err != nil {
		return tools.Result{}, err
	}
	for _, mapping := range arguments.Mappings {
		target, err := touchdesigner.Target(mapping.Target)
		if err != nil {
			return tools.Result{}, err
		}
		build.Steps = append(build.Steps, graph.Step{
			Op: "link", Node: target.Node, Param: target.Param, Expression: fmt.Sprintf("(%v) + knob * (%v)", mapping.Min, mapping.Max-mapping.Min),
			Sources: map[string]graph.Source{"knob": {Node: build.Output, Channel: mapping.Channel}},
		})
	}
	return build.Run(ctx, call)
}
