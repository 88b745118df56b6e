package tools

import (
	"fmt"
	"slices"
	"strings"
)

// A Deed is something that a call can have a host do: a method of its bridge, by name, or one of those below.
type Deed string

// ShowGraph is handing a network's nodes to the caller, or to a note. Reading one for a layout is not.
const ShowGraph Deed = "show graph"

// Op is an operation in a batch.
func Op(name string) Deed { return Deed("op " + name) }

// PreviewOf is a preview of a subject that the host has a word for.
func PreviewOf(subject string) Deed { return Deed("preview " + subject) }

// Switches says, by a tool's name, which deeds stop when the artist switches it off, whichever call asks for them.
// Tools that list the same deed can each still do it while they are on.
type Switches map[string][]Deed

// Switched is what Policy.Disabled holds for a tool's name or a group's id, however it was typed.
func Switched(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Disables reports whether a tool's name or a group's id is switched off.
func (p Policy) Disables(name string) bool { return slices.Contains(p.Disabled, Switched(name)) }

func (p Policy) disablesTool(tool *Tool) bool {
	return len(p.Disabled) > 0 && (p.Disables(tool.Name) || p.Disables(tool.GroupID()))
}

// SwitchedOff says which of the named tools is off, by its own switch or its group's, if one is.
func (c *Catalogue) SwitchedOff(names ...string) error { return c.switchedOff(c.Policy(), names) }

func (c *Catalogue) switchedOff(policy Policy, names []string) error {
	for _, name := range names {
		if tool, err := c.Tool(name); err == nil && policy.disablesTool(tool) {
			return fmt.Errorf("this does what %s does, which is switched off. The artist can enable it on the Tools page of Patchbay's panel", name)
		}
	}
	return nil
}

// May refuses deeds in the call's host that belong to a tool that is switched off. Methods, operations
// and previews are checked on their way to the host, so handlers ask only about other deeds.
func (c *Call) May(deeds ...Deed) error {
	host := c.Host()
	if host == nil || c.byArtist {
		return nil
	}
	var owners []string
	for name, owned := range host.Switches {
		if slices.ContainsFunc(owned, func(deed Deed) bool {
			return slices.Contains(deeds, deed) && !slices.Contains(host.Switches[c.tool.Name], deed)
		}) {
			owners = append(owners, name)
		}
	}
	if owners == nil {
		return nil
	}
	slices.Sort(owners)
	if err := c.catalogue.SwitchedOff(owners...); err != nil {
		return Refuse(err)
	}
	c.RelyOn(strings.Join(owners, " "), func(now Policy) error { return c.catalogue.switchedOff(now, owners) })
	return nil
}

// maySend is May for one request to the bridge, whose parameters may list further deeds.
func (c *Call) maySend(method string, params any) error {
	deeds := []Deed{Deed(method)}
	if listing, ok := params.(interface{ Deeds() []Deed }); ok {
		deeds = append(deeds, listing.Deeds()...)
	}
	return c.May(deeds...)
}
