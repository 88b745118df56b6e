package blender

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	// HeadlessTitle names it in notices.
	HeadlessTitle = "The headless Blender"
	// WorkNotice is the key of the notice that its work is not as it was left.
	WorkNotice = "headless blender's work"
	// A hub that starts this soon after the last one ended takes up its headless Blender.
	resumeWithin = 10 * time.Minute
	// lastSaveGrace is how long the Blender of a killed hub may still be saving.
	lastSaveGrace = 20 * time.Second
)

// Headless is the one Blender that Patchbay runs without a window.
//
// Its bridge keeps the work in the session's folder: work.blend, with work.json beside it, and
// "pending" or "failed" while those are behind. "running" is ours, and fresh for as long as Blender should run.
type Headless struct {
	Supervisor *bridges.Supervisor
	Home       string
	Bridge     bridges.Source
	// Find returns Blender's executable.
	Find func() (string, error)
	// Notify shows the artist a message, as the supervisor's does.
	Notify func(key, message string)

	mu       sync.Mutex
	launched *bridges.Launched
}

func (h *Headless) file(name string) string {
	return filepath.Join(h.Home, "blender", "headless", name)
}

// WasRunning reports whether the last hub had a headless Blender when it ended, just now.
func (h *Headless) WasRunning() bool { return h.isFresh("running", resumeWithin) }

func (h *Headless) isFresh(name string, within time.Duration) bool {
	found, err := os.Stat(h.file(name))
	return err == nil && time.Since(found.ModTime()).Abs() < within
}

func (h *Headless) isRunning() bool { return h.launched != nil && !h.launched.Ended() }

// Session is what a launch began with.
type Session struct {
	Instance string `json:"instance"`
	Document string `json:"document,omitempty"`
	Resumed  bool   `json:"resumed_unsaved_work"`
	Aside    string `json:"earlier_unsaved_work_kept_in,omitempty"`
	// Warnings say how that differs from the work as it was left.
	Warnings []string `json:"warnings,omitempty"`
}

// Launch starts Blender on the work that it last had, unless it runs already.
func (h *Headless) Launch(ctx context.Context) (session Session, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.isRunning() {
		for h.isFresh("pending", lastSaveGrace) {
			time.Sleep(50 * time.Millisecond)
		}
		session, err = h.review()
		if err != nil {
			return session, err
		}
		for err = h.start(ctx); err != nil; err = h.start(ctx) {
			if !h.passOverDamage(&session) {
				return session, err
			}
		}
	}
	work := h.keptWork()
	session.Instance, session.Document, session.Resumed = h.launched.Instance(), work.Document, work.Unsaved
	if work.Warning != "" {
		session.Warnings = append(session.Warnings, work.Warning)
	}
	return session, nil
}

func (h *Headless) start(ctx context.Context) error {
	_ = os.Remove(h.file("resuming"))
	launched, err := h.Supervisor.Start(ctx, bridges.Launch{
		Host: ID, Title: HeadlessTitle, Bridge: h.Bridge, Command: h.command, Restart: true, Lost: h.lost,
		WhenStopped: "The next launch goes on from the work that it last kept.", OnEnd: h.ended,
	})
	if err != nil {
		return err
	}
	h.launched = launched
	h.Notify(WorkNotice, "")
	_ = os.WriteFile(h.file("running"), []byte("\n"), 0o600)
	go h.keepMarkFresh(launched)
	return nil
}

func (h *Headless) command() (*exec.Cmd, error) {
	executable, err := h.Find()
	if err != nil {
		return nil, err
	}
	script := filepath.Join(h.Bridge.Folder(h.Home), "patchbay_bridge", "blender", "launch.py")
	command := exec.Command(executable, "-b", "-Y", "-noaudio", "--python-exit-code", "1", "--python", script, "--", "headless")
	command.Env = append(os.Environ(), "PATCHBAY_SESSION="+h.file(""))
	return command, os.MkdirAll(h.file(""), 0o700)
}

func (h *Headless) ended() {
	_ = os.Remove(h.file("running"))
	if lost := h.lost(); lost != "" {
		h.Notify(WorkNotice, HeadlessTitle+" has stopped. "+lost)
	}
}

func (h *Headless) lost() string {
	if isOnDisk(h.file("pending")) || isOnDisk(h.file("failed")) {
		return "It had not kept its last edits, so check the scene."
	}
	return ""
}

func (h *Headless) keepMarkFresh(launched *bridges.Launched) {
	for {
		select {
		case <-time.After(time.Minute):
			_ = os.Chtimes(h.file("running"), time.Now(), time.Now())
		case <-launched.Done():
			return
		}
	}
}

// Stop ends Blender, which first keeps its work for the next launch. It reports whether one ran.
func (h *Headless) Stop() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	running := h.isRunning()
	if running {
		h.launched.Stop()
	}
	return running
}

// reset makes the next launch begin with a file, or with none. It returns where any unsaved work went.
func (h *Headless) reset(document string) (aside string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isRunning() {
		return "", fmt.Errorf("%s is running already. blender_open_file opens a file in it, and blender_stop_headless stops it", h.launched.Instance())
	}
	return h.beginWith(document)
}

func (h *Headless) tools() []tools.Tool {
	return []tools.Tool{
		{
			Name: "blender_launch_headless", Group: "headless", Effect: tools.Edits, Offline: true,
			Description: "Start a Blender with no window, for when none is open. It goes on with the work that it last had, and keeps every edit through crashes and restarts.",
			Keywords:    "background run open session batch",
			Handler:     tools.Handle(h.launchTool),
		},
		{
			Name: "blender_stop_headless", Group: "headless", Effect: tools.Edits, Offline: true,
			Description: "Stop the Blender that Patchbay launched. Its work is kept for the next launch; needs confirm only if that has failed. The artist's own Blender is never stopped.",
			Keywords:    "background quit close end session",
			Handler:     tools.Planned(h.planStop),
		},
	}
}

func (h *Headless) planStop(context.Context, *tools.Call, struct {
	Confirm bool `json:"confirm,omitempty" doc:"Stop even if the latest edits would be lost"`
}) (tools.Plan, error) {
	plan := tools.Plan{Run: func() (tools.Result, error) {
		if !h.Stop() {
			return tools.Text("No headless Blender was running."), nil
		}
		return tools.Text("Stopped. %s", cmp.Or(h.lost(), "blender_launch_headless goes on with its work.")), nil
	}}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isRunning() && isOnDisk(h.file("failed")) {
		plan.Consequence = tools.Would("lose the latest edits, which Patchbay has failed to keep (blender_save_file keeps them)")
	}
	return plan, nil
}

func (h *Headless) launchTool(ctx context.Context, call *tools.Call, arguments struct {
	File  string `json:"file,omitempty" doc:"A .blend file to begin with instead"`
	Fresh bool   `json:"fresh,omitempty" doc:"Begin with Blender's start-up scene instead"`
}) (result tools.Result, err error) {
	var aside string
	if arguments.File != "" {
		arguments.File, err = readablePath(call, arguments.File)
		if err != nil {
			return result, err
		}
	}
	if arguments.File != "" || arguments.Fresh {
		aside, err = h.reset(arguments.File)
		if err != nil {
			return result, err
		}
	}
	session, err := h.Launch(ctx)
	if err != nil {
		return result, err
	}
	if arguments.File != "" && session.Document == "" {
		h.Stop()
		return result, fmt.Errorf("Blender could not open %s", arguments.File)
	}
	session.Aside = cmp.Or(aside, session.Aside)
	return tools.JSON(session)
}
