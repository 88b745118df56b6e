// Package reference is Patchbay's guide to TouchDesigner: its part of the knowledge base, and the tdmcp:// resources.
//
// operators/FAMILY.txt has a line for each TouchDesigner operator type, and may add a second:
//
//	blur: What it does. {other words for it}
//	  key parameters, each with a gloss | types before > types after | example values | what the example gives
//
// A type in the second line that names no family is of the file's. Package knowledge gives the format of the articles.
package reference

import (
	"context"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/lookup"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	"patchbay/mcp/touchdesigner/studio"
	"patchbay/memory/search"
)

// The most used operators and the recipes are likelier answers than a rare operator with the same words.
const commonBoost, recipeBoost = 0.5, 0.4

// Reference answers from the embedded guide, the recipes and any TouchDesigner that is open.
type Reference struct {
	Recipes   *studio.Studio
	Operators touchdesigner.Operators
	Catalogue *tools.Catalogue
	Registry  *bridges.Registry
	Knowledge *lookup.Base
}

// Source is what search_knowledge knows of TouchDesigner.
func (r *Reference) Source() lookup.Source {
	return lookup.Source{Articles: Articles, Entries: operatorEntries, UserEntries: r.recipeEntries, Pages: r.pages()}
}

func operatorEntries() (entries []lookup.Entry) {
	for _, o := range Operators() {
		short := strings.TrimSuffix(o.Type, o.Family)
		document := search.Document{ID: "operators/" + o.Type, Title: o.Type + " " + short, Keywords: o.Keywords + " " + o.Family, Body: o.Summary + " " + o.Result}
		if o.Example != nil {
			document.Boost = commonBoost
		}
		entries = append(entries, lookup.Entry{Document: document, Summary: o.Summary, Name: o.Type, ShortName: short, Category: o.Family})
	}
	return entries
}

func (r *Reference) recipeEntries() (entries []lookup.Entry) {
	recipes, _ := r.Recipes.List()
	for _, recipe := range recipes {
		entries = append(entries, lookup.Entry{
			ID: "recipes/" + recipe.ID, Title: recipe.ID + " " + recipe.Title, Keywords: strings.Join(recipe.Tags, " "), Body: recipe.Description, Boost: recipeBoost,
			Summary: recipe.Title + ". " + recipe.Description,
		})
	}
	return entries
}

// Extend adds the resources, and two tools for clients that cannot read resources, to TouchDesigner's toolset.
func (r *Reference) Extend(toolset tools.Toolset) tools.Toolset {
	toolset.Resources = append(toolset.Resources, r.resources()...)
	toolset.Tools = append(toolset.Tools, tools.Tool{
		Name: "td_search_operators", Group: lookup.Group, Effect: tools.Reads, Offline: true,
		Description: "Finds the TouchDesigner operator types for a job, from plain words.",
		Keywords:    "which node TOP CHOP SOP POP DAT",
		Handler: tools.Handle(func(_ context.Context, _ *tools.Call, arguments struct {
			Query  string `json:"query"`
			Family string `json:"family,omitempty" enum:"TOP,CHOP,SOP,POP,DAT,COMP,MAT"`
		}) (tools.Result, error) {
			return r.Knowledge.Search(arguments.Query, func(e lookup.Entry) bool {
				return e.Host() == touchdesigner.ID && e.Category != "" && (arguments.Family == "" || e.Category == arguments.Family)
			})
		}),
	}, tools.Tool{
		Name: "td_get_docs", Group: lookup.Group, Effect: tools.Reads, Offline: true,
		Description: "Explains a TouchDesigner operator type, Python class or tdmcp:// page. With TouchDesigner open, a type comes with all its real parameters.",
		Keywords:    "help reference manual example documentation",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Topic string `json:"topic" doc:"Such as blurTOP, Par or patterns/feedback"`
		}) (tools.Result, error) {
			text, err := r.docs(ctx, call, arguments.Topic)
			return tools.Result{Text: text}, err
		}),
	})
	return toolset
}

// docs takes a type or a family before a class, as some names are both.
func (r *Reference) docs(ctx context.Context, call *tools.Call, topic string) (string, error) {
	topic = strings.TrimSpace(topic)
	if text, isAddress, err := r.Knowledge.Read(ctx, call, topic); isAddress {
		return text, err
	}
	if strings.Contains(topic, "/") {
		var known []string
		for _, page := range r.pages() {
			known = append(known, page.Address)
		}
		return "", schema.Unknown("page", topic, known)
	}
	if _, isType := FindOperator(topic); !isType && family(topic) == "" {
		class, _, _ := strings.Cut(strings.TrimPrefix(topic, "tdu."), ".")
		if text, err := article("python-api", class); err == nil {
			return text, nil
		}
	}
	return r.operator(ctx, call, topic)
}
