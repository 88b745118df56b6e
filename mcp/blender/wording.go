package blender

import (
	"strings"

	"patchbay/mcp/graph"
)

var opWords = map[string]string{
	"place": "placed %s", "parent": "parented %s", "modifier": "changed the modifiers of %s", "constraint": "changed the constraints of %s",
	"extrude": "reshaped %s", "inset": "reshaped %s", "bevel": "reshaped %s", "subdivide": "reshaped %s", "delete_faces": "reshaped %s",
	"boolean": "reshaped %s", "join": "joined meshes into %s", "smooth": "smoothed %s", "unwrap": "unwrapped %s", "clean": "cleaned up %s",
	"material": "set up a material", "world": "changed the world", "nodes": "edited a node tree",
	"keyframes": "set keys", "driver": "changed a driver", "render": "changed the render settings",
}

// stepWords tells the history of a step.
func stepWords(step graph.Step) string {
	if target, _ := step.Extra["target"].(string); step.Op == "set" && (target == "scene" || target == "world" || strings.Contains(target, ":")) {
		return "changed the " + strings.Replace(target, ":", " ", 1)
	}
	if step.Op != "transform" {
		return opWords[step.Op]
	}
	// Beside its objects, a plain move, turn or scaling has one argument.
	for argument, verb := range map[string]string{"location": "moved %s", "move_by": "moved %s", "rotation": "turned %s", "rotate_by": "turned %s", "scale": "scaled %s"} {
		if step.Extra[argument] != nil && len(step.Extra) == 2 {
			return verb
		}
	}
	return "transformed %s"
}
