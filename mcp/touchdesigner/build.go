package touchdesigner

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"patchbay/mcp/edit"

	"patchbay/mcp/graph"
	"patchbay/mcp/tools"
)

const (
	// namesShown keeps the answer to a large build short.
	namesShown  = 40
	previewSide = 640
)

// Build is an edit that makes something to look at, such as a compiled recipe. Run sets its layout and preview.
type Build struct {
	edit.Edit
	// Container, if set, is the component that holds the controls, as a step would name it.
	Container string
	// WarmFrames is how long to run before the picture is taken, for feedback and particles to build up.
	WarmFrames int
	// ShippedShaders vouches that all GLSL in the steps is Patchbay's own. Any other needs custom_shaders.
	ShippedShaders bool
}

type batchOptions struct {
	ShippedShaders bool `json:"shipped_shaders"`
}

// Run makes the edit, with a picture if its output is a new TOP.
func (b Build) Run(ctx context.Context, call *tools.Call) (tools.Result, error) {
	b.LayOut, b.Options = true, batchOptions{b.ShippedShaders}
	var controls []string
	for _, step := range b.Steps {
		if step.Control != nil && (step.Node == "." || step.Node == b.Container) {
			controls = append(controls, describeControl(*step.Control))
		}
		if step.Op == "create" && graph.Ref(step.ID) == b.Output && strings.HasSuffix(strings.ToUpper(step.Type), "TOP") {
			b.Preview = &tools.View{MaxSize: previewSide, WarmFrames: b.WarmFrames}
		}
	}
	outcome, err := b.Apply(ctx, call)
	if err != nil {
		return tools.Result{}, err
	}
	if controls != nil {
		outcome.AddDetail("controls", controls)
	}
	if container := outcome.Name(b.Container); container != "" {
		outcome.AddDetail("container", container)
		b.listInside(&outcome, container)
	}
	return outcome.Result()
}

// listInside gives only the names of the container's new nodes. The model mostly needs just its controls.
func (b Build) listInside(outcome *edit.Outcome, container string) {
	var names []string
	listed := map[string]bool{}
	for _, step := range b.Steps {
		path := outcome.IDs[step.ID]
		name, inside := strings.CutPrefix(path, container+"/")
		if inside {
			names = append(names, name)
		}
		if inside || path == container {
			listed[path] = true
		}
	}
	outcome.CreatedCount -= len(listed)
	outcome.Created = slices.DeleteFunc(outcome.Created, func(created json.RawMessage) bool {
		node, _ := tools.Convert[nodeSummary](created)
		return listed[node.Path]
	})
	if len(names) > namesShown {
		names = append(names[:namesShown], fmt.Sprintf("and %d more", len(names)-namesShown))
	}
	if names != nil {
		outcome.AddDetail("inside", strings.Join(names, " "))
	}
}

// describeControl says enough to set it without looking it up.
func describeControl(control graph.Control) string {
	text := controlName(control.Name)
	if control.Value != nil {
		text += fmt.Sprintf("=%.60s", fmt.Sprint(control.Value))
	}
	switch {
	case control.Type == "pulse":
		text += " (pulse)"
	case control.Choices != nil:
		text += " (" + strings.Join(control.Choices, "|") + ")"
	case control.Min != nil && control.Max != nil:
		text += fmt.Sprintf(" (%g to %g)", *control.Min, *control.Max)
	}
	return text
}

// InContainer are the options that compile a recipe into a Base COMP of its own, with its controls on it.
// If the name is taken, TouchDesigner numbers it.
func InContainer(name string) graph.Options {
	return graph.Options{Style: Host.Graph, Container: "baseCOMP", Name: name}
}

// controlName is how TouchDesigner has to spell a control: a capital, then small letters and digits.
func controlName(name string) string {
	kept := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
	if kept == "" {
		return ""
	}
	return strings.ToUpper(kept[:1]) + kept[1:]
}
