package touchdesigner

import "patchbay/mcp/tools"

// SaveComponent is writing a .tox file for the caller, by whichever method.
const SaveComponent tools.Deed = "save_component"

// creating is also asked about by the tools that copy and load, which their own switches would otherwise let through.
var creating = tools.Op("create")

var switches = tools.Switches{
	"td_create_node":               {creating, tools.Op("copy"), tools.Op("load")},
	"td_duplicate_network":         {tools.Op("copy")},
	"td_update_node_parameters":    {tools.Op("set")},
	"td_set_parameter_expression":  {tools.Op("link")},
	"td_pulse_parameter":           {tools.Op("pulse")},
	"td_edit_node_metadata":        {tools.Op("rename"), tools.Op("style")},
	"td_delete_node":               {tools.Op("delete")},
	"td_connect_nodes":             {tools.Op("connect")},
	"td_disconnect_nodes":          {tools.Op("disconnect")},
	"td_set_dat_content":           {tools.Op("text")},
	"td_arrange_network":           {tools.Op("move")},
	"td_add_custom_parameters":     {tools.Op("expose")},
	"td_create_control_panel":      {tools.Op("expose")},
	"td_create_keyframe_animation": {tools.Op("animate"), tools.Op("animate_in_seconds")},
	"td_manage_presets":            presetDeeds,
	"td_manage_cue":                presetDeeds,
	"td_manage_component":          {tools.Op("load"), SaveComponent},
	"td_get_topology":              {tools.ShowGraph},
	"td_get_dat_content":           {"dat_content"},
	"td_get_preview":               {"preview", "warm_up", "whole_picture"},
}

var presetDeeds = []tools.Deed{tools.Op("store_preset"), tools.Op("recall_preset"), tools.Op("delete_preset"), "presets"}
