package nuke

import "patchbay/mcp/tools"

var switches = tools.Switches{
	"nuke_create_node":        {tools.Op("create")},
	"nuke_modify_node":        {tools.Op("set"), tools.Op("text"), tools.Op("link")},
	"nuke_delete_node":        {tools.Op("delete")},
	"nuke_connect_nodes":      {tools.Op("connect"), tools.Op("disconnect")},
	"nuke_position_node":      {tools.Op("move")},
	"nuke_set_keyframes":      {tools.Op("animate")},
	"nuke_get_script_digest":  {tools.ShowGraph},
	"nuke_preview_node":       {"preview"},
	"nuke_export_frame":       {"export_frame"},
	"nuke_undo":               {"undo"},
	"nuke_restore_checkpoint": {"restore_copy"},
	// A hand-off renders a sequence frame by frame.
	"nuke_render_frames": {"render", "export_frame"},
}
