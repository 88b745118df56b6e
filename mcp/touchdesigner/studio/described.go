package studio

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"patchbay/mcp/touchdesigner"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

func (s *Studio) describedTools() []tools.Tool {
	return []tools.Tool{{
		Name: "td_create_visual_system", Group: group, Effect: tools.Edits, Everyday: true,
		Description: "Builds the nearest recipe to a description, with the colours, pace and effects that it names.",
		Keywords:    "make visuals look idea scene",
		Handler:     tools.Handle(s.visualSystem),
	}, {
		Name: "td_create_generative_art", Group: group, Effect: tools.Edits,
		Description: "Builds a classic generative technique, with controls and a preview.",
		Keywords:    "reaction diffusion attractor voronoi fractal lsystem automata flow field terrain",
		Handler:     tools.Handle(s.generativeArt),
	}}
}

type artArguments struct {
	Technique      string   `json:"technique" enum:"noise_landscape,reaction_diffusion,strange_attractor,voronoi,fractal,l_system,cellular_automata,flow_field,custom_glsl"`
	ColorPalette   string   `json:"color_palette,omitempty" doc:"One or two colours, by name or as #rrggbb, or one of: warm cool fire ice neon pastel ocean forest sunset monochrome"`
	EvolutionSpeed *float64 `json:"evolution_speed,omitempty" min:"0" max:"4" doc:"1 is normal"`
	CustomGLSLCode string   `json:"custom_glsl_code,omitempty" doc:"For custom_glsl, which needs the custom_shaders grant or a request: a pixel shader, which may use uTime"`
	Placement
}

func (s *Studio) generativeArt(ctx context.Context, call *tools.Call, arguments artArguments) (tools.Result, error) {
	if (arguments.Technique == "custom_glsl") != (arguments.CustomGLSLCode != "") {
		return tools.Result{}, fmt.Errorf("custom_glsl_code goes with the technique custom_glsl, and with no other")
	}
	if arguments.Technique == "custom_glsl" {
		return s.applyShader(ctx, call, shaderArguments{Code: arguments.CustomGLSLCode, Placement: arguments.Placement, speed: arguments.EvolutionSpeed})
	}
	recipe, err := s.shipped.Get(arguments.Technique)
	if err != nil {
		return tools.Result{}, err
	}
	inputs := colorInputs(wordsOf(arguments.ColorPalette))
	if arguments.ColorPalette != "" && len(inputs) == 0 {
		return tools.Result{}, fmt.Errorf("color_palette %.60q names no colour that is known; give one or two as #rrggbb", arguments.ColorPalette)
	}
	if arguments.EvolutionSpeed != nil {
		inputs["speed"] = *arguments.EvolutionSpeed
	}
	return s.Apply(ctx, call, recipe, takenBy(recipe, inputs), arguments.Placement)
}

type visualArguments struct {
	Description string  `json:"description"`
	Resolution  string  `json:"resolution" default:"1080p" enum:"720p,1080p,4k,square,portrait"`
	TargetFPS   float64 `json:"target_fps" default:"60" min:"1"`
	ParentPath  string  `json:"parent_path,omitempty"`
}

var resolutions = map[string][2]int{"720p": {1280, 720}, "1080p": {1920, 1080}, "4k": {3840, 2160}, "square": {1080, 1080}, "portrait": {1080, 1920}}

func (s *Studio) visualSystem(ctx context.Context, call *tools.Call, arguments visualArguments) (tools.Result, error) {
	recipe, inputs, notes, err := s.interpret(arguments.Description)
	if err != nil {
		return tools.Result{}, err
	}
	inputs["width"], inputs["height"] = resolutions[arguments.Resolution][0], resolutions[arguments.Resolution][1]
	build, err := s.Compile(recipe, takenBy(recipe, inputs), Placement{})
	if err != nil {
		return tools.Result{}, err
	}
	build.Base, build.Notes = arguments.ParentPath, append(build.Notes, notes...)
	result, err := build.Run(ctx, call)
	if err != nil {
		return result, err
	}
	cost, unmeasured := touchdesigner.CostOf(ctx, call, arguments.ParentPath)
	if unmeasured != nil {
		return result, nil //nolint:nilerr // It is built, and the cost is only advice.
	}
	if spent := max(cost.CPU, cost.GPU); spent > 1000/arguments.TargetFPS {
		result.Text += fmt.Sprintf("\nThe network now takes %.1f ms a frame, too long for %g fps. td_get_performance shows where.", spent, arguments.TargetFPS)
	} else if cost.Rate < arguments.TargetFPS {
		result.Text += fmt.Sprintf("\nThe project runs at %g fps, below the %g asked for. It was not changed.", cost.Rate, arguments.TargetFPS)
	}
	return result, nil
}

// request is what a description asks for.
type request struct {
	subject, effects []string
	inputs           map[string]any
}

func parseRequest(description string) request {
	parts := strings.Split(strings.NewReplacer("“", `"`, "”", `"`).Replace(description), `"`)
	quoted := ""
	if len(parts) > 2 { // Quoted words are to be shown, not understood.
		quoted, parts[1] = parts[1], ""
	}
	words := affirmed(wordsOf(strings.Join(parts, " ")))
	w := request{inputs: colorInputs(words)}
	if quoted != "" {
		w.inputs["text"] = quoted
	}
	for _, word := range words {
		switch effect := effectWords[word]; {
		case paces[word] != 0:
			w.inputs["speed"] = paces[word]
		case effect != "" && !slices.Contains(w.effects, effect):
			w.effects = append(w.effects, effect)
		case effect == "" && colorOf(word) == "":
			w.subject = append(w.subject, strings.TrimPrefix(word, "#"))
		}
	}
	return w
}

// affirmed leaves out each word that follows a "no".
func affirmed(words []string) (kept []string) {
	negated := false
	for _, word := range words {
		switch {
		case slices.Contains([]string{"no", "without", "not"}, word):
			negated = true
		case !negated:
			kept = append(kept, word)
		default:
			negated = slices.Contains([]string{"any", "the", "a", "too", "much"}, word)
		}
	}
	return kept
}

// interpret picks the picture that a description is nearest to, and puts the effects that it names after it.
func (s *Studio) interpret(description string) (recipe *graph.Recipe, inputs map[string]any, notes []string, err error) {
	w := parseRequest(description)
	pictures, err := s.pictures(w.subject)
	if err != nil {
		return nil, nil, nil, err
	}
	if len(pictures) == 0 {
		if len(w.effects)+len(w.inputs) == 0 {
			return nil, nil, nil, fmt.Errorf("no recipe is near %.200q, so nothing was built. td_list_recipes shows what there is", description)
		}
		id := "clouds"
		if w.inputs["text"] != nil {
			id = "kinetic_text"
		} else if slices.Contains(w.effects, "audio_pulse") {
			id = "audio_reactive"
		}
		plain, err := s.shipped.Get(id)
		if err != nil {
			return nil, nil, nil, err
		}
		pictures, notes = []*graph.Recipe{plain}, []string{"The description named no subject that a recipe has."}
	}
	base := pictures[0]
	for _, input := range base.Inputs {
		// A description cannot give a file, and must not switch on a camera in passing.
		if input.List || slices.Contains([]string{"audio_source", "seed_type", "kind"}, input.Name) && !input.Control {
			continue
		}
		for _, choice := range input.Choices {
			if slices.Contains(w.subject, choice) || slices.Contains(w.subject, choice+"s") {
				w.inputs[input.Name] = choice
			}
		}
	}
	effects := slices.DeleteFunc(w.effects, func(effect string) bool { return effect == "audio_pulse" && base.Tags[0] == "audio" })
	if text := w.inputs["text"]; text != nil && !takes(base, "text") {
		effects, w.inputs["kinetic_text_text"] = append([]string{"kinetic_text"}, effects...), text
	}
	var note strings.Builder
	note.WriteString("Built from the recipes " + strings.Join(append([]string{base.ID}, effects...), ", ") + ".")
	for _, other := range pictures[1:min(len(pictures), 3)] {
		note.WriteString(" Also near: " + other.ID + ".")
	}
	recipe, err = s.withEffects(base, effects)
	return recipe, w.inputs, append(notes, note.String()), err
}

// pictures are the shipped recipes that match, draw something by themselves, and run in every release.
func (s *Studio) pictures(words []string) ([]*graph.Recipe, error) {
	if slices.Contains(words, "webcam") {
		camera, err := s.shipped.Get("live_source")
		return []*graph.Recipe{camera}, err
	}
	matches, err := s.shipped.Search(strings.Join(words, " "))
	return slices.DeleteFunc(matches, func(recipe *graph.Recipe) bool {
		return recipe.Meta["since"] != nil || !takes(recipe, "width") ||
			!slices.Contains([]string{"generator", "feedback", "particles", "3d", "audio", "text"}, recipe.Tags[0])
	}), err
}

// withEffects gives each effect's controls a place on the component, under the effect's name.
func (s *Studio) withEffects(base *graph.Recipe, effects []string) (*graph.Recipe, error) {
	recipe := *base
	recipe.Inputs, recipe.Nodes = slices.Clone(base.Inputs), slices.Clone(base.Nodes)
	for _, id := range effects {
		effect, err := s.shipped.Get(id)
		if err != nil {
			return nil, err
		}
		with := map[string]any{}
		for _, input := range effect.Inputs {
			if input.Name == "width" || input.Name == "height" {
				with[input.Name] = "$" + input.Name
			} else if input.Control {
				own := input.Name
				input.Name, input.Page = id+"_"+own, "Effects"
				recipe.Inputs, with[own] = append(recipe.Inputs, input), "$"+input.Name
			}
		}
		recipe.Nodes = append(recipe.Nodes, graph.RecipeNode{Name: "fx_" + id, Use: id, In: []any{recipe.Output}, With: with})
		recipe.Output = "fx_" + id
	}
	return &recipe, nil
}

func takes(recipe *graph.Recipe, name string) bool {
	return slices.ContainsFunc(recipe.Inputs, func(input graph.Input) bool { return input.Name == name })
}

func takenBy(recipe *graph.Recipe, wanted map[string]any) map[string]any {
	inputs := map[string]any{}
	for name, value := range wanted {
		if takes(recipe, name) {
			inputs[name] = value
		}
	}
	return inputs
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
}

// colorOf is empty for a word that is no colour.
func colorOf(word string) string {
	if digits, marked := strings.CutPrefix(word, "#"); marked && len(digits) == len("rrggbb") && strings.Trim(digits, "0123456789abcdef") == "" {
		return word
	}
	return colors[word]
}

// colorInputs takes the first two colours that the words name, or else a palette.
func colorInputs(words []string) map[string]any {
	var found, palette []string
	for _, word := range words {
		if color := colorOf(word); color != "" && word != "black" { // Black is the ground of every picture.
			found = append(found, color)
		} else if palette == nil {
			palette = palettes[strings.TrimPrefix(word, "#")]
		}
	}
	if found == nil {
		found = palette
	}
	if found == nil {
		return map[string]any{}
	}
	return map[string]any{"color_a": found[0], "color_b": found[min(1, len(found)-1)]}
}

var (
	colors = map[string]string{
		"red": "#e5243b", "orange": "#ff7b1c", "yellow": "#ffd60a", "gold": "#f2b632", "golden": "#f2b632", "green": "#2bd65c",
		"teal": "#12b5a6", "cyan": "#22e1ff", "blue": "#2563ff", "purple": "#8a2be2", "violet": "#9d5cff", "magenta": "#ff22c8",
		"pink": "#ff7eb6", "white": "#ffffff", "black": "#000000", "grey": "#8c8c8c", "gray": "#8c8c8c", "silver": "#c8ccd2",
	}
	palettes = map[string][]string{
		"warm": {"#b5341c", "#ffc15e"}, "cool": {"#1d3fa8", "#7be0ff"}, "fire": {"#b31200", "#ffb000"}, "ice": {"#2f6fb5", "#dff6ff"},
		"neon": {"#ff00a8", "#00f0ff"}, "pastel": {"#b8a9f0", "#ffd3ba"}, "ocean": {"#023e8a", "#48e0d0"}, "forest": {"#14532d", "#b5e061"},
		"sunset": {"#7a1f8a", "#ff9a4d"}, "monochrome": {"#666666", "#ffffff"},
	}
	paces = map[string]float64{
		"slow": 0.4, "slowly": 0.4, "gentle": 0.5, "gently": 0.5, "lazy": 0.4, "fast": 2.5, "quick": 2, "quickly": 2, "frantic": 4, "energetic": 2,
	}
	effectWords = map[string]string{
		"glow": "bloom", "glowing": "bloom", "bloom": "bloom", "blur": "blur", "blurry": "blur", "blurred": "blur",
		"glitch": "glitch", "glitchy": "glitch", "glitching": "glitch", "kaleidoscope": "kaleidoscope", "kaleidoscopic": "kaleidoscope",
		"mandala": "kaleidoscope", "halftone": "halftone", "dither": "dither", "dithered": "dither", "ascii": "ascii",
		"pixelated": "pixelate", "vignette": "vignette", "grain": "film_grain", "grainy": "film_grain", "vhs": "crt", "crt": "crt",
		"trails": "trails", "datamosh": "datamosh", "ripples": "water_ripples", "aberration": "rgb_split", "strobe": "strobe",
		"audio": "audio_pulse", "music": "audio_pulse", "beat": "audio_pulse", "kick": "audio_pulse", "sound": "audio_pulse",
	}
)
