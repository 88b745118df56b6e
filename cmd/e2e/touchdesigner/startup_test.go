package touchdesigner

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"patchbay/cmd/internal/rig"
)

// keptAs is where work that was saved over one of Patchbay's files goes.
func keptAs(path, work string) string {
	extension := filepath.Ext(path)
	return fmt.Sprintf("%s saved %.4x%s", strings.TrimSuffix(path, extension), sha256.Sum256([]byte(work)), extension)
}

// goesBy makes TouchDesigner report a file, below the home folder, as its project.
func (s session) goesBy(path string, saved time.Time) {
	s.t.Helper()
	s.python(fmt.Sprintf("import os\nproject.folder, project.name = os.path.split(%q)\nproject.saveTime = %q", filepath.Join(s.rig.UserHome, path), saved.Format(time.ANSIC)))
}

func (s session) isUnsaved() {
	s.t.Helper()
	s.call("td_get_info", `{}`, "not saved yet")
	s.refused("td_save_project", `{"confirm":true}`, "never been saved")
	rig.Eventually(s.t, "no document", func() bool { return s.rig.Status().Instances[0].Document == "" })
}

func TestOnlyTheArtistsOwnSaveIsTheProjectsFile(t *testing.T) {
	t.Parallel()
	s, lastYear := open(t, false), time.Now().AddDate(-1, 0, 0)
	s.rig.Write(startup, "the template")
	for _, name := range []string{startup, strings.Replace(startup, ".toe", ".1.toe", 1)} {
		s.goesBy(name, time.Now())
		s.isUnsaved()
	}
	s.refused("td_save_project", fmt.Sprintf(`{"path":%q,"confirm":true}`, filepath.Join(s.rig.UserHome, startup)), "start-up code")
	equal(t, read(s.rig, startup), "the template")

	// Every new project has this name, so a file of that name may be another's.
	s.rig.Write("Desktop/NewProject.toe", "last week's sketch")
	s.rig.Write("Desktop/NewProject.1.toe", "last week's sketch")
	s.goesBy("Desktop/NewProject.1.toe", lastYear)
	s.isUnsaved()
	s.python("project.save()")
	s.call("td_get_info", `{}`, "Desktop/NewProject.toe")

	// The name runs a number ahead of the disk.
	s.rig.Write("Shows/Tour.35.TOE", "the show")
	s.goesBy("Shows/Tour.36.TOE", lastYear)
	s.call("td_get_info", `{}`, "Shows/Tour.35.TOE")

	own := s.rig.Write("Shows/Start.toe", "my own template")
	s.python(fmt.Sprintf(`ui.preferences.update({"general.startupfilemode": 2, "general.startupfilename": %q})`, own))
	s.goesBy("Shows/Start.4.toe", lastYear)
	s.refused("td_save_project", `{"confirm":true}`, "start-up file", "give a path")
	equal(t, read(s.rig, "Shows/Start.toe"), "my own template")
	s.call("td_save_project", `{"path":"Start.toe","confirm":true}`, own)
}

func TestWorkSavedOverTheStartupFileOutlastsTheNextSave(t *testing.T) {
	t.Parallel()
	r := withBuilds(t, "2025.32460")
	r.Run("install", "touchdesigner")
	loader := loaderIn(t, r, unpacked(t, r, startup), "local")
	// launch opens the start-up file under its own name. The artist may then save it and quit at once.
	launch := func(then string) string {
		host := openBare(t, r, fmt.Sprintf("project.folder, project.name = %q, 'NewProject.toe'\n%s\nonStart()\nprint(ui.status)\n%s",
			filepath.Join(r.UserHome, filepath.Dir(startup)), loader, then))
		host.Crash()
		return host.Output()
	}
	equal(t, launch("op('/project1').create(noiseTOP, 'monday'); project.save()"), "\nopened\n")
	monday := read(r, startup)
	holds(t, launch("project.save()"), "Save As", filepath.Base(keptAs(startup, monday)))
	if read(r, startup) == monday {
		t.Fatal("the second save should have replaced the first")
	}
	holds(t, read(r, keptAs(startup, monday)), "monday")
}

func TestInstallingAgainKeepsWorkSavedOverItsFiles(t *testing.T) {
	t.Parallel()
	r := withBuilds(t, "2025.32460")
	r.Run("install", "touchdesigner")
	for _, uninstalled := range []bool{false, true} {
		work := fmt.Sprint("my work ", uninstalled)
		r.Write(startup, work)
		r.Write(palette, work)
		if uninstalled {
			r.Run("uninstall", "touchdesigner")
		}
		holds(t, r.Run("install", "touchdesigner"), filepath.Base(keptAs(startup, work)), filepath.Base(keptAs(palette, work)))
		loaderIn(t, r, unpacked(t, r, startup), "local")
		equal(t, read(r, keptAs(startup, work))+read(r, keptAs(palette, work)), work+work)
	}
	r.Run("uninstall", "touchdesigner")
	equal(t, read(r, startup)+read(r, keptAs(startup, "my work true")), "my work true")
}

func TestTheFirstReleasesStartupFileIsUpgradedUnlessItHoldsWork(t *testing.T) {
	t.Parallel()
	for _, work := range []string{"", "my work"} {
		r := withBuilds(t, "2025.32460")
		r.Run("install", "touchdesigner")
		old := unpacked(t, r, startup)
		loader := loaderIn(t, r, old, "local")
		delete(old.Files, "perform.n")
		content, _ := json.Marshal(old)
		r.Write(startup, string(content)+work)
		r.Write(filepath.Join(r.Home, "touchdesigner", "NewProject.toe.json"),
			fmt.Sprintf(`{"file":"%x","loader":"%x"}`, sha256.Sum256(content), sha256.Sum256([]byte(loader))))
		// The Palette's file is upgraded in the same round, which shows when that has come.
		component := read(r, palette) + " "
		r.Write(palette, component)
		r.Write(filepath.Join(r.Home, "touchdesigner", "patchbay.tox.json"), fmt.Sprintf(`{"file":"%x","loader":"old"}`, sha256.Sum256([]byte(component))))

		r.Serve()
		rig.Eventually(t, "the upgrade", func() bool {
			return read(r, palette) != component && (work != "" || read(r, startup) != string(content))
		})
		if work == "" {
			holds(t, string(unpacked(t, r, startup).Files["perform.n"]), "COMP:window")
		} else {
			equal(t, read(r, startup), string(content)+work)
		}
		if files, _ := os.ReadDir(filepath.Join(r.UserHome, filepath.Dir(startup))); len(files) != 1 {
			t.Fatalf("want only the start-up file, got %v", files)
		}
	}
}
