package handoff

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"

	"patchbay/mcp/blender"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
)

const longestRenderSide = 8192

// stage is a scene as Blender has taken it apart. A path has one matrix for each frame, or just one.
type stage struct {
	Take   take
	Frames int
	Parts  []struct {
		Name, File, Material string
		Box                  [2]vector
		Path                 []matrix
	}
	Lights    []light
	Materials []material
	World     struct {
		Color    vector
		Strength float64
		Map      string
	}
	Notes []string
}

type light struct {
	Name, Kind          string
	Color               vector
	Energy, Cone, Blend float64
	Path                []matrix
}

type material struct {
	Name                             string
	Color, Emission                  vector
	Metallic, Roughness, Alpha, Glow float64
	SeeThrough                       bool `json:"see_through"`
	// Maps are image files, by the value that each stands in for.
	Maps map[string]string
}

func blenderToTouchDesigner(ctx context.Context, call *tools.Call, arguments struct {
	blender.SceneChoices
	ParentPath string `json:"parent_path,omitempty" doc:"Default: the main network"`
	files
	BlenderInstance       string `json:"blender_instance,omitempty" doc:"Needed only if several are open"`
	TouchDesignerInstance string `json:"touchdesigner_instance,omitempty"`
}) (tools.Result, error) {
	from, fromErr := call.On(ctx, blender.ID, arguments.BlenderInstance)
	to, toErr := call.On(ctx, touchdesigner.ID, arguments.TouchDesignerInstance)
	if err := errors.Join(fromErr, toErr); err != nil {
		return tools.Result{}, err
	}
	d, err := arguments.next(from, documentName(from))
	if err == nil {
		err = d.create()
	}
	if err != nil {
		return tools.Result{}, err
	}

	call.Detach()
	var scene stage
	if err := blender.ExportScene(ctx, from, arguments.SceneChoices, d.folder, &scene); err != nil {
		d.discard()
		return tools.Result{}, err
	}
	built := scene.build(d)
	built.Base = arguments.ParentPath
	result, err := built.Run(ctx, to)
	if err != nil {
		d.discardAfter(err)
	}
	return result, err
}

func (s stage) build(d delivery) touchdesigner.Build {
	s.fillIn()
	n := newNetwork(d, s.Take, s.Frames)
	type surface struct {
		node   string
		bumped bool
	}
	surfaces := map[string]surface{}
	for _, each := range s.Materials {
		surfaces[each.Name] = surface{n.material(each), each.Maps["normal"] != ""}
	}
	for _, part := range s.Parts {
		geometry := n.add(identifier(part.Name, "object"), "geometryCOMP", object{"material": graph.NodeValue(surfaces[part.Material].node)})
		n.move(geometry, placed(part.Path, s.Take.UnitMetres, true), nil)
		shape := n.addTo(geometry, "mesh", "fileinSOP", object{"file": n.file(part.File)})
		if surfaces[part.Material].bumped {
			shape = n.addTo(geometry, "tangents", "attributecreateSOP", object{"comptang": true}, shape)
		}
		n.steps = append(n.steps, touchdesigner.SetStyle.Step(touchdesigner.Style{Node: shape, Render: new(true), Display: new(true)}))
	}
	centre, radius := s.bounds()
	for _, each := range s.Lights {
		n.light(each, centre, radius, s.Take.UnitMetres)
	}
	sky := object{"c": displayedColour(s.World.Color, 1), "dimmer": tidy(displayed(s.World.Strength))}
	if s.World.Map == "" {
		sky["envlightmap"] = graph.NodeValue(n.add("sky", "constantTOP", nil))
	} else {
		sky["envlightmap"], sky["c"] = graph.NodeValue(n.image(s.World.Map)), 1
	}
	n.add("world", "environmentlightCOMP", sky)

	lens := object{"projection": "perspective", "viewanglemethod": "horzfov"}
	if s.Take.Views[0].Ortho {
		lens = object{"projection": "ortho"}
	}
	camera := n.add("camera", "cameraCOMP", lens)
	n.move(camera, s.Take.touchDesignerCamera(), s.Take.cutsAfter)
	width, height := s.Take.squarePixels(longestRenderSide)
	render := object{"camera": graph.NodeValue(camera), "outputresolution": "custom", "resolutionw": width, "resolutionh": height}
	if !s.Take.Transparent && s.World.Map == "" {
		colour := displayedColour(s.World.Color, s.World.Strength)
		render["bgcolor"] = append(colour[:], 1)
	}
	output := n.addTo(n.container, "out1", "outTOP", nil, n.add("render", "renderTOP", render))
	return touchdesigner.Build{
		Label: "Scene from Blender", Steps: n.steps, Output: output,
		Notes:     append(s.Notes, "Its files are in "+d.folder+". Lights are approximate, and cast no shadows."),
		Container: n.container,
	}
}

// bounds is a ball around everything.
func (s *stage) bounds() (centre vector, radius float64) {
	low, high := s.Parts[0].Box[0], s.Parts[0].Box[1]
	for _, part := range s.Parts {
		for axis := range low {
			low[axis], high[axis] = min(low[axis], part.Box[0][axis]), max(high[axis], part.Box[1][axis])
		}
	}
	size := sum(high, scaled(low, -1))
	return scaled(sum(low, high), 0.5), max(math.Sqrt(dot(size, size))/2, 1e-6)
}

// fillIn gives a scene the camera or the light that it lacks, so that it can be seen.
func (s *stage) fillIn() {
	centre, radius := s.bounds()
	if len(s.Take.Views) == 0 {
		const lens, sensor = 50, 36
		narrowest := sensor / max(s.Take.aspect(), 1/s.Take.aspect())
		distance := radius / math.Sin(math.Atan(narrowest/2/lens))
		s.Take.Views = []view{{
			Matrix: lookingAt(sum(centre, scaled(unit(vector{1, -1, 0.6}), distance)), centre),
			Lens:   lens, SensorWidth: sensor, SensorFit: "AUTO", Near: distance / 100, Far: distance * 100,
		}}
		s.Notes = append(s.Notes, "The scene has no camera, so one was added that frames it.")
	}
	glows := slices.ContainsFunc(s.Materials, func(m material) bool { return m.Glow > 0 && m.Emission != vector{} })
	if len(s.Lights) == 0 && s.World.Map == "" && !glows {
		sun := lookingAt(sum(centre, scaled(vector{1, -2, 3}, radius)), centre)
		s.Lights = []light{{Name: "sun", Kind: "SUN", Color: vector{1, 1, 1}, Energy: math.Pi, Path: []matrix{sun}}}
		s.Notes = append(s.Notes, "The scene has no light, so a sun was added.")
	}
}

func placed(path []matrix, unitMetres float64, withScale bool) []channels {
	frames := make([]channels, len(path))
	for i, at := range poses(path, unitMetres) {
		frames[i] = channels{"t": at.translate[:], "r": at.rotate[:]}
		if withScale {
			frames[i]["s"] = at.scale[:]
		}
	}
	return frames
}

func (n *network) material(m material) string {
	params := object{
		"basecolor": displayedColour(m.Color, 1), "emit": displayedColour(m.Emission, m.Glow),
		"metallic": tidy(m.Metallic), "roughness": tidy(m.Roughness),
	}
	if m.Alpha < 1 || m.SeeThrough {
		params["blending"], params["alphafront"] = true, tidy(m.Alpha)
	}
	// A map multiplies its value here, and replaces it in Blender.
	for _, each := range [][3]string{
		{"color", "basecolormap", "basecolor"}, {"metallic", "metallicmap", "metallic"}, {"roughness", "roughnessmap", "roughness"},
		{"emission", "emitmap", "emit"}, {"alpha", "alphamap", "alphafront"}, {"normal", "normalmap", "bumpscale"},
	} {
		if file := m.Maps[each[0]]; file != "" {
			params[each[1]], params[each[2]] = graph.NodeValue(n.image(file)), 1
		}
	}
	if m.Maps["emission"] != "" {
		params["emit"] = tidy(displayed(m.Glow))
	}
	return n.add(identifier(m.Name+" material", "a"), "pbrMAT", params)
}

// light has no falloff, as TouchDesigner's have none. It is as bright everywhere as Blender's is at the subject.
func (n *network) light(l light, centre vector, radius, unitMetres float64) {
	toCentre := sum(centre, vector{-l.Path[0][0][3], -l.Path[0][1][3], -l.Path[0][2][3]})
	distance := max(math.Sqrt(dot(toCentre, toCentre)), radius/4)
	params := object{"c": displayedColour(l.Color, 1), "dimmer": tidy(displayed(brightness(l.Kind, l.Energy, distance)))}
	switch l.Kind {
	case "SUN":
		params["lighttype"] = "distant"
	case "SPOT":
		params["lighttype"], params["coneangle"], params["conedelta"] = "cone", tidy(l.Cone*(1-l.Blend)), tidy(l.Cone*l.Blend/2)
	case "AREA":
		params["lighttype"], params["coneangle"], params["conedelta"] = "cone", 90, 40
	}
	n.move(n.add(identifier(l.Name, "light"), "lightCOMP", params), placed(l.Path, unitMetres, false), nil)
}

func (n *network) image(file string) string {
	if n.images[file] == "" {
		n.images[file] = n.add(identifier(file, "image"), "moviefileinTOP", object{"file": n.file(file)})
	}
	return n.images[file]
}

func (n *network) file(name string) string { return filepath.ToSlash(filepath.Join(n.folder, name)) }
