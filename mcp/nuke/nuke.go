// Package nuke declares Nuke's tools, resources and prompts.
package nuke

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"patchbay/bridges"
	"patchbay/mcp/graph"
	"patchbay/mcp/history/historytools"
	"patchbay/mcp/tools"
)

const instructions = "Nuke: read the script digest first. Name nodes in snake_case for their job; flow down, B pipe straight (Merge: 0=B, 1=A). " +
	"Never guess a knob. Ask before changing colour management. find_tools has keyers, tracking, 3D, deep, audits and save. Log corrections."

// ID is what Nuke's bridge greets with.
const ID = "nuke"

// Host is Nuke, as the catalogue knows it.
var Host = &tools.Host{
	ID: ID, Title: "Nuke", Prefix: "nuke", Extension: ".nk",
	Graph: graph.Style{
		Downward: true, Width: 80, Height: 18, Along: 54, Across: 40,
		Taller: []string{"Read", "Constant", "CheckerBoard2", "ColorBars", "ColorWheel", "PostageStamp"}, TallHeight: 78,
	},
	OverviewTool: "nuke_get_script_info", LaunchTool: "nuke_launch_headless", SavedEvent: "script_saved",
	Preview: previewView, Switches: switches,
}

// Options are what the headless tools need.
type Options struct {
	Supervisor *bridges.Supervisor
	Bridge     bridges.Source
	// Home is Patchbay's state folder.
	Home string
	// Copies returns the installed Nukes, newest first.
	Copies func() []Copy
}

// Copy is an installed Nuke.
type Copy struct{ Version, Executable string }

// Toolset returns everything that Patchbay offers for Nuke.
func Toolset(options Options) tools.Toolset {
	return tools.Toolset{
		Host:         Host,
		Instructions: func() string { return instructions },
		Tools: slices.Concat(
			inspectTools, editTools, arrangeTools, scriptTools, compTools, footageTools, renderTools,
			trackingTools, sceneTools, deepTools, learningTools, guideTools, options.headlessTools(),
			historytools.Checkpoints(Host, "Nuke script"),
		),
		Resources: resources,
		Prompts:   prompts,
	}
}

// needs gates a tool by edition and version, unless the live Nuke reports that it can make the class.
func needs(class string, nukeX bool, version int) func(bridges.Info) error {
	return func(info bridges.Info) error {
		major, _, _ := strings.Cut(info.Version, ".")
		number, _ := strconv.Atoi(major)
		switch {
		case info.Can("class:" + class):
		case number < version:
			return fmt.Errorf("it needs Nuke %d or later, and this is %s", version, info.Version)
		case nukeX && info.Edition != "NukeX" && info.Edition != "Studio":
			return fmt.Errorf("it needs NukeX or Nuke Studio, and this is %s", info.Edition)
		}
		return nil
	}
}

func needsNukeX(class string) func(bridges.Info) error { return needs(class, true, 0) }
