package studio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

func (s *Studio) shaderTools() []tools.Tool {
	return []tools.Tool{{
		Name: "td_create_glsl_shader", Group: group, Effect: tools.RunsCode, Grant: bridges.CustomShaders,
		Description: "Builds a GLSL TOP from your pixel shader, with a control for each uniform, and returns its compile errors and a preview.",
		Keywords:    "fragment custom gpu",
		Handler:     tools.Handle(s.applyShader),
	}, {
		Name: "td_import_shadertoy", Group: group, Effect: tools.RunsCode, Grant: bridges.CustomShaders,
		Description: "Builds a GLSL TOP from the pasted Image code of a one-pass Shadertoy. The code stays under its author's licence.",
		Keywords:    "mainImage port convert shader",
		Handler:     tools.Handle(s.importShadertoy),
	}}
}

// Size is the resolution of a shader's picture.
type Size struct {
	Width  int `json:"width,omitempty" min:"1" max:"8192" doc:"Default: the first input's, or 1280"`
	Height int `json:"height,omitempty" min:"1" max:"8192"`
}

type shaderArguments struct {
	Code     string               `json:"code" doc:"With no #version. If it declares uniform float uTime, that is fed seconds. See tdmcp://cheatsheets"`
	Uniforms map[string][]float64 `json:"uniforms,omitempty" doc:"1 to 4 starting numbers for each float or vec uniform, named like uScale"`
	Inputs   []string             `json:"inputs,omitempty" max:"8" doc:"Paths of TOPs, for sTD2DInputs"`
	Size
	Placement

	speed *float64
	// standIns is how many inputs the code reads. Those not given are noise.
	standIns int
}

func (s *Studio) applyShader(ctx context.Context, call *tools.Call, arguments shaderArguments) (tools.Result, error) {
	recipe, inputs, err := arguments.recipe()
	if err != nil {
		return tools.Result{}, err
	}
	return s.Apply(ctx, call, recipe, inputs, arguments.Placement)
}

func (a shaderArguments) recipe() (*graph.Recipe, map[string]any, error) {
	if strings.TrimSpace(a.Code) == "" {
		return nil, nil, errors.New("the shader is empty")
	}
	recipe := &graph.Recipe{ID: "shader", Title: "GLSL shader", Output: "glsl", Inputs: []graph.Input{{Name: "code", Type: "text"}}}
	// TouchDesigner writes the version itself. Its line stays, empty, so that error messages count lines as the caller does.
	inputs := map[string]any{"code": regexp.MustCompile(`(?m)^[ \t]*#version.*`).ReplaceAllString(strings.TrimPrefix(a.Code, "\ufeff"), "")}
	top := graph.RecipeNode{Name: "glsl", Type: "glslTOP", Text: "$code", Params: map[string]any{}}
	if a.Inputs == nil || a.Size != (Size{}) {
		top.Params = map[string]any{"outputresolution": "custom", "resolutionw": float64(cmp.Or(a.Width, 1280)), "resolutionh": float64(cmp.Or(a.Height, 720))}
	}
	var sources []any
	for i := range max(len(a.Inputs), a.standIns) {
		name := fmt.Sprint("channel", i)
		if i < len(a.Inputs) {
			recipe.Inputs, inputs[name] = append(recipe.Inputs, graph.Input{Name: name, Type: "node"}), a.Inputs[i]
			sources = append(sources, "$"+name)
		} else {
			recipe.Nodes = append(recipe.Nodes, graph.RecipeNode{Name: name, Type: "noiseTOP", Params: map[string]any{"type": "randomgpu", "mono": false}})
			sources = append(sources, name)
		}
	}
	top.In = sources
	if len(sources) > 3 {
		top.Type = "glslmultiTOP"
	}
	if a.standIns > 0 {
		top.Params["inputextenduv"] = "repeat"
	}
	if a.Uniforms["uTime"] == nil && regexp.MustCompile(`uniform\s+float\s[^;]*\buTime\b`).MatchString(a.Code) {
		recipe.Inputs, inputs["speed"] = append(recipe.Inputs, graph.Input{Name: "speed", Type: "number", Default: 1.0, Control: true}), a.speed
		recipe.Nodes = append(recipe.Nodes, graph.RecipeNode{Name: "rate", Type: "constantCHOP", Params: map[string]any{"const0value": "$speed"}},
			graph.RecipeNode{Name: "clock", Type: "speedCHOP", In: "rate"})
		top.Params["uTime"] = map[string]any{"link": "t", "t": map[string]any{"node": "clock", "channel": "0"}}
	}
	for _, uniform := range slices.Sorted(maps.Keys(a.Uniforms)) {
		values := a.Uniforms[uniform]
		if !regexp.MustCompile(`^[A-Za-z]\w*$`).MatchString(uniform) || !isUniform(uniform) || len(values) < 1 || len(values) > 4 {
			return nil, nil, fmt.Errorf("a uniform is named with a capital, like uScale, and takes 1 to 4 numbers; %.60q has %d", uniform, len(values))
		}
		control := graph.Input{Name: uniform, Label: uniform, Type: []string{"number", "vector", "vector", "color"}[len(values)-1], Control: true}
		inputs[uniform] = values
		if len(values) == 1 {
			inputs[uniform] = values[0]
		} else if len(values) == 3 && strings.Contains(strings.ToLower(uniform), "col") {
			control.Type = "color"
		}
		recipe.Inputs, top.Params[uniform] = append(recipe.Inputs, control), "$"+uniform
	}
	recipe.Nodes = append(recipe.Nodes, top)
	return recipe, inputs, nil
}

func (s *Studio) importShadertoy(ctx context.Context, call *tools.Call, arguments struct {
	Code     string   `json:"code" doc:"Any Common code, then the Image code with its mainImage"`
	Channels []string `json:"channels,omitempty" max:"4" doc:"Paths of TOPs for iChannel0 and on. Noise stands in for the rest"`
	Size
	Placement
}) (tools.Result, error) {
	if !strings.Contains(arguments.Code, "mainImage") {
		return tools.Result{}, errors.New("the code has no mainImage. Paste the shader's Image code; a link cannot be fetched")
	}
	shader := shaderArguments{Inputs: arguments.Channels, Size: arguments.Size, Placement: arguments.Placement}
	shader.Name, shader.Width = cmp.Or(shader.Name, "shadertoy"), cmp.Or(shader.Width, 1280)
	for i := range 4 {
		if strings.Contains(arguments.Code, fmt.Sprint("iChannel", i)) {
			shader.standIns = i + 1
		}
	}
	if strings.Contains(arguments.Code, "iMouse") {
		shader.Uniforms = map[string][]float64{"uMouse": {0.5, 0.5}}
	}
	wrapper, _ := builtIn.ReadFile("recipes/shadertoy.glsl")
	shader.Code = strings.Replace(string(wrapper), "// CODE", strings.TrimPrefix(arguments.Code, "\ufeff"), 1)
	return s.applyShader(ctx, call, shader)
}
