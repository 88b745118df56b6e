package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var (
	// Blenders are the real versions that the tests run with no window, oldest first.
	Blenders = []string{"3.4", "4.3", "4.5", "5.2"}
	// WindowBlenders are those that can open a window: Debian 12's and Debian 13's. The others are Python modules.
	WindowBlenders = []string{"3.4", "4.3"}
)

// NewestBlender is the one to use where one version is enough.
const NewestBlender = "5.2"

// HeadlessBlenders is Blenders, or only the newest under `go test -short`.
func HeadlessBlenders() []string {
	if testing.Short() {
		return []string{NewestBlender}
	}
	return Blenders
}

// EveryVersion reports whether slow checks run on every Blender, and are not shared out among them.
func EveryVersion() bool { return os.Getenv("PATCHBAY_TEST_EVERY_VERSION") != "" }

var systemBlender = sync.OnceValue(func() string {
	said, _ := exec.Command("blender", "--version").Output()
	return string(said)
})

// OfferBlender makes a version the `blender` on the rig's PATH.
func (r *Rig) OfferBlender(version string) {
	r.t.Helper()
	if strings.Contains(systemBlender(), "Blender "+version) {
		r.Offer("blender", Program(r.t, "blender"))
		return
	}
	if version != "4.3" {
		launcher := filepath.Join(toolsFolder(), "blender-"+version, "blender")
		if _, err := os.Stat(launcher); err != nil {
			Missing(r.t, "Blender "+version)
		}
		r.Offer("blender", launcher)
		return
	}
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' /usr/bin/blender \"$@\"\n", InTrixie(r.t, "blender"))
	r.Offer("blender", r.Write(filepath.Join(r.Bin, "..", "blender-4.3", "blender"), script))
}

// StartBlender opens the Blender on the rig's PATH in a window. It does not wait.
func (r *Rig) StartBlender(args ...string) *Process {
	r.t.Helper()
	command := r.Command(filepath.Join(r.Bin, "blender"), append([]string{"-noaudio"}, args...)...)
	// Debian's Blender finds its Python through the PATH.
	command.Env = append(command.Env, "DISPLAY="+r.Display(), "PATH=/usr/bin:/bin")
	return r.Start(command)
}

// Connected waits until a process is a ready instance of the running hub.
func (r *Rig) Connected(host *Process) (found Instance) {
	r.t.Helper()
	Eventually(r.t, "the host to connect", func() bool {
		if !host.Running() {
			r.t.Fatalf("the host ended: %v", host.Err)
		}
		for _, found = range r.Status().Instances {
			if found.PID == host.Pid && found.State == "ready" {
				return true
			}
		}
		return false
	})
	return found
}

// OpenBlender installs the bridge, starts a hub if none runs, and returns once a new Blender window is ready.
func (r *Rig) OpenBlender(version string, args ...string) (*Process, Instance) {
	r.t.Helper()
	r.OfferBlender(version)
	r.Run("install", "blender")
	blender := r.StartBlender(args...)
	if r.Status().PID == 0 {
		r.Serve()
	}
	return blender, r.Connected(blender)
}

// Display is the rig's own X display.
func (r *Rig) Display() string { return r.display() }

func (r *Rig) startDisplay() string {
	command := exec.Command(Program(r.t, "Xvfb"), "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	var number Process
	command.Stdout = &number
	r.Start(command)
	Eventually(r.t, "Xvfb", func() bool { return strings.HasSuffix(number.Output(), "\n") })
	return ":" + strings.TrimSpace(number.Output())
}
