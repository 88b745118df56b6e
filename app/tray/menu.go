// Package tray shows the hub in the system tray. It only draws state, and passes clicks on to app.
package tray

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"patchbay/app"
	"patchbay/app/hosts"
	"patchbay/app/setup"
	"patchbay/app/tray/icon"
	"patchbay/bridges"
	"patchbay/mcp/tools"
)

const (
	maxInstanceRows = 8
	maxLabel        = 70
)

// click does what a row offers, and may say what came of it.
type click func() (result string, err error)

func silently(act func() error) click { return func() (string, error) { return "", act() } }

// row is one place in the menu. The menu always has the same rows, and those without a label are hidden:
// rebuilding it would close it under the pointer, and some Linux desktops then lose rows.
type row struct {
	label              string
	divider            bool
	checkable, checked bool
	// click is nil for a row that is only read.
	click click
}

// menu is all that the tray shows.
type menu struct {
	icon   icon.State
	status string
	rows   []row
}

func menuOf(hub *app.Hub, lastResult string) menu {
	status, overview, waiting := hub.Status(), hub.Setup.Overview(), hub.Approvals.Cards()
	open := func(page string) click { return silently(func() error { return hub.OpenPanel(hub.Context(), page) }) }
	l := menu{icon: icon.Idle, status: "No app is connected"}
	if len(status.Instances) > 0 {
		l.icon, l.status = icon.Connected, english.Plural(len(status.Instances), "app", "")+" connected"
	}
	var alert row
	stuck := slices.IndexFunc(overview.Unbridged, func(host setup.Unbridged) bool { return !host.Starting })
	switch {
	case waiting != nil:
		l.status, alert = english.Plural(len(waiting), "request", "")+" for your answer", row{label: "Review: " + waiting[0].Title + "…", click: open("/security")}
	case len(status.Notices) > 0:
		alert = row{label: status.Notices[0], click: open("/")}
	case stuck >= 0:
		alert = row{label: overview.Unbridged[stuck].Title + " is open, and needs a step…", click: open("/")}
	}
	recovery := recoveryRow(hub)
	if alert.label != "" || recovery.label != "" {
		l.icon = icon.Attention
	}

	divider := row{divider: true}
	l.rows = slices.Concat(
		[]row{{label: l.status}, alert, recovery},
		instanceRows(hub.Hosts, status.Instances, open),
		[]row{
			divider,
			{label: "Undo the assistant's last edit", click: func() (string, error) { return hub.Rescue.UndoLatest(hub.Context()) }},
			{label: "History…", click: open("/history")},
			divider,
			{label: "Install / Update bridges", click: takeAll(hub, setup.InstallBridge, "Every app that was found has its bridge")},
			{label: "Connect AI clients", click: takeAll(hub, setup.AddClient, "Every client that was found is set up")},
			{label: lastResult},
			divider,
		},
		profileRows(hub, status.Profile),
		[]row{
			divider,
			{label: "Start at login", checkable: true, checked: overview.Autostart, click: setAutostart(hub, !overview.Autostart)},
			{label: "Open panel", click: open("/")},
			{label: "Open logs", click: silently(hub.OpenLogs)},
			divider,
			{label: "Quit", click: silently(func() error { hub.Quit(); return nil })},
		},
	)
	return l
}

// recoveryRow offers the copy of the latest crash. The panel has the others.
func recoveryRow(hub *app.Hub) row {
	crashes := hub.Catalogue.Crashes()
	if len(crashes) == 0 {
		return row{}
	}
	latest := crashes[0]
	label := fmt.Sprintf("Recover unsaved work of %s in %s", latest.Copy.Time.Format("15:04"), latest.Document.Title())
	return row{label: label, click: func() (string, error) { return hub.Rescue.Recover(hub.Context(), latest.Copy.ID) }}
}

func instanceRows(known hosts.List, instances []bridges.Info, open func(string) click) []row {
	rows := make([]row, maxInstanceRows)
	for i, info := range instances[:min(len(instances), maxInstanceRows)] {
		rows[i] = row{label: instanceLabel(known, info), click: open(app.InstancePage(info.ID))}
	}
	if more := len(instances) - maxInstanceRows + 1; more > 1 {
		rows[maxInstanceRows-1] = row{label: fmt.Sprintf("And %d more…", more), click: open("/")}
	}
	return rows
}

// instanceLabel leaves out "busy", which would flicker with every call.
func instanceLabel(known hosts.List, info bridges.Info) string {
	label := known.InstanceTitle(info)
	switch {
	case info.Simulated:
		label += " (simulated)"
	case info.Mode == bridges.Headless:
		label += " (headless)"
	}
	if info.State == bridges.Stalled {
		label += ", not responding"
	}
	return label + " – " + app.DocumentName(info)
}

func profileRows(hub *app.Hub, current tools.Profile) (rows []row) {
	labels := map[tools.Profile]string{tools.ReadOnly: "Read-only", tools.Safe: "Safe", tools.RawPython: "Raw Python"}
	for _, profile := range tools.Profiles {
		rows = append(rows, row{label: labels[profile] + " profile", checkable: true, checked: profile == current, click: silently(func() error { return hub.Settings.SetProfile(profile) })})
	}
	return rows
}

func takeAll(hub *app.Hub, verb setup.Verb, ifNone string) click {
	return func() (string, error) {
		hub.Setup.Refresh(hub.Context())
		steps := hub.Setup.Overview().Plan(verb)
		if len(steps) == 0 {
			return ifNone, nil
		}
		outcomes := hub.Setup.Do(hub.Context(), steps...)
		if len(outcomes) == 1 {
			return "Done: " + outcomes[0].Title, failures(outcomes)
		}
		return fmt.Sprintf("Done: %d changes", len(outcomes)), failures(outcomes)
	}
}

func setAutostart(hub *app.Hub, on bool) click {
	step := setup.Step{Verb: setup.AutostartOff}
	if on {
		step.Verb = setup.AutostartOn
	}
	return silently(func() error { return failures(hub.Setup.Do(hub.Context(), step)) })
}

func failures(outcomes []setup.Outcome) error {
	var all []error
	for _, outcome := range outcomes {
		if outcome.Failed {
			all = append(all, fmt.Errorf("%s: %s", outcome.Title, outcome.Detail))
		}
	}
	return errors.Join(all...)
}

// menuText keeps a name on one short line, and from being read as a keyboard shortcut.
func menuText(label, system string) string {
	label = strings.Join(strings.FieldsFunc(label, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if runes := []rune(label); len(runes) > maxLabel {
		label = string(runes[:maxLabel-1]) + "…"
	}
	switch system {
	case "windows":
		return strings.ReplaceAll(label, "&", "&&")
	case "linux":
		return strings.ReplaceAll(label, "_", "__")
	}
	return label
}
