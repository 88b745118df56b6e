package studio

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
	"patchbay/mcp/graph"
	"patchbay/mcp/touchdesigner/studio"
)

// withSources makes the nodes that a recipe's variants name.
func (s session) withSources() session {
	steps := []graph.Step{graph.Create("existing_chop_path", "noiseCHOP", nil), graph.Create("data", "lfoCHOP", nil)}
	for name := range strings.FieldsSeq("source next background fallback depth_map layers") {
		steps = append(steps, graph.Create(name, "noiseTOP", nil))
	}
	s.Call("td_edit_network", rig.Args{"steps": steps})
	for _, file := range []string{"audio_file_path", "seed_file", "model_file", "files", "a.mov", "b.mov", "Zoë's set.wav"} {
		s.rig.Write("Desktop/"+file, "") // The folder of a project that is not saved yet.
	}
	return s
}

func shipped(t *testing.T) []*graph.Recipe {
	recipes, problems := studio.New(t.TempDir()).List()
	if len(recipes) < 60 || len(problems) > 0 {
		t.Fatalf("%d recipes, with the problems %v", len(recipes), problems)
	}
	return recipes
}

// variants take every choice, flip every toggle and give every optional input.
func variants(recipe *graph.Recipe) []map[string]any {
	all := recipe.Variants()
	for _, inputs := range all {
		companion := map[any]string{"file": "audio_file_path", "existing_chop": "existing_chop_path", "image": "seed_file", "video": "seed_file"}
		for _, choice := range []string{"audio_source", "seed_type"} {
			if name := companion[inputs[choice]]; name != "" {
				inputs[name] = name
			}
		}
	}
	return all
}

func TestEveryVariantOfEveryRecipe(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	s, sources := open(t, true).withSources(), shaders{}
	listed := strings.Fields(s.Call("td_list_recipes", nil).Text)
	for _, recipe := range shipped(t) {
		s.run(recipe.ID, func(s session) {
			if !slices.Contains(listed, recipe.ID) {
				s.t.Error("it is in no category of the list")
			}
			for _, inputs := range variants(recipe) {
				operators := s.inspect(s.build("td_apply_recipe", rig.Args{"id": recipe.ID, "inputs": inputs, "warm_frames": 0}).Container)
				s.hasNoOverlaps(operators)
				s.uses(operators, recipe, inputs)
				sources.add(s.t, operators)
			}
		})
	}
	if len(sources) < 60 {
		t.Errorf("only %d shaders were found", len(sources))
	}
	sources.compile(s)
}

// uses checks that each node or file that was given is really read.
func (s session) uses(operators []operator, recipe *graph.Recipe, inputs map[string]any) {
	s.t.Helper()
	for _, input := range recipe.Inputs {
		reads := func(each operator) bool {
			return slices.Contains(each.Inputs, "/project1/"+input.Name) || slices.ContainsFunc([]string{"top", "chops", "file"}, func(name string) bool {
				return strings.HasSuffix(fmt.Sprint(each.Values[name]), input.Name)
			})
		}
		if (input.Type == "node" || input.Type == "file") && inputs[input.Name] != nil && !slices.ContainsFunc(operators, reads) {
			s.t.Errorf("nothing reads the input %s", input.Name)
		}
	}
}

// "Try without TouchDesigner" has no reference data.
func TestTheSimulatorsOwnTablesHoldEveryRecipe(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	s, library, tried := open(t, false).withSources(), studio.New(t.TempDir()), map[string]bool{}
	for _, recipe := range shipped(t) {
		for _, inputs := range variants(recipe) {
			build, err := library.Compile(recipe, inputs, studio.Placement{})
			rig.Must(t, err)
			known := len(tried)
			for _, name := range namesUsed(build.Steps) {
				tried[name] = true
			}
			if len(tried) > known {
				s.build("td_apply_recipe", rig.Args{"id": recipe.ID, "inputs": inputs, "warm_frames": 0})
			}
		}
	}
}

// namesUsed are the types, parameters and menu values that steps rely on.
func namesUsed(steps []graph.Step) (names []string) {
	types := map[string]string{}
	for _, step := range steps {
		if step.Op == "create" {
			step.Node = graph.Ref(step.ID)
			types[step.Node] = step.Type
		}
		names = append(names, types[step.Node]+"."+step.Param)
		for name, value := range step.Params {
			text, _ := value.(string)
			names = append(names, fmt.Sprint(types[step.Node], ".", name, "=", text))
		}
		for _, target := range step.Targets {
			names = append(names, types[target.Node]+"."+target.Param)
		}
	}
	return names
}

func TestAnOlderNonCommercialBuild(t *testing.T) {
	t.Parallel()
	s := open(t, false, "--mock-version", "2023.12120", "--mock-variant", "noncommercial")
	s.Refused("td_apply_recipe", `{"id":"pop_particles"}`, "2025 or later")
	s.Refused("td_create_pop_particle_system", nil, "2025 or later")
	s.Call("td_create_visual_system", `{"description":"a swarm of a million particles","resolution":"1080p"}`).Has("Non-Commercial", "1280×720")
}
