package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"patchbay/cmd/internal/rig"
)

var (
	soakCalls = flag.Int("calls", 25_000, "how many calls the soak makes")
	seed      = flag.Uint64("seed", 1, "picks the calls, kills and generated inputs")
)

func nodeOf(lane int) string { return fmt.Sprintf("lane%02d", lane) }

// A mark is in one call only, and names its lane.
var (
	marks     = regexp.MustCompile(`lane\d\dmark\d+`)
	laneNames = regexp.MustCompile(`lane\d\d`)
	// What a kill may do to a call: the words of the hub, the relay, and the client when its connection breaks.
	neverRan = regexp.MustCompile(`did not run and never will|is gone \(it quit or crashed\)|there is no instance`)
	cutOff   = regexp.MustCompile(`may or may not have taken effect|the server ended|^write \|1:|^Post "http.*(EOF|connection re|broken pipe|closed)|^unexpected EOF`)
)

type outcome int

const (
	done outcome = iota
	notRun
	unknown
)

type edit struct {
	instance string
	outcome  outcome
}

// lane makes one call after another, and knows what each reply must hold.
type lane struct {
	*studio
	number int
	random *rand.Rand
	made   int
	counts [3]int
	edits  map[string]edit
	// holds is what its node in each instance may hold: several texts, after edits that were cut off.
	holds map[string][]string
}

func (l *lane) call() {
	l.made++
	// The Nukes get most calls, since simulating TouchDesigner costs three times as much.
	slot := 2*l.random.IntN(hostCount/2) + l.random.IntN(4)/3
	h, node := l.hosts[slot].Load(), nodeOf(l.number)
	mark := fmt.Sprintf("%smark%d", node, l.made)
	in := func(tool string, arguments rig.Args) (string, rig.Args) {
		arguments["instance"] = h.id
		return tool, arguments
	}
	switch kind := l.random.IntN(100); {
	case kind < 20:
		_, result := l.expect(mark)(in(h.write(node, mark)))
		l.edits[mark] = edit{h.id, result}
		switch result {
		case done:
			l.holds[h.id] = []string{mark}
		case unknown:
			l.holds[h.id] = append(l.mayHold(h), mark)
		}
	case kind < 45:
		text, result := l.expect(node)(in(h.read(node)))
		if found := marks.FindString(text); result == done && !slices.Contains(l.mayHold(h), found) {
			l.t.Errorf("%s in %s should hold one of %q: %s", node, h.id, l.mayHold(h), text)
		}
	case kind < 60:
		l.expect("Work in ACEScg")("read_memory", rig.Args{"file_path": "facility.md"})
	case kind < 80:
		l.expect(`"instances"`)("list_instances", nil)
	default:
		l.expect("there is no job \""+mark)("get_job", rig.Args{"job_id": mark})
	}
}

func (l *lane) mayHold(h *host) []string {
	if held, edited := l.holds[h.id]; edited {
		return held
	}
	return []string{""}
}

// expect returns a way to make a call whose reply holds some text, unless a kill explains why not.
func (l *lane) expect(want string) func(tool string, arguments rig.Args) (string, outcome) {
	return func(tool string, arguments rig.Args) (string, outcome) {
		slot := l.number / lanesPerClient
		if overHTTP(slot) {
			l.moving.RLock()
			defer l.moving.RUnlock()
		}
		reply, result := l.clients[slot].Load().Try(tool, arguments), done
		switch {
		case slices.ContainsFunc(laneNames.FindAllString(reply.Text, -1), func(name string) bool { return name != nodeOf(l.number) }):
			l.t.Errorf("%s got another's reply to %s %v: %s", nodeOf(l.number), tool, arguments, reply.Text)
		case reply.IsError && cutOff.MatchString(reply.Text):
			result = unknown
		case reply.IsError && neverRan.MatchString(reply.Text):
			result = notRun
		case !strings.Contains(reply.Text, want) || reply.IsError != (tool == "get_job"):
			l.t.Errorf("%s %v: want %q in: %s", tool, arguments, want, reply.Text)
		}
		l.counts[result]++
		if result != done {
			time.Sleep(20 * time.Millisecond) // Or failures, being quick, would use up the calls.
		}
		return reply.Text, result
	}
}

type soak struct {
	*studio
	random *rand.Rand
	lanes  []*lane
}

// run makes calls on every lane, and meanwhile each of the kills, in a random order at random moments.
func (s *soak) run(calls int, kills ...func()) {
	var started atomic.Int64
	var lanes sync.WaitGroup
	defer lanes.Wait()
	for _, l := range s.lanes {
		lanes.Go(func() {
			for !s.t.Failed() && started.Add(1) <= int64(calls) {
				l.call()
			}
		})
	}
	for i, pick := range s.random.Perm(len(kills)) {
		share := calls / len(kills)
		for moment := int64(i*share + s.random.IntN(share)); started.Load() < moment && !s.t.Failed(); {
			time.Sleep(5 * time.Millisecond)
		}
		kills[pick]()
	}
	lanes.Wait()
	if s.t.Failed() {
		s.t.FailNow()
	}
}

func TestSoak(t *testing.T) {
	rig.Slow(t)
	s := &soak{studio: openStudio(t), random: rand.New(rand.NewPCG(*seed, laneCount))}
	s.own.Call("write_memory", rig.Args{"file_path": "facility.md", "content": "Work in ACEScg."})
	for number := range laneCount {
		random := rand.New(rand.NewPCG(*seed, uint64(number)))
		s.lanes = append(s.lanes, &lane{studio: s.studio, number: number, random: random, edits: map[string]edit{}, holds: map[string][]string{}})
	}
	killHost := func() { s.replaceHost(s.random.IntN(hostCount)) }
	// The first relay is spared, to be measured.
	killRelay := func() { s.replaceClient(2 + 2*s.random.IntN(clientCount/2-1)) }
	part := *soakCalls / 10

	s.run(part / 2)
	fresh := s.quitHub()
	s.awaitHub()
	s.run(3*part, slices.Concat(slices.Repeat([]func(){s.killHub}, 8), slices.Repeat([]func(){killHost, killRelay}, 4))...)

	// One hub serves the rest, so that a leak can build up.
	s.run(part+part/2, func() { s.freeze(s.hub.PID) }, func() { s.freeze(s.hosts[0].Load().process.Pid) })
	measured := map[string]int{"the hub": s.hub.PID, "a relay": s.clients[0].Load().Process.Pid}
	early := map[string]footprint{}
	for name, pid := range measured {
		early[name] = footprintOf(t, pid)
	}
	s.run(4*part, slices.Repeat([]func(){killHost, killRelay}, 6)...)
	s.run(*soakCalls - 9*part)
	for name, pid := range measured {
		late := footprintOf(t, pid)
		t.Logf("%s went from %+v to %+v", name, early[name], late)
		// The race detector's own records grow.
		swollen := late.kilobytes > early[name].kilobytes+spareKilobytes && !strings.Contains(os.Getenv("GOFLAGS"), "-race")
		if swollen || late.files > early[name].files+spareFiles {
			t.Errorf("%s grew from %+v to %+v", name, early[name], late)
		}
	}
	worn := s.quitHub()
	if len(fresh) == 0 || len(worn) == 0 {
		t.Error("the hub listed no goroutines")
	}
	for creator, count := range worn {
		if count > fresh[creator]+spareGoroutines {
			t.Errorf("goroutines from %s grew from %d to %d", creator, fresh[creator], count)
		}
	}
	s.checkEdits()
}

// The room for noise is less than what one leak for each kill, or 150 bytes for each call, would take.
const (
	spareKilobytes  = 4000
	spareFiles      = 4
	spareGoroutines = 4
)

// checkEdits compares what each caller was told with what the hosts did.
func (s *soak) checkEdits() {
	journal, err := os.ReadFile(s.journal)
	rig.Must(s.t, err)
	ranIn := map[string][]string{}
	for line := range strings.Lines(string(journal)) {
		instance, steps, _ := strings.Cut(line, " ")
		mark := marks.FindString(steps)
		ranIn[mark] = append(ranIn[mark], instance)
	}
	var counts [3]int
	for _, l := range s.lanes {
		for result, count := range l.counts {
			counts[result] += count
		}
		for mark, e := range l.edits {
			once, never := slices.Equal(ranIn[mark], []string{e.instance}), ranIn[mark] == nil
			if truthful := once && e.outcome != notRun || never && e.outcome != done; !truthful {
				s.t.Fatalf("%s, for %s, was reported as %s and ran in %q", mark, e.instance, []string{"done", "not run", "unknown"}[e.outcome], ranIn[mark])
			}
		}
	}
	s.t.Logf("%d calls were answered, %d did not run and %d were cut off", counts[done], counts[notRun], counts[unknown])
	if counts[unknown] == 0 || counts[done] < *soakCalls/2 {
		s.t.Error("the kills should cut off some calls, and most should be answered")
	}
}
