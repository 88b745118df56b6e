package hosts

import (
	"patchbay/bridges"
	"patchbay/installer"
	"patchbay/mcp/tools"
	"patchbay/mcp/touchdesigner"
	"patchbay/mcp/touchdesigner/reference"
	"patchbay/mcp/touchdesigner/studio"
	"patchbay/mcp/touchdesigner/vaultnotes"
)

// TouchDesigner also has a library of recipes.
var TouchDesigner = Host{
	Host: touchdesigner.Host, Installer: installer.TouchDesigner, Simulator: bridges.SimulatorFor(touchdesigner.Host.ID),
	Selftest: touchdesigner.Selftest, Open: openTouchDesigner, ReleasedCheckpoints: touchdesigner.ReleasedCheckpoints,
	Emblem:      Emblem{"M3 12c2-9 4-9 6 0s4 9 6 0 4-7 6-2", "teal"},
	FirstPrompt: "In TouchDesigner, build a slowly moving noise pattern with feedback trails, and show me a preview.",
}

func openTouchDesigner(s Services) Parts {
	recipes := studio.New(s.Machine.Home)
	guide := &reference.Reference{
		Recipes: recipes, Operators: touchdesigner.Operators{Home: s.Machine.Home}, Catalogue: s.Catalogue, Registry: s.Registry, Knowledge: s.Knowledge,
	}
	return Parts{
		Toolsets:  []tools.Toolset{guide.Extend(recipes.Extend(touchdesigner.Toolset(s.Machine.Home)))},
		Knowledge: guide.Source(), Vault: vaultnotes.Declare(recipes), Gallery: touchDesignerGallery(recipes),
	}
}
