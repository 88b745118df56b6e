package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/mcp/tools"
)

// SetProfile changes how much every assistant may do.
func (f File) SetProfile(profile tools.Profile) error {
	return f.Set(func(settings *Settings) { settings.Profile = profile })
}

// SetListing changes which tools clients see in their list.
func (f File) SetListing(listing tools.Listing) error {
	return f.Set(func(settings *Settings) { settings.Listing = listing })
}

// SetAskBeforePython says whether code waits for the artist's approval.
func (f File) SetAskBeforePython(ask bool) error {
	return f.Set(func(settings *Settings) { settings.AskBeforePython = ask })
}

// EnableHost switches all of a host's tools on or off.
func (f File) EnableHost(all tools.Hosts, id string, on bool) error {
	host, err := all.Named(id)
	if err != nil {
		return err
	}
	return f.Set(func(settings *Settings) { settings.switchHost(host.ID, on) })
}

// EnableTools switches a tool, by name, or a group, by id, on or off.
func (f File) EnableTools(all []*tools.Tool, name string, on bool) error {
	if !slices.ContainsFunc(all, func(tool *tools.Tool) bool {
		return (tool.Name == name || tool.GroupID() == name) && (on || !tool.Essential())
	}) {
		return fmt.Errorf("there is no tool or group %.64q that can be switched", name)
	}
	return f.Set(func(settings *Settings) { settings.Disabled = withMember(settings.Disabled, tools.Switched(name), !on) })
}

// AllowFolder lets tools write to a folder and upload from it.
func (f File) AllowFolder(typed string) error {
	folder := TypedPath(typed)
	if err := f.Fence().Bars(folder); err != nil {
		return err
	}
	if found, err := os.Stat(folder); err != nil || !found.IsDir() {
		return fmt.Errorf("there is no folder at %s", folder)
	}
	return f.Set(func(settings *Settings) { settings.AllowedFolders = withMember(settings.AllowedFolders, folder, true) })
}

// ForgetFolder undoes AllowFolder.
func (f File) ForgetFolder(folder string) error {
	return f.Set(func(settings *Settings) { settings.AllowedFolders = withMember(settings.AllowedFolders, folder, false) })
}

// TypedPath reads a path as people paste it: with ~, or in the quotes that file managers add.
func TypedPath(typed string) string {
	path := strings.TrimSpace(typed)
	if last := len(path) - 1; last > 0 && path[0] == path[last] && strings.ContainsAny(path[:1], `"'`) {
		path = path[1:last]
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		return filepath.Join(userHome(), rest)
	}
	if path == "" {
		return ""
	}
	return filepath.Clean(path)
}

func withMember(list []string, member string, present bool) []string {
	list = slices.DeleteFunc(list, func(other string) bool { return other == member })
	if present {
		list = append(list, member)
	}
	return list
}

// userHome is known, or Patchbay would not have started.
func userHome() string {
	home, _ := os.UserHomeDir()
	return home
}
