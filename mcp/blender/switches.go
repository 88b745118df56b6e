package blender

import "patchbay/mcp/tools"

var switches = tools.Switches{
	"blender_create_objects":          {tools.Op("create")},
	"blender_delete_objects":          {tools.Op("delete"), tools.Op("clear")},
	"blender_get_node_tree":           {tools.ShowGraph},
	"blender_get_viewport_screenshot": {"viewport_pixels"},
	"blender_render_from_camera":      {tools.PreviewOf("camera")},
	"blender_observe_scene_global":    {tools.PreviewOf("overview")},
	"blender_undo_last_snapshot":      {"undo"},
	"blender_restore_checkpoint":      {"restore_copy"},
	"blender_render":                  {"render_plan", "start_render", "start_plate"},
	"blender_export_scene":            {"start_export", "start_export_for_realtime"},
}
