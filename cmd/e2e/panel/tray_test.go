package panel

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"patchbay/cmd/internal/rig"
)

func offerService(t *testing.T, bus *dbus.Conn, name string, path dbus.ObjectPath, face string, methods map[string]any) {
	rig.Must(t, bus.ExportMethodTable(methods, path, face))
	_, err := bus.RequestName(name, dbus.NameFlagDoNotQueue)
	rig.Must(t, err)
}

// offerTray stands in for the part of a desktop that draws tray icons.
func offerTray(t *testing.T, bus *dbus.Conn) {
	const name = "org.kde.StatusNotifierWatcher"
	offerService(t, bus, name, "/StatusNotifierWatcher", name, map[string]any{"RegisterStatusNotifierItem": func(string) *dbus.Error { return nil }})
}

// offerBrowser stands in for the desktop's opener, and returns what it has been asked to open.
func offerBrowser(r *rig.Rig) func() []string {
	log := filepath.Join(filepath.Dir(r.Bin), "opened")
	r.Write(filepath.Join(r.Bin, "xdg-open"), fmt.Sprintf("#!/bin/sh\n[ -n \"$DISPLAY\" ] && echo \"$1\" >> '%s'\n", log))
	return func() []string {
		opened, _ := os.ReadFile(log)
		return strings.FieldsFunc(string(opened), func(r rune) bool { return r == '\n' })
	}
}

// menu is the real tray menu, read over D-Bus.
type menu struct {
	t    *testing.T
	bus  *dbus.Conn
	name string
}

func menuOf(t *testing.T, bus *dbus.Conn, hub *rig.Process) menu {
	return menu{t, bus, fmt.Sprintf("org.kde.StatusNotifierItem-%d-1", hub.Pid)}
}

// rows returns the visible labels, with a tick after those that have one, and their ids.
func (m menu) rows() (labels []string, ids []int32) {
	type node struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	var revision uint32
	var root node
	_ = m.bus.Object(m.name, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &root)
	for _, child := range root.Children {
		var row node
		rig.Must(m.t, child.Store(&row))
		if label, _ := row.Properties["label"].Value().(string); label != "" && row.Properties["visible"].Value() != false {
			if row.Properties["toggle-state"].Value() == int32(1) {
				label += " ✓"
			}
			labels, ids = append(labels, label), append(ids, row.ID)
		}
	}
	return labels, ids
}

func (m menu) shows(label string) (id int32) {
	m.t.Helper()
	rig.Eventually(m.t, "the tray to show "+label, func() bool {
		labels, ids := m.rows()
		at := slices.IndexFunc(labels, func(shown string) bool { return strings.HasPrefix(shown, label) })
		if at >= 0 {
			id = ids[at]
		}
		return at >= 0
	})
	return id
}

func (m menu) click(label string) {
	m.t.Helper()
	m.bus.Object(m.name, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event", 0, m.shows(label), "clicked", dbus.MakeVariant(0), uint32(0))
}

func (m menu) icon() string {
	pixels, err := m.bus.Object(m.name, "/StatusNotifierItem").GetProperty("org.kde.StatusNotifierItem.IconPixmap")
	rig.Must(m.t, err)
	return pixels.String()
}

func TestTheTrayMenu(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	bus, opened := r.StartBus(), offerBrowser(r)
	// As when an AI client starts it: no display in the environment, but systemd knows one.
	offerService(t, bus, "org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.DBus.Properties", map[string]any{
		"Get": func(_, _ string) (dbus.Variant, *dbus.Error) {
			return dbus.MakeVariant([]string{"DISPLAY=stand-in"}), nil
		},
	})
	r.OfferBlender("3.4")
	cursor := r.Write(".cursor/mcp.json", "{}")
	hub := r.Start(r.Patchbay("--background"))
	tray := menuOf(t, bus, hub)
	tray.shows("Quit")
	want := []string{
		"No app is connected", "Undo the assistant's last edit", "History…", "Install / Update bridges", "Connect AI clients", "Read-only profile", "Safe profile ✓", "Raw Python profile",
		"Start at login", "Open panel", "Open logs", "Quit",
	}
	if labels, _ := tray.rows(); !slices.Equal(labels, want) {
		t.Fatalf("the menu is %q", labels)
	}

	tray.click("Install / Update bridges")
	tray.shows("Done: Blender")
	if installed, _ := filepath.Glob(filepath.Join(r.UserHome, ".config/blender/*/scripts/startup/*")); len(installed) != 1 {
		t.Errorf("Blender's start-up folder holds %q", installed)
	}
	tray.click("Connect AI clients")
	tray.shows("Done: Cursor")
	if config := read(t, cursor); !strings.Contains(config, `"patchbay"`) {
		t.Errorf("Cursor's config is %s", config)
	}
	tray.click("Read-only profile")
	tray.shows("Read-only profile ✓")
	if profile := r.Run("profile"); profile != "read-only" {
		t.Errorf("the profile is %s", profile)
	}
	r.Run("profile", "raw-python")
	tray.shows("Raw Python profile ✓")
	tray.click("Start at login")
	tray.shows("Start at login ✓")

	tray.click("Open panel")
	rig.Eventually(t, "the browser", func() bool { return len(opened()) == 1 })
	tray.click("Open logs")
	rig.Eventually(t, "the file manager", func() bool { return len(opened()) == 2 })
	if all := opened(); !strings.HasPrefix(all[0], r.Status().URL+"/login?code=") || all[1] != filepath.Join(r.Home, "logs") {
		t.Errorf("it opened %q", all)
	}

	tray.click("Quit")
	<-hub.Exited
	if hub.Err != nil || r.Status().PID != 0 {
		t.Errorf("after Quit: %v", hub.Err)
	}
}

func TestLaunchingOpensThePanelWhenThatHelps(t *testing.T) {
	rig.Slow(t)
	t.Parallel()
	r := rig.New(t)
	bus, opened := r.StartBus(), offerBrowser(r)
	offerTray(t, bus)
	r.Env = append(r.Env, "DISPLAY=stand-in")
	launch := func(args ...string) *rig.Process {
		hub := r.Start(r.Patchbay(args...))
		menuOf(t, bus, hub).shows("Quit")
		return hub
	}
	quit := func(hub *rig.Process, wantOpened int, when string) {
		t.Helper()
		rig.Eventually(t, "the browser "+when, func() bool { return len(opened()) >= wantOpened })
		r.Run("quit")
		<-hub.Exited
		if len(opened()) != wantOpened || hub.Err != nil {
			t.Fatalf("%s it opened %q and ended with %v", when, opened(), hub.Err)
		}
	}
	quit(launch("--background"), 0, "at login")
	quit(launch(), 1, "on the first launch")
	quit(launch(), 1, "on a later launch")
	hub := launch()
	r.Run("--background")
	r.Run()
	r.Run("panel")
	quit(hub, 3, "while it runs")
}

func TestWithNoDesktopItPrintsTheLink(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	hub := r.Start(r.Patchbay())
	hub.WaitFor("/login?code=")
	for _, args := range [][]string{nil, {"panel"}, {"chat"}} {
		if said := r.Run(args...); !strings.Contains(said, r.Status().URL+"/login?code=") {
			t.Errorf("patchbay %v said %q", args, said)
		}
	}
	r.Run("quit")
	<-hub.Exited
	if hub.Err != nil {
		t.Error(hub.Err)
	}
}
