package graphs

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"patchbay/cmd/internal/rig"
)

var kills = flag.Int("kills", 3, "how often each simulator is killed")

func TestARunOfEditsTakesOneCopy(t *testing.T) {
	onBothHosts(t, func(s *session) {
		for round := range 3 {
			before := s.copiesOfArtistsWork()
			s.artist(numbered(s.work, round))
			for i := range 5 {
				s.assist(round*10 + i)
				s.Refused(s.prefix+s.editTool, s.steps(numbered(s.edit, 99)+`,{"op":"move","node":"nobody","position":[0,0]}`))
			}
			s.Call(s.prefix+"undo", `{}`)
			s.assist(round*10 + 9)
			if taken := s.copiesOfArtistsWork() - before; taken != 1 {
				s.t.Fatalf("round %d took %d copies of the artist's work", round, taken)
			}
		}
	})
}

func TestOneClientAsksBeforeUndoingAnothersEdit(t *testing.T) {
	onBothHosts(t, func(s *session) {
		s.assist(1)
		s.other.Call(s.prefix+s.editTool, s.steps(numbered(s.edit, 2)))
		s.Try(s.prefix+"undo", `{}`).Is("awaits_confirm").Has("made in another conversation")
		s.Call(s.prefix+"undo", `{"confirm":true}`)
		s.Call(s.prefix+"undo", `{}`)
		var undone []string
		for _, each := range s.history() {
			if each.Undone {
				undone = append(undone, each.What[len(each.What)-len("assistant1"):])
			}
		}
		if !slices.Equal(undone, []string{"assistant2", "assistant1"}) {
			s.t.Errorf("the history has these undone: %v", undone)
		}
		s.has(false, "assistant1", "assistant2")
	})
}

func TestGoingBackLeavesTheFileAlone(t *testing.T) {
	onBothHosts(t, func(s *session) {
		s.withFile(s.save, "show")
		saved, _ := os.ReadFile(s.file("show"))
		s.artist(numbered(s.work, 1))
		s.assist(1)
		s.artist(numbered(s.work, 2))
		entries := s.history()
		s.Call("go_back", rig.Args{"confirm": true, "to": entries[slices.IndexFunc(entries, func(each entry) bool { return each.Kind == "safety copy" })].ID})
		s.has(true, "artist1")
		s.has(false, "assistant1", "artist2")
		if now, _ := os.ReadFile(s.file("show")); !bytes.Equal(now, saved) || s.rig.Status().Instances[0].Document != s.file("show") {
			s.t.Fatalf("the file or its name changed: %+v", s.rig.Status().Instances)
		}
		entries = s.history()
		s.Call("go_back", rig.Args{"confirm": true, "to": entries[slices.IndexFunc(entries, func(each entry) bool { return strings.Contains(each.What, "before restore") })].ID})
		s.has(true, "artist1", "assistant1", "artist2")
	})
}

func TestCheckpointsFollowTheirDocument(t *testing.T) {
	onBothHosts(t, func(s *session) {
		store, list := func(name string) { s.Call("nuke_save_checkpoint", rig.Args{"name": name}) }, func() string { return s.Call("nuke_list_checkpoints", `{}`).Text }
		if s.id == touchDesigner.id {
			store = func(name string) { s.Call("td_manage_checkpoint", rig.Args{"action": "store", "name": name}) }
			list = func() string { return s.Call("td_manage_checkpoint", `{"action":"list"}`).Text }
		}
		lists := func(when string, want ...string) {
			s.t.Helper()
			time.Sleep(200 * time.Millisecond) // No call may be needed for the hub to hear what the artist did.
			listed := list()
			for _, name := range []string{"sketch", "polish"} {
				if strings.Contains(listed, name) != slices.Contains(want, name) {
					s.t.Fatalf("%s, want %v, not: %s", when, want, listed)
				}
			}
		}
		s.withFile(s.save, "another")
		another, _ := os.ReadFile(s.file("another"))
		s.process.Crash()
		s.launch()
		s.rig.Write(s.file("stranger"), string(another))
		s.assist(1)
		store("sketch")
		s.withFile(s.save, "first")
		lists("after the first save", "sketch")
		s.withFile(s.save, "second.1")
		store("polish")
		if s.id == touchDesigner.id {
			s.artist("project.save(); project.save()")
		}
		lists("after Save As", "sketch", "polish")
		s.withFile(s.open, "stranger")
		lists("in another file")
		s.process.Crash()
		s.launch()
		s.withFile(s.open, "second.1")
		lists("after a crash", "sketch", "polish")
		s.withFile(s.open, "first")
		lists("in the earlier file", "sketch")
	})
}

// crashedCopy is the copy that is on offer, if one is.
func (s *session) crashedCopy() string {
	var listed struct {
		Documents []struct {
			Copy string `json:"crashed_with_copy"`
		}
	}
	s.Call("get_history", `{"all":true}`).Into(&listed)
	for _, each := range listed.Documents {
		if each.Copy != "" {
			return each.Copy
		}
	}
	return ""
}

func TestKillingAHostLosesNoWorkThatACopyWasDueFor(t *testing.T) {
	t.Run("both", func(t *testing.T) { onBothHosts(t, killAtRandom) })
	t.Run("encrypted", func(t *testing.T) {
		t.Parallel()
		indie := nuke
		indie.variant, indie.extension = "Indie", ".nkind"
		killAtRandom(open(t, indie))
	})
}

func killAtRandom(s *session) {
	random := rand.New(rand.NewPCG(14, uint64(len(s.id))))
	var due []string
	for round := range *kills {
		// The first round's document was never saved. Each later one goes on with what was recovered.
		own := s.rig.Status().Instances[0].Document
		saved, _ := os.ReadFile(own)
		for i := range 1 + random.IntN(3) {
			s.artist(numbered(s.work, round*10+i))
			s.assist(round*10 + i)
			due = append(due, fmt.Sprint("artist", round*10+i))
		}
		s.artist(numbered(s.work, round*10+9))
		process := s.process
		time.AfterFunc(time.Duration(random.IntN(30_000))*time.Microsecond, process.Crash)
		for i := 0; process.Running() && i < 200; i++ {
			if s.Try(s.prefix+s.editTool, s.steps(numbered(s.edit, 1000*(round+1)+i))).IsError {
				break
			}
			due = append(due, fmt.Sprint("artist", round*10+9))
		}
		<-process.Exited
		s.launch()
		var offered string
		rig.Eventually(s.t, "the offer", func() bool { offered = s.crashedCopy(); return offered != "" })
		var recovered struct{ Opened string }
		s.Call("recover_copy", rig.Args{"copy": offered, "confirm": true}).Into(&recovered)
		s.has(true, due...)
		folder := filepath.Join(s.rig.Home, "output")
		if now, _ := os.ReadFile(own); !bytes.Equal(now, saved) || recovered.Opened == own || filepath.Dir(recovered.Opened) != folder || filepath.Ext(recovered.Opened) != s.extension {
			s.t.Fatalf("%s was recovered as %s, or has changed", own, recovered.Opened)
		}
		if _, err := os.Stat(recovered.Opened); err != nil || s.crashedCopy() != "" {
			s.t.Fatalf("the recovery is not saved, or is still on offer: %v", err)
		}
	}
	s.artist(numbered(s.work, 999))
	s.assist(999)
	rig.Must(s.t, s.quit())
	<-s.process.Exited
	rig.Eventually(s.t, "its leaving", func() bool { return len(s.rig.Status().Instances) == 0 })
	if s.crashedCopy() != "" {
		s.t.Error("quitting was taken for a crash")
	}
}

func TestNoCopyIsTakenUnaskedDuringAShow(t *testing.T) {
	t.Parallel()
	s := open(t, touchDesigner)
	s.artist(numbered(s.work, 1) + "; ui.performMode = True")
	before := s.copiesOfArtistsWork()
	s.assist(1)
	s.Call("td_delete_node", `{"path":"artist1","confirm":true}`).Has("a show is running")
	s.artist("ui.performMode = False")
	if s.copiesOfArtistsWork() != before {
		t.Fatal("a copy held up the show")
	}
	s.assist(2)
	if s.copiesOfArtistsWork() != before+1 {
		t.Fatal("the copy that was put off was never taken")
	}
}
