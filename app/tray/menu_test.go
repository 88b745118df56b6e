package tray

import (
	"strings"
	"testing"

	"patchbay/app/hosts"
	"patchbay/bridges"
)

func TestADocumentsNameStaysText(t *testing.T) {
	info := bridges.Info{State: bridges.Stalled, Host: "nuke", Version: "15.1", Simulated: true, Document: "/show/R&D_v2\tfinal\n.nk"}
	for system, name := range map[string]string{"linux": "R&D__v2 final .nk", "windows": "R&&D_v2 final .nk", "darwin": "R&D_v2 final .nk"} {
		if got := menuText(instanceLabel(hosts.All, info), system); got != "Nuke 15.1 (simulated), not responding – "+name {
			t.Errorf("%s shows %q", system, got)
		}
	}
	if got := menuText(strings.Repeat("é", 500), "linux"); got != strings.Repeat("é", maxLabel-1)+"…" {
		t.Errorf("a long name shows as %q", got)
	}
}

func TestManyInstancesAreCounted(t *testing.T) {
	rows := instanceRows(hosts.All, make([]bridges.Info, 20), func(string) click { return nil })
	if len(rows) != maxInstanceRows || rows[maxInstanceRows-1].label != "And 13 more…" {
		t.Errorf("got %+v", rows)
	}
}
