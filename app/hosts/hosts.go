// Package hosts is the one list of applications that Patchbay works in. Each is one declaration, in a file of its own.
package hosts

import (
	"context"
	"slices"

	"patchbay/app/notices"
	"patchbay/app/recipes"
	"patchbay/app/settings"
	"patchbay/app/watch"
	"patchbay/assets"
	"patchbay/bridges"
	"patchbay/installer"
	"patchbay/mcp/history"
	"patchbay/mcp/lookup"
	"patchbay/mcp/notes"
	"patchbay/mcp/selftest"
	"patchbay/mcp/tools"
	"patchbay/mcp/vault"
)

// All is every host, in the order that they are shown.
var All = List{Blender, Nuke, TouchDesigner}

// Host is all that Patchbay knows of one application. Shared code names none, and reads these instead.
type Host struct {
	*tools.Host
	// Installer finds it, and holds its bridge.
	Installer installer.Host
	// Simulator, if set, stands in for a host that costs money to try.
	Simulator *bridges.Source
	// Selftest is what `doctor --selftest` runs against an instance.
	Selftest selftest.Suite
	// ReleasedCheckpoints, if set, finds those that version 1 kept in a home, for the history to take in.
	ReleasedCheckpoints func(home string) []history.Released
	// Open builds its parts while the hub starts. It must be quick: clients are waiting.
	Open func(Services) Parts

	// Emblem marks it in the panel, with a drawing of our own and not its maker's logo.
	Emblem Emblem
	// FirstPrompt is what the panel suggests asking an assistant.
	FirstPrompt string
	// HeadlessAdvice stands beside the button that runs its LaunchTool.
	HeadlessAdvice string
}

// Emblem is the path data of a stroked drawing, 24 units square, and one of the style sheet's colours: orange, yellow or teal.
type Emblem struct{ Path, Colour string }

// Services are what the hub lends to a host's parts.
type Services struct {
	// Machine.Home is Patchbay's folder.
	Machine    installer.Machine
	Settings   settings.File
	Catalogue  *tools.Catalogue
	Registry   *bridges.Registry
	Supervisor *bridges.Supervisor
	Assets     *assets.Library
	Notes      *notes.Memory
	Knowledge  *lookup.Base
	Notices    *notices.Board
	// Conditions tells of changes to the settings and the instances.
	Conditions *watch.Signal
}

// Parts are what a host adds to a running hub.
type Parts struct {
	Toolsets []tools.Toolset
	// Vault is what it adds to the recipe and network notes that any host with a graph has.
	Vault vault.Host
	// Gallery, if set, puts its recipes in the panel.
	Gallery *recipes.Library
	// Run, if set, is its background work. It returns once ctx has ended, or sooner.
	Run func(ctx context.Context)
	// Knowledge is what search_knowledge finds about it.
	Knowledge lookup.Source
}

// List is several hosts.
type List []Host

// Tools returns them as the catalogue knows them.
func (l List) Tools() (all tools.Hosts) {
	for _, host := range l {
		all = append(all, host.Host)
	}
	return all
}

// Installers returns them as the set-up knows them.
func (l List) Installers() (all []installer.Host) {
	for _, host := range l {
		all = append(all, host.Installer)
	}
	return all
}

// Named finds a host by id, in any case. For an unknown one it returns a blank declaration under that id, and an error.
func (l List) Named(id string) (Host, error) {
	found, err := l.Tools().Named(id)
	if err != nil {
		return Host{Host: &tools.Host{ID: id, Title: id}}, err
	}
	return l[slices.IndexFunc(l, func(host Host) bool { return host.Host == found })], nil
}

// Simulated returns the ids of those that have a simulator.
func (l List) Simulated() (ids []string) {
	for _, host := range l {
		if host.Simulator != nil {
			ids = append(ids, host.ID)
		}
	}
	return ids
}

// OpenHistory returns the store of their documents' steps and copies.
func (l List) OpenHistory(home string, onChange func()) *history.Store {
	return history.Open(history.Options{
		Home: home, OnChange: onChange,
		FileKey: func(id, path string) string {
			if host, _ := l.Named(id); host.FileKey != nil {
				return host.FileKey(path)
			}
			return path
		},
		Released: func() (all []history.Released) {
			for _, host := range l {
				if host.ReleasedCheckpoints != nil {
					all = append(all, host.ReleasedCheckpoints(home)...)
				}
			}
			return all
		},
	})
}

// InstanceTitle names an instance for the artist, by its host's title and its version.
func (l List) InstanceTitle(info bridges.Info) string {
	host, _ := l.Named(info.Host)
	return host.Title + " " + info.Version
}
