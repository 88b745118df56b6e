package app

import (
	"slices"
	"testing"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

// A renamed tool, method or operation would otherwise open a way round a switch in silence.
func TestSwitchesNameWhatExists(t *testing.T) {
	catalogue := startEmptyHub(t).Catalogue
	exists := func(name string) {
		if _, err := catalogue.Tool(name); err != nil {
			t.Error(err)
		}
	}
	for _, toolset := range catalogue.Toolsets() {
		for _, resource := range toolset.Resources {
			for _, name := range resource.Tools {
				exists(name)
			}
		}
	}
	for _, host := range catalogue.Hosts() {
		known := []tools.Deed{tools.ShowGraph, tools.PreviewOf("camera"), tools.PreviewOf("overview")}
		for _, declared := range bridges.Signatures() {
			if declared.Host == host.ID && declared.IsOperation {
				known = append(known, tools.Op(declared.Name))
			} else if declared.Host == host.ID || declared.Host == "" {
				known = append(known, tools.Deed(declared.Name))
			}
		}
		for name, deeds := range host.Switches {
			exists(name)
			for _, deed := range deeds {
				if !slices.Contains(known, deed) {
					t.Errorf("%s has no %q", host.Title, deed)
				}
			}
		}
	}
}
