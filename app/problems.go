package app

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/plugins"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
)

// FileProblems says which stored files are damaged, and what in them has no effect.
func (a *App) FileProblems() []string {
	return slices.Concat(a.damagedFiles(), a.idleNames(), a.idleFolders())
}

func (a *App) damagedFiles() (problems []string) {
	for _, err := range []error{a.Settings.Problem(), a.Tokens.Problem()} {
		if err != nil {
			problems = append(problems, err.Error())
		}
	}
	return problems
}

// idleNames tells of keys and hosts that do not exist. A key such as _comment or $schema is meant so.
func (a *App) idleNames() (problems []string) {
	hosts, chosen := a.Hosts.Tools().IDs(), a.Settings.Get()
	for _, key := range a.Settings.UnknownKeys() {
		if !slices.Contains(hosts, key) && strings.IndexAny(key, "_$/#") != 0 {
			problems = append(problems, noEffect(a.Settings.Path(), key, "Patchbay has no such setting"))
		}
	}
	for _, key := range a.Tokens.UnknownKeys() {
		problems = append(problems, noEffect(a.Tokens.Path(), key, "a token's limit is its ceiling"))
	}
	for _, id := range slices.Sorted(maps.Keys(chosen.Hosts)) {
		if !slices.Contains(hosts, id) {
			problems = append(problems, noEffect(a.Settings.Path(), id, schema.Unknown("host", id, hosts)))
		}
	}
	return problems
}

// idleFolders can take long, as when a drive is asleep.
func (a *App) idleFolders() (problems []string) {
	for _, folder := range a.Settings.Get().AllowedFolders {
		if err := a.Settings.Fence().Bars(folder); err != nil {
			problems = append(problems, noEffect(a.Settings.Path(), folder, err))
		}
	}
	for _, folder := range a.Settings.Get().TrustedFolders {
		if err := tools.Trustable(folder, string(a.Home)); err != nil {
			problems = append(problems, noEffect(a.Settings.Path(), folder, err))
		}
	}
	return problems
}

func noEffect(file, name string, why any) string {
	return fmt.Sprintf("In %s, %.200q has no effect: %v.", filepath.Base(file), name, why)
}

// unmatchedSwitches tells of switched-off names that no tool or group has.
func (h *Hub) unmatchedSwitches() (problems []string) {
	disabled := h.Settings.Get().Disabled
	if len(disabled) == 0 {
		return nil
	}
	var names []string
	for _, tool := range h.Catalogue.Tools() {
		names = append(names, tools.Switched(tool.Name), tools.Switched(tool.GroupID()))
	}
	slices.Sort(names)
	for _, name := range disabled {
		if !slices.Contains(names, name) && !h.mayBePlugIn(name) {
			problems = append(problems, noEffect(h.Settings.Path(), name, schema.Unknown("tool or group", name, slices.Compact(slices.Clone(names)))))
		}
	}
	return problems
}

// mayBePlugIn allows for a plug-in's tools being known only while its host is open.
func (h *Hub) mayBePlugIn(name string) bool {
	return slices.ContainsFunc(h.Catalogue.Hosts(), func(host *tools.Host) bool {
		isOpen := slices.ContainsFunc(h.Registry.Infos(), func(info bridges.Info) bool { return info.Host == host.ID })
		return name == host.ID+"/"+plugins.Group || strings.HasPrefix(name, host.Prefix+"_") && !isOpen && plugins.AnyFor(string(h.Home), host)
	})
}
