package installer

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"patchbay/bridges"
)

const (
	loaderName     = "patchbay_loader"
	toeToolTimeout = 5 * time.Minute
	// assumedBuild is written for a copy whose folder does not tell its build.
	assumedBuild = "2022.20000"
	// Every component's list starts with this line, and no project's does.
	componentHeader = "# 4 0 0 0 1"
)

// expanded is a .toe or .tox as toeexpand writes it: a table of contents, parents first, and the files.
type expanded struct {
	contents []string
	files    map[string][]byte
}

func (e *expanded) add(name, content string) {
	if e.files == nil {
		e.files = map[string][]byte{}
	}
	if e.files[name] == nil {
		e.contents = append(e.contents, name)
	}
	e.files[name] = []byte(content)
}

func (e *expanded) addNode(path, kind string, x, y int) {
	e.add(path+".n", fmt.Sprintf("%s\ntile %d %d 130 90\nflags =  parlanguage 0\nend\n", kind, x, y))
}

func (e expanded) digest() string { return digest(fmt.Appendf(nil, "%q %q", e.contents, e.files)) }

func projectLoader() []byte {
	script := bridges.Loader("touchdesigner_project.py")
	return script
}

// addLoader adds an Execute DAT that runs when its project opens, and when it is dragged in.
func (e *expanded) addLoader(network string) {
	path, script := network+"/"+loaderName, projectLoader()
	e.addNode(path, "DAT:execute", -400, -400)
	e.add(path+".parm", "?\nstart 0 on\ncreate 0 on\nexit 0 on\nlanguage 0 python\n?\n")
	text, _ := binary.Append([]byte("2\n*"), binary.BigEndian, [6]uint32{1, 1, 1, 1, 2, uint32(len(script))})
	e.add(path+".text", string(text)+string(script))
}

func emptyProject(string) (project expanded) {
	project.add(".start", "cookrate 60\nrealtime on\n")
	project.addNode("project1", "COMP:container", 0, 0)
	project.add("project1.parm", "?\nw 0 1280\nh 0 720\n?\n")
	// Perform mode opens this window.
	project.addNode("perform", "COMP:window", -300, 200)
	project.add("perform.parm", "?\nwinop 0 project1\n?\n")
	project.addNode("local", "COMP:base", -300, 0)
	project.addLoader("local")
	project.add(".application", "winplacement ontop=0 mode=auto posx=0 posy=0 sizex=1024 sizey=768 enable=1 perform.path=/perform perform.start=0\n")
	return project
}

func paletteComponent(build string) expanded {
	component := expanded{contents: []string{componentHeader}}
	component.add(".build", fmt.Sprintf("version 099\nbuild %s\n", cmp.Or(build, assumedBuild)))
	component.addNode("patchbay", "COMP:base", 0, 0)
	component.addLoader("patchbay")
	return component
}

// savedBy is the build that saved the file, if it says.
func (e expanded) savedBy() string {
	for line := range strings.Lines(string(e.files[".build"])) {
		if build, ok := strings.CutPrefix(line, "build "); ok {
			return strings.TrimSpace(build)
		}
	}
	return ""
}

// toeTools are one build's toeexpand and toecollapse. Their exit codes mean nothing, so only their output counts.
type toeTools struct{ expand, collapse, build string }

// oldestToeTools are those of the oldest copy that is not older than a build. An older one drops what it does not know.
func oldestToeTools(m Machine, found []Installation, build string) (toeTools, error) {
	suffix := map[string]string{"windows": ".exe"}[m.OS]
	var known, unknown []toeTools
	for _, each := range slices.Backward(found) {
		folder := filepath.Dir(followLinks(each.Executable))
		tools := toeTools{filepath.Join(folder, "toeexpand"+suffix), filepath.Join(folder, "toecollapse"+suffix), each.Version}
		switch {
		case !Exists(tools.expand) || !Exists(tools.collapse):
		case each.Version == "":
			unknown = append(unknown, tools)
		case compareVersions(each.Version, build) >= 0:
			known = append(known, tools)
		}
	}
	if all := append(known, unknown...); len(all) > 0 {
		return all[0], nil
	}
	if build != "" {
		return toeTools{}, fmt.Errorf("it was saved by TouchDesigner %s, and only older builds are installed", build)
	}
	return toeTools{}, errors.New("toecollapse and toeexpand were not found beside TouchDesigner")
}

// inScratch runs a tool in an empty folder that prepare has filled, and hands the folder to collect.
func inScratch(ctx context.Context, tool, name string, prepare, collect func(file string) error) error {
	folder, err := os.MkdirTemp("", "patchbay-toe-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := prepare(filepath.Join(folder, name)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, toeToolTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, tool, name)
	command.Dir, command.WaitDelay = folder, time.Second
	said, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		return fmt.Errorf("%s did not finish: %w", tool, cmp.Or(ctx.Err(), err))
	}
	if collect(filepath.Join(folder, name)) != nil {
		return fmt.Errorf("%s produced nothing usable. It said: %.300q", filepath.Base(tool), bytes.TrimSpace(said))
	}
	return nil
}

func (t toeTools) unpack(ctx context.Context, extension string, packed []byte) (e expanded, err error) {
	write := func(file string) error { return os.WriteFile(file, packed, 0o600) }
	err = inScratch(ctx, t.expand, "work"+extension, write, func(file string) error {
		contents, err := os.ReadFile(file + ".toc")
		if err != nil || len(contents) == 0 {
			return cmp.Or(err, fs.ErrNotExist)
		}
		e = expanded{strings.FieldsFunc(string(contents), func(r rune) bool { return r == '\n' || r == '\r' }), map[string][]byte{}}
		folder := os.DirFS(file + ".dir")
		return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				e.files[name], err = fs.ReadFile(folder, name)
			}
			return err
		})
	})
	return e, err
}

// pack returns a file that has been seen to expand to the same contents again.
func (t toeTools) pack(ctx context.Context, extension string, e expanded) (packed []byte, err error) {
	write := func(file string) error {
		for name, content := range e.files {
			path := filepath.Join(file+".dir", filepath.FromSlash(name))
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
				return err
			}
		}
		// With CRLF or a byte order mark, toecollapse silently writes an empty file.
		return os.WriteFile(file+".toc", []byte(strings.Join(e.contents, "\n")+"\n"), 0o600)
	}
	err = inScratch(ctx, t.collapse, "work"+extension, write, func(file string) (err error) {
		packed, err = os.ReadFile(file)
		if len(packed) == 0 {
			return cmp.Or(err, fs.ErrNotExist)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	again, err := t.unpack(ctx, extension, packed)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		// A build may stamp its own number on what it packs.
		if found, ok := again.files[name]; !ok || name != ".build" && !bytes.Equal(found, e.files[name]) {
			return nil, fmt.Errorf("toecollapse lost or changed %s", name)
		}
	}
	return packed, nil
}

func addToProject(ctx context.Context, m Machine, found []Installation, file string) (string, error) {
	if !strings.EqualFold(filepath.Ext(file), ".toe") || !Exists(file) {
		return "", fmt.Errorf("%s is not a TouchDesigner project (.toe)", file)
	}
	changed := false
	err := m.Edit(file, func(packed []byte) ([]byte, error) {
		tools, project, err := openProject(ctx, m, found, packed)
		if err != nil {
			return nil, err
		}
		text := "local/" + loaderName + ".text"
		before := project.files[text]
		if project.files["local.n"] == nil {
			project.addNode("local", "COMP:base", -300, 0)
		}
		project.addLoader("local")
		changed = !bytes.Equal(before, project.files[text])
		if !changed {
			return packed, nil
		}
		return tools.pack(ctx, ".toe", project)
	})
	if err == nil {
		err = startScript{machine: m}.Install()
	}
	if !changed {
		return file + " already has the bridge.", err
	}
	return fmt.Sprintf("%s connects from the next time that it opens. Its backup is in %s.", file, m.BackupFolder(file)), err
}

// openProject expands a project with the build that saved it, or the next newer one.
func openProject(ctx context.Context, m Machine, found []Installation, packed []byte) (tools toeTools, project expanded, err error) {
	first, err := oldestToeTools(m, found[:min(1, len(found))], "")
	if err != nil {
		return tools, project, err
	}
	project, err = first.unpack(ctx, ".toe", packed)
	if err != nil {
		return tools, project, fmt.Errorf("%w. A private or damaged project cannot be edited", err)
	}
	tools, err = oldestToeTools(m, found, project.savedBy())
	if err == nil && tools != first {
		project, err = tools.unpack(ctx, ".toe", packed)
	}
	return tools, project, err
}
