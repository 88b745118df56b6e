package setup

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"patchbay/app/notices"
	"patchbay/bridges"
	"patchbay/installer"
)

const (
	// No system tells of new processes without special rights, so they are polled.
	scanEvery   = time.Second
	surveyEvery = 30 * time.Second
	// firstScanAfter lets the client that started this hub get its tool list first.
	firstScanAfter = 100 * time.Millisecond
	// firstSearchLimit is how long a first tool list waits for a drive that is asleep.
	firstSearchLimit = 2 * time.Second
	// maxClients bounds the names kept, which clients choose.
	maxClients = 100
)

// Monitor watches the disk and the processes for the hub, and keeps what the artist set up in working order.
type Monitor struct {
	computer *Computer
	registry *bridges.Registry
	notices  *notices.Board
	onChange func()

	onDisk      atomic.Pointer[[]string]
	firstSearch context.Context
	last        atomic.Pointer[survey]
	problems    atomic.Pointer[map[string]string]
	wake        chan struct{}

	clientsMu sync.Mutex
	clients   map[string]time.Time

	// working is held while surveying or taking steps, and guards the fields below.
	working  sync.Mutex
	scanner  *installer.Scanner
	checks   clientChecks
	surveyed time.Time
	shown    Overview
	// tried holds the repairs made unasked. Each is tried once, so that a failing one does not loop.
	tried map[string]bool
	// program is this executable as it was at the start.
	program os.FileInfo
}

// NewMonitor begins to look for hosts on disk, and answers the command line. Run does the rest.
// onChange is called when the overview changes, and must not block.
func NewMonitor(computer *Computer, registry *bridges.Registry, board *notices.Board, commands *echo.Echo, onChange func()) *Monitor {
	m := &Monitor{
		computer: computer, registry: registry, notices: board, onChange: onChange, wake: make(chan struct{}, 1),
		clients: map[string]time.Time{}, scanner: computer.newScanner(), checks: clientChecks{}, tried: map[string]bool{},
	}
	m.onDisk.Store(new([]string))
	m.problems.Store(&map[string]string{})
	var searched context.CancelFunc
	m.firstSearch, searched = context.WithTimeout(context.Background(), firstSearchLimit)
	go func() {
		defer searched()
		var onDisk []string
		for _, host := range computer.Hosts {
			if len(host.Find(computer.Machine)) > 0 || len(host.Targets(computer.Machine, nil)) > 0 {
				onDisk = append(onDisk, host.ID)
			}
		}
		m.onDisk.Store(&onDisk)
	}()

	liveCommand.Handle(commands, func(context.Context, struct{}) (Live, error) { return m.live(), nil })
	resurveyCommand.Handle(commands, func(context.Context, struct{}) (struct{}, error) {
		select {
		case m.wake <- struct{}{}:
		default:
		}
		return struct{}{}, nil
	})
	return m
}

// Run scans until ctx ends, and lets a step that has begun finish.
func (m *Monitor) Run(ctx context.Context) {
	for wait := firstScanAfter; ; wait = bridges.UntilBeat(scanEvery) {
		select {
		case <-time.After(wait):
			m.scan(ctx, false)
		case <-m.wake:
			m.scan(ctx, true)
		case <-ctx.Done():
			m.working.Lock()
			defer m.working.Unlock()
			return
		}
	}
}

// HostsOnDisk returns the ids of those that were found. It is read on every call, so it does not touch the disk.
func (m *Monitor) HostsOnDisk() []string {
	<-m.firstSearch.Done()
	return *m.onDisk.Load()
}

// StartupFolders returns where hosts keep code that they run at launch.
func (m *Monitor) StartupFolders() []string {
	folders := m.computer.StartupFolders()
	// A portable copy's scripts can lie anywhere, even beside a scene.
	if last := m.last.Load(); last != nil {
		for _, host := range last.hosts {
			for _, target := range host.targets {
				if installer.IsPerVersion(target.Target) {
					folders = append(folders, filepath.Dir(filepath.Dir(target.Path())))
				}
			}
		}
	}
	return folders
}

// NoteClient records that an AI client has connected, which alone shows that its config works.
func (m *Monitor) NoteClient(name string) {
	m.clientsMu.Lock()
	defer m.clientsMu.Unlock()
	if _, known := m.clients[name]; known || len(m.clients) < maxClients {
		m.clients[name] = time.Now()
	}
}

// ClientsSeen returns when each AI client last connected, by the name that it gave.
func (m *Monitor) ClientsSeen() map[string]time.Time {
	m.clientsMu.Lock()
	defer m.clientsMu.Unlock()
	return maps.Clone(m.clients)
}

func (m *Monitor) live() Live {
	return Live{Instances: m.registry.Infos(), Clients: m.ClientsSeen(), Age: m.registry.Age(), Problems: *m.problems.Load()}
}

// Overview returns the set-up as it was last seen. It is cheap.
func (m *Monitor) Overview() Overview {
	last := m.last.Load()
	if last == nil {
		return Overview{}
	}
	return m.computer.overview(last, m.live())
}

// Refresh looks at the disk now.
func (m *Monitor) Refresh(ctx context.Context) { m.scan(ctx, true) }

// Do takes each step, even after one fails. Overview shows the result by the time that it returns.
func (m *Monitor) Do(ctx context.Context, steps ...Step) []Outcome {
	defer m.Refresh(ctx)
	m.working.Lock()
	defer m.working.Unlock()
	clear(m.checks)
	return m.computer.do(ctx, m.scanner.Scan(), steps)
}

// scan lists the processes, and surveys the disk if they changed, if it is time to, or if thorough.
func (m *Monitor) scan(ctx context.Context, thorough bool) {
	m.working.Lock()
	defer m.working.Unlock()
	if ctx.Err() != nil {
		return
	}
	running, last := m.scanner.Scan(), m.last.Load()
	samePIDs := func(a, b installer.Process) bool { return a.PID == b.PID }
	if thorough || last == nil || !slices.EqualFunc(running, last.running, samePIDs) || time.Since(m.surveyed) > surveyEvery {
		m.maintain(ctx, m.publish(running))
		m.surveyed = time.Now()
	} else if !slices.ContainsFunc(last.hosts, func(host surveyedHost) bool { return len(host.open) > 0 }) {
		return
	}
	// Time alone turns "starting" into "restart needed".
	now := m.Overview()
	for i := range now.Hosts {
		now.Hosts[i].Actions = nil // They never change, and functions cannot be compared.
	}
	if !reflect.DeepEqual(now, m.shown) {
		m.shown = now
		m.onChange()
	}
}

func (m *Monitor) publish(running []installer.Process) *survey {
	s := m.computer.survey(running, m.checks)
	var onDisk []string
	for _, host := range s.hosts {
		if len(host.found)+len(host.targets) > 0 {
			onDisk = append(onDisk, host.ID)
		}
	}
	m.onDisk.Store(&onDisk)
	m.last.Store(s)
	return s
}
