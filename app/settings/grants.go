package settings

import (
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
