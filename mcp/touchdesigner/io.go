package touchdesigner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

var ioTools = []tools.Tool{{
	Name: "td_create_external_io", Group: "blocks", Effect: tools.Edits,
	Description: "Connect TouchDesigner to the outside: OSC, MIDI, DMX, Art-Net, sACN, NDI, Syphon or Spout, RTMP, cameras, audio devices, " +
		"keyboard, mouse or gamepad. Inputs can drive parameters. Outputs stay off until the artist agrees.",
	Keywords: "controller touchosc lights lighting stream send receive webcam microphone resolume",
	Handler:  tools.Planned(planIO),
}}

type ioArguments struct {
	Kind       string `json:"kind" enum:"osc_in,midi_in,dmx_in,artnet_in,keyboard_in,gamepad_in,mouse_in,audio_device_in,video_device_in,ndi_in,syphon_spout_in,osc_out,midi_out,dmx_out,artnet_out,rtmp_out,audio_device_out,video_device_out,ndi_out,syphon_spout_out"`
	ParentPath string `json:"parent_path,omitempty"`
	Name       string `json:"name,omitempty"`
	Port       int    `json:"port,omitempty" min:"1" max:"65535" doc:"OSC; default 7000 in, 7001 out"`
	Normalize  bool   `json:"normalize" default:"true" doc:"MIDI values from 0 to 1"`
	BindTo     []struct {
		Channel string  `json:"channel"`
		Target  string  `json:"target" doc:"Such as /project1/blur1.size"`
		Scale   float64 `json:"scale" default:"1"`
		Offset  float64 `json:"offset,omitempty"`
	} `json:"bind_to,omitempty"`
	SourcePath string `json:"source_path,omitempty" doc:"The TOP or CHOP that an output sends"`
	Interface  string `json:"interface,omitempty" enum:"artnet,sacn,enttecusbpro,enttecusbpromk2,serial,kinet" doc:"DMX; default artnet"`
	Universe   *int   `json:"universe,omitempty" min:"0" max:"63999"`
	NetAddress string `json:"net_address,omitempty" doc:"Where OSC or DMX goes"`
	URL        string `json:"url,omitempty" doc:"RTMP"`
	StreamKey  string `json:"stream_key,omitempty" doc:"Saved in the project; better left for the artist to paste"`
	SourceName string `json:"source_name,omitempty" doc:"The NDI, Syphon or Spout name"`
	Device     string `json:"device,omitempty" doc:"Its name, or a MIDI device's id"`
	Keys       string `json:"keys,omitempty" doc:"Keyboard keys, with spaces between"`
	Active     bool   `json:"active,omitempty" doc:"Start an output now"`
	goingLive
}

// operator returns the type for a kind, and its parameters. Empty texts keep their defaults.
func (a ioArguments) operator() (string, object) {
	var opType string
	var params object
	norm := map[bool]string{true: "0to1", false: "off"}[a.Normalize]
	switch a.Kind {
	case "osc_in":
		opType, params = "oscinCHOP", object{"port": cmp.Or(a.Port, 7000)}
	case "osc_out":
		opType, params = "oscoutCHOP", object{"port": cmp.Or(a.Port, 7001), "netaddress": cmp.Or(a.NetAddress, "127.0.0.1")}
	case "midi_in":
		opType, params = "midiinCHOP", object{"id": a.Device, "norm": "off", "notenorm": "off"}
	case "midi_out":
		opType, params = "midioutCHOP", object{"id": a.Device, "controlnorm": norm, "notenorm": norm}
	case "dmx_in", "artnet_in":
		opType, params = "dmxinCHOP", a.dmx()
	case "dmx_out", "artnet_out":
		opType, params = "dmxoutCHOP", a.dmx()
		params["netaddress"] = a.NetAddress
	case "keyboard_in":
		opType, params = "keyboardinCHOP", object{"keys": a.Keys}
	case "gamepad_in":
		opType = "joystickCHOP"
	case "mouse_in":
		opType = "mouseinCHOP"
	case "audio_device_in", "audio_device_out":
		opType, params = strings.ReplaceAll(a.Kind, "_", "")+"CHOP", object{"device": a.Device}
	case "video_device_in", "video_device_out":
		opType, params = strings.ReplaceAll(a.Kind, "_", "")+"TOP", object{"device": a.Device}
	case "ndi_in", "ndi_out":
		opType, params = strings.ReplaceAll(a.Kind, "_", "")+"TOP", object{"name": a.SourceName}
	case "syphon_spout_in", "syphon_spout_out":
		opType, params = strings.ReplaceAll(a.Kind, "_", "")+"TOP", object{"sendername": a.SourceName}
	case "rtmp_out":
		opType, params = "videostreamoutTOP", object{"mode": "rtmpsender", "url": strings.TrimRight(strings.TrimRight(a.URL, "/")+"/"+a.StreamKey, "/")}
	}
	for name, value := range params {
		if value == "" {
			delete(params, name)
		}
	}
	return opType, params
}

func (a ioArguments) dmx() object {
	params := object{"interface": cmp.Or(a.Interface, "artnet")}
	if a.Universe != nil && params["interface"] == "artnet" {
		// Art-Net splits the number that consoles show into three.
		params["net"], params["subnet"], params["universe"] = *a.Universe>>8, *a.Universe>>4&15, *a.Universe&15
	} else if a.Universe != nil {
		params["universe"] = *a.Universe
	}
	return params
}

func planIO(ctx context.Context, call *tools.Call, arguments ioArguments) (tools.Plan, error) {
	opType, params := arguments.operator()
	family := map[bool]string{true: "TOP", false: "CHOP"}[strings.HasSuffix(opType, "TOP")]
	device := graph.Step{Op: "create", ID: "device", Type: opType, Name: arguments.Name, Params: params}
	build := Build{Label: "Add " + arguments.Kind, Base: arguments.ParentPath}
	plan := tools.Plan{Run: func() (tools.Result, error) { return build.Run(ctx, call) }}
	isOutput := strings.HasSuffix(arguments.Kind, "_out")
	switch {
	case len(arguments.BindTo) > 0 && (isOutput || family == "TOP"):
		return plan, fmt.Errorf("bind_to needs incoming channels, and %s has none", arguments.Kind)
	case params["interface"] == "artnet" && arguments.Universe != nil && *arguments.Universe > 32767:
		return plan, errors.New("Art-Net's universes end at 32767")
	case !isOutput:
		build.Output = "@end"
		build.Steps = []graph.Step{device, {Op: "create", ID: "end", Type: "null" + family}, graph.Connect("@device", "@end", nil)}
		if arguments.Kind == "midi_in" && arguments.Normalize { // Right whether or not Simplified Output heeds Normalize.
			scale := graph.Step{Op: "create", ID: "scale", Type: "mathCHOP", Params: object{"fromrange2": 127}}
			build.Steps = append(build.Steps[:2], scale, graph.Connect("@device", "@scale", nil), graph.Connect("@scale", "@end", nil))
		}
		for _, binding := range arguments.BindTo {
			driven, err := targets([]string{binding.Target})
			if err != nil {
				return plan, err
			}
			build.Steps = append(build.Steps, links(driven, scaledBy(binding.Scale, binding.Offset), "@end", binding.Channel)...)
		}
		return plan, nil
	case arguments.SourcePath == "":
		return plan, fmt.Errorf("%s needs source_path: the %s to send", arguments.Kind, family)
	case arguments.Kind == "rtmp_out" && arguments.URL == "":
		return plan, errors.New("rtmp_out needs a url")
	}
	// A Select reaches the source in any network.
	pointer := map[string]string{"TOP": "top", "CHOP": "chops"}[family]
	build.Steps = []graph.Step{
		{Op: "create", ID: "source", Type: "select" + family, Params: object{pointer: graph.NodeValue(arguments.SourcePath)}},
		device, graph.Connect("@source", "@device", nil),
	}
	if arguments.Active {
		params["active"] = true
		destination := cmp.Or(arguments.NetAddress, arguments.URL, arguments.Device, arguments.SourceName, "its default destination")
		plan.Consequence = tools.Would("start sending %s through a %s to %s", arguments.SourcePath, opType, destination)
	} else {
		build.Notes = []string{"It is off. When the artist is ready, set its parameter active, with confirm: true."}
	}
	return plan, nil
}
