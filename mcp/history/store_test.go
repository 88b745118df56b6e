package history

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"patchbay/bridges"
)

func keep(t *testing.T, s *Store, in bridges.Greeting, wanted Copy, copied bridges.Copied) Copy {
	t.Helper()
	time.Sleep(time.Second)
	copied.Facts = json.RawMessage("{}")
	taken, err := s.Keep(in, wanted, func(folder string) (*bridges.Copied, error) {
		return &copied, os.WriteFile(filepath.Join(folder, "copy"), []byte(wanted.Name), 0o600)
	})
	if err != nil {
		t.Fatal(err)
	}
	return taken
}

func names(s *Store, in bridges.Greeting) (all []string) {
	document, _ := s.Of(in)
	for _, each := range s.Copies(document.ID) {
		all = append(all, each.Name)
	}
	return slices.DeleteFunc(all, func(name string) bool { return name == "" })
}

// The model is the plain rule: a save gives its file the checkpoints that the document has.
func TestCheckpointsFollowADocumentThroughAnything(t *testing.T) {
	for seed := range uint64(8) {
		synctest.Test(t, func(t *testing.T) {
			random, home := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
			s, in := Open(Options{Home: home}), bridges.Greeting{Host: "toy", Opening: "first"}
			var open []string
			files := map[string][]string{}
			for turn := range 50 {
				time.Sleep(time.Second)
				file := fmt.Sprintf("/shots/é %d.toy", random.IntN(4))
				switch random.IntN(7) {
				case 0, 1:
					open = append(slices.Clone(open), fmt.Sprint("checkpoint ", turn))
					keep(t, s, in, Copy{Checkpoint: true, Name: open[len(open)-1]}, bridges.Copied{})
				case 2:
					keep(t, s, in, Copy{}, bridges.Copied{}) // A document with no history has none to take along.
					in.Document = file
				case 3:
					in.Opening, in.Document, open = fmt.Sprint("opening", turn), file, files[file]
				case 4:
					s = Open(Options{Home: home})
				case 5:
					document, _ := s.Of(in)
					if named := slices.DeleteFunc(s.Copies(document.ID), func(c Copy) bool { return c.Name == "" }); len(named) > 0 {
						_ = s.Delete(document.ID, named[0].ID)
						open = open[1:]
					}
				}
				files[in.Document] = open
				if got := names(s, in); !slices.Equal(got, open) {
					t.Fatalf("seed %d, turn %d: %s has %q, want %q", seed, turn, in.Document, got, open)
				}
			}
		})
	}
}

func TestSafetyCopiesAreBoundedAndCheckpointsAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, in := Open(Options{Home: t.TempDir()}), bridges.Greeting{Host: "toy", Opening: "one"}
		keep(t, s, in, Copy{Checkpoint: true, Name: "mine"}, bridges.Copied{})
		theirs := keep(t, s, in, Copy{}, bridges.Copied{ArtistsWork: true})
		first := keep(t, s, in, Copy{}, bridges.Copied{})
		for range keptCopies + 1 {
			keep(t, s, in, Copy{}, bridges.Copied{})
		}
		if _, err := os.Stat(first.Folder); err == nil {
			t.Error("the oldest copy of an assistant's work is still there")
		}
		if _, err := os.Stat(theirs.Folder); err != nil {
			t.Error("an assistant's copies pushed out the artist's")
		}
		time.Sleep(keptFor)
		keep(t, s, in, Copy{}, bridges.Copied{})
		if document, _ := s.Of(in); document.Copies != 2 || !slices.Equal(names(s, in), []string{"mine"}) {
			t.Errorf("after a month there are %d copies, and the checkpoints %q", document.Copies, names(s, in))
		}
	})
}

func TestTheLeastValuableCopiesMakeRoomFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, in := Open(Options{Home: t.TempDir()}), bridges.Greeting{Host: "toy", Opening: "one"}
		var ids []string
		for _, theirs := range []bool{true, false, false} {
			taken, _ := s.Keep(in, Copy{}, func(folder string) (*bridges.Copied, error) {
				sparse := filepath.Join(folder, "copy")
				_ = os.WriteFile(sparse, nil, 0o600)
				return &bridges.Copied{ArtistsWork: theirs}, os.Truncate(sparse, s.room(0)*45/100)
			})
			ids = append(ids, taken.ID)
			time.Sleep(time.Second)
		}
		document, _ := s.Of(in)
		if left := s.Copies(document.ID); len(left) != 2 || left[0].ID != ids[0] || left[1].ID != ids[2] {
			t.Errorf("of %q, these are left: %+v", ids, left)
		}
	})
}

func TestSlowRoutineCopiesTakeATwentiethOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, in := Open(Options{Home: t.TempDir()}), bridges.Greeting{Host: "toy", Opening: "one"}
		if !s.isDue(in, bridges.UnsavedWork) {
			t.Error("the first was skipped")
		}
		keep(t, s, in, Copy{}, bridges.Copied{Seconds: 2})
		time.Sleep(37 * time.Second)
		if s.isDue(in, bridges.UnsavedWork) || !s.isDue(in, bridges.AtStake) {
			t.Error("after 37 s only a copy before a discard is due")
		}
		time.Sleep(time.Second)
		if !s.isDue(in, bridges.UnsavedWork) || s.isDue(in, bridges.SavedWork) || s.CopiesUnnoticed(in) {
			t.Error("after 38 s a copy of unsaved work is due, and no other")
		}
	})
}

func TestDamageCostsOnlyWhatWasDamaged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		home, in := t.TempDir(), bridges.Greeting{Host: "toy", Opening: "one"}
		s := Open(Options{Home: home})
		damaged := keep(t, s, in, Copy{Name: "damaged"}, bridges.Copied{})
		keep(t, s, in, Copy{Name: "whole"}, bridges.Copied{})
		log := func(id string) { s.Log(in, Step{Step: bridges.Step{ID: id, Opening: "one"}}) }
		log("cut short")
		document, _ := s.Of(in)
		_ = os.Truncate(s.path(document.ID, "steps.jsonl"), 20)
		_ = os.Truncate(filepath.Join(damaged.Folder, copyFile), 20)

		s = Open(Options{Home: home})
		log("next")
		if steps := s.Steps(document.ID); len(steps) != 1 || steps[0].ID != "next" || !slices.Equal(names(s, in), []string{"whole"}) {
			t.Errorf("left are the steps %+v and the copies %q", steps, names(s, in))
		}
		if _, err := os.Stat(filepath.Join(damaged.Folder, "copy")); err != nil {
			t.Error("the content of a copy whose record is damaged was deleted")
		}
	})
}

func TestClientsAreNamedAsPeopleWriteThem(t *testing.T) {
	for name, want := range map[string]string{
		"claude-code": "Claude Code", "gemini-cli-mcp-client": "Gemini CLI", "Visual Studio Code": "Visual Studio Code", "command line": "command line",
	} {
		if got := (Step{Client: name, Words: "moved 3 objects"}).Sentence(); got != want+" moved 3 objects" {
			t.Errorf("%s: %s", name, got)
		}
	}
}
