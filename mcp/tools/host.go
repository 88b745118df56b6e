package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"patchbay/mcp/graph"
)

// Host is what the catalogue, and every feature that spans hosts, knows of one application.
// What a running copy can do is not here: that comes in its greeting, as capabilities.
type Host struct {
	// ID is what its bridge greets with, and Title its name as people write it.
	ID, Title string
	// Prefix and an underscore start the names of its tools, those of plug-ins too.
	Prefix string
	// Graph is how it draws the networks of an instance that can graph.
	Graph graph.Style
	// OverviewTool describes the open document, and needs no argument.
	OverviewTool string
	// LaunchTool, if set, starts one with no window, and needs no argument.
	LaunchTool string
	// SavedEvent is what its bridge emits when the document is saved.
	SavedEvent string
	// Switches keep what a switched-off tool does from being reached another way.
	Switches Switches
	// Extension is that of its documents, with the dot.
	Extension string
	// FileKey, if set, is the same for all the names that it gives one file.
	FileKey func(path string) string
	// Noun is what its documents hold, in the history's words. The default is "node".
	Noun string
	// StepWords, if set, tells of a step that is not of the graph's vocabulary: "moved %s", or "changed the world".
	StepWords func(graph.Step) string
	// Preview, if set, returns a picture and a line about it.
	Preview func(context.Context, *Call, View) (Result, error)
	// AwaitRehearsal, if set, follows the task in which its bridge tries a risky edit first.
	// It returns the options with which to send the edit again, or why it must not be made.
	AwaitRehearsal func(ctx context.Context, call *Call, task string) (options any, err error)
}

// View says what a preview shows.
type View struct {
	// Subject is a node, or another of the host's own words. Empty is what the artist sees, where there is such a thing.
	Subject string
	// MaxSize bounds the longer side, in pixels.
	MaxSize int
	// WarmFrames is how long to run first, in a host whose picture builds up over time.
	WarmFrames int
}

// ToolName puts the host's prefix before a name that lacks it.
func (h *Host) ToolName(name string) string {
	return h.Prefix + "_" + strings.TrimPrefix(name, h.Prefix+"_")
}

// Hosts are in the order that they are shown.
type Hosts []*Host

// IDs returns each host's.
func (hosts Hosts) IDs() (ids []string) {
	for _, host := range hosts {
		ids = append(ids, host.ID)
	}
	return ids
}

// Titles lists them in a sentence, with "and" or "or" before the last.
func (hosts Hosts) Titles(conjunction string) string {
	var titles []string
	for _, host := range hosts {
		titles = append(titles, host.Title)
	}
	return english.WordSeries(titles, conjunction)
}

// Named finds a host by id, in any case.
func (hosts Hosts) Named(id string) (*Host, error) {
	for _, host := range hosts {
		if strings.EqualFold(host.ID, strings.TrimSpace(id)) {
			return host, nil
		}
	}
	return nil, fmt.Errorf("there is no host %.60q; choose from %s", id, strings.Join(hosts.IDs(), ", "))
}

// Preview returns a picture from the call's instance.
func (c *Call) Preview(ctx context.Context, view View) (Result, error) {
	host := c.Host()
	if host.Preview == nil {
		return Result{}, fmt.Errorf("%s makes no pictures", host.Title)
	}
	if err := c.May(PreviewOf(view.Subject)); err != nil {
		return Result{}, err
	}
	return host.Preview(ctx, c, view)
}
