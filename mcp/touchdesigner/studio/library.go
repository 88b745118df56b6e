package studio

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

const group = "artist"

func (s *Studio) libraryTools() []tools.Tool {
	return []tools.Tool{{
		Name: "td_list_recipes", Group: group, Effect: tools.Reads, Everyday: true, Offline: true,
		Description: "Ready-made TouchDesigner networks: generators, effects, audio, 3D, text, mapping. A query shows their inputs.",
		Keywords:    "templates gallery examples presets browse",
		Handler:     tools.Handle(s.list),
	}, {
		Name: "td_apply_recipe", Group: group, Effect: tools.Edits, Everyday: true,
		Description: "Builds a recipe as a component with controls, checks it and shows it.",
		Keywords:    "template instantiate led mapping reaction diffusion galaxy spectrum transition",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			ID         string         `json:"id"`
			Inputs     map[string]any `json:"inputs,omitempty"`
			ParentPath string         `json:"parent_path,omitempty"`
			Name       string         `json:"name,omitempty"`
			WarmFrames *int           `json:"warm_frames,omitempty" min:"0" max:"600"`
		}) (tools.Result, error) {
			recipe, err := s.Get(arguments.ID)
			if err != nil {
				return tools.Result{}, err
			}
			return s.Apply(ctx, call, recipe, arguments.Inputs, Placement{ParentPath: arguments.ParentPath, Name: arguments.Name, WarmFrames: arguments.WarmFrames})
		}),
	}, {
		Name: "td_save_recipe", Group: group, Effect: tools.Destroys,
		Description: "Saves the network inside a component, with its controls, as a recipe of the artist's own. Only replacing one needs confirm.",
		Keywords:    "template reuse keep library capture export",
		Handler:     tools.Planned(s.save),
	}}
}

func (s *Studio) list(_ context.Context, _ *tools.Call, arguments struct {
	Query string `json:"query,omitempty"`
}) (tools.Result, error) {
	text, err := s.Listing(arguments.Query)
	return tools.Result{Text: text}, err
}

// Listing names every recipe under its category or, for a query, describes the best matches.
func (s *Studio) Listing(query string) (string, error) {
	const shown = 6
	recipes, problems := s.List()
	var lines []string
	if strings.TrimSpace(query) == "" {
		lines = append(lines, fmt.Sprintf("%d recipes. Give an id or plain words as the query to see inputs.", len(recipes)))
		for _, category := range Categories(recipes) {
			var ids []string
			for _, recipe := range category.Recipes {
				ids = append(ids, recipe.ID)
			}
			lines = append(lines, category.Name+": "+strings.Join(ids, " "))
		}
	} else if exact, err := s.Get(query); err == nil {
		lines = append(lines, Describe(exact))
	} else {
		matches, err := s.Search(query)
		if err != nil {
			return "", err
		}
		for _, recipe := range matches[:min(len(matches), shown)] {
			lines = append(lines, Describe(recipe))
		}
		if len(matches) == 0 {
			lines = append(lines, "No recipe matches. Leave the query out to list them all.")
		}
	}
	for _, problem := range problems {
		lines = append(lines, fmt.Sprintf("A file in %s cannot be used: %v", s.Folder, problem))
	}
	return strings.Join(lines, "\n"), nil
}

// Category is the recipes that share a first tag. The artist's own are a category too, and come first.
type Category struct {
	Name    string
	Recipes []*graph.Recipe
}

// Categories sorts recipes into those categories that have any.
func Categories(recipes []*graph.Recipe) (categories []Category) {
	for _, name := range []string{"yours", "generator", "feedback", "particles", "3d", "audio", "effect", "mixing", "media", "text", "control", "output"} {
		category := Category{Name: name}
		for _, recipe := range recipes {
			if recipe.BuiltIn && recipe.Tags[0] == name || !recipe.BuiltIn && name == "yours" {
				category.Recipes = append(category.Recipes, recipe)
			}
		}
		if category.Recipes != nil {
			categories = append(categories, category)
		}
	}
	return categories
}

// Describe says what a recipe builds and takes.
func Describe(recipe *graph.Recipe) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s. %s", recipe.ID, cmp.Or(recipe.Title, "Untitled"), recipe.Description)
	for _, input := range recipe.Inputs {
		if input.Type != "pulse" {
			text.WriteString("\n  " + join(input.Name+": "+Accepts(input), input.Doc))
		}
	}
	return text.String()
}

// Accepts says what values an input takes, and its default.
func Accepts(input graph.Input) string {
	text := input.Type
	switch {
	case input.Type == "choice":
		text = strings.Join(input.Choices, " | ")
	case input.Type == "node":
		text = "operator path"
	case input.Min != nil && input.Max != nil:
		text += fmt.Sprintf(" %.7g to %.7g", *input.Min, *input.Max)
	}
	if input.List {
		text = "list of " + text
	}
	if input.Default != nil {
		text += fmt.Sprint(", default ", input.Default)
	} else if input.Required() {
		text += ", required"
	}
	return text
}
