package vault

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
	"patchbay/memory/vault"
)

func recipeBlocks(note vault.Note) []string {
	hasNodes := func(code string) bool { return strings.Contains(code, "nodes:") || strings.Contains(code, `"nodes"`) }
	if blocks := slices.DeleteFunc(note.Code(append(DataLanguages, "")...), func(code string) bool { return !hasNodes(code) }); len(blocks) > 0 {
		return blocks
	}
	return nil
}

func (t *Tools) recipeIn(note vault.Note) (*graph.Recipe, error) {
	blocks := recipeBlocks(note)
	if len(blocks) != 1 {
		return nil, fmt.Errorf("it must hold one ```yaml block with a recipe's nodes, and it has %d", len(blocks))
	}
	parse := graph.ParseRecipe
	// A note of an unknown host can still be searched and tagged.
	if host, _ := t.hostOf(note); host.ParseRecipe != nil {
		parse = host.ParseRecipe
	}
	return parse(note.Title(), []byte(blocks[0]))
}

func (h Host) captureRecipe(ctx context.Context, call *tools.Call, network graph.Graph) (recipe *graph.Recipe, leftOut []string, err error) {
	if h.CaptureRecipe != nil {
		return h.CaptureRecipe(ctx, call, network.Path)
	}
	recipe, leftOut = graph.ToRecipe(network, nil)
	return recipe, leftOut, nil
}

func (h Host) loadRecipe(ctx context.Context, call *tools.Call, note Note, at LoadArguments) (tools.Plan, error) {
	recipe, err := note.tools.recipeIn(note.Note)
	if err != nil {
		return tools.Plan{}, err
	}
	if h.LoadRecipe != nil {
		return h.LoadRecipe(ctx, call, recipe, at)
	}
	change, err := RecipeEdit(call, recipe, at)
	return tools.Plan{Run: func() (tools.Result, error) { return change.Result(ctx, call) }}, err
}

// RecipeEdit adds a recipe's nodes to a network, laid out among the artist's.
func RecipeEdit(call *tools.Call, recipe *graph.Recipe, at LoadArguments) (edit.Edit, error) {
	build, err := recipe.Compile(at.Inputs, graph.Options{Style: call.Host().Graph, Parent: at.ParentPath})
	if err != nil {
		return edit.Edit{}, err
	}
	for i := range build.Steps {
		if build.Steps[i].Op == "create" {
			build.Steps[i].Position = nil
		}
	}
	return edit.Edit{Label: "Load " + recipe.ID, Steps: build.Steps, LayOut: true}, nil
}
