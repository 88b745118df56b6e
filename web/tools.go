package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"patchbay/mcp/tools"
)

func init() {
	addPage(page{
		path: "/tools", title: "Tools", order: 220, icon: "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0 2 2 0 0 0-4 0M7 17a2 2 0 1 0 4 0 2 2 0 0 0-4 0",
		intro: "What assistants may do. A change applies at once, also to work under way.",
		view:  func(v *visit) (component, error) { return toolsView(v, v.hub.Settings.Get(), toolShelves(v)), nil },
		actions: map[string]action{
			"profile": func(v *visit) (string, error) {
				var profile tools.Profile
				if err := profile.UnmarshalText([]byte(v.FormValue("choice"))); err != nil {
					return "", err
				}
				return "The profile is now " + string(profile) + ".", v.hub.Settings.SetProfile(profile)
			},
			"listing": func(v *visit) (string, error) {
				var listing tools.Listing
				if err := listing.UnmarshalText([]byte(v.FormValue("choice"))); err != nil {
					return "", err
				}
				return "Saved. Some clients list tools again only when they restart.", v.hub.Settings.SetListing(listing)
			},
			"host": func(v *visit) (string, error) {
				return "", v.hub.Settings.EnableHost(v.hub.Hosts.Tools(), v.FormValue("id"), v.switchedOn())
			},
			"switch": func(v *visit) (string, error) {
				return "", v.hub.Settings.EnableTools(v.hub.Catalogue.Tools(), v.FormValue("name"), v.switchedOn())
			},
		},
	})
}

// toolShelf holds the tools of one host, or those for none.
type toolShelf struct {
	host, title string
	on          bool
	groups      []*toolGroup
}

type toolGroup struct {
	id, title     string
	on, essential bool
	tools         []toolLine
}

type toolLine struct {
	*tools.Tool
	on bool
	// gated says why assistants cannot use it now.
	gated error
}

func toolShelves(v *visit) []*toolShelf {
	policy := v.hub.Catalogue.Policy()
	enabled, words := policy.Hosts, strings.Fields(strings.ToLower(v.QueryParam("q")))
	var shelves []*toolShelf
	for _, host := range v.hub.Hosts {
		shelves = append(shelves, &toolShelf{host: host.ID, title: host.Title, on: slices.Contains(enabled, host.ID)})
	}
	shelves = append(shelves, &toolShelf{title: "For every app", on: true})
	groups := map[string]*toolGroup{}
	for _, tool := range v.hub.Catalogue.Tools() {
		text := strings.ToLower(strings.Join([]string{tool.Name, tool.GroupID(), tool.Description, tool.Keywords}, " "))
		shelf := slices.IndexFunc(shelves, func(shelf *toolShelf) bool { return shelf.host == tool.Host() })
		if shelf < 0 || slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			continue
		}
		group := groups[tool.GroupID()]
		if group == nil {
			title := capitalised(strings.ReplaceAll(cmp.Or(tool.Group, "other"), "_", " "))
			group = &toolGroup{id: tool.GroupID(), title: title, on: !policy.Disables(tool.GroupID()), essential: tool.Essential()}
			groups[group.id], shelves[shelf].groups = group, append(shelves[shelf].groups, group)
		}
		group.tools = append(group.tools, toolLine{tool, !policy.Disables(tool.Name), v.hub.Catalogue.Gate(tool, tools.Caller{})})
	}
	return slices.DeleteFunc(shelves, func(shelf *toolShelf) bool { return len(words) > 0 && shelf.groups == nil })
}

func usableTools(groups ...*toolGroup) string {
	usable, all := 0, 0
	for _, group := range groups {
		for _, tool := range group.tools {
			all++
			if tool.gated == nil {
				usable++
			}
		}
	}
	switch usable {
	case all:
		return count(all, "tool")
	case 0:
		return count(all, "tool") + ", off"
	}
	return fmt.Sprintf("%d of %s usable", usable, count(all, "tool"))
}

// whyGated words the artist's own switches for the artist. Other reasons are as the model is told them.
func whyGated(shelf *toolShelf, group *toolGroup, tool toolLine, profile tools.Profile) string {
	switch {
	case tool.gated == nil:
		return ""
	case !tool.on:
		return "Switched off."
	case !group.on:
		return "Its group is switched off."
	case !shelf.on:
		return shelf.title + " is switched off, or was not found."
	case tool.Effect == tools.RunsCode && profile != tools.RawPython:
		return "Needs the raw-python profile."
	case tool.Effect != tools.Reads && profile == tools.ReadOnly:
		return "Needs the safe profile."
	}
	return sentence(tool.gated.Error())
}
