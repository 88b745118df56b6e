// Package faults kills the built binary, fills its disk and loads it, and checks what survives.
//
// For a longer or different run, pass -calls, -rounds or -seed. With GOFLAGS=-race, the binary has the race detector.
package faults

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// A write is one kind of saving, as a user sets it off.
type write struct {
	prepare func(*testing.T, *rig.Rig)
	command []string
	// byHub means that the command only asks, and a running hub writes.
	byHub bool
}

// Each file spans several disk blocks, so that a disk can fill in the middle of it.
var padding = strings.Repeat("The artist's own words. ", 400)

const cursorConfig = ".cursor/mcp.json"

// withCursor also makes the program count as installed, so that it is not copied.
func withCursor(t *testing.T, r *rig.Rig) {
	rig.Must(t, os.Symlink(filepath.Dir(rig.Binary(t)), filepath.Join(r.UserHome, "bin")))
	r.Write(cursorConfig, "// "+padding+"\n"+`{"mcpServers": {"theirs": {"command": "theirs"}}}`)
}

func withNuke(_ *testing.T, r *rig.Rig) { r.Write(".nuke/init.py", "# "+padding+"\n") }

var writes = map[string]write{
	"settings": {
		prepare: func(_ *testing.T, r *rig.Rig) {
			r.Settings("// " + padding + "\n" + `{"profile": "safe"}`)
			r.Run("profile")
		},
		command: []string{"profile", "read-only"},
	},
	"tokens": {
		prepare: func(_ *testing.T, r *rig.Rig) {
			r.Write(filepath.Join(r.Home, "tokens.json"), "// "+padding+"\n{}")
			r.Run("token", "create", "kept")
			r.Run("token", "create", "leaked")
		},
		command: []string{"token", "revoke", "leaked"},
	},
	"client config": {prepare: withCursor, command: []string{"client", "add", "cursor"}},
	"client removal": {
		prepare: func(t *testing.T, r *rig.Rig) { withCursor(t, r); r.Run("client", "add", "cursor") },
		command: []string{"client", "remove", "cursor"},
	},
	"program's copy": {
		prepare: func(t *testing.T, r *rig.Rig) {
			r.Run("client", "add", "cursor")
			rig.Must(t, os.RemoveAll(filepath.Join(r.Home, "bin")))
		},
		command: []string{"client", "add", "cursor"},
	},
	"bridge": {prepare: withNuke, command: []string{"install", "nuke"}},
	"start-up file": {
		prepare: func(t *testing.T, r *rig.Rig) {
			withNuke(t, r)
			r.Run("install", "nuke")
			withNuke(t, r)
			for _, made := range []string{"nuke", "backups"} {
				rig.Must(t, os.RemoveAll(filepath.Join(r.Home, made)))
			}
		},
		command: []string{"install", "nuke"},
	},
	"memory": {
		prepare: func(_ *testing.T, r *rig.Rig) { r.Write(filepath.Join(r.Home, "memory", "facility.md"), padding) },
		command: []string{"call", "write_memory", `{"file_path": "facility.md", "content": "Work in ACEScg.", "append": true}`},
		byHub:   true,
	},
}

// files maps each path in the user's home folder to a digest of its content.
type files map[string]string

var (
	// Logs, and the addresses that each hub publishes anew.
	fleeting = regexp.MustCompile(`^\.patchbay/(logs/|run/(bridge|relay|control)\.json$)|\.lock$`)
	dated    = regexp.MustCompile(`/\d{8}-\d{6}\.\d+`)
)

func survey(t *testing.T, r *rig.Rig) files {
	found := files{}
	rig.Must(t, fs.WalkDir(os.DirFS(r.UserHome), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || fleeting.MatchString(name) {
			return err
		}
		digest, err := digestOf(filepath.Join(r.UserHome, name))
		if dated.MatchString(name) { // A backup is known by what it holds.
			name = dated.ReplaceAllString(name, "/"+digest)
		}
		found[name] = digest
		return err
	}))
	return found
}

// digestOf reads only the ends of a file as large as the program.
func digestOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	ends := make([]byte, 2*min(info.Size(), 1<<17))
	_, first := file.ReadAt(ends[:len(ends)/2], 0)
	_, last := file.ReadAt(ends[len(ends)/2:], info.Size()-int64(len(ends)/2))
	return fmt.Sprintf("%d-bytes-%.4x", info.Size(), sha256.Sum256(ends)), errors.Join(first, last)
}

// trial is a home folder that can be put back, and what it holds before and after an undisturbed write.
type trial struct {
	write
	*rig.Rig
	t             *testing.T
	copy          string
	before, after files
}

func newTrial(t *testing.T, r *rig.Rig, w write) *trial {
	tr := &trial{write: w, Rig: r, t: t, copy: t.TempDir()}
	w.prepare(t, r)
	rig.Must(t, os.CopyFS(tr.copy, os.DirFS(r.UserHome)))
	tr.reset()
	tr.before = survey(t, r)
	tr.carryOut()
	tr.after = survey(t, r)
	if maps.Equal(tr.before, tr.after) {
		t.Fatal("the command changed nothing")
	}
	return tr
}

func (tr *trial) reset() {
	entries, err := os.ReadDir(tr.UserHome)
	rig.Must(tr.t, err)
	for _, entry := range entries {
		rig.Must(tr.t, os.RemoveAll(filepath.Join(tr.UserHome, entry.Name())))
	}
	rig.Must(tr.t, os.CopyFS(tr.UserHome, os.DirFS(tr.copy)))
}

func (tr *trial) carryOut() {
	if tr.byHub {
		defer tr.Serve().Crash()
	}
	tr.Run(tr.command...)
}

// whole checks that each file is as it was or as it should become, and returns those that are neither's.
func (tr *trial) whole(when string) (strays []string) {
	tr.t.Helper()
	now := survey(tr.t, tr.Rig)
	for _, known := range []files{tr.before, tr.after, now} {
		for name := range known {
			if tr.before[name]+tr.after[name] == "" {
				strays = append(strays, name)
			} else if now[name] != tr.before[name] && now[name] != tr.after[name] {
				tr.t.Fatalf("%s, %s is %q: neither the old %q nor the new %q", when, name, now[name], tr.before[name], tr.after[name])
			}
		}
	}
	return strays
}

// recovers checks that doing it again finishes the work, and clears away what was left.
func (tr *trial) recovers(when string) {
	tr.t.Helper()
	if !maps.Equal(survey(tr.t, tr.Rig), tr.after) {
		tr.carryOut()
	}
	tr.finished(when + " and then repeated")
}

func (tr *trial) finished(when string) {
	tr.t.Helper()
	now := survey(tr.t, tr.Rig)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(now)), slices.Collect(maps.Keys(tr.after))) {
		if now[name] != tr.after[name] {
			tr.t.Fatalf("%s, %s is %q, want %q", when, name, now[name], tr.after[name])
		}
	}
}
