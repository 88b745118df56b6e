package blender

import (
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"time"

	"patchbay/cmd/internal/rig"
)

func modifier(object, kind, props string) string {
	return fmt.Sprintf(`{"op":"modifier","objects":%q,"type":%q,"props":{%s}}`, object, kind, props)
}

// through puts one node between a new tree's ends.
func through(object, node string) string {
	return fmt.Sprintf(`{"op":"nodes","target":%q,"nodes":[{"name":"it",%s},{"name":"Group Output","in":{"Geometry":"it"}}]}`, object, node)
}

// ants puts as many instances on Hill as its input Count says.
const ants = `{"op":"nodes","target":"Hill","expose":[{"name":"Count","type":"integer","value":2}],"nodes":[
	{"name":"line","type":"GeometryNodeMeshLine","in":{"Count":"Group Input:Count"}},
	{"name":"ants","type":"GeometryNodeInstanceOnPoints","in":{"Points":"line","Instance":"Group Input:Geometry"}},
	{"name":"Group Output","in":{"Geometry":"ants"}}]}`

const summary = `[(o.name, tuple(o.scale), o.type == "MESH" and len(o.data.vertices), o.animation_data and o.animation_data.action and 1,
	[(m.name, m.show_viewport, getattr(m, "voxel_size", 0)) for m in o.modifiers]) for o in O], len(D.node_groups), len(D.images)`

func (s *studio) refusedWhole(steps string, texts ...string) {
	s.t.Helper()
	before := s.value(summary)
	s.editRefused(steps, append(texts, "Nothing was changed")...)
	s.expect(summary, before)
}

func refusesByEstimate(s *studio) {
	s.python(`box("Box"); box("Off").modifiers.new("Fine", "REMESH").show_viewport = False
O["Off"].modifiers[0].voxel_size = 0.0002
box("Clay").modifiers.new("Remesh", "REMESH")`)
	s.edit(`{"op":"create","type":"plane","name":"Sheet","segments":200},{"op":"create","type":"text","name":"Words","text":"ab"}`)
	subsurf := func(name, props string) string {
		return fmt.Sprintf(`{"op":"modifier","objects":"Box","type":"SUBSURF","name":%q,"props":{%s}}`, name, props)
	}
	nested := `{"op":"create","type":"cube","collection":"L0"}`
	for level := 1; level < 6; level++ {
		nested += fmt.Sprintf(`,{"op":"create","type":"instance","name":"I%d","of":"L%d","collection":"L%[1]d"},{"op":"duplicate","object":"I%[1]d","count":30}`, level, level-1)
	}
	for _, steps := range []string{
		modifier("Box", "REMESH", `"voxel_size":0.0005`),
		subsurf("A", `"levels":6`) + "," + subsurf("B", `"levels":6`),
		subsurf("A", `"render_levels":6`) + "," + subsurf("B", `"render_levels":6`) + "," + subsurf("C", `"render_levels":3`),
		`{"op":"modifier","objects":"Sheet","type":"SUBSURF","props":{"levels":6},"apply":true}`,
		modifier("Sheet", "ARRAY", `"count":10000`),
		modifier("Sheet", "SCREW", `"steps":10000`),
		modifier("Box", "OCEAN", `"resolution":500`),
		modifier("Box", "PARTICLE_SYSTEM", `"particle_system.settings":{"count":1000000,"child_type":"SIMPLE","rendered_child_count":1000}`),
		subsurf("A", `"levels":5`) + `,{"op":"subdivide","objects":"Box","cuts":100}`,
		`{"op":"set","target":"Off","props":{"modifiers[\"Fine\"].show_viewport":true}}`,
		`{"op":"set","target":"scene","props":{"objects[\"Clay\"].modifiers[0].voxel_size":0.0001}}`,
		`{"op":"transform","objects":"Clay","scale":[500,500,500],"apply":true}`,
		`{"op":"duplicate","object":"Sheet","count":1000}`,
		`{"op":"duplicate","object":"Sheet","name":"Tile","count":1000,"linked":true},{"op":"join","objects":"Tile*"}`,
		fmt.Sprintf(`{"op":"set","target":"Words","props":{"body":%q,"resolution_u":1000,"bevel_depth":0.1,"bevel_resolution":32}}`, strings.Repeat("a", 500)),
		through("Box", `"type":"GeometryNodeSubdivideMesh","params":{"Level":12},"in":{"Mesh":"Group Input"}`),
		nested,
	} {
		s.refusedWhole(steps, "would add about", "The limit for one edit")
	}
	vast := s.output("vast.png")
	header := binary.BigEndian.AppendUint32([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"), 60_000)
	rig.Must(s.t, os.WriteFile(vast, binary.BigEndian.AppendUint32(header, 50_000), 0o600))
	s.refusedWhole(fmt.Sprintf(`{"op":"material","name":"Vast","textures":{"color":%q}}`, vast), "60,000 by 50,000 pixels")
}

func refusesByRehearsal(s *studio) {
	s.python(`box("Box"); box("Hill"); box("Dial"); add("Blob", D.metaballs.new("Blob")).data.elements.new()`)
	s.edit(ants)
	// The artist's own driver ties one object's count to another's place.
	s.python(`driver = D.node_groups[0].copy()
driver.links.remove(driver.nodes["line"].inputs[0].links[0])
box("Tied").modifiers.new("Ants", "NODES").node_group = driver
info = driver.nodes.new("GeometryNodeObjectInfo"); info.inputs[0].default_value = O["Dial"]
driver.links.new(info.outputs["Location"], driver.nodes["line"].inputs[0])`)
	count := `"target":"Hill","path":"modifiers[0].Count"`
	// Each takes seconds, so the versions share them out.
	for i, steps := range []string{
		modifier("Hill", "NODES", `"Count":6000000`),
		`{"op":"keyframes",` + count + `,"keys":[[1,2],[20,6000000],[40,2]]}`,
		`{"op":"driver",` + count + `,"expression":"max(2, 6000000 - 1000000 * abs(frame - 77))"}`,
		`{"op":"transform","objects":"Dial","location":[6000000,6000000,6000000]}`,
		through("Box", `"type":"GeometryNodeMeshGrid","params":{"Vertices X":20000,"Vertices Y":20000}`),
		`{"op":"set","target":"Blob","props":{"data.resolution":0.005,"data.elements[0].radius":100}}`,
	} {
		if rig.Blenders[i%len(rig.Blenders)] == s.version {
			s.refusedWhole(steps, "could freeze Blender")
		}
	}
	s.edit(`%s`, modifier("Hill", "NODES", `"Count":50`))
	s.want("the instances", s.object("Hill").Instances, 50)
}

func allowsHeavyWork(s *studio) {
	// Its render is past the limit already.
	s.python(`heavy = box("Heavy")
for name in "ABC":
    each = heavy.modifiers.new(name, "SUBSURF"); each.levels, each.render_levels = 1, 5
box("Clay"); box("Hill"); box("Fur")
driver = O["Clay"].driver_add("location", 2).driver
driver.type, target = "SUM", driver.variables.new().targets[0]
target.id_type, target.id, target.data_path = "SCENE", scene, "frame_current"`)
	for _, steps := range []string{
		`{"op":"modifier","objects":"Heavy","name":"A","props":{"use_creases":false}},{"op":"extrude","objects":"Heavy","distance":1}`,
		modifier("Clay", "REMESH", `"voxel_size":0.02`),
		`{"op":"keyframes","target":"Clay","path":"modifiers[0].voxel_size","keys":[[1,0.05],[30,0.2]]}`,
		ants + "," + modifier("Hill", "NODES", `"Count":20000`),
		modifier("Fur", "PARTICLE_SYSTEM", `"particle_system.settings":{"type":"HAIR","count":2000,"child_type":"INTERPOLATED"}`),
		`{"op":"create","type":"sphere","name":"Tree","segments":64},{"op":"duplicate","object":"Tree","count":300,"linked":true}`,
	} {
		s.edit(`%s`, steps)
	}
	s.expect(`len(O), scene.frame_current, len(O["Heavy"].data.polygons)`, "[305, 1, 10]")
	// A mistake in a rehearsed edit is told as in any other.
	s.refusedWhole(modifier("Clai", "REMESH", ""), "Nearest: Clay")
}

func worksOnDenseMeshes(s *studio) {
	// The spike is one vertex, and too thin for a grid of rays.
	s.python(`bpy.ops.mesh.primitive_grid_add(x_subdivisions=200, y_subdivisions=200, size=2, rotation=(0, 0, 0.3))
grid = C.view_layer.objects.active
grid.name, grid.scale.z = "Ground", 2
grid.data.vertices[201 * 93 + 117].co.z = 0.1
box("Crate", (0, 0, 3)); box("Pebble", (0.7, 0.5, 3), (0.1, 0.1, 0.1))`)
	s.edit(`{"op":"place","objects":["Crate","Pebble"]}`)
	s.wantBounds("Crate", box{{-0.5, -0.5, 0.2}, {0.5, 0.5, 1.2}})
	s.wantBounds("Pebble", box{{0.65, 0.45, 0}, {0.75, 0.55, 0.1}})
	const state = `[(m.name, len(m.polygons), len(m.materials), sum(p.material_index for p in m.polygons)) for m in D.meshes]`
	const steps = `{"op":"material","name":"Paint","objects":"Ground","faces":[5]},{"op":"extrude","objects":"Ground","faces":[9],"distance":1}`
	before := s.value(state)
	s.editRefused(steps+`,{"op":"place","objects":"Nothing"}`, "Nothing was changed")
	s.expect(state, before)
	s.edit(steps)
	s.expect(state+"[1]", `["Grid", 40004, 2, 1]`)
	s.expect("len(D.meshes)", "3")
}

func cancelsRehearsals(s *studio) {
	s.python(`box("Box")`)
	runaway := through("Box", `"type":"GeometryNodeMeshGrid","params":{"Vertices X":20000,"Vertices Y":20000}`)
	hasty := s.rig.Client()
	go hasty.Try("blender_edit_scene", batch("%s", runaway))
	running := func(count string) {
		rig.Eventually(s.t, count+" rehearsals", func() bool {
			time.Sleep(20 * time.Millisecond)
			return s.value("from patchbay_bridge.blender import background\nlen(background._running)") == count
		})
	}
	running("1")
	hasty.Notify("notifications/cancelled", args{"requestId": 2}) // The first was its greeting.
	running("0")
	s.expect(`len(O["Box"].modifiers), len(D.node_groups)`, "[0, 0]")
}
