package realwork

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

var kills = flag.Int("kills", 2, "how often to kill each Blender window")

// The artist and an assistant take turns, until Blender is killed at a random moment of an edit.
func TestAKillLosesNoWorkThatACopyWasDueFor(t *testing.T) {
	rig.Slow(t)
	for seed, version := range windowed() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			random, r := rand.New(rand.NewPCG(uint64(seed), 14)), rig.New(t)
			r.Settings(`{"profile": "raw-python"}`)
			start := func() *rig.Process {
				window, _ := r.OpenBlender(version, "--window-geometry", "0", "0", "400", "300")
				return window
			}
			window, artist := start(), r.Client()
			d := session{r.Client("--profile", "safe"), oracle.InBlender(t, r, artist), artist, r, t}
			// The first round's document was never saved. Each later one works on the file that the last recovered.
			document, works := "", 0
			for range *kills {
				file, _ := os.ReadFile(document)
				for range 1 + random.IntN(3) {
					works++
					d.workByHand(works)
					d.step(`{"op": "create", "type": "cube"}`)
				}
				d.workByHand(works + 1)
				edited := make(chan rig.Result)
				go func() { edited <- d.Try("blender_edit_scene", `{"steps": [{"op": "create", "type": "torus"}]}`) }()
				time.Sleep(time.Duration(random.IntN(40_000)) * time.Microsecond)
				window.Crash()
				last := <-edited
				if !last.IsError {
					works++
				}

				offer := regexp.MustCompile(`recover_copy with copy (\w+)`).FindStringSubmatch
				said := last.Text
				rig.Eventually(t, "the offer", func() bool {
					said += d.Try("blender_get_scene_info", nil).Text
					return offer(said) != nil
				})
				window = start()
				d.Run("") // Its own offer comes with this.
				var recovered struct{ Opened string }
				d.Call("recover_copy", args{"copy": offer(said)[1]}).Into(&recovered)
				d.Run(fmt.Sprintf(`assert all(f"Work {n}" in bpy.data.objects for n in range(1, %d)), bpy.data.objects.keys()`, works+1))
				if now, _ := os.ReadFile(document); !bytes.Equal(file, now) || recovered.Opened == document {
					t.Fatalf("the artist's file %s was touched", document)
				}
				document = recovered.Opened
			}

			d.workByHand(0)
			d.step(`{"op": "create", "type": "cube"}`)
			d.Run(`bpy.app.timers.register(lambda: bpy.ops.wm.quit_blender() and None, first_interval=0.1)`)
			<-window.Exited
			if marks, _ := filepath.Glob(filepath.Join(r.Home, "history", "open", "*")); marks != nil {
				t.Errorf("quitting counts as a crash: %q", marks)
			}
		})
	}
}

// workByHand adds an object between calls, and returns once it is there.
func (d session) workByHand(number int) {
	name := fmt.Sprint("Work ", number)
	d.Run(fmt.Sprintf(`def work():
    bpy.context.scene.collection.objects.link(bpy.data.objects.new(%q, None))
    bpy.ops.ed.undo_push(message="Add")
bpy.app.timers.register(work)`, name))
	rig.Eventually(d.t, "the artist's work", func() bool { return !d.Try("blender_get_object_info", args{"object_name": name}).IsError })
}
