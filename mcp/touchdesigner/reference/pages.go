package reference

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"patchbay/mcp/graph"
	"patchbay/mcp/lookup"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	"patchbay/mcp/touchdesigner/studio"
	"patchbay/memory/knowledge"
)

const scheme = "tdmcp://"

type reader = func(ctx context.Context, call *tools.Call, name string) (string, error)

func page(address, description string, read reader) lookup.Page {
	return lookup.Page{Address: address, Description: description, Read: read}
}

// offline is the reader of a page that asks nothing of TouchDesigner.
func offline(read func(name string) (string, error)) reader {
	return func(_ context.Context, _ *tools.Call, name string) (string, error) { return read(name) }
}

func (r *Reference) pages() []lookup.Page {
	return []lookup.Page{
		page("operators/{name}", "An operator type, such as blurTOP, or all of a family, such as TOP", r.operator),
		page("operator-connections/{operator}", "What usually comes before and after an operator type", offline(aboutOperator(connections))),
		page("operator-examples/{operator}", "Example values for an operator type, and the recipes that use it", offline(aboutOperator(r.examples))),
		page("compat/operators/{operator}", "Which releases and systems have an operator type", offline(aboutOperator(compatibility))),
		page("compat/python/{class_or_member}", "What is known of a Python class or member across releases", offline(pythonCompatibility)),
		articlePage("python-api", "class", "A class of TouchDesigner's Python, such as OP or Par"),
		articlePage("td-classes", "family", "How an operator family works"),
		articlePage("td-versions", "version", "A release, such as 2025"),
		articlePage("td-experimental", "series", "An experimental series of builds"),
		articlePage("techniques", "category", "A group of techniques"),
		articlePage("patterns", "name", "A way of wiring that solves a common problem"),
		articlePage("tutorials", "name", "A lesson in steps"),
		page("glsl/{name}", "A GLSL snippet, or the shaders of a recipe", offline(r.glsl)),
		allArticlesPage("glsl-snippets", "glsl", "All GLSL snippets"),
		allArticlesPage("cheatsheets", "cheatsheets", "Expressions, GLSL names, shortcuts and pitfalls at a glance"),
		articlePage("cheatsheets", "name", "One cheat sheet"),
		page("recipes/search/{query}", "The recipes that match plain words", offline(r.Recipes.Listing)),
		page("recipes/{name}", "A recipe's inputs and network", offline(r.recipe)),
		page("commands", "Patchbay's tools for TouchDesigner", offline(r.commands)),
		page("prompts", "Patchbay's prompts for TouchDesigner", offline(prompts)),
		page("learning/touchdesigner", "Where to start, and the contents of this reference", offline(contents)),
	}
}

func (r *Reference) resources() (resources []tools.Resource) {
	for _, page := range r.pages() {
		_, variable, _ := strings.Cut(strings.TrimSuffix(page.Address, "}"), "/{")
		sameAs := []string{"td_get_docs"}
		if strings.HasPrefix(page.Address, "recipes/") {
			sameAs = append(sameAs, "td_list_recipes")
		}
		resources = append(resources, tools.Resource{
			URI: scheme + page.Address, Name: "TouchDesigner " + page.Address, Description: page.Description, MIME: "text/markdown", Offline: true, Tools: sameAs,
			Read: func(ctx context.Context, call *tools.Call, variables map[string]string) (string, error) {
				return page.Read(ctx, call, variables[variable])
			},
		})
	}
	return resources
}

// article also takes the names that Derivative uses.
func article(kind, name string) (string, error) {
	// Its pages have names such as Par_Class.
	class := strings.TrimSuffix(knowledge.Plain(name), "class")
	for _, a := range knowledge.OfKind(Articles(), kind) {
		// A build, such as 2023.12120, finds its release, and a year finds its experimental series.
		if knowledge.Plain(a.ID) == class || strings.HasPrefix(name, a.ID+".") || strings.HasPrefix(a.ID, name+".") {
			return a.Markdown(), nil
		}
	}
	return lookup.ReadArticle(Articles(), kind, name)
}

func articlePage(kind, variable, description string) lookup.Page {
	return page(kind+"/{"+variable+"}", description, offline(func(name string) (string, error) { return article(kind, name) }))
}

func allArticlesPage(address, kind, description string) lookup.Page {
	return page(address, description, offline(func(string) (string, error) {
		var texts []string
		for _, a := range knowledge.OfKind(Articles(), kind) {
			texts = append(texts, a.Markdown())
		}
		return strings.Join(texts, "\n\n"), nil
	}))
}

func (r *Reference) recipe(id string) (string, error) {
	recipe, err := r.Recipes.Get(id)
	if err != nil {
		return "", err
	}
	network, err := r.Recipes.Graph(recipe)
	return studio.Describe(recipe) + "\n\ntd_apply_recipe builds this, by default:\n" + graph.Digest(network), err
}

func (r *Reference) glsl(name string) (string, error) {
	text, unknown := article("glsl", name)
	recipe, err := r.Recipes.Get(name)
	if unknown == nil || err != nil {
		return text, unknown
	}
	build, err := r.Recipes.Compile(recipe, recipe.Variants()[0], studio.Placement{})
	for _, step := range build.Steps {
		if node, isShader := strings.CutSuffix(step.Node, ":shader"); isShader && step.Text != nil {
			text += fmt.Sprintf("# %s\n```glsl\n%s```\n", node[1:], *step.Text)
		}
	}
	if err == nil && text == "" {
		err = fmt.Errorf("the recipe %s has no shader", recipe.ID)
	}
	return text, err
}

func (r *Reference) commands(string) (string, error) {
	var lines []string
	for _, tool := range r.Catalogue.Tools() {
		if tool.Host() == touchdesigner.ID {
			lines = append(lines, "- "+tool.Name+": "+tool.Description)
		}
	}
	return "find_tools gives the arguments of those that the profile allows.\n" + strings.Join(lines, "\n"), nil
}

func prompts(string) (string, error) {
	var lines []string
	for _, prompt := range studio.Prompts {
		lines = append(lines, "# "+prompt.Name+"\n"+prompt.Description+"\n\n"+prompt.Text)
	}
	return strings.Join(lines, "\n\n"), nil
}

func contents(string) (string, error) {
	var text strings.Builder
	text.WriteString("# Learning TouchDesigner\nRead td-classes/TOP and td-classes/CHOP, then take the tutorials in order. Build a recipe and look inside it to see a pattern at work.\n" +
		"Each page is at " + scheme + "KIND/NAME, and td_get_docs reads it too.\n\n- operators: " + strings.Join(Families, " ") + ", or any type")
	for _, kind := range []string{"tutorials", "td-classes", "patterns", "techniques", "glsl", "cheatsheets", "python-api", "td-versions", "td-experimental"} {
		text.WriteString("\n- " + kind + ":")
		for _, a := range knowledge.OfKind(Articles(), kind) {
			text.WriteString(" " + a.ID)
		}
	}
	return text.String(), nil
}

// pythonCompatibility takes a class, a member, or both as Class.member.
func pythonCompatibility(name string) (string, error) {
	class, member, both := strings.Cut(strings.TrimSuffix(name, "()"), ".")
	if !both {
		member = class
	}
	var lines []string
	for _, a := range knowledge.OfKind(Articles(), "python-api") {
		isClass := strings.EqualFold(a.ID, class)
		// Every operator has the members of OP.
		isClass = isClass || both && a.ID == "OP" && slices.ContainsFunc(Families, func(family string) bool { return strings.HasSuffix(class, family) })
		if isClass && !both || class == "tdu" && a.ID == member {
			lines = append(lines, a.Markdown())
			continue
		}
		for line := range strings.Lines(a.Text) {
			if (isClass || !both) && (strings.Contains(line, "`"+member+"`") || strings.Contains(line, "`"+member+"(")) {
				lines = append(lines, a.ID+": "+strings.TrimSpace(strings.TrimPrefix(line, "- ")))
			}
		}
	}
	if len(lines) == 0 {
		return "", fmt.Errorf("this reference does not cover %.60q, which may still exist. %slearning/touchdesigner lists its classes", name, scheme)
	}
	general, err := article("cheatsheets", "python-releases")
	return strings.Join(slices.Concat(lines, []string{"", general}), "\n"), err
}
