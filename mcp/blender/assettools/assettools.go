// Package assettools declares the tools that search for assets, generate them, and bring them into Blender.
// The hub does all of the network work: Blender gets only local files.
package assettools

import (
	"context"
	"slices"

	"patchbay/assets"
	"patchbay/mcp/blender"
	"patchbay/mcp/providers"
	"patchbay/mcp/tools"
)

type assetTools struct {
	library *assets.Library
	editor  blender.Editor
}

// Toolset returns Blender's asset tools.
func Toolset(library *assets.Library, editor blender.Editor) tools.Toolset {
	t := assetTools{library, editor}
	return tools.Toolset{Host: blender.Host, Tools: slices.Concat(t.catalogueTools(), t.generatorTools(), creditTools)}
}

// gated completes the declarations of one provider's tools, which are off until it is set up.
func (t assetTools) gated(provider, group string, declared ...tools.Tool) []tools.Tool {
	for i := range declared {
		declared[i].Group, declared[i].Online = group, true
		declared[i].Gate = func() error { return t.library.Gate(provider) }
		run := declared[i].Handler.Run
		declared[i].Handler.Run = func(ctx context.Context, call *tools.Call, arguments map[string]any) (tools.Result, error) {
			providers.RelyOn(call, t.library, provider)
			return run(ctx, call, arguments)
		}
	}
	return declared
}
