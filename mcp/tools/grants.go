package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/bridges"
)

// GrantsOf names the standing grants that would admit some needs.
func GrantsOf(needs []bridges.Need) string {
	var names []string
	for _, need := range needs {
		name := string(need.Grant)
		if need.Folder != "" {
			name = need.Folder + " in " + name
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return english.WordSeries(names, "and")
}

// sentProfile is the one that the bridge enforces. Code that the artist reads first goes as safe, to be refused there.
func (c *Call) sentProfile() Profile {
	switch profile := c.Profile(); {
	case c.codeAllowed && c.tool.Grant == "" && profile != ReadOnly:
		return RawPython
	case profile == RawPython && c.policy.AskBeforePython:
		return Safe
	default:
		return profile
	}
}

// grants are those that the call has now.
func (c *Call) grants() []bridges.Grant {
	if c.Profile() == ReadOnly {
		return nil
	}
	policy := c.catalogue.Policy()
	grants := slices.Clone(policy.Grants)
	if len(policy.TrustedFolders) > 0 {
		grants = append(grants, bridges.TrustedFolders)
	}
	if c.codeAllowed && c.tool.Grant != "" {
		grants = append(grants, c.tool.Grant)
	}
	return grants
}

// permitKeys are those of what the artist has allowed for this call.
func (c *Call) permitKeys() (keys []string) {
	if c.Profile() != ReadOnly {
		for _, need := range c.consent.permitted() {
			keys = append(keys, need.Key)
		}
	}
	return keys
}

// noteNeeds keeps what a bridge says that a request lacked, with the code that it was sent.
func (c *Call) noteNeeds(needs []bridges.Need, params any) {
	for _, need := range needs {
		if need.InParams {
			sent, _ := Convert[map[string]any](params)
			need.Shown = excerptsOf(sent)
		}
		if need.Grant == bridges.TrustedFolders && Trustable(need.Folder, c.catalogue.options.Home) != nil {
			need.Grant, need.Folder = "", ""
		}
		c.consent.lack(need)
	}
}

// Show adds code that only the hub can find out to the needs that the call has just been refused for.
func (c *Call) Show(code []bridges.Excerpt) {
	needs := c.consent.takeUnmet()
	for i := range needs {
		needs[i].Shown = code
	}
	c.consent.lack(needs...)
}

// lackFolder notes that a resolved path is in none of the allowed folders.
func (c *Call) lackFolder(path string) {
	folder := filepath.Dir(path)
	if found, err := os.Stat(path); err == nil && found.IsDir() {
		folder = path
	}
	if c.lookingAhead && c.consent.lacksFolder(folder) {
		return // One need stands for all of a render's frames.
	}
	need := bridges.Need{Grant: bridges.AllowedFolders, Folder: folder, What: "Using the folder " + folder, Key: keyOf(path, stampOf(path))}
	if stampOf(path) != "" {
		need.What += ", where " + filepath.Base(path) + " exists already,"
	}
	c.consent.lack(need)
	c.consent.mu.Lock()
	defer c.consent.mu.Unlock()
	c.consent.targets[need.Key] = path
}

func (s *consent) lacksFolder(folder string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.unmet, func(need bridges.Need) bool { return need.Folder == folder })
}

// stampOf is empty if there is no such file, and changes with it.
func stampOf(path string) string {
	found, err := os.Stat(path)
	if err != nil || found.IsDir() {
		return ""
	}
	return fmt.Sprint(found.Size(), found.ModTime().UnixNano())
}

// permit keeps the artist's yes, except for a file that has changed since they were shown it.
func (s *consent) permit(needs []bridges.Need) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, need := range needs {
		if path, isFolder := s.targets[need.Key]; !isFolder || need.Key == keyOf(path, stampOf(path)) {
			s.permits = append(s.permits, need)
		}
	}
}

// permitsPath reports whether the artist has allowed a resolved path's folder for this call alone.
func (c *Call) permitsPath(path string) bool {
	return slices.ContainsFunc(c.consent.permitted(), func(need bridges.Need) bool {
		return need.Grant == bridges.AllowedFolders && inside(path, need.Folder) != ""
	})
}

// Trusted reports whether a path really lies in a trusted folder, whatever links lead to it.
func (c *Call) Trusted(path string) bool {
	resolved, err := resolveLinks(filepath.Clean(path))
	return err == nil && filepath.IsAbs(path) && slices.ContainsFunc(c.catalogue.Policy().TrustedFolders, func(folder string) bool {
		return inside(resolved, folder) != "" && Trustable(folder, c.catalogue.options.Home) == nil
	})
}

// relyOnTrust is Trusted for a bridge, whose work stops if that ends.
func (c *Call) relyOnTrust(path string) bool {
	if !c.Trusted(path) {
		return false
	}
	c.RelyOn("trusted "+path, func(now Policy) error {
		if c.Trusted(path) || c.runsCodeUnasked(now) {
			return nil
		}
		return fmt.Errorf("%s is no longer in a trusted folder", path)
	})
	return true
}

// RefuseTrusted is for tools that write files which may hold code. Call it before Writable, which offers a way in.
func (c *Call) RefuseTrusted(path string) error {
	if path = c.wholePath(path); c.Trusted(path) {
		return Refuse(fmt.Errorf("%s is in a trusted folder, and no tool puts files that may hold code there. Choose another folder", path))
	}
	return nil
}

// wholeDrive matches where macOS and Linux desktops mount drives, and where they keep other people's homes.
var wholeDrive = regexp.MustCompile(`^(/Volumes(/[^/]+)?|(/run)?/media(/[^/]+){0,2}|/mnt(/[a-z])?|(/home|(\w:)?/Users)(/[^/]+)?)$`)

// Trustable says why code from a folder must never run unasked. home is Patchbay's.
func Trustable(folder, home string) error {
	resolved, err := resolveLinks(filepath.Clean(folder))
	if err != nil || !filepath.IsAbs(folder) {
		return fmt.Errorf("%s is not a folder's whole path", folder)
	}
	holds := func(other string) bool {
		other, err := resolveLinks(filepath.Clean(other))
		return err == nil && inside(other, resolved) != ""
	}
	overlaps := func(other string) bool { return holds(other) || inside(resolved, other) != "" }
	userHome, _ := os.UserHomeDir()
	switch {
	case resolved == filepath.Dir(resolved) || wholeDrive.MatchString(filepath.ToSlash(resolved)) || holds(userHome):
		return fmt.Errorf("%s is a whole home folder or drive, which cannot be trusted. Choose a project's folder", folder)
	case overlaps(home):
		return fmt.Errorf("%s cannot be trusted, since Patchbay keeps its own files and what assistants make there", folder)
	case slices.ContainsFunc(downloadFolders(userHome), overlaps) || holds(os.TempDir()):
		return fmt.Errorf("%s cannot be trusted, since downloads and temporary files land there", folder)
	case inside(resolved, os.TempDir()) != "" && othersCanWrite(resolved):
		return fmt.Errorf("%s cannot be trusted, since it is in the temporary folder and other users can write to it", folder)
	}
	return nil
}

// othersCanWrite is false on Windows, whose folders have no such modes.
func othersCanWrite(folder string) bool {
	found, err := os.Stat(folder)
	return err == nil && runtime.GOOS != "windows" && found.Mode().Perm()&0o022 != 0
}

var namedDownloads = regexp.MustCompile(`(?m)^XDG_DOWNLOAD_DIR="(.*)"`)

// downloadFolders includes the one that a Linux desktop has named in the user's language.
func downloadFolders(userHome string) []string {
	folders := []string{filepath.Join(userHome, "Downloads")}
	config, _ := os.UserConfigDir()
	text, _ := os.ReadFile(filepath.Join(config, "user-dirs.dirs"))
	if found := namedDownloads.FindSubmatch(text); found != nil {
		if named := filepath.Clean(strings.Replace(string(found[1]), "$HOME", userHome, 1)); named != userHome {
			folders = append(folders, named)
		}
	}
	return folders
}
