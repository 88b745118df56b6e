package tools

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"patchbay/mcp/schema"
)

// Markdown is the reference for every tool, resource and prompt.
func (c *Catalogue) Markdown() string {
	var page strings.Builder
	page.WriteString(`# Tools

Generated from the tools' declarations by ` + "`go test ./app -run Catalogue -update`" + `.

A tool's first mark is the lowest profile that allows it. *Everyday* tools are in the compact list; ` + "`find_tools`" + ` finds the others. A host's tools also take ` + "`instance`" + `, which is needed only when several are open. Tools marked *confirm* only describe what they would do until they get ` + "`confirm: true`" + `. Arguments in bold are required.
`)
	var hosts []string
	tools := map[string][]*Tool{}
	for _, tool := range c.Tools() {
		host := "Any host"
		if tool.host != nil {
			host = tool.host.Title
		}
		if tools[host] == nil {
			hosts = append(hosts, host)
		}
		tools[host] = append(tools[host], tool)
	}
	for _, host := range hosts {
		fmt.Fprintf(&page, "\n## %s\n\n| Tool | Group | Marks | Does | Arguments |\n|---|---|---|---|---|\n", host)
		slices.SortStableFunc(tools[host], func(a, b *Tool) int { return cmp.Compare(a.Group, b.Group) })
		for _, tool := range tools[host] {
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", tool.Name, tool.Group, traits(tool),
				inCell.Replace(tool.Description), strings.Join(describeArguments(tool.Handler.Schema(), ""), "<br>"))
		}
	}
	var others strings.Builder
	for _, toolset := range c.toolsets {
		for _, resource := range toolset.Resources {
			fmt.Fprintf(&others, "- `%s`: %s\n", resource.URI, resource.Description)
		}
		for _, prompt := range toolset.Prompts {
			fmt.Fprintf(&others, "- Prompt `%s`: %s\n", prompt.Name, prompt.Description)
		}
	}
	if others.Len() > 0 {
		page.WriteString("\n## Resources and prompts\n\n" + others.String())
	}
	return page.String()
}

var inCell = strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;")

func traits(tool *Tool) string {
	traits := []string{string(tool.Effect.profile())}
	if tool.Grant != "" {
		traits[0] += " or " + string(tool.Grant)
	}
	for trait, applies := range map[string]bool{"everyday": tool.Everyday, "confirm": tool.Effect == Destroys, "online": tool.Online} {
		if applies {
			traits = append(traits, trait)
		}
	}
	slices.Sort(traits[1:])
	return strings.Join(traits, ", ")
}

func describeArguments(object *schema.Schema, prefix string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(object.Properties)) {
		property := object.Properties[name]
		item, label, kind := property, "`"+prefix+name+"`", property.Type
		if property.Items != nil {
			item, kind = property.Items, "list of "+property.Items.Type
		}
		if slices.Contains(object.Required, name) {
			label = "**" + label + "**"
		}
		if item.Enum != nil {
			kind += ": " + strings.Join(item.Enum, ", ")
		}
		if property.Default != nil {
			value, _ := json.Marshal(property.Default)
			kind += fmt.Sprintf("; default %s", value)
		}
		lines = append(lines, inCell.Replace(strings.TrimSpace(fmt.Sprintf("%s (%s) %s", label, kind, property.Description))))
		lines = append(lines, describeArguments(item, prefix+name+".")...)
	}
	return lines
}
