// Package touchdesigner declares TouchDesigner's atomic tools and building blocks, and applies recipes.
package touchdesigner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"patchbay/bridges"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

// ID is the id that TouchDesigner's bridge greets with.
const ID = "touchdesigner"

// Host is TouchDesigner, as the catalogue knows it.
var Host = &tools.Host{
	ID: ID, Title: "TouchDesigner", Prefix: "td", OverviewTool: "td_get_info", SavedEvent: "project_saved",
	Extension: ".toe", FileKey: projectOf, Noun: "operator",
	Graph:    graph.Style{YUp: true, FromBottom: true, Width: 130, Height: 90, Along: 70, Across: 50},
	Preview:  preview,
	Switches: switches,
}

const instructions = "TouchDesigner: paths look like /project1/noise1, types like noiseTOP. Wires join one family in one network. " +
	"Never guess a parameter: use td_describe_operator. After building, check td_get_preview."

// Toolset returns the tools of layers 2 and 3. home is Patchbay's folder.
func Toolset(home string) tools.Toolset {
	return tools.Toolset{
		Host:         Host,
		Instructions: func() string { return instructions },
		Tools: slices.Concat(
			readingTools, Operators{home}.tools(), healthTools, pictureTools, nodeTools, networkTools,
			controlTools, ioTools, presetTools, projectTools, checkpointTools, codeTools,
		),
	}
}

// Network reads one network. With details it has parameters, texts and inner networks too.
func Network(ctx context.Context, call *tools.Call, path string, details bool) (graph.Graph, error) {
	return tools.ReadGraph.Call(ctx, call, tools.GraphRequest{Path: path, Details: details})
}

type dockedGraphRequest struct {
	tools.GraphRequest
	Docked bool `json:"docked"`
}

var readDockedGraph = tools.NewMethod[dockedGraphRequest, graph.Graph](ID, bridges.CanGraph)

// NetworkWithDocked is a detailed Network that also has the nodes docked to others, such as a shader's DAT.
func NetworkWithDocked(ctx context.Context, call *tools.Call, path string) (graph.Graph, error) {
	return readDockedGraph.Call(ctx, call, dockedGraphRequest{tools.GraphRequest{Path: path, Details: true}, true})
}

type pathRequest struct {
	Path string `json:"path"`
}

// object is a JSON object: a node's parameters, or the fields of a result.
type object = map[string]any

// Target splits "/project1/blur1.size" into a node and its parameter.
func Target(text string) (graph.Target, error) {
	at := strings.LastIndexAny(text, ".:")
	if at <= 0 || at == len(text)-1 || strings.Contains(text[at:], "/") {
		return graph.Target{}, fmt.Errorf("%.100q is not a node and a parameter, such as /project1/blur1.size", text)
	}
	return graph.Target{Node: strings.TrimSuffix(text[:at], ".par"), Param: text[at+1:]}, nil
}

func targets(texts []string) ([]graph.Target, error) {
	all := make([]graph.Target, len(texts))
	for i, text := range texts {
		var err error
		all[i], err = Target(text)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

type taskRequest struct {
	Number int  `json:"number"`
	Stop   bool `json:"stop,omitempty"`
}

type taskState struct {
	Fraction float64
	Done     bool
	Error    string
}

var pollTask = tools.NewMethod[taskRequest, taskState](ID, "task")

// runTask starts work that takes several frames in the bridge, and waits for its end.
func runTask[Params any](ctx context.Context, call *tools.Call, doing string, start tools.Method[Params, int], params Params) error {
	number, err := start.Call(ctx, call, params)
	if err != nil {
		return err
	}
	for {
		state, err := pollTask.Call(ctx, call, taskRequest{Number: number})
		switch {
		case ctx.Err() != nil || err != nil:
			pollTask.Insist(call, taskRequest{Number: number, Stop: true})
			return cmp.Or(ctx.Err(), err)
		case state.Error != "":
			return fmt.Errorf("%s failed. %s", doing, state.Error)
		case state.Done:
			return nil
		}
		call.Progress(state.Fraction, doing)
		time.Sleep(20 * time.Millisecond)
	}
}
