// Package graphs tests the history of the hosts whose documents are graphs, against the real bridges in simulators.
package graphs

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/cmd/internal/rig"
)

// host is how one simulator spells what the tests do. In code, # stands for a number.
type host struct {
	id, variant, prefix, extension string
	python, codeArgument, editTool string
	// watch runs the code that appears in the file INBOX outside any call, as the artist's own hands would.
	watch string
	// work makes artist#, edit makes assistant#, and names lists the nodes.
	work, edit, names string
	save, open        string
}

const runInbox = `import os
def run_inbox():
    if os.path.exists(INBOX):
        exec(open(INBOX, encoding="utf-8").read(), scope)
        os.remove(INBOX)
scope = dict(globals())
`

var (
	nuke = host{
		id: "nuke", prefix: "nuke_", extension: ".nk", python: "execute_python", codeArgument: "code", editTool: "edit_graph",
		watch: `import threading, time
def watch():
    while True:
        time.sleep(0.005)
        if os.path.exists(INBOX):
            nuke.executeInMainThread(run_inbox)
threading.Thread(target=watch, daemon=True).start()`,
		work: `nuke.nodes.Blur(name="artist#")`, edit: `{"op":"create","type":"Blur","name":"assistant#"}`,
		names: `list(nuke.root().children)`,
		save:  `nuke.scriptSaveAs(PATH, 1)`, open: `nuke.scriptClear(); nuke.scriptOpen(PATH)`,
	}
	touchDesigner = host{
		id: "touchdesigner", prefix: "td_", extension: ".toe", python: "execute_python_script", codeArgument: "script", editTool: "edit_network",
		watch: `def watch():
    run("args[0]()", watch, delayFrames=1, delayRef=op.TDResources)
    run_inbox()
project.cookRate = 500
watch()`,
		work: `ui.undo.startBlock("Create"); op("/project1").create(noiseTOP, "artist#"); ui.undo.endBlock()`,
		edit: `{"op":"create","type":"noiseTOP","name":"assistant#"}`, names: `[each.name for each in op("/project1").children]`,
		save: `project.save(PATH)`, open: `project.load(PATH)`,
	}
)

func onBothHosts(t *testing.T, test func(*session)) {
	t.Parallel()
	for _, each := range []host{nuke, touchDesigner} {
		t.Run(each.id, func(t *testing.T) {
			t.Parallel()
			test(open(t, each))
		})
	}
}

// session is a simulated host that can be killed, an assistant under safe, and a client that may run Python.
type session struct {
	*rig.Client
	host
	t       *testing.T
	rig     *rig.Rig
	other   *rig.Client
	process *rig.Process
	quit    func() error
}

func open(t *testing.T, h host) *session {
	rig.Slow(t)
	r := rig.New(t)
	r.Run("profile", "raw-python")
	r.Serve()
	s := &session{host: h, t: t, rig: r}
	s.launch()
	return s
}

func (s *session) launch() {
	command := s.rig.Command(rig.Python37(s.t), "-B", "-m", "simulators."+s.id, "", s.variant)
	command.Dir, command.Env = filepath.Join(rig.Root(), "bridges", "python"), append(command.Env, "PATCHBAY_HOME="+s.rig.Home)
	lifeline, err := command.StdinPipe()
	rig.Must(s.t, err)
	s.process, s.quit = s.rig.Start(command), lifeline.Close
	rig.Eventually(s.t, "the simulator", func() bool {
		instances := s.rig.Status().Instances
		return len(instances) == 1 && instances[0].PID == s.process.Pid
	})
	if s.Client == nil {
		s.Client, s.other = s.rig.Client("--profile", "safe"), s.rig.Client()
	}
	s.run(fmt.Sprintf("INBOX = %q\n%s%s", s.inbox(), runInbox, s.watch))
}

func (s *session) inbox() string { return filepath.Join(s.rig.UserHome, "inbox.py") }

func (s *session) run(code string) string {
	s.t.Helper()
	arguments := rig.Args{s.codeArgument: code}
	if s.id == nuke.id {
		arguments["confirm"] = true
	}
	return s.other.Call(s.prefix+s.python, arguments).Text
}

func (s *session) artist(code string) {
	s.t.Helper()
	rig.Must(s.t, os.Rename(s.rig.Write("next.py", code), s.inbox()))
	rig.Eventually(s.t, "the artist's work", func() bool {
		_, err := os.Stat(s.inbox())
		return err != nil
	})
}

func numbered(text string, number int) string {
	return strings.ReplaceAll(text, "#", fmt.Sprint(number))
}

func (s *session) file(name string) string { return filepath.Join(s.rig.UserHome, name+s.extension) }

func (s *session) withFile(code, name string) {
	s.t.Helper()
	s.artist(strings.ReplaceAll(code, "PATH", fmt.Sprintf("%q", s.file(name))))
}

func (s *session) steps(steps string) string { return `{"steps":[` + steps + `]}` }

func (s *session) assist(number int) rig.Result {
	s.t.Helper()
	return s.Call(s.prefix+s.editTool, s.steps(numbered(s.edit, number)))
}

type entry struct {
	ID, Kind, What, Copy string
	Undone               bool
}

func (s *session) history() []entry {
	s.t.Helper()
	var listed struct{ Entries []entry }
	s.Call("get_history", `{}`).Into(&listed)
	return listed.Entries
}

// copiesOfArtistsWork leaves out those that follow a pause in the assistant's edits.
func (s *session) copiesOfArtistsWork() (count int) {
	records, _ := filepath.Glob(filepath.Join(s.rig.Home, "history", "*", "*", "copy.json"))
	for _, record := range records {
		var stored struct {
			ArtistsWork bool `json:"artists_work"`
		}
		if content, _ := os.ReadFile(record); json.Unmarshal(content, &stored) == nil && stored.ArtistsWork {
			count++
		}
	}
	return count
}

func (s *session) has(want bool, names ...string) {
	s.t.Helper()
	nodes := s.run(s.names)
	for _, name := range names {
		if strings.Contains(nodes, `"`+name+`"`) != want {
			s.t.Fatalf("want %s there: %t, in %s", name, want, nodes)
		}
	}
}
