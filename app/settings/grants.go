package settings

import (
	"fmt"
	"maps"
	"slices"

	"patchbay/bridges"
)

func (s *Settings) switches() map[bridges.Grant]*bool {
	return map[bridges.Grant]*bool{bridges.InstalledTools: &s.InstalledTools, bridges.CustomShaders: &s.CustomShaders, bridges.CaptureDevices: &s.CaptureDevices}
}

// Grants returns the standing grants that are on, other than the two lists of folders.
func (s Settings) Grants() []bridges.Grant {
	on := s.switches()
	maps.DeleteFunc(on, func(_ bridges.Grant, on *bool) bool { return !*on })
	return slices.Sorted(maps.Keys(on))
}

// SetGrant gives or revokes a standing grant. The folder, for the two lists of folders, is taken as it is.
func (f File) SetGrant(grant bridges.Grant, folder string, on bool) error {
	return f.Update(func(s *Settings) error {
		list := map[bridges.Grant]*[]string{bridges.AllowedFolders: &s.AllowedFolders, bridges.TrustedFolders: &s.TrustedFolders}[grant]
		switch flag := s.switches()[grant]; {
		case flag != nil:
			*flag = on
		case list == nil:
			return fmt.Errorf("there is no grant %.40q", grant)
		case !on && !slices.Contains(*list, folder):
			return fmt.Errorf("%s is not in %s", folder, grant)
		default:
			*list = withMember(*list, folder, on)
		}
		return nil
	})
}
