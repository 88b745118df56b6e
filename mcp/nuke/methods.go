package nuke

import (
	"encoding/json"

	"patchbay/mcp/edit"
	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// The bridge's methods, other than those that a tool only forwards.
var (
	// ScriptInfo reads the open script's settings, and fetches no node.
	ScriptInfo = tools.NewMethod[struct{}, Script](ID, "script_info")
	// ColourSpaces reads the script's colour management.
	ColourSpaces = tools.NewMethod[struct{}, Colour](ID, "colour_spaces")
	// ExportFrame writes one picture. Unconfirmed, it checks the request and then fails as bridges.Unconfirmed.
	ExportFrame = tools.NewMethod[FrameExport, json.RawMessage](ID, "export_frame")

	readBriefGraph   = tools.NewMethod[briefGraphRequest, graph.Graph](ID, "graph")
	readNode         = tools.NewMethod[nodeRequest, nodeKnobs](ID, "node_info")
	readImage        = tools.NewMethod[oneNode, struct{ Channels []string }](ID, "image_info")
	readClass        = tools.NewMethod[classArguments, classFacts](ID, "describe_class")
	readClassNames   = tools.NewMethod[struct{}, map[string][]string](ID, "list_classes")
	readNodeList     = tools.NewMethod[nodeFilter, []json.RawMessage](ID, "list_nodes")
	readMedia        = tools.NewMethod[struct{}, media](ID, "media")
	readChannels     = tools.NewMethod[footageRange, []string](ID, "footage_channels")
	readToolSetNames = tools.NewMethod[struct{}, []string](ID, "list_toolsets")

	loadToolSet   = tools.NewMethod[toolSetName, edit.Outcome](ID, "load_toolset")
	renderPreview = tools.NewMethod[previewArguments, struct{ Frame, Width, Height int }](ID, "preview")
	renderWrite   = tools.NewMethod[renderRequest, json.RawMessage](ID, "render")
	executePython = tools.NewMethod[pythonCode, tools.ScriptOutcome](ID, "execute_python")
)

// Nuke's own operations.
var (
	arrangeNodes = edit.NewOperation[arrangement](ID, "arrange")
	addTracks    = edit.NewOperation[newTracks](ID, "add_tracks")
)

func init() {
	edit.DeclareGraphOperations(ID, "create", "set", "connect", "disconnect", "move", "rename", "delete", "text", "animate", "link")
}

// Script is what other packages need of the open script's settings.
type Script struct {
	FPS       float64
	Frame     int
	NodeCount int `json:"node_count"`
}

// Colour is a script's colour management.
type Colour struct {
	Working string
	// Spaces maps each space of the config to its other spellings. It is empty unless the script uses OCIO.
	Spaces map[string][]string
}

// FrameExport is one frame of a node, and the file for it. No frame means the current one.
type FrameExport struct {
	NodeName string `json:"node_name"`
	FilePath string `json:"file_path"`
	Frame    *int   `json:"frame,omitempty"`
	Layer    string `json:"layer,omitempty" default:"rgb" doc:"rgb, alpha or a layer's name"`
}

type briefGraphRequest struct {
	tools.GraphRequest
	// Brief cuts long curves and texts short in Nuke, since a digest would not show them.
	Brief bool `json:"brief"`
}

type nodeRequest struct {
	NodeName    string `json:"node_name"`
	ChangedOnly bool   `json:"changed_only,omitempty"`
}

type nodeFilter struct {
	NodeClass  string `json:"node_class,omitempty" default:"*" doc:"Such as Grade, Deep* or *"`
	Name       string `json:"name,omitempty" default:"*" doc:"Such as plate_*"`
	ErrorsOnly bool   `json:"errors_only,omitempty"`
}

type footageRange struct {
	File  string `json:"file"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

type toolSetName struct {
	Name string `json:"name"`
}

type renderRequest struct {
	WriteNode string `json:"write_node"`
	frameRange
}

type pythonCode struct {
	Code string `json:"code"`
}

type arrangement struct {
	Parent    string                 `json:"parent,omitempty"`
	Positions map[string]*[2]float64 `json:"positions"`
}

type newTracks struct {
	Node   string       `json:"node"`
	Points [][2]float64 `json:"points"`
	Frame  *int         `json:"frame,omitempty"`
}
