package blender

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"patchbay/cmd/internal/rig"
)

func createsEveryType(s *studio) {
	for kind := range strings.FieldsSeq("cube sphere ico_sphere cylinder cone torus monkey") {
		s.edit(`{"op":"create","type":%q,"name":%[1]q,"dimensions":[1,2,3]}`, kind)
		made := s.object(kind)
		if !near(made.Dimensions[0], 1) || !near(made.Dimensions[1], 2) || !near(made.Dimensions[2], 3) || made.Scale != [3]float64{1, 1, 1} {
			s.t.Fatalf("%s measures %v at scale %v", kind, made.Dimensions, made.Scale)
		}
	}
	s.edit(`{"op":"create","type":"plane","name":"Grid","size":4,"segments":3,"collection":"Set"},
		{"op":"create","type":"mesh","name":"Tent","vertices":[[0,0,0],[1,0,0],[0,1,0],[0,0,1]],"faces":[[0,2,1],[0,1,3],[0,3,2],[1,2,3]]},
		{"op":"create","type":"curve","name":"Pipe","points":[[0,0,0],[0,0,2]],"props":{"bevel_depth":0.1}},
		{"op":"create","type":"text","name":"Sign","text":"Zoë \"1\"\n__import__('os')","props":{"extrude":0.05}},
		{"op":"create","type":"instance","name":"Copy","of":"Set","location":[10,0,0]},
		{"op":"create","type":"spot_light","name":"Spot","location":[0,0,5],"look_at":"Grid","props":{"energy":321,"color":"#ff0000"}},
		{"op":"create","type":"camera","name":"Eye","location":[0,-5,0],"look_at":[0,0,0],"props":{"lens":85}}`).Has(`"created_count":7`)
	s.wantBounds("Pipe", box{{-0.1, -0.1, 0}, {0.1, 0.1, 2}})
	s.wantBounds("Copy", box{{8, -2, 0}, {12, 2, 0}})
	s.want("faces", []int{s.object("Grid").Mesh.Polygons, s.object("Tent").Mesh.Polygons}, []int{9, 4})
	s.python(`
assert O["Sign"].data.body == "Zoë \"1\"\n__import__('os')"
assert O["Spot"].data.energy == 321 and near(O["Spot"].data.color, (1, 0, 0)) and near(O["Spot"].rotation_euler[:2], (0, 0))
assert scene.camera == O["Eye"] and O["Eye"].data.lens == 85 and near(O["Eye"].rotation_euler, (1.5708, 0, 0))
assert all(mesh.users for mesh in bpy.data.meshes)`)

	// A name that is taken still means the new object for the rest of the edit.
	s.edit(`{"op":"create","type":"cube","name":"Tent"},{"op":"transform","object":"Tent","move_by":[0,0,7]}`).Has(`["Tent","Tent.001"]`)
	s.want("heights", []float64{s.object("Tent").Location[2], s.object("Tent.001").Location[2]}, []float64{0, 7})

	s.editRefused(`{"op":"create","type":"mesh","vertices":[[0,0,0]],"faces":[[0,1,2]]}`, "faces[0]")
	s.editRefused(`{"op":"create","type":"cube","radius":1}`, "radius", "dimensions", "Example:")
	s.editRefused(`{"op":"create","type":"camera","dimensions":[1,1,1]}`, "takes no dimensions")
	s.editRefused(`{"op":"create","type":"cube","location":[1e300,0,0]}`, "too large")
	s.editRefused(`{"op":"create","type":"instance","of":"Set","collection":"Set"}`, "cannot be inside")
	s.editRefused(`{"op":"make"}`, "create, transform")
}

func takesFamiliarWords(s *studio) {
	s.edit(`{"op":"create","type":"cylinder","name":"Mug","props":{"radius":0.5,"depth":2}},
		{"op":"inset","objects":"Mug","faces":"Top","thickness":0.1},{"op":"extrude","objects":"Mug","distance":-1},
		{"op":"create","type":"torus","name":"Ring","major_radius":1,"minor_radius":0.05},{"op":"parent","objects":"Ring","parent":"Mug"},
		{"op":"create","type":"plane","name":"Floor","dimensions":[4,2]},{"op":"modifier","objects":"Floor","type":"SUBDIVISION"},
		{"op":"create","type":"text","name":"Logo","props":{"body":"Hi","extrude":0.25}},{"op":"create","type":"UV_SPHERE","radius":3},
		{"op":"create","type":"camera","name":"Eye","props":{"focal_length":35,"rotation":[1,0,0]}},
		{"op":"material","name":"Glass","objects":"Mug","ior":1.25,"props":{"emission_color":"#f00","Transmission Weight":1}},
		{"op":"set","target":"material:Glass","props":{"roughness":0.125}},
		{"op":"keyframes","target":"material:Glass","path":"Alpha","keys":[[1,0.5],[9,1]],"interpolation":"BEZIER"}`)
	s.wantBounds("Mug", box{{-0.5, -0.5, -1}, {0.5, 0.5, 1}})
	s.wantSolid("Mug", 1.0615)
	s.wantBounds("Ring", box{{-1.05, -1.05, -0.05}, {1.05, 1.05, 0.05}})
	s.python(`
assert abs(min(vertex.co.length for vertex in O["Ring"].data.vertices) - 0.95) < 1e-3 and O["Sphere"].dimensions.z == 6
assert (O["Logo"].data.body, O["Logo"].data.extrude, O["Eye"].data.lens, O["Eye"].rotation_euler.x) == ("Hi", 0.25, 35, 1)
inputs = {each.name.split(" Weight")[0]: each.default_value for each in D.materials["Glass"].node_tree.nodes["Principled BSDF"].inputs}
assert [inputs[name] for name in ("IOR", "Transmission", "Roughness", "Alpha", "Emission Strength")] == [1.25, 1, 0.125, 0.5, 1]`)
	s.editRefused(`{"op":"create","type":"cone","radius":1,"size":3}`, "give one of")
	s.editRefused(`{"op":"material","name":"Red","color":[255,0,0]}`, "from 0 to 1")

	s.edit(`{"op":"create","type":"plane","name":"Hills","segments":8},{"op":"create","type":"point_light","name":"Lamp","energy":7},
		{"op":"modifier","objects":"Hills","type":"DISPLACE","props":{"texture":"CLOUDS","texture.noise_scale":0.5}},
		{"op":"world","strength":2},{"op":"set","target":"world","props":{"color":"#f00"}},{"op":"set","target":["Lamp","Mug"],"props":{"hide_render":true}}`)
	s.python(`
assert O["Hills"].dimensions.z > 0.1 and D.textures["Clouds"].noise_scale == 0.5 and O["Lamp"].data.energy == 7
assert near(scene.world.node_tree.nodes["Background"].inputs[0].default_value, (1, 0, 0, 1)) and O["Lamp"].hide_render and O["Mug"].hide_render`)
}

func transforms(s *studio) {
	s.edit(`{"op":"create","type":"empty","name":"Root","scale":[100,100,100],"rotation":[1.5707963,0,0],"location":[5,5,5]},
		{"op":"create","type":"cube","name":"Part","parent":"Root","dimensions":[1,4,2],"location":[3,0,0]},
		{"op":"duplicate","object":"Part","name":"Twin","linked":true,"offset":[100,0,0]},
		{"op":"transform","objects":"Root","fit":2,"origin":"bottom","apply":true,"location":[0,0,0]}`)
	s.wantBounds("Part", box{{-0.5, -0.5, 0}, {0, 0.5, 2}})
	s.wantBounds("Twin", box{{0, -0.5, 0}, {0.5, 0.5, 2}})
	for _, name := range []string{"Root", "Part"} {
		s.want(name+"'s rotation and scale", [2][3]float64{s.object(name).Rotation, s.object(name).Scale}, box{{0, 0, 0}, {1, 1, 1}})
	}
	s.edit(`{"op":"create","type":"cube","name":"Box"},{"op":"set","target":"Box","props":{"rotation_mode":"QUATERNION"}},
		{"op":"transform","objects":["Box"],"dimensions":[4,1,0],"rotate_by":[0,0,1.5707963],"move_by":[1,0,0]}`)
	s.wantBounds("Box", box{{0.5, -2, -1}, {1.5, 2, 1}})
	s.edit(`{"op":"transform","objects":["Box"],"scale":[-1,1,1],"apply":true}`)
	s.python(`assert all(face.normal.dot(face.center) > 0 for face in O["Box"].data.polygons), "a mirrored mesh is inside out"`)
}

func places(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Table","dimensions":[2,2,0.1],"location":[5,0,1]},
		{"op":"create","type":"sphere","name":"Ball","size":0.5,"rotation":[0.5,0.6,0.7]},
		{"op":"place","objects":"Ball","on":"Table"},
		{"op":"create","type":"cube","name":"Rail","dimensions":[4,0.02,0.5],"location":[0,10,0.25]},
		{"op":"create","type":"cube","name":"Plank","dimensions":[0.02,4,0.1],"location":[0,10,3]},
		{"op":"create","type":"cube","name":"Crate1","size":1,"location":[-5,0,0]},
		{"op":"create","type":"cube","name":"Crate2","size":1,"location":[-5,0,9]},
		{"op":"create","type":"cube","name":"Stool","size":0.4,"location":[5,0,0]},
		{"op":"place","objects":["Plank","Crate*","Stool"]}`)
	// The plank and the rail cross with no vertex of one over the other, and the stool is under the table.
	for name, want := range map[string]float64{"Ball": 1.05, "Plank": 0.5, "Crate1": 0, "Crate2": 1, "Stool": 0} {
		if got := s.object(name).Bounds[0][2]; !near(got, want) {
			s.t.Errorf("%s rests at %v, want %v", name, got, want)
		}
	}
	s.editRefused(`{"op":"place","objects":"Ball","on":"Table","at":[50,50]}`, "no surface of 'Table'")
}

func duplicates(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Chair","size":1,"location":[2,0,0]},
		{"op":"create","type":"cube","name":"Back","size":0.2,"parent":"Chair","location":[0.5,0,1]},
		{"op":"duplicate","object":"Chair","count":3,"linked":true,"around":[0,0,0]},
		{"op":"duplicate","object":"Chair","name":"Own","location":[9,9,9]}`)
	s.wantBounds("Back.002", box{{-2.6, -0.1, 0.9}, {-2.4, 0.1, 1.1}})
	s.want("users", []int{s.object("Chair").Mesh.Users, s.object("Own").Mesh.Users}, []int{4, 1})
	s.want("the copy's place", s.object("Own").Location, [3]float64{9, 9, 9})

	s.edit(`{"op":"create","type":"cube","name":"Land","dimensions":[10,10,2]},{"op":"create","type":"cone","name":"Tree","size":0.5},
		{"op":"scatter","object":"Tree","on":"Land","count":30,"min_distance":1,"scale_range":[0.5,2]}`)
	trees := s.objects(args{"collection": "Tree scatter"})
	s.want("the number of trees", len(trees), 30)
	for i, tree := range trees {
		for _, other := range trees[:i] {
			if math.Hypot(tree.Location[0]-other.Location[0], tree.Location[1]-other.Location[1]) < 1 || !near(tree.Bounds[0][2], 1) {
				s.t.Fatalf("%v is off the ground or too near %v", tree, other)
			}
		}
	}
	s.edit(`{"op":"scatter","object":"Tree","on":"Land","count":50,"min_distance":20}`).Has("Only 1 of 50")
}

func arranges(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"A","location":[1,2,3],"rotation":[0,0,1],"scale":2},{"op":"create","type":"cube","name":"B"}`)
	s.edit(`{"op":"parent","objects":"B","to":"A"},{"op":"collection","name":"Props","objects":"A","parent":"Set"}`)
	s.wantBounds("B", box{{-1, -1, -1}, {1, 1, 1}})
	s.want("B's parent and collection", fmt.Sprint(s.object("B").Parent, s.object("B").Collections), "A[Props]")
	s.python(`assert scene.collection.children.keys() == ["Set"] and bpy.data.collections["Set"].children.keys() == ["Props"]`)
	s.editRefused(`{"op":"parent","objects":"A","to":"B"}`, "own ancestor")
	s.editRefused(`{"op":"collection","name":"Set","parent":"Props"}`, "inside it")
	s.edit(`{"op":"parent","objects":"B"},{"op":"collection","name":"Set","objects":"B"},{"op":"collection","name":"Props","objects":"B"}`)
	s.wantBounds("B", box{{-1, -1, -1}, {1, 1, 1}})
	s.want("B's parent and collection", fmt.Sprint(s.object("B").Parent, s.object("B").Collections), "[Props]")
}

// wantSolid checks that a mesh is closed, with its normals outward, and holds this much.
func (s *studio) wantSolid(name string, volume float64) {
	s.t.Helper()
	s.python(`
import bmesh
shape = bmesh.new()
shape.from_mesh(O[%q].data)
assert all(edge.is_contiguous for edge in shape.edges), "not closed"
assert abs(shape.calc_volume(signed=True) - %v) < 0.01, shape.calc_volume(signed=True)`, name, volume)
}

func models(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Tray"},{"op":"inset","objects":"Tray","thickness":0.5},
		{"op":"extrude","objects":"Tray","faces":"last","distance":-1},{"op":"extrude","objects":"Tray","faces":"right","distance":1},
		{"op":"create","type":"plane","name":"Slab"},{"op":"extrude","objects":"Slab","distance":0.5},
		{"op":"create","type":"cube","name":"Die"},{"op":"bevel","objects":"Die","width":0.2,"segments":1},
		{"op":"create","type":"cube","name":"Dense"},{"op":"subdivide","objects":"Dense","cuts":2},
		{"op":"delete_faces","objects":"Dense","faces":[0]},{"op":"clean","objects":"Dense","fill_holes":true},{"op":"smooth","objects":"Dense"},
		{"op":"create","type":"mesh","name":"Bare","vertices":[[0,0,0],[4,0,0],[4,4,0],[0,4,0],[0,0,4]],"faces":[[0,1,2,3],[0,4,1]]},
		{"op":"unwrap","objects":"Bare"},{"op":"unwrap","objects":"Slab","method":"cube","size":0.5}`)
	s.wantSolid("Tray", 8-1+4)
	s.wantSolid("Slab", 2)
	s.wantSolid("Die", 7.5627)
	s.wantSolid("Dense", 8)
	s.want("faces", []int{s.object("Die").Mesh.Polygons, s.object("Dense").Mesh.Polygons}, []int{26, 54})
	s.python(`
dense = O["Dense"].data
assert all(face.use_smooth for face in dense.polygons) and sum(edge.use_edge_sharp for edge in dense.edges) == 36
uvs = [tuple(point.uv) for point in O["Bare"].data.uv_layers.active.data]
assert len(set(uvs)) >= 5 and all(0 <= number <= 1 for uv in uvs for number in uv), uvs
assert max(point.uv.x for point in O["Slab"].data.uv_layers.active.data) == 2
assert len(O) == len(bpy.data.meshes) == 5`)
	s.editRefused(`{"op":"extrude","objects":"Die","faces":"upper","distance":1}`, "upper", "top")
	s.editRefused(`{"op":"subdivide","objects":"Dense","cuts":1000}`, "limit")
}

func cutsAndJoins(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Wall"},{"op":"create","type":"cube","name":"Kept","size":0.8,"location":[1,1,1]}`)
	s.edit(`{"op":"create","type":"cube","name":"Hole","dimensions":[1,4,1]},{"op":"boolean","object":"Wall","cutters":["Hole","Kept"]}`)
	s.wantSolid("Wall", 8-2-0.064)
	s.python(`assert O.keys() == bpy.data.meshes.keys() == ["Kept", "Wall"] and O["Kept"].hide_render and not O["Wall"].modifiers`)

	s.edit(`{"op":"material","name":"Red"},{"op":"material","name":"Blue","objects":"Wall"},
		{"op":"create","type":"cube","name":"Post","size":1,"location":[5,0,0],"scale":[-1,1,1],"material":"Red"},
		{"op":"modifier","objects":"Post","type":"ARRAY","props":{"relative_offset_displace":[0,2,0]}},
		{"op":"create","type":"point_light","name":"Lamp","parent":"Post","location":[0,0,2]},
		{"op":"join","objects":["Wall","Post"],"name":"House"}`)
	s.wantSolid("House", 8-2-0.064+2)
	s.wantBounds("House", box{{-1, -1, -1}, {5.5, 2.5, 1}})
	s.want("materials and children", fmt.Sprint(s.object("House").Materials, s.object("House").Children), "[Blue Red] [Lamp]")
	s.python(`assert near(O["Lamp"].matrix_world.translation, (5, 0, 2)) and len(O) == 3 and len(bpy.data.meshes) == 2`)
	s.edit(`{"op":"create","type":"text","name":"Word","text":"O"},{"op":"join","objects":"Word"}`)
	s.python(`assert O["Word"].type == "MESH" and O["Word"].data.polygons and not bpy.data.curves`)
}

func stacks(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Box"},{"op":"create","type":"camera","name":"Eye","location":[0,-9,0]},
		{"op":"modifier","objects":"Box","type":"bevel","props":{"width":0.3}},{"op":"modifier","objects":"Box","type":"BEVEL","props":{"segments":2}},
		{"op":"modifier","objects":"Box","type":"Subdivision Surface","name":"Soft","props":{"levels":1}},
		{"op":"constraint","objects":"Eye","type":"TRACK_TO","target":"Box"}`)
	s.want("the modifiers", s.object("Box").Modifiers, "[{Bevel BEVEL} {Soft SUBSURF}]")
	s.python(`assert near(O["Eye"].matrix_world.to_euler(), (1.5708, 0, 0)) and O["Box"].modifiers["Soft"].render_levels == 1`)
	s.edit(`{"op":"modifier","objects":"Box","name":"Bevel","apply":true},{"op":"modifier","objects":"Box","name":"Soft","remove":true},
		{"op":"constraint","objects":"Eye","type":"TRACK_TO","remove":true}`)
	s.want("faces and modifiers", fmt.Sprint(s.object("Box").Mesh.Polygons, s.object("Box").Modifiers), "54 []")
	s.python(`assert not O["Eye"].constraints and bpy.data.meshes.keys() == ["Box"]`)
	s.editRefused(`{"op":"modifier","objects":"Box","type":"BEVEL","props":{"widht":1}}`, "width")
	s.editRefused(`{"op":"modifier","objects":"Box","type":"SUBSURF","props":{"levels":11}}`, "at most 6")
	s.editRefused(`{"op":"modifier","objects":"Box","type":"BEVLE"}`, "BEVEL")
	s.editRefused(`{"op":"modifier","objects":"Eye","type":"BEVEL"}`, "CAMERA")
}

func animates(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Car"},{"op":"create","type":"cylinder","name":"Wheel"},{"op":"create","type":"point_light","name":"Lamp"},
		{"op":"material","name":"Paint","objects":"Car"}`)
	s.edit(`{"op":"keyframes","target":"Car","path":"location","keys":[[1,[0,3,0]],[11,[0,13,0]]],"interpolation":"linear","repeat":true},
		{"op":"keyframes","target":"Lamp","path":"energy","keys":[{"frame":1,"value":0,"interpolation":"constant"},{"frame":10,"value":50}]},
		{"op":"keyframes","target":"Lamp","path":"hide_render","keys":[[1,false],[5,true]]},
		{"op":"keyframes","target":"material:Paint","path":"node_tree.nodes[\"Principled BSDF\"].inputs[\"Base Color\"]","keys":[[1,"#000"],[6,"#f00"]]},
		{"op":"set","target":"Car","props":{"[\"size\"]":2}},
		{"op":"driver","target":"Wheel","path":"rotation_euler.x","expression":"-y / size + time ** 2 * 0","variables":{
			"y":{"target":"Car","path":"location.y"},"size":{"target":"Car","path":"[\"size\"]"}}}`)
	s.want("the car's place at once", s.object("Car").Location, [3]float64{0, 3, 0})
	s.edit(`{"op":"render","frame":16}`)
	s.want("the car's place", s.object("Car").Location, [3]float64{0, 8, 0})
	s.want("the wheel's turn", s.object("Wheel").Rotation, [3]float64{-4, 0, 0})
	s.edit(`{"op":"render","frame":6}`)
	s.python(`
assert O["Lamp"].data.energy == 0 and O["Lamp"].hide_render
assert near(bpy.data.materials["Paint"].node_tree.nodes["Principled BSDF"].inputs[0].default_value, (1, 0, 0, 1))`)
	s.edit(`{"op":"transform","objects":"Car","location":[1,1,1]}`).Has("keyframes")
	s.edit(`{"op":"keyframes","target":"Car","path":"location","clear":true},{"op":"driver","target":"Wheel","path":"rotation_euler[0]","remove":true}`)
	s.python(`
action = O["Car"].animation_data.action
curves = action.layers[0].strips[0].channelbags[0].fcurves if bpy.app.version >= (4, 4) else action.fcurves
assert not curves and not O["Wheel"].animation_data.drivers`)
	s.editRefused(`{"op":"keyframes","target":"Car","path":"location","keys":[[1,[1,2]]]}`, "3 values")
	s.editRefused(`{"op":"keyframes","target":"Car","path":"name","keys":[[1,"x"]]}`, "cannot animate")
}

func setsProperties(s *studio) {
	s.edit(`{"op":"create","type":"camera","name":"Eye"},{"op":"create","type":"cube","name":"Box"},
		{"op":"set","target":"Eye","props":{"data":{"type":"orthographic","dof":{"use_dof":true,"focus_object":"Box"}},"location[2]":4}},
		{"op":"set","target":"Box","props":{"name":"Crate","color":"#808080"}},
		{"op":"render","engine":"eevee","resolution":[640,360],"samples":7,"fps":29.97,"frame_range":[300,400],"format":"JPEG","view_transform":"filmic","output":"shots/a_"}`).
		Has(`"color":[0.215861,`, "BLENDER_EEVEE", `"Filmic"`)
	s.python(`
eye, render = O["Eye"].data, scene.render
assert eye.type == "ORTHO" and eye.dof.use_dof and eye.dof.focus_object == O["Crate"] and O["Eye"].location.z == 4
assert (scene.frame_start, scene.frame_end, scene.cycles.samples, render.resolution_y) == (300, 400, 7, 360)
assert abs(render.fps / render.fps_base - 29.97) < 1e-4 and render.filepath.endswith("/output/shots/a_"), render.filepath`)
	for props, want := range map[string]string{
		`"lense":1`: "data.lens", `"lens":-4`: "runs from 1", `"lens":"long"`: "takes a number", `"data.type":"FISH"`: "ORTHO",
		`"users":3`: "read-only", `"location[3]":1`: "no part 3", `"parent":"Nobody"`: "no object 'Nobody'", `"parent":"Eye"`: "parent",
		`"modifiers[\"Bevel\"].width":1`: "Bevel", `"matrix_world":1`: "matrix", `"parent.location":1`: "empty",
	} {
		s.editRefused(`{"op":"set","target":"Eye","props":{`+props+`}}`, want)
	}
	s.editRefused(`{"op":"render","engine":"ARNOLD"}`, "CYCLES")
}

func deletes(s *studio) {
	s.edit(`{"op":"create","type":"empty","name":"Top","location":[1,0,0],"rotation":[0,0,1]},
		{"op":"create","type":"cube","name":"Mid, 1","parent":"Top","location":[0,2,0],"scale":2},
		{"op":"create","type":"cube","name":"Low","parent":"Mid, 1","location":[0,0,3]},{"op":"create","type":"cube","name":"Tip","parent":"Low"},
		{"op":"create","type":"cube","name":"Leg A"},{"op":"create","type":"cube","name":"Leg B"},{"op":"create","type":"cube","name":"Shared"}`)
	remove := func(arguments string) rig.Result { return s.Call("blender_delete_objects", arguments) }
	before := s.object("Low").Bounds
	remove(`{"object_names":["Top"]}`).Has("4 objects", "confirm")
	remove(`{"object_names":"Leg A, Leg B; Ghost","ignore_missing":true,"dry_run":true,"confirm":true}`).Has("2 objects", "Ghost")
	s.Call("blender_edit_scene", `{"steps":[{"op":"delete","objects":"Top"}]}`).Has("Nothing was changed")
	s.Call("blender_clear_scene", nil).Has("7 objects", "confirm")
	s.Refused("blender_delete_objects", `{"object_names":["Leg A","Lgs B"],"confirm":true}`, "Leg B")
	s.Refused("blender_delete_objects", `{"object_names":["leg"],"name_match_mode":"contains","confirm":true}`, "strict")
	s.want("objects so far", len(s.objects(args{})), 7)

	remove(`{"object_names":["leg"],"name_match_mode":"contains","strict":false,"confirm":true}`).Has("Leg A", "Leg B")
	remove(`{"object_names":"Mid, 1","mode":"reparent_to_parent_keep_world","confirm":true}`)
	s.want("Low's parent", s.object("Low").Parent, "Top")
	s.wantBounds("Low", before)
	remove(`{"object_names":["Top"],"mode":"detach_keep_world","confirm":true}`)
	s.want("Low's parent", s.object("Low").Parent, "")
	s.wantBounds("Low", before)
	s.edit(`{"op":"delete","objects":"Low"},{"op":"create","type":"cone","name":"Low"}`)
	s.want("the new Low's vertices", s.object("Low").Mesh.Vertices, 33)

	s.python(`bpy.data.scenes.new("Other").collection.objects.link(O["Shared"])`)
	s.Call("blender_clear_scene", `{"confirm":true}`)
	s.python(`
other = bpy.data.scenes["Other"]
assert not scene.objects and other.objects.keys() == O.keys() == bpy.data.meshes.keys() == ["Shared"]
bpy.data.scenes.remove(other)`)
}

func pagesAndFilters(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Brick"},{"op":"duplicate","object":"Brick","count":299,"linked":true,"offset":[3,0,0]},
		{"op":"create","type":"sun_light","name":"Brick sun"}`).Has(`"created_count":301`)
	s.want("all objects", len(s.objects(args{})), 301)
	s.want("lights", len(s.objects(args{"type": "light", "name_contains": "BRICK"})), 1)
	s.wantBounds("Brick.299", box{{896, -1, -1}, {898, 1, 1}})
	s.Refused("blender_get_scene_info", `{"type":"LAMP"}`, "LIGHT")
}

func looksUp(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Box"},{"op":"modifier","objects":"Box","type":"BEVEL","props":{"width":0.25}}`)
	reader := s.rig.Client("--profile", "read-only").For(s.t)
	specular := map[bool]string{true: "Specular (", false: "Specular IOR Level ("}[s.version == "3.4"]
	for arguments, want := range map[string][]string{
		`{}`:                  {"keyframes: "},
		`{"query":"scatter"}`: {"min_distance", "Example:"},
		`{"query":"SUBSURF"}`: {"render_levels: int min 0 max 11"},
		`{"query":"ARRAY"}`:   {"ArrayModifier (type ARRAY)"},
		`{"path":"view_settings.view_transform"}`:              {"Standard|"},
		`{"query":"Modifier"}`:                                 {"SOLIDIFY"},
		`{"query":"Principled BSDF"}`:                          {specular, "trees: shader"},
		`{"query":"FunctionNodeRandomValue"}`:                  {"with data_type BOOLEAN: Probability"},
		`{"query":"motion blur shutter"}`:                      {"RenderSettings.motion_blur_shutter"},
		`{"query":"distribute points"}`:                        {"GeometryNodeDistributePointsOnFaces"},
		`{"target":"Box","path":"modifiers[0]"}`:               {"width: float min 0 = 0.25"},
		`{"target":"scene","path":"cycles","query":"bounces"}`: {"max_bounces"},
	} {
		reader.Call("blender_look_up", arguments).Has(want...)
	}
	reader.Refused("blender_look_up", `{"query":"zzzqqq"}`, "nothing")
	s.python(`assert not bpy.data.node_groups`)
}

func keepsNames(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"A"},{"op":"create","type":"cube","name":"M","location":[7,0,0]},{"op":"create","type":"cube","name":"Z"}`)
	s.edit(`{"op":"set","target":"A","props":{"name":"M","data.name":"M"}},{"op":"duplicate","object":"Z","name":"M","count":2},
		{"op":"join","objects":"Z","name":"M"},{"op":"create","type":"cone","name":"M"}`)
	s.python(`assert O["M"].location.x == 7 and O["M"].data.name == "M" and len(O) == 6 and all(name[0] == "M" for name in O.keys())`)
	s.editRefused(`{"op":"set","target":"M","props":{"name":"N"}},{"op":"create","type":"cone","name":"M"},{"op":"delete","objects":"Nobody"}`)
	s.edit(`{"op":"create","type":"cone","name":"P"},{"op":"set","target":"P","props":{"name":"Q"}},{"op":"delete","objects":"M.*"}`)
	s.python(`assert O.keys() == ["M", "Q"] and O["M"].location.x == 7`)
}

func leavesLinkedDataAlone(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Prop","collection":"Kit","material":"Paint"}`)
	s.python(`
bpy.data.libraries.write(%s, {bpy.data.collections["Kit"]})
bpy.data.batch_remove([O["Prop"], *bpy.data.collections, *bpy.data.meshes, *bpy.data.materials])
with bpy.data.libraries.load(%[1]s, link=True) as (_, linked):
    linked.collections = ["Kit"]
scene.collection.children.link(linked.collections[0])`, quoted(filepath.Join(s.rig.UserHome, "kit.blend")))
	for _, step := range []string{
		`{"op":"transform","objects":"Prop","move_by":[1,0,0]}`, `{"op":"subdivide","objects":"Prop"}`, `{"op":"delete","objects":"Prop"}`,
		`{"op":"material","name":"Paint","color":"#f00"}`, `{"op":"set","target":"Prop","props":{"name":"Mine"}}`,
		`{"op":"create","type":"cone","collection":"Kit"}`, `{"op":"keyframes","target":"Prop","path":"location","keys":[[1,0]]}`,
	} {
		s.editRefused(step, "linked")
	}
	s.edit(`{"op":"duplicate","object":"Prop","name":"Mine","offset":[0,0,9]},{"op":"place","objects":"Mine"},
		{"op":"material","name":"Own","objects":"Mine"},{"op":"create","type":"instance","of":"Kit"}`)
	s.wantBounds("Mine", box{{-1, -1, 1}, {1, 1, 3}})
	s.Call("blender_clear_scene", `{"confirm":true}`)
	s.python(`assert not scene.objects; bpy.data.batch_remove(list(bpy.data.libraries))`)
}

func previews(s *studio) {
	steps := `{"steps":[{"op":"material","name":"Red","color":"#e01010"},{"op":"create","type":"cube","material":"Red"}],"preview":%q}`
	s.edit(`{"op":"render","engine":"CYCLES","resolution":[64,16]}`)
	s.Call("blender_edit_scene", fmt.Sprintf(steps, "camera")).Has("created", "no picture")
	s.Call("blender_clear_scene", `{"confirm":true}`)
	s.wantCoverage(s.Call("blender_edit_scene", fmt.Sprintf(steps, "overview")).Picture(), "the cube", reddish, 0.03, 0.7)
}

func keepsModeAndSelection(s *studio) {
	s.edit(`{"op":"create","type":"cube","name":"Mine"},{"op":"create","type":"cube","name":"Theirs"}`)
	s.python(`
import bmesh
bpy.context.view_layer.objects.active = O["Mine"]
O["Mine"].select_set(True)
bpy.ops.object.mode_set(mode="EDIT")
bpy.ops.mesh.select_all(action="DESELECT")
for face in bmesh.from_edit_mesh(O["Mine"].data).faces:
    if face.normal.z > 0.5:
        face.select_set(True)`)
	s.edit(`{"op":"extrude","objects":"Mine","faces":"selected","distance":1},{"op":"unwrap","objects":"Theirs"},
		{"op":"create","type":"cone","name":"Hat"},{"op":"join","objects":["Theirs","Hat"]}`)
	s.wantBounds("Mine", box{{-1, -1, -1}, {1, 1, 2}})
	s.Call("blender_get_scene_info", nil).Has(`"mode":"EDIT_MESH"`, `"selected":["Mine"]`)
	s.python(`bpy.ops.object.mode_set(mode="OBJECT")`)
}
