// Package blender works in real Blenders, through the built binary and under the safe profile.
package blender

import (
	"slices"
	"testing"

	"patchbay/cmd/internal/rig"
)

const window, headless, either = "window", "headless", ""

// checks share one Blender for each version and mode. What no mode can affect runs headless, where it costs least.
var checks = []struct {
	name, mode string
	run        func(*studio)
}{
	{"product shot", either, productShot},
	{"furnished room", either, furnishedRoom},
	{"turntable", either, turntable},
	{"geometry nodes scatter", either, nodeScatter},
	{"imported model", either, importedModel},

	{"creates every type", headless, createsEveryType},
	{"takes the words that models know", headless, takesFamiliarWords},
	{"transforms", headless, transforms},
	{"places on surfaces", headless, places},
	{"duplicates and scatters", headless, duplicates},
	{"arranges", headless, arranges},
	{"models", headless, models},
	{"cuts and joins", headless, cutsAndJoins},
	{"stacks modifiers and constraints", headless, stacks},
	{"animates", headless, animates},
	{"sets properties", headless, setsProperties},
	{"deletes", headless, deletes},
	{"pages and filters", headless, pagesAndFilters},
	{"looks up", headless, looksUp},
	{"looks up every node", headless, looksUpEveryNode},
	{"never takes a name from the artist's objects", headless, keepsNames},
	{"leaves linked data alone", headless, leavesLinkedDataAlone},
	{"previews an edit", headless, previews},
	{"keeps the artist's mode and selection", window, keepsModeAndSelection},

	{"makes PBR materials", headless, makesMaterials},
	{"assigns materials", headless, assignsMaterials},
	{"lights the scene's own world", headless, lightsTheWorld},
	{"builds node trees", headless, buildsNodeTrees},
	{"takes either version's node settings", headless, takesEitherSpelling},
	{"sets a geometry nodes modifier's inputs", headless, setsModifierInputs},
	{"uses a UV map that is not active", headless, usesInactiveUVs},
	{"runs every example", headless, runsExamples},
	{"uses the caller's own output node", headless, usesTheCallersOutput},

	{"takes screenshots", either, takesScreenshots},
	{"takes previews", either, takesPreviews},
	{"moves the work camera", headless, movesTheWorkCamera},
	{"renders", either, renders},
	{"renders layers and movies", headless, rendersLayersAndMovies},
	{"reports samples", headless, reportsSamples},
	{"finds penetration", headless, findsPenetration},

	{"undoes", either, undoes},
	{"rolls back scripts", either, rollsBackScripts},
	{"a failure at the last step changes nothing", either, rollsBack},
	{"any property can be put back", headless, rollsBackAnyProperty},
	{"keeps checkpoints", either, keepsCheckpoints},

	{"refuses what it can tell is too heavy", headless, refusesByEstimate},
	{"refuses what proves too heavy", headless, refusesByRehearsal},
	{"allows ordinary heavy work", headless, allowsHeavyWork},
	{"works on dense meshes", headless, worksOnDenseMeshes},
	{"serves others during a rehearsal, which can be cancelled", window, cancelsRehearsals},

	{"opens and saves", either, opensAndSaves},
	{"stays unsaved after an edit that follows a save", window, staysUnsaved},
	{"exports and imports", headless, exportsAndImports},
	{"imports from a link", headless, importsFromALink},
	{"appends", either, appends},

	{"refuses every route to code", either, refusesCode},
	{"confines output paths", either, confinesOutputs},
	{"confines File Output nodes", headless, confinesFileOutputs},
	{"fills in path templates", headless, fillsInTemplates},
	{"guards import nodes", headless, guardsImportNodes},
	{"refuses embedded code", either, refusesEmbeddedCode},
	{"refuses code in renders", either, refusesCodeInRenders},

	{"sends events", either, sendsEvents},
	{"runs plug-ins", either, runsPlugins},
	{"shows its status", window, showsItsStatus},
	{"passes its selftest", either, passesItsSelftest},
}

// slow are the checks that `go test -short` leaves out.
var slow = []string{
	"furnished room", "turntable", "geometry nodes scatter", "imported model", "previews an edit", "uses a UV map that is not active",
	"runs every example", "takes previews", "moves the work camera", "renders", "renders layers and movies", "reports samples",
	"any property can be put back", "exports and imports", "imports from a link", "appends", "confines File Output nodes",
	"fills in path templates", "refuses embedded code", "refuses code in renders", "looks up every node",
	"refuses what it can tell is too heavy", "refuses what proves too heavy", "allows ordinary heavy work", "works on dense meshes",
}

func TestBlender(t *testing.T) {
	for _, version := range rig.HeadlessBlenders() {
		for _, mode := range []string{window, headless} {
			if mode == window && !slices.Contains(rig.WindowBlenders, version) {
				continue
			}
			t.Run(version+"/"+mode, func(t *testing.T) {
				shared := openStudio(t, version, mode)
				for _, check := range checks {
					if (check.mode == either || check.mode == mode) && hasTurn(check.name, check.mode, version, mode) {
						t.Run(check.name, func(t *testing.T) {
							if slices.Contains(slow, check.name) {
								rig.Slow(t)
							}
							s := &studio{shared.For(t), shared.artist.For(t), shared.rig, t, version, mode}
							s.python(`bpy.ops.wm.read_homefile(use_empty=True, load_ui=False)`)
							check.run(s)
						})
					}
				}
			})
		}
	}
}

// hasTurn gives each slow check to the newest Blender and to one of the others, in a window if it can have one.
func hasTurn(check, modes, version, mode string) bool {
	index := slices.Index(slow, check)
	if index < 0 || rig.EveryVersion() || version == rig.NewestBlender || check == "runs every example" {
		return true
	}
	prefersWindow := modes == either && slices.Contains(rig.WindowBlenders, version)
	return rig.Blenders[index%(len(rig.Blenders)-1)] == version && (!prefersWindow || mode == window)
}

func openStudio(t *testing.T, version, mode string) *studio {
	r := rig.New(t)
	r.Settings(`{"profile": "raw-python"}`)
	if mode == window {
		// Under software OpenGL every pixel costs.
		r.OpenBlender(version, "--window-geometry", "0", "0", "400", "300")
	} else {
		r.OfferBlender(version)
		r.Serve()
	}
	s := &studio{r.Client("--profile", "safe"), r.Client(), r, t, version, mode}
	if mode == headless {
		s.Call("blender_launch_headless", nil)
	}
	s.python(`p = C.preferences; p.filepaths.file_preview_type, p.view.show_splash, p.system.viewport_aa = "NONE", False, "OFF"`)
	return s
}
