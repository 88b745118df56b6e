package tools

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// OutputFolder is where files go when a call names no folder.
func (c *Call) OutputFolder() string { return filepath.Join(c.catalogue.options.Home, "output") }

// startFolder is the document's, or else the output folder.
func (c *Call) startFolder() string {
	if document := c.Instance().Document; filepath.IsAbs(document) {
		return filepath.Dir(document)
	}
	return c.OutputFolder()
}

func (c *Call) wholePath(path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		userHome, _ := os.UserHomeDir()
		return filepath.Join(userHome, rest)
	} else if !filepath.IsAbs(path) {
		return filepath.Join(c.startFolder(), path)
	}
	return filepath.Clean(path)
}

// Writable resolves a path and returns it if tools may write there. The same rule
// covers uploads. A relative path starts in the document's folder, or else the output folder.
func (c *Call) Writable(path string) (string, error) {
	if strings.TrimSpace(path) == "" {
		return "", errors.New("the path is empty")
	}
	resolved, err := resolveLinks(c.wholePath(path))
	if err != nil {
		return "", err
	}
	if inside(resolved, c.OutputFolder()) != "" {
		return resolved, nil
	}
	if err := c.catalogue.Fence().protects(resolved); err != nil {
		return "", err
	}
	// A scene saved in the home folder must not open up the dot-files and settings beside it.
	for _, folder := range append(c.Instance().EarlierFolders, c.startFolder()) {
		if rest := inside(resolved, folder); rest != "" && !holdsSettings(rest) {
			return resolved, nil
		}
	}
	now := c.catalogue.Policy()
	if !now.allowsPath(resolved) {
		wayIn := ""
		if !isPrivate(resolved) {
			if c.permitsPath(resolved) {
				return resolved, nil
			}
			if c.lackFolder(resolved); c.lookingAhead {
				return resolved, nil
			}
			wayIn = ". The artist can add to allowed_folders"
		}
		usable := slices.Concat([]string{c.startFolder(), c.OutputFolder()}, now.AllowedFolders)
		slices.Sort(usable)
		return "", fmt.Errorf("%s is outside the folders that tools may use: %s (hidden and settings folders excepted)%s",
			resolved, strings.Join(slices.Compact(usable), ", "), wayIn)
	}
	c.RelyOn("folder "+filepath.Dir(resolved), func(now Policy) error {
		if now.allowsPath(resolved) {
			return nil
		}
		return fmt.Errorf("its files in %s are no longer in an allowed folder", filepath.Dir(resolved))
	})
	return resolved, nil
}

func (p Policy) allowsPath(resolved string) bool {
	return !isPrivate(resolved) && slices.ContainsFunc(p.AllowedFolders, func(folder string) bool { return inside(resolved, folder) != "" })
}

// Fence is the folders that tools never use, whatever the artist allows.
type Fence struct {
	// Home is Patchbay's, of which only the output folder is open. Startup folders hold code that hosts run at launch.
	Home    string
	Startup []string
}

// Fence includes the start-up folders that open hosts have named.
func (c *Catalogue) Fence() Fence {
	fence := Fence{Home: c.options.Home}
	if c.options.StartupFolders != nil {
		fence.Startup = c.options.StartupFolders()
	}
	for _, info := range c.options.Registry.Infos() {
		fence.Startup = append(fence.Startup, info.StartupFolders...)
	}
	return fence
}

// Bars says why allowing a folder would give tools nothing, by the rules that Writable enforces.
func (f Fence) Bars(folder string) error {
	if !filepath.IsAbs(folder) {
		userHome, _ := os.UserHomeDir()
		return fmt.Errorf("give the folder's whole path, as in %s", filepath.Join(userHome, "Projects"))
	}
	resolved, err := resolveLinks(filepath.Clean(folder))
	if err != nil || inside(resolved, filepath.Join(f.Home, "output")) != "" {
		return err
	}
	if err := f.protects(resolved); err != nil {
		return err
	}
	if isPrivate(resolved) {
		return fmt.Errorf("%s is a hidden or settings folder, or is in one, and tools never use those", resolved)
	}
	return nil
}

func (f Fence) protects(resolved string) error {
	holds := func(folder string) bool { return inside(resolved, folder) != "" }
	if holds(f.Home) || slices.ContainsFunc(f.Startup, holds) {
		return fmt.Errorf("%s is in a folder of settings or start-up code, which tools never use", resolved)
	}
	return nil
}

// isPrivate judges a whole path. Where the user's home folder itself lies does not count.
func isPrivate(resolved string) bool {
	if !holdsSettings(resolved) {
		return false
	}
	userHome, _ := os.UserHomeDir()
	return holdsSettings(cmp.Or(inside(resolved, userHome), resolved))
}

func holdsSettings(path string) bool {
	lower := "/" + strings.ToLower(filepath.ToSlash(path)) + "/"
	return path != "." && slices.ContainsFunc(
		[]string{"/.", "/appdata/", "/library/application support/", "/library/launchagents/", "/library/preferences/"},
		func(settings string) bool { return strings.Contains(lower, settings) })
}

// inside returns a resolved path relative to a folder, or "" if it lies elsewhere.
// Existing folders are compared by identity, since some file systems ignore case.
func inside(resolved, folder string) string {
	folder, err := resolveLinks(filepath.Clean(folder))
	if err != nil || !filepath.IsAbs(folder) {
		return ""
	}
	want, _ := os.Stat(folder)
	for ancestor := resolved; ; ancestor = filepath.Dir(ancestor) {
		if found, err := os.Stat(ancestor); ancestor == folder || err == nil && want != nil && os.SameFile(found, want) {
			relative, _ := filepath.Rel(ancestor, resolved)
			return relative
		}
		if ancestor == filepath.Dir(ancestor) {
			return ""
		}
	}
}

// resolveLinks follows the links in as much of a path as exists.
func resolveLinks(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", fmt.Errorf("%s is a link to something that does not exist", path)
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
