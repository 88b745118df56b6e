package events

import (
	"context"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/dustin/go-humanize/english"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

const keptGraphs = 16

// graphKey is one caller's view of one network.
type graphKey struct{ caller, instance, document, path string }

func graphChangesTool(hosts tools.Hosts) tools.Tool {
	lastSeen, _ := lru.New[graphKey, graph.Graph](keptGraphs)
	return tools.Tool{
		Name: "get_graph_changes", Group: group, Effect: tools.Reads,
		Description: "List the nodes, wires and values that differ since you last called this on a script, network or node tree in " +
			hosts.Titles("or") + ", whoever changed them. The first call only takes note.",
		Keywords: "diff compare before after",
		Handler: tools.Handle(func(ctx context.Context, call *tools.Call, arguments struct {
			Path     string `json:"path,omitempty" doc:"A group, a component, or a tree such as material:Name; default: the main one"`
			Instance string `json:"instance,omitempty" doc:"Needed only if several applications are open"`
		}) (tools.Result, error) {
			call, err := call.OnAny(ctx, arguments.Instance)
			if err != nil {
				return tools.Result{}, err
			}
			now, err := tools.GraphRequest{Path: arguments.Path, Details: true}.Show(ctx, call)
			if err != nil {
				return tools.Result{}, err
			}
			key := graphKey{call.Caller().ID, call.Instance().ID, call.Instance().Document, now.Path}
			before, seen := lastSeen.Get(key)
			lastSeen.Add(key, now)
			if !seen {
				return tools.Text("There is no earlier look to compare with. Noted %s; call again to see what has changed.", english.Plural(len(now.Nodes), "node", "")), nil
			}
			changes := graph.Diff(before, now)
			return tools.Text("%d changes (+ added, - removed, ~ changed; moves do not count).\n%s", len(changes), strings.Join(changes, "\n")), nil
		}),
	}
}
