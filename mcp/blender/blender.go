// Package blender declares Blender's tools.
package blender

import (
	"slices"

	"patchbay/assets"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// ID is what Blender's bridge greets with.
const ID = "blender"

// Host is Blender, as the catalogue knows it.
var Host = &tools.Host{
	ID: ID, Title: "Blender", Prefix: "blender",
	Graph:        graph.Style{YUp: true, Width: 160, Height: 220, Along: 80, Across: 40},
	OverviewTool: "blender_get_scene_info", LaunchTool: "blender_launch_headless", SavedEvent: "file_saved", Preview: preview,
	Switches:  switches,
	Extension: ".blend", Noun: "object", StepWords: stepWords,
	AwaitRehearsal: awaitRehearsal,
}

// Options are what the tools need from the hub.
type Options struct {
	// Scratch is a folder for unpacked archives. A sandboxed Blender must be able to read it.
	Scratch  string
	Assets   *assets.Library
	Headless *Headless
	Editor
}

const instructions = "Blender: Z is up, lengths are metres, angles are radians. Look at the result after editing. " +
	"find_tools has import, export, save, render, undo and close-ups. With no Blender open, call blender_launch_headless."

// Toolset returns everything that Patchbay offers for Blender.
func Toolset(options Options) tools.Toolset {
	return tools.Toolset{
		Host:         Host,
		Instructions: func() string { return instructions },
		Tools: slices.Concat(
			sceneTools, options.objectTools(), options.editingTools(), options.nodeTools(), options.importTools(), options.codeTools(),
			viewportTools, new(workCameras).tools(), renderTools, fileTools, historyTools(), options.Headless.tools(),
		),
	}
}
