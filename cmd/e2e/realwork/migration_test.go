package realwork

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

// releasedHome is where the release d7f3f52 was, with Blender 3.4, when it wrote testdata/released-home.zip.
const releasedHome = "/tmp/released/.patchbay"

// unpackReleased moves those files to the rig's home, as if they had been written there.
func unpackReleased(t *testing.T, r *rig.Rig) {
	archive, err := zip.OpenReader("testdata/released-home.zip")
	rig.Must(t, err)
	defer archive.Close()
	rig.Must(t, os.CopyFS(r.Home, archive))
	records, _ := filepath.Glob(filepath.Join(r.Home, "blender/checkpoints/*/*.json"))
	for _, record := range append(records, filepath.Join(r.Home, "blender/headless/work.json")) {
		text, err := os.ReadFile(record)
		rig.Must(t, err)
		r.Write(record, strings.ReplaceAll(string(text), releasedHome, r.Home))
	}
	for _, name := range []string{"/output/shot/scene.blend", "/output/shot/other.blend"} {
		folder := func(home string) string {
			return filepath.Join(r.Home, "blender/checkpoints", fmt.Sprintf("%.8x", sha256.Sum256([]byte(home+name))))
		}
		rig.Must(t, os.Rename(folder(releasedHome), folder(r.Home)))
		rig.Must(t, os.Chtimes(r.Home+name, time.Time{}, time.Now().Add(-time.Hour)))
	}
}

func TestReleasedCheckpointsAndHeadlessWork(t *testing.T) {
	rig.Slow(t)
	for _, version := range []string{"3.4", rig.NewestBlender} {
		t.Run(version, func(t *testing.T) {
			r := rig.New(t)
			unpackReleased(t, r)
			r.Settings(`{"profile": "raw-python"}`)
			r.OfferBlender(version)
			r.Serve()
			artist := r.Client()
			d := session{r.Client("--profile", "safe"), oracle.InBlender(t, r, artist), artist, r, t}
			document := filepath.Join(r.Home, "output/shot/scene.blend")
			restore := func(name string, objects ...string) {
				t.Helper()
				d.Call("blender_restore_checkpoint", args{"name": name, "confirm": true})
				d.holds("objects", objects...)
			}
			findsTexture := func() {
				t.Helper()
				d.Run(fmt.Sprintf(`image = bpy.data.images["wood.png"]
assert (bpy.data.filepath, image.filepath, image.size[0]) == (%q, "//wood.png", 1), (bpy.data.filepath, image.filepath)`, document))
			}

			d.Call("get_history", args{"document": document}).Has("before the first save", "blocking é", "before restore")
			d.Call("blender_launch_headless", nil).Has(`"resumed_unsaved_work":true`)
			d.holds("objects", "First", "Second", "Unsaved")
			findsTexture()
			restore("before restore", "First", "Second", "Third")
			restore("before the first save", "First")
			restore("blocking é", "First", "Second")
			findsTexture()
			d.open(filepath.Join(r.Home, "output/shot/other.blend"))
			d.add("Later")
			restore("of another file", "Other")
			if left, _ := filepath.Glob(filepath.Join(r.Home, "blender/checkpoints/*")); left != nil {
				t.Errorf("these were not taken in: %q", left)
			}
		})
	}
}
