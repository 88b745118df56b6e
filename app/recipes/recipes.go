// Package recipes is the panel's gallery of ready-made networks, from each host that declares a library of them.
package recipes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"patchbay/app/approvals"
	"patchbay/bridges"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// Source finds one host's recipes, and draws the network that each builds.
type Source interface {
	List() (recipes []*graph.Recipe, problems []error)
	Get(id string) (*graph.Recipe, error)
	Search(words string) ([]*graph.Recipe, error)
	Graph(recipe *graph.Recipe) (graph.Graph, error)
}

// Library is what a host declares to have its recipes in the gallery.
type Library struct {
	Source
	Host *tools.Host
	// Folder is where the artist's own recipes are.
	Folder string
	// Categories sorts recipes under headings.
	Categories func([]*graph.Recipe) []Category
	// Accepts says what values an input takes.
	Accepts func(graph.Input) string
	// BuildCall is the tool, and its arguments, that builds a recipe in the main network.
	BuildCall func(id string) (tool string, arguments map[string]any)
}

// Category is the recipes under one heading.
type Category struct {
	Name    string
	Recipes []*graph.Recipe
}

// Section is what the gallery shows of one library.
type Section struct {
	*Library
	Shown []Category
	// Problems are those of files that cannot be used.
	Problems []error
}

// Gallery holds every host's library.
type Gallery struct {
	Catalogue *tools.Catalogue
	Approvals *approvals.Queue
	Registry  *bridges.Registry
	Libraries []*Library
}

// Browse returns every recipe or, for a query, those that match.
func (g *Gallery) Browse(query string) (sections []Section, err error) {
	for _, library := range g.Libraries {
		all, problems := library.List()
		section := Section{Library: library, Problems: problems}
		if strings.TrimSpace(query) == "" {
			section.Shown = library.Categories(all)
		} else if matches, err := library.Search(query); err != nil {
			return nil, err
		} else if matches != nil {
			section.Shown = []Category{{Name: "matches", Recipes: matches}}
		}
		sections = append(sections, section)
	}
	return sections, nil
}

// Find returns a recipe of a host. With no host named, it looks in the first library.
func (g *Gallery) Find(host, id string) (*Library, *graph.Recipe, error) {
	for _, library := range g.Libraries {
		if host == "" || host == library.Host.ID {
			recipe, err := library.Get(id)
			return library, recipe, err
		}
	}
	return nil, nil, fmt.Errorf("there are no recipes for %.60q", host)
}

// Instances are the open ones that a library's recipes can be built in.
func (g *Gallery) Instances(library *Library) (open []bridges.Info) {
	for _, info := range g.Registry.Infos() {
		if info.Host == library.Host.ID {
			open = append(open, info)
		}
	}
	return open
}

// Build makes a recipe in an instance, through the same gates as an assistant's call. It may go on as a job.
func (g *Gallery) Build(ctx context.Context, library *Library, id, instance string) (done bool, err error) {
	tool, arguments := library.BuildCall(id)
	arguments["instance"] = instance
	caller := tools.Caller{ID: "panel", Name: "Panel", Attended: true}
	g.Approvals.Forget(caller.ID)
	result := g.Catalogue.Invoke(ctx, tools.Invocation{Caller: caller, Tool: tool, Arguments: arguments})
	if result.IsError {
		return false, errors.New(result.Text)
	}
	return result.Job == "", nil
}
