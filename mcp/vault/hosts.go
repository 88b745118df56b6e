package vault

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/mcp/graph"
	"patchbay/mcp/schema"
	"patchbay/mcp/tools"
	"patchbay/memory/vault"
)

// Host is what one application adds to the vault. With nothing set, one that can graph has recipe and network notes.
type Host struct {
	// Host is filled in by the hub.
	*tools.Host
	// Default marks the host of a note or a call that names none. Stored notes rely on it.
	Default bool
	// MainHasNoPath is set where the empty path is the main network's only name, so that naming the host names that network.
	MainHasNoPath bool
	// PathHelp, TargetHelp and SaveHelp are its phrases in the tools' descriptions: what a path is,
	// what a load's target is, and what it saves beside recipes and networks.
	PathHelp, TargetHelp, SaveHelp string

	// Output names the node whose picture stands for a network, given the last in its flow. Without it, the picture is the host's own view.
	Output func(network graph.Graph, last string) string
	// Health is one more line for the performance diary, or nothing.
	Health func(ctx context.Context, call *tools.Call, network graph.Graph) string

	// ParseRecipe, CaptureRecipe and LoadRecipe each replace the shared way.
	ParseRecipe   func(id string, data []byte) (*graph.Recipe, error)
	CaptureRecipe func(ctx context.Context, call *tools.Call, path string) (recipe *graph.Recipe, leftOut []string, err error)
	LoadRecipe    func(ctx context.Context, call *tools.Call, recipe *graph.Recipe, at LoadArguments) (tools.Plan, error)

	// Savers and Loaders are for the other kinds of note that it has.
	Savers  map[vault.Kind]Saver
	Loaders map[vault.Kind]Loader
}

// Saver fills a draft from the node that its Source names.
type Saver func(ctx context.Context, call *tools.Call, draft *Draft, options SaveOptions) error

// Loader checks a note and plans to build it.
type Loader func(ctx context.Context, call *tools.Call, note Note, at LoadArguments) (tools.Plan, error)

// hostsInOrder is how the tools list hosts: the default, then the others from the last declared.
func (t *Tools) hostsInOrder() (hosts []Host) {
	for _, host := range slices.Backward(t.Hosts) {
		if host.Default {
			hosts = slices.Insert(hosts, 0, host)
		} else {
			hosts = append(hosts, host)
		}
	}
	return hosts
}

// fromHosts collects one word or phrase from each host that has it.
func (t *Tools) fromHosts(pick func(Host) string) (picked []string) {
	for _, host := range t.hostsInOrder() {
		if text := pick(host); text != "" {
			picked = append(picked, text)
		}
	}
	return picked
}

func (t *Tools) hostIDs() []string { return t.fromHosts(func(host Host) string { return host.ID }) }

// host finds one by its id, or the default for none.
func (t *Tools) host(id string) (Host, error) {
	for _, host := range t.hostsInOrder() {
		if id == "" || host.ID == id {
			return host, nil
		}
	}
	return Host{}, schema.Unknown("host", id, t.hostIDs())
}

// withHosts fills in the parts of a handler's schema that depend on which hosts there are.
func (t *Tools) withHosts(handler tools.Handler) tools.Handler {
	describe := func(property *schema.Schema, phrases []string, join func([]string) string) {
		if property != nil && phrases != nil {
			text := join(phrases)
			property.Description = strings.ToUpper(text[:1]) + text[1:]
		}
	}
	return handler.WithSchema(func() *schema.Schema {
		input := handler.Schema()
		if host, ids := input.Properties["host"], t.hostIDs(); host != nil && ids != nil {
			host.Enum, host.Default = ids, ids[0]
		}
		describe(input.Properties["path"], t.fromHosts(func(host Host) string { return host.PathHelp }),
			func(phrases []string) string { return english.OxfordWordSeries(phrases, "or") })
		describe(input.Properties["target"], t.fromHosts(func(host Host) string { return host.TargetHelp }),
			func(phrases []string) string { return strings.Join(phrases, ", or ") })
		return input
	})
}

// Place is a network of an open host. Its schema is completed by withHosts.
type Place struct {
	Host     string `json:"host,omitempty"`
	Path     string `json:"path,omitempty"`
	Instance string `json:"instance,omitempty" doc:"Needed only if several are open"`
}

// network also returns the call, aimed at the host.
func (p Place) network(ctx context.Context, call *tools.Call) (*tools.Call, graph.Graph, error) {
	aimed, err := call.On(ctx, p.Host, p.Instance)
	if err != nil {
		return nil, graph.Graph{}, err
	}
	network, err := readNetwork(ctx, aimed, p.Path)
	return aimed, network, err
}

func readNetwork(ctx context.Context, call *tools.Call, path string) (graph.Graph, error) {
	network, err := tools.GraphRequest{Path: path, Details: true}.Show(ctx, call)
	if err == nil && len(network.Nodes) == 0 {
		err = fmt.Errorf("%s has no nodes", cmp.Or(network.Path, "the network"))
	}
	return network, err
}

func (h Host) outputOf(network graph.Graph) string {
	if h.Output == nil {
		return ""
	}
	recipe, _ := graph.ToRecipe(network, nil)
	return h.Output(network, recipe.Output)
}

func preview(ctx context.Context, call *tools.Call, node string) ([]tools.Image, error) {
	result, err := call.Preview(ctx, tools.View{Subject: node, MaxSize: 960})
	return result.Images, err
}

// everyNode includes those of inner networks.
func everyNode(network graph.Graph) (nodes []graph.Node) {
	for _, node := range network.Nodes {
		if !node.Backdrop {
			nodes = append(nodes, node)
		}
		if node.Inside != nil {
			nodes = append(nodes, everyNode(*node.Inside)...)
		}
	}
	return nodes
}
