package web

import (
	"net/http"

	"patchbay/app/recipes"

	"github.com/labstack/echo/v4"

	"patchbay/mcp/graph"
)

func init() {
	addPage(page{
		path: "/recipes", title: "Recipes", order: 100, icon: "M3 4h6v6H3zM15 14h6v6h-6zM9 7h3a6 6 0 0 1 6 6v1",
		intro:   "Ready-made networks. Ask an assistant for one by name, or build it from here.",
		view:    recipesPage,
		still:   true,
		actions: map[string]action{"build": buildRecipe},
		files:   map[string]func(*visit) error{"graph.svg": serveRecipeGraph},
	})
}

var categoryTitles = map[string]string{
	"yours": "Yours", "generator": "Generators", "3d": "3D", "effect": "Effects",
}

func recipesPage(v *visit) (component, error) {
	gallery := v.hub.Gallery
	if id := v.QueryParam("id"); id != "" {
		library, recipe, err := gallery.Find(v.QueryParam("host"), id)
		if err != nil {
			return nil, err
		}
		network, err := library.Graph(recipe)
		return recipeView(v, library, recipe, len(network.Nodes), err), nil
	}
	sections, err := gallery.Browse(v.QueryParam("q"))
	return recipesView(v, sections), err
}

func recipeLink(path string, library *recipes.Library, recipe *graph.Recipe) string {
	return withQuery(path, "host", library.Host.ID, "id", recipe.ID)
}

func serveRecipeGraph(v *visit) error {
	library, recipe, err := v.hub.Gallery.Find(v.QueryParam("host"), v.QueryParam("id"))
	if err != nil {
		return echo.ErrNotFound
	}
	network, _ := library.Graph(recipe) // Its own page says what is wrong with one that cannot be drawn.
	return v.Blob(http.StatusOK, "image/svg+xml", []byte(graph.SVG(network, library.Host.Graph)))
}

func buildRecipe(v *visit) (string, error) {
	library, recipe, err := v.hub.Gallery.Find(v.FormValue("host"), v.FormValue("id"))
	if err != nil {
		return "", err
	}
	if done, err := v.hub.Gallery.Build(v.ctx(), library, recipe.ID, v.FormValue("instance")); !done {
		return "Not built yet. If it needs your answer, that is at the top of the page.", err
	}
	return "Built in the main network. Undo in " + library.Host.Title + " takes it back.", nil
}
