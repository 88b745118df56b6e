// Package realwork puts artists' files through `patchbay mcp` under the safe profile, with the oracle as judge.
package realwork

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

type args = rig.Args

// session is one Blender. Its own calls are the assistant's.
type session struct {
	*rig.Client
	oracle.Blender
	artist *rig.Client
	rig    *rig.Rig
	t      *testing.T
}

func newSession(t *testing.T, version string, window bool) session {
	r := rig.New(t)
	r.Settings(`{"profile": "raw-python"}`)
	if window {
		r.OpenBlender(version, "--window-geometry", "0", "0", "400", "300")
	} else {
		r.OfferBlender(version)
		r.Serve()
	}
	artist := r.Client()
	d := session{r.Client("--profile", "safe"), oracle.InBlender(t, r, artist), artist, r, t}
	if !window {
		d.Call("blender_launch_headless", nil)
	}
	d.Run(`p = bpy.context.preferences; p.filepaths.file_preview_type, p.view.show_splash, p.system.viewport_aa = "NONE", False, "OFF"`)
	return d
}

// each runs a check on every version, with no window.
func each(t *testing.T, check func(session)) {
	for _, version := range rig.HeadlessBlenders() {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			check(newSession(t, version, false))
		})
	}
}

// windowed are the versions that these tests open in a window, which is slow on software OpenGL.
func windowed() []string {
	if rig.EveryVersion() {
		return rig.WindowBlenders
	}
	return rig.WindowBlenders[:1]
}

func inWindows(t *testing.T, check func(session)) {
	for _, version := range windowed() {
		if !testing.Short() {
			t.Run(version+" window", func(t *testing.T) {
				t.Parallel()
				check(newSession(t, version, true))
			})
		}
	}
}

// sharedOut runs slow checks on the newest version with no window, and on the oldest with one.
func sharedOut(t *testing.T, headless, inWindow func(session)) {
	if rig.EveryVersion() {
		each(t, headless)
		inWindows(t, inWindow)
		return
	}
	t.Run(rig.NewestBlender, func(t *testing.T) {
		t.Parallel()
		headless(newSession(t, rig.NewestBlender, false))
	})
	t.Run(rig.Blenders[0]+" window", func(t *testing.T) {
		t.Parallel()
		inWindow(newSession(t, rig.Blenders[0], true))
	})
}

func (d session) subtest(name string, check func(session)) {
	d.t.Run(name, func(t *testing.T) {
		check(session{d.For(t), oracle.InBlender(t, d.rig, d.artist), d.artist, d.rig, t})
	})
}

// folder is this test's own, and tools may write there.
func (d session) folder() string {
	return filepath.Join(d.rig.Home, "output", filepath.Base(d.t.Name()))
}

func (d session) in(scene string, check func(session)) {
	d.subtest(scene, func(d session) {
		d.Build(scene, d.folder())
		check(d)
	})
}

func batch(steps ...string) string {
	return `{"confirm": true, "steps": [` + strings.Join(steps, ",") + `]}`
}

func (d session) edit(steps ...string) rig.Result {
	d.t.Helper()
	return d.Call("blender_edit_scene", batch(steps...))
}

// failing is a step whose fault shows only once those before it have run.
const failing = `{"op": "create", "type": "empty", "parent": "Nobody at all"}`

// fail runs steps in an edit that fails, at the latest after them all, and says whether they all ran.
func (d session) fail(steps ...string) bool {
	d.t.Helper()
	return d.failFrom(d.Dump(), steps...)
}

func (d session) failFrom(before string, steps ...string) bool {
	d.t.Helper()
	said := d.Refused("blender_edit_scene", batch(append(slices.Clip(steps), failing)...)).Text
	if !strings.Contains(said, "Nothing was changed") && !strings.Contains(said, "The scene is as it was") {
		d.t.Errorf("a failure left something: %s", said)
	}
	if strings.Contains(said, "Error(") {
		d.t.Errorf("a Python error reached the caller: %s", said)
	}
	d.same(fmt.Sprint("failing after ", steps), before)
	return strings.Contains(said, "Nobody at all")
}

func (d session) same(what, before string) {
	d.t.Helper()
	d.only(what, before, d.Dump())
}

// only fails unless each change starts with one of the patterns, in which * is any text.
func (d session) only(what, before, after string, patterns ...string) {
	d.t.Helper()
	changes := slices.DeleteFunc(oracle.Diff(before, after), matcher(patterns))
	if len(changes) > 0 {
		d.t.Errorf("%.1200s changed %d other values:\n%s", what, len(changes), strings.Join(changes[:min(len(changes), 8)], "\n"))
	}
}

func matcher(patterns []string) func(change string) bool {
	allowed := regexp.MustCompile("^(" + strings.NewReplacer(`\*`, ".*", "\n", "|").Replace(regexp.QuoteMeta(strings.Join(patterns, "\n"))) + ")")
	return func(change string) bool { return len(patterns) > 0 && allowed.MatchString(change) }
}

// value returns what a dump has at a path.
func value(dump, path string) string {
	_, rest, _ := strings.Cut(dump, "\n"+path+" = ")
	found, _, _ := strings.Cut(rest, "\n")
	return found
}

func (d session) has(path, want string) {
	d.t.Helper()
	if got := value(d.Dump(), path); got != want {
		d.t.Errorf("%s is %s, want %s", path, got, want)
	}
}

var quoted = strconv.Quote
