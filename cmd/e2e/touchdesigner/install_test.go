package touchdesigner

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

const (
	preferences = ".config/Derivative/TouchDesigner099/pref.txt"
	startScript = ".config/Derivative/TouchDesigner099/patchbay_start.py"
	palette     = "Documents/Derivative/Palette/patchbay.tox"
	startup     = "Documents/Derivative/Patchbay/NewProject.toe"
)

// withBuilds is a computer with these builds of TouchDesigner, each of which only sleeps.
func withBuilds(t *testing.T, builds ...string) *rig.Rig {
	r := rig.New(t)
	self, err := os.Executable()
	rig.Must(t, err)
	sleep, err := os.ReadFile(rig.Program(t, "sleep"))
	rig.Must(t, err)
	path := []string{r.Bin}
	for _, build := range builds {
		folder := filepath.Dir(r.Write("TouchDesigner."+build+"/touchdesigner", string(sleep)))
		rig.Must(t, os.Symlink(self, filepath.Join(folder, "toecollapse")))
		rig.Must(t, os.Symlink(self, filepath.Join(folder, "toeexpand")))
		path = append(path, folder)
	}
	r.Env = append(r.Env, "PATH="+strings.Join(path, ":"))
	return r
}

func read(r *rig.Rig, path string) string {
	content, _ := os.ReadFile(filepath.Join(r.UserHome, path))
	return string(content)
}

func unpacked(t *testing.T, r *rig.Rig, path string) (file packed) {
	t.Helper()
	rig.Must(t, json.Unmarshal([]byte(read(r, path)), &file))
	return file
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

func holds(t *testing.T, got string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(got, text) {
			t.Fatalf("want %q in: %s", text, got)
		}
	}
}

func failsWith(t *testing.T, r *rig.Rig, args []string, texts ...string) string {
	t.Helper()
	output, err := r.Try(args...)
	if err == nil {
		t.Fatalf("%v should have failed, but said: %s", args, output)
	}
	holds(t, output, texts...)
	return output
}

// loaderIn checks the loader's bytes, and returns its Python.
func loaderIn(t *testing.T, r *rig.Rig, file packed, network string) string {
	t.Helper()
	stem := network + "/patchbay_loader"
	equal(t, string(file.Files[stem+".n"]), "DAT:execute\ntile -400 -400 130 90\nflags =  parlanguage 0\nend\n")
	equal(t, string(file.Files[stem+".parm"]), "?\nstart 0 on\ncreate 0 on\nexit 0 on\nlanguage 0 python\n?\n")
	header, script := file.Files[stem+".text"][:27], file.Files[stem+".text"][27:]
	equal(t, fmt.Sprintf("%x", header[:23]), "320a2a"+strings.Repeat("00000001", 4)+"00000002")
	if int(binary.BigEndian.Uint32(header[23:])) != len(script) || bytes.Contains(script, []byte(filepath.Dir(r.UserHome))) {
		t.Fatalf("the loader has a wrong length, or a user's path:\n%s", script)
	}
	return string(script)
}

// openBare runs Python in a simulated TouchDesigner that has no bridge yet.
func openBare(t *testing.T, r *rig.Rig, python string) *rig.Process {
	command := r.Command(rig.Python37(t), "-B", "-u", "-c",
		"from simulators.touchdesigner.session import Session\nsession = Session('2023.11880', '')\n"+python+"\nprint('opened')\nsession.play(lambda: True)")
	command.Dir = filepath.Join(rig.Root(), "bridges", "python")
	process := r.Start(command)
	process.WaitFor("opened")
	return process
}

func TestInstallBuildsLoadersThatConnect(t *testing.T) {
	t.Parallel()
	r := withBuilds(t, "2023.11880", "2025.32460")
	const before = "\uFEFFnetwork.zoomdelay\t0.2\r\ngeneral.startupfilemode\t1\r\ndats.texteditor\tC:/Zoë/code.exe"
	r.Write(preferences, before)
	r.Run("install", "touchdesigner")
	equal(t, read(r, preferences), strings.Replace(before, "mode\t1", "mode\t2", 1)+"\r\ngeneral.startupfilename\t"+filepath.Join(r.UserHome, startup)+"\r\n")

	project, component := unpacked(t, r, startup), unpacked(t, r, palette)
	equal(t, project.By, "TouchDesigner.2023.11880")
	equal(t, project.Contents, ".start\nproject1.n\nproject1.parm\nperform.n\nperform.parm\nlocal.n\nlocal/patchbay_loader.n\nlocal/patchbay_loader.parm\nlocal/patchbay_loader.text\n.application\n")
	holds(t, fmt.Sprintf("%s", project.Files), "perform.n:COMP:window\n", "perform.parm:?\nwinop 0 project1\n", " perform.path=/perform ")
	equal(t, string(component.Files[".build"]), "version 099\nbuild 2023.11880\n")
	loader := loaderIn(t, r, project, "local")
	equal(t, loaderIn(t, r, component, "patchbay"), loader)
	if again := r.Run("install", "touchdesigner"); strings.Count(again, "already") != 3 {
		t.Fatalf("a second install should find all three in place: %s", again)
	}

	// A project fires both events, and the Palette's copy may be dragged in as well.
	r.Serve()
	host := openBare(t, r, loader+"\nonCreate()\nonStart()\nonCreate()")
	r.Connected(host)
	r.Client().Call("td_get_info", nil).Has("2023.11880")
	if instances := r.Status().Instances; len(instances) != 1 {
		t.Fatalf("want one bridge, got %v", instances)
	}
	host.Crash()

	r.Run("uninstall", "touchdesigner")
	equal(t, read(r, preferences)+read(r, palette)+read(r, startup)+read(r, startScript), before)
	equal(t, openBare(t, r, loader+"\nonStart()").Output(), "opened\n")
}

func TestPreferencesWaitForAnOpenTouchDesigner(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := withBuilds(t, "2025.32460")
	r.Write(preferences, "general.startupfilemode\t1\n")
	r.Serve()
	open := r.Start(r.Command(filepath.Join(r.UserHome, "TouchDesigner.2025.32460/touchdesigner"), "600"))
	said := r.Run("install", "touchdesigner")
	holds(t, said, "once TouchDesigner has quit", "Textport")
	equal(t, read(r, preferences), "general.startupfilemode\t1\n")
	failsWith(t, r, []string{"install", "touchdesigner", "--project", r.Write("show.toe", "")}, "quit TouchDesigner first")
	r.Connected(openBare(t, r, said[strings.LastIndex(said, "\n")+1:]))

	open.Crash()
	rig.Eventually(t, "the preference", func() bool { return strings.Contains(read(r, preferences), "NewProject.toe") })
	// TouchDesigner rewrites the file, and the artist saves work over the start-up project.
	r.Write(preferences, "added\t1\n"+read(r, preferences))
	r.Write(startup, "my work")
	r.Run("uninstall", "touchdesigner")
	equal(t, read(r, preferences)+read(r, startup), "added\t1\ngeneral.startupfilemode\t1\nmy work")
}

func TestAFailedBuildOffersTheTextportLine(t *testing.T) {
	t.Parallel()
	r := withBuilds(t, "2025.32460")
	r.Env = append(r.Env, "TOECOLLAPSE_FAULT=empty")
	failsWith(t, r, []string{"install", "touchdesigner"}, "patchbay.tox could not be built", "toecollapse produced nothing", "exec(open(")
	equal(t, read(r, preferences)+read(r, palette)+read(r, startup), "")
	holds(t, read(r, startScript), "_start_patchbay")
}

func TestTheArtistsOwnStartupFileIsKeptAndCanTakeTheBridge(t *testing.T) {
	t.Parallel()
	r := withBuilds(t, "2022.35320", "2023.11880", "2025.32460")
	savedBy := func(build string) string {
		encoded, _ := json.Marshal(packed{Contents: ".build\nproject1.n\nproject1/noise1.n\n", Files: map[string][]byte{
			".build": []byte("version 099\nbuild " + build + "\n"), "project1.n": []byte("COMP:container\nend\n"), "project1/noise1.n": []byte("TOP:noise\nend\n"),
		}})
		return string(encoded)
	}
	const name = "Mes scènes/show [final].TOE"
	original := savedBy("2023.11880")
	file := r.Write(name, original)
	own := "general.startupfilemode\t2\ngeneral.startupfilename\t" + file + "\n"
	r.Write(preferences, own)
	holds(t, r.Run("install", "touchdesigner"), "is kept", "--project")
	equal(t, read(r, preferences)+read(r, name), own+original)

	add := func(file string) []string { return []string{"install", "touchdesigner", "--project", file} }
	r.Env = append(r.Env, "TOECOLLAPSE_FAULT=lossy")
	failsWith(t, r, add(file), "left as it is", "lost or changed project1/noise1.n")
	equal(t, read(r, name), original)
	r.Env = append(r.Env, "TOECOLLAPSE_FAULT=")
	failsWith(t, r, add(r.Write("newer.toe", savedBy("2026.10000"))), "2026.10000", "only older builds")
	failsWith(t, r, add(r.Write("damaged.toe", "?")), "Error reading file", "private or damaged")
	failsWith(t, r, add(r.Write("notes.txt", "")), "not a TouchDesigner project")

	holds(t, r.Run(add(file)...), "backup")
	project := unpacked(t, r, name)
	loaderIn(t, r, project, "local")
	equal(t, project.By+" "+string(project.Files["project1/noise1.n"]), "TouchDesigner.2023.11880 TOP:noise\nend\n")
	backups, _ := filepath.Glob(filepath.Join(r.Home, "backups", "show*", "[0-9]*"))
	backup, err := os.ReadFile(backups[0])
	rig.Must(t, err)
	equal(t, string(backup), original)
	holds(t, r.Run(add(file)...), "already has the bridge")
}
