package installer

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// Process is a running host that an artist sits at, or a watched program.
type Process struct {
	// ID is the host's, or what the scanner's Watch returned.
	ID  string
	PID int
	Installation
	Started time.Time
	// SkipsStartup is the flag, if it was started with it, that makes it ignore the bridge.
	SkipsStartup string
}

// Sandboxed reports whether it runs in a Flatpak, where it knows itself by another pid.
func (p Process) Sandboxed() bool { return strings.HasPrefix(p.Executable, "/app/") }

const (
	// A new process is looked at on this many scans, because a launcher script may yet turn into a host.
	youngScans = 3
	// After that it is looked at on one scan in this many.
	scanRota = 15
)

// Scanner lists running hosts. It remembers the other processes, so that scanning again costs little.
type Scanner struct {
	Machine Machine
	Hosts   []Host
	// Watch names other programs to list, by their executables. It may be nil.
	Watch func(executable string) string

	scans int
	known map[int32]sighting
}

type sighting struct {
	scans      int
	executable string
	listed     *Process
}

// Scan returns this user's hosts, without their renders and workers. It is not safe for concurrent use.
func (s *Scanner) Scan() []Process {
	pids, _ := process.Pids()
	s.scans++
	known := make(map[int32]sighting, len(pids))
	var running []Process
	for _, pid := range pids {
		seen := s.known[pid]
		seen.scans++
		if seen.scans <= youngScans || seen.listed != nil || (int(pid/4)+s.scans)%scanRota == 0 {
			// A zombie has no executable. On Linux, one that was upgraded under the process is marked.
			each := &process.Process{Pid: pid}
			executable, _ := each.Exe()
			executable = strings.TrimSuffix(executable, " (deleted)")
			if executable != seen.executable || seen.scans <= youngScans {
				seen.executable, seen.listed = executable, s.inspect(each, executable)
			}
		}
		known[pid] = seen
		if seen.listed != nil {
			running = append(running, *seen.listed)
		}
	}
	s.known = known
	return running
}

func (s *Scanner) inspect(each *process.Process, executable string) *Process {
	found := Process{PID: int(each.Pid), Executable: executable}
	host := slices.IndexFunc(s.Hosts, func(h Host) bool { return h.Discovery.isProgram(executable) })
	if host < 0 && s.Watch != nil {
		found.ID = s.Watch(executable)
	}
	if host < 0 && found.ID == "" {
		return nil
	}
	environment, _ := each.Environ()
	if !s.isOurs(each, environment) {
		return nil
	}
	if host >= 0 {
		args, _ := each.CmdlineSlice()
		var atWork bool
		found, atWork = s.Hosts[host].Recognise(executable, args, environment)
		if !atWork {
			return nil
		}
	}
	started, _ := each.CreateTime()
	found.PID, found.Started = int(each.Pid), time.UnixMilli(started)
	return &found
}

// isOurs leaves out a program under another home folder, which loads another person's start-up files.
func (s *Scanner) isOurs(each *process.Process, environment []string) bool {
	name := "HOME"
	if s.Machine.OS == "windows" {
		name = "USERPROFILE"
	}
	if home := valueOf(name, environment); home != "" {
		return followLinks(home) == followLinks(s.Machine.UserHome)
	}
	theirs, _ := each.Username()
	ours, _ := (&process.Process{Pid: int32(os.Getpid())}).Username()
	return cmp.Or(theirs, ours) == ours
}

// Recognise describes a process from its command line. It reports false for another program, a render or a worker.
func (h Host) Recognise(executable string, args, environment []string) (Process, bool) {
	d := h.Discovery
	if !d.isProgram(executable) || d.Helper(args) {
		return Process{}, false
	}
	found := Process{ID: h.ID, Executable: executable, Version: d.Version(executable)}
	if d.SkipsStartup != "" && hasFlag(d.SkipsStartup)(args) {
		found.SkipsStartup = d.SkipsStartup
	}
	for _, name := range d.Variables {
		if value := valueOf(name, environment); value != "" {
			if found.Variables == nil {
				found.Variables = map[string]string{}
			}
			found.Variables[name] = value
		}
	}
	return found, true
}

func valueOf(name string, environment []string) string {
	for _, entry := range environment {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}

func hasFlag(flags ...string) func(args []string) bool {
	return func(args []string) bool {
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end] // The rest are a script's own.
		}
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
}
