package realwork

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/oracle"
	"patchbay/cmd/internal/rig"
)

var (
	sweep      = flag.Bool("sweep", false, "try every op on every scene in every version, and not a sample")
	seed       = flag.Uint64("seed", 1, "chooses the sample, the order and the values")
	together   = flag.Int("together", 8, "how many edits share one comparison; 1 finds the one at fault")
	properties = flag.Int("properties", 0, "how many more properties to try on each scene, of those that a version has not yet had")
	ops        = flag.Int("ops", 0, "how many of the ops' cases to try on each document, in place of the usual number")
)

// trial is an edit's steps, and what they may change.
type trial struct {
	steps   string
	changes []string
}

// tally counts one version's trials.
type tally struct {
	documents, failed, made int
	properties              map[string]bool
}

// TestEditsAreExact shows that a failed edit and an undone one leave nothing, and that one that stands changes only
// what it names and outlasts saving. Unless it sweeps, the versions share the scenes out among them.
func TestEditsAreExact(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute")
	}
	each(t, func(d session) {
		counts := &tally{properties: map[string]bool{}}
		for i, scene := range slices.Concat(oracle.ScenesForEdits, oracle.Scenes) {
			if d.hasTurn(i) {
				d.subtest(scene, func(d session) { d.sweep(counts, i, func() { d.Build(scene, d.folder()) }) })
			}
		}
		d.t.Log(counts)
	})
}

func TestEditsOfPublicFilesAreExact(t *testing.T) {
	if *files == "" {
		t.Skip("-files names no folder")
	}
	each(t, func(d session) {
		counts := &tally{properties: map[string]bool{}}
		rig.Must(d.t, os.CopyFS(d.folder(), os.DirFS(*files)))
		found, _ := filepath.Glob(filepath.Join(d.folder(), "*.blend"))
		for i, file := range found {
			if d.hasTurn(i) {
				d.subtest(filepath.Base(file), func(d session) { d.sweep(counts, i, func() { d.open(file) }) })
			}
		}
		d.t.Log(counts)
	})
}

// hasTurn says whether this version takes a document.
func (d session) hasTurn(index int) bool {
	return *sweep || rig.Blenders[(index+int(*seed))%len(rig.Blenders)] == path.Base(d.t.Name())
}

func (c *tally) String() string {
	return fmt.Sprintf("%d documents, %d properties: %d edits failed, and %d were made, saved and undone", c.documents, len(c.properties), c.failed, c.made)
}

func (d session) sweep(counts *tally, index int, open func()) {
	d.Try("blender_launch_headless", nil) // A crash fails only its own document.
	open()
	counts.documents++
	chance := rand.New(rand.NewPCG(*seed, uint64(index+1)))
	start := d.Dump()
	trials := sample(chance, opTrials(start), *ops, 12)
	trials = append(trials, d.propertyTrials(chance, counts)...)

	type saved struct{ file, dump, steps string }
	copyAs := func(name string) string {
		file := filepath.Join(filepath.Dir(strings.Trim(value(start, "filepath"), `"`)), name+" of a sweep.blend")
		d.Run(fmt.Sprintf(`bpy.ops.wm.save_as_mainfile(filepath=%q, copy=True)`, file))
		return file
	}
	untouched := copyAs("start")
	start = d.Dump()
	isAsAtStart := func(what string) {
		if now := d.Dump(); len(oracle.Diff(start, now)) > 0 {
			d.only(what, start, now)
			open()
			start = d.Dump()
		}
	}
	var latest []trial
	defer func() {
		if latest != nil {
			d.t.Log("it stopped in", latest)
		}
	}()
	var copies []saved
	var before []string
	for group := range slices.Chunk(trials, *together) {
		latest = group
		d.failEach(group, chance.IntN(2) == 0)
		counts.failed += len(group)
		isAsAtStart(fmt.Sprint("failing ", group))

		made, changes, lasts := d.makeEach(group)
		counts.made += len(made)
		edited := d.Dump()
		d.only(fmt.Sprint("making ", made), start, edited, changes...)
		if lasts && len(made) > 0 {
			copies, before = append(copies, saved{copyAs(fmt.Sprint(len(copies))), edited, fmt.Sprint(made)}), append(before, start)
		}
		for range made {
			d.undoEdit()
		}
		isAsAtStart(fmt.Sprint("undoing ", made))
	}

	latest = nil

	// What Blender drops from the untouched file too is no fault of an edit.
	d.open(untouched)
	neverSaved := changedPaths(start, d.Dump())
	for i, each := range copies {
		d.open(each.file)
		changed := changedPaths(before[i], each.dump)
		lost := slices.DeleteFunc(oracle.Diff(each.dump, d.Dump()), func(change string) bool {
			where := pathOf(change)
			return !changed[where] || neverSaved[where] || isWorkedOut(change)
		})
		if len(lost) > 0 {
			d.t.Errorf("saving lost %d values of %s:\n%s", len(lost), each.steps, strings.Join(lost[:min(len(lost), 8)], "\n"))
		}
	}
}

// undoEdit passes over the step that saving a copy leaves in sculpt mode.
func (d session) undoEdit() {
	result := d.Call("blender_undo_last_snapshot", nil)
	for strings.Contains(result.Text, `undo "Patchbay: Run Python"`) {
		d.artist.Call("blender_undo_last_snapshot", nil).Has("Undid")
		result = d.Call("blender_undo_last_snapshot", nil)
	}
	result.Has("Undid")
}

// isWorkedOut matches what Blender works out anew when it opens a file.
var isWorkedOut = matcher([]string{
	"*.override_library.properties", "*.is_override_data:", "*.persistent_uid:", "*].users:", "*.texspace_",
	"*.point_cache.*info:", "*.is_outdated:", "*.is_frame_skip:", "*.nodes.active: removed None", "*.trail_count: 0 -> 1", "*.field.seed:", `*_use_attribute"]: False -> 0`,
	// It drops material indices that are all zero.
	"*.attributes.active", "*.polygon_layers_int",
	// A later case may replace this material, or apply this group or these particles.
	`materials["Made trim"]*: removed`, `node_groups[* Nodes"]*: removed`, "particles[*: removed",
})

func pathOf(change string) string {
	where, _, _ := strings.Cut(change, ": ")
	return where
}

func changedPaths(before, after string) map[string]bool {
	paths := map[string]bool{}
	for _, change := range oracle.Diff(before, after) {
		paths[pathOf(change)] = true
	}
	return paths
}

// sample shuffles trials, and keeps as many as were asked for, or all in a sweep, or else the usual number.
func sample(chance *rand.Rand, trials []trial, asked, usual int) []trial {
	chance.Shuffle(len(trials), func(i, j int) { trials[i], trials[j] = trials[j], trials[i] })
	switch {
	case asked > 0:
		usual = asked
	case *sweep:
		usual = len(trials)
	}
	return trials[:min(usual, len(trials))]
}

// propertyTrials has one property of each kind, and then others that are new to this version.
func (d session) propertyTrials(chance *rand.Rand, counts *tally) []trial {
	all := d.Settable(*seed)
	chance.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	var fresh, tried []oracle.Property
	for _, each := range all {
		if counts.properties[each.Name] {
			tried = append(tried, each)
		} else {
			fresh = append(fresh, each)
		}
	}
	var trials []trial
	kinds, more := map[string]bool{}, *properties
	for _, each := range slices.Concat(fresh, tried) {
		kind, _, _ := strings.Cut(each.Kind, " ")
		if *sweep {
			kind = each.Kind
		}
		if kinds[kind] {
			if more == 0 || counts.properties[each.Name] {
				continue
			}
			more--
		}
		kinds[kind], counts.properties[each.Name] = true, true
		trials = append(trials, trial{string(each.Step), propertyChanges(each)})
	}
	return trials
}

const inWindow = "with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]): "

// failEach ends each edit with a step that fails. What could be redone must still be, unless an error said otherwise.
func (d session) failEach(group []trial, withRedo bool) {
	if withRedo {
		d.edit(`{"op": "create", "type": "empty"}`)
		d.Call("blender_undo_last_snapshot", nil)
	} else {
		d.Run(inWindow + `bpy.ops.ed.undo_push(message="The artist's")`)
	}
	for _, each := range group {
		said := d.Refused("blender_edit_scene", batch(each.steps, failing)).Text
		switch {
		case strings.Contains(said, "Error("):
			d.t.Errorf("%s let a Python error through: %s", each.steps, said)
		case withRedo && strings.Contains(said, "can no longer be redone"):
			withRedo = false
		case !strings.Contains(said, "Nothing was changed"):
			d.t.Errorf("failing %s said: %s", each.steps, said)
		}
	}
	if withRedo {
		d.Run(inWindow + `assert bpy.ops.ed.redo.poll(), "the redo is gone"`)
	}
}

// makeEach returns the edits that the document accepts, what they may change, and whether all claim to last.
func (d session) makeEach(group []trial) (made, changes []string, lasts bool) {
	changes, lasts = slices.Clone(bookkeeping), true
	for _, each := range group {
		result := d.Finish(d.Try("blender_edit_scene", batch(each.steps)))
		if strings.Contains(result.Text, "Error(") || strings.Contains(result.Text, `"severity":"error"`) {
			d.t.Errorf("%s went wrong: %s", each.steps, result.Text)
		}
		if !result.IsError {
			made, changes = append(made, each.steps), append(changes, each.changes...)
			// What only a deleted object used goes with it.
			lasts = lasts && !strings.Contains(result.Text, "will override this") && (len(made) == 1 || !strings.Contains(each.steps, `"delete"`))
		}
	}
	return made, changes, lasts
}
