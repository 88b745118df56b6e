package setup

import (
	"context"
	"log/slog"
	"maps"
	"os"
	"slices"

	"patchbay/bridges"
	"patchbay/installer"
	"patchbay/installer/clients"
)

// maintain keeps what the artist set up in working order, and tells of what it may not mend unasked.
func (m *Monitor) maintain(ctx context.Context, s *survey) {
	if m.repair(ctx, s) {
		s = m.publish(s.running)
	}
	m.prune(s)
	m.noticeUpgrade()
	m.noticeNewVersions(s)
}

func (m *Monitor) noticeNewVersions(s *survey) {
	for _, host := range s.hosts {
		notice := ""
		for _, target := range host.targets {
			if target.status == BridgeMissing && installer.IsPerVersion(target.Target) && slices.Contains(s.record.Bridges, host.ID) {
				notice = target.Label() + " has no bridge yet. Install it from the tray or the panel, or run: patchbay install " + host.ID
			}
		}
		m.notices.Set("new "+host.ID, notice)
	}
}

func (m *Monitor) firstTry(repair string) bool {
	again := m.tried[repair]
	m.tried[repair] = true
	return !again
}

// repair does what needs no asking, because the artist already asked for it once. It reports whether it did anything.
func (m *Monitor) repair(ctx context.Context, s *survey) (acted bool) {
	if m.firstTry("program") {
		if err := m.computer.Program().Refresh(); err != nil {
			slog.Warn("could not update Patchbay's own copy", "error", err)
		}
	}
	var steps []Step
	for id, verb := range s.record.Waiting {
		if isRunning(s.running, id) {
			delete(m.tried, "waiting "+id)
		} else if m.firstTry("waiting " + id) {
			steps = append(steps, Step{Verb: verb, ID: id})
		}
	}
	for _, client := range s.clients {
		moved := client.Status == clients.Outdated && !installer.Exists(client.Command)
		switch {
		case !slices.Contains(s.record.Clients, client.ID):
		case moved && m.firstTry("client "+client.ID):
			steps = append(steps, Step{Verb: AddClient, ID: client.ID, onlyRepair: true})
		case client.Status == clients.Configured && s.record.Launches[client.ID] == nil && s.record.Waiting[client.ID] == "" && m.firstTry("launch "+client.ID):
			_ = m.computer.note(client.ID, AddClient, false) // The first release kept no such record.
		}
	}
	if s.autostartOn && s.record.AtLogin != "" && !installer.Exists(s.record.AtLogin) && m.firstTry("autostart") {
		steps = append(steps, Step{Verb: AutostartOn})
	}
	for _, outcome := range m.computer.do(ctx, s.running, steps) {
		slog.Info("mended the set-up", "what", outcome.Title, "outcome", outcome.Detail, "failed", outcome.Failed)
	}
	return m.updateBridges(s) || len(steps) > 0
}

// updateBridges rewrites what an earlier Patchbay installed. A target that only becomes
// outdated while this hub runs was written by another release, which may be a later one.
func (m *Monitor) updateBridges(s *survey) (acted bool) {
	problems := maps.Clone(*m.problems.Load())
	for _, host := range s.hosts {
		for _, target := range host.targets {
			path, outdated := target.Path(), target.status == BridgeOutdated
			if !outdated {
				delete(problems, path)
			}
			if outdated && host.mustWait(target) || !m.firstTry(path) || !outdated || !slices.Contains(s.record.Bridges, host.ID) {
				continue
			}
			err := host.Bridge.Unpack(m.computer.Machine.Home)
			if err == nil {
				err = target.Install()
			}
			acted = true
			if err != nil {
				problems[path] = err.Error()
			}
			slog.Info("updated a bridge", "path", path, "error", err)
		}
	}
	m.problems.Store(&problems)
	return acted
}

// noticeUpgrade leaves the restart to the artist, since it would end jobs and the hosts that the hub launched.
func (m *Monitor) noticeUpgrade() {
	now, err := os.Stat(m.computer.Program().Running)
	if err != nil {
		return
	}
	if m.program == nil {
		m.program = now
	} else if !os.SameFile(m.program, now) || !m.program.ModTime().Equal(now.ModTime()) {
		m.notices.Set("upgrade", "Patchbay was updated. Quit it and start it again to use the new version.")
	}
}

// prune keeps an old bridge while a start-up file may name it or an open host may import more of it.
func (m *Monitor) prune(s *survey) {
	instances := m.registry.Infos()
	var inUse []string
	for _, instance := range instances {
		inUse = append(inUse, instance.Bridge)
	}
	for _, host := range s.hosts {
		named := slices.ContainsFunc(host.targets, func(t surveyedTarget) bool { return t.status != BridgeCurrent && t.status != BridgeMissing })
		unknown := slices.ContainsFunc(host.open, func(open openHost) bool {
			return !slices.ContainsFunc(instances, func(i bridges.Info) bool { return i.PID == open.PID })
		})
		if !named && !unknown {
			host.PruneBridges(m.computer.Machine, inUse)
		}
	}
}
