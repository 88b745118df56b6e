package realwork

import (
	"regexp"
	"strings"

	"patchbay/cmd/internal/oracle"
)

// bookkeeping follows from any edit: counts of users, the fake ones that keep data, an override's own record, and stale caches.
var bookkeeping = []string{"*].users:", "*].use_fake_user: False -> True", "*.override_library.properties", "*.point_cache.*info:", "*.is_outdated:"}

// opCases have every op, each with what it may change. $S is the subject's name, and the other $ words are in opTrials.
// Whatever a case makes has Made in its name.
var opCases = []struct{ steps, changes string }{
	{`{"op": "create", "type": "cube", "name": "Made", "material": "Made", "parent": $S}`, "$new"},
	{`{"op": "create", "type": "text", "name": "Made text", "text": "A", "collection": "Made"}`, "$new fonts["},
	{`{"op": "create", "type": "curve", "name": "Made curve", "points": [[0, 0, 0], [1, 1, 1]]}`, "$new"},
	{`{"op": "create", "type": "camera", "name": "Made camera", "look_at": [9, 9, 9]}`, "$new scenes[*].camera:"},
	{`{"op": "create", "type": "spot_light", "name": "Made light"}`, "$new"},
	{`{"op": "transform", "objects": $S, "move_by": [1, 0, 0], "rotate_by": [0, 0, 1]}`, "$place"},
	{`{"op": "transform", "objects": $S, "fit": 3}`, "$place"},
	{`{"op": "transform", "objects": $S, "scale": [2, -1, 1], "apply": true}`, "$place $copy $children"},
	{`{"op": "transform", "objects": $S, "origin": "bottom"}`, "$place $copy $children"},
	{`{"op": "place", "objects": $S, "gap": 0.5}`, "$place"},
	{`{"op": "duplicate", "object": $S, "name": "Made copy", "offset": [0, 3, 0]}`, "$new $added"},
	{`{"op": "create", "type": "plane", "name": "Made ground"}, {"op": "scatter", "object": $S, "on": "Made ground", "count": 2, "collection": "Made"}`, "$new $added"},
	{`{"op": "create", "type": "empty", "name": "Made root", "location": [1, 1, 1]}, {"op": "parent", "objects": $S, "to": "Made root"}`, "$new $object.parent $object.matrix_parent"},
	{`{"op": "parent", "objects": $S}`, "$place $object.parent $object.matrix_parent"},
	{`{"op": "collection", "name": "Made home", "objects": $S}`, "$new $unshared"},
	{`{"op": "modifier", "objects": $S, "type": "SOLIDIFY", "props": {"thickness": 0.2}}`, "$object.modifiers"},
	{`{"op": "modifier", "objects": $S, "type": "TRIANGULATE", "apply": true}`, "$copy $object.modifiers"},
	{`{"op": "modifier", "objects": $S, "type": "COLLISION"}`, "$object.modifiers $object.collision $object.field"},
	{`{"op": "modifier", "objects": $S, "type": "CLOTH"}`, "$object.modifiers"},
	{`{"op": "modifier", "objects": $S, "type": "SKIN"}`, "$object.modifiers $mesh"},
	{`{"op": "modifier", "objects": $S, "type": "PARTICLE_SYSTEM"}`, "$object.modifiers $object.particle_systems particles[*added"},
	{`{"op": "modifier", "objects": $S, "type": "BEVEL", "remove": true}`, "$object.modifiers"},
	{`{"op": "modifier", "objects": $S, "type": "ARMATURE", "remove": true}`, "$object.modifiers"},
	{`{"op": "create", "type": "empty", "name": "Made aim"}, {"op": "constraint", "objects": $S, "type": "DAMPED_TRACK", "target": "Made aim"}`, "$new $object.constraints"},
	{`{"op": "constraint", "objects": $S, "type": "LIMIT_SCALE", "remove": true}`, "$object.constraints"},
	{`{"op": "extrude", "objects": $S, "faces": [0], "distance": 0.3}`, "$mesh"},
	{`{"op": "inset", "objects": $S, "faces": [0], "thickness": 0.01}`, "$mesh"},
	{`{"op": "bevel", "objects": $S, "faces": [0], "width": 0.01}`, "$mesh"},
	{`{"op": "subdivide", "objects": $S, "faces": [0]}`, "$mesh"},
	{`{"op": "delete_faces", "objects": $S, "faces": [0]}`, "$mesh"},
	{`{"op": "smooth", "objects": $S}`, "$mesh"},
	{`{"op": "smooth", "objects": $S, "relax": 1}`, "$mesh"},
	{`{"op": "unwrap", "objects": $S}`, "$mesh"},
	{`{"op": "unwrap", "objects": $S, "method": "cube"}`, "$mesh"},
	{`{"op": "clean", "objects": $S, "fill_holes": true}`, "$mesh"},
	{`{"op": "create", "type": "cube", "name": "Made cutter", "size": 0.4, "parent": $S, "location": [0.5, 0.5, 0.5]}, {"op": "boolean", "object": $S, "cutters": "Made cutter"}`, "$copy $object.modifiers $slots"},
	{`{"op": "create", "type": "cone", "name": "Made part"}, {"op": "join", "objects": [$S, "Made part"]}`, "$copy $object.modifiers $slots"},
	{`{"op": "material", "name": "Made paint", "objects": $S, "color": "#f00"}`, "$new $slots"},
	{`{"op": "material", "name": "Made trim", "objects": $S, "faces": [0]}`, "$new $slots $copy"},
	{`{"op": "material", "name": "Made for later", "metallic": 1}`, "$new"},
	{`{"op": "material", "name": $M, "roughness": 0.123, "alpha": 0.5}`, "$material"},
	{`{"op": "world", "color": "#345"}`, "$world"},
	{`{"op": "nodes", "target": $T, "nodes": [{"name": "n", "type": "ShaderNodeTexNoise"}, {"name": "Principled BSDF", "in": {"Metallic": "n"}}]}`, "$material"},
	{`{"op": "nodes", "target": $T, "clear": true}`, "$material"},
	{`{"op": "nodes", "target": "compositor", "nodes": [{"name": "b", "type": "CompositorNodeBlur"}]}`, "$scene.node_tree $scene.use_nodes $scene.compositing_node_group node_groups["},
	{`{"op": "nodes", "target": "Sun", "nodes": [{"name": "n", "type": "ShaderNodeBlackbody"}]}`, `lights["Sun"].node_tree lights["Sun"].use_nodes`},
	{`{"op": "nodes", "target": $S, "expose": [{"name": "Size", "type": "number", "value": 2}]}`, "$object.modifiers node_groups["},
	{`{"op": "keyframes", "target": $S, "path": "location", "keys": [[1, [1, 2, 3]], [9, 0]], "repeat": true}`, "$keys $object.location"},
	{`{"op": "keyframes", "target": $S, "path": "delta_location", "keys": [[4, 1]], "clear": true}`, "$keys $object.delta_location"},
	{`{"op": "keyframes", "target": "Shot", "path": "rotation_euler[2]", "clear": true}`, `actions["ShotAction objects["Shot"].rotation_euler`},
	{`{"op": "driver", "target": $S, "path": "color[0]", "expression": "frame / 100"}`, "$object.animation_data $object.color"},
	{`{"op": "render", "engine": "CYCLES", "resolution": [64, 48], "format": "OPEN_EXR", "fps": 25, "samples": 3}`, "$scene.render $scene.cycles $scene.eevee"},
	{`{"op": "set", "target": $S, "props": {"[\"Made\"]": 2}}`, `$object["Made"]`},
	{`{"op": "delete", "objects": $S, "mode": "detach_keep_world"}`, "$object $copy $children $new $unshared *->_None *.driver.is_valid objects[\"Follower\"].empty_display_size $scene.view_layers[*].objects"},
}

// opTrials fits the cases to a document.
func opTrials(dump string) (trials []trial) {
	subject := `"Subject"`
	if value(dump, "objects["+subject+"].type") != `"MESH"` {
		if found := regexp.MustCompile(`\nobjects\[("[^"]*")\]\.type = "MESH"`).FindStringSubmatch(dump); found != nil {
			subject = found[1]
		}
	}
	object := "objects[" + subject + "]"
	mesh := "meshes[" + strings.TrimPrefix(value(dump, object+".data"), "Mesh ") + "]"
	material, has := strings.CutPrefix(value(dump, object+".active_material"), "Material ")
	if !has || strings.Contains(material, `", "`) {
		material = `"Made material"`
	}
	keys := "shape_keys[" + strings.TrimPrefix(value(dump, mesh+".shape_keys"), "Key ") + "].*.data"
	words := map[string][]string{
		"$new": {
			`*["Made`, "scenes[*collection.children:", "scenes[*collection.objects:", "scenes[*].collection.collection_", "scenes[*collection_objects[",
			"collections[*].objects:", "collections[*].collection_objects[", "scenes[*].view_layers[*].objects:", "*.objects[*: added", "*.objects[*: removed",
		},
		"$added":    {"objects[*: added", "meshes[*: added", "shape_keys[*: added", "actions[*: added", "lights[*: added", "cameras[*: added", "particles[*: added"},
		"$unshared": {`*.001"]`, "scenes[*].collection.children[", "scenes[*layer_collection"},
		"$place":    {object + ".location", object + ".rotation_", object + ".scale"},
		"$children": {"objects[*].matrix_parent_inverse", "objects[*].parent:", "objects[*].location", "objects[*].rotation_", "objects[*].scale"},
		"$mesh":     {mesh, keys, object + ".active_shape_key"},
		"$copy":     {mesh, keys, object + ".data:", "meshes[*: added", "shape_keys[*: added", "shape_keys[*: removed"},
		"$slots":    {"objects[*].material_slots", object + ".active_material", mesh + ".materials", "meshes[*: added", object + ".data:"},
		"$material": {"materials[" + material + "]", "objects[*].active_material"},
		"$world":    {"worlds[", "scenes[*].world:"},
		"$keys":     {object + ".animation_data", "actions["},
	}
	names := strings.NewReplacer("$S", subject, "$M", material, "$T", `"material:`+material[1:])
	paths := strings.NewReplacer("$object", object, "$scene", "scenes[*]", "->_", "-> ")
	for _, each := range opCases {
		var changes []string
		for word := range strings.FieldsSeq(each.changes) {
			if meant, isShort := words[word]; isShort {
				changes = append(changes, meant...)
			} else {
				changes = append(changes, paths.Replace(word))
			}
		}
		trials = append(trials, trial{names.Replace(each.steps), changes})
	}
	return trials
}

// reaching are the properties that by their meaning show in other data-blocks too, as an action's do.
var reaching = regexp.MustCompile(`\.(name|frame_current|frame_float|frame_subframe|frame_map_(old|new)|data|active_material|material|action|use_(mesh_)?mirror_\w+)$|Light\.type`)

// propertyChanges allows a property to change only the data-block that holds it.
func propertyChanges(property oracle.Property) []string {
	if reaching.MatchString(property.Name) || strings.HasPrefix(property.Holder, "actions[") {
		return []string{"*"}
	}
	return []string{property.Holder}
}

func (t trial) String() string { return t.steps }
