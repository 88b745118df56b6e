package rights

import (
	"testing"

	"patchbay/cmd/internal/browse"
	"patchbay/cmd/internal/rig"
)

func TestARedrawKeepsWhatTheArtistChose(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	r.Write(".cursor/mcp.json", "{}")
	r.Run("token", "create", "intern")
	b := browse.Chromium(t, r)
	redraw := func(profile string) {
		r.Run("profile", profile)
		b.Sees("Profile: " + profile)
	}

	b.Open("/security")
	b.Type("name", "intern")
	b.Type("ceiling", "rea")
	b.Click("Create token")
	b.Sees("already a token")
	redraw("raw-python")
	b.Type("name", " 2")
	b.Click("Create token")
	b.Sees("has the ceiling read-only")
	has(t, r.Run("token", "list"), "read-only")
	rig.Eventually(t, "an empty form", func() bool { return b.Eval(`document.querySelector("#new-token [name=name]").value`) == "" })

	b.Open("/setup")
	b.Sees("Connect Cursor")
	b.Eval(`document.querySelectorAll("[name=step]").forEach(box => box.click())`)
	b.Click("Make these changes")
	b.Sees("Nothing that is ticked")
	redraw("safe")
	if ticked := b.Eval(`document.querySelectorAll("[name=step]:checked").length`); ticked != "0" {
		t.Errorf("%s steps were ticked again", ticked)
	}
}
