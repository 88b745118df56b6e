package setup

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"patchbay/app/autostart"
	"patchbay/app/store"
	"patchbay/installer"
	"patchbay/installer/clients"
)

// setUpRecord is what the artist had this Patchbay set up, which is all that the hub mends unasked.
type setUpRecord struct {
	Bridges []string `json:"bridges"`
	Clients []string `json:"clients"`
	// Launches are what was written in each client's entry, by its id. Any other is the artist's doing.
	Launches map[string][]clients.Launch `json:"launches"`
	// AtLogin is the program that was set to start at login.
	AtLogin string `json:"at_login"`
	// Waiting holds what to do once a host or client has quit, by its id.
	Waiting map[string]Verb `json:"waiting"`
}

func (c *Computer) setUpRecord() *store.File[setUpRecord] {
	return store.Open(filepath.Join(c.Machine.Home, "setup.json"), func() setUpRecord { return setUpRecord{} })
}

// Program is this executable, and the lasting place that configs name.
func (c *Computer) Program() installer.Program {
	self, _ := os.Executable()
	return c.Machine.Program(self)
}

// unusualHome is empty if programs find Patchbay's home without being told.
func (c *Computer) unusualHome() string {
	if c.Machine.Home == c.Machine.InHome(".patchbay") {
		return ""
	}
	return c.Machine.Home
}

func (c *Computer) launch() clients.Launch {
	return clients.Launch{Command: c.Program().Command, Home: c.unusualHome()}
}

func (c *Computer) atLogin() autostart.Entry {
	return autostart.Entry{Machine: c.Machine, Program: c.Program().AtLogin, Home: c.unusualHome()}
}

func (c *Computer) newScanner() *installer.Scanner {
	return &installer.Scanner{Machine: c.Machine, Hosts: c.Hosts, Watch: clients.Overwriter}
}

// A survey is one look at the disk and the processes.
type survey struct {
	hosts   []surveyedHost
	clients []ClientState
	running []installer.Process
	record  setUpRecord

	autostartOn, autostartCurrent bool
	autostartPlace                string
}

type surveyedHost struct {
	installer.Host
	found   []installer.Installation
	targets []surveyedTarget
	open    []openHost
}

type surveyedTarget struct {
	installer.Target
	status BridgeStatus
}

// An openHost is a process, with the state of the targets that it loads.
type openHost struct {
	installer.Process
	status    BridgeStatus
	installed time.Time
}

// clientChecks keeps each client's state until one of its files changes, since some are many megabytes.
type clientChecks map[string]clientCheck

type clientCheck struct {
	found bool
	files []fileStamp
	state clients.State
}

type fileStamp struct {
	path           string
	size, modified int64
	mode           fs.FileMode
}

func (c *Computer) survey(running []installer.Process, checks clientChecks) *survey {
	s := &survey{running: running, record: c.setUpRecord().Get()}
	for _, host := range c.Hosts {
		s.hosts = append(s.hosts, c.surveyHost(host, running, s.record.Waiting[host.ID]))
	}
	s.clients = c.surveyClients(checks)
	entry := c.atLogin()
	s.autostartOn, s.autostartCurrent = entry.State()
	s.autostartPlace = entry.Place()
	return s
}

func (c *Computer) surveyHost(host installer.Host, running []installer.Process, waiting Verb) surveyedHost {
	surveyed := surveyedHost{Host: host}
	for _, process := range running {
		if process.ID == host.ID {
			_ = host.Remember(c.Machine, process.Installation) // Failing that, only the usual places are known.
			process.Installation = host.Identify(c.Machine, process.Installation)
			surveyed.open = append(surveyed.open, openHost{Process: process, status: BridgeNotFound})
		}
	}
	for _, each := range host.Find(c.Machine) {
		surveyed.found = append(surveyed.found, host.Identify(c.Machine, each))
	}
	for _, target := range host.Targets(c.Machine, surveyed.found) {
		status := BridgeStatus(target.Status())
		if _, closedOnly := target.(installer.ClosedOnly); closedOnly && waiting == InstallBridge && status != BridgeCurrent {
			status = BridgeWaiting
		}
		surveyed.targets = append(surveyed.targets, surveyedTarget{target, status})
		for i := range surveyed.open {
			if open := &surveyed.open[i]; installer.Serves(target, open.Installation) {
				// Of targets that all copies share, the first is enough to connect an open one.
				if open.status == BridgeNotFound || installer.IsPerVersion(target) {
					open.status = moreUrgent(open.status, status)
				}
				if file, err := os.Stat(target.Path()); err == nil && file.ModTime().After(open.installed) {
					open.installed = file.ModTime()
				}
			}
		}
	}
	return surveyed
}

func (c *Computer) surveyClients(checks clientChecks) (states []ClientState) {
	launch, written := c.launch(), c.setUpRecord().Get().Launches
	for _, client := range clients.All {
		client.Written = written[client.ID]
		paths, found := client.Paths(c.Machine)
		files := make([]fileStamp, len(paths))
		for i, path := range paths {
			files[i].path = path
			if file, err := os.Stat(path); err == nil {
				files[i] = fileStamp{path, file.Size(), file.ModTime().UnixNano(), file.Mode()}
			}
		}
		if last, checked := checks[client.ID]; !checked || last.found != found || !slices.Equal(last.files, files) {
			checks[client.ID] = clientCheck{found, files, client.Check(c.Machine, launch)}
		}
		state := ClientState{ID: client.ID, Title: client.Title, State: checks[client.ID].state}
		switch {
		case state.Status == clients.Unreadable:
			state.Snippet = client.Snippet(c.Machine, launch)
		case state.Status == clients.Configured && !state.Custom && state.Command == launch.Command && !installer.Exists(launch.Command):
			state.Status, state.Problem = clients.Outdated, launch.Command+" is gone"
		}
		states = append(states, state)
	}
	return states
}

func isRunning(running []installer.Process, id string) bool {
	return slices.ContainsFunc(running, func(p installer.Process) bool { return p.ID == id })
}
