package hosts

import (
	"cmp"
	"context"
	"path/filepath"
	"strconv"
	"strings"

	"patchbay/app/settings"
	"patchbay/assets"
	"patchbay/installer"
	"patchbay/mcp/blender"
	"patchbay/mcp/blender/assettools"
	"patchbay/mcp/tools"
)

// Blender also has the asset providers' tools, and a headless mode that keeps its work.
var Blender = Host{
	Host: blender.Host, Installer: installer.Blender, Selftest: blender.Selftest, Open: openBlender,
	ReleasedCheckpoints: blender.ReleasedCheckpoints,
	Emblem:              Emblem{"M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9", "orange"},
	FirstPrompt:         "Look at my Blender scene, add a ring of eight spheres around the origin, and show me a picture.",
	HeadlessAdvice:      "For work in the background. It stops when Patchbay does.",
}

// blenderSettings are the "blender" section of the settings. A variable of the hub's outranks its setting.
type blenderSettings struct {
	// Executable is the Blender to run headless. The default is the newest found.
	Executable string `json:"executable,omitempty"`
	// Headless launches one with the hub, as BLENDER_MODE=headless does.
	Headless bool `json:"headless,omitempty"`

	VerifyPenetration    bool    `json:"verify_penetration,omitempty"`
	PenetrationThreshold float64 `json:"penetration_threshold_m,omitempty"`
	MaxCandidatePairs    int     `json:"max_candidate_pairs,omitempty"`
	MaxReportedPairs     int     `json:"max_reported_pairs,omitempty"`
}

func openBlender(s Services) Parts {
	chosen := func() (section blenderSettings) {
		_ = s.Settings.Get().ForHost(blender.Host.ID, &section) // A notice tells of it.
		return section
	}
	editor := blender.Editor{Penetration: func() blender.Penetration { return chosen().penetration() }}
	headless := &blender.Headless{
		Supervisor: s.Supervisor, Home: s.Machine.Home, Bridge: installer.Blender.Bridge, Notify: s.Notices.Set,
		Find: func() (string, error) { return installer.BlenderToLaunch(s.Machine, chosen().Executable) },
	}
	own := blender.Toolset(blender.Options{
		Scratch: filepath.Join(s.Machine.Home, "blender", "unzipped"), Assets: s.Assets, Headless: headless, Editor: editor,
	})
	assettools.Resume(s.Assets, s.Catalogue)
	return Parts{
		Toolsets: []tools.Toolset{own, assettools.Toolset(s.Assets, editor)},
		Vault:    blender.Vault,
		Run: func(ctx context.Context) {
			if chosen().launchesHeadless(headless.WasRunning()) {
				session, err := headless.Launch(ctx)
				s.Notices.Set(blender.WorkNotice, strings.Join(session.Warnings, " "))
				s.Notices.SetError(blender.HeadlessTitle, blender.HeadlessTitle+" did not start: ", err)
			}
			s.Conditions.Follow(ctx, func(context.Context) bool {
				err := s.Settings.Get().ForHost(blender.Host.ID, new(blenderSettings))
				s.Notices.SetError("blender settings", `A value under "blender" in settings.json is not used: `, err)
				return false
			})
		},
		Knowledge: blender.Knowledge,
	}
}

func (b blenderSettings) launchesHeadless(wasRunning bool) bool {
	if mode := settings.Variable("BLENDER_MODE"); mode != "" {
		return strings.EqualFold(mode, "headless")
	}
	return b.Headless || wasRunning
}

func (b blenderSettings) penetration() blender.Penetration {
	if value := settings.Variable("SCENE_AGENT_ENABLE_PENETRATION_VERIFY"); value != "" {
		b.VerifyPenetration = assets.MeansOn(value)
	}
	limit := func(name string) float64 {
		number, _ := strconv.ParseFloat(settings.Variable("SCENE_AGENT_PENETRATION_"+name), 64)
		return number
	}
	return blender.Penetration{
		On:                b.VerifyPenetration,
		ThresholdMetres:   cmp.Or(limit("THRESHOLD_M"), b.PenetrationThreshold),
		MaxCandidatePairs: cmp.Or(int(limit("MAX_CANDIDATE_PAIRS")), b.MaxCandidatePairs),
		MaxReportedPairs:  cmp.Or(int(limit("MAX_REPORTED_PAIRS")), b.MaxReportedPairs),
	}
}
